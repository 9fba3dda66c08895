//! Setting a source's properties, in every form.

use aloud::{
    BufferId, SlotId, SourceId, SourceState,
    raw::{AuxSend, Offset, SourceSetting},
};

use super::properties;
use crate::{
    In,
    config::config,
    context::{Call, Context, al_without_arithmetic},
    error::{Refusal, Result, refuse},
    float_traps::masked,
    pointer,
    tokens::*,
    values::{Given, Number, only_as},
};

#[inline(always)]
fn set<G: Given>(call: Call, source: SourceId, param: i32, given: G) {
    al_without_arithmetic(
        call,
        #[inline(always)]
        move |context| {
            // Narrowing a double can overflow.
            match size_of::<G::Number>() > size_of::<f32>() {
                true => masked(move || set_common(context, source, param, given)),
                false => set_common(context, source, param, given),
            }
            .map_err(|it| name_first(context, source, it))
        },
    )
}

/// A bad name outranks a call's other faults.
#[cold]
fn name_first(context: &Context, source: SourceId, error: Refusal) -> Refusal {
    context.engine.read_source(context.id, source, |_| error).unwrap_or_else(Refusal::from)
}

/// What games set on every frame. Each arm gets the engine's setter inlined for its one variant.
#[inline(always)]
fn set_common<G: Given>(context: &Context, source: SourceId, param: i32, given: G) -> Result<()> {
    use SourceSetting::*;
    let (engine, id) = (&*context.engine, context.id);
    Ok(match param {
        AL_POSITION => engine.set_source(id, source, Position(*given.floats_in(&mut [0.0; 3])?)),
        AL_VELOCITY => engine.set_source(id, source, Velocity(*given.floats_in(&mut [0.0; 3])?)),
        AL_DIRECTION => engine.set_source(id, source, Direction(*given.floats_in(&mut [0.0; 3])?)),
        AL_GAIN => engine.set_source(id, source, Gain(given.float()?)),
        AL_PITCH => engine.set_source(id, source, Pitch(given.float()?)),
        AL_REFERENCE_DISTANCE => engine.set_source(id, source, ReferenceDistance(given.float()?)),
        AL_MAX_DISTANCE => engine.set_source(id, source, MaxDistance(given.float()?)),
        AL_ROLLOFF_FACTOR => engine.set_source(id, source, RolloffFactor(given.float()?)),
        AL_SOURCE_RELATIVE if G::Number::IS_INTEGER => {
            engine.set_source(id, source, Relative(given.switch()?))
        }
        _ => return masked(move || set_other(context, source, param, given)),
    }?)
}

#[inline(never)]
fn set_other<G: Given>(context: &Context, source: SourceId, param: i32, given: G) -> Result<()> {
    use SourceSetting::*;
    let seek = |offset| Ok(context.engine.seek(context.id, source, offset)?);
    let filter = |name: i32| context.playback.filters.for_source(name as u32);
    let setting = match param {
        AL_DIRECT_FILTER => {
            let setting = DirectFilter(filter(given.integer()?)?);
            return Ok(context.engine.set_source(context.id, source, setting)?);
        }
        AL_AUXILIARY_SEND_FILTER => {
            let [slot, index, name] = given.integers()?;
            let send = AuxSend { slot: SlotId(slot as u32), filter: filter(name)? };
            Send(pointer::count(index)?, (slot != AL_EFFECTSLOT_NULL).then_some(send))
        }
        AL_ORIENTATION => {
            let parts @ [x, y, z, up @ ..] = given.floats::<6>()?;
            if !parts.iter().all(|part| part.is_finite()) {
                return refuse!(AL_INVALID_VALUE, "the orientation is not finite");
            }
            apply(context, source, Forward([x, y, z]))?;
            Up(up)
        }
        AL_STEREO_MODE_SOFT => {
            match context.engine.read_source(context.id, source, |it| it.state())? {
                SourceState::Initial | SourceState::Stopped => properties::setting(param, given)?,
                _ => return refuse!(AL_INVALID_OPERATION, "the source is playing or paused"),
            }
        }
        AL_BUFFER => {
            let buffer = Some(BufferId(given.integer()? as u32)).filter(|it| it.0 != 0);
            return Ok(context.engine.attach(context.id, source, buffer)?);
        }
        AL_SEC_OFFSET => return seek(Offset::Seconds(given.double()?)),
        AL_SAMPLE_OFFSET => return seek(Offset::Frames(given.double()?)),
        AL_BYTE_OFFSET => return seek(Offset::Bytes(given.double()?)),
        AL_SOURCE_STATE | AL_SOURCE_TYPE | AL_BUFFERS_QUEUED | AL_BUFFERS_PROCESSED => {
            return only_as(G::Number::IS_INTEGER, "an integer").and_then(|()| read_only(param));
        }
        AL_BYTE_LENGTH_SOFT..=AL_SEC_LENGTH_SOFT
        | AL_SAMPLE_OFFSET_LATENCY_SOFT..=AL_SEC_OFFSET_CLOCK_SOFT => return read_only(param),
        AL_BYTE_RW_OFFSETS_SOFT | AL_SAMPLE_RW_OFFSETS_SOFT if config().sub_data => {
            return read_only(param);
        }
        _ => properties::setting(param, given)?,
    };
    apply(context, source, setting)
}

/// One copy of the engine's setter serves all the rarer properties.
#[inline(never)]
fn apply(context: &Context, source: SourceId, setting: SourceSetting) -> Result<()> {
    Ok(context.engine.set_source(context.id, source, setting)?)
}

fn read_only(param: i32) -> Result<()> {
    refuse!(AL_INVALID_OPERATION, "property {param:#x} of a source can only be read")
}

#[inline(always)]
pub(crate) fn alSourcef(call: Call, source: SourceId, param: i32, value: f32) {
    set(call, source, param, [value])
}

#[inline(always)]
pub(crate) fn alSource3f(call: Call, source: SourceId, param: i32, x: f32, y: f32, z: f32) {
    set(call, source, param, [x, y, z])
}

#[inline(always)]
pub(crate) fn alSourcefv(call: Call, source: SourceId, param: i32, values: In<f32>) {
    set(call, source, param, values)
}

#[inline(always)]
pub(crate) fn alSourcei(call: Call, source: SourceId, param: i32, value: i32) {
    set(call, source, param, [value])
}

#[inline(always)]
pub(crate) fn alSource3i(call: Call, source: SourceId, param: i32, x: i32, y: i32, z: i32) {
    set(call, source, param, [x, y, z])
}

#[inline(always)]
pub(crate) fn alSourceiv(call: Call, source: SourceId, param: i32, values: In<i32>) {
    set(call, source, param, values)
}

#[inline(always)]
pub(crate) fn alSourcedSOFT(call: Call, source: SourceId, param: i32, value: f64) {
    set(call, source, param, [value])
}

#[inline(always)]
pub(crate) fn alSource3dSOFT(call: Call, source: SourceId, param: i32, x: f64, y: f64, z: f64) {
    set(call, source, param, [x, y, z])
}

#[inline(always)]
pub(crate) fn alSourcedvSOFT(call: Call, source: SourceId, param: i32, values: In<f64>) {
    set(call, source, param, values)
}

#[inline(always)]
pub(crate) fn alSourcei64SOFT(call: Call, source: SourceId, param: i32, value: i64) {
    set(call, source, param, [value])
}

#[inline(always)]
pub(crate) fn alSource3i64SOFT(call: Call, source: SourceId, param: i32, x: i64, y: i64, z: i64) {
    set(call, source, param, [x, y, z])
}

#[inline(always)]
pub(crate) fn alSourcei64vSOFT(call: Call, source: SourceId, param: i32, values: In<i64>) {
    set(call, source, param, values)
}

//! Reading a source's properties, in every form.

use std::time::Duration;

use aloud::{SourceId, SourceState, SourceType, raw::SourceView};

use super::{properties, state_token};
use crate::{
    Out,
    config::config,
    context::{Call, Context, al_without_arithmetic},
    error::Result,
    float_traps::masked,
    tokens::*,
    values::{Number, Wanted, only_as},
};

#[inline(always)]
fn get<W: Wanted>(call: Call, source: SourceId, param: i32, out: W) {
    // A float that is too large for an integer is an invalid operation.
    match W::Number::IS_INTEGER {
        true => masked(|| read(call, source, param, out)),
        false => read(call, source, param, out),
    }
}

#[inline(always)]
fn read(call: Call, source: SourceId, param: i32, out: impl Wanted) {
    al_without_arithmetic(
        call,
        #[inline(always)]
        |context| match param {
            AL_SAMPLE_OFFSET_LATENCY_SOFT..=AL_SEC_OFFSET_CLOCK_SOFT => {
                timed_offset(context, source, param, out)
            }
            _ => context.engine.read_source(
                context.id,
                source,
                #[inline(always)]
                |it| answer(it, param, out),
            )?,
        },
    )
}

#[inline(always)]
fn answer<W: Wanted>(source: SourceView, param: i32, out: W) -> Result<()> {
    let bytes_in = |frames| source.spec().map_or(0, |spec| spec.bytes_in(frames));
    match param {
        AL_SOURCE_STATE => out.integer(state_token(source.state())),
        AL_BUFFERS_QUEUED => out.integer(source.queued() as i64),
        AL_BUFFERS_PROCESSED => out.integer(source.processed() as i64),
        AL_BUFFER => out.integer(source.buffer().map_or(0, |buffer| buffer.0)),
        AL_SOURCE_TYPE => out.integer(match source.kind() {
            SourceType::Undetermined => AL_UNDETERMINED,
            SourceType::Static => AL_STATIC,
            SourceType::Streaming => AL_STREAMING,
        }),
        AL_ORIENTATION => {
            let ([x, y, z], [u, v, w]) = (source.params.forward(), source.params.up());
            out.floats([x, y, z, u, v, w])
        }
        AL_SEC_OFFSET => out.float(source.offset().frames() / rate(source)),
        AL_SAMPLE_OFFSET if W::Number::IS_INTEGER => out.whole(source.offset().frame),
        AL_SAMPLE_OFFSET => out.float(source.offset().frames()),
        AL_BYTE_OFFSET => out.whole(bytes_in(source.offset().frame)),
        AL_SEC_LENGTH_SOFT => out.float(source.length() as f64 / rate(source)),
        AL_SAMPLE_LENGTH_SOFT => out.whole(source.length() as i64),
        AL_BYTE_LENGTH_SOFT => out.whole(bytes_in(source.length() as i64)),
        AL_SAMPLE_RW_OFFSETS_SOFT if config().sub_data => {
            out.put(cursors(source).map(Number::from_whole))
        }
        AL_BYTE_RW_OFFSETS_SOFT if config().sub_data => {
            out.put(cursors(source).map(bytes_in).map(Number::from_whole))
        }
        _ => properties::get(source.params, param, out),
    }
}

/// The frame that plays, and the first that can be written in time to be heard.
#[inline(never)]
fn cursors(source: SourceView) -> [i64; 2] {
    /// The most that an output takes at once at its usual latency.
    const LEAD_SECONDS: f64 = 0.02;
    let (play, length) = (source.offset().frame, source.length() as i64);
    let lead = masked(|| (LEAD_SECONDS * rate(source) * f64::from(source.params.pitch)) as i64);
    let write =
        if source.state() == SourceState::Playing { play.saturating_add(lead) } else { play };
    [play, if source.params.looping { write % length.max(1) } else { write.min(length) }]
}

fn rate(source: SourceView) -> f64 {
    source.spec().map_or(1, |spec| spec.format.rate).into()
}

/// The offset, with the device's latency or clock at the same frame.
#[inline(never)]
fn timed_offset<W: Wanted>(context: &Context, source: SourceId, param: i32, out: W) -> Result<()> {
    let engine = &context.engine;
    let time = || -> Duration {
        match param {
            AL_SAMPLE_OFFSET_CLOCK_SOFT | AL_SEC_OFFSET_CLOCK_SOFT => engine.clock(),
            _ => engine.stats().latency,
        }
    };
    let place = || engine.read_source(context.id, source, |it| (it.offset(), rate(it)));
    let (place, time) = engine.between_blocks(|| (place(), time()));
    let ((offset, rate), wide) = (place?, size_of::<W::Number>() == 8);
    if matches!(param, AL_SEC_OFFSET_LATENCY_SOFT | AL_SEC_OFFSET_CLOCK_SOFT) {
        only_as(wide && !W::Number::IS_INTEGER, "doubles")?;
        return out.put([offset.frames() / rate, time.as_secs_f64()].map(Number::from_real));
    }
    only_as(wide && W::Number::IS_INTEGER, "64-bit integers")?;
    let fixed = offset.frame.saturating_mul(1 << 32).saturating_add(offset.fraction.into());
    out.put([fixed, time.as_nanos() as i64].map(Number::from_whole))
}

#[inline(always)]
pub(crate) fn alGetSourcef(call: Call, source: SourceId, param: i32, value: Out<f32>) {
    get(call, source, param, [value])
}

#[inline(always)]
pub(crate) fn alGetSource3f(
    call: Call,
    source: SourceId,
    param: i32,
    x: Out<f32>,
    y: Out<f32>,
    z: Out<f32>,
) {
    get(call, source, param, [x, y, z])
}

#[inline(always)]
pub(crate) fn alGetSourcefv(call: Call, source: SourceId, param: i32, values: Out<f32>) {
    get(call, source, param, values)
}

#[inline(always)]
pub(crate) fn alGetSourcei(call: Call, source: SourceId, param: i32, value: Out<i32>) {
    #[inline(never)]
    fn any(call: Call, source: SourceId, param: i32, value: Out<i32>) {
        get(call, source, param, [value])
    }
    if param != AL_SOURCE_STATE {
        return any(call, source, param, value);
    }
    // Programs poll the state of every source, every frame, so it skips the choice of property.
    al_without_arithmetic(
        call,
        #[inline(always)]
        |context| {
            let state = context.engine.read_source(context.id, source, |it| it.state())?;
            [value].integer(state_token(state))
        },
    )
}

#[inline(always)]
pub(crate) fn alGetSource3i(
    call: Call,
    source: SourceId,
    param: i32,
    x: Out<i32>,
    y: Out<i32>,
    z: Out<i32>,
) {
    get(call, source, param, [x, y, z])
}

#[inline(always)]
pub(crate) fn alGetSourceiv(call: Call, source: SourceId, param: i32, values: Out<i32>) {
    get(call, source, param, values)
}

#[inline(always)]
pub(crate) fn alGetSourcedSOFT(call: Call, source: SourceId, param: i32, value: Out<f64>) {
    get(call, source, param, [value])
}

#[inline(always)]
pub(crate) fn alGetSource3dSOFT(
    call: Call,
    source: SourceId,
    param: i32,
    x: Out<f64>,
    y: Out<f64>,
    z: Out<f64>,
) {
    get(call, source, param, [x, y, z])
}

#[inline(always)]
pub(crate) fn alGetSourcedvSOFT(call: Call, source: SourceId, param: i32, values: Out<f64>) {
    get(call, source, param, values)
}

#[inline(always)]
pub(crate) fn alGetSourcei64SOFT(call: Call, source: SourceId, param: i32, value: Out<i64>) {
    get(call, source, param, [value])
}

#[inline(always)]
pub(crate) fn alGetSource3i64SOFT(
    call: Call,
    source: SourceId,
    param: i32,
    x: Out<i64>,
    y: Out<i64>,
    z: Out<i64>,
) {
    get(call, source, param, [x, y, z])
}

#[inline(always)]
pub(crate) fn alGetSourcei64vSOFT(call: Call, source: SourceId, param: i32, values: Out<i64>) {
    get(call, source, param, values)
}

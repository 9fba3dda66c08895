//! From the file's types to the renderer's, through the checks that the API makes.

use std::{sync::Arc, time::Duration};

use aloud_core::{
    BufferId, BusId, Filter, Format, SlotId,
    effect::{Effect, Response, Value},
    limits::{MAX_SENDS, MAX_SLOTS, OUTPUT_RATES},
    raw::internal::{
        BANK_SIZE, BufferedFrames, Checkpoint, Fade, Fades, Property, PropertyValue, Range, TAIL,
        TimerProgress, VoiceCheckpoint,
    },
    raw::{
        Acoustics, AuxSend, Content, ContextSetting, Convention, Listener, ListenerSetting, Params,
        Position, Slot, SlotSetting, SourceSetting, Spec,
    },
};

use super::{
    Checked, Damage,
    blob_reader::BlobReader,
    encode::{CHANNEL_ORDERS, LAYOUTS, MODELS, SCALINGS, encodings},
    present, require, schema,
};

pub(crate) fn choice<T: Copy>(choices: &[T], number: u32, what: &str) -> Checked<T> {
    let choice = choices.get(number as usize).copied();
    choice.ok_or_else(|| Damage(format!("there is no {what} number {number}")))
}

/// A frame far enough from the ends of `i64` that no sum of a few overflows.
pub(crate) fn frame(frame: i64) -> Checked<i64> {
    require(frame.unsigned_abs() < 1 << 56, "a frame number is out of range").map(|()| frame)
}

fn floats<const N: usize>(values: &[f32]) -> Checked<[f32; N]> {
    values.try_into().map_err(|_| Damage(format!("a list has {} numbers, not {N}", values.len())))
}

fn filter(gains: &[f32]) -> Checked<Filter> {
    floats(gains)
        .map(|[gain, gain_lf, gain_hf]| Filter::band_pass(gain_lf, gain_hf).with_gain(gain))
}

pub(crate) fn time(time: schema::Time) -> Checked<Duration> {
    require(time.nanos < 1_000_000_000, "a time has more than a second of nanoseconds")?;
    Ok(Duration::new(time.seconds, time.nanos))
}

pub(crate) fn spec(format: schema::Format) -> Checked<Spec> {
    let encoding = choice(&encodings(format.block_frames), format.encoding, "encoding")?;
    let order = choice(&CHANNEL_ORDERS, format.channel_order, "order of channels")?;
    let convention = Convention { order, scaling: choice(&SCALINGS, format.scaling, "scaling")? };
    let layout = choice(&LAYOUTS, format.layout, "layout")?;
    let format = Format::new(layout, format.rate).with_convention(convention);
    Ok(Spec { format, encoding }.checked()?)
}

pub(crate) fn output(format: Option<schema::Format>) -> Checked<Format> {
    let format = spec(present(format, "the output's format")?)?.format;
    match OUTPUT_RATES.contains(&format.rate) && format.layout.is_output() {
        true => Ok(format),
        false => Err(Damage(format!("no output can be {format}"))),
    }
}

pub(crate) fn start(start: schema::Start) -> Checked<Checkpoint> {
    let tail: Vec<_> = start.tail.into_iter().map(|plane| plane.values).collect();
    let sound = |plane: &Vec<f32>| plane.len() <= TAIL && plane.iter().all(|it| it.is_finite());
    require(tail.iter().all(sound), "the opening samples are too many or not finite")?;
    require(start.clocks.iter().all(|it| (0.0..1e15).contains(it)), "a clock is out of range")?;
    let timers = start.timers.iter();
    let timers =
        timers.map(|it| TimerProgress { has_begun: it.begun, frames: it.frames }).collect();
    let clock = Duration::from_nanos(start.clock_nanos);
    Ok(Checkpoint { clock, tail, voices: Vec::new(), timers, clocks: start.clocks })
}

pub(crate) fn voice_checkpoint(
    voice: schema::VoiceCheckpoint,
    blobs: &mut BlobReader,
) -> Checked<VoiceCheckpoint> {
    require((voice.index as usize) < BANK_SIZE, "there is no such index")?;
    let mut fades = [None; 3];
    for fade in voice.fades {
        let from = Range::NOT_NEGATIVE.check("the start of a fade", fade.from)?;
        fades[choice(&[0, 1, 2], fade.faded, "fade")?] = Some((from, fade.frames.min(1 << 60)));
    }
    let (end, finished) = (frame(voice.buffered_end)?, voice.buffered_last);
    let buffered = (voice.buffered != 0).then(|| blobs.bytes(voice.buffered)).transpose()?;
    Ok(VoiceCheckpoint {
        bank: voice.bank,
        index: voice.index as usize,
        position: Position { frame: frame(voice.frame)?, fraction: voice.fraction },
        delay: voice.delay,
        starved: voice.starved,
        postponed: voice.postponed,
        heard: voice.heard,
        ended: voice.ended,
        fades,
        buffered: buffered.map(|bytes| BufferedFrames { bytes, end, finished }),
    })
}

pub(crate) fn listener(context: &schema::Context) -> Checked<Listener> {
    use ListenerSetting::*;
    let mut listener = Listener::default();
    for setting in [
        Gain(context.gain),
        Position(floats(&context.position)?),
        Velocity(floats(&context.velocity)?),
        Orientation { forward: floats(&context.forward)?, up: floats(&context.up)? },
        MetresPerUnit(context.metres_per_unit),
    ] {
        listener.apply(setting)?;
    }
    Ok(listener)
}

pub(crate) fn acoustics(from: &schema::Acoustics, blobs: &mut BlobReader) -> Checked<Acoustics> {
    use ContextSetting::{
        DistanceModel, DopplerFactor, DopplerVelocity, SourceDistanceModels, SpeedOfSound, Table,
    };
    let mut acoustics = Acoustics::default();
    for setting in [
        Table(blobs.table(from.table)?),
        DistanceModel(choice(&MODELS, from.distance_model, "distance model")?),
        SourceDistanceModels(from.source_distance_models),
        DopplerFactor(from.doppler_factor),
        DopplerVelocity(from.doppler_velocity),
        SpeedOfSound(from.speed_of_sound),
    ] {
        acoustics.apply(setting)?;
    }
    require(from.slots.len() <= MAX_SLOTS, "a context has too many effect slots")?;
    require(from.slots.is_sorted_by(|a, b| a.id < b.id), "effect slots are out of order")?;
    for from in &from.slots {
        let mut slot = Slot::new(SlotId(from.id));
        slot.response = from.response.as_ref().map(|it| response(it, blobs)).transpose()?;
        slot.apply(SlotSetting::Effect(effect(from.effect_type, &from.first_parameters)?))?;
        slot.apply(SlotSetting::Effect(effect(from.effect_type, &from.parameters)?))?;
        slot.apply(SlotSetting::Gain(from.gain))?;
        acoustics.slots.push(Slot {
            auto_send: from.auto_send,
            bus: BusId(from.bus),
            generation: from.generation,
            ..slot
        });
    }
    for from in from.slots.iter().filter(|slot| slot.target != 0) {
        let target = SlotSetting::Target(Some(SlotId(from.target)));
        acoustics.apply(ContextSetting::Slot(SlotId(from.id), target))?;
    }
    Ok(acoustics)
}

pub(crate) fn effect(al_type: i32, parameters: &[schema::Parameter]) -> Checked<Option<Effect>> {
    let Some(mut effect) = Effect::of_type(al_type) else {
        return require(al_type == 0, "there is no such type of effect").map(|()| None);
    };
    for parameter in parameters {
        let value = match parameter.floats[..] {
            [] => Value::Int(parameter.integer),
            [value] => Value::Float(value),
            _ => Value::Vector(floats(&parameter.floats)?),
        };
        effect.set(parameter.id, value)?;
    }
    Ok(Some(effect))
}

pub(crate) fn motion(bytes: &[u8], params: &mut Params) -> Checked {
    use SourceSetting::*;
    let words = bytes.as_chunks().0;
    let [x, y, z, u, v, w, gain, pitch]: schema::Motion =
        std::array::from_fn(|index| f32::from_le_bytes(words[index]));
    for setting in [Position([x, y, z]), Velocity([u, v, w]), Gain(gain), Pitch(pitch)] {
        params.apply(setting)?;
    }
    Ok(())
}

pub(crate) fn params(from: &schema::Properties, blobs: &mut BlobReader) -> Checked<Params> {
    let mut params = Params::default();
    for stored in &from.values {
        let value = match stored.floats[..] {
            [] => Some(PropertyValue::Integer(stored.integer)),
            _ => PropertyValue::of_floats(&stored.floats),
        };
        let property = Property::with_tag(stored.id)
            .ok_or_else(|| Damage(format!("there is no source property number {}", stored.id)))?;
        let setting = value.and_then(|value| property.setting(value));
        let wrong = || Damage(format!("a source's {} has no such value", property.name()));
        params.apply(setting.ok_or_else(wrong)?)?;
    }
    for send in &from.sends {
        require((send.index as usize) < MAX_SENDS, "there is no such send")?;
        let path = AuxSend { slot: SlotId(send.slot), filter: filter(&send.filter)? };
        params.apply(SourceSetting::Send(send.index as usize, Some(path)))?;
    }
    params.apply(SourceSetting::Bus(BusId(from.bus)))?;
    if from.table != 0 {
        params.set_table(blobs.table(from.table)?);
    }
    Ok(params)
}

pub(crate) fn fades(from: &[schema::Fade]) -> Checked<Option<Arc<Fades>>> {
    let mut fades = [None; 3];
    for &schema::Fade { faded, id, run, from, to, duration } in from {
        let Some(duration) = duration.map(time).transpose()? else { continue };
        let [from, to] = Range::NOT_NEGATIVE.check_all("an end of a fade", [from, to])?;
        require(faded != 2 || (from <= 1.0 && to == 0.0), "a fade-out does not fade out")?;
        fades[choice(&[0, 1, 2], faded, "fade")?] = Some(Fade { id, run, from, to, duration });
    }
    Ok((!from.is_empty()).then(|| Arc::new(fades)))
}

pub(crate) fn response(from: &schema::Response, blobs: &mut BlobReader) -> Checked<Response> {
    let spec = spec(present(from.format, "a response's format")?)?.decoded();
    Ok(Response::new(BufferId(from.buffer), Content::Samples(blobs.sound(from.sound, spec)?))?)
}

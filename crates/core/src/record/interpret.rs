//! From the file's types to the renderer's, through the checks that the API makes.

use std::{sync::Arc, time::Duration};

use super::{
    Checked, Flaw,
    describe::{LAYOUTS, MODELS, PLACINGS, RESAMPLERS, ROUTINGS, UNDERRUNS, encodings},
    present, require, schema,
    shelf::Shelf,
};
use crate::{
    Filter, Format, Layout, SlotId,
    id::BANK_SIZE,
    limits::{MAX_SENDS, MAX_SLOTS, OUTPUT_RATES},
    model::buffer::Spec,
    model::context::{Acoustics, ContextSetting, Listener, ListenerSetting, Slot, SlotSetting},
    model::effect::{Effect, Value},
    model::range::Range,
    model::source::{AuxSend, Fade, Fades, Params, Position, SourceSetting},
    render::{BufferedFrames, Checkpoint, TAIL, VoiceCheckpoint},
};

pub(super) fn choice<T: Copy>(choices: &[T], number: u32, what: &str) -> Checked<T> {
    let choice = choices.get(number as usize).copied();
    choice.ok_or_else(|| Flaw(format!("there is no {what} number {number}")))
}

/// A frame far enough from the ends of `i64` that no sum of a few overflows.
pub(super) fn frame(frame: i64) -> Checked<i64> {
    require(frame.unsigned_abs() < 1 << 56, "a frame number is out of range").map(|()| frame)
}

fn floats<const N: usize>(values: &[f32]) -> Checked<[f32; N]> {
    values.try_into().map_err(|_| Flaw(format!("a list has {} numbers, not {N}", values.len())))
}

fn filter(gains: &[f32]) -> Checked<Filter> {
    floats(gains).map(|[gain, gain_lf, gain_hf]| Filter { gain, gain_lf, gain_hf })
}

pub(super) fn time(time: schema::Time) -> Checked<Duration> {
    require(time.nanos < 1_000_000_000, "a time has more than a second of nanoseconds")?;
    Ok(Duration::new(time.seconds, time.nanos))
}

pub(super) fn spec(format: schema::Format) -> Checked<Spec> {
    let encoding = choice(&encodings(format.block_frames), format.encoding, "encoding")?;
    let format = Format::new(choice(&LAYOUTS, format.layout, "layout")?, format.rate);
    Ok(Spec { format, encoding }.checked()?)
}

pub(super) fn output(format: Option<schema::Format>) -> Checked<Format> {
    let format = spec(present(format, "the output's format")?)?.format;
    match OUTPUT_RATES.contains(&format.rate) && format.layout != Layout::Rear {
        true => Ok(format),
        false => Err(Flaw(format!("no output can be {format}"))),
    }
}

pub(super) fn start(start: schema::Start) -> Checked<Checkpoint> {
    let tail: Vec<_> = start.tail.into_iter().map(|plane| plane.values).collect();
    let sound = |plane: &Vec<f32>| plane.len() <= TAIL && plane.iter().all(|it| it.is_finite());
    require(tail.iter().all(sound), "the opening samples are too many or not finite")?;
    Ok(Checkpoint { clock: Duration::from_nanos(start.clock_nanos), tail, places: Vec::new() })
}

pub(super) fn place(place: schema::Place, shelf: &mut Shelf) -> Checked<VoiceCheckpoint> {
    require((place.index as usize) < BANK_SIZE, "there is no such index")?;
    let mut fades = [None; 3];
    for fade in place.fades {
        let from = Range::NOT_NEGATIVE.check("the start of a fade", fade.from)?;
        fades[choice(&[0, 1, 2], fade.faded, "fade")?] = Some((from, fade.frames.min(1 << 60)));
    }
    let (end, finished) = (frame(place.held_end)?, place.held_last);
    let held = (place.held != 0).then(|| shelf.bytes(place.held)).transpose()?;
    Ok(VoiceCheckpoint {
        bank: place.bank,
        index: place.index as usize,
        position: Position { frame: frame(place.frame)?, fraction: place.fraction },
        delay: place.delay,
        starved: place.starved,
        heard: place.heard,
        ended: place.ended,
        fades,
        held: held.map(|bytes| BufferedFrames { bytes, end, finished }),
    })
}

pub(super) fn listener(context: &schema::Context) -> Checked<Listener> {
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

pub(super) fn acoustics(from: &schema::Acoustics, shelf: &mut Shelf) -> Checked<Acoustics> {
    use ContextSetting::{
        DistanceModel, DopplerFactor, DopplerVelocity, SourceDistanceModels, SpeedOfSound, Table,
    };
    let mut acoustics = Acoustics::default();
    for setting in [
        Table(shelf.table(from.table)?),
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
        slot.apply(SlotSetting::Effect(effect(from.effect_type, &from.first_parameters)?))?;
        slot.apply(SlotSetting::Effect(effect(from.effect_type, &from.parameters)?))?;
        slot.apply(SlotSetting::Gain(from.gain))?;
        acoustics.slots.push(Slot {
            auto_send: from.auto_send,
            generation: from.generation,
            ..slot
        });
    }
    Ok(acoustics)
}

fn effect(al_type: i32, parameters: &[schema::Parameter]) -> Checked<Option<Effect>> {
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

pub(super) fn motion(bytes: &[u8], params: &mut Params) -> Checked {
    use SourceSetting::*;
    let words = bytes.as_chunks().0;
    let [x, y, z, u, v, w, gain, pitch]: schema::Motion =
        std::array::from_fn(|index| f32::from_le_bytes(words[index]));
    for setting in [Position([x, y, z]), Velocity([u, v, w]), Gain(gain), Pitch(pitch)] {
        params.apply(setting)?;
    }
    Ok(())
}

pub(super) fn params(from: &schema::Properties, shelf: &mut Shelf) -> Checked<Params> {
    use SourceSetting::*;
    let mut settings = vec![
        Position(floats(&from.position)?),
        Velocity(floats(&from.velocity)?),
        Direction(floats(&from.direction)?),
        Gain(from.gain),
        Pitch(from.pitch),
        MinGain(from.min_gain),
        MaxGain(from.max_gain),
        ReferenceDistance(from.reference_distance),
        MaxDistance(from.max_distance),
        RolloffFactor(from.rolloff_factor),
        ConeInnerAngle(from.cone_inner_angle),
        ConeOuterAngle(from.cone_outer_angle),
        ConeOuterGain(from.cone_outer_gain),
        Priority(from.priority),
        Relative(from.relative),
        Looping(from.looping),
        Resampler(choice(&RESAMPLERS, from.resampler, "resampler")?),
        Spatialize(choice(&PLACINGS, from.spatialize, "way to spatialize")?),
        Routing(choice(&ROUTINGS, from.routing, "routing")?),
        Underrun(choice(&UNDERRUNS, from.underrun, "way to underrun")?),
        DistanceModel(choice(&MODELS, from.distance_model, "distance model")?),
    ];
    let mut params = Params::default();
    if let Some(from) = &from.extras {
        params.set_table(shelf.table(from.table)?);
        settings.extend([
            StereoAngles(floats(&from.stereo_angles)?),
            Pan(from.pan),
            DirectFilter(filter(&from.direct_filter)?),
            AirAbsorption(from.air_absorption),
            RoomRolloffFactor(from.room_rolloff_factor),
            ConeOuterGainHf(from.cone_outer_gain_hf),
            AutoDirectHf(from.auto_direct_hf),
            AutoSendGain(from.auto_send_gain),
            AutoSendHf(from.auto_send_hf),
            DopplerFactor(from.doppler_factor.unwrap_or(1.0)),
        ]);
        for send in &from.sends {
            require((send.index as usize) < MAX_SENDS, "there is no such send")?;
            let path = AuxSend { slot: SlotId(send.slot), filter: filter(&send.filter)? };
            settings.push(Send(send.index as usize, Some(path)));
        }
    }
    settings.into_iter().try_for_each(|setting| params.apply(setting))?;
    Ok(params)
}

pub(super) fn fades(from: &[schema::Fade]) -> Checked<Option<Arc<Fades>>> {
    let mut fades = [None; 3];
    for &schema::Fade { faded, id, run, from, to, duration } in from {
        let Some(duration) = duration.map(time).transpose()? else { continue };
        let [from, to] = Range::NOT_NEGATIVE.check_all("an end of a fade", [from, to])?;
        require(faded != 2 || (from <= 1.0 && to == 0.0), "a fade-out does not fade out")?;
        fades[choice(&[0, 1, 2], faded, "fade")?] = Some(Fade { id, run, from, to, duration });
    }
    Ok((!from.is_empty()).then(|| Arc::new(fades)))
}

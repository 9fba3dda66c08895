//! From the renderer's types to the file's.

use std::{sync::Arc, time::Duration};

use aloud_core::{
    DistanceModel, Encoding, Filter, Format, Layout, SourceType,
    effect::{Effect, Response, Value},
    raw::internal::{
        Checkpoint, ContextSnapshot, Fade, Fades, Playback, Property, PropertyType, Setup,
        TimerProgress, VoiceCheckpoint,
    },
    raw::{Acoustics, ChannelOrder, Listener, Params, Scaling, Slot, Spec},
};

use super::{
    blob_writer::BlobWriter, feature::Feature, listeners, printable, schema, time::encode_timeline,
};

// A choice is stored as its index in one of these lists, so they may only grow at the end.
pub(crate) const LAYOUTS: [Layout; 16] = {
    use Layout::*;
    [
        Mono,
        Stereo,
        Rear,
        Quad,
        Surround51,
        Surround61,
        Surround71,
        Ambisonic1,
        Ambisonic2,
        Ambisonic3,
        Horizontal1,
        Horizontal2,
        Horizontal3,
        Uhj2,
        Uhj3,
        Uhj4,
    ]
};
pub(crate) const CHANNEL_ORDERS: [ChannelOrder; 2] = [ChannelOrder::Acn, ChannelOrder::FuMa];
pub(crate) const SCALINGS: [Scaling; 3] = [Scaling::Sn3d, Scaling::N3d, Scaling::FuMa];
pub(crate) const MODELS: [DistanceModel; 8] = {
    use DistanceModel::*;
    [None, Inverse, InverseClamped, Linear, LinearClamped, Exponent, ExponentClamped, Table]
};
pub(crate) const KINDS: [SourceType; 3] =
    [SourceType::Undetermined, SourceType::Static, SourceType::Streaming];

pub(crate) fn encodings(block_frames: u32) -> [Encoding; 8] {
    use Encoding::*;
    [I16, F32, U8, F64, MuLaw, ALaw, Ima4 { block_frames }, MsAdpcm { block_frames }]
}

pub(crate) fn number<T: PartialEq>(choices: &[T], choice: T) -> u32 {
    choices.iter().position(|it| *it == choice).expect("every choice has a number") as u32
}

pub(crate) fn format(format: Format, blobs: &mut BlobWriter) -> schema::Format {
    match format.layout {
        Layout::Uhj2 | Layout::Uhj3 | Layout::Uhj4 => blobs.require(Feature::Uhj),
        layout if layout.ambisonic_order().is_some() => blobs.require(Feature::Ambisonics),
        _ => {}
    }
    schema::Format {
        layout: number(&LAYOUTS, format.layout),
        rate: format.rate,
        channel_order: number(&CHANNEL_ORDERS, format.convention.order),
        scaling: number(&SCALINGS, format.convention.scaling),
        ..Default::default()
    }
}

pub(crate) fn spec(spec: Spec, blobs: &mut BlobWriter) -> schema::Format {
    let block_frames = spec.block_frames() as u32;
    let encoding = number(&encodings(block_frames), spec.encoding);
    schema::Format { encoding, block_frames, ..format(spec.format, blobs) }
}

pub(crate) fn time(time: Duration) -> schema::Time {
    schema::Time { seconds: time.as_secs(), nanos: time.subsec_nanos() }
}

fn filter(filter: Filter) -> Vec<f32> {
    vec![filter.gain, filter.gain_lf, filter.gain_hf]
}

pub(crate) fn start(checkpoint: &Checkpoint) -> schema::Start {
    let timer =
        |it: &TimerProgress| schema::TimerProgress { begun: it.has_begun, frames: it.frames };
    schema::Start {
        writer: concat!("aloud ", env!("CARGO_PKG_VERSION")).to_owned(),
        clock_nanos: checkpoint.clock.as_nanos() as u64,
        tail: checkpoint.tail.iter().map(|it| schema::Floats { values: it.clone() }).collect(),
        timers: checkpoint.timers.iter().map(timer).collect(),
        clocks: checkpoint.clocks.clone(),
    }
}

pub(crate) fn voice_checkpoint(
    voice: &VoiceCheckpoint,
    blobs: &mut BlobWriter,
) -> schema::VoiceCheckpoint {
    let fades = (0..).zip(voice.fades).filter_map(|(faded, progress)| {
        progress.map(|(from, frames)| schema::FadeProgress { faded, from, frames })
    });
    let buffered = voice.buffered.as_ref();
    schema::VoiceCheckpoint {
        bank: voice.bank,
        index: voice.index as u32,
        frame: voice.position.frame,
        fraction: voice.position.fraction,
        delay: voice.delay,
        starved: voice.starved,
        postponed: voice.postponed,
        heard: voice.heard,
        ended: voice.ended,
        fades: fades.collect(),
        buffered: buffered.map_or(0, |buffered| blobs.bytes(&buffered.bytes)),
        buffered_end: buffered.map_or(0, |buffered| buffered.end),
        buffered_last: buffered.is_some_and(|buffered| buffered.finished),
    }
}

pub(crate) fn setup(setup: &Setup, blobs: &mut BlobWriter) -> schema::Setup {
    let Setup {
        output,
        format_generation,
        hrtf_generation,
        limiter,
        voice_budget,
        format: output_format,
        ref hrtf,
        uhj,
        version_1: _,
    } = *setup;
    if uhj {
        blobs.require(Feature::Uhj);
    }
    schema::Setup {
        format: Some(format(output_format, blobs)),
        format_generation,
        hrtf: hrtf.as_ref().map_or(0, |set| blobs.bytes(&set.to_bytes())),
        hrtf_name: hrtf.as_ref().map(|set| printable(set.name())).unwrap_or_default(),
        hrtf_generation,
        limiter,
        voice_budget: voice_budget.map(|voices| voices as u64),
        output,
        uhj,
    }
}

pub(crate) fn context(
    old: Option<&ContextSnapshot>,
    new: &ContextSnapshot,
    blobs: &mut BlobWriter,
) -> schema::Context {
    let Listener { gain, position, velocity, forward, up, metres_per_unit } = new.listener;
    let changed = !old.is_some_and(|old| Arc::ptr_eq(&old.acoustics, &new.acoustics));
    schema::Context {
        id: new.id.0,
        gain,
        position: position.into(),
        velocity: velocity.into(),
        forward: forward.into(),
        up: up.into(),
        metres_per_unit,
        added_listeners: listeners::encode(&new.added_listeners, blobs),
        acoustics: changed
            .then(|| acoustics(old.map(|old| &*old.acoustics), &new.acoustics, blobs)),
    }
}

fn acoustics(
    old: Option<&Acoustics>,
    acoustics: &Acoustics,
    blobs: &mut BlobWriter,
) -> schema::Acoustics {
    for effect in acoustics.slots.iter().filter_map(|slot| slot.effect.as_ref()) {
        blobs.require(Feature::Effect(effect.al_type()));
    }
    if acoustics.slots.iter().any(|slot| slot.target.is_some()) {
        blobs.require(Feature::SlotTargets);
    }
    let timeline = encode_timeline(old.map(|old| &old.timeline), &acoustics.timeline, blobs);
    schema::Acoustics {
        timeline: timeline.map(Box::new),
        distance_model: number(&MODELS, acoustics.distance_model),
        source_distance_models: acoustics.source_distance_models,
        table: blobs.table(acoustics.table.as_ref()),
        doppler_factor: acoustics.doppler_factor,
        doppler_velocity: acoustics.doppler_velocity,
        speed_of_sound: acoustics.speed_of_sound,
        slots: acoustics.slots.iter().map(|it| slot(it, blobs)).collect(),
    }
}

fn slot(slot: &Slot, blobs: &mut BlobWriter) -> schema::Slot {
    let Slot { id, effect, gain, auto_send, target, bus, ref response, generation, first_effect } =
        *slot;
    let heard = response.as_ref().filter(|_| matches!(effect, Some(Effect::Convolution(_))));
    schema::Slot {
        id: id.0,
        gain,
        auto_send,
        generation,
        effect_type: effect.as_ref().map_or(0, Effect::al_type),
        parameters: parameters(effect),
        first_parameters: parameters(first_effect),
        target: target.map_or(0, |target| target.0),
        bus: bus.0,
        response: heard.and_then(|it| self::response(it, blobs)),
    }
}

/// An empty response has no record.
pub(crate) fn response(response: &Response, blobs: &mut BlobWriter) -> Option<schema::Response> {
    let samples = response.samples()?;
    let format = Some(spec(samples.spec().decoded(), blobs));
    Some(schema::Response { buffer: response.buffer().0, sound: blobs.sound(samples), format })
}

pub(crate) fn parameters(effect: Option<Effect>) -> Vec<schema::Parameter> {
    let Some(effect) = effect else { return Vec::new() };
    let parameters = effect.parameters().iter().filter_map(|parameter| {
        let (floats, integer) = match effect.get(parameter.id)? {
            Value::Float(value) => (vec![value], 0),
            Value::Vector(vector) => (vector.into(), 0),
            Value::Int(value) => (Vec::new(), value),
        };
        Some(schema::Parameter { id: parameter.id, floats, integer })
    });
    parameters.collect()
}

/// Only what differs from the default is stored, so a property that is not used is not required.
pub(crate) fn properties(params: &Params, blobs: &mut BlobWriter) -> schema::Properties {
    let defaults = Params::default();
    let values = Property::ALL.iter().filter_map(|&property| {
        let value = Some(property.get(params)).filter(|it| *it != property.get(&defaults))?;
        blobs.require(Feature::Source(property));
        let floats = value.floats().unwrap_or_default().to_vec();
        let integer = i32::from_value(value).unwrap_or(0);
        Some(schema::Parameter { id: property as i32, floats, integer })
    });
    let sends = (0..).zip(params.extras().sends).filter_map(|(index, send)| {
        send.map(|send| schema::AuxSend { index, slot: send.slot.0, filter: filter(send.filter) })
    });
    let (values, sends) = (values.collect(), sends.collect());
    if params.extras().sends[4..].iter().any(Option::is_some) {
        blobs.require(Feature::SixSends);
    }
    let table = blobs.table(params.extras().table.as_ref());
    schema::Properties { values, sends, table, bus: params.bus.0 }
}

pub(crate) fn play(playback: &Playback, blobs: &mut BlobWriter) -> schema::Play {
    let callback = playback.callback_stream.as_ref().map(|_| &playback.queue);
    schema::Play {
        frame: playback.start.frame,
        fraction: playback.start.fraction,
        attack: playback.attack,
        floor: playback.floor,
        start_at: playback.start_at.map(time),
        loop_start: playback.loop_points.start,
        loop_end: playback.loop_points.end,
        callback: callback.and_then(|queue| queue.spec).map(|it| spec(it, blobs)),
        callback_buffer: callback.and_then(|queue| queue.get(0)).map_or(0, |entry| entry.buffer.0),
    }
}

/// An empty set of fades still gives a voice its own memory, and is written as one fade with no
/// duration.
pub(crate) fn fades(fades: Option<&Fades>) -> Vec<schema::Fade> {
    let Some(fades) = fades else { return Vec::new() };
    let each = (0..).zip(fades).filter_map(|(faded, fade)| {
        let Fade { id, run, from, to, duration } = (*fade)?;
        Some(schema::Fade { faded, id, run, from, to, duration: Some(time(duration)) })
    });
    Some(each.collect::<Vec<_>>()).filter(|it| !it.is_empty()).unwrap_or(vec![Default::default()])
}

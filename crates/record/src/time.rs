//! Tweens, cues and clocks, to the file's types and back.
//!
//! A timer or a clock keeps its progress from scene to scene, so one that is known is reused.

use std::sync::Arc;

use aloud_core::{
    BusId, ClockId, Easing, Moment, SlotId,
    limits::{MAX_CLOCKS, MAX_SENDS},
    raw::internal::{
        BusProperty, Clock, ClockSetting, Cues, Envelope, InsertParameter, ListenerProperty,
        Property, PropertyType, PropertyValue, Range, Segment, Target, Timeline, Timer, Tweens,
    },
    raw::{BusSettings, BusTree, Listener, ListenerId, Params, Slot, SlotSetting},
};

use super::{
    Checked,
    blob_writer::BlobWriter,
    decode::{self, choice},
    encode::{self, number},
    feature::Feature,
    present, require, schema,
};

// A choice is stored as its index in one of these lists, so they may only grow at the end.
const EASINGS: [Easing; 6] = {
    use Easing::*;
    [Linear, Decibels, EqualPower, In, Out, InOut]
};
const LISTENER_PROPERTIES: [ListenerProperty; 6] = {
    use ListenerProperty::*;
    [Gain, Position, Velocity, Forward, Up, MetresPerUnit]
};
const BUS_PROPERTIES: [BusProperty; 4] = {
    use BusProperty::*;
    [Gain, Pitch, LowPass, HighPass]
};
// No parameter of EFX has these numbers.
const DRY: i32 = -1;
const WET: i32 = -2;

fn encode_timer(timer: &Timer) -> Option<schema::Timer> {
    let duration = Some(encode::time(timer.duration));
    let mut stored = schema::Timer { id: timer.id, duration, ..Default::default() };
    match timer.start {
        Some(Moment::Time(time)) => stored.start_time = Some(encode::time(time)),
        Some(Moment::Beat(clock, beat)) => {
            (stored.start_clock, stored.start_beat) = (clock.0, beat)
        }
        Some(other) => unreachable!("{other:?} has no fields"),
        None => {}
    }
    Some(stored)
}

fn decode_timer<'a>(
    stored: Option<&schema::Timer>,
    known: impl IntoIterator<Item = &'a Arc<Timer>>,
) -> Checked<Arc<Timer>> {
    let stored = present(stored, "a timer")?;
    if let Some(timer) = known.into_iter().find(|timer| timer.id == stored.id) {
        return Ok(timer.clone());
    }
    let start = match stored.start_clock {
        0 => stored.start_time.map(decode::time).transpose()?.map(Moment::Time),
        clock => Some(Moment::Beat(ClockId(clock), stored.start_beat).checked()?),
    };
    let duration = decode::time(present(stored.duration, "a timer's duration")?)?;
    Ok(Arc::new(Timer::new(stored.id, start, duration)))
}

fn encode_envelope(envelope: &Envelope, blobs: &mut BlobWriter) -> schema::Envelope {
    blobs.require(Feature::Tweens);
    let (owner, object, id) = match envelope.target {
        Target::Source(property) => {
            blobs.require(Feature::Source(property));
            (0, 0, property as i32)
        }
        Target::Insert(bus, _, InsertParameter::Dry) => (6, bus.0, DRY),
        Target::Insert(bus, _, InsertParameter::Wet) => (6, bus.0, WET),
        Target::Insert(bus, _, InsertParameter::Effect(id)) => (6, bus.0, id),
        Target::Send(index) => (5, index as u32, 0),
        Target::Listener(id, property) => (1, id.0, number(&LISTENER_PROPERTIES, property) as i32),
        Target::SlotGain(slot) => (2, slot.0, 0),
        Target::Effect(slot, parameter) => (3, slot.0, parameter),
        Target::Bus(bus, property) => (4, bus.0, number(&BUS_PROPERTIES, property) as i32),
    };
    let value = |value: PropertyValue| {
        let floats = value.floats().unwrap_or_default().to_vec();
        Some(schema::Parameter { id, floats, integer: i32::from_value(value).unwrap_or(0) })
    };
    let segment = |it: &Segment| schema::Segment {
        to: value(it.to),
        easing: number(&EASINGS, it.easing),
        timer: encode_timer(&it.timer),
    };
    let segments = envelope.segments.iter().map(segment).collect();
    let insert = if let Target::Insert(_, index, _) = envelope.target { index } else { 0 };
    schema::Envelope { owner, object, insert, from: value(envelope.from), segments }
}

fn decode_envelope(stored: &schema::Envelope, old: &Tweens) -> Checked<Envelope> {
    let (id, slot) = (present(stored.from.as_ref(), "a tween's start")?.id, SlotId(stored.object));
    let target = match choice(&[0, 1, 2, 3, 4, 5, 6], stored.owner, "owner of a tween")? {
        0 => Target::Source(present(Property::with_tag(id), "a tween's property")?),
        1 => Target::Listener(
            ListenerId(stored.object),
            choice(&LISTENER_PROPERTIES, id as u32, "listener's property")?,
        ),
        2 => Target::SlotGain(slot),
        3 => Target::Effect(slot, id),
        6 => {
            let parameter = match id {
                DRY => InsertParameter::Dry,
                WET => InsertParameter::Wet,
                _ => InsertParameter::Effect(id),
            };
            Target::Insert(BusId(stored.object), stored.insert, parameter)
        }
        5 => {
            require((stored.object as usize) < MAX_SENDS, "a tween's send is out of range")?;
            Target::Send(stored.object as usize)
        }
        _ => {
            Target::Bus(BusId(stored.object), choice(&BUS_PROPERTIES, id as u32, "bus's property")?)
        }
    };
    let known = old.envelopes().iter().find(|envelope| envelope.target == target);
    let known = known.map_or(&[][..], |envelope| &envelope.segments);
    let mut segments = Vec::new();
    for segment in &stored.segments {
        let timer = decode_timer(segment.timer.as_ref(), known.iter().map(|it| &it.timer))?;
        let to = decode_value(segment.to.as_ref(), target)?;
        segments.push(Segment { to, easing: choice(&EASINGS, segment.easing, "easing")?, timer });
    }
    Ok(Envelope::new(target, decode_value(stored.from.as_ref(), target)?, segments))
}

/// An end of a tween, if it is one that `target` can have. An effect checks its own.
fn decode_value(stored: Option<&schema::Parameter>, target: Target) -> Checked<PropertyValue> {
    let stored = present(stored, "an end of a tween")?;
    let value = match (target, &stored.floats[..]) {
        (Target::Effect(..) | Target::Insert(..), []) => PropertyValue::Integer(stored.integer),
        (_, floats) => present(PropertyValue::of_floats(floats), "an end of a tween")?,
    };
    require(!stored.floats.iter().any(|it| it.is_nan()), "an end of a tween is not a number")?;
    let float = || present(f32::from_value(value), "an end of a tween");
    match target {
        Target::Source(property) => {
            Params::default().apply(present(property.setting(value), "an end of a tween")?)?;
        }
        Target::Send(_) => _ = decode_value(Some(stored), Target::Source(Property::DirectFilter))?,
        Target::Listener(_, property) => property.set(&mut Listener::default(), value)?,
        Target::SlotGain(id) => Slot::new(id).apply(SlotSetting::Gain(float()?))?,
        Target::Bus(id, it) => BusSettings::new(id, None, "")?.apply(it.setting(float()?))?,
        Target::Effect(..) | Target::Insert(.., InsertParameter::Effect(_)) => {}
        Target::Insert(..) => _ = Range::UNIT.check("an effect's dry or wet gain", float()?)?,
    }
    Ok(value)
}

/// None if they are the same as `old`.
pub(crate) fn encode_tweens(
    old: Option<&Tweens>,
    new: &Tweens,
    blobs: &mut BlobWriter,
) -> Option<schema::Tweens> {
    let envelopes = new.envelopes().iter().map(|envelope| encode_envelope(envelope, blobs));
    old.map_or(!new.is_empty(), |old| old != new)
        .then(|| schema::Tweens { envelopes: envelopes.collect() })
}

/// The same for a tree of buses. A custom effect's output is stored after its dry and wet gains, so
/// their tweens keep their timers and lose their values.
pub(crate) fn encode_bus_tweens(
    old: &BusTree,
    new: &BusTree,
    blobs: &mut BlobWriter,
) -> Option<schema::Tweens> {
    let mut tweens = encode_tweens(Some(&old.tweens), &new.tweens, blobs)?;
    for (stored, envelope) in tweens.envelopes.iter_mut().zip(new.tweens.envelopes()) {
        if let Target::Insert(bus, index, parameter) = envelope.target
            && let Some(insert) = new.node(bus).settings.inserts.get(index as usize)
            && insert.effect().is_none()
        {
            let neutral = if parameter == InsertParameter::Wet { 1.0 } else { 0.0 };
            let ends = stored.segments.iter_mut().map(|it| &mut it.to).chain([&mut stored.from]);
            ends.flatten().for_each(|end| end.floats = vec![neutral]);
        }
    }
    Some(tweens)
}

pub(crate) fn decode_tweens(stored: Option<&schema::Tweens>, old: &Tweens) -> Checked<Tweens> {
    let Some(stored) = stored else { return Ok(old.clone()) };
    let envelopes = stored.envelopes.iter().map(|envelope| decode_envelope(envelope, old));
    Ok(Tweens::new(envelopes.collect::<Checked<_>>()?))
}

pub(crate) fn encode_cues(cues: &Cues, blobs: &mut BlobWriter) -> Vec<schema::Cue> {
    let each = (0..Cues::COUNT).filter_map(|index| {
        let timer = encode_timer(cues.at(index)?);
        blobs.require(Feature::Cues);
        Some(schema::Cue { command: index as u32, timer })
    });
    each.collect()
}

pub(crate) fn decode_cues(stored: &[schema::Cue], old: &Cues) -> Checked<Cues> {
    let mut timers = [const { None }; Cues::COUNT];
    for schema::Cue { command, timer } in stored {
        let index = *command as usize;
        require(index < Cues::COUNT, "there is no such cue")?;
        timers[index] = Some(decode_timer(timer.as_ref(), old.at(index))?);
    }
    Ok(Cues::new(timers))
}

/// None if it is the same as `old`.
pub(crate) fn encode_timeline(
    old: Option<&Timeline>,
    new: &Timeline,
    blobs: &mut BlobWriter,
) -> Option<schema::Timeline> {
    if old.map_or(new.is_empty(), |old| old == new) {
        return None;
    }
    let clocks = new.clocks.iter().map(|clock| {
        blobs.require(Feature::Clocks);
        let Clock { id, tempo, beats_per_bar, is_running, bus, .. } = *clock;
        schema::Clock { id: id.0, tempo, beats_per_bar, running: is_running, bus: bus.0 }
    });
    Some(schema::Timeline {
        clocks: clocks.collect(),
        listener: encode_tweens(old.map(|old| &old.listener), &new.listener, blobs),
        slots: encode_tweens(old.map(|old| &old.slots), &new.slots, blobs),
    })
}

pub(crate) fn decode_timeline(
    stored: Option<&schema::Timeline>,
    old: Option<&Timeline>,
) -> Checked<Timeline> {
    let old = old.cloned().unwrap_or_default();
    let Some(stored) = stored else { return Ok(old) };
    require(stored.clocks.len() <= MAX_CLOCKS, "a context has too many clocks")?;
    let mut clocks = Vec::new();
    for stored in &stored.clocks {
        let new = Clock::new(ClockId(stored.id), stored.tempo, stored.beats_per_bar)?;
        let mut clock = old.clock(new.id).cloned().unwrap_or(new);
        clock.apply(ClockSetting::Tempo(stored.tempo))?;
        clock.apply(ClockSetting::Running(stored.running))?;
        clock.apply(ClockSetting::Bus(BusId(stored.bus)))?;
        clocks.push(clock);
    }
    Ok(Timeline {
        clocks,
        listener: decode_tweens(stored.listener.as_ref(), &old.listener)?,
        slots: decode_tweens(stored.slots.as_ref(), &old.slots)?,
    })
}

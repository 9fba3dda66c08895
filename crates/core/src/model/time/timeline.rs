//! A context's clocks, and the tweens of its listeners and effect slots.

use std::mem::discriminant;

use super::{
    Clock, ClockId, ClockSetting, Envelope, ListenerProperty, Moment, Target, Tween, Tweens,
};
use crate::{
    Error, Result, SlotId,
    error::within_limit,
    limits::MAX_CLOCKS,
    model::{
        context::{Acoustics, Listener, ListenerId, ListenerSetting, Slot, SlotSetting},
        effect::{Effect, Value},
        source::{PropertyType, PropertyValue},
    },
};

/// What moves by itself in a context.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub clocks: Vec<Clock>,
    pub listener: Tweens,
    pub slots: Tweens,
}

/// A change to a [`Timeline`]. A tween comes with the number of its call.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub enum TimeSetting {
    AddClock(Clock),
    Clock(ClockId, ClockSetting),
    RemoveClock(ClockId),
    /// From the value that is set to another.
    TweenListener(ListenerId, ListenerProperty, [PropertyValue; 2], (u64, Tween)),
    /// Ends the tweens of what was set.
    ListenerWasSet(ListenerId, ListenerSetting),
    ListenerWasRemoved(ListenerId),
    TweenSlotGain(SlotId, f32, (u64, Tween)),
    TweenEffect(SlotId, Effect, (u64, Tween)),
}

impl Timeline {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.clocks.is_empty() && self.listener.is_empty() && self.slots.is_empty()
    }

    pub fn clock(&self, id: ClockId) -> Option<&Clock> {
        self.clocks.iter().find(|clock| clock.id == id)
    }

    /// Refuses a beat that none of these clocks will reach.
    pub(crate) fn check(&self, moment: Option<Moment>) -> Result<()> {
        match moment.map(Moment::checked).transpose()? {
            Some(Moment::Beat(id, _)) if self.clock(id).is_none() => Err(foreign_clock()),
            _ => Ok(()),
        }
    }

    /// Whether `setting` sets what has a tween.
    #[inline]
    pub(crate) fn has_tween_of(&self, id: ListenerId, setting: ListenerSetting) -> bool {
        self.listener.envelopes().iter().any(|envelope| is_set_by(envelope.target, id, setting))
    }

    /// The value that a parameter of `listener` has reached.
    pub fn listener_now(
        &self,
        id: ListenerId,
        listener: &Listener,
        property: ListenerProperty,
    ) -> PropertyValue {
        self.listener.current(Target::Listener(id, property)).unwrap_or(property.get(listener))
    }

    /// `listener` with the `value` of each of its envelopes.
    pub(crate) fn listener_with(
        &self,
        id: ListenerId,
        mut listener: Listener,
        value: impl Fn(&Envelope) -> PropertyValue,
    ) -> Listener {
        for envelope in self.listener.unfinished() {
            if let Target::Listener(owner, property) = envelope.target
                && owner == id
            {
                let _ = property.set(&mut listener, value(envelope));
            }
        }
        listener
    }

    /// `slot` with the values that its tweens have reached.
    pub fn slot_now(&self, slot: &Slot) -> Slot {
        self.slot_with(slot, |envelope| {
            self.slots.current(envelope.target).unwrap_or(envelope.from)
        })
    }

    /// `slot` with the `value` of each of its envelopes.
    pub(crate) fn slot_with(
        &self,
        slot: &Slot,
        value: impl Fn(&Envelope) -> PropertyValue,
    ) -> Slot {
        let mut slot = slot.clone();
        for envelope in self.slots.unfinished() {
            match (envelope.target, &mut slot.effect) {
                (Target::SlotGain(id), _) if id == slot.id => {
                    slot.gain = f32::from_value(value(envelope)).unwrap_or(slot.gain);
                }
                (Target::Effect(id, parameter), Some(effect)) if id == slot.id => {
                    let _ = effect.set(parameter, effect_value(value(envelope)));
                }
                _ => {}
            }
        }
        slot
    }

    #[inline]
    pub(crate) fn moves_slot(&self, slot: SlotId) -> bool {
        self.slots.unfinished().any(|envelope| is_of_slot(envelope.target, slot))
    }

    /// Ends the tweens of a slot's gain, of its effect, or of both.
    pub(crate) fn end_slot_tweens(&mut self, slot: SlotId, gain: bool, effect: bool) {
        self.slots.end(|target| match target {
            Target::SlotGain(id) => gain && id == slot,
            _ => effect && is_of_slot(target, slot),
        });
    }
}

impl Acoustics {
    pub(crate) fn apply_time(&mut self, setting: TimeSetting) -> Result<()> {
        let timeline = &mut self.timeline;
        match setting {
            TimeSetting::AddClock(clock) => {
                within_limit("clocks", timeline.clocks.len() as u64 + 1, MAX_CLOCKS as u64)?;
                timeline.clocks.push(clock);
            }
            TimeSetting::Clock(id, setting) => {
                let clock = timeline.clocks.iter_mut().find(|clock| clock.id == id);
                clock.ok_or_else(foreign_clock)?.apply(setting)?;
            }
            TimeSetting::RemoveClock(id) => timeline.clocks.retain(|clock| clock.id != id),
            TimeSetting::TweenListener(id, property, ends, call) => {
                timeline.listener =
                    timeline.listener.with(Target::Listener(id, property), ends, call);
            }
            TimeSetting::ListenerWasSet(id, setting) => {
                timeline.listener.end(|it| is_set_by(it, id, setting));
            }
            TimeSetting::ListenerWasRemoved(id) => {
                timeline.listener.end(|it| matches!(it, Target::Listener(of, _) if of == id));
            }
            TimeSetting::TweenSlotGain(id, gain, call) => {
                let index = self.slot_index(id)?;
                let ends = [self.slots[index].gain, gain].map(f32::to_value);
                self.slots[index].apply(SlotSetting::Gain(gain))?;
                self.timeline.slots = self.timeline.slots.with(Target::SlotGain(id), ends, call);
            }
            TimeSetting::TweenEffect(id, effect, call) => self.tween_effect(id, effect, call)?,
        }
        Ok(())
    }

    fn tween_effect(&mut self, id: SlotId, to: Effect, call: (u64, Tween)) -> Result<()> {
        let index = self.slot_index(id)?;
        let from = self.slots[index].effect.filter(|it| discriminant(it) == discriminant(&to));
        let from = from.ok_or_else(|| {
            Error::out_of_range("the type of effect to tween to", to.al_type(), "the slot's own")
        })?;
        self.slots[index].apply(SlotSetting::Effect(Some(to)))?;
        let tweens = &mut self.timeline.slots;
        for parameter in to.parameters() {
            let target = Target::Effect(id, parameter.id);
            if let (Some(from), Some(to)) = (from.get(parameter.id), to.get(parameter.id)) {
                *tweens = tweens.with_change(target, [from, to].map(envelope_value), call);
            }
        }
        Ok(())
    }
}

fn foreign_clock() -> Error {
    Error::foreign("clock", "context")
}

fn is_set_by(target: Target, id: ListenerId, setting: ListenerSetting) -> bool {
    matches!(target, Target::Listener(of, property) if of == id && property.is_set_by(setting))
}

fn is_of_slot(target: Target, slot: SlotId) -> bool {
    matches!(target, Target::SlotGain(id) | Target::Effect(id, _) if id == slot)
}

pub(super) fn envelope_value(value: Value) -> PropertyValue {
    match value {
        Value::Float(float) => float.to_value(),
        Value::Vector(vector) => vector.to_value(),
        Value::Int(integer) => integer.to_value(),
    }
}

pub(super) fn effect_value(value: PropertyValue) -> Value {
    match value {
        PropertyValue::Floats([float, ..], 1) => Value::Float(float),
        PropertyValue::Floats(vector, _) => Value::Vector(vector),
        PropertyValue::Integer(integer) => Value::Int(integer),
    }
}

//! The tweens of a source, a context or a tree of buses, in an envelope for each parameter.
//!
//! The parameter itself holds the value that its last tween ends on. Its envelope stands in for it
//! until then.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use super::{BusProperty, Easing, InsertParameter, Timer, Tween};
use crate::{
    BusId, Format, Result, SlotId,
    handoff::RenderCell,
    model::{
        context::{Listener, ListenerId, ListenerSetting},
        source::{Extras, Params, Property, PropertyType, PropertyValue},
    },
};

/// The parameter that an envelope moves.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Source(Property),
    /// The filter of a source's send, by its index.
    Send(usize),
    Listener(ListenerId, ListenerProperty),
    SlotGain(SlotId),
    /// A parameter of a slot's effect, by its number in EFX.
    Effect(SlotId, i32),
    Bus(BusId, BusProperty),
    /// A parameter of the effect at an index in a bus's chain.
    Insert(BusId, u32, InsertParameter),
}

/// A continuous parameter of a listener.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListenerProperty {
    Gain,
    Position,
    Velocity,
    Forward,
    Up,
    MetresPerUnit,
}

impl ListenerProperty {
    pub(crate) fn get(self, listener: &Listener) -> PropertyValue {
        match self {
            Self::Gain => listener.gain.to_value(),
            Self::Position => listener.position.to_value(),
            Self::Velocity => listener.velocity.to_value(),
            Self::Forward => listener.forward.to_value(),
            Self::Up => listener.up.to_value(),
            Self::MetresPerUnit => listener.metres_per_unit.to_value(),
        }
    }

    /// Checks a value and stores it. One of another type changes nothing.
    pub fn set(self, listener: &mut Listener, value: PropertyValue) -> Result<()> {
        use ListenerSetting::*;
        let (float, vector) = (f32::from_value(value), <[f32; 3]>::from_value(value));
        let setting = match self {
            Self::Gain => float.map(Gain),
            Self::Position => vector.map(Position),
            Self::Velocity => vector.map(Velocity),
            Self::Forward => vector.map(|forward| Orientation { forward, up: listener.up }),
            Self::Up => vector.map(|up| Orientation { forward: listener.forward, up }),
            Self::MetresPerUnit => float.map(MetresPerUnit),
        };
        setting.map_or(Ok(()), |setting| listener.apply(setting))
    }

    pub(crate) fn is_set_by(self, setting: ListenerSetting) -> bool {
        use ListenerSetting::*;
        matches!(
            (self, setting),
            (Self::Gain, Gain(_))
                | (Self::Position, Position(_))
                | (Self::Velocity, Velocity(_))
                | (Self::Forward | Self::Up, Orientation { .. })
                | (Self::MetresPerUnit, MetresPerUnit(_))
        )
    }
}

/// One tween in an envelope.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Segment {
    pub to: PropertyValue,
    pub easing: Easing,
    pub timer: Arc<Timer>,
}

/// The tweens of one parameter, in the order of their calls. One that begins takes over from the
/// value that those before it have reached, and they move no more.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Envelope {
    pub target: Target,
    pub from: PropertyValue,
    pub segments: Vec<Segment>,
    /// Tells the getters, whose copy may be older than a setter's flush, that it is gone.
    is_cancelled: Arc<AtomicBool>,
}

impl Envelope {
    pub fn new(target: Target, from: PropertyValue, segments: Vec<Segment>) -> Self {
        Self { target, from, segments, is_cancelled: Arc::default() }
    }

    fn is_over(&self) -> bool {
        self.segments.last().is_none_or(|it| it.timer.is_over())
    }

    fn latest_begun(&self) -> Option<usize> {
        self.segments.iter().rposition(|it| it.timer.has_begun())
    }

    /// The timer of the tween that is moving.
    pub(crate) fn running(&self) -> Option<&Timer> {
        Some(&*self.segments[self.latest_begun()?].timer).filter(|timer| !timer.is_over())
    }

    /// The timers of the tweens that wait for their moment, and that none has taken over from.
    #[inline]
    pub(crate) fn waiting(&self) -> impl Iterator<Item = &Arc<Timer>> {
        let first = self.latest_begun().map_or(0, |latest| latest + 1);
        self.segments[first..].iter().map(|it| &it.timer)
    }

    /// The value at which the first `count` tweens stand.
    fn value_after(&self, count: usize) -> PropertyValue {
        let begun = self.segments[..count].iter().filter(|it| it.timer.has_begun());
        begun.fold(self.from, |from, Segment { to, easing, timer }| {
            let (done, length) = timer.span(timer.format());
            easing.between(from, *to, done as f64 / length as f64)
        })
    }

    /// The value when the latest tween has run for the frames that `when` makes of its
    /// [span](Timer::span).
    pub(crate) fn value(&self, format: Format, when: impl Fn(u64, u64) -> u64) -> PropertyValue {
        let Some(latest) = self.latest_begun() else { return self.from };
        let Segment { to, easing, timer } = &self.segments[latest];
        let (done, length) = timer.span(format);
        let share = if done == length { 1.0 } else { when(done, length) as f64 / length as f64 };
        easing.between(self.value_after(latest), *to, share)
    }

    /// Adds a tween, and drops those that can move no more.
    fn push(&mut self, segment: Segment) {
        let spent = self.segments.iter().rposition(|it| it.timer.has_run()).unwrap_or(0);
        self.from = self.value_after(spent);
        self.segments.drain(..spent);
        if segment.timer.has_begun() {
            self.segments.retain(|it| it.timer.has_run());
        }
        self.segments.push(segment);
    }
}

/// All the envelopes of one owner. Most have none.
#[doc(hidden)]
#[derive(Clone, Default)]
pub struct Tweens(Option<Arc<Envelopes>>);

struct Envelopes {
    envelopes: Vec<Envelope>,
    /// Memory for the renderer to work out a source's rarer properties in, if one is tweened.
    extras: RenderCell<Option<Arc<Extras>>>,
}

impl Tweens {
    pub fn new(envelopes: Vec<Envelope>) -> Self {
        let is_extra = |envelope: &Envelope| match envelope.target {
            Target::Source(property) => property.is_extra(),
            other => matches!(other, Target::Send(_)),
        };
        let extras =
            envelopes.iter().any(is_extra).then(|| Params::default().extras().clone().into());
        Self(
            (!envelopes.is_empty())
                .then(|| Arc::new(Envelopes { envelopes, extras: RenderCell::new(extras) })),
        )
    }

    #[inline]
    pub fn envelopes(&self) -> &[Envelope] {
        self.0.as_deref().map_or(&[], |it| &it.envelopes)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The envelopes that still stand in for their parameters.
    #[inline]
    pub(crate) fn unfinished(&self) -> impl Iterator<Item = &Envelope> {
        self.envelopes().iter().filter(|envelope| !envelope.is_over())
    }

    pub(crate) fn timers(&self) -> impl Iterator<Item = &Arc<Timer>> {
        self.envelopes().iter().flat_map(|envelope| &envelope.segments).map(|it| &it.timer)
    }

    /// Whether they are the same tweens, whatever came and went in between.
    #[inline]
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self == other || self.timers().map(|it| it.id).eq(other.timers().map(|it| it.id))
    }

    /// The timers of the tweens that are moving.
    pub(crate) fn running(&self) -> impl Iterator<Item = &Timer> {
        self.envelopes().iter().filter_map(Envelope::running)
    }

    /// The timers of those that wait.
    #[inline]
    pub(crate) fn waiting(&self) -> impl Iterator<Item = &Arc<Timer>> {
        self.envelopes().iter().flat_map(Envelope::waiting)
    }

    pub(crate) fn spare_extras(&self) -> Option<&RenderCell<Option<Arc<Extras>>>> {
        self.0.as_ref().map(|it| &it.extras)
    }

    /// The value that `target` has reached, if it has an envelope.
    pub(crate) fn current(&self, target: Target) -> Option<PropertyValue> {
        let envelope = self.envelopes().iter().find(|envelope| envelope.target == target)?;
        (!envelope.is_cancelled.load(Relaxed))
            .then(|| envelope.value_after(envelope.segments.len()))
    }

    /// These and a tween of `target`, which was set to `from` and is now set to `to`.
    pub(crate) fn with(
        &self,
        target: Target,
        [from, to]: [PropertyValue; 2],
        (id, tween): (u64, Tween),
    ) -> Self {
        let mut envelopes = self.envelopes().to_vec();
        let timer = Arc::new(Timer::new(id, tween.start, tween.duration));
        let segment = Segment { to, easing: tween.easing, timer };
        match envelopes.iter_mut().find(|envelope| envelope.target == target) {
            Some(envelope) => envelope.push(segment),
            None => envelopes.push(Envelope::new(target, from, vec![segment])),
        }
        Self::new(envelopes)
    }

    /// The same, unless the parameter would stay where it is.
    pub(crate) fn with_change(
        &self,
        target: Target,
        ends: [PropertyValue; 2],
        call: (u64, Tween),
    ) -> Self {
        match ends[0] != ends[1] || self.unfinished().any(|envelope| envelope.target == target) {
            true => self.with(target, ends, call),
            false => self.clone(),
        }
    }

    /// These without the envelopes that `ends` picks, if it picks any.
    pub(crate) fn without(&self, ends: impl Fn(Target) -> bool) -> Option<Self> {
        let ended = self.envelopes().iter().filter(|envelope| ends(envelope.target));
        ended.map(|envelope| envelope.is_cancelled.store(true, Relaxed)).reduce(|(), ()| ())?;
        Some(Self::new(
            self.envelopes().iter().filter(|envelope| !ends(envelope.target)).cloned().collect(),
        ))
    }

    /// Ends the envelopes that `ends` picks.
    pub(crate) fn end(&mut self, ends: impl Fn(Target) -> bool) {
        if let Some(rest) = self.without(ends) {
            *self = rest;
        }
    }
}

/// Only copies of one another are equal.
impl PartialEq for Tweens {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl fmt::Debug for Tweens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.envelopes().fmt(f)
    }
}

//! A source that several listeners hear, as one voice.
//!
//! It is as far away as it is from the nearest. All else is a weighted mean over the listeners that
//! are less than twice as far. Where those disagree about its direction, the mean is short, and the
//! sound is spread out to match. So it passes from one side to the other with no jump.

use std::f64::consts::PI;

use super::Placement;
use crate::{
    Layout,
    limits::MAX_LISTENERS,
    model::{
        context::{Head, Listener, Slot},
        effect::Effect,
        vector::Vector,
    },
    render::{panning::AHEAD, timeline::shared_value},
};

/// What a placement takes from the listener, or from the blend of several.
#[derive(Clone, Copy)]
pub(super) struct Hearing {
    pub gain: f32,
    pub metres_per_unit: f32,
    /// From 0 where the listeners agree about the direction to 1 where they cancel out.
    pub spread: f32,
    /// Takes back what panning adds for that spread, from an effect that hears no direction.
    omni_gain: f32,
}

impl Hearing {
    #[inline(always)]
    pub fn of(listener: &Listener) -> Self {
        let Listener { gain, metres_per_unit, .. } = *listener;
        Self { gain, metres_per_unit, spread: 0.0, omni_gain: 1.0 }
    }

    /// A factor on a send to `slot`.
    #[inline]
    pub fn send_gain(&self, slot: &Slot) -> f32 {
        let is_omni = || slot.effect.as_ref().is_some_and(Effect::is_omnidirectional);
        if self.spread > 0.0 && is_omni() { self.omni_gain } else { 1.0 }
    }
}

/// How much a listener at `distance` counts beside the `nearest`, from 0 to 1.
fn weight(distance: f64, nearest: f64) -> f64 {
    let share = if distance == nearest { 1.0 } else { (2.0 * nearest / distance - 1.0).max(0.0) };
    share * share * (3.0 - 2.0 * share)
}

impl Placement<'_> {
    /// A source that is relative or not placed belongs to the first listener.
    #[inline(always)]
    pub(super) fn has_several_listeners(&self) -> bool {
        !self.context.snapshot.added_listeners.is_empty()
            && self.curve.is_some()
            && !self.params.relative
    }

    /// Each listener that counts: its share of the whole, what it hears, and its axes.
    pub(super) fn shares(&self) -> impl Iterator<Item = (f64, Self, Head)> {
        let (snapshot, timeline) = (&self.context.snapshot, self.context.timeline());
        let (mut listeners, added) =
            ([snapshot.listener; MAX_LISTENERS], snapshot.added_listeners.all());
        for (now, &(id, listener)) in listeners[1..].iter_mut().zip(added) {
            *now = timeline.listener_with(id, listener, |it| {
                shared_value(it, self.setup.format, self.context.lookahead)
            });
        }
        let mut distances = [f64::INFINITY; MAX_LISTENERS];
        for (distance, listener) in distances.iter_mut().zip(&listeners[..=added.len()]) {
            *distance = listener.distance_to(self.params);
        }
        let nearest = distances.into_iter().fold(f64::INFINITY, f64::min);
        let weights = distances.map(|distance| weight(distance, nearest));
        let total: f64 = weights.iter().sum();
        weights.into_iter().zip(listeners).filter(|it| it.0 > 0.0).map(move |(weight, listener)| {
            let head = Head::of(&listener);
            (weight / total, self.heard_by(&listener, &head), head)
        })
    }

    /// What all the listeners hear together of a source with this `layout`.
    #[inline(never)]
    pub(super) fn blended(&self, layout: Layout) -> Self {
        let (mut distance, mut direction) = (f64::INFINITY, Vector(0.0, 0.0, 0.0));
        let [mut off_axis, mut doppler, mut gain, mut metres] = [0.0; 4];
        for (share, heard, _) in self.shares() {
            if share == 1.0 {
                return heard;
            }
            distance = distance.min(heard.distance);
            direction = direction + Vector::from(heard.direction) * share;
            off_axis += share * heard.off_axis;
            doppler += share * heard.doppler;
            gain += share * f64::from(heard.hearing.gain);
            metres += share * f64::from(heard.hearing.metres_per_unit);
        }
        let (gain, metres_per_unit) = (gain as f32, metres as f32);
        let hearing = Hearing { gain, metres_per_unit, spread: 0.0, omni_gain: 1.0 };
        let mut blend = Self { distance, direction: [0.0; 3], off_axis, doppler, hearing, ..*self };
        if distance > 0.0 {
            blend.direction = direction.unit().map_or(AHEAD, Into::into);
            // One speaker has no directions to pass through.
            if self.setup.format.layout != Layout::Mono {
                blend.spread_to(direction.length(), layout);
            }
        }
        blend
    }

    /// Fills the cone whose directions have a mean of this `length`.
    fn spread_to(&mut self, length: f64, layout: Layout) {
        let own = self.spread();
        self.hearing.spread = (libm::acos((2.0 * length - 1.0).min(1.0)) / PI) as f32;
        if layout == Layout::Mono {
            self.hearing.omni_gain = ((1.0 + own) / (1.0 + self.spread())).sqrt();
        }
    }
}

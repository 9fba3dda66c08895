//! What one source does to its own sound: effects, filter, meter and tap.

use aloud_core::{Insert, Result, Tween};

use super::Source;
use crate::{Bus, Meter, Tap};

impl Source {
    /// Passes the source's direct sound through these effects in turn, as
    /// [`Bus::set_effects`] does. The sends are not affected.
    ///
    /// The effects take the sound after its gain and its direction, and before distance and cone
    /// turn it down. Their tails ring out after the source has ended, also if it was dropped.
    ///
    /// From the first use of this, a cutoff, a meter or a tap, the source counts as a bus towards
    /// [the limit](crate::limits::MAX_BUSES), and no [batch](crate::Context::batch) holds back a
    /// change to those or to its bus.
    pub fn set_effects(&self, chain: &[Insert]) -> Result<()> {
        self.process(!chain.is_empty(), |bus| bus.set_effects(chain))
    }

    /// The chain of effects, at first empty.
    pub fn effects(&self) -> Vec<Insert> {
        self.own_bus().map_or_else(Vec::new, |bus| bus.effects())
    }

    /// As [`Bus::tween_effects`], whether or not the source plays.
    pub fn tween_effects(&self, chain: &[Insert], tween: impl Into<Tween>) -> Result<()> {
        self.process(!chain.is_empty(), |bus| bus.tween_effects(chain, tween))
    }

    /// The effects that a tween has reached.
    pub fn current_effects(&self) -> Vec<Insert> {
        self.own_bus().map_or_else(Vec::new, |bus| bus.current_effects())
    }

    /// Cuts the treble after the [effects](Self::set_effects), as [`Bus::set_low_pass`] does. To
    /// muffle many sources, [`set_filter`](Self::set_filter) costs less.
    pub fn set_low_pass(&self, cutoff_hz: Option<f32>) -> Result<()> {
        self.process(cutoff_hz.is_some(), |bus| bus.set_low_pass(cutoff_hz))
    }

    /// The cutoff of the low-pass filter, at first none.
    pub fn low_pass(&self) -> Option<f32> {
        self.own_bus()?.low_pass()
    }

    /// Cuts the bass after the [effects](Self::set_effects), as [`Bus::set_high_pass`] does.
    pub fn set_high_pass(&self, cutoff_hz: Option<f32>) -> Result<()> {
        self.process(cutoff_hz.is_some(), |bus| bus.set_high_pass(cutoff_hz))
    }

    /// The cutoff of the high-pass filter, at first none.
    pub fn high_pass(&self) -> Option<f32> {
        self.own_bus()?.high_pass()
    }

    /// Measures the source from now on, after its gain, [effects](Self::set_effects) and filters.
    /// Its cone and its buses do not count, and nor does its distance while it can be heard at all,
    /// so this suits lip sync.
    pub fn meter(&self) -> Result<Meter> {
        self.with_own_bus(Bus::meter)
    }

    /// Keeps the source's latest samples from now on, taken where its [`meter`](Self::meter) is.
    pub fn tap(&self) -> Result<Tap> {
        self.with_own_bus(Bus::tap)
    }

    /// Turning off what was never on costs no bus.
    fn process(&self, turns_on: bool, change: impl FnOnce(&Bus) -> Result<()>) -> Result<()> {
        if turns_on || self.own_bus().is_some() { self.with_own_bus(change) } else { Ok(()) }
    }
}

//! What a bus can do to the sum of its sounds: ducking and metering.

use std::{
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use crate::{Result, model::range::Range};

/// How a bus is turned down while another sounds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ducking {
    /// The gain that it is turned down to, from 0 to 1.
    pub gain: f32,
    /// The peak level above which the other bus counts as sounding.
    pub threshold: f32,
    /// How long it takes to go down.
    pub attack: Duration,
    /// How long it takes to come back.
    pub release: Duration,
}

impl Ducking {
    /// Goes down to `gain` in 50 ms while the other bus is above 0.01, which is -40 dB, and comes
    /// back in 500 ms.
    pub const fn to(gain: f32) -> Self {
        let (attack, release) = (Duration::from_millis(50), Duration::from_millis(500));
        Self { gain, threshold: 0.01, attack, release }
    }

    /// The same with another threshold.
    #[must_use]
    pub const fn with_threshold(self, threshold: f32) -> Self {
        Self { threshold, ..self }
    }

    /// The same with another attack.
    #[must_use]
    pub const fn with_attack(self, attack: Duration) -> Self {
        Self { attack, ..self }
    }

    /// The same with another release.
    #[must_use]
    pub const fn with_release(self, release: Duration) -> Self {
        Self { release, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        Range::UNIT.check("the ducked gain", self.gain)?;
        Range::NOT_NEGATIVE.check("the threshold of ducking", self.threshold).map(drop)
    }
}

/// The level of a bus or of the output, as the renderer last reported it.
#[doc(hidden)]
#[derive(Debug, Default)]
pub struct MeterCell {
    peak: AtomicU32,
    rms: AtomicU32,
}

impl MeterCell {
    pub(crate) fn report(&self, peak: f32, rms: f32) {
        self.peak.store(peak.to_bits(), Relaxed);
        self.rms.store(rms.to_bits(), Relaxed);
    }

    pub fn peak(&self) -> f32 {
        f32::from_bits(self.peak.load(Relaxed))
    }

    pub fn rms(&self) -> f32 {
        f32::from_bits(self.rms.load(Relaxed))
    }
}

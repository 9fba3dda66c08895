//! What a bus can do to the sum of its sounds: effects, ducking and metering.

use std::{
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use crate::{
    Error, Result,
    model::{effect::Effect, range::Range},
};

/// One effect in a bus's chain. Its result is the effect's output at the wet gain, plus the
/// effect's input at the dry gain.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Insert {
    #[doc(hidden)]
    pub effect: Effect,
    #[doc(hidden)]
    pub dry: f32,
    #[doc(hidden)]
    pub wet: f32,
}

impl Insert {
    /// The effect's output alone, as suits an equalizer or a distortion. A reverb, echo or chorus
    /// gives none of its input back, and so wants [`with_dry`](Self::with_dry).
    pub fn new(effect: impl Into<Effect>) -> Self {
        Self { effect: effect.into(), dry: 0.0, wet: 1.0 }
    }

    /// Lets the input pass beside the effect, at a gain from 0 to 1.
    #[must_use]
    pub fn with_dry(self, gain: f32) -> Self {
        Self { dry: gain, ..self }
    }

    /// Scales the effect's output, from 0 to 1.
    #[must_use]
    pub fn with_wet(self, gain: f32) -> Self {
        Self { wet: gain, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        let effect = &self.effect;
        if matches!(effect, Effect::Convolution(_)) || effect.dedicated_channel().is_some() {
            let expected = "neither a convolution nor a dedicated effect, which need a slot";
            return Err(Error::out_of_range(
                "the type of a bus's effect",
                effect.al_type(),
                expected,
            ));
        }
        effect.check()?;
        Range::UNIT.check_all("an effect's dry or wet gain", [self.dry, self.wet]).map(drop)
    }
}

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

/// A bus's level, as the renderer last reported it.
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

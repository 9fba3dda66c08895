//! The EFX filters that sit on a source's direct path and on each of its sends.

use crate::{Result, model::range::Range};

/// Turns a path down as a whole, in the bass, in the treble, or all three. Each gain is from 0 to
/// 1. The default changes nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Filter {
    /// The gain at all frequencies.
    pub gain: f32,
    /// The further gain at 250 Hz.
    pub gain_lf: f32,
    /// The further gain at 5 kHz.
    pub gain_hf: f32,
}

impl Filter {
    /// The filter that changes nothing.
    pub const NONE: Self = Self::band_pass(1.0, 1.0);

    /// Muffles the treble, as a wall does.
    pub const fn low_pass(gain_hf: f32) -> Self {
        Self::band_pass(1.0, gain_hf)
    }

    /// Thins the bass.
    pub const fn high_pass(gain_lf: f32) -> Self {
        Self::band_pass(gain_lf, 1.0)
    }

    /// Turns down both ends, as a telephone does.
    pub const fn band_pass(gain_lf: f32, gain_hf: f32) -> Self {
        Self { gain: 1.0, gain_lf, gain_hf }
    }

    /// The same filter with another overall gain.
    #[must_use]
    pub const fn with_gain(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    #[doc(hidden)]
    pub fn checked(self) -> Result<Self> {
        Range::UNIT.check("the filter's gain", self.gain)?;
        Range::UNIT.check("the filter's low-frequency gain", self.gain_lf)?;
        Range::UNIT.check("the filter's high-frequency gain", self.gain_hf)?;
        Ok(self)
    }

    pub(crate) fn is_flat(self) -> bool {
        self.gain_lf == 1.0 && self.gain_hf == 1.0
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::NONE
    }
}

//! Gain and pitch on the scales that ears use.

/// A level, where 0 changes nothing and -6 about halves the amplitude.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Decibels(pub f32);

impl Decibels {
    /// The level of a factor on the amplitude. That of 0 is minus infinity.
    pub fn from_gain(gain: f32) -> Self {
        Self((20.0 * libm::log10(gain.into())) as f32)
    }

    /// The factor on the amplitude, with the same bits on every platform.
    pub fn gain(self) -> f32 {
        libm::pow(10.0, f64::from(self.0) / 20.0) as f32
    }
}

/// An interval, where 0 changes nothing and 12 is an octave up.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Semitones(pub f32);

impl Semitones {
    /// The interval of a factor on the speed.
    pub fn from_pitch(pitch: f32) -> Self {
        Self((12.0 * libm::log2(pitch.into())) as f32)
    }

    /// The factor on the speed, with the same bits on every platform.
    pub fn pitch(self) -> f32 {
        libm::exp2(f64::from(self.0) / 12.0) as f32
    }
}

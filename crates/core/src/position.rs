//! Play positions, in fixed point.

/// A place in a sound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// Whole frames. Before the sound starts they are negative.
    pub frame: i64,
    /// The part of a frame, in units of 2^-32.
    pub fraction: u32,
}

impl Position {
    /// The position in frames, as one number.
    pub fn frames(self) -> f64 {
        self.frame as f64 + f64::from(self.fraction) / 2f64.powi(32)
    }
}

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
    /// How far a position moves for each frame of output at `speed`, in units of 2^-32.
    #[inline]
    pub(crate) fn step(speed: f64) -> u64 {
        (speed * (1u64 << 32) as f64 + 0.5) as u64
    }

    /// The position in frames, as one number.
    pub fn frames(self) -> f64 {
        self.frame as f64 + f64::from(self.fraction) / 2f64.powi(32)
    }
}

//! Fades, as the source's actor orders them. The renderer carries them out.
//!
//! The actor orders only fade-outs, and moves properties by tweens. Fades of the gain and the pitch
//! come from recordings that have them.

use std::time::Duration;

/// What a fade changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faded {
    /// The source's gain.
    Gain,
    /// The source's pitch.
    Pitch,
    /// A factor on top of all other gains, from 1 to 0. The source stops when it gets there.
    Out,
}

/// A straight line to a value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
pub struct Fade {
    pub id: u32,
    /// The first of an unbroken run of fades. A renderer that is within the same run goes on from
    /// the value it has reached, and any other starts at `from`.
    pub run: u32,
    pub from: f32,
    pub to: f32,
    pub duration: Duration,
}

/// A source's fades, indexed by `Faded`.
pub type Fades = [Option<Fade>; 3];

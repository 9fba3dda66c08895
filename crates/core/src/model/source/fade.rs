//! Fades, as the source's actor orders them. The renderer carries them out.

use std::time::Duration;

use super::SourceSetting;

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

impl Faded {
    /// The setting that a fade to `to` ends on, if it fades a property.
    pub(crate) fn setting(self, to: f32) -> Option<SourceSetting> {
        match self {
            Self::Gain => Some(SourceSetting::Gain(to)),
            Self::Pitch => Some(SourceSetting::Pitch(to)),
            Self::Out => None,
        }
    }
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

/// A source's fades, indexed by [`Faded`].
pub type Fades = [Option<Fade>; 3];

//! Speaker layouts, and the shape of a stream of frames.

use std::{fmt, time::Duration};

/// One speaker's signal within a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// Front left.
    Left,
    /// Front right.
    Right,
    /// Front centre, and the only channel of mono.
    Centre,
    /// Low-frequency effects.
    Lfe,
    /// Behind, on the left.
    RearLeft,
    /// Behind, on the right.
    RearRight,
    /// Straight behind.
    RearCentre,
    /// Beside, on the left.
    SideLeft,
    /// Beside, on the right.
    SideRight,
}

/// Which channels a frame holds, in a buffer or at the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// Centre.
    Mono,
    /// Left, right.
    Stereo,
    /// Rear left, rear right.
    Rear,
    /// Left, right, rear left, rear right.
    Quad,
    /// Left, right, centre, LFE, rear left, rear right.
    Surround51,
    /// Left, right, centre, LFE, rear centre, side left, side right.
    Surround61,
    /// Left, right, centre, LFE, rear left, rear right, side left, side right.
    Surround71,
}

impl Layout {
    /// The channels of one frame, in order.
    pub const fn channels(self) -> &'static [Channel] {
        use Channel::*;
        match self {
            Self::Mono => &[Centre],
            Self::Stereo => &[Left, Right],
            Self::Rear => &[RearLeft, RearRight],
            Self::Quad => &[Left, Right, RearLeft, RearRight],
            Self::Surround51 => &[Left, Right, Centre, Lfe, RearLeft, RearRight],
            Self::Surround61 => &[Left, Right, Centre, Lfe, RearCentre, SideLeft, SideRight],
            Self::Surround71 => {
                &[Left, Right, Centre, Lfe, RearLeft, RearRight, SideLeft, SideRight]
            }
        }
    }

    /// The number of samples in one frame.
    pub const fn count(self) -> usize {
        self.channels().len()
    }

    /// The usual layout with this many channels, if there is one.
    pub const fn with_count(channels: usize) -> Option<Self> {
        match channels {
            1 => Some(Self::Mono),
            2 => Some(Self::Stereo),
            4 => Some(Self::Quad),
            6 => Some(Self::Surround51),
            7 => Some(Self::Surround61),
            8 => Some(Self::Surround71),
            _ => None,
        }
    }

    /// Where `channel` is within a frame.
    pub fn index_of(self, channel: Channel) -> Option<usize> {
        self.channels().iter().position(|&c| c == channel)
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Mono => "mono",
            Self::Stereo => "stereo",
            Self::Rear => "rear stereo",
            Self::Quad => "quad",
            Self::Surround51 => "5.1",
            Self::Surround61 => "6.1",
            Self::Surround71 => "7.1",
        })
    }
}

/// The layout and rate of a stream of frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Format {
    /// The channels of each frame.
    pub layout: Layout,
    /// Frames per second.
    pub rate: u32,
}

impl Format {
    /// Frames of `layout`, `rate` of them a second.
    pub const fn new(layout: Layout, rate: u32) -> Self {
        Self { layout, rate }
    }

    /// One channel at `rate`.
    pub const fn mono(rate: u32) -> Self {
        Self::new(Layout::Mono, rate)
    }

    /// Left and right at `rate`.
    pub const fn stereo(rate: u32) -> Self {
        Self::new(Layout::Stereo, rate)
    }

    /// The number of samples in one frame.
    pub const fn channels(self) -> usize {
        self.layout.count()
    }

    /// The number of frames nearest to `duration`.
    pub fn frames_in(self, duration: Duration) -> u64 {
        let frames = (duration.as_nanos() * u128::from(self.rate) + 500_000_000) / 1_000_000_000;
        u64::try_from(frames).unwrap_or(u64::MAX)
    }

    /// How long `frames` last.
    pub fn duration_of(self, frames: u64) -> Duration {
        let rate = u64::from(self.rate.max(1));
        Duration::new(frames / rate, (frames % rate * 1_000_000_000 / rate) as u32)
    }
}

/// Stereo at 48 kHz.
impl Default for Format {
    fn default() -> Self {
        Self::stereo(48_000)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {} Hz", self.layout, self.rate)
    }
}

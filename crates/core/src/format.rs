//! Channel layouts, and the shape of a stream of frames.

mod ambisonic;

use std::{fmt, time::Duration};

pub use ambisonic::{ChannelOrder, Convention, Scaling};

/// One signal within a frame: a speaker's, or a part of a sound field.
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
    /// Ambisonic channel 0, W: the pressure.
    Acn0,
    /// Ambisonic channel 1, Y: left less right.
    Acn1,
    /// Ambisonic channel 2, Z: up less down.
    Acn2,
    /// Ambisonic channel 3, X: front less back.
    Acn3,
    /// Ambisonic channel 4, V.
    Acn4,
    /// Ambisonic channel 5, T.
    Acn5,
    /// Ambisonic channel 6, R.
    Acn6,
    /// Ambisonic channel 7, S.
    Acn7,
    /// Ambisonic channel 8, U.
    Acn8,
    /// Ambisonic channel 9, Q.
    Acn9,
    /// Ambisonic channel 10, O.
    Acn10,
    /// Ambisonic channel 11, M.
    Acn11,
    /// Ambisonic channel 12, K.
    Acn12,
    /// Ambisonic channel 13, L.
    Acn13,
    /// Ambisonic channel 14, N.
    Acn14,
    /// Ambisonic channel 15, P.
    Acn15,
    /// UHJ's third channel, which completes the horizon.
    UhjT,
    /// UHJ's fourth channel, which holds height.
    UhjQ,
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
    /// Left, right, centre, LFE, rear left, rear right. The last two are the surround channels,
    /// which play on the side speakers of 6.1 and 7.1.
    Surround51,
    /// Left, right, centre, LFE, rear centre, side left, side right.
    Surround61,
    /// Left, right, centre, LFE, rear left, rear right, side left, side right.
    Surround71,
    /// A first-order ambisonic field of 4 channels, in ACN order and SN3D scaling (AmbiX).
    Ambisonic1,
    /// A second-order field of 9 channels, likewise.
    Ambisonic2,
    /// A third-order field of 16 channels, likewise.
    Ambisonic3,
    /// The 3 channels of a first-order field that hold no height.
    Horizontal1,
    /// The 5 such channels of a second-order field.
    Horizontal2,
    /// The 7 such channels of a third-order field.
    Horizontal3,
    /// Stereo that holds a horizontal field in its phases: UHJ's left and right.
    Uhj2,
    /// UHJ's left, right and T.
    Uhj3,
    /// UHJ's left, right, T and Q, which are a whole first-order field.
    Uhj4,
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
            Self::Ambisonic1 => &[Acn0, Acn1, Acn2, Acn3],
            Self::Ambisonic2 => &[Acn0, Acn1, Acn2, Acn3, Acn4, Acn5, Acn6, Acn7, Acn8],
            Self::Ambisonic3 => &[
                Acn0, Acn1, Acn2, Acn3, Acn4, Acn5, Acn6, Acn7, Acn8, Acn9, Acn10, Acn11, Acn12,
                Acn13, Acn14, Acn15,
            ],
            Self::Horizontal1 => &[Acn0, Acn1, Acn3],
            Self::Horizontal2 => &[Acn0, Acn1, Acn3, Acn4, Acn8],
            Self::Horizontal3 => &[Acn0, Acn1, Acn3, Acn4, Acn8, Acn9, Acn15],
            Self::Uhj2 => &[Left, Right],
            Self::Uhj3 => &[Left, Right, UhjT],
            Self::Uhj4 => &[Left, Right, UhjT, UhjQ],
        }
    }

    /// The number of samples in one frame.
    pub const fn count(self) -> usize {
        self.channels().len()
    }

    /// The usual layout of speakers with this many channels, if there is one.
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

    /// The layout of a whole ambisonic field of `order`, from 1 to 3.
    pub const fn ambisonic(order: usize) -> Option<Self> {
        match order {
            1 => Some(Self::Ambisonic1),
            2 => Some(Self::Ambisonic2),
            3 => Some(Self::Ambisonic3),
            _ => None,
        }
    }

    /// The order of an ambisonic layout, whole or horizontal.
    pub const fn ambisonic_order(self) -> Option<usize> {
        match self {
            Self::Ambisonic1 | Self::Horizontal1 => Some(1),
            Self::Ambisonic2 | Self::Horizontal2 => Some(2),
            Self::Ambisonic3 | Self::Horizontal3 => Some(3),
            _ => None,
        }
    }

    /// Whether each channel is a speaker's, and not a part of a field.
    #[doc(hidden)]
    pub const fn is_speakers(self) -> bool {
        self.ambisonic_order().is_none() && !matches!(self, Self::Uhj2 | Self::Uhj3 | Self::Uhj4)
    }

    /// Whether a device can mix to it.
    #[doc(hidden)]
    pub const fn is_output(self) -> bool {
        use Layout::*;
        !matches!(self, Rear | Horizontal1 | Horizontal2 | Horizontal3 | Uhj2 | Uhj3 | Uhj4)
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
            Self::Ambisonic1 => "first-order ambisonics",
            Self::Ambisonic2 => "second-order ambisonics",
            Self::Ambisonic3 => "third-order ambisonics",
            Self::Horizontal1 => "horizontal first-order ambisonics",
            Self::Horizontal2 => "horizontal second-order ambisonics",
            Self::Horizontal3 => "horizontal third-order ambisonics",
            Self::Uhj2 => "2-channel UHJ",
            Self::Uhj3 => "3-channel UHJ",
            Self::Uhj4 => "4-channel UHJ",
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
    /// How an ambisonic layout is stored. Only C programs choose anything but AmbiX.
    #[doc(hidden)]
    pub convention: Convention,
}

impl Format {
    /// Frames of `layout`, `rate` of them a second.
    pub const fn new(layout: Layout, rate: u32) -> Self {
        Self { layout, rate, convention: Convention::AMBIX }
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
        match self.convention {
            Convention::AMBIX => write!(f, "{} at {} Hz", self.layout, self.rate),
            other => write!(f, "{} ({other}) at {} Hz", self.layout, self.rate),
        }
    }
}

//! Which spherical harmonic each channel of an ambisonic format holds.

use std::fmt;

use aloud_dsp::ambisonics::{CHANNELS, degree};

use super::{Channel, Format};

/// The order and scaling of an ambisonic format's channels. The default is AmbiX.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Convention {
    /// The order.
    pub order: ChannelOrder,
    /// The scaling.
    pub scaling: Scaling,
}

/// The order in which a field's channels are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ChannelOrder {
    /// By ambisonic channel number: W, Y, Z, X and so on.
    #[default]
    Acn,
    /// Furse-Malham: W, X, Y, Z and so on.
    FuMa,
}

/// How a field's channels are scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scaling {
    /// Each degree has the power of W.
    #[default]
    Sn3d,
    /// Each channel has the power of W, averaged over directions.
    N3d,
    /// Furse-Malham: each channel peaks at 1, but W is 3 dB down.
    FuMa,
}

impl Convention {
    /// That of classic B-format.
    pub const FUMA: Self = Self { order: ChannelOrder::FuMa, scaling: Scaling::FuMa };
    pub(super) const AMBIX: Self = Self { order: ChannelOrder::Acn, scaling: Scaling::Sn3d };
}

impl fmt::Display for Convention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{:?}/{:?}", self.order, self.scaling).to_uppercase())
    }
}

/// The numbers of the channels WXYZ, RSTUV and KLMNOPQ.
const FUMA_ORDER: [usize; CHANNELS] = [0, 3, 1, 2, 6, 7, 5, 8, 4, 12, 13, 11, 14, 10, 15, 9];

/// The power of a Furse-Malham channel over that in SN3D, by degree and by the size of the index.
const FUMA_POWER: [&[f32]; 4] =
    [&[0.5], &[1.0, 1.0], &[1.0, 4.0 / 3.0, 4.0 / 3.0], &[1.0, 45.0 / 32.0, 1.8, 1.6]];

impl Format {
    /// The same format in another convention, if it is ambisonic.
    #[doc(hidden)]
    #[must_use]
    pub fn with_convention(self, convention: Convention) -> Self {
        if self.layout.ambisonic_order().is_some() { Self { convention, ..self } } else { self }
    }

    /// The ambisonic channel number of the sample at `index` in a frame, and its scale over SN3D.
    pub(crate) fn harmonic(self, index: usize) -> Option<(usize, f32)> {
        let mut numbers = self.layout.channels().iter().filter_map(|channel| channel.acn());
        let acn = match self.convention.order {
            ChannelOrder::Acn => numbers.nth(index)?,
            ChannelOrder::FuMa => {
                let present = numbers.fold(0u16, |set, acn| set | (1 << acn));
                FUMA_ORDER.into_iter().filter(|acn| present & (1 << acn) != 0).nth(index)?
            }
        };
        let degree = degree(acn);
        let power = match self.convention.scaling {
            Scaling::Sn3d => 1.0,
            Scaling::N3d => (2 * degree + 1) as f32,
            Scaling::FuMa => FUMA_POWER[degree][acn.abs_diff(degree * (degree + 1))],
        };
        Some((acn, power.sqrt()))
    }
}

impl Channel {
    fn acn(self) -> Option<usize> {
        (self as usize).checked_sub(Self::Acn0 as usize).filter(|&acn| acn < CHANNELS)
    }
}

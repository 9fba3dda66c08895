//! The ways in which programs hand over samples.

use std::fmt;

use aloud_dsp::codec;

use crate::{Error, Format, Result, limits::BUFFER_RATES};

/// Frames in the largest block of compressed data.
const MAX_BLOCK_FRAMES: u32 = 1 << 17;

/// How samples are written as bytes. Wide samples are in native byte order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// Unsigned 8-bit, with silence at 128.
    U8,
    /// Signed 16-bit.
    I16,
    /// 32-bit float, with full scale at 1.
    F32,
    /// 64-bit float, with full scale at 1.
    F64,
    /// G.711 mu-law.
    MuLaw,
    /// G.711 A-law.
    ALaw,
    /// IMA ADPCM, in the blocks of a WAV file.
    Ima4 {
        /// Frames in each block: a multiple of 8, plus 1.
        block_frames: u32,
    },
    /// Microsoft ADPCM, in the blocks of a WAV file.
    MsAdpcm {
        /// Frames in each block: an even number.
        block_frames: u32,
    },
}

impl Encoding {
    /// The bits that one sample takes.
    pub fn bits(self) -> u32 {
        match self {
            Self::Ima4 { .. } | Self::MsAdpcm { .. } => 4,
            Self::U8 | Self::MuLaw | Self::ALaw => 8,
            Self::I16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    pub(crate) fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

/// All that is needed to make sense of a buffer's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spec {
    /// Channels and rate.
    pub format: Format,
    /// How each sample is written.
    pub encoding: Encoding,
}

impl Spec {
    /// Refuses a rate or a block size that cannot be.
    pub fn checked(self) -> Result<Self> {
        if !BUFFER_RATES.contains(&self.format.rate) {
            let expected = "from 1 to 768000 Hz";
            return Err(Error::out_of_range("the sample rate", self.format.rate, expected));
        }
        if self.block_bytes() == 0 {
            let expected = "at most 131072, and 8n + 1 for IMA4 or even for MSADPCM";
            let frames = self.block_frames() as f64;
            return Err(Error::out_of_range("the block alignment", frames, expected));
        }
        Ok(self)
    }

    /// The same sound in the encoding that it is kept in.
    #[doc(hidden)]
    pub fn decoded(self) -> Self {
        Self {
            encoding: if self.encoding.is_float() { Encoding::F32 } else { Encoding::I16 },
            ..self
        }
    }

    /// The fewest frames that can be decoded on their own.
    pub fn block_frames(self) -> usize {
        match self.encoding {
            Encoding::Ima4 { block_frames } | Encoding::MsAdpcm { block_frames } => {
                block_frames as usize
            }
            _ => 1,
        }
    }

    /// The size of [`block_frames`](Self::block_frames) frames, or 0 if no block has that many.
    pub fn block_bytes(self) -> usize {
        let (frames, channels) = (self.block_frames(), self.format.channels());
        match self.encoding {
            _ if frames > MAX_BLOCK_FRAMES as usize => 0,
            Encoding::Ima4 { .. } => codec::ima4_block_bytes(frames, channels).unwrap_or(0),
            Encoding::MsAdpcm { .. } => codec::msadpcm_block_bytes(frames, channels).unwrap_or(0),
            plain => plain.bits() as usize / 8 * channels,
        }
    }

    /// The size of the whole blocks among `frames`.
    pub fn bytes_in(self, frames: i64) -> i64 {
        frames.div_euclid(self.block_frames() as i64).saturating_mul(self.block_bytes() as i64)
    }

    /// The frames in the whole blocks among `bytes`.
    pub fn frames_in(self, bytes: i64) -> i64 {
        bytes.div_euclid(self.block_bytes() as i64).saturating_mul(self.block_frames() as i64)
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {}", self.encoding, self.format)
    }
}

//! Reading one channel at another rate.
//!
//! Every frame is a function of its own position and the samples around it, so a run gives the
//! same bits however it is cut into calls.

mod cursor;
mod gather;
mod group;
mod kernel;
mod scalar;
mod sinc;
mod vector;

use crate::mix::sink::{Add, Overwrite};
use crate::{Isa, Prefetch, Ramp};
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub(crate) use gather::Shuffle;
pub use group::{GROUP, SteadyVoice, resample_mix_group};

/// The fraction bits of a position or a step.
pub const FRAC_BITS: u32 = 32;

/// The largest step: 32 samples a frame.
pub const MAX_STEP: u64 = 32 << FRAC_BITS;

/// The largest [`reach`] of any resampler at any step.
pub const MAX_REACH: Reach = reach(Resampler::Sinc, MAX_STEP);

/// One sample, as a position or a step.
const ONE: u64 = 1 << FRAC_BITS;

/// How a sound is read between its samples, when its pitch or rate differs from the device's.
///
/// Each choice is cleaner and costs more than the one before. None delays the sound, and a sound
/// that needs no resampling passes through all of them unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resampler {
    /// Holds each sample until the next. It sounds gritty, like early samplers.
    Nearest,
    /// Draws a straight line between two samples. It dulls and roughens high notes.
    Linear,
    /// Fits a curve through four samples (Lagrange). It is clean enough for most sounds.
    #[default]
    Cubic,
    /// Filters 24 samples with a windowed sinc, and more as the pitch rises. It alone removes
    /// the tones that a raised pitch pushes past what the device can play, so it suits music
    /// and bright sounds.
    Sinc,
}

/// The samples that a resampler needs on each side of the one at a position's whole part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// Samples before it.
    pub before: usize,
    /// Samples after it, with slack for wide loads. The slack never affects the result.
    pub after: usize,
}

/// The samples that `resampler` needs around each position when it moves by `step`.
#[inline]
pub const fn reach(resampler: Resampler, step: u64) -> Reach {
    let (before, after) = match resampler {
        Resampler::Nearest => (0, 0),
        Resampler::Linear => (0, 1),
        Resampler::Cubic => (1, 2),
        Resampler::Sinc => {
            let stretch = if step > ONE { step } else { ONE };
            let half = (kernel::HALF as u64 * stretch).div_ceil(ONE) as usize;
            (half, half)
        }
    };
    Reach { before, after: after + Reach::slack(step) }
}

impl Reach {
    /// The part of [`after`](Self::after) that is only loaded. A vector loads 64 samples from its
    /// first frame, or a few from each of 8 frames.
    #[inline]
    pub const fn slack(step: u64) -> usize {
        64 + 8 * (step >> FRAC_BITS) as usize
    }
}

/// The samples of one channel.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// Full scale is 32768.
    I16(&'a [i16]),
    /// Full scale is 1. The samples are finite and not denormal.
    F32(&'a [f32]),
}

/// Where and how to read 1 to [`BLOCK`](crate::BLOCK) frames. Frame `i` is at `frac + i * step`.
#[derive(Clone, Copy, Debug)]
pub struct Read<'a> {
    /// The samples, from [`Reach::before`] the first position to [`Reach::after`] the last.
    pub input: Input<'a>,
    /// How to read between them.
    pub resampler: Resampler,
    /// The fraction of the first position.
    pub frac: u64,
    /// The distance between frames, from 1 to [`MAX_STEP`].
    pub step: u64,
    /// What to fetch from memory meanwhile.
    pub prefetch: Prefetch,
}

impl Read<'_> {
    /// Whether every frame falls on the next sample.
    fn is_copy(&self) -> bool {
        self.step == ONE && self.frac == 0
    }
}

/// Overwrites `out` with the frames of `read`.
#[inline]
pub fn resample(isa: Isa, read: Read, out: &mut [f32]) {
    vector::overwrite(isa, &read, &mut Overwrite(out));
}

/// Adds the frames of `read` to two outputs of one length, each at its own gain.
///
/// It gives the same bits as [`resample`] followed by [`mix_pair`](crate::mix_pair).
#[inline]
pub fn resample_mix(isa: Isa, read: Read, gains: [Ramp; 2], remaining: u32, out: [&mut [f32]; 2]) {
    vector::add(isa, &read, &mut Add { gains, remaining, out });
}

//! The exact positions of a vector of frames.

use fearless_simd::prelude::*;

use super::{FRAC_BITS, Read};
use crate::Prefetch;

/// What a lane's fraction counts in.
pub(super) const FRAC_UNIT: f32 = 1.0 / (1u64 << FRAC_BITS) as f32;

/// The positions of consecutive frames, one in each lane.
///
/// A lane holds only its fraction, which wraps by itself. Its whole part is counted from the first
/// lane of its group, and is one of two numbers: the greater if the fraction has wrapped.
#[derive(Clone, Copy)]
pub(super) struct Cursor<S: Simd> {
    /// The position of the first lane.
    pub position: u64,
    pub step: u64,
    /// Each fraction less a half, so that signed comparison and conversion apply.
    frac: S::i32s,
    /// A fraction below this has wrapped since the first lane of its group.
    wrap: S::i32s,
    /// The index for a lane whose fraction has not wrapped, and for one that has.
    indices: [S::i32s; 2],
    prefetch: Prefetch,
}

/// How a shuffle wants to be told that a lane is `n` samples into its group: `n * scale + bias`.
pub(super) struct Indexing {
    /// The lanes that share one load.
    pub group: usize,
    pub scale: i32,
    pub bias: i32,
}

impl<S: Simd> Cursor<S> {
    #[inline(always)]
    pub fn new(simd: S, position: u64, read: &Read, indexing: Indexing) -> Self {
        let Read { step, prefetch, .. } = *read;
        let lane = S::i32s::from_fn(simd, |lane| lane as i32);
        let member = lane & (indexing.group as i32 - 1);
        // The step is multiplied in two parts, as the product needs more than 32 bits.
        let low = (member * (step & 0xffff) as i32) >> 16;
        let whole = (member * (step >> 16) as i32 + low) >> 16;
        let index = whole * indexing.scale + indexing.bias;
        Self {
            position,
            step,
            frac: lane * step as i32 + (position as i32 ^ i32::MIN),
            wrap: (member * step as i32) ^ i32::MIN,
            indices: [index, index + indexing.scale],
            prefetch,
        }
    }

    /// The whole part of the position in `lane`.
    #[inline(always)]
    pub fn whole(&self, lane: usize) -> usize {
        ((self.position + lane as u64 * self.step) >> FRAC_BITS) as usize
    }

    /// Where each lane is in its group, in the form that [`Indexing`] asked for.
    #[inline(always)]
    pub fn indices(&self) -> S::i32s {
        self.frac.simd_lt(self.wrap).select(self.indices[1], self.indices[0])
    }

    /// How far each lane is past halfway between two samples, in [`FRAC_UNIT`]s.
    #[inline(always)]
    pub fn offset(&self) -> S::f32s {
        self.frac.to_float()
    }

    /// The lanes whose fraction wraps on the way to the next frame.
    #[inline(always)]
    pub fn wraps_next(&self) -> S::mask32s {
        (self.frac + self.step as i32).simd_lt(self.frac)
    }

    /// Moves on by a vector of frames.
    #[inline(always)]
    pub fn advance(&mut self) {
        let stride = self.step * S::f32s::LEN as u64;
        self.position += stride;
        self.frac += stride as i32;
        self.prefetch.advance(S::f32s::LEN);
    }
}

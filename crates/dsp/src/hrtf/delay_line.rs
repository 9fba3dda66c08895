//! The recent input of a convolution.

use super::aligned::Aligned;
use super::fir::{Convolver, Line, MAX_TILE, PERIOD, STRIDE};
use crate::BLOCK;

pub struct DelayLine {
    /// `history` frames of past input, a block, and room for the last tile to read past the block.
    samples: Aligned,
    /// Room for [`Line::rises`].
    rises: Aligned,
    history: usize,
}

impl DelayLine {
    /// A silent line for filters that reach `tail` frames back.
    pub fn new(tail: usize) -> Self {
        // The first tile may start before the block.
        let history = (tail + PERIOD).next_multiple_of(STRIDE);
        let zeros = || Aligned::zeros(history + BLOCK + MAX_TILE);
        Self { samples: zeros(), rises: zeros(), history }
    }

    /// The index at which the block starts.
    #[inline(always)]
    pub fn history(&self) -> usize {
        self.history
    }

    pub fn clear(&mut self) {
        self.samples.fill(0.0);
    }

    /// Puts a block after the history.
    #[inline(always)]
    pub fn write<C: Convolver>(&mut self, input: &[f32]) {
        self.samples[self.history..][..BLOCK][..input.len()].copy_from_slice(input);
        if C::NEEDS_RISES {
            let samples = &self.samples[..self.history + input.len()];
            let pairs = samples.iter().zip(&samples[STRIDE..]);
            for (rise, (before, now)) in self.rises[STRIDE..].iter_mut().zip(pairs) {
                *rise = now - before;
            }
        }
    }

    #[inline(always)]
    pub fn line(&self) -> Line<'_> {
        Line { samples: &self.samples, rises: &self.rises }
    }

    /// Makes the block of `frames` that was written part of the history.
    #[inline(always)]
    pub fn advance(&mut self, frames: usize) {
        self.samples.copy_within(frames..frames + self.history, 0);
    }
}

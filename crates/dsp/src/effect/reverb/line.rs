//! A delay line that is read and written a chunk at a time.

use fearless_simd::{f32x16, prelude::*};

use super::CHUNK;
use crate::biquad::TINY;

#[derive(Debug)]
pub(super) struct Line {
    /// A ring, then a copy of its first chunk, so that no read has to wrap.
    samples: Box<[f32]>,
    /// Where the ring starts: on a cache line, so that no write straddles two.
    base: usize,
    ring: usize,
    newest: usize,
}

impl Line {
    /// A line for delays of up to `longest` frames.
    pub fn new(longest: usize) -> Self {
        let ring = longest.next_multiple_of(CHUNK) + 2 * CHUNK;
        let samples: Box<[f32]> = vec![0.0; ring + 2 * CHUNK].into();
        let base = samples.as_ptr().align_offset(size_of::<[f32; CHUNK]>()) % CHUNK;
        Self { samples, base, ring, newest: 0 }
    }

    pub fn clear(&mut self) {
        self.samples.fill(0.0);
    }

    #[inline(always)]
    pub fn write<S: Simd>(&mut self, chunk: f32x16<S>) {
        let chunk = flush(chunk);
        self.newest += CHUNK;
        if self.newest == self.ring {
            self.newest = 0;
            chunk.store_slice(&mut self.samples[self.base + self.ring..][..CHUNK]);
        }
        chunk.store_slice(&mut self.samples[self.base + self.newest..][..CHUNK]);
    }

    /// The chunk that starts `delay` frames before the newest one does.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, delay: usize) -> f32x16<S> {
        let at = self.newest.wrapping_sub(delay);
        let at = self.base + at.min(at.wrapping_add(self.ring));
        f32x16::from_slice(simd, &self.samples[at..at + CHUNK])
    }
}

/// Zeroes the lanes that are on their way to being denormal.
#[inline(always)]
pub(super) fn flush<S: Simd>(chunk: f32x16<S>) -> f32x16<S> {
    chunk.abs().simd_ge(TINY).select(chunk, f32x16::splat(chunk.simd, 0.0))
}

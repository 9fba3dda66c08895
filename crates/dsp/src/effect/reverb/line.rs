//! Delay lines that are read and written a chunk at a time.

use fearless_simd::{f32x16, prelude::*};

use super::CHUNK;
use crate::effect::{OutOfMemory, try_filled};
use crate::prefetch;

/// How many chunks ahead of each read and write the samples are fetched from memory. The processor
/// cannot follow this many lines by itself.
const PREFETCH_CHUNKS: usize = 3;

/// `N` lines of one length that advance together.
#[derive(Debug)]
pub(super) struct Lines<const N: usize> {
    /// For each line a ring, then a copy of its first chunk, so that no read has to wrap.
    samples: Box<[f32]>,
    /// Where the first ring starts: on a cache line, so that no write straddles two.
    base: usize,
    ring: usize,
    newest: usize,
}

impl<const N: usize> Lines<N> {
    /// Lines for delays of up to `longest` frames.
    pub fn new(longest: usize) -> Result<Self, OutOfMemory> {
        // An odd number of chunks from line to line spreads the writes over the cache's sets.
        let ring = (longest + 2 * CHUNK).next_multiple_of(2 * CHUNK);
        let samples = try_filled(N * (ring + CHUNK) + CHUNK, 0.0_f32)?;
        let base = samples.as_ptr().align_offset(size_of::<[f32; CHUNK]>()) % CHUNK;
        Ok(Self { samples, base, ring, newest: 0 })
    }

    pub fn clear(&mut self) {
        self.samples.fill(0.0);
    }

    #[inline(always)]
    pub fn write<S: Simd>(&mut self, chunks: &[f32x16<S>; N]) {
        self.newest += CHUNK;
        self.store(chunks);
        if self.newest == self.ring {
            self.newest = 0;
            self.store(chunks);
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, chunks: &[f32x16<S>; N]) {
        let (samples, _) = self.samples[self.base + self.newest..].as_chunks_mut();
        let stride = self.ring / CHUNK + 1;
        for (line, chunk) in chunks.iter().enumerate() {
            prefetch(samples.as_ptr().wrapping_add(line * stride + PREFETCH_CHUNKS));
            chunk.store_array(&mut samples[line * stride]);
        }
    }

    /// The chunk of one line that starts `delay` frames before its newest chunk does.
    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, line: usize, delay: usize) -> f32x16<S> {
        let at = self.newest.wrapping_sub(delay);
        let at = self.base + line * (self.ring + CHUNK) + at.min(at.wrapping_add(self.ring));
        prefetch(self.samples.as_ptr().wrapping_add(at + PREFETCH_CHUNKS * CHUNK));
        f32x16::from_slice(simd, &self.samples[at..at + CHUNK])
    }
}

//! Delay lines that are read and written a few chunks at a time.

use super::chunk::{CHUNK, Frames};
use crate::effect::{OutOfMemory, try_filled};

/// `N` lines of one length that advance together, by up to `STEP` chunks. No step may cross a
/// multiple of `STEP` chunks.
#[derive(Debug)]
pub(super) struct Lines<const N: usize, const STEP: usize> {
    /// For each line a ring, then a copy of its first `STEP` chunks, so that no read has to wrap.
    samples: Box<[f32]>,
    /// Where the first ring starts: on a cache line, so that no write straddles two.
    base: usize,
    ring: usize,
    /// Frames from one line to the next.
    stride: usize,
    /// Where in each ring the next write goes.
    next: usize,
}

impl<const N: usize, const STEP: usize> Lines<N, STEP> {
    /// Lines for delays of up to `longest` frames.
    pub fn new(longest: usize) -> Result<Self, OutOfMemory> {
        let ring = (longest + (STEP + 2) * CHUNK).next_multiple_of(STEP * CHUNK);
        // An odd number of chunks from line to line spreads the writes over the cache's sets.
        let stride = ((ring / CHUNK + STEP) | 1) * CHUNK;
        let samples = try_filled(N * stride + CHUNK, 0.0_f32)?;
        let base = samples.as_ptr().align_offset(size_of::<Frames>()) % CHUNK;
        Ok(Self { samples, base, ring, stride, next: 0 })
    }

    pub fn clear(&mut self) {
        self.samples.fill(0.0);
    }

    /// The chunks that the next step may have.
    pub fn room(&self) -> usize {
        STEP - self.next / CHUNK % STEP
    }

    /// Where the next chunks of some `lines` are to be written.
    #[inline(always)]
    pub fn places<const M: usize>(&mut self, lines: [usize; M]) -> [&mut [Frames; STEP]; M] {
        let starts = lines.map(|line| self.base + line * self.stride + self.next);
        let places = self.samples.get_disjoint_mut(starts.map(|at| at..at + STEP * CHUNK));
        let places = places.expect("the lines differ");
        places.map(|it| it.as_chunks_mut().0.as_mut_array().expect("it has STEP chunks"))
    }

    /// The same for one line, which needs no check that lines differ.
    #[inline(always)]
    pub fn place(&mut self, line: usize) -> &mut [Frames; STEP] {
        let place = &mut self.samples[self.base + line * self.stride + self.next..];
        place.as_chunks_mut().0.first_chunk_mut().expect("it has STEP chunks")
    }

    /// Moves past the `chunks` that were written to every line.
    #[inline(always)]
    pub fn advance(&mut self, chunks: usize) {
        let written = self.next..self.next + chunks * CHUNK;
        if written.start < STEP * CHUNK {
            for line in self.samples[self.base..].chunks_exact_mut(self.stride) {
                line.copy_within(written.clone(), self.ring + written.start);
            }
        }
        self.next = if written.end == self.ring { 0 } else { written.end };
    }

    /// One line, from `back` frames before its next write on.
    #[inline(always)]
    pub fn read(&self, line: usize, back: usize) -> &[Frames; STEP] {
        let at = self.next.wrapping_sub(back);
        let at = self.base + line * self.stride + at.min(at.wrapping_add(self.ring));
        self.samples[at..].as_chunks().0.first_chunk().expect("it has STEP chunks")
    }
}

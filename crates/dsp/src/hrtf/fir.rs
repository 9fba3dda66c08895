//! The convolution of one ear, vectorised across frames, beside its scalar reference.
//!
//! Taps are summed in one order everywhere: section by section, and within one in groups of four
//! that lie [`STRIDE`] apart. The taps of a group read the same input vectors for different
//! outputs, so each unaligned load feeds up to four multiply-adds.

use fearless_simd::prelude::*;

/// Filters are a multiple of this long.
pub const SECTION: usize = GROUP * STRIDE;
/// The most frames that a [`Convolver`] makes at once.
pub const MAX_TILE: usize = SUMS * STRIDE;

const GROUP: usize = 4;
/// The lanes of the widest vector.
const STRIDE: usize = 16;
/// Enough independent sums to hide the latency of two multiply-add units.
const SUMS: usize = 8;

/// An impulse response that starts after a whole number of frames.
pub struct Filter {
    pub taps: Box<[f32]>,
    pub delay: usize,
}

impl Filter {
    /// Each section, oldest first, with the part of `line` that its last tap weighs for the output
    /// frames from `now` on.
    #[inline(always)]
    fn sections<'a>(
        &'a self,
        line: &'a [f32],
        now: usize,
    ) -> impl Iterator<Item = (&'a [f32; SECTION], &'a [f32])> {
        let oldest = now + 1 - self.delay - self.taps.len();
        let sections = self.taps.as_chunks().0.iter().rev().enumerate();
        sections.map(move |(index, taps)| (taps, &line[oldest + index * SECTION..]))
    }
}

/// A way to compute a run of output frames.
pub trait Convolver: Copy {
    /// The frames in a run.
    const TILE: usize;

    /// Writes the first [`Self::TILE`] frames of `out`: `line` from `now` on, through `filter`.
    fn convolve(self, filter: &Filter, line: &[f32], now: usize, out: &mut [f32; MAX_TILE]);
}

/// The reference.
#[derive(Clone, Copy)]
pub struct Scalar;

impl Convolver for Scalar {
    const TILE: usize = 1;

    fn convolve(self, filter: &Filter, line: &[f32], now: usize, out: &mut [f32; MAX_TILE]) {
        out[0] = 0.0;
        for (taps, input) in filter.sections(line, now) {
            for first in 0..STRIDE {
                for index in (first..SECTION).step_by(STRIDE) {
                    out[0] = input[index].mul_add(taps[SECTION - 1 - index], out[0]);
                }
            }
        }
    }
}

/// The kernel for one instruction set.
#[derive(Clone, Copy)]
pub struct Vector<S>(pub S);

impl<S: Simd> Convolver for Vector<S> {
    const TILE: usize = SUMS * S::f32s::LEN;

    // Inlined into its caller, the loop runs out of AVX2's registers.
    #[inline(never)]
    fn convolve(self, filter: &Filter, line: &[f32], now: usize, out: &mut [f32; MAX_TILE]) {
        self.0.vectorize(
            #[inline(always)]
            || self.tile(filter, line, now, out),
        );
    }
}

impl<S: Simd> Vector<S> {
    #[inline(always)]
    fn tile(self, filter: &Filter, line: &[f32], now: usize, out: &mut [f32; MAX_TILE]) {
        let (simd, lanes) = (self.0, S::f32s::LEN);
        let mut sums = [S::f32s::splat(simd, 0.0); SUMS];
        for (taps, input) in filter.sections(line, now) {
            let input = &input[..SECTION - 1 + Self::TILE];
            for first in 0..STRIDE {
                for member in 0..GROUP {
                    let index = first + member * STRIDE;
                    let tap = S::f32s::splat(simd, taps[SECTION - 1 - index]);
                    for (vector, sum) in sums.iter_mut().enumerate() {
                        let at = index + vector * lanes;
                        *sum = S::f32s::from_slice(simd, &input[at..at + lanes]).mul_add(tap, *sum);
                    }
                }
            }
        }
        for (sum, out) in sums.iter().zip(out.chunks_exact_mut(lanes)) {
            sum.store_slice(out);
        }
    }
}

//! The convolution of one ear, vectorised across frames, beside its scalar reference.
//!
//! Karatsuba's trick saves a quarter of the products. Frames [`STRIDE`] apart are paired, and so
//! are taps. With `a` the earlier tap, `b` the later, and `x`, `y` and `z` samples a stride apart,
//!
//! ```text
//! first frame:  a y + b x = (a + b) y - b (y - x)
//! second frame: a z + b y = (a + b) y + a (z - y)
//! ```
//!
//! The two round differently, so a frame's part is fixed by its place in the [`PERIOD`]. Taps are
//! summed in one order everywhere.

use std::hint::black_box;

use fearless_simd::prelude::*;

use super::aligned::Aligned;
use crate::fused::Fused;
use crate::window::{WIDEST, load, load_shifted, unroll};

/// Filters are a multiple of this long.
pub const SECTION: usize = 2 * PERIOD;
/// The distance between the frames of a pair.
pub const STRIDE: usize = WIDEST;
/// A stride of first frames and a stride of second frames.
pub const PERIOD: usize = 2 * STRIDE;
/// The most frames that a [`Convolver`] makes at once.
pub const MAX_TILE: usize = 4 * PERIOD;

/// The products that a pair of frames takes from a pair of taps.
const PRODUCTS: usize = 3;

/// An impulse response that starts after a whole number of frames.
pub struct Filter {
    pub taps: Aligned,
    pub delay: usize,
    /// The sum of each pair of taps, as of the last [`Filter::seal`].
    sums: Aligned,
}

/// The input of a filter.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub samples: &'a [f32],
    /// Each sample less the one a stride before, if [`Convolver::NEEDS_RISES`].
    pub rises: &'a [f32],
}

/// Room for a run of output frames.
#[repr(align(64))]
pub struct Tile(pub [f32; MAX_TILE]);

struct Section<'a> {
    taps: &'a [f32; SECTION],
    sums: &'a [f32; SECTION / 2],
    /// Where the sample is that the last tap weighs for the first frame.
    oldest: usize,
}

impl Filter {
    pub fn silent(taps: usize) -> Self {
        Self { taps: Aligned::zeros(taps), delay: 0, sums: Aligned::zeros(taps / 2) }
    }

    /// Makes the filter ready to play after a change to its taps.
    #[inline(always)]
    pub fn seal(&mut self) {
        let periods = self.taps.as_chunks::<PERIOD>().0;
        for (sums, taps) in self.sums.as_chunks_mut::<STRIDE>().0.iter_mut().zip(periods) {
            *sums = std::array::from_fn(|tap| taps[tap] + taps[tap + STRIDE]);
        }
    }

    /// The sections for the output frames from `now` on.
    #[inline(always)]
    fn sections(&self, now: usize) -> impl Iterator<Item = Section<'_>> {
        let sections = self.taps.as_chunks().0.iter().zip(self.sums.as_chunks().0).zip(1..);
        sections.map(move |((taps, sums), count)| Section {
            taps,
            sums,
            oldest: now + 1 - self.delay - count * SECTION,
        })
    }
}

impl Section<'_> {
    /// `a + b`, `b` and `a`, for the pair whose `x` is `offset` past the oldest sample.
    #[inline(always)]
    fn factors(&self, offset: usize, period: usize) -> [f32; PRODUCTS] {
        let (tap, period) = (STRIDE - 1 - offset, 1 - period);
        let a = period * PERIOD + tap;
        [self.sums[period * STRIDE + tap], self.taps[a + STRIDE], self.taps[a]]
    }
}

/// A way to compute a run of output frames.
pub trait Convolver: Copy {
    /// The most frames in a run.
    const TILE: usize;
    const NEEDS_RISES: bool;

    /// Writes at least `frames` of `out`: `line` through `filter`, from a period's start at `now`.
    fn convolve(self, filter: &Filter, line: Line, now: usize, frames: usize, out: &mut Tile);
}

/// The reference.
#[derive(Clone, Copy)]
pub struct Scalar;

impl Convolver for Scalar {
    const TILE: usize = PERIOD;
    const NEEDS_RISES: bool = false;

    fn convolve(self, filter: &Filter, line: Line, now: usize, frames: usize, out: &mut Tile) {
        for frame in 0..frames.min(STRIDE) {
            let mut sums = [0.0; PRODUCTS];
            for section in filter.sections(now + frame) {
                for offset in 0..STRIDE {
                    for period in 0..2 {
                        let at = section.oldest + offset + period * PERIOD;
                        let [x, y, z] = [0, STRIDE, PERIOD].map(|ahead| line.samples[at + ahead]);
                        let factors = section.factors(offset, period);
                        for (product, value) in [y, y - x, z - y].into_iter().enumerate() {
                            sums[product] = value.fma(factors[product], sums[product]);
                        }
                    }
                }
            }
            (out.0[frame], out.0[frame + STRIDE]) = (sums[0] - sums[1], sums[0] + sums[2]);
        }
    }
}

/// The kernel for one instruction set.
#[derive(Clone, Copy)]
pub struct Vector<S>(pub S);

impl<S: Simd> Convolver for Vector<S> {
    const TILE: usize = if S::f32s::LEN < 8 { MAX_TILE / 2 } else { MAX_TILE };
    const NEEDS_RISES: bool = S::f32s::LEN < WIDEST;

    // Inlined into its caller, the loop runs out of AVX2's registers.
    #[inline(never)]
    fn convolve(self, filter: &Filter, line: Line, now: usize, frames: usize, out: &mut Tile) {
        self.0.vectorize(
            #[inline(always)]
            || match (Self::NEEDS_RISES, frames.div_ceil(PERIOD)) {
                (false, 1) => self.together::<1>(filter, line, now, out),
                (false, 2) => self.together::<2>(filter, line, now, out),
                (false, _) => self.together::<4>(filter, line, now, out),
                (true, _) => match frames.next_multiple_of(PERIOD) / (Self::TILE / 4) {
                    1 => self.some::<2, 0, 3>(filter, line, now, out),
                    2 => self.some::<4, 0, 3>(filter, line, now, out),
                    _ => {
                        self.some::<8, 0, 1>(filter, line, now, out);
                        self.some::<8, 1, 2>(filter, line, now, out);
                        self.some::<8, 2, 3>(filter, line, now, out);
                    }
                },
            },
        );
    }
}

impl<S: Simd> Vector<S> {
    /// Makes `N` periods with the widest vectors, whose registers hold all three sums.
    #[inline(always)]
    fn together<const N: usize>(self, filter: &Filter, line: Line, now: usize, out: &mut Tile) {
        let simd = self.0;
        let mut sums = [[S::f32s::splat(simd, 0.0); PRODUCTS]; N];
        for section in filter.sections(now) {
            let input = &line.samples[section.oldest..][..SECTION + N * PERIOD];
            for offset in 0..offsets() {
                let mut z = load_shifted(simd, input, offset);
                unroll!(step in [0, 1, 2, 3, 4] {
                    if step <= N {
                        let (x, input) = (z, &input[step * PERIOD + STRIDE..]);
                        let y = match step {
                            ..2 => load_shifted(simd, input, offset),
                            _ => load(simd, input, offset),
                        };
                        z = match step {
                            0 => load_shifted(simd, &input[STRIDE..], offset),
                            _ => load(simd, input, STRIDE + offset),
                        };
                        unroll!(period in [0, 1] {
                            if let Some(sums) = sums.get_mut(step.wrapping_sub(period)) {
                                let factors = section.factors(offset, period);
                                sums[0] = y.mul_add(factors[0], sums[0]);
                                sums[1] = (y - x).mul_add(factors[1], sums[1]);
                                sums[2] = (z - y).mul_add(factors[2], sums[2]);
                            }
                        });
                    }
                });
            }
        }
        for (sums, out) in sums.iter().zip(out.0.as_chunks_mut::<PERIOD>().0) {
            (sums[0] - sums[1]).store_slice(&mut out[..STRIDE]);
            (sums[0] + sums[2]).store_slice(&mut out[STRIDE..]);
        }
    }

    /// Sums the products `FROM..TO` for `N` narrower vectors of pairs, which is as many as the
    /// registers hold. The earlier products must be in `out` already.
    #[inline(always)]
    fn some<const N: usize, const FROM: usize, const TO: usize>(
        self,
        filter: &Filter,
        line: Line,
        now: usize,
        out: &mut Tile,
    ) {
        let (simd, lanes) = (self.0, S::f32s::LEN);
        let place = |vector: usize| vector * lanes / STRIDE * PERIOD + vector * lanes % STRIDE;
        let mut sums = [[S::f32s::splat(simd, 0.0); N]; PRODUCTS];
        for section in filter.sections(now) {
            let window = section.oldest..section.oldest + SECTION + place(N);
            let (samples, rises) = (&line.samples[window.clone()], &line.rises[window]);
            let inputs = [&samples[STRIDE..], &rises[STRIDE..], &rises[PERIOD..]];
            for offset in 0..offsets() {
                unroll!(product in [0, 1, 2] {
                    unroll!(period in [0, 1] {
                        if (FROM..TO).contains(&product) {
                            let factor = section.factors(offset, period)[product];
                            for (vector, sum) in sums[product].iter_mut().enumerate() {
                                let at = offset + period * PERIOD + place(vector);
                                *sum = load(simd, inputs[product], at).mul_add(factor, *sum);
                            }
                        }
                    });
                });
            }
        }
        unroll!(product in [0, 1, 2] {
            if (FROM..TO).contains(&product) {
                for (vector, &sum) in sums[product].iter().enumerate() {
                    let (first, second) = (place(vector), place(vector) + STRIDE);
                    let (at, frames) = match product {
                        0 => (second, sum),
                        1 => (first, load(simd, &out.0, second) - sum),
                        _ => (second, load(simd, &out.0, second) + sum),
                    };
                    frames.store_slice(&mut out.0[at..at + lanes]);
                }
            }
        });
    }
}

/// [`STRIDE`], hidden so that its loop stays rolled. Unrolled, loads are hoisted and then spilled.
#[inline(always)]
fn offsets() -> usize {
    black_box(STRIDE).min(STRIDE)
}

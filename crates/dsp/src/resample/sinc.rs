//! The sinc resampler on vectors, with one frame in each lane.
//!
//! Up to step 1, fixed filters turn the samples into a polynomial for each gap between them, and a
//! frame evaluates the one that it falls in. Above 1 the kernel has to widen with the step, so the
//! filter is transposed: the samples between two frames are summed into moments, and fixed filters
//! run on those. One table then serves every step, and the cost barely grows.

use std::array;
use std::hint::black_box;
use std::mem::replace;

use fearless_simd::prelude::*;

use super::cursor::{Cursor, FRAC_UNIT, Indexing};
use super::gather::{Gather, Sample, Shuffle, run};
use super::kernel::{HALF, PIECES, STRETCHED_PIECES};
use super::vector::Unchanged;
use super::{FRAC_BITS, ONE, Read, Resampler, reach};
use crate::mix::sink::{Overwrite, Sink};
use crate::{BLOCK, Isa};

const TAPS: usize = 2 * HALF;

/// The lanes of the widest vector.
const WIDEST: usize = 16;

/// The vectors of gaps that are summed before any is filtered, so that their long chains overlap.
const BATCH: usize = 6;

/// Room for a block and the kernel, and for the lanes that run past them.
#[repr(align(64))]
struct Buffer([f32; BLOCK + 3 * WIDEST]);

/// Repeats `body` in the source, so that every index is a constant and arrays stay in registers.
macro_rules! unroll {
    ($index:ident in [$($value:literal),+] $body:block) => {$({
        let $index: usize = $value;
        $body
    })+};
}

#[inline(never)]
pub(super) fn resample<S: Shuffle, T: Sample, G: Gather<S, T>>(
    isa: Isa,
    simd: S,
    samples: &[T],
    read: &Read,
    sink: &mut impl Sink,
) {
    let Buffer(out) = &mut Buffer([0.0; _]);
    let frames = match read.step {
        ..=ONE => interpolate(simd, samples, read, sink.len(), out),
        _ => decimate::<S, T, G>(simd, samples, read, sink.len(), out),
    };
    sink.take_slice(isa, frames);
}

#[inline(never)]
fn interpolate<'a, S: Shuffle, T: Sample>(
    simd: S,
    samples: &[T],
    read: &Read,
    frames: usize,
    out: &'a mut [f32],
) -> &'a [f32] {
    let out = &mut out[..frames.next_multiple_of(S::f32s::LEN)];
    simd.vectorize(
        #[inline(always)]
        || {
            let lanes = S::f32s::LEN;
            let indexing = Indexing { group: lanes, scale: 1, bias: 0 };
            let mut cursor = Cursor::new(simd, read.frac, read.step, indexing);
            let Buffer(floats) = &mut Buffer([0.0; _]);
            let needed = cursor.whole(frames.saturating_sub(1)) + TAPS;
            // The first sample of the reach is only for larger steps.
            Overwrite(&mut floats[..needed.next_multiple_of(lanes)])
                .take(simd, Unchanged { simd, samples: &samples[1..] });
            // As many vectors at once as the registers hold sums for.
            let rest = match lanes {
                WIDEST => evaluate::<S, 4>(simd, floats, &mut cursor, out),
                _ => evaluate::<S, 2>(simd, floats, &mut cursor, out),
            };
            evaluate::<S, 1>(simd, floats, &mut cursor, rest);
        },
    );
    out
}

/// Fills `N` vectors at a time, which share each load of a coefficient. Returns what is left.
#[inline(always)]
fn evaluate<'a, S: Shuffle, const N: usize>(
    simd: S,
    samples: &[f32],
    cursor: &mut Cursor<S>,
    out: &'a mut [f32],
) -> &'a mut [f32] {
    let lanes = S::f32s::LEN;
    // Hiding the length keeps the loop rolled. Unrolled, its loads are hoisted and then spilled.
    let pieces = black_box(&PIECES[..]);
    let mut runs = out.chunks_exact_mut(N * lanes);
    for out in &mut runs {
        let windows: [&[f32; TAPS + WIDEST]; N] =
            array::from_fn(|v| run(samples, cursor.whole(v * lanes)));
        let mut terms = [[S::f32s::splat(simd, 0.0); 5]; N];
        for (k, piece) in pieces[..pieces.len().min(HALF)].iter().enumerate() {
            let mut folded = [[terms[0][0]; 2]; N];
            unroll!(v in [0, 1, 2, 3] {
                if v < N {
                    let early = f32::load(simd, &windows[v][HALF - 1 - k..]);
                    let late = f32::load(simd, &windows[v][HALF + k..]);
                    folded[v] = [early + late, early - late];
                }
            });
            unroll!(d in [0, 2, 4, 1, 3] {
                for (terms, folded) in terms.iter_mut().zip(folded) {
                    terms[d] = folded[d % 2].mul_add(piece[d], terms[d]);
                }
            });
        }
        unroll!(v in [0, 1, 2, 3] {
            if v < N {
                let (t, indices) = (cursor.offset() * FRAC_UNIT, cursor.indices());
                let mut frames = simd.look_up(terms[v][4], indices);
                unroll!(d in [3, 2, 1, 0] {
                    frames = frames.mul_add(t, simd.look_up(terms[v][d], indices));
                });
                frames.store_slice(&mut out[v * lanes..][..lanes]);
                cursor.advance();
            }
        });
    }
    runs.into_remainder()
}

#[inline(never)]
fn decimate<'a, S: Shuffle, T: Sample, G: Gather<S, T>>(
    simd: S,
    samples: &[T],
    read: &Read,
    frames: usize,
    out: &'a mut [f32],
) -> &'a [f32] {
    let out = &mut out[..(frames + TAPS - 1).next_multiple_of(S::f32s::LEN)];
    simd.vectorize(
        #[inline(always)]
        || {
            let lanes = S::f32s::LEN;
            // A gap begins with the sample after its frame's whole part.
            let first = (reach(Resampler::Sinc, read.step).before as u64 + 1) * ONE + read.frac;
            let start = first - HALF as u64 * read.step;
            let mut cursor = Cursor::new(simd, start, read.step, G::INDEXING);
            let shrink = ONE as f32 / read.step as f32;
            let zero = S::f32s::splat(simd, 0.0);
            let (mut delays, mut gaps) = ([zero; TAPS], [[zero; 6]; BATCH]);
            for out in out.chunks_mut(BATCH * lanes) {
                for gaps in &mut gaps[..out.len() / lanes] {
                    *gaps = match read.step >> FRAC_BITS {
                        1 => moments::<S, T, G>(simd, samples, &cursor, shrink, 1),
                        whole => moments::<S, T, G>(simd, samples, &cursor, shrink, whole as usize),
                    };
                    cursor.advance();
                }
                filter(simd, &gaps, &mut delays, out);
            }
        },
    );
    &out[TAPS - 1..]
}

/// For the gap in each lane, the sums of its samples times each power of their place in it.
/// Every gap has `certain` samples, and one more if its fraction wraps.
#[inline(always)]
fn moments<S: Simd, T: Sample, G: Gather<S, T>>(
    simd: S,
    samples: &[T],
    cursor: &Cursor<S>,
    shrink: f32,
    certain: usize,
) -> [S::f32s; 6] {
    let zero = S::f32s::splat(simd, 0.0);
    // Adding to -0 changes nothing, so the first additions compile away.
    let mut moments = [S::f32s::splat(simd, -0.0); 6];
    let t = cursor.offset() * FRAC_UNIT;
    let mut middle = S::f32s::splat(simd, 0.5);
    let mut first = 0;
    loop {
        let taps = G::taps(simd, &samples[first..], cursor);
        unroll!(tap in [0, 1, 2, 3] {
            let place = (middle - t).mul_add(shrink, -0.5);
            let sample = taps[tap] * (T::UNIT * shrink);
            if first + tap == certain {
                accumulate::<S>(&mut moments, cursor.wraps_next().select(sample, zero), place);
                return moments;
            }
            accumulate::<S>(&mut moments, sample, place);
            middle += 1.0;
        });
        first += 4;
    }
}

#[inline(always)]
fn accumulate<S: Simd>(moments: &mut [S::f32s; 6], mut power: S::f32s, place: S::f32s) {
    for moment in moments {
        *moment += power;
        power *= place;
    }
}

/// Sums each gap's share of the frames around it. A lane gets the frame that its gap completes.
///
/// A running sum moves up a lane for each tap, and `delays` carries it between vectors. Moving by
/// a whole block is cheapest, so every fourth tap is summed first, as a comb.
#[inline(never)]
fn filter<S: Shuffle>(
    simd: S,
    gaps: &[[S::f32s; 6]],
    delays: &mut [S::f32s; TAPS],
    out: &mut [f32],
) {
    simd.vectorize(
        #[inline(always)]
        move || {
            for (m, out) in gaps.iter().zip(out.chunks_exact_mut(S::f32s::LEN)) {
                let m = *m;
                let mut combs = [m[0]; 4];
                unroll!(comb in [0, 1] {
                    // Each piece serves a tap of this comb and the mirror tap, in another.
                    let mut mirror = [m[0]; 6];
                    unroll!(tooth in [0, 1, 2, 3, 4, 5] {
                        let tap = comb + 4 * tooth;
                        let c = STRETCHED_PIECES[if tap < HALF { HALF - 1 - tap } else { tap - HALF }];
                        let even = m[4].mul_add(c[4], m[2].mul_add(c[2], m[0] * c[0]));
                        let odd = m[5].mul_add(c[5], m[3].mul_add(c[3], m[1] * c[1]));
                        let shares = [even - odd, even + odd];
                        mirror[5 - tooth] = shares[1 - tap / HALF];
                        combs[comb] = extend(simd, combs[comb], shares[tap / HALF], tap, delays);
                    });
                    unroll!(tooth in [0, 1, 2, 3, 4, 5] {
                        let tap = 3 - comb + 4 * tooth;
                        combs[3 - comb] = extend(simd, combs[3 - comb], mirror[tooth], tap, delays);
                    });
                });
                let mut sum = combs[0];
                unroll!(comb in [1, 2, 3] {
                    sum = simd.delay_lane(replace(&mut delays[comb], sum), sum) + combs[comb];
                });
                sum.store_slice(out);
            }
        },
    );
}

/// Adds the share of `tap` to the sum of the earlier taps of its comb.
#[inline(always)]
fn extend<S: Shuffle>(
    simd: S,
    sum: S::f32s,
    share: S::f32s,
    tap: usize,
    delays: &mut [S::f32s; TAPS],
) -> S::f32s {
    if tap < 4 { share } else { simd.delay_block(replace(&mut delays[tap], sum), sum) + share }
}

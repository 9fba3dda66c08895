//! The sinc resampler on vectors, with one frame in each lane.
//!
//! Up to step 1, fixed filters turn the samples into a polynomial for each gap between them, and a
//! frame evaluates the one that it falls in. Above 1 the kernel has to widen with the step, so the
//! filter is transposed: the samples between two frames are summed into moments, and fixed filters
//! run on those. One table then serves every step, and the cost barely grows.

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

/// Room for a block and the kernel, rounded up to whole pairs of vectors.
#[repr(align(64))]
struct Buffer([f32; BLOCK + 4 * WIDEST]);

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

fn interpolate<'a, S: Shuffle, T: Sample>(
    simd: S,
    samples: &[T],
    read: &Read,
    frames: usize,
    out: &'a mut [f32],
) -> &'a [f32] {
    let lanes = S::f32s::LEN;
    let out = &mut out[..frames.next_multiple_of(2 * lanes)];
    simd.vectorize(
        #[inline(always)]
        || {
            let indexing = Indexing { group: lanes, scale: 1, bias: 0 };
            let mut cursor = Cursor::new(simd, read.frac, read.step, indexing);
            let Buffer(floats) = &mut Buffer([0.0; _]);
            let needed = cursor.whole(frames.saturating_sub(1)) + TAPS;
            // The first sample of the reach is only for larger steps.
            Overwrite(&mut floats[..needed.next_multiple_of(lanes)])
                .take(simd, Unchanged { simd, samples: &samples[1..] });
            for out in out.chunks_exact_mut(2 * lanes) {
                let mut cursors = [cursor; 2];
                cursors[1].advance();
                let [early, late] = evaluate(simd, floats, &cursors);
                early.store_slice(&mut out[..lanes]);
                late.store_slice(&mut out[lanes..]);
                cursor = cursors[1];
                cursor.advance();
            }
        },
    );
    out
}

/// Two vectors of frames, which share each load of a coefficient.
#[inline(always)]
fn evaluate<S: Shuffle>(simd: S, samples: &[f32], cursors: &[Cursor<S>; 2]) -> [S::f32s; 2] {
    let windows: [&[f32; TAPS + WIDEST]; 2] =
        [run(samples, cursors[0].whole(0)), run(samples, cursors[1].whole(0))];
    let zero = S::f32s::splat(simd, 0.0);
    let mut terms = [[zero; 5]; 2];
    for (k, piece) in PIECES.iter().enumerate() {
        unroll!(v in [0, 1] {
            let early = f32::load(simd, &windows[v][HALF - 1 - k..]);
            let late = f32::load(simd, &windows[v][HALF + k..]);
            let folded = [early + late, early - late];
            unroll!(d in [0, 2, 4, 1, 3] {
                terms[v][d] = folded[d % 2].mul_add(piece[d], terms[v][d]);
            });
        });
    }
    let mut frames = [zero; 2];
    unroll!(v in [0, 1] {
        let (t, indices) = (cursors[v].offset() * FRAC_UNIT, cursors[v].indices());
        frames[v] = simd.look_up(terms[v][4], indices);
        unroll!(d in [3, 2, 1, 0] {
            frames[v] = frames[v].mul_add(t, simd.look_up(terms[v][d], indices));
        });
    });
    frames
}

fn decimate<'a, S: Shuffle, T: Sample, G: Gather<S, T>>(
    simd: S,
    samples: &[T],
    read: &Read,
    frames: usize,
    out: &'a mut [f32],
) -> &'a [f32] {
    let lanes = S::f32s::LEN;
    let out = &mut out[..(frames + TAPS - 1).next_multiple_of(lanes)];
    simd.vectorize(
        #[inline(always)]
        || {
            // A gap begins with the sample after its frame's whole part.
            let first = (reach(Resampler::Sinc, read.step).before as u64 + 1) * ONE + read.frac;
            let start = first - HALF as u64 * read.step;
            let mut cursor = Cursor::new(simd, start, read.step, G::INDEXING);
            let shrink = ONE as f32 / read.step as f32;
            let mut delays = [S::f32s::splat(simd, 0.0); TAPS];
            for out in out.chunks_exact_mut(lanes) {
                let moments = moments::<S, T, G>(simd, samples, &cursor, shrink);
                (filter(simd, moments, &mut delays) * shrink).store_slice(out);
                cursor.advance();
            }
        },
    );
    &out[TAPS - 1..]
}

/// For the gap in each lane, the sums of its samples times each power of their place in it.
#[inline(always)]
fn moments<S: Simd, T: Sample, G: Gather<S, T>>(
    simd: S,
    samples: &[T],
    cursor: &Cursor<S>,
    shrink: f32,
) -> [S::f32s; 6] {
    let zero = S::f32s::splat(simd, 0.0);
    let mut moments = [zero; 6];
    // Every gap has this many samples, and one more if its fraction wraps.
    let certain = (cursor.step >> FRAC_BITS) as usize;
    let t = cursor.offset() * FRAC_UNIT;
    let mut middle = S::f32s::splat(simd, 0.5);
    let mut first = 0;
    loop {
        let taps = G::taps(simd, &samples[first..], cursor);
        unroll!(tap in [0, 1, 2, 3] {
            let place = (middle - t).mul_add(shrink, -0.5);
            let sample = taps[tap] * T::UNIT;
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
/// The running sums move up a lane for each tap, with `delays` carrying them between vectors.
/// Summing in fours keeps the chains short, and a move by four lanes is cheaper.
#[inline(always)]
fn filter<S: Shuffle>(simd: S, m: [S::f32s; 6], delays: &mut [S::f32s; TAPS]) -> S::f32s {
    let mut shares = [m[0]; TAPS];
    unroll!(k in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] {
        let c = STRETCHED_PIECES[k];
        let even = m[4].mul_add(c[4], m[2].mul_add(c[2], m[0] * c[0]));
        let odd = m[5].mul_add(c[5], m[3].mul_add(c[3], m[1] * c[1]));
        (shares[HALF - 1 - k], shares[HALF + k]) = (even - odd, even + odd);
    });
    unroll!(four in [0, 20, 4, 16, 8, 12] {
        unroll!(tap in [0, 1, 2] {
            let sum = shares[four + tap];
            shares[four + tap + 1] += simd.delay_lane(delays[four + tap], sum);
            delays[four + tap] = sum;
        });
    });
    unroll!(tap in [3, 7, 11, 15, 19] {
        let sum = shares[tap];
        shares[tap + 4] += simd.delay_block(delays[tap], sum);
        delays[tap] = sum;
    });
    shares[TAPS - 1]
}

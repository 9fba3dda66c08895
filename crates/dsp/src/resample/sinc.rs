//! The sinc resampler on vectors, with one frame in each lane.
//!
//! Up to step 1, fixed filters turn the samples into a mean and a tilt for each gap between them,
//! and a frame evaluates the polynomial that those around it give. Above 1 the kernel has to widen
//! with the step, so all is transposed: the samples between two frames are summed into moments, the
//! moments into means and tilts, and the fixed filters run on those. One table then serves every
//! step, and the cost barely grows.

use std::hint::black_box;
use std::mem::replace;

use fearless_simd::prelude::*;

use super::cursor::{Cursor, FRAC_UNIT, Indexing};
use super::gather::{Gather, Sample, Shuffle, run};
use super::kernel::{FILTERS, HALF, LONG, STRETCHED_TERMS, TERMS};
use super::vector::Unchanged;
use super::{FRAC_BITS, ONE, Read, Resampler, reach};
use crate::mix::sink::{Frames, Overwrite, Sink};
use crate::window::{WIDEST, load, load_shifted, unroll};
use crate::{BLOCK, Isa, Prefetch};

const TAPS: usize = 2 * HALF;

/// The vectors of gaps that are summed before any is shared out, so that their chains overlap.
const BATCH: usize = 12;

/// What [`filter`] reads beyond its vectors.
const SLACK: usize = 2 * WIDEST;

/// Room for a block and the kernel, and for the lanes that run past them.
#[repr(align(64))]
struct Buffer([f32; BLOCK + WIDEST + SLACK]);

#[inline(never)]
pub(super) fn resample<S: Shuffle, T: Sample, G: Gather<S, T>>(
    isa: Isa,
    simd: S,
    samples: &[T],
    read: &Read,
    sink: &mut impl Sink,
) {
    let [means, tilts] = &mut [Buffer([0.0; _]), Buffer([0.0; _])];
    if read.step > ONE {
        spread::<S, T, G>(simd, samples, read, sink.len(), means, tilts);
        decimate(simd, sink.len(), means, tilts);
        return sink.take_slice(isa, &means.0);
    }
    // The gaps that frames fall in, and one on each side.
    let last = read.frac + sink.len().saturating_sub(1) as u64 * read.step;
    let gaps = (last >> FRAC_BITS) as usize + 3;
    // The first sample of the reach is only for larger steps.
    oversample(simd, &samples[1..], gaps, means, tilts);
    simd.vectorize(
        #[inline(always)]
        move || {
            let indexing = Indexing { group: S::f32s::LEN, scale: 1, bias: 0 };
            let cursor = Cursor::new(simd, read.frac, read, indexing);
            sink.take(simd, Polynomials { simd, means, tilts, cursor });
        },
    );
}

/// Both long filters, for `N` vectors. A filter whose result is not used compiles away.
///
/// Taps 8 and 16 apart are taken together, as they read the same samples for different vectors.
#[inline(always)]
fn filter<S: Simd, const N: usize>(simd: S, samples: &[f32]) -> [[S::f32s; 2]; N] {
    let samples = &samples[..N * S::f32s::LEN + SLACK];
    let mut sums = [[S::f32s::splat(simd, 0.0); 2]; N];
    macro_rules! add {
        ($tap:expr, $early:ident($from:expr, $by:expr), $late:ident($to:expr, $back:expr)) => {
            let weights = FILTERS[LONG - 1 - $tap];
            unroll!(v in [0, 1, 2, 3] {
                if let Some([mean, tilt]) = sums.get_mut(v) {
                    let early = $early(simd, &samples[v * S::f32s::LEN + $from..], $by);
                    let late = $late(simd, &samples[v * S::f32s::LEN + $to..], $back);
                    *mean = (early + late).mul_add(weights[0], *mean);
                    *tilt = (early - late).mul_add(weights[1], *tilt);
                }
            });
        };
    }
    // Hiding the count leaves a branch in each turn, past which no load is hoisted to be spilled.
    for tap in 0..black_box(3).min(3) {
        let mirror = 5 - tap;
        add!(tap, load_shifted(0, tap), load_shifted(16, mirror));
        add!(8 + tap, load(8, tap), load(8, mirror));
        add!(mirror, load_shifted(0, mirror), load_shifted(16, tap));
    }
    add!(6, load_shifted(0, 6), load(8, 7));
    add!(7, load_shifted(0, 7), load(8, 6));
    sums
}

/// Calls `$tile::<_, N>` with the start of each run of `N` vectors in `$len`, and then of each
/// vector that is left.
macro_rules! tiles {
    ($len:expr, $n:literal, $tile:ident($($argument:expr),+)) => {{
        let (len, lanes) = ($len.next_multiple_of(S::f32s::LEN), S::f32s::LEN);
        let mut at = 0;
        while at + $n * lanes <= len {
            $tile::<S, $n>($($argument),+, at);
            at += $n * lanes;
        }
        while at < len {
            $tile::<S, 1>($($argument),+, at);
            at += lanes;
        }
    }};
}

/// Works out the mean and the tilt of the first `gaps` gaps that have all their samples.
#[inline(never)]
fn oversample<S: Shuffle, T: Sample>(
    simd: S,
    samples: &[T],
    gaps: usize,
    means: &mut Buffer,
    tilts: &mut Buffer,
) {
    #[inline(always)]
    fn tile<S: Simd, const N: usize>(simd: S, means: &mut Buffer, tilts: &mut Buffer, at: usize) {
        let lanes = S::f32s::LEN;
        let sums = filter::<S, N>(simd, &means.0[at..]);
        let (means, tilts) = (&mut means.0[at..][..N * lanes], &mut tilts.0[at..][..N * lanes]);
        for (v, [mean, tilt]) in sums.iter().enumerate() {
            mean.store_slice(&mut means[v * lanes..][..lanes]);
            tilt.store_slice(&mut tilts[v * lanes..][..lanes]);
        }
    }
    simd.vectorize(
        #[inline(always)]
        move || {
            // The means replace the samples as these are used up.
            let needed = (gaps + 2 * LONG - 1).next_multiple_of(S::f32s::LEN);
            let samples = Unchanged { simd, samples, prefetch: Prefetch::default() };
            Overwrite(&mut means.0[..needed]).take(simd, samples);
            // As many vectors at once as the registers hold sums for.
            match S::f32s::LEN {
                WIDEST => tiles!(gaps, 4, tile(simd, means, tilts)),
                _ => tiles!(gaps, 3, tile(simd, means, tilts)),
            }
        },
    );
}

/// The frames at a step of up to 1.
struct Polynomials<'a, S: Simd> {
    simd: S,
    means: &'a Buffer,
    tilts: &'a Buffer,
    cursor: Cursor<S>,
}

impl<S: Shuffle> Frames<S> for Polynomials<'_, S> {
    #[inline(always)]
    fn next(&mut self) -> S::f32s {
        let (simd, at) = (self.simd, self.cursor.whole(0));
        let means = run::<_, { WIDEST + 2 }>(&self.means.0, at);
        let tilts = run::<_, { WIDEST + 2 }>(&self.tilts.0, at);
        let own = [load(simd, means, 1), load(simd, tilts, 1)];
        let (before, after) = (load(simd, means, 0), load(simd, means, 2));
        let means = [before + after, before - after];
        let (before, after) = (load(simd, tilts, 0), load(simd, tilts, 2));
        let tilts = [before - after, before + after];

        let (t, indices) = (self.cursor.offset() * FRAC_UNIT, self.cursor.indices());
        self.cursor.advance();
        let mut frames = t;
        unroll!(d in [4, 3, 2, 1, 0] {
            let term = means[d % 2].mul_add(TERMS[d].mean, own[d % 2] * TERMS[d].own);
            let term = simd.look_up(tilts[d % 2].mul_add(TERMS[d].tilt, term), indices);
            frames = if d == 4 { term } else { frames.mul_add(t, term) };
        });
        frames
    }
}

/// Shares out the samples among the gaps between frames. Each lane of `means` and `tilts` is for
/// the gap before the one that completed it, so the first two are of no use.
#[inline(never)]
fn spread<S: Shuffle, T: Sample, G: Gather<S, T>>(
    simd: S,
    samples: &[T],
    read: &Read,
    frames: usize,
    means: &mut Buffer,
    tilts: &mut Buffer,
) {
    simd.vectorize(
        #[inline(always)]
        move || {
            let lanes = S::f32s::LEN;
            // A gap begins with the sample after its frame's whole part.
            let first = (reach(Resampler::Sinc, read.step).before as u64 + 1) * ONE + read.frac;
            let start = first - HALF as u64 * read.step;
            let mut cursor = Cursor::new(simd, start, read, G::INDEXING);
            let shrink = ONE as f32 / read.step as f32;
            let mut delays = [[S::f32s::splat(simd, 0.0); 2]; 2];
            let means = &mut means.0[..(frames + TAPS - 1).next_multiple_of(lanes)];
            let mut gaps = [[delays[0][0]; 6]; BATCH];
            for (means, tilts) in
                means.chunks_mut(BATCH * lanes).zip(tilts.0.chunks_mut(BATCH * lanes))
            {
                for gaps in &mut gaps[..means.len() / lanes] {
                    *gaps = match read.step >> FRAC_BITS {
                        1 => moments::<S, T, G>(simd, samples, &cursor, shrink, 1),
                        whole => moments::<S, T, G>(simd, samples, &cursor, shrink, whole as usize),
                    };
                    cursor.advance();
                }
                let vectors = means.chunks_exact_mut(lanes).zip(tilts.chunks_exact_mut(lanes));
                for (&moments, (means, tilts)) in gaps.iter().zip(vectors) {
                    let [mean, tilt] = shares::<S>(moments);
                    stagger(simd, mean, &mut delays[0]).store_slice(means);
                    stagger(simd, tilt, &mut delays[1]).store_slice(tilts);
                }
            }
        },
    );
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
fn accumulate<S: Simd>(moments: &mut [S::f32s; 6], value: S::f32s, place: S::f32s) {
    let (first, square) = (value * place, place * place);
    let powers = [value, first, value * square, first * square];
    unroll!(d in [0, 1, 2, 3] {
        moments[d] += powers[d];
    });
    moments[4] = powers[2].mul_add(square, moments[4]);
    moments[5] = powers[3].mul_add(square, moments[5]);
}

/// What gaps with these moments add to the mean and to the tilt of the gap after them, of
/// themselves and of the gap before them.
#[inline(always)]
fn shares<S: Simd>(m: [S::f32s; 6]) -> [[S::f32s; 3]; 2] {
    macro_rules! sums {
        ($weight:ident) => {{
            let [a, b, c, d, e, f] = STRETCHED_TERMS;
            let even = m[4].mul_add(e.$weight, m[2].mul_add(c.$weight, m[0] * a.$weight));
            [even, m[5].mul_add(f.$weight, m[3].mul_add(d.$weight, m[1] * b.$weight))]
        }};
    }
    let (own, mean, tilt) = (sums!(own), sums!(mean), sums!(tilt));
    [[mean[0] - mean[1], own[0], mean[0] + mean[1]], [tilt[1] - tilt[0], own[1], tilt[1] + tilt[0]]]
}

/// Sums `shares` from three neighbouring lanes. `delays` carries lanes from vector to vector.
#[inline(always)]
fn stagger<S: Shuffle>(simd: S, shares: [S::f32s; 3], delays: &mut [S::f32s; 2]) -> S::f32s {
    let sum = simd.delay_lane(replace(&mut delays[0], shares[0]), shares[0]) + shares[1];
    simd.delay_lane(replace(&mut delays[1], sum), sum) + shares[2]
}

/// Filters what [`spread`] made into `frames` frames, which replace the `means`.
#[inline(never)]
fn decimate<S: Simd>(simd: S, frames: usize, means: &mut Buffer, tilts: &Buffer) {
    #[inline(always)]
    fn tile<S: Simd, const N: usize>(simd: S, means: &mut Buffer, tilts: &Buffer, at: usize) {
        let lanes = S::f32s::LEN;
        let even = filter::<S, N>(simd, &means.0[at + 2..]);
        let odd = filter::<S, N>(simd, &tilts.0[at + 2..]);
        let out = &mut means.0[at..][..N * lanes];
        for v in 0..N {
            (even[v][0] - odd[v][1]).store_slice(&mut out[v * lanes..][..lanes]);
        }
    }
    simd.vectorize(
        #[inline(always)]
        move || tiles!(frames, 4, tile(simd, means, tilts)),
    );
}

//! Bringing each frame's samples into its lane. Plain loads and shuffles do it, as the gather
//! instructions are slower.

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
pub(super) mod avx512;
mod shuffle;

use fearless_simd::{f32x4, i16x8, prelude::*, u64x2};

use super::ONE;
use super::cursor::{Cursor, Indexing};
pub(crate) use shuffle::Shuffle;

/// A way to fetch samples of type `T`.
pub(super) trait Gather<S: Simd, T>: Copy {
    const INDEXING: Indexing;

    /// The samples that one group of lanes can choose from.
    const SPAN: usize;

    /// The four samples from each lane's position on, in [`Sample::UNIT`]s. Only as many as
    /// [`Gather::fits`] allowed are right.
    fn taps(simd: S, samples: &[T], cursor: &Cursor<S>) -> [S::f32s; 4];

    /// The sample at each lane's position, and how far the next lies above it.
    #[inline(always)]
    fn line(simd: S, samples: &[T], cursor: &Cursor<S>) -> [S::f32s; 2] {
        let [a, b, ..] = Self::taps(simd, samples, cursor);
        [a, b - a]
    }

    /// The second of the four samples, and their first, second and third differences.
    #[inline(always)]
    fn differences(simd: S, samples: &[T], cursor: &Cursor<S>) -> [S::f32s; 4] {
        let [a, b, c, d] = Self::taps(simd, samples, cursor);
        let first = c - b;
        [b, first, first - (b - a), first.mul_add(-3.0, d - a)]
    }

    /// Whether `taps` samples for every lane lie within the span.
    #[inline(always)]
    fn fits(step: u64, taps: usize) -> bool {
        (Self::INDEXING.group as u64 - 1) * step <= (Self::SPAN - taps) as u64 * ONE
    }
}

/// A type of sample.
pub(super) trait Sample: Copy {
    /// What a loaded or gathered sample counts in. It is a power of two, so it can be applied
    /// last without changing a bit.
    const UNIT: f32;

    /// The first vector of `samples`, in [`Sample::UNIT`]s.
    fn load<S: Shuffle>(simd: S, samples: &[Self]) -> S::f32s;
}

impl Sample for f32 {
    const UNIT: f32 = 1.0;

    #[inline(always)]
    fn load<S: Shuffle>(simd: S, samples: &[f32]) -> S::f32s {
        S::f32s::from_slice(simd, &samples[..S::f32s::LEN])
    }
}

impl Sample for i16 {
    const UNIT: f32 = 1.0 / 32768.0;

    #[inline(always)]
    fn load<S: Shuffle>(simd: S, samples: &[i16]) -> S::f32s {
        simd.widen(samples).to_float()
    }
}

/// The weighted sum of the two 16-bit samples in each lane.
#[inline(always)]
fn weigh<S: Simd>(pair: S::i32s, [low, high]: [i16; 2]) -> S::i32s {
    let weights = S::i32s::splat(pair.token(), i32::from(high) << 16 | i32::from(low as u16));
    pair.bitcast::<S::i16s>().pairwise_dot_product(weights.bitcast::<S::i16s>())
}

/// Splits lanes that each hold two 16-bit samples.
#[inline(always)]
fn unpair<S: Simd>([first, second]: [S::i32s; 2]) -> [S::f32s; 4] {
    // A dot product extends the sign of the low half in one instruction rather than two.
    [
        weigh::<S>(first, [1, 0]).to_float(),
        (first >> 16).to_float(),
        weigh::<S>(second, [1, 0]).to_float(),
        (second >> 16).to_float(),
    ]
}

/// The same for a [`Gather::line`]. The difference of two such samples is exact either way.
#[inline(always)]
fn unpair_line<S: Simd>(pair: S::i32s) -> [S::f32s; 2] {
    [weigh::<S>(pair, [1, 0]).to_float(), weigh::<S>(pair, [-1, 1]).to_float()]
}

/// The same for [`Gather::differences`], which are exact too. Integers take them sooner.
#[inline(always)]
fn unpair_differences<S: Simd>([early, late]: [S::i32s; 2]) -> [S::f32s; 4] {
    let (b, c) = (early >> 16, weigh::<S>(late, [1, 0]));
    let (first, second) = (c - b, c + weigh::<S>(early, [1, -2]));
    let third = weigh::<S>(early, [-1, 3]) + weigh::<S>(late, [-3, 1]);
    [b.to_float(), first.to_float(), second.to_float(), third.to_float()]
}

/// One load for every four frames, then byte shuffles. It suits steps up to about 4/3.
#[derive(Clone, Copy)]
pub(super) struct Blocks;

impl<S: Shuffle> Gather<S, i16> for Blocks {
    const INDEXING: Indexing = Indexing { group: 4, scale: 0x0202_0202, bias: 0x0302_0100 };
    const SPAN: usize = 8;

    #[inline(always)]
    fn taps(simd: S, samples: &[i16], cursor: &Cursor<S>) -> [S::f32s; 4] {
        unpair::<S>(Self::pairs(simd, samples, cursor))
    }

    #[inline(always)]
    fn line(simd: S, samples: &[i16], cursor: &Cursor<S>) -> [S::f32s; 2] {
        unpair_line::<S>(Self::pairs(simd, samples, cursor)[0])
    }

    #[inline(always)]
    fn differences(simd: S, samples: &[i16], cursor: &Cursor<S>) -> [S::f32s; 4] {
        unpair_differences::<S>(Self::pairs(simd, samples, cursor))
    }
}

impl Blocks {
    #[inline(always)]
    fn pairs<S: Shuffle>(simd: S, samples: &[i16], cursor: &Cursor<S>) -> [S::i32s; 2] {
        let window: S::i32s = simd
            .join(
                #[inline(always)]
                |block| {
                    i16x8::from_slice(simd, run::<_, 8>(samples, cursor.whole(4 * block))).bitcast()
                },
            )
            .bitcast();
        let indices = cursor.indices();
        [
            window.swizzle_dyn_within_blocks(indices.to_bytes()),
            window.swizzle_dyn_within_blocks((indices + 0x0404_0404).to_bytes()),
        ]
    }
}

/// One load for every frame, then a transpose. It suits any step.
#[derive(Clone, Copy)]
pub(super) struct Rows;

const ROW_INDEXING: Indexing = Indexing { group: 1, scale: 0, bias: 0 };

impl<S: Shuffle> Gather<S, i16> for Rows {
    const INDEXING: Indexing = ROW_INDEXING;
    const SPAN: usize = 4;

    #[inline(always)]
    fn taps(simd: S, samples: &[i16], cursor: &Cursor<S>) -> [S::f32s; 4] {
        let mut halves = [S::f32s::splat(simd, 0.0); 2];
        for (half, rows) in halves.iter_mut().enumerate() {
            *rows = simd.join(
                #[inline(always)]
                |block| {
                    let lane = 4 * block + 2 * half;
                    let rows =
                        [row(samples, cursor.whole(lane)), row(samples, cursor.whole(lane + 1))];
                    u64x2::simd_from(simd, rows).bitcast()
                },
            );
        }
        let [first, second] = simd.unzip_blocks(halves[0], halves[1]);
        unpair::<S>([first.bitcast(), second.bitcast()])
    }
}

impl<S: Shuffle> Gather<S, f32> for Rows {
    const INDEXING: Indexing = ROW_INDEXING;
    const SPAN: usize = 4;

    #[inline(always)]
    fn taps(simd: S, samples: &[f32], cursor: &Cursor<S>) -> [S::f32s; 4] {
        let mut rows = [S::f32s::splat(simd, 0.0); 4];
        for (lane, row) in rows.iter_mut().enumerate() {
            *row = simd.join(
                #[inline(always)]
                |block| {
                    f32x4::from_slice(simd, run::<_, 4>(samples, cursor.whole(4 * block + lane)))
                },
            );
        }
        let [even_low, odd_low] = simd.unzip_blocks(rows[0], rows[1]);
        let [even_high, odd_high] = simd.unzip_blocks(rows[2], rows[3]);
        let [a, c] = simd.unzip_blocks(even_low, even_high);
        let [b, d] = simd.unzip_blocks(odd_low, odd_high);
        [a, b, c, d]
    }
}

/// Four samples as one number, which compiles to one load.
#[inline(always)]
fn row(samples: &[i16], at: usize) -> u64 {
    let [a, b, c, d] = run(samples, at).map(|sample| u64::from(sample as u16));
    a | b << 16 | c << 32 | d << 48
}

/// The `N` samples from `at` on.
#[inline(always)]
pub(super) fn run<T, const N: usize>(samples: &[T], at: usize) -> &[T; N] {
    samples[at..at + N].as_array().expect("the range has N samples")
}

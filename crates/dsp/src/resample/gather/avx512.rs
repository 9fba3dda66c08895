//! Gathering with the permutes of AVX-512, which reach across two whole vectors.

use fearless_simd::{Avx512, f32x16, i16x32, i32x16, kernel, prelude::*};

use super::{Gather, run, unpair, unpair_line};
use crate::resample::cursor::{Cursor, Indexing};
use crate::x86::{__m512, __m512i, _mm512_permutex2var_ps};

/// One window of `SPAN` samples for all 16 frames: 32 suits steps up to about 1.9, and 64 up to 4.
#[derive(Clone, Copy)]
pub(in crate::resample) struct Window<const SPAN: usize>;

impl<const SPAN: usize> Gather<Avx512, i16> for Window<SPAN> {
    const INDEXING: Indexing = Indexing { group: 16, scale: 0x0202_0202, bias: 0x0302_0100 };
    const SPAN: usize = SPAN;

    #[inline(always)]
    fn taps(simd: Avx512, samples: &[i16], cursor: &Cursor<Avx512>) -> [f32x16<Avx512>; 4] {
        unpair::<Avx512>(Self::pairs(simd, samples, cursor))
    }

    #[inline(always)]
    fn line(simd: Avx512, samples: &[i16], cursor: &Cursor<Avx512>) -> [f32x16<Avx512>; 2] {
        unpair_line::<Avx512>(Self::pairs(simd, samples, cursor)[0])
    }
}

impl<const SPAN: usize> Window<SPAN> {
    #[inline(always)]
    fn pairs(simd: Avx512, samples: &[i16], cursor: &Cursor<Avx512>) -> [i32x16<Avx512>; 2] {
        let window = run::<_, SPAN>(samples, cursor.whole(0));
        let low = i16x32::from_slice(simd, &window[..32]);
        let high = i16x32::from_slice(simd, &window[SPAN - 32..]);
        let mut pairs = [cursor.indices(), cursor.indices() + 0x0404_0404];
        for pair in &mut pairs {
            let bytes = pair.to_bytes();
            *pair = match SPAN {
                32 => low.swizzle_dyn(bytes).bitcast(),
                _ => low.concat_swizzle_dyn(high, bytes).bitcast(),
            };
        }
        pairs
    }
}

impl<const SPAN: usize> Gather<Avx512, f32> for Window<SPAN> {
    const INDEXING: Indexing = Indexing { group: 16, scale: 1, bias: 0 };
    const SPAN: usize = SPAN;

    #[inline(always)]
    fn taps(simd: Avx512, samples: &[f32], cursor: &Cursor<Avx512>) -> [f32x16<Avx512>; 4] {
        let window = run::<_, SPAN>(samples, cursor.whole(0));
        let mut taps = [f32x16::splat(simd, 0.0); 4];
        for (ahead, tap) in (0..).zip(&mut taps) {
            let indices = cursor.indices() + ahead;
            *tap = pick(simd, window, indices);
            if SPAN > 32 {
                *tap = indices.simd_lt(32).select(*tap, pick(simd, &window[32..], indices));
            }
        }
        taps
    }
}

/// The samples at `indices`, modulo 32.
#[inline(always)]
fn pick(simd: Avx512, samples: &[f32], indices: i32x16<Avx512>) -> f32x16<Avx512> {
    kernel!(
        #[inline(always)]
        fn permute(simd: Avx512, low: __m512, high: __m512, indices: __m512i) -> f32x16<Avx512> {
            _mm512_permutex2var_ps(low, indices, high).simd_into(simd)
        }
    );
    let low = f32x16::from_slice(simd, &samples[..16]);
    let high = f32x16::from_slice(simd, &samples[16..32]);
    permute(simd, low.into(), high.into(), indices.into())
}

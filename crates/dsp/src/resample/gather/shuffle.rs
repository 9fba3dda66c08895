//! The few shuffles that portable vectors lack, for each instruction set.

use fearless_simd::{f32x4, prelude::*};

/// An instruction set that can resample. A block is four lanes, and the methods' defaults are for
/// vectors of one block.
pub(crate) trait Shuffle: Simd {
    /// A vector made of `block(0)`, `block(1)` and so on.
    #[inline(always)]
    fn join(self, block: impl Fn(usize) -> f32x4<Self>) -> Self::f32s {
        Self::f32s::block_splat(block(0))
    }

    /// In each block, the even lanes of `a` then of `b`; and the odd lanes likewise.
    #[inline(always)]
    fn unzip_blocks(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2] {
        a.deinterleave(b).into()
    }

    /// The lanes of `table` that `indices` name.
    #[inline(always)]
    fn look_up(self, table: Self::f32s, indices: Self::i32s) -> Self::f32s {
        table.swizzle_dyn((indices * 0x0404_0404 + 0x0302_0100).to_bytes())
    }

    /// `now` moved up one lane, after the last lane of `before`.
    #[inline(always)]
    fn delay_lane(self, before: Self::f32s, now: Self::f32s) -> Self::f32s {
        before.slide::<3>(now)
    }

    /// The first vector of `samples`, with their signs extended.
    #[inline(always)]
    fn widen(self, samples: &[i16]) -> Self::i32s {
        Self::i16s::from_slice(self, &samples[..8]).widen().0
    }
}

#[cfg(target_arch = "wasm32")]
impl Shuffle for crate::isa::Wasm {}

#[cfg(target_arch = "aarch64")]
impl Shuffle for fearless_simd::Neon {}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    use fearless_simd::{Avx2, Avx512, Sse2, f32x4, f32x8, f32x16, i16x8, i16x16};
    use fearless_simd::{i32x4, i32x8, i32x16, kernel, prelude::*};

    use super::Shuffle;
    use crate::x86::*;

    impl Shuffle for Sse2 {
        #[inline(always)]
        fn look_up(self, table: f32x4<Self>, indices: i32x4<Self>) -> f32x4<Self> {
            let (table, indices) = (table.to_array(), indices.to_array());
            indices.map(|index| table[index as usize % 4]).simd_into(self)
        }
    }

    impl Shuffle for Avx2 {
        #[inline(always)]
        fn join(self, block: impl Fn(usize) -> f32x4<Self>) -> f32x8<Self> {
            block(0).combine(block(1))
        }

        #[inline(always)]
        fn unzip_blocks(self, a: f32x8<Self>, b: f32x8<Self>) -> [f32x8<Self>; 2] {
            kernel!(
                #[inline(always)]
                fn unzip(simd: Avx2, a: __m256, b: __m256) -> [f32x8<Avx2>; 2] {
                    let even = _mm256_shuffle_ps::<0b10_00_10_00>(a, b);
                    let odd = _mm256_shuffle_ps::<0b11_01_11_01>(a, b);
                    [even.simd_into(simd), odd.simd_into(simd)]
                }
            );
            unzip(self, a.into(), b.into())
        }

        #[inline(always)]
        fn look_up(self, table: f32x8<Self>, indices: i32x8<Self>) -> f32x8<Self> {
            kernel!(
                #[inline(always)]
                fn permute(simd: Avx2, table: __m256, indices: __m256i) -> f32x8<Avx2> {
                    _mm256_permutevar8x32_ps(table, indices).simd_into(simd)
                }
            );
            permute(self, table.into(), indices.into())
        }

        #[inline(always)]
        fn delay_lane(self, before: f32x8<Self>, now: f32x8<Self>) -> f32x8<Self> {
            before.slide::<7>(now)
        }

        #[inline(always)]
        fn widen(self, samples: &[i16]) -> i32x8<Self> {
            let half = i16x8::from_slice(self, &samples[..8]);
            half.combine(half).widen().0
        }
    }

    impl Shuffle for Avx512 {
        #[inline(always)]
        fn join(self, block: impl Fn(usize) -> f32x4<Self>) -> f32x16<Self> {
            block(0).combine(block(1)).combine(block(2).combine(block(3)))
        }

        #[inline(always)]
        fn unzip_blocks(self, a: f32x16<Self>, b: f32x16<Self>) -> [f32x16<Self>; 2] {
            kernel!(
                #[inline(always)]
                fn unzip(simd: Avx512, a: __m512, b: __m512) -> [f32x16<Avx512>; 2] {
                    let even = _mm512_shuffle_ps::<0b10_00_10_00>(a, b);
                    let odd = _mm512_shuffle_ps::<0b11_01_11_01>(a, b);
                    [even.simd_into(simd), odd.simd_into(simd)]
                }
            );
            unzip(self, a.into(), b.into())
        }

        #[inline(always)]
        fn look_up(self, table: f32x16<Self>, indices: i32x16<Self>) -> f32x16<Self> {
            kernel!(
                #[inline(always)]
                fn permute(simd: Avx512, table: __m512, indices: __m512i) -> f32x16<Avx512> {
                    _mm512_permutexvar_ps(indices, table).simd_into(simd)
                }
            );
            permute(self, table.into(), indices.into())
        }

        #[inline(always)]
        fn delay_lane(self, before: f32x16<Self>, now: f32x16<Self>) -> f32x16<Self> {
            before.slide::<15>(now)
        }

        #[inline(always)]
        fn widen(self, samples: &[i16]) -> i32x16<Self> {
            let half = i16x16::from_slice(self, &samples[..16]);
            half.combine(half).widen().0
        }
    }
}

//! Reading vectors that overlap, as a filter does.

use fearless_simd::prelude::*;

/// The lanes of the widest vector.
pub const WIDEST: usize = 16;

/// The vector that starts `by` samples into `samples`, which has two of the widest vectors.
///
/// A widest vector that straddles cache lines costs two loads. This shuffles it out of two vectors
/// that a loop over `by` keeps in registers, so a filter can share its reads between the two ways.
#[inline(always)]
pub fn load_shifted<S: Simd>(simd: S, samples: &[f32], by: usize) -> S::f32s {
    if S::f32s::LEN < WIDEST {
        return load(simd, samples, by);
    }
    let bytes = S::u8s::from_fn(simd, |byte| byte as u8) + (size_of::<f32>() * by) as u8;
    load(simd, samples, 0).concat_swizzle_dyn(load(simd, samples, WIDEST), bytes)
}

/// The vector that starts at `at`.
#[inline(always)]
pub fn load<S: Simd>(simd: S, samples: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &samples[at..at + S::f32s::LEN])
}

/// Repeats `body` in the source, so that every index is a constant and arrays stay in registers.
macro_rules! unroll {
    ($index:ident in [$($value:literal),+] $body:block) => {$({
        let $index: usize = $value;
        $body
    })+};
}
pub(crate) use unroll;

//! The ways to round `a * b + c`, for kernels that are written once for all of them.

use fearless_simd::prelude::*;

/// A way to multiply and add.
pub(crate) trait MulAdd: Copy {
    fn mul_add<S: Simd, V: SimdFloat<S, Element = f32>>(a: V, b: V, c: V) -> V;
}

/// Fused, if the instruction set has FMA.
#[derive(Clone, Copy)]
pub(crate) struct Native;

/// Fused even without FMA, which is slow. The scalar reference uses it.
#[derive(Clone, Copy)]
pub(crate) struct Emulated;

/// Rounded twice, as in recordings of version 1.
#[derive(Clone, Copy)]
pub(crate) struct Unfused;

impl MulAdd for Native {
    #[inline(always)]
    fn mul_add<S: Simd, V: SimdFloat<S, Element = f32>>(a: V, b: V, c: V) -> V {
        a.mul_add(b, c)
    }
}

impl MulAdd for Emulated {
    // Inlined at each use, it would take minutes to compile.
    #[inline(never)]
    fn mul_add<S: Simd, V: SimdFloat<S, Element = f32>>(a: V, b: V, c: V) -> V {
        a.mul_add_precise(b, c)
    }
}

impl MulAdd for Unfused {
    #[inline(always)]
    fn mul_add<S: Simd, V: SimdFloat<S, Element = f32>>(a: V, b: V, c: V) -> V {
        a * b + c
    }
}

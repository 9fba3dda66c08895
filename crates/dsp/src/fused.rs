//! The multiply-add of scalar code.

/// Takes the place of `f32::mul_add`. Outside vector code that calls the C library's `fmaf`, and
/// mingw's rounds twice.
pub(crate) trait Fused {
    /// `self * factor + sum`, rounded once.
    fn fma(self, factor: Self, sum: Self) -> Self;
}

impl Fused for f32 {
    #[inline(always)]
    #[expect(clippy::disallowed_methods, reason = "this is the replacement")]
    fn fma(self, factor: f32, sum: f32) -> f32 {
        match cfg!(all(windows, target_env = "gnu")) {
            true => libm::fmaf(self, factor, sum),
            false => self.mul_add(factor, sum),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[test]
    fn the_product_is_not_rounded() {
        let above_one = black_box(1.0 + f32::EPSILON);
        let rounded = above_one * above_one;
        assert_eq!(above_one.fma(above_one, -rounded), f32::EPSILON * f32::EPSILON);
        // Rounding to double precision first would make a tie of this.
        let (a, b) = black_box((f32::from_bits(0x3f80_0001), f32::from_bits(0x337f_fffe)));
        assert_eq!(a.fma(b, above_one), above_one);
    }
}

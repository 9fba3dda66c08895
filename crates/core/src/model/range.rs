//! The ranges that numeric properties must lie in. None admits NaN.

use crate::{Error, Result};

const SIGN: u32 = 1 << 31;

/// A number that sorts as the float with these bits does, with NaN beyond the infinities.
#[inline(always)]
fn order(bits: u32) -> i32 {
    let size = (bits & !SIGN) as i32;
    if bits & SIGN == 0 { size } else { -size }
}

/// A closed range, with the words that describe it in an error.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Range(f32, f32, &'static str);

impl Range {
    pub const FINITE: Self = Self(f32::MIN, f32::MAX, "finite");
    pub const NOT_NEGATIVE: Self = Self(0.0, f32::MAX, "finite and 0 or more");
    pub const POSITIVE: Self = Self(f32::from_bits(1), f32::MAX, "finite and above 0");
    pub const UP_TO_INFINITY: Self = Self(0.0, f32::INFINITY, "0 or more");
    pub const UNIT: Self = Self(0.0, 1.0, "from 0 to 1");
    pub const SIGNED_UNIT: Self = Self(-1.0, 1.0, "from -1 to 1");
    pub const UP_TO_TEN: Self = Self(0.0, 10.0, "from 0 to 10");
    pub const CUTOFF: Self = Self(10.0, 100_000.0, "from 10 to 100,000 Hz");
    pub const DEGREES: Self = Self(0.0, 360.0, "from 0 to 360");

    /// It compares bits. Comparing floats raises an exception for NaN, which a host may trap.
    #[inline(always)]
    pub fn admits(self, value: f32) -> bool {
        let (low, high, bits) = (self.0.to_bits(), self.1.to_bits(), value.to_bits());
        match low {
            0 => bits <= high || bits == SIGN,
            _ if low == high | SIGN => bits << 1 <= high << 1,
            _ => (order(low)..=order(high)).contains(&order(bits)),
        }
    }

    #[inline(always)]
    pub fn check(self, what: &'static str, value: f32) -> Result<f32> {
        if self.admits(value) { Ok(value) } else { Err(self.refusal(what, value.to_bits())) }
    }

    #[inline(always)]
    pub fn check_all<const N: usize>(self, what: &'static str, all: [f32; N]) -> Result<[f32; N]> {
        for value in all {
            self.check(what, value)?;
        }
        Ok(all)
    }

    #[cold]
    fn refusal(self, what: &'static str, bits: u32) -> Error {
        // Widening a signalling NaN would raise the exception too.
        let quiet = if bits & !SIGN > f32::INFINITY.to_bits() { 1 << 22 } else { 0 };
        Error::out_of_range(what, f32::from_bits(bits | quiet), self.2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comparing_bits_agrees_with_comparing_floats() {
        let edges = [0.0, f32::MIN_POSITIVE, 1.0, 10.0, 360.0, f32::MAX, f32::INFINITY, f32::NAN];
        let near = edges.map(f32::to_bits).into_iter().flat_map(|it| it.max(1) - 1..=it + 1);
        for value in near.flat_map(|bits| [bits, bits | SIGN]).map(f32::from_bits) {
            for range in [
                Range::FINITE,
                Range::NOT_NEGATIVE,
                Range::POSITIVE,
                Range::UP_TO_INFINITY,
                Range::SIGNED_UNIT,
                Range::DEGREES,
                Range(-10.0, 1.0, "lopsided"),
            ] {
                let within = (range.0..=range.1).contains(&value);
                assert_eq!(range.admits(value), within, "{value:e} is {}", range.2);
            }
        }
    }
}

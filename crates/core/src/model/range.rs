//! The ranges that numeric properties must lie in. None admits NaN.

use crate::{Error, Result};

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
    pub const DEGREES: Self = Self(0.0, 360.0, "from 0 to 360");

    #[inline(always)]
    pub fn admits(self, value: f32) -> bool {
        value >= self.0 && value <= self.1
    }

    #[inline(always)]
    pub fn check(self, what: &'static str, value: f32) -> Result<f32> {
        if self.admits(value) { Ok(value) } else { Err(Error::out_of_range(what, value, self.2)) }
    }

    #[inline(always)]
    pub fn check_all<const N: usize>(self, what: &'static str, all: [f32; N]) -> Result<[f32; N]> {
        for value in all {
            self.check(what, value)?;
        }
        Ok(all)
    }
}

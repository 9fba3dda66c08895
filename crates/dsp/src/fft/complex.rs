//! Eight complex numbers at once.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x8, prelude::*};

/// The numbers in a [`Row`].
pub(crate) const WIDTH: usize = 8;

/// Eight complex numbers in memory, on one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Row {
    pub re: [f32; WIDTH],
    pub im: [f32; WIDTH],
}

impl Row {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Complex<S> {
        Complex { re: f32x8::load_array(simd, self.re), im: f32x8::load_array(simd, self.im) }
    }
}

/// A [`Row`] in registers.
#[derive(Clone, Copy)]
pub(crate) struct Complex<S: Simd> {
    pub re: f32x8<S>,
    pub im: f32x8<S>,
}

impl<S: Simd> Complex<S> {
    #[inline(always)]
    pub fn splat(simd: S, [re, im]: [f32; 2]) -> Self {
        Self { re: f32x8::splat(simd, re), im: f32x8::splat(simd, im) }
    }

    #[inline(always)]
    pub fn to_row(self) -> Row {
        Row { re: self.re.to_array(), im: self.im.to_array() }
    }

    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self { re: self.re, im: -self.im }
    }

    #[inline(always)]
    pub fn times_minus_i(self) -> Self {
        Self { re: self.im, im: -self.re }
    }

    #[inline(always)]
    pub fn reverse(self) -> Self {
        Self { re: self.re.reverse(), im: self.im.reverse() }
    }

    #[inline(always)]
    pub fn interleave(self, other: Self) -> (Self, Self) {
        let (re, im) = (self.re.interleave(other.re), self.im.interleave(other.im));
        (Self { re: re.0, im: im.0 }, Self { re: re.1, im: im.1 })
    }

    #[inline(always)]
    pub fn deinterleave(self, other: Self) -> (Self, Self) {
        let (re, im) = (self.re.deinterleave(other.re), self.im.deinterleave(other.im));
        (Self { re: re.0, im: im.0 }, Self { re: re.1, im: im.1 })
    }
}

impl<S: Simd> Add for Complex<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { re: self.re + other.re, im: self.im + other.im }
    }
}

impl<S: Simd> Sub for Complex<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { re: self.re - other.re, im: self.im - other.im }
    }
}

impl<S: Simd> Mul for Complex<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            re: self.re * other.re - self.im * other.im,
            im: self.re * other.im + self.im * other.re,
        }
    }
}

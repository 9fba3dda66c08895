//! The frequency responses that a second-order filter can take.

use std::f32::consts::{LN_2, PI, SQRT_2};
use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::{f32x8, prelude::*};

/// A frequency as the bilinear transform sees it, held safely below Nyquist.
pub(crate) fn warp(hz: f32, rate: u32) -> f32 {
    libm::tanf(PI * (hz / rate as f32).min(0.47))
}

/// A resonator and the mix of its low-, band- and high-pass outputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shape<T = f32> {
    /// The fourth root of the warped resonant frequency. A ramp that is linear in this sweeps the
    /// octaves fairly evenly, where one in hertz would cross the bass in a few frames and click.
    pitch: T,
    /// The fourth root of the damping, which is the reciprocal of Q.
    width: T,
    gains: [T; 3],
}

impl Default for Shape {
    fn default() -> Self {
        Self::new(0.3, SQRT_2, [1.0; 3])
    }
}

impl Shape {
    /// `gains` apply below, at and above `cutoff`, which comes from [`warp`].
    pub fn new(cutoff: f32, damping: f32, gains: [f32; 3]) -> Self {
        Self { pitch: cutoff.sqrt().sqrt(), width: damping.sqrt().sqrt(), gains }
    }

    /// Applies `gain` at `cutoff` and its square far below.
    pub fn low_shelf(cutoff: f32, damping: f32, gain: f32) -> Self {
        Self::new(cutoff / gain.sqrt(), damping, [gain * gain, gain, 1.0])
    }

    /// Applies `gain` at `cutoff` and its square far above.
    pub fn high_shelf(cutoff: f32, damping: f32, gain: f32) -> Self {
        Self::new(cutoff * gain.sqrt(), damping, [1.0, gain, gain * gain])
    }

    /// Applies `gain` at `centre`, and half of it in decibels at points `octaves` apart.
    pub fn peak(centre: f32, octaves: f32, gain: f32) -> Self {
        // Warping squeezes the octaves near Nyquist; this widens them again.
        let stretch = libm::atanf(centre) * (1.0 + centre * centre) / centre;
        let damping = 2.0 * libm::sinhf(LN_2 / 2.0 * octaves * stretch.min(4.0));
        Self::new(centre, damping / gain.sqrt(), [1.0, gain, 1.0])
    }

    /// The same shape with every gain multiplied by `factor`.
    pub fn scaled(self, factor: f32) -> Self {
        Self { gains: self.gains.map(|gain| gain * factor), ..self }
    }

    pub(super) fn flattened(self) -> Self {
        Self { gains: [1.0; 3], ..self }
    }

    #[inline]
    pub(super) fn has_width_of(&self, other: &Self) -> bool {
        self.width == other.width
    }

    #[inline]
    pub(super) fn is_flat(&self) -> bool {
        self.gains == [1.0; 3]
    }

    /// This shape's damping over that of `other`.
    #[inline]
    pub(super) fn width_against(&self, other: &Self) -> f32 {
        let root = self.width / other.width;
        (root * root) * (root * root)
    }

    /// Roughly, the largest relative change that going to `other` makes to a signal.
    pub(super) fn distance(&self, other: &Self) -> f32 {
        let relative = |a: f32, b: f32| (a - b).abs() / a.max(b);
        let tuning = 4.0 * (relative(self.pitch, other.pitch) + relative(self.width, other.width));
        self.gains.iter().zip(other.gains).fold(tuning, |most, (a, b)| most.max((a - b).abs()))
    }

    #[inline(always)]
    pub fn step(&self) -> Step {
        self.step_with(1.0)
    }

    /// The same shape in every lane.
    #[inline(always)]
    pub(super) fn splat<S: Simd>(&self, simd: S) -> Shape<f32x8<S>> {
        let Self { pitch, width, gains: [low, band, high] } = *self;
        let gains = [f32x8::splat(simd, low), f32x8::splat(simd, band), f32x8::splat(simd, high)];
        Shape { pitch: f32x8::splat(simd, pitch), width: f32x8::splat(simd, width), gains }
    }
}

/// For a number, or a vector of them.
impl<T> Shape<T>
where
    T: Copy + Neg<Output = T> + Add<Output = T> + Sub<Output = T>,
    T: Mul<Output = T> + Mul<f32, Output = T> + Div<Output = T> + Add<f32, Output = T>,
{
    /// The shape of a ramp that ends on this one, when it has the share `left` of its time to go.
    #[inline(always)]
    pub(super) fn ramp_from(&self, from: &Self, left: T) -> Self {
        let (share, mut shape) = (left * left * (left * -2.0 + 3.0), *self);
        shape.pitch = self.pitch + (from.pitch - self.pitch) * share;
        shape.width = self.width + (from.width - self.width) * share;
        for (gain, from) in shape.gains.iter_mut().zip(from.gains) {
            *gain = *gain + (from - *gain) * share;
        }
        shape
    }

    #[inline(always)]
    pub(super) fn step_with(&self, one: T) -> Step<T> {
        let Self { pitch, width, gains: [low, band, high] } = *self;
        let (cutoff, damping) =
            ((pitch * pitch) * (pitch * pitch), (width * width) * (width * width));
        let a = one / (one + cutoff * (cutoff + damping));
        let (b, c) = (cutoff * a, cutoff * cutoff * a);
        let (band, low) = (damping * (band - high), low - high);
        Step([
            [a + a - one, -(b + b), b + b],
            [b + b, one - (c + c), c + c],
            [band * a + low * b, low * (one - c) - band * b, high + band * b + low * c],
        ])
    }
}

/// One frame of a filter, as the matrix from (state, state, input) to (state, state, output).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step<T = f32>(pub [[T; 3]; 3]);

impl<T: Copy + Add<Output = T> + Mul<Output = T>> Step<T> {
    #[inline(always)]
    pub fn apply(&self, state: &mut [T; 2], input: T) -> T {
        let [first, second] = *state;
        let [a, b, c] = &self.0;
        state[0] = a[2] * input + a[0] * first + a[1] * second;
        state[1] = b[2] * input + b[0] * first + b[1] * second;
        c[2] * input + c[0] * first + c[1] * second
    }
}

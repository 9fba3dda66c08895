//! Arithmetic on samples and planes that several effects need.

use fearless_simd::prelude::*;

use crate::Isa;
use crate::biquad::{TINY, level};
use crate::isa::dispatch;

/// Signals are held within this, which leaves room for any gain before infinity.
const HUGE: f32 = 1e12;

/// Makes a sample safe to feed back: neither denormal, nor huge, nor NaN.
#[inline(always)]
pub(super) fn sanitize(sample: f32) -> f32 {
    if sample.abs() >= TINY { sample.clamp(-HUGE, HUGE) } else { 0.0 }
}

/// [`sanitize`] for each lane.
#[inline(always)]
pub(super) fn sanitize_lanes<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, samples: V) -> V {
    samples.abs().simd_ge(TINY).select(samples.max(-HUGE).min(HUGE), V::splat(simd, 0.0))
}

/// Raises each of `levels` to the largest magnitude in its frame.
pub(super) fn rectify(isa: Isa, planes: &[&mut [f32]], levels: &mut [f32]) {
    dispatch!(level(isa), _ => {
        for plane in planes {
            for (level, sample) in levels.iter_mut().zip(plane.iter()) {
                *level = level.max(sample.abs());
            }
        }
    });
}

/// Multiplies each frame by its own gain.
pub(super) fn apply_gains(isa: Isa, planes: &mut [&mut [f32]], gains: &[f32]) {
    dispatch!(level(isa), _ => {
        for plane in planes {
            for (sample, gain) in plane.iter_mut().zip(gains) {
                *sample *= gain;
            }
        }
    });
}

/// Zeroes the lanes that are on their way to being denormal.
#[inline(always)]
pub(super) fn flush<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, samples: V) -> V {
    samples.abs().simd_ge(TINY).select(samples, V::splat(simd, 0.0))
}

/// Overwrites `sum` with the planes, each at its gain.
pub(super) fn weighted_sum(isa: Isa, planes: &[impl AsRef<[f32]>], gains: &[f32], sum: &mut [f32]) {
    sum.fill(0.0);
    dispatch!(level(isa), _ => {
        for (plane, &gain) in planes.iter().zip(gains).filter(|(_, gain)| **gain != 0.0) {
            for (sum, sample) in sum.iter_mut().zip(plane.as_ref()) {
                *sum += sample * gain;
            }
        }
    });
}

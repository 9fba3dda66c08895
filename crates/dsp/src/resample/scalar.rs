//! The resamplers one frame at a time. This is the reference: the vector code does the same
//! operations in the same order.

use std::array;

use super::kernel::{HALF, PIECES, STRETCHED_PIECES};
use super::{FRAC_BITS, Input, ONE, Read, Resampler, reach};
use crate::BLOCK;

pub(super) fn resample(read: &Read, out: &mut [f32]) {
    let sample = |index: usize| match read.input {
        Input::I16(samples) => f32::from(samples[index]) / 32768.0,
        Input::F32(samples) => samples[index],
    };
    let first = reach(read.resampler, read.step).before as u64 * ONE + read.frac;
    if read.resampler == Resampler::Sinc && read.step > ONE {
        return stretched_sinc(sample, first, read.step, out);
    }
    let resampler = if read.is_copy() { Resampler::Nearest } else { read.resampler };
    for (frame, out) in (0..).zip(out) {
        let (at, t) = split(first + frame * read.step);
        *out = match resampler {
            Resampler::Nearest => sample(at),
            Resampler::Linear => (sample(at + 1) - sample(at)).mul_add(t + 0.5, sample(at)),
            Resampler::Cubic => cubic(array::from_fn(|tap| sample(at - 1 + tap)), t),
            Resampler::Sinc => sinc(sample, at, t),
        };
    }
}

/// The whole part of a position, and its distance from halfway to the next sample.
fn split(position: u64) -> (usize, f32) {
    ((position >> FRAC_BITS) as usize, (position as i32 ^ i32::MIN) as f32 / ONE as f32)
}

/// Lagrange's cubic in Newton's form.
fn cubic([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    let first = c - b;
    let second = first - (b - a);
    let third = (-3.0f32).mul_add(first, d - a);
    let sum = third.mul_add(t.mul_add(1.0 / 3.0, 0.5), second);
    let sum = sum.mul_add(t.mul_add(0.5, -0.25), first);
    sum.mul_add(t + 0.5, b)
}

fn sinc(sample: impl Fn(usize) -> f32, at: usize, t: f32) -> f32 {
    let mut terms = [0.0; PIECES[0].len()];
    for (k, piece) in PIECES.iter().enumerate() {
        let (early, late) = (sample(at - k), sample(at + 1 + k));
        for (d, term) in terms.iter_mut().enumerate() {
            *term = piece[d].mul_add(if d % 2 == 0 { early + late } else { early - late }, *term);
        }
    }
    terms.into_iter().rev().reduce(|sum, term| f32::mul_add(sum, t, term)).unwrap_or_default()
}

/// The sinc stretched by `step`, so that each piece covers the gap between two frames.
fn stretched_sinc(sample: impl Fn(usize) -> f32, first: u64, step: u64, out: &mut [f32]) {
    let shrink = ONE as f32 / step as f32;
    let mut gaps = [[-0.0; STRETCHED_PIECES[0].len()]; BLOCK + 2 * HALF];
    for (gap, moments) in (0..).zip(&mut gaps[..out.len() + 2 * HALF - 1]) {
        let start = first - HALF as u64 * step + gap * step;
        let (at, t) = split(start);
        for tap in 0..=(step >> FRAC_BITS) as usize {
            let place = (tap as f32 + 0.5 - t).mul_add(shrink, -0.5);
            let inside = at + tap < split(start + step).0;
            let mut power = if inside { sample(at + 1 + tap) * shrink } else { 0.0 };
            for moment in moments.iter_mut() {
                *moment += power;
                power *= place;
            }
        }
    }
    for (frame, out) in out.iter_mut().enumerate() {
        let share = |tap: usize| {
            let m = gaps[frame + tap];
            let c = STRETCHED_PIECES[if tap < HALF { HALF - 1 - tap } else { tap - HALF }];
            let even = c[4].mul_add(m[4], c[2].mul_add(m[2], c[0] * m[0]));
            let odd = c[5].mul_add(m[5], c[3].mul_add(m[3], c[1] * m[1]));
            if tap < HALF { even - odd } else { even + odd }
        };
        let comb = |first: usize| (1..6).fold(share(first), |sum, i| sum + share(first + 4 * i));
        *out = comb(0) + comb(1) + comb(2) + comb(3);
    }
}

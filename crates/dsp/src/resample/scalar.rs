//! The resamplers one frame at a time. This is the reference: the vector code does the same
//! operations in the same order.

use std::array;

use super::kernel::{FILTERS, HALF, LONG, STRETCHED_TERMS, TERMS};
use super::{FRAC_BITS, Input, ONE, Read, Resampler, reach};
use crate::{BLOCK, fused::Fused};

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
            Resampler::Linear => (sample(at + 1) - sample(at)).fma(t + 0.5, sample(at)),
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
    let third = (-3.0f32).fma(first, d - a);
    let sum = third.fma(t.fma(1.0 / 3.0, 0.5), second);
    let sum = sum.fma(t.fma(0.5, -0.25), first);
    sum.fma(t + 0.5, b)
}

/// Both long filters, over the samples from 0 on.
fn filter(sample: impl Fn(usize) -> f32) -> [f32; 2] {
    // The order in which vectors share the most loads.
    [0, 8, 5, 1, 9, 4, 2, 10, 3, 6, 7].into_iter().fold([0.0; 2], |[mean, tilt], tap| {
        let (early, late) = (sample(tap), sample(2 * LONG - 1 - tap));
        let weights = FILTERS[LONG - 1 - tap];
        [(early + late).fma(weights[0], mean), (early - late).fma(weights[1], tilt)]
    })
}

fn sinc(sample: impl Fn(usize) -> f32, at: usize, t: f32) -> f32 {
    let [before, own, after] = array::from_fn(|gap| filter(|tap| sample(at + gap + tap - LONG)));
    let means = [before[0] + after[0], before[0] - after[0]];
    let tilts = [before[1] - after[1], before[1] + after[1]];
    let terms = TERMS.iter().enumerate().map(|(d, term)| {
        tilts[d % 2].fma(term.tilt, means[d % 2].fma(term.mean, own[d % 2] * term.own))
    });
    terms.rev().reduce(|sum, term| sum.fma(t, term)).unwrap_or_default()
}

/// The sinc stretched by `step`, so that each piece covers the gap between two frames.
fn stretched_sinc(sample: impl Fn(usize) -> f32, first: u64, step: u64, out: &mut [f32]) {
    let shrink = ONE as f32 / step as f32;
    let mut gaps = [[-0.0; STRETCHED_TERMS.len()]; BLOCK + 2 * HALF];
    for (gap, moments) in (0..).zip(&mut gaps[..out.len() + 2 * HALF - 1]) {
        let start = first - HALF as u64 * step + gap * step;
        let (at, t) = split(start);
        for tap in 0..=(step >> FRAC_BITS) as usize {
            let place = (tap as f32 + 0.5 - t).fma(shrink, -0.5);
            let inside = at + tap < split(start + step).0;
            let value = if inside { sample(at + 1 + tap) * shrink } else { 0.0 };
            let (first, square) = (value * place, place * place);
            let powers = [value, first, value * square, first * square];
            for (moment, power) in moments.iter_mut().zip(powers) {
                *moment += power;
            }
            moments[4] = powers[2].fma(square, moments[4]);
            moments[5] = powers[3].fma(square, moments[5]);
        }
    }
    let mut pulses = [[0.0; 2]; BLOCK + 2 * LONG];
    for (pulses, gaps) in pulses[..out.len() + 2 * LONG - 1].iter_mut().zip(gaps.windows(3)) {
        let [before, own, after] = array::from_fn(|gap| shares(gaps[gap]));
        *pulses = array::from_fn(|filter| before[filter][0] + own[filter][1] + after[filter][2]);
    }
    for (frame, out) in out.iter_mut().enumerate() {
        *out = filter(|tap| pulses[frame + tap][0])[0] - filter(|tap| pulses[frame + tap][1])[1];
    }
}

/// What a gap with these moments adds to the mean and to the tilt of the gap after it, of itself
/// and of the gap before it.
fn shares(m: [f32; 6]) -> [[f32; 3]; 2] {
    let sums = |weights: [f32; 6]| {
        [0, 1]
            .map(|d| m[d + 4].fma(weights[d + 4], m[d + 2].fma(weights[d + 2], m[d] * weights[d])))
    };
    let own = sums(STRETCHED_TERMS.map(|term| term.own));
    let mean = sums(STRETCHED_TERMS.map(|term| term.mean));
    let tilt = sums(STRETCHED_TERMS.map(|term| term.tilt));
    [[mean[0] - mean[1], own[0], mean[0] + mean[1]], [tilt[1] - tilt[0], own[1], tilt[1] + tilt[0]]]
}

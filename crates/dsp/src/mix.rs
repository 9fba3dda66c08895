//! Applying gain ramps, adding to a bus, and interleaving the result.

pub(crate) mod sink;

use fearless_simd::{f32x4, prelude::*};

use crate::isa::dispatch;
use crate::{Isa, fused::Fused, isa::baseline};
use sink::{Add, RampGains, Sink};

/// A gain that moves in a straight line to `target`. With `remaining` frames to go (at most 2²⁴), the gain at
/// frame `i` is `fma(slope, max(remaining - i, 0), target)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ramp {
    /// The gain once the ramp has ended.
    pub target: f32,
    /// How far the gain is above `target` for each frame still to go.
    pub slope: f32,
}

impl Ramp {
    /// Turns a ramp with `remaining` frames to go towards `target`, to arrive in `frames`.
    #[inline]
    pub fn retarget(&mut self, remaining: u32, target: f32, frames: u32) {
        let now = self.target + self.slope * remaining as f32;
        *self =
            Self { target, slope: if frames == 0 { 0.0 } else { (now - target) / frames as f32 } };
    }

    /// Whether the gain is anything but zero, now or later, with `remaining` frames to go.
    #[inline]
    pub fn is_heard(self, remaining: u32) -> bool {
        self.target != 0.0 || (self.slope != 0.0 && remaining > 0)
    }

    /// The same ramp with every gain multiplied by `factor`.
    #[inline]
    pub fn scaled(self, factor: f32) -> Self {
        Self { target: self.target * factor, slope: self.slope * factor }
    }

    fn at(self, remaining: u32, frame: usize) -> f32 {
        self.slope.fma((remaining as f32 - frame as f32).max(0.0), self.target)
    }
}

/// Adds `input` times `gain` to `out`, which is no longer than `input`.
pub fn mix(isa: Isa, input: &[f32], gain: Ramp, remaining: u32, out: &mut [f32]) {
    Add { gains: [gain], remaining, out: [out] }.take_slice(isa, input);
}

/// Does [`mix`] for two outputs of one length in a single pass.
pub fn mix_pair(isa: Isa, input: &[f32], gains: [Ramp; 2], remaining: u32, out: [&mut [f32]; 2]) {
    Add { gains, remaining, out }.take_slice(isa, input);
}

/// The outputs whose gains fit in registers.
const MOST_OUTPUTS: usize = 6;

/// Does [`mix`] for any number of outputs of one length, in as few passes as it can.
#[inline]
pub fn mix_each<'a>(
    isa: Isa,
    input: &[f32],
    remaining: u32,
    mut outputs: impl Iterator<Item = (Ramp, &'a mut [f32])>,
) {
    let mut count = MOST_OUTPUTS;
    while count == MOST_OUTPUTS {
        let mut pass = Add { gains: Default::default(), remaining, out: Default::default() };
        count = 0;
        for output in outputs.by_ref().take(MOST_OUTPUTS) {
            (pass.gains[count], pass.out[count]) = output;
            count += 1;
        }
        mix_first(isa, input, &mut pass, count);
    }
}

fn mix_first(isa: Isa, input: &[f32], pass: &mut Add<MOST_OUTPUTS>, count: usize) {
    match count {
        0 => {}
        1 => pass.first::<1>().take_slice(isa, input),
        2 => pass.first::<2>().take_slice(isa, input),
        3 => pass.first::<3>().take_slice(isa, input),
        4 => pass.first::<4>().take_slice(isa, input),
        5 => pass.first::<5>().take_slice(isa, input),
        _ => pass.take_slice(isa, input),
    }
}

/// Multiplies `samples` by `gain`.
pub fn scale(isa: Isa, samples: &mut [f32], gain: Ramp, remaining: u32) {
    if let Some(level) = isa.level() {
        return dispatch!(level, simd => scale_vectors(simd, samples, gain, remaining));
    }
    for (frame, sample) in samples.iter_mut().enumerate() {
        *sample *= gain.at(remaining, frame);
    }
}

#[inline(always)]
fn scale_vectors<S: Simd>(simd: S, samples: &mut [f32], gain: Ramp, remaining: u32) {
    let mut gains = RampGains::new(simd, [gain], remaining);
    let mut vectors = samples.chunks_exact_mut(S::f32s::LEN);
    for vector in &mut vectors {
        (S::f32s::from_slice(simd, vector) * gains.next()[0]).store_slice(vector);
    }
    let [gain] = gains.next();
    for (sample, gain) in vectors.into_remainder().iter_mut().zip(gain.as_slice()) {
        *sample *= gain;
    }
}

/// Fills `out` with frames that take one sample from each of 1 to 8 `planes`.
pub fn interleave(isa: Isa, planes: &[&[f32]], out: &mut [f32]) {
    let done = match (planes, isa.level()) {
        ([mono], _) => return out.copy_from_slice(&mono[..out.len()]),
        ([left, right], Some(level)) => dispatch!(level, simd => zip(simd, left, right, out)),
        (&[a, b, c, d], Some(_)) => weave(baseline(), [a, b, c, d], out),
        (&[a, b, c, d, e, f], Some(_)) => weave(baseline(), [a, b, c, d, e, f], out),
        (&[a, b, c, d, e, f, g], Some(_)) => weave(baseline(), [a, b, c, d, e, f, g], out),
        (&[a, b, c, d, e, f, g, h], Some(_)) => weave(baseline(), [a, b, c, d, e, f, g, h], out),
        _ => 0,
    };
    for (channel, plane) in planes.iter().enumerate() {
        let frames = out[done * planes.len()..].chunks_exact_mut(planes.len());
        for (frame, &sample) in frames.zip(&plane[done..]) {
            frame[channel] = sample;
        }
    }
}

/// Interleaves whole vectors, and returns how many frames they came to.
#[inline(always)]
fn zip<S: Simd>(simd: S, left: &[f32], right: &[f32], out: &mut [f32]) -> usize {
    let lanes = S::f32s::LEN;
    let vectors = left.chunks_exact(lanes).zip(right.chunks_exact(lanes));
    for ((left, right), out) in vectors.zip(out.chunks_exact_mut(2 * lanes)) {
        let (low, high) =
            S::f32s::from_slice(simd, left).interleave(S::f32s::from_slice(simd, right));
        low.store_slice(&mut out[..lanes]);
        high.store_slice(&mut out[lanes..]);
    }
    out.len() / (2 * lanes) * lanes
}

/// The same for 4 to 8 planes, as two squares of four planes by four frames. Those may overlap.
#[inline(always)]
fn weave<S: Simd, const N: usize>(simd: S, planes: [&[f32]; N], out: &mut [f32]) -> usize {
    let (quads, _) = out.as_chunks_mut::<N>().0.as_chunks_mut::<4>();
    let planes = planes.map(|plane| &plane.as_chunks::<4>().0[..quads.len()]);
    for (quad, frames) in quads.iter_mut().enumerate() {
        for first in [0, N - 4] {
            let [a, b, c, d] =
                [0, 1, 2, 3].map(|it| f32x4::load_array(simd, planes[first + it][quad]));
            let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
            let ((w, x), (y, z)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
            for (frame, samples) in frames.iter_mut().zip([w, x, y, z]) {
                samples.store_slice(&mut frame[first..first + 4]);
            }
        }
    }
    4 * quads.len()
}

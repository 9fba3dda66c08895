//! Applying gains that glide, adding to a bus, and interleaving the result.

use crate::Isa;

/// A gain that glides to `target`. With `remaining` frames to go (at most 2²⁴), the gain at
/// frame `i` is `fma(slope, max(remaining - i, 0), target)`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ramp {
    /// The gain once the ramp has ended.
    pub target: f32,
    /// How far the gain is above `target` for each frame still to go.
    pub slope: f32,
}

impl Ramp {
    fn at(self, remaining: u32, frame: usize) -> f32 {
        self.slope.mul_add((remaining as f32 - frame as f32).max(0.0), self.target)
    }
}

/// Adds `input` times `gain` to `out`, which is no longer than `input`.
pub fn mix(_isa: Isa, input: &[f32], gain: Ramp, remaining: u32, out: &mut [f32]) {
    for (frame, out) in out.iter_mut().enumerate() {
        *out = input[frame].mul_add(gain.at(remaining, frame), *out);
    }
}

/// Does [`mix`] for two outputs of one length in a single pass.
pub fn mix_pair(isa: Isa, input: &[f32], gains: [Ramp; 2], remaining: u32, out: [&mut [f32]; 2]) {
    for (gain, out) in gains.into_iter().zip(out) {
        mix(isa, input, gain, remaining, out);
    }
}

/// Multiplies `samples` by `gain`.
pub fn scale(_isa: Isa, samples: &mut [f32], gain: Ramp, remaining: u32) {
    for (frame, sample) in samples.iter_mut().enumerate() {
        *sample *= gain.at(remaining, frame);
    }
}

/// Fills `out` with frames that take one sample from each of 1 to 8 `planes`.
pub fn interleave(_isa: Isa, planes: &[&[f32]], out: &mut [f32]) {
    for (frame, out) in out.chunks_exact_mut(planes.len()).enumerate() {
        for (out, plane) in out.iter_mut().zip(planes) {
            *out = plane[frame];
        }
    }
}

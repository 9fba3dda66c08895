//! Keeps the output within full scale.

use fearless_simd::dispatch;

use crate::biquad::level;
use crate::{BLOCK, Isa};

/// A whole period at 20 Hz, so that the gain stands still through a bass note.
const HOLD_SECONDS: f32 = 0.05;
const RELEASE_SECONDS: f64 = 0.08;

/// The release aims this much too high, so that it arrives in finite time.
const RELEASE_OVERSHOOT: f64 = 1.01;

/// A peak limiter with no latency. All channels share one gain, which falls at once and recovers
/// slowly. A signal within full scale passes untouched.
#[derive(Clone, Debug)]
pub struct Limiter {
    gain: f64,
    /// The gains that the present and the previous hold period allow.
    allowed: [f64; 2],
    held: u32,
    hold_frames: u32,
    release: f64,
}

impl Limiter {
    /// A limiter at rest.
    pub fn new(rate: u32) -> Self {
        Self {
            gain: 1.0,
            allowed: [1.0; 2],
            held: 0,
            hold_frames: (HOLD_SECONDS * rate as f32) as u32,
            release: 1.0 / (RELEASE_SECONDS * f64::from(rate)),
        }
    }

    /// Limits up to [`BLOCK`] frames in place. Samples that are not finite become 0.
    pub fn process(&mut self, isa: Isa, channels: &mut [&mut [f32]]) {
        let is_in_range = |samples: &&mut [f32]| dispatch!(level(isa), _ => peak(samples)) <= 1.0;
        if self.gain == 1.0 && channels.iter().all(is_in_range) {
            return;
        }
        dispatch!(level(isa), _ => self.limit(channels));
    }

    #[inline(always)]
    fn limit(&mut self, channels: &mut [&mut [f32]]) {
        let frames = channels.first().map_or(0, |samples| samples.len());
        let (mut peaks, mut gains) = ([0.0_f32; BLOCK], [1.0; BLOCK]);
        for samples in channels.iter_mut() {
            for (sample, peak) in samples.iter_mut().zip(&mut peaks) {
                *sample = if sample.is_finite() { *sample } else { 0.0 };
                *peak = peak.max(sample.abs());
            }
        }
        for (&peak, gain) in peaks[..frames].iter().zip(&mut gains) {
            if self.gain < 1.0 || peak > 1.0 {
                self.follow(peak);
                *gain = self.gain;
            }
        }
        for samples in channels {
            for (sample, gain) in samples.iter_mut().zip(gains) {
                *sample = (f64::from(*sample) * gain) as f32;
            }
        }
    }

    fn follow(&mut self, peak: f32) {
        if f64::from(peak) * self.allowed[0] > 1.0 {
            self.allowed[0] = 1.0 / f64::from(peak);
        }
        let target = self.allowed[0].min(self.allowed[1]);
        let released = self.gain + (target * RELEASE_OVERSHOOT - self.gain) * self.release;
        self.gain = if self.gain < target { released.min(target) } else { target };
        self.held += 1;
        if self.held >= self.hold_frames {
            (self.held, self.allowed) = (0, [1.0, self.allowed[0]]);
        }
    }
}

/// The largest magnitude, or NaN if there is one.
#[inline(always)]
pub(crate) fn peak(samples: &[f32]) -> f32 {
    // Magnitudes sort as their bits do, and an integer maximum vectorises.
    let mut most = 0;
    for sample in samples {
        most = most.max(sample.abs().to_bits());
    }
    f32::from_bits(most)
}

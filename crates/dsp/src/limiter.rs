//! Keeps the output within full scale.

use crate::biquad::level;
use crate::isa::dispatch;
use crate::{BLOCK, Isa};

/// Half a period at 20 Hz, so that the gain stands still through a bass note.
const HOLD_SECONDS: f32 = 0.025;
const RELEASE_SECONDS: f64 = 0.015;
/// The time in which an overload comes to count as sustained, and the release after one.
const SUSTAIN_SECONDS: [f64; 2] = [0.25, 0.15];

/// The release aims this much too high, so that it arrives in finite time.
const RELEASE_OVERSHOOT: f64 = 1.01;

/// A peak limiter with no latency. All channels share one gain, which falls at once. It
/// recovers quickly after a bang, and slowly after a sustained overload, so that it does not pump.
/// A signal within full scale passes untouched.
#[derive(Clone, Debug)]
pub struct Limiter {
    /// The gain is the lesser of these two.
    fast: f64,
    slow: f64,
    /// The gains that the present and the previous hold period allow.
    allowed: [f64; 2],
    held: u32,
    hold_frames: u32,
    release: f64,
    /// The rates at which `slow` falls and rises.
    sustain: [f64; 2],
}

impl Limiter {
    /// A limiter at rest.
    pub fn new(rate: u32) -> Self {
        let sustain = SUSTAIN_SECONDS.map(|seconds| 1.0 / (seconds * f64::from(rate)));
        Self { sustain, ..Self::with_times(rate, HOLD_SECONDS, RELEASE_SECONDS) }
    }

    /// Only for replaying recordings of version 1.
    pub fn version_1(rate: u32) -> Self {
        Self::with_times(rate, 0.05, 0.08)
    }

    fn with_times(rate: u32, hold: f32, release: f64) -> Self {
        Self {
            fast: 1.0,
            slow: 1.0,
            allowed: [1.0; 2],
            held: 0,
            hold_frames: (hold * rate as f32) as u32,
            release: 1.0 / (release * f64::from(rate)),
            sustain: [0.0; 2],
        }
    }

    fn gain(&self) -> f64 {
        self.fast.min(self.slow)
    }

    /// Limits up to [`BLOCK`] frames in place. Samples that are not finite become 0.
    pub fn process(&mut self, isa: Isa, channels: &mut [&mut [f32]]) {
        let is_in_range = |samples: &&mut [f32]| dispatch!(level(isa), _ => peak(samples)) <= 1.0;
        if self.gain() == 1.0 && channels.iter().all(is_in_range) {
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
            if self.gain() < 1.0 || peak > 1.0 {
                self.follow(peak);
                *gain = self.gain();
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
        let released =
            |gain: f64, rate: f64| (gain + (target * RELEASE_OVERSHOOT - gain) * rate).min(target);
        self.fast = if self.fast < target { released(self.fast, self.release) } else { target };
        self.slow = match self.slow < target {
            true => released(self.slow, self.sustain[1]),
            false => self.slow + (target - self.slow) * self.sustain[0],
        };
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

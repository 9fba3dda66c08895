//! Compressor: an automatic gain control that both sides share.

use super::fade::Fade;
use super::{CENTRE_GAIN, Processor, frames};
use crate::Isa;

const ATTACK_SECONDS: f32 = 0.01;
const RELEASE_SECONDS: f32 = 0.2;

/// Levels between these come out at full level. Beyond them the gain stays at 2 or at a half.
const QUIET: f32 = 0.5;
const LOUD: f32 = 2.0;

/// Evens out loudness: quiet sound is raised by up to 6 dB, and overloud sound lowered as much.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Compressor {
    /// When false, the sound passes unchanged.
    pub enabled: bool,
}

impl Default for Compressor {
    fn default() -> Self {
        Self { enabled: true }
    }
}

/// Applies a [`Compressor`].
#[derive(Debug)]
pub struct CompressorProcessor {
    rate: u32,
    enabled: Fade<bool>,
    /// Jumps to each peak and sinks slowly.
    peak: f32,
    /// Follows `peak` smoothly.
    level: f32,
}

impl Processor for CompressorProcessor {
    type Settings = Compressor;

    fn new(rate: u32) -> Self {
        Self { rate, enabled: Fade::new(rate, 1), peak: QUIET, level: QUIET }
    }

    fn update(&mut self, compressor: &Compressor) {
        self.enabled.set(compressor.enabled);
    }

    fn rest(&mut self) {
        self.enabled.rest();
        (self.peak, self.level) = (QUIET, QUIET);
    }

    fn memory(&self) -> usize {
        frames(2.0 * RELEASE_SECONDS, self.rate)
    }

    fn process(&mut self, _: Isa, [left, right]: [&mut [f32]; 2], _: [&mut [f32]; 2]) {
        let attack = 1.0 / (ATTACK_SECONDS * self.rate as f32);
        let release = 1.0 - 1.0 / (RELEASE_SECONDS * self.rate as f32);
        for (left, right) in left.iter_mut().zip(right) {
            let now = (left.abs().max(right.abs()) * (1.0 / CENTRE_GAIN)).clamp(QUIET, LOUD);
            let sunk = self.peak * release;
            self.peak = if now > sunk { now } else { sunk };
            self.level += (self.peak - self.level) * attack;
            self.enabled.step();
            let [gain] = self.enabled.blend(|&on| [if on { 1.0 / self.level } else { 1.0 }]);
            *left *= gain;
            *right *= gain;
        }
    }
}

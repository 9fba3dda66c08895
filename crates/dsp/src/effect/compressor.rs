//! Compressor: an automatic gain control that all planes share, so that no sound moves.

use super::crossfade::Crossfade;
use super::{OutOfMemory, Processor, Signal, apply_gains, frames, rectify};
use crate::{BLOCK, Isa};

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
    signal: Signal,
    enabled: Crossfade<bool>,
    /// Jumps to each peak and sinks slowly.
    peak: f32,
    /// Follows `peak` smoothly.
    level: f32,
}

impl Processor for CompressorProcessor {
    type Settings = Compressor;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        Ok(Self { rate, signal, enabled: Crossfade::new(rate, 1), peak: QUIET, level: QUIET })
    }

    fn update(&mut self, compressor: &Compressor) {
        self.enabled.set(compressor.enabled);
    }

    fn reset(&mut self) {
        self.enabled.finish();
        (self.peak, self.level) = (QUIET, QUIET);
    }

    fn longest_silence(&self) -> usize {
        frames(2.0 * RELEASE_SECONDS, self.rate)
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        let attack = 1.0 / (ATTACK_SECONDS * self.rate as f32);
        let release = 1.0 - 1.0 / (RELEASE_SECONDS * self.rate as f32);
        let scale = 1.0 / self.signal.gain_ahead();
        let mut gains = [0.0; BLOCK];
        let gains = &mut gains[..planes[0].len()];
        rectify(isa, &planes[..self.signal.level_planes()], gains);
        for gain in gains.iter_mut() {
            let now = (*gain * scale).clamp(QUIET, LOUD);
            let released = self.peak * release;
            self.peak = if now > released { now } else { released };
            self.level += (self.peak - self.level) * attack;
            self.enabled.step();
            [*gain] = self.enabled.blend(|&on| [if on { 1.0 / self.level } else { 1.0 }]);
        }
        apply_gains(isa, &mut planes[..self.signal.channels()], gains);
    }
}

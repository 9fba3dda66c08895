//! Ring modulator: a high-pass, then multiplication by a carrier wave.

use super::fade::Fade;
use super::oscillator::{pace, sawtooth, sine};
use super::{Processor, WIDE_GLIDE_SECONDS, frames};
use crate::Isa;
use crate::biquad::{Biquad, Shape, warp};

/// The high-pass resonates by 5.5 dB, as OpenAL Soft's does.
const HIGHPASS_DAMPING: f32 = 0.53;

const HALF_TURN: u32 = 1 << 31;

/// The wave that a [`RingModulator`] multiplies by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Carrier {
    /// One sum and one difference for each frequency in the sound.
    Sine,
    /// Sums and differences with every harmonic.
    Sawtooth,
    /// Sums and differences with the odd harmonics.
    Square,
}

/// Multiplies the sound by a wave, for tremolo or a robot's voice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RingModulator {
    /// The carrier's frequency in Hz: 0 (no modulation) to 8,000.
    pub frequency: f32,
    /// The cutoff of the high-pass before modulation, in Hz: 0 to 24,000.
    pub highpass_cutoff: f32,
    /// The carrier's shape.
    pub waveform: Carrier,
}

impl Default for RingModulator {
    fn default() -> Self {
        Self { frequency: 440.0, highpass_cutoff: 800.0, waveform: Carrier::Sine }
    }
}

/// Applies a [`RingModulator`].
#[derive(Debug)]
pub struct RingModulatorProcessor {
    rate: u32,
    highpass: [Biquad; 2],
    /// The wave, which is `None` at 0 Hz where the sound passes, and its step of phase.
    carrier: Fade<(Option<Carrier>, u32)>,
    phase: u32,
}

impl Processor for RingModulatorProcessor {
    type Settings = RingModulator;

    fn new(rate: u32) -> Self {
        Self { rate, highpass: Default::default(), carrier: Fade::new(rate, 1), phase: 0 }
    }

    fn update(&mut self, ring: &RingModulator) {
        let pace = pace(ring.frequency.min(0.47 * self.rate as f32), self.rate);
        self.carrier.set(((pace > 0).then_some(ring.waveform), pace));
        let cutoff = warp(ring.highpass_cutoff.max(5.0), self.rate);
        for filter in &mut self.highpass {
            let shape = Shape::new(cutoff, HIGHPASS_DAMPING, [0.0, 0.0, 1.0]);
            filter.glide_within(shape, WIDE_GLIDE_SECONDS * self.rate as f32);
        }
    }

    fn rest(&mut self) {
        self.carrier.rest();
        self.highpass.iter_mut().for_each(Biquad::rest);
    }

    fn memory(&self) -> usize {
        frames(0.02, self.rate)
    }

    fn process(&mut self, isa: Isa, [left, right]: [&mut [f32]; 2], _: [&mut [f32]; 2]) {
        self.highpass[0].process(isa, left);
        self.highpass[1].process(isa, right);
        for (left, right) in left.iter_mut().zip(right) {
            self.carrier.step();
            let phase = self.phase;
            let [pace] = self.carrier.blend(|&(_, pace)| [pace as f32]);
            let width = sawtooth(pace as u32);
            let [gain] = self.carrier.blend(
                #[inline(always)]
                |(carrier, _)| match carrier {
                    None => [1.0],
                    Some(Carrier::Sine) => [sine(phase)],
                    Some(Carrier::Sawtooth) => [soft_sawtooth(phase, width)],
                    Some(Carrier::Square) => {
                        [soft_sawtooth(phase, width) - soft_sawtooth(phase ^ HALF_TURN, width)]
                    }
                },
            );
            self.phase = phase.wrapping_add(pace as u32);
            *left *= gain;
            *right *= gain;
        }
    }
}

/// A sawtooth whose jump is rounded over a frame each way, which takes out most of its aliasing.
/// It rises by `width` in a frame.
#[inline(always)]
fn soft_sawtooth(phase: u32, width: f32) -> f32 {
    let ramp = sawtooth(phase);
    let to_jump = 1.0 - ramp.abs();
    if to_jump >= width {
        return ramp;
    }
    let nearness = 1.0 - to_jump / width;
    ramp - (nearness * nearness).copysign(ramp)
}

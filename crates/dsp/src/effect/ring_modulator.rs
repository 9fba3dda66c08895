//! Ring modulator: a high-pass, then multiplication by a carrier wave.

use super::crossfade::Crossfade;
use super::oscillator::{phase_step, sawtooth, sine};
use super::{
    FILTER_SWEEP_SECONDS, OutOfMemory, Processor, Signal, apply_gains, frames, try_filled,
};
use crate::biquad::{Biquad, Shape, level, warp};
use crate::isa::dispatch;
use crate::{BLOCK, Isa};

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
    highpass: Box<[Biquad]>,
    /// The wave, which is `None` at 0 Hz where the sound passes, and its step of phase.
    carrier: Crossfade<(Option<Carrier>, u32)>,
    phase: u32,
}

impl Processor for RingModulatorProcessor {
    type Settings = RingModulator;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        let highpass = try_filled(signal.channels(), Biquad::new(signal == Signal::Version1))?;
        Ok(Self { rate, highpass, carrier: Crossfade::new(rate, 1), phase: 0 })
    }

    fn update(&mut self, ring: &RingModulator) {
        let phase_step = phase_step(ring.frequency.min(0.47 * self.rate as f32), self.rate);
        self.carrier.set(((phase_step > 0).then_some(ring.waveform), phase_step));
        let cutoff = warp(ring.highpass_cutoff.max(5.0), self.rate);
        for filter in &mut self.highpass {
            let shape = Shape::new(cutoff, HIGHPASS_DAMPING, [0.0, 0.0, 1.0]);
            filter.ramp_within(shape, FILTER_SWEEP_SECONDS * self.rate as f32);
        }
    }

    fn reset(&mut self) {
        self.carrier.finish();
        self.highpass.iter_mut().for_each(Biquad::reset);
    }

    fn longest_silence(&self) -> usize {
        frames(0.02, self.rate)
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        let mut gains = [0.0; BLOCK];
        let gains = &mut gains[..planes[0].len()];
        dispatch!(level(isa), _ => self.oscillate(gains));
        for (filter, plane) in self.highpass.iter_mut().zip(planes.iter_mut()) {
            filter.process(isa, plane);
        }
        apply_gains(isa, &mut planes[..self.highpass.len()], gains);
    }
}

impl RingModulatorProcessor {
    #[inline(always)]
    fn oscillate(&mut self, gains: &mut [f32]) {
        let mut gains = gains.iter_mut();
        while !self.carrier.is_steady()
            && let Some(gain) = gains.next()
        {
            self.carrier.step();
            let [step] = self.carrier.blend(|&(_, step)| [step as f32]);
            [*gain] = self.carrier.blend(|&(carrier, _)| [wave(carrier, self.phase, step as u32)]);
            self.phase = self.phase.wrapping_add(step as u32);
        }
        let (carrier, step) = self.carrier.to;
        // Rounded as it is during a fade.
        let (mut phase, step) = (self.phase, step as f32 as u32);
        for gain in gains {
            *gain = wave(carrier, phase, step);
            phase = phase.wrapping_add(step);
        }
        self.phase = phase;
    }
}

#[inline(always)]
fn wave(carrier: Option<Carrier>, phase: u32, step: u32) -> f32 {
    let width = sawtooth(step);
    match carrier {
        None => 1.0,
        Some(Carrier::Sine) => sine(phase),
        Some(Carrier::Sawtooth) => soft_sawtooth(phase, width),
        Some(Carrier::Square) => {
            soft_sawtooth(phase, width) - soft_sawtooth(phase ^ HALF_TURN, width)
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

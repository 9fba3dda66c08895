//! Frequency shifter: single-sideband modulation, with no latency.

mod hilbert;

use fearless_simd::{f32x4, prelude::*};

use super::crossfade::Crossfade;
use super::lanes::{Halves, LANES};
use super::oscillator::{cosine, phase_step, sine};
use super::{OutOfMemory, Processor, Signal, frames};
use crate::biquad::level;
use crate::isa::dispatch;
use crate::{BLOCK, Isa};
use hilbert::Hilbert;

/// Brings the effect to OpenAL Soft's level.
const GAIN: f32 = 0.72;

/// Which way a [`FrequencyShifter`] moves one side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ShiftDirection {
    /// Lower. What would fall below 0 Hz is reflected.
    #[default]
    Down,
    /// Higher.
    Up,
    /// Not at all.
    Off,
}

/// Moves every frequency by the same number of hertz, which makes harmonic sounds metallic.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrequencyShifter {
    /// The shift in Hz: 0 to 24,000.
    pub frequency: f32,
    /// Which way the left side moves.
    pub left_direction: ShiftDirection,
    /// Which way the right side moves.
    pub right_direction: ShiftDirection,
}

/// Applies a [`FrequencyShifter`].
#[derive(Debug)]
pub struct FrequencyShifterProcessor {
    rate: u32,
    halves: Halves,
    filters: [Hilbert; 2],
    directions: Crossfade<[ShiftDirection; 2]>,
    lagging: [[[f32; LANES]; BLOCK]; 2],
    /// The sides share a phase, so that they are in step whenever they move the same way.
    phase: u32,
    phase_step: Crossfade<u32>,
}

impl Processor for FrequencyShifterProcessor {
    type Settings = FrequencyShifter;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        let filter = Hilbert::new(rate);
        Ok(Self {
            rate,
            halves: Halves::new(&signal),
            filters: [filter.clone(), filter],
            directions: Crossfade::new(rate, 1),
            lagging: [[[0.0; LANES]; BLOCK]; 2],
            phase: 0,
            phase_step: Crossfade::new(rate, 1),
        })
    }

    fn update(&mut self, shifter: &FrequencyShifter) {
        self.phase_step.set(phase_step(shifter.frequency.min(0.5 * self.rate as f32), self.rate));
        self.directions.set([shifter.left_direction, shifter.right_direction]);
    }

    fn reset(&mut self) {
        self.filters.iter_mut().for_each(Hilbert::reset);
        self.directions.finish();
        self.phase_step.finish();
        self.phase = 0;
    }

    fn longest_silence(&self) -> usize {
        frames(0.02, self.rate)
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        let frames = planes[0].len();
        dispatch!(level(isa), simd => self.halves.split(simd, planes));
        for (side, filter) in self.filters.iter_mut().enumerate() {
            let leading = &mut self.halves.sides[side].frames[..frames];
            filter.process(isa, leading, &mut self.lagging[side]);
        }
        dispatch!(level(isa), simd => {
            self.modulate(simd, frames);
            self.halves.join(simd, planes);
        });
    }
}

impl FrequencyShifterProcessor {
    #[inline(always)]
    fn modulate<S: Simd>(&mut self, simd: S, frames: usize) {
        let mut phases = [0; BLOCK];
        for phase in &mut phases[..frames] {
            self.phase_step.step();
            let [step] = self.phase_step.blend(|&step| [step as f32]);
            (*phase, self.phase) = (self.phase, self.phase.wrapping_add(step as u32));
        }
        let (mut cosines, mut sines) = ([0.0; BLOCK], [0.0; BLOCK]);
        for ((cos, sin), &phase) in cosines.iter_mut().zip(&mut sines).zip(&phases[..frames]) {
            (*cos, *sin) = (GAIN * cosine(phase), GAIN * sine(phase));
        }
        for (frame, (&cos, &sin)) in cosines[..frames].iter().zip(&sines).enumerate() {
            self.directions.step();
            for (side, lanes) in self.halves.sides.iter_mut().enumerate() {
                let [leading, lagging] = self.directions.blend(
                    #[inline(always)]
                    |directions| match directions[side] {
                        ShiftDirection::Down => [cos, sin],
                        ShiftDirection::Up => [cos, -sin],
                        ShiftDirection::Off => [GAIN, 0.0],
                    },
                );
                let shifted = f32x4::load_array(simd, lanes.frames[frame]) * leading
                    + f32x4::load_array(simd, self.lagging[side][frame]) * lagging;
                lanes.frames[frame] = shifted.to_array();
            }
        }
    }
}

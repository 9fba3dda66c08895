//! A delay network with its design, and the rules that keep its tail steady when that changes.

use fearless_simd::Simd;

use super::LATE;
use super::chunk::CHUNK;
use super::design::{Design, LONGEST_LOOP, LONGEST_TAP};
use super::interpolated::Interpolated;
use super::loops::Loops;
use super::network::{Block, Network, Scratch};
use crate::effect::crossfade::Crossfade;
use crate::effect::{OutOfMemory, frames};
use crate::mul_add::MulAdd;

/// A tail below this, before its output gain, is over. That is -126 dB in the default room.
const INAUDIBLE: f32 = 1e-5;

/// How far an input gain may go from 1, either way.
const INPUT_GAIN_RANGE: f32 = 32.0;

/// The seconds over which a peak is remembered, to bridge the gaps between echoes.
const PEAK_SECONDS: f32 = 0.1;

/// A reverb tank: the delay lines that hold the sound of one room.
#[derive(Debug)]
pub(super) struct Tank {
    network: Network,
    design: Crossfade<Design>,
    /// The gains at the input while the tank is fed.
    input_gains: [f32; 2],
    /// The recent peak, before the output gain.
    peak: f32,
    peak_decay: f32,
    /// Frames until every line holds only what is inaudible.
    ringing: usize,
    longest_delay: usize,
}

impl Tank {
    pub fn new(rate: u32, sides: usize, version_1: bool) -> Result<Self, OutOfMemory> {
        Ok(Self {
            network: Network::new(rate, sides, version_1)?,
            design: Crossfade::new(rate, CHUNK),
            input_gains: [1.0; 2],
            peak: 0.0,
            peak_decay: 1.0 - CHUNK as f32 / (PEAK_SECONDS * rate as f32),
            ringing: 0,
            longest_delay: frames(LONGEST_TAP + LONGEST_LOOP, rate),
        })
    }

    pub fn longest_delay(&self) -> usize {
        self.longest_delay
    }

    pub fn is_ringing(&self) -> bool {
        self.ringing > 0
    }

    /// Roughly how loud the tail is.
    pub fn loudness(&self) -> f32 {
        let gain = self.latest().levels[LATE] / self.input_gains[LATE];
        if self.is_ringing() { self.peak * gain } else { -1.0 }
    }

    /// The design that the tank has, or is on its way to.
    pub fn latest(&self) -> &Design {
        self.design.latest()
    }

    pub fn clear(&mut self) {
        self.network.clear();
        self.ringing = 0;
    }

    /// Takes `design` at once, which suits a tank that is not ringing.
    pub fn start(&mut self, design: &Design) {
        (self.input_gains, self.peak) = ([1.0; 2], 0.0);
        self.design.set(design.clone());
        self.design.finish();
    }

    /// Fades to `design`. Its levels apply to the sound in the tank too.
    pub fn adjust(&mut self, design: &Design) {
        self.design.set(design.with_input_gains(self.input_gains));
    }

    /// Fades to `design`. Its levels apply only to new sound, so the tail neither swells nor dips.
    pub fn change_room(&mut self, design: &Design) {
        let levels = self.latest().levels.into_iter().zip(design.levels);
        for (gain, (old, new)) in self.input_gains.iter_mut().zip(levels) {
            if new != old {
                *gain = (*gain * (new / old)).clamp(1.0 / INPUT_GAIN_RANGE, INPUT_GAIN_RANGE);
            }
        }
        self.adjust(design);
    }

    /// Fades the input out, and leaves the tail to ring on.
    pub fn close_input(&mut self) {
        self.design.set(Design { input_gains: [0.0; 2], ..self.latest().clone() });
    }

    /// Starts on `design` with the input shut, and fades that in.
    pub fn open_input(&mut self, design: &Design) {
        self.start(&Design { input_gains: [0.0; 2], ..design.clone() });
        self.adjust(design);
    }

    /// Takes the first `chunks` of `block` through the network. A tank that `adds` its output is
    /// not fed, and stops once it has rung out.
    #[inline(always)]
    pub fn run<S: Simd, M: MulAdd>(
        &mut self,
        simd: S,
        mut block: Block,
        chunks: usize,
        scratch: &mut Scratch,
    ) {
        while block.start < chunks && (self.is_ringing() || !block.adds) {
            self.design.step();
            let mut count = (chunks - block.start).min(self.longest_run());
            if block.adds {
                count = count.min(self.ringing.div_ceil(CHUNK));
            }
            let now = Interpolated::<S, M>::new(simd, &self.design, count);
            for &peak in &self.network.run(&now, &mut block, scratch)[..count] {
                if peak > INAUDIBLE {
                    self.ringing = self.longest_delay;
                }
                self.ringing = self.ringing.saturating_sub(CHUNK);
                self.peak = peak.max(self.peak * self.peak_decay).max(INAUDIBLE);
            }
            (1..count).for_each(|_| self.design.step());
            block.start += count;
        }
    }

    /// The most chunks, from the design's present step on, that can make one run.
    fn longest_run(&self) -> usize {
        let most = self.network.room().min(Loops::longest_run(&self.design.to));
        match self.design.steps_left() {
            0 => most,
            steps => most.min(steps).min(Loops::longest_run(&self.design.from)),
        }
    }
}

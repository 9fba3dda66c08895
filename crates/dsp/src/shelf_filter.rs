//! The low- and high-frequency filter on each path of a voice.

use std::f32::consts::SQRT_2;

use crate::Isa;
use crate::biquad::{Biquad, Shape, warp};

const LOW_REFERENCE_HZ: f32 = 250.0;
const HIGH_REFERENCE_HZ: f32 = 5000.0;

/// A shelf cannot reach zero, so gains stop at -60 dB.
const LEAST_GAIN: f32 = 0.001;

/// Two shelves, whose gains (0 to 1) hold at 250 Hz and 5 kHz and are squared far beyond.
#[derive(Clone, Debug)]
pub struct ShelfFilter {
    low: Biquad,
    high: Biquad,
    rate: u32,
    gains: [f32; 2],
}

impl Default for ShelfFilter {
    fn default() -> Self {
        Self::new()
    }
}

impl ShelfFilter {
    /// A transparent filter.
    pub fn new() -> Self {
        Self { low: Biquad::default(), high: Biquad::default(), rate: 0, gains: [1.0; 2] }
    }

    /// Forgets the past and takes the gains at once.
    pub fn reset(&mut self, rate: u32, low: f32, high: f32) {
        self.set(rate, low, high);
        self.low.reset();
        self.high.reset();
    }

    /// Moves to new gains within 12 ms, without a click.
    pub fn set(&mut self, rate: u32, low: f32, high: f32) {
        if (rate, [low, high]) != (self.rate, self.gains) {
            (self.rate, self.gains) = (rate, [low, high]);
            self.low.ramp_to(low_shelf(LOW_REFERENCE_HZ, low, rate), rate);
            self.high.ramp_to(high_shelf(HIGH_REFERENCE_HZ, high, rate), rate);
        }
    }

    /// Whether [`process`](Self::process) would do nothing, and so may be skipped.
    pub fn is_transparent(&self) -> bool {
        self.low.is_transparent() && self.high.is_transparent()
    }

    /// Filters `samples` in place.
    pub fn process(&mut self, isa: Isa, samples: &mut [f32]) {
        self.low.process(isa, samples);
        self.high.process(isa, samples);
    }
}

/// The shelf that applies `gain` at `hz` and leaves high frequencies alone.
pub(crate) fn low_shelf(hz: f32, gain: f32, rate: u32) -> Shape {
    Shape::low_shelf(warp(hz, rate), SQRT_2, gain.max(LEAST_GAIN))
}

/// The shelf that applies `gain` at `hz` and leaves low frequencies alone.
pub(crate) fn high_shelf(hz: f32, gain: f32, rate: u32) -> Shape {
    Shape::high_shelf(warp(hz, rate), SQRT_2, gain.max(LEAST_GAIN))
}

//! The low- and high-frequency filter on each path of a voice.

use std::f32::consts::SQRT_2;

use crate::Isa;
use crate::biquad::{Biquad, Shape, warp};

const REFERENCES_HZ: [f32; 2] = [250.0, 5000.0];

/// A shelf cannot reach zero, so gains stop at -60 dB.
const LEAST_GAIN: f32 = 0.001;

/// Two shelves, whose gains (0 to 1) hold at 250 Hz and 5 kHz and are squared far beyond.
#[derive(Clone, Debug, PartialEq)]
pub struct ShelfFilter {
    gains: [f32; 2],
    rate: u32,
    /// The warped reference frequencies at that rate.
    cutoffs: [f32; 2],
    low: Biquad,
    high: Biquad,
}

impl Default for ShelfFilter {
    fn default() -> Self {
        Self::new()
    }
}

impl ShelfFilter {
    /// A transparent filter.
    pub fn new() -> Self {
        Self::for_version(false)
    }

    /// The same, for replaying recordings of version 1 if `version_1`.
    pub fn for_version(version_1: bool) -> Self {
        let (low, high) = (Biquad::new(version_1), Biquad::new(version_1));
        Self { gains: [1.0; 2], rate: 0, cutoffs: [0.0; 2], low, high }
    }

    /// Forgets the past and takes the gains at once.
    pub fn reset(&mut self, rate: u32, low: f32, high: f32) {
        self.set(rate, low, high);
        self.low.reset();
        self.high.reset();
    }

    /// Moves to new gains within 12 ms, without a click.
    #[inline]
    pub fn set(&mut self, rate: u32, low: f32, high: f32) {
        let is_new_rate = rate != self.rate;
        if is_new_rate {
            (self.rate, self.cutoffs) = (rate, REFERENCES_HZ.map(|hz| warp(hz, rate)));
        }
        if is_new_rate || low != self.gains[0] {
            self.low.ramp_to(Shape::low_shelf(self.cutoffs[0], SQRT_2, low.max(LEAST_GAIN)), rate);
        }
        if is_new_rate || high != self.gains[1] {
            self.high
                .ramp_to(Shape::high_shelf(self.cutoffs[1], SQRT_2, high.max(LEAST_GAIN)), rate);
        }
        self.gains = [low, high];
    }

    /// Whether [`process`](Self::process) would do nothing, and so may be skipped.
    #[inline]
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

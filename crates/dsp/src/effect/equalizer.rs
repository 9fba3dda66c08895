//! Equalizer: two shelves and two peaks on each plane.

use super::{FILTER_SWEEP_SECONDS, OutOfMemory, Processor, Signal, frames, try_filled};
use crate::Isa;
use crate::biquad::{Biquad, Shape, warp};

/// How steep the shelves are, where 1 is the steepest that does not overshoot.
const SHELF_SLOPE: f32 = 0.75;

/// Four bands of tone control. Each gain is an amplitude factor from 0.126 to 7.943 (±18 dB).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Equalizer {
    /// The gain well below `low_cutoff`.
    pub low_gain: f32,
    /// The middle of the low shelf's slope, in Hz: 50 to 800.
    pub low_cutoff: f32,
    /// The gain at `mid1_center`.
    pub mid1_gain: f32,
    /// The middle of the lower peak, in Hz: 200 to 3,000.
    pub mid1_center: f32,
    /// The width of the lower peak, in octaves: 0.01 to 1.
    pub mid1_width: f32,
    /// The gain at `mid2_center`.
    pub mid2_gain: f32,
    /// The middle of the upper peak, in Hz: 1,000 to 8,000.
    pub mid2_center: f32,
    /// The width of the upper peak, in octaves: 0.01 to 1.
    pub mid2_width: f32,
    /// The gain well above `high_cutoff`.
    pub high_gain: f32,
    /// The middle of the high shelf's slope, in Hz: 4,000 to 16,000.
    pub high_cutoff: f32,
}

impl Default for Equalizer {
    fn default() -> Self {
        Self {
            low_gain: 1.0,
            low_cutoff: 200.0,
            mid1_gain: 1.0,
            mid1_center: 500.0,
            mid1_width: 1.0,
            mid2_gain: 1.0,
            mid2_center: 3000.0,
            mid2_width: 1.0,
            high_gain: 1.0,
            high_cutoff: 6000.0,
        }
    }
}

/// Applies an [`Equalizer`].
#[derive(Debug)]
pub struct EqualizerProcessor {
    rate: u32,
    bands: Box<[[Biquad; 4]]>,
}

impl Processor for EqualizerProcessor {
    type Settings = Equalizer;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        let bands = std::array::from_fn(|_| Biquad::new(signal == Signal::Version1));
        Ok(Self { rate, bands: try_filled(signal.channels(), bands)? })
    }

    fn update(&mut self, eq: &Equalizer) {
        let at = |hz| warp(hz, self.rate);
        let damping = |gain: f32| ((gain + 1.0 / gain) * (1.0 / SHELF_SLOPE - 1.0) + 2.0).sqrt();
        let (low, high) = (eq.low_gain.sqrt(), eq.high_gain.sqrt());
        let shapes = [
            Shape::low_shelf(at(eq.low_cutoff), damping(low), low),
            Shape::peak(at(eq.mid1_center), eq.mid1_width, eq.mid1_gain),
            Shape::peak(at(eq.mid2_center), eq.mid2_width, eq.mid2_gain),
            Shape::high_shelf(at(eq.high_cutoff), damping(high), high),
        ];
        for bands in &mut self.bands {
            for (band, shape) in bands.iter_mut().zip(shapes) {
                band.ramp_within(shape, FILTER_SWEEP_SECONDS * self.rate as f32);
            }
        }
    }

    fn reset(&mut self) {
        self.bands.as_flattened_mut().iter_mut().for_each(Biquad::reset);
    }

    fn longest_silence(&self) -> usize {
        frames(0.02, self.rate)
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        for (bands, samples) in self.bands.iter_mut().zip(planes) {
            for band in bands {
                band.process(isa, samples);
            }
        }
    }
}

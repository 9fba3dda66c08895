//! The low-pass and high-pass filter of a bus.

use std::f32::consts::SQRT_2;

use crate::Isa;
use crate::biquad::{Biquad, Shape, warp};

/// Two second-order Butterworth filters, each 3 dB down at its cutoff. It starts out transparent.
#[derive(Clone, Debug, Default)]
pub struct CutoffFilter {
    /// The low-pass and the high-pass, each with its latest cutoff.
    stages: [(Biquad, Option<f32>); 2],
}

impl CutoffFilter {
    /// Moves to new cutoffs in Hz within 12 ms, without a click.
    pub fn set(&mut self, rate: u32, low_pass: Option<f32>, high_pass: Option<f32>) {
        let wanted = [(low_pass, [1.0, 0.0, 0.0]), (high_pass, [0.0, 0.0, 1.0])];
        for ((biquad, latest), (cutoff, gains)) in self.stages.iter_mut().zip(wanted) {
            // One that is switched off opens where it is, with no sweep.
            *latest = cutoff.or(*latest);
            if let Some(hz) = *latest {
                let gains = if cutoff.is_some() { gains } else { [1.0; 3] };
                biquad.ramp_to(Shape::new(warp(hz, rate), SQRT_2, gains), rate);
            }
        }
    }

    /// Forgets the past, and takes the cutoffs at once.
    pub fn reset(&mut self) {
        self.stages.iter_mut().for_each(|(biquad, _)| biquad.reset());
    }

    /// Filters `samples` in place.
    pub fn process(&mut self, isa: Isa, samples: &mut [f32]) {
        self.stages.iter_mut().for_each(|(biquad, _)| biquad.process(isa, samples));
    }
}

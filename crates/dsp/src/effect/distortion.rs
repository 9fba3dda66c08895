//! Distortion: a low-pass, a soft clipper and a band-pass, oversampled against aliasing.

use super::fade::Fade;
use super::{Processor, WIDE_GLIDE_SECONDS, frames};
use crate::biquad::{Biquad, Shape, warp};
use crate::{BLOCK, Isa};

const OVERSAMPLING: usize = 4;

// The clipper's ceiling, the make-up gain and the low-pass's resonance set the character and the
// level. They are fitted to OpenAL Soft's output, which games are mixed for.
const CEILING: f32 = 1.19;
const MAKE_UP: f32 = 0.93;
const LOWPASS_DAMPING: f32 = 0.53;

/// The dampings of a fourth-order Butterworth low-pass.
const BUTTERWORTH: [f32; 2] = [1.847_759, 0.765_367];

/// The sound of an overdriven amplifier.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distortion {
    /// How hard the sound is clipped: 0 to 1.
    pub edge: f32,
    /// The gain after clipping: 0.01 to 1.
    pub gain: f32,
    /// The cutoff of the low-pass before clipping, in Hz: 80 to 24,000.
    pub lowpass_cutoff: f32,
    /// The middle of the band kept after clipping, in Hz: 80 to 24,000.
    pub eq_center: f32,
    /// The width of that band, in Hz: 80 to 24,000.
    pub eq_bandwidth: f32,
}

impl Default for Distortion {
    fn default() -> Self {
        Self {
            edge: 0.2,
            gain: 0.05,
            lowpass_cutoff: 8000.0,
            eq_center: 3600.0,
            eq_bandwidth: 3600.0,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Clipper {
    /// The gain of small signals.
    drive: f32,
    squash: f32,
    gain: f32,
}

impl Clipper {
    #[inline(always)]
    fn apply(&self, sample: f32) -> f32 {
        self.gain * (self.drive * sample / (1.0 + self.squash * sample.abs()))
    }
}

#[derive(Debug)]
struct Side {
    before: Biquad,
    clipper: Fade<Clipper>,
    after: [Biquad; 3],
}

/// Applies a [`Distortion`].
#[derive(Debug)]
pub struct DistortionProcessor {
    rate: u32,
    sides: [Side; 2],
    oversampled: Box<[[f32; OVERSAMPLING]]>,
}

impl Processor for DistortionProcessor {
    type Settings = Distortion;

    fn new(rate: u32) -> Self {
        let side = |()| Side {
            before: Biquad::default(),
            clipper: Fade::new(rate, 1),
            after: Default::default(),
        };
        let oversampled = vec![[0.0; OVERSAMPLING]; BLOCK].into();
        Self { rate, sides: [(); 2].map(side), oversampled }
    }

    fn update(&mut self, settings: &Distortion) {
        let fast = self.rate * OVERSAMPLING as u32;
        let bend = libm::sinf(settings.edge * std::f32::consts::FRAC_PI_2).min(0.99);
        let stage = (1.0 + bend) / (1.0 - bend);
        let drive = stage * stage * stage;
        let clipper =
            Clipper { drive, squash: (drive - 1.0) / CEILING, gain: settings.gain * MAKE_UP };
        let lowpass = |hz, damping| Shape::new(warp(hz, fast), damping, [1.0, 0.0, 0.0]);
        let width =
            2.0 * libm::sinhf(0.517 * (settings.eq_bandwidth / settings.eq_center).min(10.0));
        let after = [
            Shape::new(warp(settings.eq_center, fast), width, [0.0, 1.0, 0.0]),
            lowpass(0.42 * self.rate as f32, BUTTERWORTH[0]),
            lowpass(0.42 * self.rate as f32, BUTTERWORTH[1]),
        ];
        let glide = WIDE_GLIDE_SECONDS * fast as f32;
        for side in &mut self.sides {
            side.before.glide_within(lowpass(settings.lowpass_cutoff, LOWPASS_DAMPING), glide);
            side.clipper.set(clipper.clone());
            for (filter, shape) in side.after.iter_mut().zip(after) {
                filter.glide_within(shape, glide);
            }
        }
    }

    fn rest(&mut self) {
        for side in &mut self.sides {
            side.before.rest();
            side.clipper.rest();
            side.after.iter_mut().for_each(Biquad::rest);
        }
    }

    fn memory(&self) -> usize {
        frames(0.02, self.rate)
    }

    fn process(&mut self, isa: Isa, front: [&mut [f32]; 2], _: [&mut [f32]; 2]) {
        for (side, samples) in self.sides.iter_mut().zip(front) {
            let fast = &mut self.oversampled[..samples.len()];
            for (group, &sample) in fast.iter_mut().zip(&*samples) {
                *group = [sample; OVERSAMPLING];
            }
            side.before.process(isa, fast.as_flattened_mut());
            for group in fast.iter_mut() {
                side.clipper.step();
                *group = side.clipper.blend(|clipper| group.map(|sample| clipper.apply(sample)));
            }
            for filter in &mut side.after {
                filter.process(isa, fast.as_flattened_mut());
            }
            for (sample, group) in samples.iter_mut().zip(fast) {
                *sample = group[OVERSAMPLING - 1];
            }
        }
    }
}

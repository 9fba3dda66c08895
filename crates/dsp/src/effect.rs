//! The effects: for each, its settings and the processor that applies them.
//!
//! Settings must be within their documented ranges; the caller checks that.

mod chorus;
mod compressor;
mod delay;
mod distortion;
mod echo;
mod equalizer;
mod fade;
mod gate;
mod oscillator;
mod reverb;
mod ring_modulator;

pub use chorus::{Chorus, Flanger, Sweep};
pub use compressor::Compressor;
pub use distortion::Distortion;
pub use echo::Echo;
pub use equalizer::Equalizer;
pub use reverb::{EaxReverb, Reverb};
pub use ring_modulator::{Carrier, RingModulator};
#[doc(hidden)]
pub use {
    chorus::ChorusProcessor, compressor::CompressorProcessor, distortion::DistortionProcessor,
    echo::EchoProcessor, equalizer::EqualizerProcessor, gate::Gate, reverb::ReverbProcessor,
    ring_modulator::RingModulatorProcessor,
};

use crate::Isa;
use crate::biquad::TINY;

/// Signals are held within this, which leaves room for any gain before infinity.
const HUGE: f32 = 1e12;

/// The gain in each input channel of a source straight ahead.
const CENTRE_GAIN: f32 = 0.5957;

/// For a resonant filter that can cross many octaves, which chirps if it is done quickly.
const WIDE_GLIDE_SECONDS: f32 = 0.04;

/// A running effect. Only `new` allocates, and the output has the same bits at any block size.
#[doc(hidden)]
pub trait Processor: Send {
    /// What can be adjusted.
    type Settings
    where
        Self: Sized;

    /// Makes room for any settings at `rate`. Call `update` and `rest` before `process`.
    fn new(rate: u32) -> Self
    where
        Self: Sized;

    /// Moves to `settings` without a click.
    fn update(&mut self, settings: &Self::Settings)
    where
        Self: Sized;

    /// Forgets all past input and takes the latest settings at once.
    fn rest(&mut self);

    /// The most frames for which the effect can be silent and still remember its input.
    fn memory(&self) -> usize;

    /// Replaces the input in `front` with the output, for up to [`BLOCK`](crate::BLOCK) frames.
    /// Each pair is left, then right. `rear` arrives silent.
    fn process(&mut self, isa: Isa, front: [&mut [f32]; 2], rear: [&mut [f32]; 2]);
}

/// Makes a sample safe to feed back: neither denormal, nor huge, nor NaN.
#[inline(always)]
fn tame(sample: f32) -> f32 {
    if sample.abs() >= TINY { sample.clamp(-HUGE, HUGE) } else { 0.0 }
}

/// The nearest whole number of frames.
fn frames(seconds: f32, rate: u32) -> usize {
    (seconds * rate as f32 + 0.5) as usize
}

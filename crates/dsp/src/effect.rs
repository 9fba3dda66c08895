//! The effects: for each, its settings and the processor that applies them.
//!
//! Settings must be within their documented ranges; the caller checks that.

mod chorus;
mod compressor;
mod crossfade;
mod delay;
mod distortion;
mod echo;
mod equalizer;
mod field_adapter;
mod idle;
mod lanes;
mod memory;
mod oscillator;
mod reverb;
mod ring_modulator;
mod signal;

pub use chorus::{Chorus, Flanger, Sweep};
pub use compressor::Compressor;
pub use distortion::Distortion;
pub use echo::Echo;
pub use equalizer::Equalizer;
pub use reverb::{EaxReverb, Reverb};
pub use ring_modulator::{Carrier, RingModulator};
#[doc(hidden)]
pub use {
    chorus::ChorusProcessor,
    compressor::CompressorProcessor,
    distortion::DistortionProcessor,
    echo::EchoProcessor,
    equalizer::EqualizerProcessor,
    field_adapter::FieldAdapter,
    idle::IdleBypass,
    memory::{OutOfMemory, try_boxed, try_filled},
    reverb::ReverbProcessor,
    ring_modulator::RingModulatorProcessor,
    signal::{FIELD_PLANES, MAX_PLANES, Signal, Speakers},
};

use fearless_simd::{dispatch, prelude::*};

use crate::Isa;
use crate::biquad::{TINY, level};

/// Signals are held within this, which leaves room for any gain before infinity.
const HUGE: f32 = 1e12;

/// The gain in each stereo channel of a source straight ahead.
const CENTRE_GAIN: f32 = 0.5957;

/// For a resonant filter that can cross many octaves, which chirps if it is done quickly.
const FILTER_SWEEP_SECONDS: f32 = 0.04;

/// A running effect. Only `new` allocates, and the output has the same bits at any block size.
#[doc(hidden)]
pub trait Processor: Send {
    /// What can be adjusted.
    type Settings
    where
        Self: Sized;

    /// Makes room for any settings at `rate`. Call `update` and `reset` before `process`.
    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory>
    where
        Self: Sized;

    /// Moves to `settings` without a click.
    fn update(&mut self, settings: &Self::Settings)
    where
        Self: Sized;

    /// Forgets all past input and takes the latest settings at once.
    fn reset(&mut self);

    /// The most frames for which the effect can be silent and still remember its input.
    fn longest_silence(&self) -> usize;

    /// Replaces the input in the [planes of its signal](Signal::planes) with the output, for up to
    /// [`BLOCK`](crate::BLOCK) frames.
    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]);
}

/// Makes a sample safe to feed back: neither denormal, nor huge, nor NaN.
#[inline(always)]
fn sanitize(sample: f32) -> f32 {
    if sample.abs() >= TINY { sample.clamp(-HUGE, HUGE) } else { 0.0 }
}

/// [`sanitize`] for each lane.
#[inline(always)]
fn sanitize_lanes<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, samples: V) -> V {
    samples.abs().simd_ge(TINY).select(samples.max(-HUGE).min(HUGE), V::splat(simd, 0.0))
}

/// Raises each of `levels` to the largest magnitude in its frame.
fn rectify(isa: Isa, planes: &[&mut [f32]], levels: &mut [f32]) {
    dispatch!(level(isa), _ => {
        for plane in planes {
            for (level, sample) in levels.iter_mut().zip(plane.iter()) {
                *level = level.max(sample.abs());
            }
        }
    });
}

/// Multiplies each frame by its own gain.
fn apply_gains(isa: Isa, planes: &mut [&mut [f32]], gains: &[f32]) {
    dispatch!(level(isa), _ => {
        for plane in planes {
            for (sample, gain) in plane.iter_mut().zip(gains) {
                *sample *= gain;
            }
        }
    });
}

/// The nearest whole number of frames.
fn frames(seconds: f32, rate: u32) -> usize {
    (seconds * rate as f32 + 0.5) as usize
}

//! The effects: for each, its settings and the processor that applies them.
//!
//! Settings must be within their documented ranges; the caller checks that.

mod autowah;
mod chorus;
mod compressor;
mod convolution;
mod crossfade;
mod dedicated;
mod delay;
mod distortion;
mod echo;
mod equalizer;
mod field_adapter;
mod frequency_shifter;
mod idle;
mod lanes;
mod memory;
mod oscillator;
mod pitch_shifter;
mod reverb;
mod ring_modulator;
mod samples;
mod signal;
mod vocal_morpher;

pub use autowah::Autowah;
pub use chorus::{Chorus, Flanger, Sweep};
pub use compressor::Compressor;
pub use convolution::Convolution;
pub use dedicated::{Dialogue, LowFrequency};
pub use distortion::Distortion;
pub use echo::Echo;
pub use equalizer::Equalizer;
pub use frequency_shifter::{FrequencyShifter, ShiftDirection};
pub use pitch_shifter::PitchShifter;
pub use reverb::{EaxReverb, Reverb};
pub use ring_modulator::{Carrier, RingModulator};
pub use vocal_morpher::{Morph, Phoneme, VocalMorpher};
#[doc(hidden)]
pub use {
    autowah::AutowahProcessor,
    chorus::ChorusProcessor,
    compressor::CompressorProcessor,
    convolution::{ConvolutionProcessor, ImpulseResponse},
    dedicated::{Dedicated, DedicatedProcessor},
    distortion::DistortionProcessor,
    echo::EchoProcessor,
    equalizer::EqualizerProcessor,
    field_adapter::FieldAdapter,
    frequency_shifter::FrequencyShifterProcessor,
    idle::IdleBypass,
    memory::{OutOfMemory, try_boxed, try_filled},
    pitch_shifter::PitchShifterProcessor,
    reverb::ReverbProcessor,
    ring_modulator::RingModulatorProcessor,
    signal::{FIELD_PLANES, MAX_PLANES, Signal, Speakers},
    vocal_morpher::VocalMorpherProcessor,
};

use crate::Isa;
use samples::{apply_gains, flush, rectify, sanitize, sanitize_lanes, weighted_sum};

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

/// The nearest whole number of frames.
fn frames(seconds: f32, rate: u32) -> usize {
    (seconds * rate as f32 + 0.5) as usize
}

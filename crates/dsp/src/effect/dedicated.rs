//! The dedicated effects, which send everything to one speaker.

use super::crossfade::Crossfade;
use super::signal::MAX_PLANES;
use super::{OutOfMemory, Processor, Signal, sanitize, weighted_sum};
use crate::{BLOCK, Isa};

/// Plays the sound on the centre speaker wherever its source is, or else from straight ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dialogue {
    /// Any amplitude factor that is finite and not negative.
    pub gain: f32,
}

impl Default for Dialogue {
    fn default() -> Self {
        Self { gain: 1.0 }
    }
}

/// Plays the sound on the subwoofer, unfiltered. An output without one is silent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LowFrequency {
    /// Any amplitude factor that is finite and not negative.
    pub gain: f32,
}

impl Default for LowFrequency {
    fn default() -> Self {
        Self { gain: 1.0 }
    }
}

/// Either dedicated effect.
#[derive(Clone, Copy, Debug)]
pub struct Dedicated {
    gain: f32,
    /// That of its speaker.
    azimuth: Option<f32>,
}

impl From<Dialogue> for Dedicated {
    fn from(Dialogue { gain }: Dialogue) -> Self {
        Self { gain, azimuth: Some(0.0) }
    }
}

impl From<LowFrequency> for Dedicated {
    fn from(LowFrequency { gain }: LowFrequency) -> Self {
        Self { gain, azimuth: None }
    }
}

/// Applies a [`Dialogue`] or a [`LowFrequency`]. A field has no speakers, so there either comes
/// from straight ahead, and the caller routes its W plane.
#[derive(Debug)]
pub struct DedicatedProcessor {
    signal: Signal,
    gain: Crossfade<f32>,
    /// Each plane's gain into the mono sum, and out of it.
    inputs: [f32; MAX_PLANES],
    outputs: [f32; MAX_PLANES],
}

impl Processor for DedicatedProcessor {
    type Settings = Dedicated;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        let inputs = signal.speakers().map_or(only(0), |speakers| speakers.mono_gains());
        Ok(Self { signal, gain: Crossfade::new(rate, 1), inputs, outputs: [0.0; MAX_PLANES] })
    }

    fn update(&mut self, &Dedicated { gain, azimuth }: &Dedicated) {
        self.gain.set(gain);
        self.outputs = match self.signal.speakers() {
            None => [1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0],
            Some(speakers) => match speakers.azimuths().iter().position(|&it| it == azimuth) {
                Some(speaker) => only(speaker),
                None if azimuth.is_some() => speakers.decoder().map(|[w, _, _, x]| w + x),
                None => [0.0; MAX_PLANES],
            },
        };
    }

    fn reset(&mut self) {
        self.gain.finish();
    }

    fn longest_silence(&self) -> usize {
        0
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        let mut mono = [0.0; BLOCK];
        let mono = &mut mono[..planes[0].len()];
        weighted_sum(isa, planes, &self.inputs, mono);
        for sample in mono.iter_mut() {
            self.gain.step();
            *sample = sanitize(*sample * self.gain.blend(|&gain| [gain])[0]);
        }
        for (plane, gain) in planes.iter_mut().zip(self.outputs) {
            weighted_sum(isa, &[&*mono], &[gain], plane);
        }
    }
}

fn only(plane: usize) -> [f32; MAX_PLANES] {
    std::array::from_fn(|index| f32::from(index == plane))
}

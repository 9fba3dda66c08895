//! Reverb: sparse early reflections, then a dense tail from a feedback delay network.
//!
//! The network works on chunks of 16 frames, one vector each, on a grid of its own. The chunk of
//! latency that this costs is taken out of the delays that the settings ask for.

mod chunk;
mod design;
mod line;
mod moment;
mod network;
mod presets;
mod settings;

use fearless_simd::{Simd, dispatch};

use super::fade::Fade;
use super::{Processor, frames};
use crate::biquad::{Biquad, level};
use crate::shelf_filter::{bass, treble};
use crate::{BLOCK, Isa};
use design::Design;
use network::Network;
pub use settings::{EaxReverb, Reverb};

/// Frames in a chunk.
const CHUNK: usize = 16;

/// Delay lines side by side in each stage. It equals [`CHUNK`], so that a chunk can be turned to
/// put one line in each lane.
const LINES: usize = 16;

/// Applies an [`EaxReverb`], or a [`Reverb`] converted to one.
#[derive(Debug)]
pub struct ReverbProcessor {
    rate: u32,
    /// For each side, the bass and treble shelves of the whole input.
    tone: [[Biquad; 2]; 2],
    /// The same for the tail alone, to keep its level apart from each band's decay time.
    late_tone: [[Biquad; 2]; 2],
    late_input: [[f32; BLOCK]; 2],
    design: Fade<Design>,
    network: Network,
    /// The chunk being gathered: early left and right, late left and right.
    input: [[f32; CHUNK]; 4],
    /// The answer to the chunk before.
    output: [[f32; CHUNK]; 4],
    gathered: usize,
}

impl Processor for ReverbProcessor {
    type Settings = EaxReverb;

    fn new(rate: u32) -> Self {
        Self {
            rate,
            tone: Default::default(),
            late_tone: Default::default(),
            late_input: [[0.0; BLOCK]; 2],
            design: Fade::new(rate, CHUNK),
            network: Network::new(rate),
            input: Default::default(),
            output: Default::default(),
            gathered: 0,
        }
    }

    fn update(&mut self, reverb: &EaxReverb) {
        let rate = self.rate;
        let design = Design::new(reverb, rate);
        for (sides, [low, high]) in [
            (&mut self.tone, [reverb.gain_lf, reverb.gain_hf]),
            (&mut self.late_tone, design.late_tone),
        ] {
            for [low_shelf, high_shelf] in sides {
                low_shelf.glide(bass(reverb.lf_reference, low, rate), rate);
                high_shelf.glide(treble(reverb.hf_reference, high, rate), rate);
            }
        }
        self.design.set(design);
    }

    fn rest(&mut self) {
        self.tone.iter_mut().chain(&mut self.late_tone).flatten().for_each(Biquad::rest);
        self.design.rest();
        self.network.clear();
        self.output = Default::default();
        self.gathered = 0;
    }

    fn memory(&self) -> usize {
        frames(design::LONGEST_TAP + design::LONGEST_LOOP, self.rate)
    }

    fn process(&mut self, isa: Isa, mut front: [&mut [f32]; 2], rear: [&mut [f32]; 2]) {
        for (side, samples) in front.iter_mut().enumerate() {
            self.tone[side].iter_mut().for_each(|shelf| shelf.process(isa, samples));
            let late = &mut self.late_input[side][..samples.len()];
            late.copy_from_slice(samples);
            self.late_tone[side].iter_mut().for_each(|shelf| shelf.process(isa, late));
        }
        let ([left, right], [rear_left, rear_right]) = (front, rear);
        let channels = [left, right, rear_left, rear_right];
        dispatch!(level(isa), simd => self.run(simd, channels));
    }
}

impl ReverbProcessor {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, mut channels: [&mut [f32]; 4]) {
        let mut start = 0;
        while start < channels[0].len() {
            let count = (CHUNK - self.gathered).min(channels[0].len() - start);
            // Spelt out so that the usual case copies whole vectors rather than calling memcpy.
            if count == CHUNK {
                self.exchange(&mut channels, start, 0, CHUNK);
            } else {
                self.exchange(&mut channels, start, self.gathered, count);
            }
            start += count;
            self.gathered = (self.gathered + count) % CHUNK;
            if self.gathered == 0 {
                self.design.step();
                self.network.run(simd, &self.design, &self.input, &mut self.output);
            }
        }
    }

    /// Trades `count` frames of the block, from `start`, with the chunk, from `at`.
    #[inline(always)]
    fn exchange(&mut self, channels: &mut [&mut [f32]; 4], start: usize, at: usize, count: usize) {
        for (side, late) in self.late_input.iter().enumerate() {
            self.input[side][at..][..count].copy_from_slice(&channels[side][start..][..count]);
            self.input[2 + side][at..][..count].copy_from_slice(&late[start..][..count]);
        }
        for (channel, output) in channels.iter_mut().zip(&self.output) {
            channel[start..][..count].copy_from_slice(&output[at..][..count]);
        }
    }
}

//! Reverb: sparse early reflections, then a dense tail from a feedback delay network.
//!
//! The network works on chunks of 16 frames, one vector each, on a grid of its own. The chunk of
//! latency that this costs is taken out of the delays that the settings ask for.
//!
//! There are two networks, so that the tail of one room can ring on while the next is entered.

mod chunk;
mod decay;
mod design;
mod interpolated;
mod line;
mod network;
mod pan;
mod presets;
mod settings;
mod tank;

use fearless_simd::{dispatch, prelude::*};

use super::{OutOfMemory, Processor, Signal, try_boxed};
use crate::biquad::{Biquad, level};
use crate::shelf_filter::{high_shelf, low_shelf};
use crate::{BLOCK, Isa};
use chunk::Chunk;
use design::Design;
use network::Input;
pub use settings::{EaxReverb, Reverb};
use tank::Tank;

/// Frames in a chunk.
const CHUNK: usize = 16;

/// Delay lines side by side in each stage. It equals [`CHUNK`], so that a chunk can be turned to
/// put one line in each lane.
const LINES: usize = 16;

/// Indices of the reflections and the tail.
const EARLY: usize = 0;
const LATE: usize = 1;

/// The filters before the networks.
#[derive(Debug)]
struct InputFilters {
    /// The bass and treble shelves of the whole input.
    tone: [Biquad; 2],
    /// The same for the tail alone, to keep its level apart from each band's decay time.
    late_tone: [Biquad; 2],
    late: [f32; BLOCK],
}

/// Applies an [`EaxReverb`], or a [`Reverb`] converted to one, to the W plane of a field or to
/// [mid and side](Signal::MidSide).
#[derive(Debug)]
pub struct ReverbProcessor {
    rate: u32,
    /// Version 1 has one tank, which takes every change as it comes.
    version_1: bool,
    sides: Box<[InputFilters]>,
    /// The first is fed. The other rings on with an earlier room, or is idle.
    tanks: Box<[Tank]>,
    settings: EaxReverb,
    design: Design,
    /// The chunk being gathered.
    input: Input,
    /// The output for the chunk before.
    output: [[f32; CHUNK]; 4],
    gathered: usize,
}

impl Processor for ReverbProcessor {
    type Settings = EaxReverb;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        let version_1 = signal == Signal::Version1;
        let sides = if version_1 || signal == Signal::MidSide { 2 } else { 1 };
        let tanks = if version_1 { 1 } else { 2 };
        let (tone, late) = (<[Biquad; 2]>::default, [0.0; BLOCK]);
        Ok(Self {
            rate,
            version_1,
            sides: try_boxed(sides, |_| {
                Ok(InputFilters { tone: tone(), late_tone: tone(), late })
            })?,
            tanks: try_boxed(tanks, |_| Tank::new(rate, sides, version_1))?,
            settings: EaxReverb::GENERIC,
            design: Design::default(),
            input: Default::default(),
            output: Default::default(),
            gathered: 0,
        })
    }

    fn update(&mut self, reverb: &EaxReverb) {
        let rate = self.rate;
        self.design = Design::new(reverb, rate, self.version_1);
        for side in &mut self.sides {
            for ([low_filter, high_filter], [low, high]) in [
                (&mut side.tone, [reverb.gain_lf, reverb.gain_hf]),
                (&mut side.late_tone, self.design.late_tone),
            ] {
                low_filter.ramp_to(low_shelf(reverb.lf_reference, low, rate), rate);
                high_filter.ramp_to(high_shelf(reverb.hf_reference, high, rate), rate);
            }
        }
        if self.version_1 || is_same_room(&self.settings, reverb) {
            self.tanks[0].adjust(&self.design);
        } else {
            self.change_room();
        }
        self.settings = *reverb;
    }

    fn reset(&mut self) {
        for side in &mut self.sides {
            side.tone.iter_mut().chain(&mut side.late_tone).for_each(Biquad::reset);
        }
        // Clearing takes as long as several blocks do, so a tank that has rung out is spared it.
        self.tanks.iter_mut().filter(|it| self.version_1 || it.is_ringing()).for_each(Tank::clear);
        self.tanks[0].start(&self.design);
        self.output = Default::default();
        self.gathered = 0;
    }

    fn longest_silence(&self) -> usize {
        self.tanks[0].longest_delay()
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        for (side, samples) in self.sides.iter_mut().zip(planes.iter_mut()) {
            side.tone.iter_mut().for_each(|shelf| shelf.process(isa, samples));
            let late = &mut side.late[..samples.len()];
            late.copy_from_slice(samples);
            side.late_tone.iter_mut().for_each(|shelf| shelf.process(isa, late));
        }
        dispatch!(level(isa), simd => self.run(simd, planes));
    }
}

/// Whether the two differ only in what games change as the listener moves about outside a room:
/// the gains and directions of its reflections and its tail.
fn is_same_room(old: &EaxReverb, new: &EaxReverb) -> bool {
    let EaxReverb { reflections_gain, reflections_pan, late_reverb_gain, late_reverb_pan, .. } =
        *new;
    EaxReverb { reflections_gain, reflections_pan, late_reverb_gain, late_reverb_pan, ..*old }
        == *new
}

impl ReverbProcessor {
    /// Gives the design to a tank that has nearly that room already, or else to the quieter one.
    fn change_room(&mut self) {
        let ([fed, spare], design) = (&mut *self.tanks, &self.design) else { return };
        let suits = |tank: &Tank| tank.is_ringing() && tank.latest().is_close_to(design, self.rate);
        if !fed.is_ringing() {
            fed.start(design);
        } else if suits(fed) || !suits(spare) && fed.loudness() <= spare.loudness() {
            fed.change_room(design);
        } else {
            fed.close_input();
            if spare.is_ringing() {
                spare.change_room(design)
            } else {
                spare.open_input(design)
            }
            std::mem::swap(fed, spare);
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, planes: &mut [&mut [f32]]) {
        let mut start = 0;
        while start < planes[0].len() {
            let count = (CHUNK - self.gathered).min(planes[0].len() - start);
            // Spelt out so that the usual case copies whole vectors rather than calling memcpy.
            if count == CHUNK {
                self.exchange(planes, start, 0, CHUNK);
            } else {
                self.exchange(planes, start, self.gathered, count);
            }
            start += count;
            self.gathered = (self.gathered + count) % CHUNK;
            if self.gathered == 0 {
                self.run_tanks(simd);
            }
        }
    }

    #[inline(always)]
    fn run_tanks<S: Simd>(&mut self, simd: S) {
        if self.sides.len() == 2 && !self.version_1 {
            let [mid, side] = self.input.each_mut().map(|parts| parts.as_flattened_mut());
            for (mid, side) in mid.iter_mut().zip(side) {
                (*mid, *side) = (*mid + *side, *mid - *side);
            }
        }
        for (index, tank) in self.tanks.iter_mut().enumerate() {
            if index > 0 && !tank.is_ringing() {
                break;
            }
            for (output, mut plane) in self.output.iter_mut().zip(tank.run(simd, &self.input)) {
                if index > 0 {
                    plane += Chunk::load_array_ref(simd, output);
                }
                plane.store_array(output);
            }
        }
    }

    /// Trades `count` frames of the block, from `start`, with the chunk, from `at`.
    #[inline(always)]
    fn exchange(&mut self, planes: &mut [&mut [f32]], start: usize, at: usize, count: usize) {
        for ((input, side), plane) in self.input.iter_mut().zip(&self.sides).zip(planes.iter()) {
            input[EARLY][at..][..count].copy_from_slice(&plane[start..][..count]);
            input[LATE][at..][..count].copy_from_slice(&side.late[start..][..count]);
        }
        for (plane, output) in planes.iter_mut().zip(&self.output) {
            plane[start..][..count].copy_from_slice(&output[at..][..count]);
        }
    }
}

//! Reverb: sparse early reflections, then a dense tail from a feedback delay network.
//!
//! The network works on whole chunks of 16 frames, on a grid of its own. The chunk of latency that
//! this costs is taken out of the delays that the settings ask for.
//!
//! There are two networks, so that the tail of one room can ring on while the next is entered.

mod chunk;
mod decay;
mod design;
mod interpolated;
mod line;
mod loops;
mod mixing;
mod network;
mod pan;
mod presets;
mod settings;
mod tank;

use fearless_simd::prelude::*;

use super::{OutOfMemory, Processor, Signal, try_boxed};
use crate::biquad::Biquad;
use crate::isa::{baseline, dispatch};
use crate::mul_add::{Emulated, MulAdd, Native, Unfused};
use crate::shelf_filter::{high_shelf, low_shelf};
use crate::{BLOCK, Isa};
use chunk::{Aligned, CHUNK, Frames};
use design::Design;
use network::{Block, Scratch};
pub use settings::{EaxReverb, Reverb};
use tank::Tank;

/// Delay lines side by side in each stage. It equals [`CHUNK`], so that one type of vector holds a
/// chunk of one line or a frame of all.
const LINES: usize = 16;

/// Indices of the reflections and the tail.
const EARLY: usize = 0;
const LATE: usize = 1;

/// A block of one signal, and the chunk that reaches into it from the block before.
type Buffer = Aligned<[Frames; BLOCK / CHUNK + 1]>;

/// The filters before the networks.
#[derive(Debug)]
struct InputFilters {
    /// The bass and treble shelves of the whole input.
    tone: [Biquad; 2],
    /// The same for the tail alone, to keep its level apart from each band's decay time.
    late_tone: [Biquad; 2],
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
    /// For the reflections and for the tail, of each side. It starts with `gathered` frames.
    input: [[Buffer; 2]; 2],
    /// It starts with the output for the last whole chunk.
    output: [Buffer; 4],
    gathered: usize,
    scratch: Scratch,
}

impl Processor for ReverbProcessor {
    type Settings = EaxReverb;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        let version_1 = signal == Signal::Version1;
        let sides = if version_1 || signal == Signal::MidSide { 2 } else { 1 };
        let tanks = if version_1 { 1 } else { 2 };
        let shelves = || [Biquad::new(version_1), Biquad::new(version_1)];
        let silence = Aligned([[0.0; CHUNK]; _]);
        Ok(Self {
            rate,
            version_1,
            sides: try_boxed(sides, |_| {
                Ok(InputFilters { tone: shelves(), late_tone: shelves() })
            })?,
            tanks: try_boxed(tanks, |_| Tank::new(rate, sides, version_1))?,
            settings: EaxReverb::GENERIC,
            design: Design::default(),
            input: [[silence; 2]; 2],
            output: [silence; 4],
            gathered: 0,
            scratch: Scratch::default(),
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
        self.output.iter_mut().for_each(|plane| plane.0[0] = [0.0; CHUNK]);
        self.gathered = 0;
    }

    fn longest_silence(&self) -> usize {
        self.tanks[0].longest_delay()
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        let frames = self.gathered..self.gathered + planes[0].len();
        for ((side, input), samples) in self.sides.iter_mut().zip(&mut self.input).zip(&*planes) {
            let [early, late] =
                input.each_mut().map(|it| &mut it.0.as_flattened_mut()[frames.clone()]);
            early.copy_from_slice(samples);
            side.tone.iter_mut().for_each(|shelf| shelf.process(isa, early));
            late.copy_from_slice(early);
            side.late_tone.iter_mut().for_each(|shelf| shelf.process(isa, late));
        }
        let chunks = frames.end / CHUNK;
        match isa.level() {
            _ if self.version_1 => self.run_on_baseline::<Unfused>(chunks),
            Some(level) => dispatch!(level, simd => self.run::<_, Native>(simd, chunks)),
            None => self.run_on_baseline::<Emulated>(chunks),
        }
        for (plane, output) in planes.iter_mut().zip(&self.output) {
            plane.copy_from_slice(&output.0.as_flattened()[frames.clone()]);
        }
        for buffer in self.input.as_flattened_mut().iter_mut().chain(&mut self.output) {
            buffer.0[0] = buffer.0[chunks];
        }
        self.gathered = frames.end % CHUNK;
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

    #[inline(never)]
    fn run_on_baseline<M: MulAdd>(&mut self, chunks: usize) {
        self.run::<_, M>(baseline(), chunks);
    }

    /// Turns the first `chunks` of the input into output.
    #[inline(always)]
    fn run<S: Simd, M: MulAdd>(&mut self, simd: S, chunks: usize) {
        if self.sides.len() == 2 && !self.version_1 {
            let [mids, sides] = &mut self.input;
            for (mid, side) in mids.iter_mut().zip(sides) {
                let [mid, side] = [mid, side].map(|it| it.0[..chunks].as_flattened_mut());
                for (mid, side) in mid.iter_mut().zip(side) {
                    (*mid, *side) = (*mid + *side, *mid - *side);
                }
            }
        }
        for (index, tank) in self.tanks.iter_mut().enumerate() {
            let (input, output) = (&self.input, &mut self.output);
            let block = Block { input, output, start: 0, adds: index > 0 };
            tank.run::<S, M>(simd, block, chunks, &mut self.scratch);
        }
    }
}

//! Chorus and flanger: a swept delay on each side. They differ only in how long it is.

use std::ops::Range;

use fearless_simd::{f32x4, f32x8, prelude::*};

use super::crossfade::Crossfade;
use super::delay::{Delay, cubic};
use super::lanes::{Halves, LANES};
use super::oscillator::{phase_of, phase_step, sine, triangle};
use super::{OutOfMemory, Processor, Signal, frames, sanitize_lanes};
use crate::biquad::level;
use crate::isa::dispatch;
use crate::{BLOCK, Isa};

/// The longest mean delay at full depth.
const LONGEST_SECONDS: f32 = 2.0 * 0.016;

/// Brings the chorus to OpenAL Soft's level.
const GAIN: f32 = 0.9;

/// Version 1 only: how much of each delayed side goes to its own side and to the other.
const VERSION_1_MIX: [f32; 2] = [0.68, 0.25];

/// The wave that sweeps the delay of a [`Chorus`] or [`Flanger`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sweep {
    /// The pitch glides up and down.
    Sine,
    /// The pitch alternates between sharp and flat.
    #[default]
    Triangle,
}

/// Slightly detuned copies, which make one voice sound like several.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chorus {
    /// The shape of the sweep.
    pub waveform: Sweep,
    /// Degrees by which the right sweep leads the left: -180 to 180.
    pub phase: i32,
    /// Sweeps per second: 0 to 10.
    pub rate: f32,
    /// How far the delay swings, as a share of `delay`: 0 to 1.
    pub depth: f32,
    /// The share of the output that is delayed again: -1 to 1.
    pub feedback: f32,
    /// The mean delay in seconds: 0 to 0.016.
    pub delay: f32,
}

impl Default for Chorus {
    fn default() -> Self {
        let waveform = Sweep::Triangle;
        Self { waveform, phase: 90, rate: 1.1, depth: 0.1, feedback: 0.25, delay: 0.016 }
    }
}

/// A very short swept delay, which whooshes when mixed with the direct sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flanger {
    /// The shape of the sweep.
    pub waveform: Sweep,
    /// Degrees by which the right sweep leads the left: -180 to 180.
    pub phase: i32,
    /// Sweeps per second: 0 to 10.
    pub rate: f32,
    /// How far the delay swings, as a share of `delay`: 0 to 1.
    pub depth: f32,
    /// The share of the output that is delayed again: -1 to 1.
    pub feedback: f32,
    /// The mean delay in seconds: 0 to 0.004.
    pub delay: f32,
}

impl Default for Flanger {
    fn default() -> Self {
        let waveform = Sweep::Triangle;
        Self { waveform, phase: 0, rate: 0.27, depth: 1.0, feedback: -0.5, delay: 0.002 }
    }
}

impl From<Flanger> for Chorus {
    fn from(Flanger { waveform, phase, rate, depth, feedback, delay }: Flanger) -> Self {
        Self { waveform, phase, rate, depth, feedback, delay }
    }
}

type Line = Delay<[f32; LANES]>;

#[derive(Clone, Debug, Default, PartialEq)]
struct Taps {
    waveform: Sweep,
    /// The phase by which each side leads.
    leads: [u32; 2],
    mean_frames: f32,
    depth_frames: f32,
    feedback: f32,
}

impl Taps {
    #[inline(always)]
    fn delay(&self, side: usize, phase: u32) -> f32 {
        let phase = phase.wrapping_add(self.leads[side]);
        let wave = match self.waveform {
            Sweep::Sine => sine(phase),
            Sweep::Triangle => triangle(phase),
        };
        (self.mean_frames + self.depth_frames * wave).max(2.0)
    }
}

/// Reads between frames, at a `delay` of at least 2.
#[inline(always)]
fn read<S: Simd>(simd: S, line: &Line, delay: f32) -> f32x4<S> {
    let whole = delay as i32;
    let mut points = [f32x4::splat(simd, 0.0); 4];
    for (index, point) in points.iter_mut().enumerate() {
        *point = f32x4::load_array(simd, line.get(whole as usize + index - 1));
    }
    cubic(points, f32x4::splat(simd, delay - whole as f32))
}

#[inline(always)]
fn both<S: Simd>(simd: S, left: [f32; 4], right: [f32; 4]) -> f32x8<S> {
    f32x4::load_array(simd, left).combine(f32x4::load_array(simd, right))
}

/// Applies a [`Chorus`], or a [`Flanger`] converted to one.
#[derive(Debug)]
pub struct ChorusProcessor {
    rate: u32,
    version_1: bool,
    taps: Crossfade<Taps>,
    halves: Halves,
    lines: [Line; 2],
    phase: u32,
    phase_step: u32,
}

impl Processor for ChorusProcessor {
    type Settings = Chorus;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        let line = || Delay::new(frames(LONGEST_SECONDS, rate));
        Ok(Self {
            rate,
            version_1: signal == Signal::Version1,
            taps: Crossfade::new(rate, 1),
            halves: Halves::new(&signal),
            lines: [line()?, line()?],
            phase: 0,
            phase_step: 0,
        })
    }

    fn update(&mut self, chorus: &Chorus) {
        let mean_frames = chorus.delay * self.rate as f32;
        self.phase_step = phase_step(chorus.rate, self.rate);
        self.taps.set(Taps {
            waveform: chorus.waveform,
            leads: [0, phase_of(f64::from(chorus.phase) / 360.0)],
            mean_frames,
            depth_frames: mean_frames * chorus.depth,
            feedback: chorus.feedback,
        });
    }

    fn reset(&mut self) {
        self.taps.finish();
        self.lines.iter_mut().for_each(Delay::clear);
    }

    fn longest_silence(&self) -> usize {
        frames(LONGEST_SECONDS, self.rate)
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        dispatch!(level(isa), simd => self.run(simd, planes));
        if let (true, [left, right, ..]) = (self.version_1, planes) {
            let [near, far] = VERSION_1_MIX;
            for (left, right) in left.iter_mut().zip(right.iter_mut()) {
                (*left, *right) = (near * *left + far * *right, near * *right + far * *left);
            }
        }
    }
}

impl ChorusProcessor {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, planes: &mut [&mut [f32]]) {
        let frames = planes[0].len();
        self.halves.split(simd, planes);
        let mut frame = 0;
        while frame < frames && !self.taps.is_steady() {
            self.taps.step();
            let [feedback] = self.taps.blend(|taps| [taps.feedback]);
            for side in 0..2 {
                let line = &self.lines[side];
                let mut delayed = read(simd, line, self.taps.to.delay(side, self.phase));
                if let Some(weight) = self.taps.eased_weight() {
                    let old = read(simd, line, self.taps.from.delay(side, self.phase));
                    delayed = delayed * (1.0 - weight) + old * weight;
                }
                self.feed_back(side, frame, delayed, feedback);
            }
            self.phase = self.phase.wrapping_add(self.phase_step);
            frame += 1;
        }
        self.run_steady(simd, frame..frames);
        self.halves.join(simd, planes);
    }

    /// The same for settings that stand still, with both sides in one vector.
    #[inline(always)]
    fn run_steady<S: Simd>(&mut self, simd: S, frames: Range<usize>) {
        // Working out the sweep first lets it be vectorised over time.
        let (mut wholes, mut shares) = ([[0; BLOCK]; 2], [[0.0; BLOCK]; 2]);
        for side in 0..2 {
            let mut phase = self.phase;
            for (whole, share) in
                wholes[side][frames.clone()].iter_mut().zip(&mut shares[side][frames.clone()])
            {
                let delay = self.taps.to.delay(side, phase);
                // Adding 2²³ leaves a whole number in the low bits.
                *whole = (delay.floor() + 8_388_608.0).to_bits() & 0x7f_ffff;
                *share = delay - delay.floor();
                phase = phase.wrapping_add(self.phase_step);
            }
        }
        self.phase = self.phase.wrapping_add(self.phase_step.wrapping_mul(frames.len() as u32));
        let (feedback, gain) = (self.taps.to.feedback, if self.version_1 { 1.0 } else { GAIN });
        let [mut left, mut right] = self.lines.each_mut().map(Delay::cursor);
        let [left_frames, right_frames] = self.halves.sides.each_mut().map(|it| &mut it.frames);
        for frame in frames {
            let mut points = [f32x8::splat(simd, 0.0); 4];
            for (index, point) in points.iter_mut().enumerate() {
                let delays = [0, 1].map(|side| wholes[side][frame] as usize + index - 1);
                *point = both(simd, left.get(delays[0]), right.get(delays[1]));
            }
            let delayed = cubic(points, both(simd, [shares[0][frame]; 4], [shares[1][frame]; 4]));
            let input = both(simd, left_frames[frame], right_frames[frame]) + delayed * feedback;
            let (to_left, to_right) = simd.split_f32x8(sanitize_lanes(simd, input));
            left.push(to_left.to_array());
            right.push(to_right.to_array());
            let (to_left, to_right) = simd.split_f32x8(delayed * gain);
            (left_frames[frame], right_frames[frame]) = (to_left.to_array(), to_right.to_array());
        }
    }

    /// Replaces a frame of input with `delayed`, and pushes their mix into the line.
    #[inline(always)]
    fn feed_back<S: Simd>(&mut self, side: usize, frame: usize, delayed: f32x4<S>, feedback: f32) {
        let frame = &mut self.halves.sides[side].frames[frame];
        let input = f32x4::load_array(delayed.simd, *frame) + delayed * feedback;
        self.lines[side].push(sanitize_lanes(delayed.simd, input).to_array());
        (delayed * if self.version_1 { 1.0 } else { GAIN }).store_array(frame);
    }
}

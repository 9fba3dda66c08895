//! Chorus and flanger: a swept delay on each side. They differ only in how long it is.

use super::delay::Delay;
use super::fade::Fade;
use super::oscillator::{pace, sine, triangle, turns};
use super::{Processor, frames};
use crate::Isa;

/// The longest mean delay at full depth.
const LONGEST_SECONDS: f32 = 2.0 * 0.016;

/// How much of each delayed side goes to its own side and to the other.
const NEAR: f32 = 0.68;
const FAR: f32 = 0.25;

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

#[derive(Clone, Debug, Default, PartialEq)]
struct Taps {
    waveform: Sweep,
    right_lead: u32,
    mean_frames: f32,
    swing_frames: f32,
    feedback: f32,
}

impl Taps {
    #[inline(always)]
    fn read(&self, line: &Delay, phase: u32) -> f32 {
        let wave = match self.waveform {
            Sweep::Sine => sine(phase),
            Sweep::Triangle => triangle(phase),
        };
        line.interpolate((self.mean_frames + self.swing_frames * wave).max(2.0))
    }
}

/// Applies a [`Chorus`], or a [`Flanger`] converted to one.
#[derive(Debug)]
pub struct ChorusProcessor {
    rate: u32,
    taps: Fade<Taps>,
    lines: [Delay; 2],
    phase: u32,
    pace: u32,
}

impl Processor for ChorusProcessor {
    type Settings = Chorus;

    fn new(rate: u32) -> Self {
        let lines = [(); 2].map(|()| Delay::new(frames(LONGEST_SECONDS, rate)));
        Self { rate, taps: Fade::new(rate, 1), lines, phase: 0, pace: 0 }
    }

    fn update(&mut self, chorus: &Chorus) {
        let mean_frames = chorus.delay * self.rate as f32;
        self.pace = pace(chorus.rate, self.rate);
        self.taps.set(Taps {
            waveform: chorus.waveform,
            right_lead: turns(f64::from(chorus.phase) / 360.0),
            mean_frames,
            swing_frames: mean_frames * chorus.depth,
            feedback: chorus.feedback,
        });
    }

    fn rest(&mut self) {
        self.taps.rest();
        self.lines.iter_mut().for_each(Delay::clear);
    }

    fn memory(&self) -> usize {
        frames(LONGEST_SECONDS, self.rate)
    }

    fn process(&mut self, _: Isa, [left, right]: [&mut [f32]; 2], _: [&mut [f32]; 2]) {
        for (left, right) in left.iter_mut().zip(right) {
            self.taps.step();
            let [late_left, late_right, feedback] = self.taps.blend(
                #[inline(always)]
                |taps| {
                    let right = taps.read(&self.lines[1], self.phase.wrapping_add(taps.right_lead));
                    [taps.read(&self.lines[0], self.phase), right, taps.feedback]
                },
            );
            self.phase = self.phase.wrapping_add(self.pace);
            self.lines[0].push(*left + feedback * late_left);
            self.lines[1].push(*right + feedback * late_right);
            *left = NEAR * late_left + FAR * late_right;
            *right = NEAR * late_right + FAR * late_left;
        }
    }
}

//! Convolution with an impulse response, with no latency.
//!
//! The first 64 taps are applied directly. Later ones go through Fourier transforms, in partitions
//! that grow as there is more time to wait for them.

mod response;
mod stage;

use fearless_simd::{f32x16, prelude::*};

use super::crossfade::Crossfade;
use super::signal::{FIELD_PLANES, MAX_PLANES};
use super::{OutOfMemory, Processor, Signal, sanitize, try_boxed, try_filled, weighted_sum};
use crate::biquad::level;
use crate::isa::dispatch;
use crate::{BLOCK, Isa};
pub use response::ImpulseResponse;
use stage::{Stage, first_tap};

/// The frames between one share of the work and the next, and the taps that are applied directly.
const TICK: usize = 64;

/// The frames in a partition of each stage.
const SIZES: [usize; 3] = [TICK, 512, 4096];

/// The length of the rings of past input and of future output.
const HISTORY: usize = 2 * SIZES[2];

/// Plays the sound through an impulse response, such as a recording of a room or a loudspeaker.
///
/// The response belongs to the effect slot or the insert. Without one the effect is silent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Convolution {
    /// Where the front of an ambisonic response faces, relative to the listener: +x is right, +y up
    /// and -z ahead. Other responses do not turn.
    pub forward: [f32; 3],
    /// Where its top faces.
    pub up: [f32; 3],
}

impl Default for Convolution {
    fn default() -> Self {
        Self { forward: [0.0, 0.0, -1.0], up: [0.0, 1.0, 0.0] }
    }
}

impl Convolution {
    /// Turns a channel's gains. Vectors that give no orientation leave them alone.
    fn rotate(&self, gains @ [w, y, z, x]: [f32; FIELD_PLANES]) -> [f32; FIELD_PLANES] {
        let cross = |a: [f64; 3], b: [f64; 3]| {
            [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
        };
        let unit = |vector: [f64; 3]| {
            let length = vector.iter().map(|part| part * part).sum::<f64>().sqrt();
            (length > 0.0).then(|| vector.map(|part| part / length))
        };
        let Some(forward) = unit(self.forward.map(f64::from)) else { return gains };
        let Some(left) = unit(cross(self.up.map(f64::from), forward)) else { return gains };
        let up = cross(forward, left);
        let [right, above, behind] = [0, 1, 2]
            .map(|axis| forward[axis] as f32 * x + left[axis] as f32 * y + up[axis] as f32 * z);
        [w, -right, above, -behind]
    }
}

/// For each plane of the field, the gain of each channel of the response.
type Gains = [[f32; MAX_PLANES]; FIELD_PLANES];

/// Applies a [`Convolution`] to the W plane of a field.
#[derive(Debug)]
pub struct ConvolutionProcessor {
    rate: u32,
    taps: usize,
    /// Each channel's first taps.
    heads: Box<[[f32; TICK]]>,
    stages: Box<[Stage]>,
    placements: [[f32; FIELD_PLANES]; MAX_PLANES],
    is_field: bool,
    gains: Crossfade<Gains>,
    history: Box<[f32]>,
    /// What the stages have worked out for each channel's coming frames.
    pending: Box<[[f32; HISTORY]]>,
    /// Each channel's output for this block.
    outputs: Box<[[f32; BLOCK]]>,
    now: usize,
}

impl ConvolutionProcessor {
    /// Takes a response, in place of silence. Like `new` it allocates, and it is followed by
    /// `update` and `reset`.
    pub fn load(&mut self, response: &ImpulseResponse) -> Result<(), OutOfMemory> {
        let channels = try_boxed(response.channels.len().min(MAX_PLANES), |channel| {
            let (samples, placement) = response.channels[channel];
            self.placements[channel] = placement;
            response::at_rate(samples, response.rate, self.rate)
        })?;
        let last_tap = |taps: &[f32]| taps.iter().rposition(|&tap| tap != 0.0);
        let taps = channels.iter().filter_map(|it| last_tap(it)).max().map_or(0, |last| last + 1);
        self.heads = try_boxed(channels.len(), |channel| {
            Ok(std::array::from_fn(|tap| channels[channel].get(tap).copied().unwrap_or(0.0)))
        })?;
        let stages = SIZES.iter().filter(|&&size| first_tap(size) < taps).count();
        self.stages = try_boxed(stages, |stage| {
            let end = SIZES.get(stage + 1).map_or(taps, |&next| first_tap(next).min(taps));
            Stage::new(SIZES[stage], &channels, end)
        })?;
        self.pending = try_filled(channels.len(), [0.0; HISTORY])?;
        self.outputs = try_filled(channels.len(), [0.0; BLOCK])?;
        (self.taps, self.is_field) = (taps, response.is_field);
        Ok(())
    }

    /// Gives each channel's output for `input`, which ends by the next tick, from `at` on.
    #[inline(always)]
    fn add_heads<S: Simd>(&mut self, simd: S, input: &[f32], at: usize) {
        let (offset, count) = (self.now % TICK, input.len());
        self.history[self.now..][..count].copy_from_slice(input);
        let (start, mut recent) = (self.now - offset, [0.0; 2 * TICK]);
        recent[..TICK].copy_from_slice(&self.history[(start + HISTORY - TICK) % HISTORY..][..TICK]);
        recent[TICK..].copy_from_slice(&self.history[start..][..TICK]);
        for ((head, pending), output) in
            self.heads.iter().zip(&mut self.pending).zip(&mut self.outputs)
        {
            let mut sums = [f32x16::splat(simd, 0.0); TICK / 16];
            for (delay, &tap) in head.iter().enumerate() {
                for (sum, delayed) in
                    sums.iter_mut().zip(recent[TICK - delay..][..TICK].as_chunks().0)
                {
                    *sum += f32x16::load_array_ref(simd, delayed) * tap;
                }
            }
            let mut direct = [0.0; TICK];
            for (sum, direct) in sums.iter().zip(direct.as_chunks_mut().0) {
                sum.store_array(direct);
            }
            let parts = direct[offset..].iter().zip(&mut pending[self.now..]);
            for (output, (direct, later)) in output[at..][..count].iter_mut().zip(parts) {
                *output = sanitize(direct + std::mem::take(later));
            }
        }
    }

    /// Mixes the channels' outputs into the field.
    fn place(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        let mut frame = 0;
        while frame < planes[0].len() && !self.gains.is_steady() {
            self.gains.step();
            let field = self.gains.blend(|gains| {
                gains.map(|gains| {
                    self.outputs
                        .iter()
                        .zip(gains)
                        .fold(0.0, |sum, (it, gain)| sum + it[frame] * gain)
                })
            });
            planes.iter_mut().zip(field).for_each(|(plane, sample)| plane[frame] = sample);
            frame += 1;
        }
        let mut outputs: [&[f32]; MAX_PLANES] = Default::default();
        outputs.iter_mut().zip(&self.outputs).for_each(|(rest, all)| *rest = &all[frame..]);
        for (plane, gains) in planes.iter_mut().zip(&self.gains.to) {
            weighted_sum(isa, &outputs, gains, &mut plane[frame..]);
        }
    }
}

impl Processor for ConvolutionProcessor {
    type Settings = Convolution;

    fn new(rate: u32, _: Signal) -> Result<Self, OutOfMemory> {
        Ok(Self {
            rate,
            taps: 0,
            heads: Box::default(),
            stages: Box::default(),
            placements: Default::default(),
            is_field: false,
            gains: Crossfade::new(rate, 1),
            history: try_filled(HISTORY, 0.0)?,
            pending: Box::default(),
            outputs: Box::default(),
            now: 0,
        })
    }

    fn update(&mut self, settings: &Convolution) {
        let placed = self.placements.map(|it| if self.is_field { settings.rotate(it) } else { it });
        self.gains.set(std::array::from_fn(|plane| placed.map(|gains| gains[plane])));
    }

    fn reset(&mut self) {
        self.stages.iter_mut().for_each(Stage::reset);
        self.history.fill(0.0);
        self.pending.as_flattened_mut().fill(0.0);
        self.gains.finish();
        self.now = 0;
    }

    fn longest_silence(&self) -> usize {
        self.taps
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        let mut start = 0;
        while start < planes[0].len() {
            let count = (TICK - self.now % TICK).min(planes[0].len() - start);
            dispatch!(level(isa), simd => self.add_heads(simd, &planes[0][start..][..count], start));
            start += count;
            self.now = (self.now + count) % HISTORY;
            if self.now.is_multiple_of(TICK) {
                for stage in &mut self.stages {
                    stage.tick(isa, self.now, &self.history, &mut self.pending);
                }
            }
        }
        self.place(isa, planes);
    }
}

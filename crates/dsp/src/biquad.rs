//! A second-order filter that can change while it runs, and is fast while it does not.
//!
//! It is a state-variable filter, whose state keeps its meaning when the coefficients move.

mod chunked;
mod shape;

use fearless_simd::{Level, Simd};

use crate::Isa;
use crate::isa::{baseline, dispatch};
use crate::mul_add::{Emulated, MulAdd, Native};
use chunked::{CHUNK, ChunkedFilter};
pub(crate) use shape::{Shape, Step, warp};

/// Anything smaller counts as zero, so that tails end before they turn denormal.
pub(crate) const TINY: f32 = 1e-15;

/// The time that the largest change of shape is spread over.
const RAMP_SECONDS: f32 = 0.012;

/// A change of shape that needs no ramp.
const INAUDIBLE_STEP: f32 = 0.001;

/// The level to dispatch on. Code that fuses no multiply-add, as the effects do not, has the same
/// bits on every level and needs no scalar form.
pub(crate) fn level(isa: Isa) -> Level {
    isa.level().unwrap_or(Level::baseline())
}

/// A filter that takes one sample at a time, for use inside a feedback loop.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Svf {
    state: [f32; 2],
    from: Shape,
    to: Shape,
    ramp_frames: u16,
    ramp_left: u16,
}

impl Svf {
    /// Forgets the past and ends any ramp.
    pub fn reset(&mut self) {
        self.state = [0.0; 2];
        self.ramp_left = 0;
    }

    /// Moves to `shape`: quickly if it is close, and slowly enough not to click if it is not.
    pub fn ramp_to(&mut self, shape: Shape, rate: u32) {
        self.ramp_within(shape, RAMP_SECONDS * rate as f32);
    }

    fn ramp_within(&mut self, shape: Shape, frames: f32) {
        if shape != self.to {
            self.from = self.shape();
            self.to = shape;
            let distance = self.from.distance(&shape);
            let frames = (4.0 * distance).min(1.0) * frames;
            // Whole chunks, so that blocks which fitted the grid before still do.
            let frames = (frames as u16).clamp(1, 65_000).next_multiple_of(CHUNK as u16);
            self.ramp_frames = if distance < INAUDIBLE_STEP { 0 } else { frames };
            self.ramp_left = self.ramp_frames;
        }
    }

    #[inline]
    fn shape(&self) -> Shape {
        if self.ramp_left == 0 {
            return self.to;
        }
        self.shape_with(f32::from(self.ramp_left))
    }

    /// The shape when the ramp has `left` frames to go.
    #[inline(always)]
    fn shape_with(&self, left: f32) -> Shape {
        let left = left / f32::from(self.ramp_frames);
        self.to.towards(&self.from, left * left * (3.0 - 2.0 * left))
    }

    /// A [tick](Self::tick) for each of `samples`, which all lie within the ramp.
    #[inline(always)]
    fn tick_ramp(&mut self, samples: &mut [f32]) {
        if !self.from.has_width_of(&self.to) {
            return samples.iter_mut().for_each(|sample| *sample = self.tick(*sample));
        }
        for samples in samples.chunks_mut(CHUNK) {
            // The steps do not wait for each other as the samples do, so this loop vectorises.
            let mut steps = [[0.0; CHUNK]; 9];
            for frame in 0..CHUNK {
                let step = self.shape_with(f32::from(self.ramp_left) - frame as f32).step();
                for (entries, &entry) in steps.iter_mut().zip(step.0.as_flattened()) {
                    entries[frame] = entry;
                }
            }
            self.ramp_left -= samples.len() as u16;
            if !samples.as_mut_array().is_some_and(|samples| self.tick_chunk(&steps, samples)) {
                for (frame, sample) in (0..CHUNK).zip(samples) {
                    let row =
                        |first: usize| [first, first + 1, first + 2].map(|it| steps[it][frame]);
                    *sample = self.tick_with(&Step([row(0), row(3), row(6)]), *sample);
                }
            }
        }
    }

    /// A tick with each of `steps`, in which only the states go one by one. It does nothing, and
    /// returns false, if they get so small that a tick would have flushed them.
    #[inline(always)]
    fn tick_chunk(&mut self, steps: &[[f32; CHUNK]; 9], samples: &mut [f32; CHUNK]) -> bool {
        let [a0, a1, a2, b0, b1, b2, c0, c1, c2] = steps;
        let (mut firsts, mut seconds) = ([0.0; CHUNK], [0.0; CHUNK]);
        for frame in 0..CHUNK {
            (firsts[frame], seconds[frame]) =
                (a2[frame] * samples[frame], b2[frame] * samples[frame]);
        }
        let [mut first, mut second] = self.state;
        for frame in 0..CHUNK {
            let inputs = (firsts[frame], seconds[frame]);
            (firsts[frame], seconds[frame]) = (first, second);
            (first, second) = (
                inputs.0 + a0[frame] * first + a1[frame] * second,
                inputs.1 + b0[frame] * first + b1[frame] * second,
            );
        }
        let mut is_tiny = first.abs() + second.abs() < TINY;
        for frame in 0..CHUNK {
            is_tiny |= firsts[frame].abs() + seconds[frame].abs() < TINY;
        }
        if !is_tiny {
            self.state = [first, second];
            for (frame, sample) in samples.iter_mut().enumerate() {
                *sample =
                    c2[frame] * *sample + c0[frame] * firsts[frame] + c1[frame] * seconds[frame];
            }
        }
        !is_tiny
    }

    #[inline]
    pub fn tick(&mut self, sample: f32) -> f32 {
        let shape = self.shape();
        if self.ramp_left > 0 {
            self.ramp_left -= 1;
            // A narrow resonance holds far more than it lets out. Drain it as it widens, or it bursts.
            if shape.width_against(&self.to) < 1.0 {
                let ratio = shape.width_against(&self.shape());
                self.state[0] *= ratio * ratio;
            }
        }
        self.tick_with(&shape.step(), sample)
    }

    /// The step that every tick takes from now on, unless the shape is changing.
    pub fn steady_step(&self) -> Option<Step> {
        (self.ramp_left == 0).then(|| self.to.step())
    }

    /// A tick with a [steady step](Self::steady_step), which spares working it out.
    #[inline]
    pub fn tick_with(&mut self, step: &Step, sample: f32) -> f32 {
        let output = step.apply(&mut self.state, sample);
        if self.state[0].abs() + self.state[1].abs() < TINY {
            std::hint::cold_path();
            self.state = [0.0; 2];
        }
        output
    }
}

/// A filter for slices. It starts out transparent.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Biquad {
    svf: Svf,
    /// The inputs of an unfinished chunk, which `svf` has not absorbed yet. Keeping them holds the
    /// chunks on one grid wherever the blocks end.
    pending: [f32; CHUNK],
    pending_len: u8,
}

impl Biquad {
    /// Forgets the past and ends any ramp.
    pub fn reset(&mut self) {
        self.svf.reset();
        self.pending_len = 0;
    }

    /// Moves to `shape` without a click.
    pub fn ramp_to(&mut self, shape: Shape, rate: u32) {
        self.ramp_within(shape, RAMP_SECONDS * rate as f32);
    }

    /// The same, with the largest change spread over `frames`.
    pub fn ramp_within(&mut self, shape: Shape, frames: f32) {
        if shape == self.svf.to {
            return;
        }
        if self.is_transparent() {
            self.reset();
            // Any cutoff is transparent now, so spare the filter a sweep.
            self.svf.to = shape.flattened();
        }
        for index in 0..usize::from(std::mem::take(&mut self.pending_len)) {
            self.svf.tick(self.pending[index]);
        }
        self.svf.ramp_within(shape, frames);
    }

    #[inline]
    pub fn is_transparent(&self) -> bool {
        self.svf.ramp_left == 0 && self.svf.to.is_flat()
    }

    #[inline]
    pub fn process(&mut self, isa: Isa, samples: &mut [f32]) {
        if !self.is_transparent() {
            self.filter(isa, samples);
        }
    }

    fn filter(&mut self, isa: Isa, samples: &mut [f32]) {
        let ramping = samples.len().min(self.svf.ramp_left.into());
        let (ramping, steady) = samples.split_at_mut(ramping);
        if !ramping.is_empty() {
            dispatch!(level(isa), _ => self.svf.tick_ramp(ramping));
        }
        if steady.is_empty() || self.is_transparent() || self.skip_silence(isa, steady) {
            return;
        }
        match isa.level() {
            Some(level) => dispatch!(level, simd => self.process_chunks::<_, Native>(simd, steady)),
            None => self.process_chunks_precisely(steady),
        }
    }

    #[inline(never)]
    fn process_chunks_precisely(&mut self, samples: &mut [f32]) {
        self.process_chunks::<_, Emulated>(baseline(), samples);
    }

    /// Gives what filtering would, at less cost, if both the filter and `samples` are silent.
    fn skip_silence(&mut self, isa: Isa, samples: &mut [f32]) -> bool {
        let is_silent = self.svf.state == [0.0; 2]
            && self.pending[..self.pending_len.into()].iter().all(|&sample| sample == 0.0)
            && dispatch!(level(isa), _ => crate::limiter::peak(samples)) == 0.0;
        if is_silent {
            samples.fill(0.0);
            (self.svf.state, self.pending) = Default::default();
            self.pending_len = ((usize::from(self.pending_len) + samples.len()) % CHUNK) as u8;
        }
        is_silent
    }

    #[inline(always)]
    fn process_chunks<S: Simd, M: MulAdd>(&mut self, simd: S, samples: &mut [f32]) {
        let filter = ChunkedFilter::<S, M>::new(simd, &self.svf.to.step());
        let missing = (CHUNK - usize::from(self.pending_len)) % CHUNK;
        let (head, rest) = samples.split_at_mut(missing.min(samples.len()));
        self.process_partial_chunk(&filter, head);
        let (whole, tail) = rest.as_chunks_mut();
        self.svf.state = filter.run(self.svf.state, whole);
        self.process_partial_chunk(&filter, tail);
    }

    #[inline(always)]
    fn process_partial_chunk<S: Simd, M: MulAdd>(
        &mut self,
        filter: &ChunkedFilter<S, M>,
        samples: &mut [f32],
    ) {
        if samples.is_empty() {
            return;
        }
        let range = usize::from(self.pending_len)..usize::from(self.pending_len) + samples.len();
        self.pending[range.clone()].copy_from_slice(samples);
        self.pending[range.end..].fill(0.0);
        let mut chunk = [self.pending];
        let state = filter.run(self.svf.state, &mut chunk);
        self.pending_len = (range.end % CHUNK) as u8;
        if self.pending_len == 0 {
            self.svf.state = state;
        }
        samples.copy_from_slice(&chunk[0][range]);
    }
}

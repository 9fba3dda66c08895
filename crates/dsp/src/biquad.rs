//! A second-order filter that can change while it runs, and is fast while it does not.
//!
//! It is a state-variable filter, whose state keeps its meaning when the coefficients move.

mod segmented;
mod shape;
mod version_1;

use fearless_simd::{Level, Simd};

use crate::Isa;
use crate::isa::{baseline, dispatch};
use crate::mul_add::{Emulated, MulAdd, Native};
use segmented::{CHUNK, SegmentedFilter, first_frames, run_ramp};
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
        self.ramp_within(shape, RAMP_SECONDS * rate as f32, version_1::CHUNK);
    }

    /// The ramp is whole chunks, so that blocks which fitted their grid before still do.
    fn ramp_within(&mut self, shape: Shape, frames: f32, chunk: usize) {
        if shape != self.to {
            self.from = self.shape();
            self.to = shape;
            let distance = self.from.distance(&shape);
            let frames = (4.0 * distance).min(1.0) * frames;
            let frames = (frames as u16).clamp(1, 65_000).next_multiple_of(chunk as u16);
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
        self.to.ramp_from(&self.from, left / f32::from(self.ramp_frames))
    }

    /// Takes one chunk through the ramp, which must not change the width. Returns the state after it.
    #[inline(always)]
    fn ramp_chunk<S: Simd, M: MulAdd>(&self, simd: S, samples: &mut [f32; CHUNK]) -> [f32; 2] {
        let (from, to) = (self.from.splat(simd), self.to.splat(simd));
        let left = -first_frames(simd) + f32::from(self.ramp_left);
        let mut shapes = [to; _];
        for (frame, shape) in shapes.iter_mut().enumerate() {
            *shape =
                to.ramp_from(&from, (left - frame as f32) * f32::from(self.ramp_frames).recip());
        }
        run_ramp::<S, M>(simd, shapes, self.state, samples)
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
    version_1: bool,
}

impl Biquad {
    /// With `version_1`, it rounds as it did in recordings of that version.
    pub fn new(version_1: bool) -> Self {
        Self { version_1, ..Self::default() }
    }

    fn chunk(&self) -> usize {
        if self.version_1 { version_1::CHUNK } else { CHUNK }
    }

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
        self.svf.ramp_within(shape, frames, self.chunk());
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

    fn filter(&mut self, isa: Isa, mut samples: &mut [f32]) {
        if self.svf.ramp_left > 0 {
            let ramping = usize::from(self.svf.ramp_left) - usize::from(self.pending_len);
            let ramp;
            (ramp, samples) = samples.split_at_mut(ramping.min(samples.len()));
            match isa.level() {
                _ if self.version_1 || !self.svf.from.has_width_of(&self.svf.to) => {
                    ramp.iter_mut().for_each(|sample| *sample = self.svf.tick(*sample));
                }
                Some(level) => dispatch!(level, simd => self.ramp::<_, Native>(simd, ramp)),
                None => self.ramp::<_, Emulated>(baseline(), ramp),
            }
        }
        if samples.is_empty() || self.is_transparent() || self.skip_silence(isa, samples) {
            return;
        }
        match isa.level() {
            Some(level) if self.version_1 => {
                dispatch!(level, simd => self.hold_in_version_1::<_, Native>(simd, samples));
            }
            Some(level) => dispatch!(level, simd => self.hold::<_, Native>(simd, samples)),
            None => self.hold_precisely(samples),
        }
    }

    /// Gives what filtering would, at less cost, if both the filter and `samples` are silent.
    fn skip_silence(&mut self, isa: Isa, samples: &mut [f32]) -> bool {
        let is_silent = self.svf.state == [0.0; 2]
            && self.pending[..self.pending_len.into()].iter().all(|&sample| sample == 0.0)
            && dispatch!(level(isa), _ => crate::limiter::peak(samples)) == 0.0;
        if is_silent {
            samples.fill(0.0);
            (self.svf.state, self.pending) = Default::default();
            self.pending_len =
                ((usize::from(self.pending_len) + samples.len()) % self.chunk()) as u8;
        }
        is_silent
    }

    #[inline(always)]
    fn ramp<S: Simd, M: MulAdd>(&mut self, simd: S, samples: &mut [f32]) {
        self.in_chunks(
            samples,
            #[inline(always)]
            |svf, chunks| {
                for samples in chunks {
                    svf.state = svf.ramp_chunk::<S, M>(simd, samples);
                    svf.ramp_left -= CHUNK as u16;
                }
            },
        );
    }

    /// Filters with a shape that stands still.
    #[inline(always)]
    fn hold<S: Simd, M: MulAdd>(&mut self, simd: S, samples: &mut [f32]) {
        let filter = SegmentedFilter::<S, M>::new(simd, &self.svf.to.step());
        self.in_chunks(
            samples,
            #[inline(always)]
            |svf, chunks| svf.state = filter.run(svf.state, chunks),
        );
    }

    #[inline(always)]
    fn hold_in_version_1<S: Simd, M: MulAdd>(&mut self, simd: S, samples: &mut [f32]) {
        let filter = version_1::ChunkedFilter::<S, M>::new(simd, &self.svf.to.step());
        self.in_chunks(
            samples,
            #[inline(always)]
            |svf, chunks| svf.state = filter.run(svf.state, chunks),
        );
    }

    #[inline(never)]
    fn hold_precisely(&mut self, samples: &mut [f32]) {
        match self.version_1 {
            true => self.hold_in_version_1::<_, Emulated>(baseline(), samples),
            false => self.hold::<_, Emulated>(baseline(), samples),
        }
    }

    /// Has `run` filter `samples` as chunks of `N`. One that is cut is padded with silence, and is
    /// run again from the same state when more of it comes.
    #[inline(always)]
    fn in_chunks<const N: usize>(
        &mut self,
        mut samples: &mut [f32],
        run: impl Fn(&mut Svf, &mut [[f32; N]]),
    ) {
        while !samples.is_empty() {
            let (before, known) = ((self.svf.state, self.svf.ramp_left), self.pending_len.into());
            let is_cut = known > 0 || samples.len() < N;
            let count = if is_cut { samples.len().min(N - known) } else { samples.len() / N * N };
            let (now, mut padded);
            (now, samples) = samples.split_at_mut(count);
            if is_cut {
                self.pending[known..known + count].copy_from_slice(now);
                self.pending[known + count..].fill(0.0);
                self.pending_len = ((known + count) % N) as u8;
            }
            padded = [*self.pending.first_chunk().expect("no chunk is longer")];
            run(&mut self.svf, if is_cut { &mut padded } else { now.as_chunks_mut().0 });
            if is_cut {
                now.copy_from_slice(&padded[0][known..known + count]);
            }
            if self.pending_len > 0 {
                (self.svf.state, self.svf.ramp_left) = before;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::SQRT_2;

    use super::*;

    #[test]
    fn chunks_agree_with_single_frames_through_ramps_that_are_cut_short_and_after_them() {
        let input: Vec<_> = (0..1_500).map(|n| libm::sinf((n * n) as f32 * 1e-3)).collect();
        for (hz, rate) in [(250.0, 8_000), (250.0, 192_000), (5_000.0, 48_000)] {
            for isa in Isa::available() {
                let (mut fast, mut plain) = (Biquad::default(), Svf::default());
                for (gain, frames) in [(0.5, 1_500), (0.01, 77), (0.9, 1_001), (0.88, 1_500)] {
                    let shape = Shape::high_shelf(warp(hz, rate), SQRT_2, gain);
                    fast.ramp_to(shape, rate);
                    plain = Svf { state: plain.state, ..fast.svf.clone() };
                    let mut output = input[..frames].to_vec();
                    output.chunks_mut(200).for_each(|block| fast.process(isa, block));
                    for (got, &input) in output.into_iter().zip(&input) {
                        let want = plain.tick(input);
                        assert!((got - want).abs() < 2e-5, "{got} for {want} at {hz} of {rate}");
                    }
                }
            }
        }
    }
}

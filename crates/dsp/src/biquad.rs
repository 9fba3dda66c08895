//! A second-order filter that can change while it runs, and is fast while it does not.
//!
//! It is a state-variable filter, whose state keeps its meaning when the coefficients move. No
//! multiply-add is fused here or in the effects, so every instruction set gives the same bits.

mod leap;
mod shape;

use fearless_simd::{Level, dispatch};

use crate::Isa;
use leap::{LEAP, Leap};
pub(crate) use shape::{Shape, Step, warp};

/// Anything smaller counts as zero, so that tails end before they turn denormal.
pub(crate) const TINY: f32 = 1e-15;

/// The time that the largest change of shape is spread over.
const GLIDE_SECONDS: f32 = 0.012;

/// The level to dispatch on. Unfused code needs no separate scalar form.
pub(crate) fn level(isa: Isa) -> Level {
    isa.level().unwrap_or(Level::baseline())
}

/// A filter that takes one sample at a time, for use inside a feedback loop.
#[derive(Clone, Debug, Default)]
pub(crate) struct Svf {
    state: [f32; 2],
    from: Shape,
    to: Shape,
    glide_frames: u16,
    glide_left: u16,
}

impl Svf {
    /// Forgets the past and ends any glide.
    pub fn rest(&mut self) {
        self.state = [0.0; 2];
        self.glide_left = 0;
    }

    /// Moves to `shape`: quickly if it is close, and slowly enough not to click if it is not.
    pub fn glide(&mut self, shape: Shape, rate: u32) {
        if shape != self.to {
            self.from = self.shape();
            self.to = shape;
            let share = (4.0 * self.from.distance(&shape)).min(1.0);
            self.glide_frames = ((share * GLIDE_SECONDS * rate as f32) as u16).max(8);
            self.glide_left = self.glide_frames;
        }
    }

    #[inline]
    fn shape(&self) -> Shape {
        if self.glide_left == 0 {
            return self.to;
        }
        let left = f32::from(self.glide_left) / f32::from(self.glide_frames);
        self.to.towards(&self.from, left * left * (3.0 - 2.0 * left))
    }

    #[inline]
    pub fn tick(&mut self, sample: f32) -> f32 {
        let step = self.shape().step();
        self.glide_left = self.glide_left.saturating_sub(1);
        let output = step.apply(&mut self.state, sample);
        flush(&mut self.state);
        output
    }
}

#[inline(always)]
fn flush(state: &mut [f32; 2]) {
    if state[0].abs() + state[1].abs() < TINY {
        // A branch, unlike a select, stays off the recursion's critical path.
        std::hint::cold_path();
        *state = [0.0; 2];
    }
}

/// A filter for slices. It starts out transparent.
#[derive(Clone, Debug, Default)]
pub(crate) struct Biquad {
    svf: Svf,
    /// The inputs of an unfinished leap, which `svf` has not absorbed yet. Keeping them holds the
    /// leaps on one grid wherever the blocks end.
    begun: [f32; LEAP],
    begun_len: u8,
}

impl Biquad {
    /// Forgets the past and ends any glide.
    pub fn rest(&mut self) {
        self.svf.rest();
        self.begun_len = 0;
    }

    /// Moves to `shape` without a click.
    pub fn glide(&mut self, shape: Shape, rate: u32) {
        if shape == self.svf.to {
            return;
        }
        if self.is_transparent() {
            self.rest();
            // Any cutoff is transparent now, so spare the filter a sweep.
            self.svf.to = shape.flattened();
        }
        for index in 0..usize::from(std::mem::take(&mut self.begun_len)) {
            self.svf.tick(self.begun[index]);
        }
        self.svf.glide(shape, rate);
    }

    pub fn is_transparent(&self) -> bool {
        self.svf.glide_left == 0 && self.svf.to.is_flat()
    }

    pub fn process(&mut self, isa: Isa, samples: &mut [f32]) {
        let gliding = samples.len().min(self.svf.glide_left.into());
        let (gliding, steady) = samples.split_at_mut(gliding);
        for sample in gliding {
            *sample = self.svf.tick(*sample);
        }
        if !steady.is_empty() && !self.is_transparent() {
            dispatch!(level(isa), simd => self.leap_through(simd, steady));
        }
    }

    #[inline(always)]
    fn leap_through<S: fearless_simd::Simd>(&mut self, simd: S, samples: &mut [f32]) {
        let leap = Leap::new(simd, &self.svf.to.step());
        let owed = (LEAP - usize::from(self.begun_len)) % LEAP;
        let (head, rest) = samples.split_at_mut(owed.min(samples.len()));
        self.leap_partly(&leap, head);
        let (whole, tail) = rest.as_chunks_mut();
        let mut state = self.svf.state;
        for chunk in whole {
            leap.apply(&mut state, chunk);
        }
        self.svf.state = state;
        self.leap_partly(&leap, tail);
    }

    #[inline(always)]
    fn leap_partly<S: fearless_simd::Simd>(&mut self, leap: &Leap<S>, samples: &mut [f32]) {
        if samples.is_empty() {
            return;
        }
        let range = usize::from(self.begun_len)..usize::from(self.begun_len) + samples.len();
        self.begun[range.clone()].copy_from_slice(samples);
        self.begun[range.end..].fill(0.0);
        let (mut state, mut chunk) = (self.svf.state, self.begun);
        leap.apply(&mut state, &mut chunk);
        self.begun_len = (range.end % LEAP) as u8;
        if self.begun_len == 0 {
            self.svf.state = state;
        }
        samples.copy_from_slice(&chunk[range]);
    }
}

//! Reads gains and delay lines during one run, cross-fading where the design changes.

use std::{marker::PhantomData, ops::Range};

use fearless_simd::prelude::*;

use super::chunk::{CHUNK, Chunk, Frames, RUN, Run, tetrahedron};
use super::design::{Design, Tap};
use super::line::Lines;
use super::pan::Pan;
use crate::effect::crossfade::Crossfade;
use crate::mul_add::MulAdd;

/// The design during one run: the new one, or a blend of the old and the new.
pub(super) struct Interpolated<'a, S: Simd, M> {
    pub simd: S,
    /// The same as `new`, unless it `is_fading`.
    pub old: &'a Design,
    pub new: &'a Design,
    pub is_fading: bool,
    /// Each frame's share of the old design.
    pub shares: [Chunk<S>; RUN],
    chunks: usize,
    rounding: PhantomData<M>,
}

/// A run of a delay line, and the gain that it has yet to be given.
#[derive(Clone, Copy)]
pub(super) struct Tapped<'a> {
    pub run: &'a Run,
    pub gain: f32,
}

impl<'a, S: Simd, M: MulAdd> Interpolated<'a, S, M> {
    /// For the step that `design` is at and those that follow, `chunks` in all, within one fade.
    #[inline(always)]
    pub fn new(simd: S, design: &'a Crossfade<Design>, chunks: usize) -> Self {
        let mut shares = [Chunk::splat(simd, 0.0); RUN];
        for (later, share) in shares.iter_mut().enumerate() {
            if let Some((weight, fall)) = design.old_weight_after(later) {
                let weight = ramp(simd) * -fall + weight;
                *share = weight * weight * (weight * -2.0 + 3.0);
            }
        }
        let (is_fading, new) = (design.old_weight().is_some(), &design.to);
        let old = if is_fading { &design.from } else { new };
        Self { simd, old, new, is_fading, shares, chunks, rounding: PhantomData }
    }

    /// The indices of the run's chunks, in a form that needs no bounds checks.
    #[inline(always)]
    pub fn chunks(&self) -> Range<usize> {
        0..self.chunks.min(RUN)
    }

    #[inline(always)]
    pub fn splat(&self, value: f32) -> Chunk<S> {
        Chunk::splat(self.simd, value)
    }

    #[inline(always)]
    pub fn load(&self, frames: &Frames) -> Chunk<S> {
        Chunk::load_array_ref(self.simd, frames)
    }

    #[inline(always)]
    pub fn value(&self, chunk: usize, old: f32, new: f32) -> Chunk<S> {
        M::mul_add(self.shares[chunk], self.splat(old - new), self.splat(new))
    }

    #[inline(always)]
    pub fn blend(&self, chunk: usize, old: Chunk<S>, new: Chunk<S>) -> Chunk<S> {
        M::mul_add(old - new, self.shares[chunk], new)
    }

    /// Reads a line to which this run has been written. A fade is made in `faded`.
    #[inline(always)]
    pub fn tap<'b, const N: usize>(
        &self,
        (lines, line): (&'b Lines<N, RUN>, usize),
        [old, new]: [Tap; 2],
        faded: &'b mut Run,
    ) -> Tapped<'b> {
        let run = lines.read(line, new.delay + self.chunks * CHUNK);
        if !self.is_fading || old == new {
            return Tapped { run, gain: new.gain };
        }
        if old.delay == new.delay {
            for chunk in self.chunks() {
                let gain = self.value(chunk, old.gain, new.gain);
                (self.load(&run[chunk]) * gain).store_array(&mut faded[chunk]);
            }
        } else {
            let old_run = lines.read(line, old.delay + self.chunks * CHUNK);
            for chunk in self.chunks() {
                let read = self.blend(chunk, self.load(&old_run[chunk]), self.load(&run[chunk]));
                (read * self.value(chunk, old.gain, new.gain)).store_array(&mut faded[chunk]);
            }
        }
        Tapped { run: faded, gain: 1.0 }
    }

    /// Turns the four outputs of the reflections or the tail into planes.
    #[inline(always)]
    pub fn pan(&self, chunk: usize, outputs: [Chunk<S>; 4], old: &Pan, new: &Pan) -> [Chunk<S>; 4] {
        let mut planes = if new.is_field { tetrahedron(outputs) } else { outputs };
        let w = planes[0];
        for (index, plane) in planes.iter_mut().enumerate() {
            *plane *= self.value(chunk, old.diffuse[index], new.diffuse[index]);
            if new.is_field && index > 0 {
                let focused = self.value(chunk, old.focused[index], new.focused[index]);
                *plane = M::mul_add(w, focused, *plane);
            }
        }
        planes
    }
}

/// Each frame's place in its chunk, from 0 to nearly 1.
#[inline(always)]
pub(super) fn ramp<S: Simd>(simd: S) -> Chunk<S> {
    Chunk::load_array(simd, std::array::from_fn(|lane| lane as f32 / CHUNK as f32))
}

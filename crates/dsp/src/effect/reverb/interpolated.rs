//! Reads gains and delay lines during one chunk, cross-fading where the design changes.

use fearless_simd::prelude::*;

use super::LINES;
use super::chunk::{Chunk, tetrahedron};
use super::design::{Design, Tap};
use super::line::Lines;
use super::pan::Pan;
use crate::biquad::Step;
use crate::effect::delay::cubic;

/// The design during one chunk: the new one, or while `FADING` a blend of the old and the new.
pub(super) struct Interpolated<'a, S: Simd, const FADING: bool> {
    pub old: &'a Design,
    pub new: &'a Design,
    /// Each frame's place in the chunk, from 0 to nearly 1.
    pub ramp: Chunk<S>,
    /// Each frame's share of the old design.
    pub share: Chunk<S>,
}

impl<S: Simd, const FADING: bool> Interpolated<'_, S, FADING> {
    #[inline(always)]
    pub fn zero(&self) -> Chunk<S> {
        Chunk::splat(self.ramp.simd, 0.0)
    }

    #[inline(always)]
    pub fn value(&self, old: f32, new: f32) -> Chunk<S> {
        if FADING { self.share * (old - new) + new } else { Chunk::splat(self.ramp.simd, new) }
    }

    #[inline(always)]
    pub fn read<const N: usize>(
        &self,
        lines: &Lines<N>,
        line: usize,
        old: usize,
        new: usize,
    ) -> Chunk<S> {
        let new = lines.read(self.ramp.simd, line, new);
        if FADING { new + (lines.read(self.ramp.simd, line, old) - new) * self.share } else { new }
    }

    #[inline(always)]
    pub fn tap<const N: usize>(
        &self,
        lines: &Lines<N>,
        line: usize,
        old: Tap,
        new: Tap,
    ) -> Chunk<S> {
        self.read(lines, line, old.delay, new.delay) * self.value(old.gain, new.gain)
    }

    /// Turns the four outputs of the reflections or the tail into planes.
    #[inline(always)]
    pub fn pan(&self, outputs: [Chunk<S>; 4], old: &Pan, new: &Pan) -> [Chunk<S>; 4] {
        let mut planes = if new.is_field { tetrahedron(outputs) } else { outputs };
        let w = planes[0];
        for (index, plane) in planes.iter_mut().enumerate() {
            *plane *= self.value(old.diffuse[index], new.diffuse[index]);
            if new.is_field && index > 0 {
                *plane += w * self.value(old.focused[index], new.focused[index]);
            }
        }
        planes
    }

    /// One of the loops' two shelves at one frame of the chunk, with a loop in each lane.
    #[inline(always)]
    pub fn damping(&self, shelf: usize, frame: usize) -> Step<Chunk<S>> {
        let old = self.old.damping[shelf].as_flattened();
        let new = self.new.damping[shelf].as_flattened();
        let mut step = Step([[self.zero(); 3]; 3]);
        for (index, entry) in step.0.as_flattened_mut().iter_mut().enumerate() {
            *entry = Chunk::load_array_ref(self.ramp.simd, &new[index]);
            if FADING {
                *entry += (Chunk::load_array_ref(self.ramp.simd, &old[index]) - *entry)
                    * self.share[frame];
            }
        }
        step
    }

    /// Reads at `delay` plus `mod_depth` times a wave that runs from `start` to `end` in this chunk.
    #[inline(always)]
    pub fn swept(
        &self,
        lines: &Lines<LINES>,
        line: usize,
        delay: usize,
        mod_depth: f32,
        [start, end]: [f32; 2],
    ) -> Chunk<S> {
        let simd = self.ramp.simd;
        // The delay moves by under a sixth of a frame, so one set of points serves the chunk.
        let whole = (mod_depth * 0.5 * (start + end)) as i32;
        let share = self.ramp * (mod_depth * (end - start)) + (mod_depth * start - whole as f32);
        let at = delay + whole as usize;
        let (before, after) = (lines.read(simd, line, at - 1), lines.read(simd, line, at + 2));
        cubic([before, lines.read(simd, line, at), lines.read(simd, line, at + 1), after], share)
    }
}

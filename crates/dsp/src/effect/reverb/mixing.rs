//! The matrix that mixes the reverb's sixteen lines, keeping their energy.
//!
//! It rotates pairs of lines into each other, four times over. Two of those rotations stay within
//! four lines, which fit in registers, so it takes two passes of four groups.

use fearless_simd::prelude::*;

use super::chunk::{Chunk, RUN, Run, flush};
use super::interpolated::{Interpolated, Tapped};
use crate::mul_add::MulAdd;
use crate::prefetch;

pub(super) struct Rotation<S: Simd> {
    /// The angle's tangent: 0 changes nothing, and 1 spreads every line evenly over all.
    tangents: [Chunk<S>; RUN],
    /// What undoes the growth of all four rotations.
    scales: [Chunk<S>; RUN],
}

impl<S: Simd> Rotation<S> {
    #[inline(always)]
    pub fn new<M: MulAdd>(now: &Interpolated<S, M>, old: f32, new: f32) -> Self {
        let growth = new * new + 1.0;
        let scale = now.splat((growth * growth).recip());
        let mut rotation = Self { tangents: [now.splat(new); RUN], scales: [scale; RUN] };
        if old != new {
            for chunk in now.chunks() {
                let tangent = now.value(chunk, old, new);
                let growth = tangent * tangent + 1.0;
                rotation.tangents[chunk] = tangent;
                rotation.scales[chunk] = (growth * growth).recip();
            }
        }
        rotation
    }

    #[inline(always)]
    fn rotate<M: MulAdd>(&self, chunk: usize, [a, b, c, d]: [Chunk<S>; 4]) -> [Chunk<S>; 4] {
        let (forth, back) = (self.tangents[chunk], -self.tangents[chunk]);
        let (a, b) = (M::mul_add(b, forth, a), M::mul_add(a, back, b));
        let (c, d) = (M::mul_add(d, forth, c), M::mul_add(c, back, d));
        let (a, c) = (M::mul_add(c, forth, a), M::mul_add(a, back, c));
        let (b, d) = (M::mul_add(d, forth, b), M::mul_add(b, back, d));
        [a, b, c, d]
    }

    /// The first pass, for four neighbouring lines that are read from `taps`.
    #[inline(always)]
    pub fn first_from<M: MulAdd>(
        &self,
        now: &Interpolated<S, M>,
        taps: [Tapped; 4],
        lines: &mut [Run; 4],
    ) {
        for chunk in now.chunks() {
            let mut group = [now.splat(0.0); 4];
            for (line, tap) in group.iter_mut().zip(taps) {
                *line = now.load(&tap.run[chunk]) * tap.gain;
            }
            for (line, mixed) in lines.iter_mut().zip(self.rotate::<M>(chunk, group)) {
                mixed.store_array(&mut line[chunk]);
            }
        }
    }

    /// The same in place.
    #[inline(always)]
    pub fn first<M: MulAdd>(&self, now: &Interpolated<S, M>, lines: &mut [Run; 4]) {
        for chunk in now.chunks() {
            let mut group = [now.splat(0.0); 4];
            for (loaded, line) in group.iter_mut().zip(&*lines) {
                *loaded = now.load(&line[chunk]);
            }
            for (line, mixed) in lines.iter_mut().zip(self.rotate::<M>(chunk, group)) {
                mixed.store_array(&mut line[chunk]);
            }
        }
    }

    /// The second pass, for line `member` of each group. A signal that `FEEDS_BACK` is flushed to
    /// zero, and goes to lines so long that their memory must be fetched ahead.
    #[inline(always)]
    pub fn second<M: MulAdd, const FEEDS_BACK: bool>(
        &self,
        now: &Interpolated<S, M>,
        (groups, member): (&[[Run; 4]; 4], usize),
        mut out: [&mut Run; 4],
    ) {
        for chunk in now.chunks() {
            let mut lines = [now.splat(0.0); 4];
            for (line, group) in lines.iter_mut().zip(groups) {
                *line = now.load(&group[member][chunk]);
            }
            for (out, mixed) in out.iter_mut().zip(self.rotate::<M>(chunk, lines)) {
                let mut mixed = mixed * self.scales[chunk];
                if FEEDS_BACK {
                    mixed = flush(mixed);
                    prefetch(out.as_ptr().wrapping_add(chunk + RUN));
                }
                mixed.store_array(&mut out[chunk]);
            }
        }
    }
}

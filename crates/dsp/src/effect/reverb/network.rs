//! The delay network of the reverb, which turns a run of input into a run of output.
//!
//! ```text
//! early ─ 16 taps ─ sums of four ─ two all-passes ───────────────────────────┬─ 4 outputs
//! late ── 16 taps ─ mix ─ delays ─ mix ─ delays ─┬─ signed sums ─────────────┘
//!                                                ├─ mix ─ 16 loops ─ damping ─┐
//!                                                └────────────────────────────┘
//! ```
//!
//! Nothing here uses a closure on vectors: one that was not inlined would lose the instruction set.

use fearless_simd::prelude::*;

use super::chunk::{Aligned, CHUNK, Chunk, RUN, Run, flush};
use super::design::{self, Tap};
use super::interpolated::{Interpolated, Tapped};
use super::line::Lines;
use super::loops::Loops;
use super::mixing::Rotation;
use super::{Buffer, EARLY, LATE, LINES};
use crate::effect::{OutOfMemory, frames, try_boxed};
use crate::mul_add::MulAdd;
use crate::prefetch;

/// The chunks of a block that a network reads and adds to.
pub(super) struct Block<'a> {
    /// For the reflections and for the tail, of each side.
    pub input: &'a [[Buffer; 2]; 2],
    pub output: &'a mut [Buffer; 4],
    /// The run's first chunk in the input. In the output it is the next.
    pub start: usize,
    /// Whether the output already holds another network's.
    pub adds: bool,
}

/// What the stages pass on within a run.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    lines: Aligned<[[Run; 4]; 4]>,
    faded: Aligned<[Run; LINES]>,
    early: Aligned<[Run; 4]>,
    late: Aligned<[Run; 4]>,
}

#[derive(Debug)]
pub(super) struct Network {
    /// What the reflections and the tail are made from. One signal, or left and right.
    inputs: Box<[Lines<2, RUN>]>,
    /// These can be as short as a chunk.
    allpasses: [Lines<4, 1>; 2],
    diffusers: [Lines<LINES, RUN>; 2],
    loops: Loops,
}

impl Network {
    pub fn new(rate: u32, sides: usize, version_1: bool) -> Result<Self, OutOfMemory> {
        let longest = |ms: &[f32]| frames(0.001 * ms.iter().copied().fold(0.0, f32::max), rate);
        let allpasses = |stage: usize| Lines::new(longest(&design::EARLY_ALLPASSES[stage]));
        let diffusers = |stage: usize| Lines::new(longest(&design::DIFFUSERS[stage]));
        Ok(Self {
            inputs: try_boxed(sides, |_| Lines::new(frames(design::LONGEST_TAP, rate)))?,
            allpasses: [allpasses(0)?, allpasses(1)?],
            diffusers: [diffusers(0)?, diffusers(1)?],
            loops: Loops::new(rate, version_1)?,
        })
    }

    pub fn clear(&mut self) {
        self.inputs.iter_mut().for_each(Lines::clear);
        self.allpasses.iter_mut().for_each(Lines::clear);
        self.diffusers.iter_mut().for_each(Lines::clear);
        self.loops.clear();
    }

    /// The chunks that the lines have room for in the next run.
    pub fn room(&self) -> usize {
        self.loops.lines.room()
    }

    /// Gives each chunk's peak: that of the input and the tail, before their output gains.
    #[inline(always)]
    pub fn run<S: Simd, M: MulAdd>(
        &mut self,
        now: &Interpolated<S, M>,
        block: &mut Block,
        scratch: &mut Scratch,
    ) -> [f32; RUN] {
        let Interpolated { old, new, .. } = now;
        let input_peaks = self.feed(now, block);
        self.reflect(now, scratch);
        self.diffuse(now, scratch);
        self.recirculate(now, scratch);
        let mut peaks = [0.0; RUN];
        for chunk in now.chunks() {
            let [a, b, c, d] = load_four(now, &scratch.late.0, chunk);
            // With the signs in `recirculate`, these make the four sums uncorrelated.
            let late = [(a + b) + (c - d), (a + b) - (c - d), (a - b) + (c + d), (b - a) + (c + d)];
            peaks[chunk] = input_peaks[chunk].max(late[0].abs()).reduce_max();
            let late = now.pan(chunk, late, &old.pans[LATE], &new.pans[LATE]);
            let early = load_four(now, &scratch.early.0, chunk);
            let early = now.pan(chunk, early, &old.pans[EARLY], &new.pans[EARLY]);
            for (index, output) in block.output.iter_mut().enumerate() {
                let output = &mut output.0[block.start + chunk + 1];
                let plane = flush(early[index] + late[index]);
                (if block.adds { plane + now.load(output) } else { plane }).store_array(output);
            }
        }
        peaks
    }

    /// Writes the input to its lines, and gives its magnitude.
    #[inline(always)]
    fn feed<S: Simd, M: MulAdd>(
        &mut self,
        now: &Interpolated<S, M>,
        block: &Block,
    ) -> [Chunk<S>; RUN] {
        let mut peaks = [now.splat(0.0); RUN];
        for (lines, input) in self.inputs.iter_mut().zip(block.input) {
            for part in [EARLY, LATE] {
                let place = lines.place(part);
                let (old, new) = (now.old.input_gains[part], now.new.input_gains[part]);
                for chunk in now.chunks() {
                    let input = now.load(&input[part].0[block.start + chunk]);
                    let input = flush(input * now.value(chunk, old, new));
                    peaks[chunk] = peaks[chunk].max(input.abs());
                    prefetch(place.as_ptr().wrapping_add(chunk + RUN));
                    input.store_array(&mut place[chunk]);
                }
            }
            lines.advance(now.chunks().len());
        }
        peaks
    }

    /// Makes `scratch.early`.
    #[inline(always)]
    fn reflect<S: Simd, M: MulAdd>(&mut self, now: &Interpolated<S, M>, scratch: &mut Scratch) {
        let Interpolated { old, new, .. } = now;
        for (output, sums) in scratch.early.0.iter_mut().enumerate() {
            let [this, other] = [output, output + 1].map(|it| (side(&self.inputs, it), EARLY));
            // Each output's second reflection comes from across the room.
            let lines = [this, other, this, this];
            let designs = [&old.early_taps, &new.early_taps];
            let taps = four_taps(now, lines, designs, across_groups(output), &mut scratch.faded.0);
            for chunk in now.chunks() {
                let mut sum = now.splat(0.0);
                for tap in taps {
                    sum = M::mul_add(now.load(&tap.run[chunk]), now.splat(tap.gain), sum);
                }
                sum.store_array(&mut sums[chunk]);
            }
        }
        for chunk in now.chunks() {
            let gain = now.value(chunk, old.early_allpass_gain, new.early_allpass_gain);
            let mut sums = load_four(now, &scratch.early.0, chunk);
            for (stage, lines) in self.allpasses.iter_mut().enumerate() {
                let delays = [&old.early_allpass_delays[stage], &new.early_allpass_delays[stage]];
                for (line, sum) in sums.iter_mut().enumerate() {
                    let mut delayed = now.load(&lines.read(line, delays[1][line] + CHUNK)[0]);
                    if now.is_fading {
                        let old = now.load(&lines.read(line, delays[0][line] + CHUNK)[0]);
                        delayed = now.blend(chunk, old, delayed);
                    }
                    let stored = flush(M::mul_add(delayed, -gain, *sum));
                    *sum = M::mul_add(stored, gain, delayed);
                    stored.store_array(&mut lines.place(line)[0]);
                }
                lines.advance(1);
            }
            for (sum, early) in sums.into_iter().zip(&mut scratch.early.0) {
                sum.store_array(&mut early[chunk]);
            }
        }
    }

    /// Fills the diffusers, which spread each input sample into as many as 4,096 echoes.
    #[inline(always)]
    fn diffuse<S: Simd, M: MulAdd>(&mut self, now: &Interpolated<S, M>, scratch: &mut Scratch) {
        let Interpolated { old, new, .. } = now;
        let rotation = Rotation::new(now, old.diffuser_rotation, new.diffuser_rotation);
        for stage in 0..2 {
            for (group, mixed) in scratch.lines.0.iter_mut().enumerate() {
                let (indices, faded) =
                    ([0, 1, 2, 3].map(|it| 4 * group + it), &mut scratch.faded.0);
                let taps = if stage == 0 {
                    let lines = indices.map(|it| (side(&self.inputs, it), LATE));
                    four_taps(now, lines, [&old.late_taps, &new.late_taps], indices, faded)
                } else {
                    let lines = indices.map(|it| (&self.diffusers[0], it));
                    four_taps(now, lines, [&old.diffusers[0], &new.diffusers[0]], indices, faded)
                };
                rotation.first_from(now, taps, mixed);
            }
            for member in 0..4 {
                let places = self.diffusers[stage].places(across_groups(member));
                rotation.second::<M, false>(now, (&scratch.lines.0, member), places);
            }
            self.diffusers[stage].advance(now.chunks().len());
        }
    }

    /// Adds the diffusers' output to the loops, and sums the lines into `scratch.late`.
    #[inline(always)]
    fn recirculate<S: Simd, M: MulAdd>(&mut self, now: &Interpolated<S, M>, scratch: &mut Scratch) {
        let Interpolated { old, new, .. } = now;
        let Scratch { lines: Aligned(groups), faded: Aligned(faded), late: Aligned(late), .. } =
            scratch;
        let lines = groups.as_flattened_mut().as_mut_array().expect("four groups of four");
        self.loops.read(now, faded, lines);
        for (member, sums) in late.iter_mut().enumerate() {
            let (indices, designs) =
                (across_groups(member), [&old.diffusers[1], &new.diffusers[1]]);
            let diffusers = indices.map(|it| (&self.diffusers[1], it));
            let taps = four_taps(now, diffusers, designs, indices, faded);
            for chunk in now.chunks() {
                let mut lines = [now.splat(0.0); 4];
                for (index, (line, tap)) in lines.iter_mut().zip(taps).enumerate() {
                    let returned = &mut groups[index][member][chunk];
                    let fresh = now.load(&tap.run[chunk]);
                    *line = M::mul_add(fresh, now.splat(tap.gain), now.load(returned));
                    line.store_array(returned);
                }
                ((lines[0] + lines[1]) + (lines[2] - lines[3])).store_array(&mut sums[chunk]);
            }
        }
        let rotation = Rotation::new(now, old.loop_rotation, new.loop_rotation);
        for group in groups.iter_mut() {
            rotation.first(now, group);
        }
        for member in 0..4 {
            // The shuffle sends what a weak mix leaves in one loop on to another.
            let shuffled = across_groups(member).map(|line| (13 * line + 9) % LINES);
            rotation.second::<M, true>(now, (groups, member), self.loops.lines.places(shuffled));
        }
        self.loops.lines.advance(now.chunks().len());
    }
}

/// The left input for an even `index` and the right for an odd one, or the only one.
#[inline(always)]
fn side(inputs: &[Lines<2, RUN>], index: usize) -> &Lines<2, RUN> {
    &inputs[(index % 2).min(inputs.len() - 1)]
}

/// The lines that are the same `member` of each group of four.
#[inline(always)]
fn across_groups(member: usize) -> [usize; 4] {
    [member, member + 4, member + 8, member + 12]
}

/// Reads each of `lines` at the tap that its place in `indices` names.
#[inline(always)]
fn four_taps<'a, S: Simd, M: MulAdd, const N: usize>(
    now: &Interpolated<S, M>,
    lines: [(&'a Lines<N, RUN>, usize); 4],
    [old, new]: [&[Tap; LINES]; 2],
    [a, b, c, d]: [usize; 4],
    [for_a, for_b, for_c, for_d, ..]: &'a mut [Run; LINES],
) -> [Tapped<'a>; 4] {
    [
        now.tap(lines[0], [old[a], new[a]], for_a),
        now.tap(lines[1], [old[b], new[b]], for_b),
        now.tap(lines[2], [old[c], new[c]], for_c),
        now.tap(lines[3], [old[d], new[d]], for_d),
    ]
}

#[inline(always)]
fn load_four<S: Simd, M: MulAdd>(
    now: &Interpolated<S, M>,
    [a, b, c, d]: &[Run; 4],
    chunk: usize,
) -> [Chunk<S>; 4] {
    [now.load(&a[chunk]), now.load(&b[chunk]), now.load(&c[chunk]), now.load(&d[chunk])]
}

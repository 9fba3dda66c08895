//! The delay network of the reverb, which turns a chunk of input into a chunk of output.
//!
//! ```text
//! early ─ 16 taps ─ sums of four ─ two all-passes ───────────────────────────┬─ 4 outputs
//! late ── 16 taps ─ mix ─ delays ─ mix ─ delays ─┬─ signed sums ─────────────┘
//!                                                ├─ mix ─ 16 loops ─ damping ─┐
//!                                                └────────────────────────────┘
//! ```
//!
//! Nothing here uses a closure on vectors: one that was not inlined would lose the instruction set.

use fearless_simd::{f32x16, prelude::*};

use super::design::{self, Design, Tap};
use super::line::{Line, flush};
use super::{CHUNK, LINES};
use crate::biquad::Step;
use crate::effect::delay::cubic;
use crate::effect::fade::Fade;
use crate::effect::frames;
use crate::effect::oscillator::sine;

type Chunk<S> = f32x16<S>;

#[derive(Debug)]
pub(super) struct Network {
    early: [Line; 2],
    allpasses: [[Line; 4]; 2],
    late: [Line; 2],
    diffusers: [[Line; LINES]; 2],
    loops: [Line; LINES],
    damping: [[[f32; LINES]; 2]; 2],
    phase: u32,
}

impl Network {
    pub fn new(rate: u32) -> Self {
        let line = |seconds: f32| Line::new(frames(seconds, rate));
        Self {
            early: [design::LONGEST_EARLY_TAP; 2].map(line),
            allpasses: design::EARLY_ALLPASSES.map(|stage| stage.map(|ms| line(ms * 0.001))),
            late: [design::LONGEST_LATE_TAP; 2].map(line),
            diffusers: design::DIFFUSERS.map(|stage| stage.map(|ms| line(ms * 0.001))),
            loops: [design::LONGEST_LOOP; LINES].map(line),
            damping: Default::default(),
            phase: 0,
        }
    }

    pub fn clear(&mut self) {
        let taps = self.early.iter_mut().chain(&mut self.late);
        let stages = self.allpasses.iter_mut().flatten().chain(self.diffusers.iter_mut().flatten());
        taps.chain(stages).chain(&mut self.loops).for_each(Line::clear);
        self.damping = Default::default();
    }

    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        design: &Fade<Design>,
        input: &[[f32; CHUNK]; 4],
        output: &mut [[f32; CHUNK]; 4],
    ) {
        for side in 0..2 {
            self.early[side].write(Chunk::load_array_ref(simd, &input[side]));
            self.late[side].write(Chunk::load_array_ref(simd, &input[2 + side]));
        }
        let ramp = Chunk::load_array(simd, std::array::from_fn(|lane| lane as f32 / CHUNK as f32));
        let (old, new) = (&design.from, &design.to);
        match design.old_share() {
            None => self.render(&Moment::<S, false> { old, new, ramp, share: ramp }, output),
            Some((share, fall)) => {
                let share = ramp * -fall + share;
                let share = share * share * (share * -2.0 + 3.0);
                self.render(&Moment::<S, true> { old, new, ramp, share }, output);
            }
        }
    }

    #[inline(always)]
    fn render<S: Simd, const FADING: bool>(
        &mut self,
        now: &Moment<S, FADING>,
        output: &mut [[f32; CHUNK]; 4],
    ) {
        let Moment { old, new, .. } = now;
        let early = self.reflect(now);
        let mut lines = self.read_loops(now);
        self.damp(now, &mut lines);
        for (line, fresh) in lines.iter_mut().zip(self.diffuse(now)) {
            *line += fresh;
        }
        let late = outputs(&lines);
        for channel in 0..4 {
            let early =
                early[channel] * now.value(old.early_levels[channel], new.early_levels[channel]);
            let late =
                late[channel] * now.value(old.late_levels[channel], new.late_levels[channel]);
            flush(early + late).store_array(&mut output[channel]);
        }
        mix(&mut lines, now.value(old.loop_turn, new.loop_turn));
        for (index, line) in self.loops.iter_mut().enumerate() {
            // The shuffle sends what a weak mix leaves in one loop on to another.
            line.write(lines[(5 * index + 3) % LINES]);
        }
    }

    #[inline(always)]
    fn reflect<S: Simd, const FADING: bool>(&mut self, now: &Moment<S, FADING>) -> [Chunk<S>; 4] {
        let Moment { old, new, .. } = now;
        let mut sums = [now.zero(); 4];
        for tap in 0..LINES {
            // Each output's second reflection comes from across the room.
            let side = (tap ^ usize::from(tap / 4 == 1)) % 2;
            sums[tap % 4] += now.tap(&self.early[side], old.early_taps[tap], new.early_taps[tap]);
        }
        let gain = now.value(old.early_allpass_gain, new.early_allpass_gain);
        for (stage, lines) in self.allpasses.iter_mut().enumerate() {
            let (old, new) = (&old.early_allpass_delays[stage], &new.early_allpass_delays[stage]);
            for (channel, line) in lines.iter_mut().enumerate() {
                let delayed = now.read(line, old[channel], new[channel]);
                let stored = sums[channel] - delayed * gain;
                line.write(stored);
                sums[channel] = delayed + stored * gain;
            }
        }
        sums
    }

    /// Spreads each input sample into as many as 4,096 echoes.
    #[inline(always)]
    fn diffuse<S: Simd, const FADING: bool>(
        &mut self,
        now: &Moment<S, FADING>,
    ) -> [Chunk<S>; LINES] {
        let Moment { old, new, .. } = now;
        let mut chunks = [now.zero(); LINES];
        for (tap, chunk) in chunks.iter_mut().enumerate() {
            *chunk = now.tap(&self.late[tap % 2], old.late_taps[tap], new.late_taps[tap]);
        }
        let turn = now.value(old.diffuser_turn, new.diffuser_turn);
        for (stage, lines) in self.diffusers.iter_mut().enumerate() {
            mix(&mut chunks, turn);
            for (index, line) in lines.iter_mut().enumerate() {
                line.write(chunks[index]);
                chunks[index] =
                    now.tap(line, old.diffusers[stage][index], new.diffusers[stage][index]);
            }
        }
        chunks
    }

    #[inline(always)]
    fn read_loops<S: Simd, const FADING: bool>(
        &mut self,
        now: &Moment<S, FADING>,
    ) -> [Chunk<S>; LINES] {
        let Moment { old, new, .. } = now;
        let mut chunks = [now.zero(); LINES];
        if new.swing == 0.0 && (!FADING || old.swing == 0.0) {
            for (index, line) in self.loops.iter().enumerate() {
                chunks[index] = now.read(line, old.loops[index], new.loops[index]);
            }
            return chunks;
        }
        let next = self.phase.wrapping_add(new.pace);
        let (mut starts, mut ends) = ([0.0; LINES], [0.0; LINES]);
        for index in 0..LINES {
            // Within a quarter turn of each other, so that the tail is heard to waver as a whole.
            let offset = (index as u32) << 26;
            starts[index] = 1.0 + sine(self.phase.wrapping_add(offset));
            ends[index] = 1.0 + sine(next.wrapping_add(offset));
        }
        self.phase = next;
        for (index, line) in self.loops.iter().enumerate() {
            let wave = [starts[index], ends[index]];
            chunks[index] = now.swept(line, new.loops[index], new.swing, wave);
            if FADING {
                let old = now.swept(line, old.loops[index], old.swing, wave);
                chunks[index] += (old - chunks[index]) * now.share;
            }
        }
        chunks
    }

    /// Filters recur along time, so this works with a frame in each vector and a line in each lane.
    #[inline(always)]
    fn damp<S: Simd, const FADING: bool>(
        &mut self,
        now: &Moment<S, FADING>,
        chunks: &mut [Chunk<S>; LINES],
    ) {
        let simd = now.ramp.simd;
        transpose(chunks);
        for (shelf, saved) in self.damping.iter_mut().enumerate() {
            let mut step = Step([[now.zero(); 3]; 3]);
            let old = now.old.damping[shelf].as_flattened();
            let new = now.new.damping[shelf].as_flattened();
            for (index, entry) in step.0.as_flattened_mut().iter_mut().enumerate() {
                *entry = Chunk::load_array_ref(simd, &new[index]);
                if FADING {
                    *entry += (Chunk::load_array_ref(simd, &old[index]) - *entry) * now.share[0];
                }
            }
            let mut state = [Chunk::load_array(simd, saved[0]), Chunk::load_array(simd, saved[1])];
            for frame in chunks.iter_mut() {
                *frame = step.apply(&mut state, *frame);
            }
            *saved = [flush(state[0]).to_array(), flush(state[1]).to_array()];
        }
        transpose(chunks);
    }
}

/// The design during one chunk: the new one, or while `FADING` a blend of the old and the new.
struct Moment<'a, S: Simd, const FADING: bool> {
    old: &'a Design,
    new: &'a Design,
    /// Each frame's place in the chunk, from 0 to nearly 1.
    ramp: Chunk<S>,
    /// Each frame's share of the old design.
    share: Chunk<S>,
}

impl<S: Simd, const FADING: bool> Moment<'_, S, FADING> {
    #[inline(always)]
    fn zero(&self) -> Chunk<S> {
        Chunk::splat(self.ramp.simd, 0.0)
    }

    #[inline(always)]
    fn value(&self, old: f32, new: f32) -> Chunk<S> {
        if FADING { self.share * (old - new) + new } else { Chunk::splat(self.ramp.simd, new) }
    }

    #[inline(always)]
    fn read(&self, line: &Line, old: usize, new: usize) -> Chunk<S> {
        let new = line.read(self.ramp.simd, new);
        if FADING { new + (line.read(self.ramp.simd, old) - new) * self.share } else { new }
    }

    #[inline(always)]
    fn tap(&self, line: &Line, old: Tap, new: Tap) -> Chunk<S> {
        self.read(line, old.delay, new.delay) * self.value(old.gain, new.gain)
    }

    /// Reads at `delay` plus `swing` times a wave that runs from `start` to `end` in this chunk.
    #[inline(always)]
    fn swept(&self, line: &Line, delay: usize, swing: f32, [start, end]: [f32; 2]) -> Chunk<S> {
        let simd = self.ramp.simd;
        // The delay moves by under a sixth of a frame, so one set of points serves the chunk.
        let whole = (swing * 0.5 * (start + end)) as i32;
        let share = self.ramp * (swing * (end - start)) + (swing * start - whole as f32);
        let at = delay + whole as usize;
        let (before, after) = (line.read(simd, at - 1), line.read(simd, at + 2));
        cubic([before, line.read(simd, at), line.read(simd, at + 1), after], share)
    }
}

/// Turns pairs of lines into each other, four times over, keeping their energy. `turn` is the
/// angle's tangent: 0 changes nothing, and 1 spreads every line evenly over all.
#[inline(always)]
fn mix<S: Simd>(lines: &mut [Chunk<S>; LINES], turn: Chunk<S>) {
    turn_pairs::<S, 1>(lines, turn);
    turn_pairs::<S, 2>(lines, turn);
    turn_pairs::<S, 4>(lines, turn);
    turn_pairs::<S, 8>(lines, turn);
    let growth = turn * turn + 1.0;
    let scale = (growth * growth).recip();
    for line in lines {
        *line *= scale;
    }
}

#[inline(always)]
fn turn_pairs<S: Simd, const GAP: usize>(lines: &mut [Chunk<S>; LINES], turn: Chunk<S>) {
    for pair in 0..LINES / 2 {
        let index = pair / GAP * 2 * GAP + pair % GAP;
        let (a, b) = (lines[index], lines[index + GAP]);
        (lines[index], lines[index + GAP]) = (a + b * turn, b - a * turn);
    }
}

/// Four sums of all the lines, with signs that make them uncorrelated.
#[inline(always)]
fn outputs<S: Simd>(lines: &[Chunk<S>; LINES]) -> [Chunk<S>; 4] {
    let mut groups = [lines[0]; 4];
    for (index, group) in groups.iter_mut().enumerate() {
        *group = (lines[index] + lines[index + 4]) + (lines[index + 8] - lines[index + 12]);
    }
    let [a, b, c, d] = groups;
    [(a + b) + (c - d), (a + b) - (c - d), (a - b) + (c + d), (b - a) + (c + d)]
}

#[inline(always)]
fn transpose<S: Simd>(rows: &mut [Chunk<S>; LINES]) {
    for _ in 0..4 {
        let before = *rows;
        for row in 0..LINES / 2 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + LINES / 2]);
        }
    }
}

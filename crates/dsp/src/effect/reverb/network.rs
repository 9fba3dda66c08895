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

use fearless_simd::prelude::*;

use super::chunk::{Chunk, flush, mix, outputs, transpose};
use super::design::{self, Design};
use super::interpolated::Interpolated;
use super::line::Lines;
use super::{CHUNK, EARLY, LATE, LINES};
use crate::effect::crossfade::Crossfade;
use crate::effect::oscillator::sine;
use crate::effect::{OutOfMemory, frames, try_boxed};

/// A chunk for the reflections and one for the tail, of each side.
pub(super) type Input = [[[f32; CHUNK]; 2]; 2];

#[derive(Debug)]
pub(super) struct Network {
    /// What the reflections and the tail are made from. One signal, or left and right.
    inputs: Box<[Lines<2>]>,
    allpasses: [Lines<4>; 2],
    diffusers: [Lines<LINES>; 2],
    loops: Lines<LINES>,
    damping: [[[f32; LINES]; 2]; 2],
    /// The modulation's phase for the old design and for the new. Each keeps its own phase_step.
    phases: [u32; 2],
    version_1: bool,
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
            loops: Lines::new(frames(design::LONGEST_LOOP, rate))?,
            damping: Default::default(),
            phases: [0; 2],
            version_1,
        })
    }

    pub fn clear(&mut self) {
        self.inputs.iter_mut().for_each(Lines::clear);
        self.allpasses.iter_mut().for_each(Lines::clear);
        self.diffusers.iter_mut().for_each(Lines::clear);
        self.loops.clear();
        self.damping = Default::default();
    }

    /// Gives the four planes, and the peak of the input and the tail before their output gains.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        design: &Crossfade<Design>,
        input: &Input,
    ) -> ([Chunk<S>; 4], f32) {
        let ramp = Chunk::load_array(simd, std::array::from_fn(|lane| lane as f32 / CHUNK as f32));
        let (old, new) = (&design.from, &design.to);
        match design.old_weight() {
            None => self.render(&Interpolated::<S, false> { old, new, ramp, share: ramp }, input),
            Some((share, fall)) => {
                let share = ramp * -fall + share;
                let share = share * share * (share * -2.0 + 3.0);
                self.render(&Interpolated::<S, true> { old, new, ramp, share }, input)
            }
        }
    }

    #[inline(always)]
    fn render<S: Simd, const FADING: bool>(
        &mut self,
        now: &Interpolated<S, FADING>,
        input: &Input,
    ) -> ([Chunk<S>; 4], f32) {
        let Interpolated { old, new, .. } = now;
        let mut peak = now.zero();
        for (lines, input) in self.inputs.iter_mut().zip(input) {
            let mut chunks = [peak; 2];
            for (part, chunk) in chunks.iter_mut().enumerate() {
                let gain = now.value(old.input_gains[part], new.input_gains[part]);
                *chunk = flush(Chunk::load_array_ref(now.ramp.simd, &input[part]) * gain);
                peak = peak.max(chunk.abs());
            }
            lines.write(&chunks);
        }
        let early = self.reflect(now);
        let mut lines = self.read_loops(now);
        self.damp(now, &mut lines);
        for (line, fresh) in lines.iter_mut().zip(self.diffuse(now)) {
            *line += fresh;
        }
        let late = outputs(&lines);
        let peak = peak.max(late[0].abs()).reduce_max();
        let mut planes = now.pan(early, &old.pans[EARLY], &new.pans[EARLY]);
        for (plane, late) in planes.iter_mut().zip(now.pan(late, &old.pans[LATE], &new.pans[LATE]))
        {
            *plane = flush(*plane + late);
        }
        mix(&mut lines, now.value(old.loop_rotation, new.loop_rotation));
        // The shuffle sends what a weak mix leaves in one loop on to another.
        let mut shuffled = lines;
        for (index, line) in shuffled.iter_mut().enumerate() {
            *line = flush(lines[(5 * index + 3) % LINES]);
        }
        self.loops.write(&shuffled);
        (planes, peak)
    }

    #[inline(always)]
    fn sides(&self) -> [&Lines<2>; 2] {
        [&self.inputs[0], &self.inputs[self.inputs.len() - 1]]
    }

    #[inline(always)]
    fn reflect<S: Simd, const FADING: bool>(
        &mut self,
        now: &Interpolated<S, FADING>,
    ) -> [Chunk<S>; 4] {
        let Interpolated { old, new, .. } = now;
        let (mut sums, sides) = ([now.zero(); 4], self.sides());
        for tap in 0..LINES {
            // Each output's second reflection comes from across the room.
            let side = (tap ^ usize::from(tap / 4 == 1)) % 2;
            sums[tap % 4] += now.tap(sides[side], EARLY, old.early_taps[tap], new.early_taps[tap]);
        }
        let gain = now.value(old.early_allpass_gain, new.early_allpass_gain);
        for (stage, lines) in self.allpasses.iter_mut().enumerate() {
            let (old, new) = (&old.early_allpass_delays[stage], &new.early_allpass_delays[stage]);
            let mut stored = sums;
            for channel in 0..4 {
                let delayed = now.read(lines, channel, old[channel], new[channel]);
                stored[channel] = flush(sums[channel] - delayed * gain);
                sums[channel] = delayed + stored[channel] * gain;
            }
            lines.write(&stored);
        }
        sums
    }

    /// Spreads each input sample into as many as 4,096 echoes.
    #[inline(always)]
    fn diffuse<S: Simd, const FADING: bool>(
        &mut self,
        now: &Interpolated<S, FADING>,
    ) -> [Chunk<S>; LINES] {
        let Interpolated { old, new, .. } = now;
        let (mut chunks, sides) = ([now.zero(); LINES], self.sides());
        for (tap, chunk) in chunks.iter_mut().enumerate() {
            *chunk = now.tap(sides[tap % 2], LATE, old.late_taps[tap], new.late_taps[tap]);
        }
        let turn = now.value(old.diffuser_rotation, new.diffuser_rotation);
        for (stage, lines) in self.diffusers.iter_mut().enumerate() {
            mix(&mut chunks, turn);
            lines.write(&chunks);
            let (old, new) = (&old.diffusers[stage], &new.diffusers[stage]);
            for (line, chunk) in chunks.iter_mut().enumerate() {
                *chunk = now.tap(lines, line, old[line], new[line]);
            }
        }
        chunks
    }

    #[inline(always)]
    fn read_loops<S: Simd, const FADING: bool>(
        &mut self,
        now: &Interpolated<S, FADING>,
    ) -> [Chunk<S>; LINES] {
        let Interpolated { old, new, .. } = now;
        let mut chunks = [now.zero(); LINES];
        if new.mod_depth == 0.0 && (!FADING || old.mod_depth == 0.0) {
            for (line, chunk) in chunks.iter_mut().enumerate() {
                *chunk = now.read(&self.loops, line, old.loops[line], new.loops[line]);
            }
            return chunks;
        }
        if !FADING || now.share[0] == 1.0 {
            self.phases[0] = self.phases[1];
        }
        let waves = sweep(&mut self.phases[1], new.phase_step);
        let old_waves = if FADING { sweep(&mut self.phases[0], old.phase_step) } else { waves };
        for (line, chunk) in chunks.iter_mut().enumerate() {
            *chunk = now.swept(
                &self.loops,
                line,
                new.loops[line],
                new.mod_depth,
                [waves[0][line], waves[1][line]],
            );
            if FADING {
                let old = now.swept(
                    &self.loops,
                    line,
                    old.loops[line],
                    old.mod_depth,
                    [old_waves[0][line], old_waves[1][line]],
                );
                *chunk += (old - *chunk) * now.share;
            }
        }
        chunks
    }

    /// Filters recur along time, so this works with a frame in each vector and a line in each lane.
    #[inline(always)]
    fn damp<S: Simd, const FADING: bool>(
        &mut self,
        now: &Interpolated<S, FADING>,
        chunks: &mut [Chunk<S>; LINES],
    ) {
        let simd = now.ramp.simd;
        // Version 1 fades both shelves, frame by frame. Once in a chunk is as smooth.
        let by_frame = FADING && self.version_1;
        let damps_bass = by_frame || now.new.damps_bass || FADING && now.old.damps_bass;
        transpose(chunks);
        for (shelf, saved) in self.damping.iter_mut().enumerate() {
            if shelf == 0 && !damps_bass {
                *saved = Default::default();
                continue;
            }
            let mut step = now.damping(shelf, 0);
            let mut state = [Chunk::load_array(simd, saved[0]), Chunk::load_array(simd, saved[1])];
            for (index, frame) in chunks.iter_mut().enumerate() {
                if by_frame {
                    step = now.damping(shelf, index);
                }
                *frame = step.apply(&mut state, *frame);
            }
            *saved = [flush(state[0]).to_array(), flush(state[1]).to_array()];
        }
        transpose(chunks);
    }
}

/// Advances `phase` by a chunk. Gives each loop's modulation, from 0 to 2, before and after.
#[inline(always)]
fn sweep(phase: &mut u32, phase_step: u32) -> [[f32; LINES]; 2] {
    let phases = [*phase, phase.wrapping_add(phase_step)];
    *phase = phases[1];
    let mut waves = [[0.0; LINES]; 2];
    for (waves, phase) in waves.iter_mut().zip(phases) {
        for (line, wave) in waves.iter_mut().enumerate() {
            // Within a quarter turn of each other, so that the tail is heard to waver as a whole.
            *wave = 1.0 + sine(phase.wrapping_add((line as u32) << 26));
        }
    }
    waves
}

//! The reverb's feedback loops: their delay lines, modulation and damping.

use fearless_simd::prelude::*;

use super::LINES;
use super::chunk::{CHUNK, Chunk, RUN, Run, flush};
use super::decay::Steps;
use super::design::{Design, LONGEST_LOOP};
use super::interpolated::{Interpolated, ramp};
use super::line::Lines;
use crate::effect::delay::cubic;
use crate::effect::oscillator::sine;
use crate::effect::{OutOfMemory, frames};
use crate::mul_add::MulAdd;
use crate::prefetch;
use crate::transpose::{load_frames, signals_of};

#[derive(Debug)]
pub(super) struct Loops {
    pub lines: Lines<LINES, RUN>,
    damping: Damping,
    /// The modulation's phase for the old design and for the new. Each keeps its own phase step.
    phases: [u32; 2],
}

#[derive(Debug)]
struct Damping {
    /// The two states of the bass shelf, then of the treble shelf.
    states: [[[f32; LINES]; 2]; 2],
    /// Version 1 fades both shelves, frame by frame. Once in a chunk is as smooth.
    fades_by_frame: bool,
}

impl Loops {
    pub fn new(rate: u32, version_1: bool) -> Result<Self, OutOfMemory> {
        let damping = Damping { states: Default::default(), fades_by_frame: version_1 };
        Ok(Self { lines: Lines::new(frames(LONGEST_LOOP, rate))?, damping, phases: [0; 2] })
    }

    pub fn clear(&mut self) {
        self.lines.clear();
        self.damping.states = Default::default();
    }

    /// The most chunks that can be read before they are written.
    pub fn longest_run(design: &Design) -> usize {
        // Modulation reads one frame later than the delay.
        let shortest = design.loops.iter().fold(usize::MAX, |least, &delay| least.min(delay));
        shortest.saturating_sub(1) / CHUNK + 1
    }

    /// Fills `out` with what returns from each loop. `faded` is scratch space.
    #[inline(always)]
    pub fn read<S: Simd, M: MulAdd>(
        &mut self,
        now: &Interpolated<S, M>,
        faded: &mut [Run; LINES],
        out: &mut [Run; LINES],
    ) {
        let Interpolated { old, new, .. } = now;
        let is_modulated = new.mod_depth != 0.0 || old.mod_depth != 0.0;
        if is_modulated {
            self.read_modulated(now, faded);
        }
        let mut returns = [self.lines.read(0, 0); LINES];
        for (line, (run, faded)) in returns.iter_mut().zip(faded).enumerate() {
            *run = self.lines.read(line, new.loops[line] + CHUNK);
            if is_modulated {
                *run = faded;
            } else if old.loops[line] != new.loops[line] {
                let old = self.lines.read(line, old.loops[line] + CHUNK);
                for chunk in now.chunks() {
                    now.blend(chunk, now.load(&old[chunk]), now.load(&run[chunk]))
                        .store_array(&mut faded[chunk]);
                }
                *run = faded;
            }
        }
        if now.is_fading && self.damping.fades_by_frame {
            self.damping.run::<S, M, true, true>(now, &returns, out);
        } else if new.damps_bass || old.damps_bass {
            self.damping.run::<S, M, true, false>(now, &returns, out);
        } else {
            self.damping.states[0] = Default::default();
            self.damping.run::<S, M, false, false>(now, &returns, out);
        }
    }

    #[inline(always)]
    fn read_modulated<S: Simd, M: MulAdd>(
        &mut self,
        now: &Interpolated<S, M>,
        out: &mut [Run; LINES],
    ) {
        let Interpolated { old, new, .. } = now;
        for chunk in now.chunks() {
            if !now.is_fading || now.shares[chunk][0] == 1.0 {
                self.phases[0] = self.phases[1];
            }
            let waves = sweep(&mut self.phases[1], new.phase_step);
            for (line, out) in out.iter_mut().enumerate() {
                self.swept(now, new, (line, chunk), &waves).store_array(&mut out[chunk]);
            }
            if now.is_fading {
                let waves = sweep(&mut self.phases[0], old.phase_step);
                for (line, out) in out.iter_mut().enumerate() {
                    let old = self.swept(now, old, (line, chunk), &waves);
                    now.blend(chunk, old, now.load(&out[chunk])).store_array(&mut out[chunk]);
                }
            }
        }
    }

    /// One chunk of a loop whose delay follows `waves`, which come from [`sweep`].
    #[inline(always)]
    fn swept<S: Simd, M: MulAdd>(
        &self,
        now: &Interpolated<S, M>,
        design: &Design,
        (line, chunk): (usize, usize),
        waves: &[[f32; LINES]; 2],
    ) -> Chunk<S> {
        let (depth, start, end) = (design.mod_depth, waves[0][line], waves[1][line]);
        // The delay moves by under a sixth of a frame, so one set of points serves the chunk.
        let whole = (depth * 0.5 * (start + end)) as i32;
        let share = ramp(now.simd) * (depth * (end - start)) + (depth * start - whole as f32);
        let back = design.loops[line] + whole as usize + CHUNK + 2 - chunk * CHUNK;
        let samples = self.lines.read(line, back).as_flattened();
        let mut points = [share; 4];
        for (earlier, point) in points.iter_mut().enumerate() {
            *point = Chunk::from_slice(now.simd, &samples[3 - earlier..][..CHUNK]);
        }
        cubic(points, share)
    }
}

impl Damping {
    /// Filters recur along time, so this works with a frame in each vector and a loop in each lane.
    #[inline(always)]
    fn run<S: Simd, M: MulAdd, const BASS: bool, const BY_FRAME: bool>(
        &mut self,
        now: &Interpolated<S, M>,
        returns: &[&Run; LINES],
        out: &mut [Run; LINES],
    ) {
        let shelves = usize::from(!BASS)..2;
        let mut states = [[now.splat(0.0); 2]; 2];
        let mut steps = [[[now.splat(0.0); 3]; 3]; 2];
        for shelf in shelves.clone() {
            states[shelf] = [now.load(&self.states[shelf][0]), now.load(&self.states[shelf][1])];
        }
        for chunk in now.chunks() {
            if now.is_fading || chunk == 0 {
                for shelf in shelves.clone() {
                    steps[shelf] = step_at(now, shelf, now.shares[chunk][0]);
                }
            }
            for run in returns {
                prefetch(run.as_ptr().wrapping_add(chunk + RUN));
            }
            for quarter in 0..CHUNK / 4 {
                let mut signals = [&[0.0; 4]; LINES];
                for (signal, run) in signals.iter_mut().zip(returns) {
                    *signal = &run[chunk].as_chunks().0[quarter];
                }
                let mut frames = load_frames(now.simd, signals);
                for shelf in shelves.clone() {
                    for (index, frame) in frames.iter_mut().enumerate() {
                        if BY_FRAME {
                            let share = now.shares[chunk][4 * quarter + index];
                            steps[shelf] = step_at(now, shelf, share);
                        }
                        *frame = filter::<S, M>(&steps[shelf], &mut states[shelf], *frame);
                    }
                }
                for (out, signal) in out.iter_mut().zip(signals_of(frames)) {
                    signal.store_array(&mut out[chunk].as_chunks_mut().0[quarter]);
                }
            }
            for shelf in shelves.clone() {
                states[shelf] = [flush(states[shelf][0]), flush(states[shelf][1])];
            }
        }
        for shelf in shelves {
            self.states[shelf] = [states[shelf][0].to_array(), states[shelf][1].to_array()];
        }
    }
}

/// One of the two shelves, with `share` of the old design.
#[inline(always)]
fn step_at<S: Simd, M: MulAdd>(
    now: &Interpolated<S, M>,
    shelf: usize,
    share: f32,
) -> [[Chunk<S>; 3]; 3] {
    let (old, new): (&Steps, &Steps) = (&now.old.damping[shelf], &now.new.damping[shelf]);
    let mut step = [[now.splat(0.0); 3]; 3];
    for (index, entry) in step.as_flattened_mut().iter_mut().enumerate() {
        let (old, new) = (&old.as_flattened()[index], now.load(&new.as_flattened()[index]));
        *entry = M::mul_add(now.load(old) - new, now.splat(share), new);
    }
    step
}

/// As [`Step::apply`](crate::biquad::Step::apply).
#[inline(always)]
fn filter<S: Simd, M: MulAdd>(
    step: &[[Chunk<S>; 3]; 3],
    state: &mut [Chunk<S>; 2],
    input: Chunk<S>,
) -> Chunk<S> {
    let mut results = [input; 3];
    for (result, row) in results.iter_mut().zip(step) {
        *result = M::mul_add(row[1], state[1], M::mul_add(row[0], state[0], row[2] * input));
    }
    *state = [results[0], results[1]];
    results[2]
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

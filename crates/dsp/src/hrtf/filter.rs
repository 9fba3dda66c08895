//! Plays one channel from a direction that may change.

use fearless_simd::dispatch;

use super::aligned::Aligned;
use super::fir::{Convolver, Filter, Line, MAX_TILE, PERIOD, STRIDE, Scalar, Tile, Vector};
use super::table::HrtfTable;
use crate::{BLOCK, Isa};

/// The state of one channel of one voice. Only [`HrtfFilter::new`] allocates.
///
/// Directions are unit vectors: +x is right, +y up and -z ahead. All zeros is inside the head: the
/// same in both ears, and uncoloured. Every call must pass a table of the rate given to `new`.
pub struct HrtfFilter {
    /// `history` frames of past input, a block, and room for the last tile to read past the block.
    line: Aligned,
    /// Room for [`Line::rises`].
    rises: Aligned,
    /// The table's tail, and room for the first tile to start before the block.
    history: usize,
    /// The frames played since the last reset, modulo [`PERIOD`].
    phase: usize,
    direction: [f32; 3],
    /// The filters that are heard, or being faded in.
    current: [Filter; 2],
    /// The filters that are being faded out.
    previous: [Filter; 2],
    /// The filters for `direction`, while `is_waiting`.
    next: [Filter; 2],
    is_waiting: bool,
    fade: usize,
    /// The frames of the fade that have been played; `fade` when there is none.
    faded: usize,
}

impl HrtfFilter {
    /// Makes a silent filter, whose direction is inside the head.
    pub fn new(table: &HrtfTable) -> Self {
        let pair = || [(); 2].map(|()| Filter::silent(table.taps()));
        let history = (table.tail() + PERIOD).next_multiple_of(STRIDE);
        let line = || Aligned::zeros(history + BLOCK + MAX_TILE);
        let mut filter = Self {
            line: line(),
            rises: line(),
            history,
            phase: 0,
            direction: [0.0; 3],
            current: pair(),
            previous: pair(),
            next: pair(),
            is_waiting: false,
            fade: table.fade(),
            faded: table.fade(),
        };
        table.look_up(Isa::SCALAR, filter.direction, &mut filter.current);
        filter
    }

    /// Forgets past input and turns to `direction` at once.
    pub fn reset(&mut self, isa: Isa, table: &HrtfTable, direction: [f32; 3]) {
        self.line.fill(0.0);
        self.phase = 0;
        self.direction = finite(direction);
        table.look_up(isa, self.direction, &mut self.current);
        (self.is_waiting, self.faded) = (false, self.fade);
    }

    /// Cross-fades to `direction` over 2.7 ms. A fade that is under way ends first, and of
    /// the directions given meanwhile, the last is taken.
    pub fn set_direction(&mut self, isa: Isa, table: &HrtfTable, direction: [f32; 3]) {
        let direction = finite(direction);
        if direction != self.direction {
            self.direction = direction;
            table.look_up(isa, direction, &mut self.next);
            self.is_waiting = true;
        }
    }

    /// Adds up to [`BLOCK`] frames of `input` to the left and right of `out`.
    pub fn process(&mut self, isa: Isa, input: &[f32], out: [&mut [f32]; 2]) {
        let frames = input.len();
        self.line[self.history..][..BLOCK][..frames].copy_from_slice(input);
        match isa.level() {
            Some(level) => dispatch!(level, simd => self.play(Vector(simd), frames, out)),
            None => self.play(Scalar, frames, out),
        }
        self.line.copy_within(frames..frames + self.history, 0);
    }

    #[inline(always)]
    fn play<C: Convolver>(&mut self, kernel: C, frames: usize, mut out: [&mut [f32]; 2]) {
        if C::NEEDS_RISES {
            let samples = &self.line[..self.history + frames];
            let pairs = samples.iter().zip(&samples[STRIDE..]);
            for (rise, (before, now)) in self.rises[STRIDE..].iter_mut().zip(pairs) {
                *rise = now - before;
            }
        }
        let line = Line { samples: &self.line, rises: &self.rises };
        let (mut new, mut old) = (Tile([0.0; _]), Tile([0.0; _]));
        let mut done = 0;
        while done < frames {
            if self.is_waiting && self.faded == self.fade {
                std::mem::swap(&mut self.previous, &mut self.current);
                std::mem::swap(&mut self.current, &mut self.next);
                (self.is_waiting, self.faded) = (false, 0);
            }
            // A tile starts with its period, so its first frames may have been played already.
            let (skip, to_fade) = (self.phase, self.fade - self.faded);
            let now = self.history + done - skip;
            let count = (frames - done).min(C::TILE - skip);
            let count = if self.is_waiting { count.min(to_fade) } else { count };
            let fading = count.min(to_fade);
            for (ear, out) in out.iter_mut().enumerate() {
                kernel.convolve(&self.current[ear], line, now, skip + count, &mut new);
                if fading > 0 {
                    kernel.convolve(&self.previous[ear], line, now, skip + fading, &mut old);
                    self.cross_fade(&old, &mut new);
                }
                add(&mut out[done..done + count], &new.0[skip..]);
            }
            self.phase = (skip + count) % PERIOD;
            self.faded += fading;
            done += count;
        }
    }

    /// Blends `old` into `new` along an S-curve, whose ends have no corner to click.
    #[inline(always)]
    fn cross_fade(&self, old: &Tile, new: &mut Tile) {
        let (step, first) = (1.0 / self.fade as f32, self.faded as i32 + 1 - self.phase as i32);
        for (index, (new, old)) in new.0.iter_mut().zip(&old.0).enumerate() {
            let frame = first + index as i32;
            let progress = frame as f32 * step;
            let blend = old + (*new - old) * (progress * progress * (3.0 - 2.0 * progress));
            *new = if frame < self.fade as i32 { blend } else { *new };
        }
    }
}

#[inline(always)]
fn add(out: &mut [f32], frames: &[f32]) {
    // A whole tile is the usual case, and at a fixed length it needs no loop.
    if let (Some(out), Some(frames)) =
        (out.first_chunk_mut::<MAX_TILE>(), frames.first_chunk::<MAX_TILE>())
    {
        return out.iter_mut().zip(frames).for_each(|(out, frame)| *out += frame);
    }
    out.iter_mut().zip(frames).for_each(|(out, frame)| *out += frame);
}

/// A direction that is not a number counts as inside the head.
fn finite(direction: [f32; 3]) -> [f32; 3] {
    if direction.iter().all(|part| part.is_finite()) { direction } else { [0.0; 3] }
}

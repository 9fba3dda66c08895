//! Plays one channel from a direction that may change.

use super::delay_line::DelayLine;
use super::fir::{Convolver, Filter, MAX_TILE, PERIOD, Scalar, Tile, Vector};
use super::table::{HrtfTable, Incidence};
use crate::Isa;
use crate::isa::dispatch;

/// The state of one channel of one voice. Only [`HrtfFilter::new`] allocates.
///
/// Every call must pass a table of the rate given to `new`.
pub struct HrtfFilter {
    line: DelayLine,
    /// The frames played since the last reset, modulo [`PERIOD`].
    phase: usize,
    direction: Incidence,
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
        let mut filter = Self {
            line: DelayLine::new(table.tail()),
            phase: 0,
            direction: Incidence::default(),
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
    pub fn reset(&mut self, isa: Isa, table: &HrtfTable, direction: impl Into<Incidence>) {
        self.line.clear();
        self.phase = 0;
        self.direction = direction.into().finite();
        table.look_up(isa, self.direction, &mut self.current);
        (self.is_waiting, self.faded) = (false, self.fade);
    }

    /// Cross-fades to `direction` over 2.7 ms. A fade that is under way ends first, and of
    /// the directions given meanwhile, the last is taken.
    pub fn set_direction(&mut self, isa: Isa, table: &HrtfTable, direction: impl Into<Incidence>) {
        let direction = direction.into().finite();
        if direction != self.direction {
            self.direction = direction;
            table.look_up(isa, direction, &mut self.next);
            self.is_waiting = true;
        }
    }

    /// Adds up to [`BLOCK`](crate::BLOCK) frames of `input` to the left and right of `out`.
    pub fn process(&mut self, isa: Isa, input: &[f32], out: [&mut [f32]; 2]) {
        match isa.level() {
            Some(level) => dispatch!(level, simd => self.play(Vector(simd), input, out)),
            None => self.play(Scalar, input, out),
        }
        self.line.advance(input.len());
    }

    #[inline(always)]
    fn play<C: Convolver>(&mut self, kernel: C, input: &[f32], mut out: [&mut [f32]; 2]) {
        self.line.write::<C>(input);
        let (frames, line) = (input.len(), self.line.line());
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
            let now = self.line.history() + done - skip;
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

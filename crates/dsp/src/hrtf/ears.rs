//! Plays one channel from a direction that may change.

use fearless_simd::dispatch;

use super::fir::{Convolver, Filter, MAX_TILE, Scalar, Vector};
use super::table::HrtfTable;
use crate::{BLOCK, Isa};

/// The state of one channel of one voice. Only [`Ears::new`] allocates.
///
/// Directions are unit vectors: +x is right, +y up and -z ahead. All zeros is inside the head: the
/// same in both ears, and uncoloured. Every call must pass a table of the rate given to `new`.
pub struct Ears {
    /// `ring` frames of history, a block, and room for the last tile to read past the block.
    line: Box<[f32]>,
    ring: usize,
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

impl Ears {
    /// Makes silent ears, aimed inside the head.
    pub fn new(table: &HrtfTable) -> Self {
        let pair = || [(); 2].map(|()| Filter { taps: vec![0.0; table.taps()].into(), delay: 0 });
        let mut ears = Self {
            line: vec![0.0; table.ring() + BLOCK + MAX_TILE].into(),
            ring: table.ring(),
            direction: [0.0; 3],
            current: pair(),
            previous: pair(),
            next: pair(),
            is_waiting: false,
            fade: table.fade(),
            faded: table.fade(),
        };
        table.look_up(Isa::SCALAR, ears.direction, &mut ears.current);
        ears
    }

    /// Forgets past input and turns to `direction` at once.
    pub fn reset(&mut self, isa: Isa, table: &HrtfTable, direction: [f32; 3]) {
        self.line.fill(0.0);
        self.direction = finite(direction);
        table.look_up(isa, self.direction, &mut self.current);
        (self.is_waiting, self.faded) = (false, self.fade);
    }

    /// Cross-fades to `direction` over 2.7 ms. A fade that is under way ends first, and of
    /// the directions given meanwhile, the last is taken.
    pub fn aim(&mut self, isa: Isa, table: &HrtfTable, direction: [f32; 3]) {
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
        self.line[self.ring..][..BLOCK][..frames].copy_from_slice(input);
        match isa.level() {
            Some(level) => dispatch!(level, simd => self.play(Vector(simd), frames, out)),
            None => self.play(Scalar, frames, out),
        }
        self.line.copy_within(frames..frames + self.ring, 0);
    }

    #[inline(always)]
    fn play<C: Convolver>(&mut self, kernel: C, frames: usize, mut out: [&mut [f32]; 2]) {
        let (mut new, mut old) = ([0.0; MAX_TILE], [0.0; MAX_TILE]);
        let mut done = 0;
        while done < frames {
            if self.is_waiting && self.faded == self.fade {
                std::mem::swap(&mut self.previous, &mut self.current);
                std::mem::swap(&mut self.current, &mut self.next);
                (self.is_waiting, self.faded) = (false, 0);
            }
            let fading = (self.fade - self.faded).min(C::TILE);
            let count = (frames - done).min(if fading > 0 { fading } else { C::TILE });
            for (ear, out) in out.iter_mut().enumerate() {
                kernel.convolve(&self.current[ear], &self.line, self.ring + done, &mut new);
                if fading > 0 {
                    kernel.convolve(&self.previous[ear], &self.line, self.ring + done, &mut old);
                    self.cross_fade(&old[..C::TILE], &mut new[..C::TILE]);
                }
                for (out, new) in out[done..done + count].iter_mut().zip(&new) {
                    *out += new;
                }
            }
            self.faded += count.min(fading);
            done += count;
        }
    }

    /// Blends `old` into `new` along an S-curve, whose ends have no corner to splash treble.
    #[inline(always)]
    fn cross_fade(&self, old: &[f32], new: &mut [f32]) {
        let step = 1.0 / self.fade as f32;
        for (index, (new, old)) in new.iter_mut().zip(old).enumerate() {
            let progress = (self.faded as i32 + 1 + index as i32) as f32 * step;
            *new = old + (*new - old) * (progress * progress * (3.0 - 2.0 * progress));
        }
    }
}

/// A direction that is not a number counts as inside the head.
fn finite(direction: [f32; 3]) -> [f32; 3] {
    if direction.iter().all(|part| part.is_finite()) { direction } else { [0.0; 3] }
}

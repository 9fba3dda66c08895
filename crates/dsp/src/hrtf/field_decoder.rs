//! Plays an ambisonic field on headphones.
//!
//! The head is taken to be symmetric. Each channel then needs one filter, whose output the right
//! ear hears as the left does, or inverted.

use std::sync::Arc;

use super::delay_line::DelayLine;
use super::field_design::design;
use super::fir::{Convolver, Filter, PERIOD, Scalar, Tile, Vector};
use super::table::HrtfTable;
use crate::ambisonics::degree;
use crate::isa::dispatch;
use crate::{BLOCK, Isa};

/// Turns a field of one order into left and right. Only [`BinauralDecoder::new`] allocates.
pub struct BinauralDecoder {
    /// One of each for each channel.
    filters: Arc<[Filter]>,
    lines: Box<[DelayLine]>,
    /// Frames until the lines hold only silence.
    tail: usize,
}

impl BinauralDecoder {
    /// The first of an order for a table designs the filters, which takes milliseconds.
    pub fn new(table: &HrtfTable, order: usize) -> Self {
        let filters = table.field_filters[order - 1].get_or_init(|| design(table, order).into());
        let lines = filters.iter().map(|_| DelayLine::new(table.taps())).collect();
        Self { filters: filters.clone(), lines, tail: 0 }
    }

    /// Replaces up to [`BLOCK`] frames of the field's first two `planes` by left and right. Without
    /// `has_input` the planes must be silent, and stay so if this returns false.
    ///
    /// `clock` counts frames. It decides the rounding, which so does not depend on the blocks.
    pub fn process(
        &mut self,
        isa: Isa,
        planes: &mut [&mut [f32]],
        has_input: bool,
        clock: u64,
    ) -> bool {
        if !has_input && self.tail == 0 {
            return false;
        }
        let history = self.lines[0].history();
        self.tail = if has_input { history } else { self.tail.saturating_sub(planes[0].len()) };
        let phase = (clock % PERIOD as u64) as usize;
        match isa.level() {
            Some(level) => dispatch!(level, simd => self.play(Vector(simd), planes, phase)),
            None => self.play(Scalar, planes, phase),
        }
        true
    }

    #[inline(always)]
    fn play<C: Convolver>(&mut self, kernel: C, planes: &mut [&mut [f32]], phase: usize) {
        let frames = planes[0].len();
        let (mut mid, mut side, mut tile) = ([0.0; BLOCK], [0.0; BLOCK], Tile([0.0; _]));
        for (acn, ((filter, line), plane)) in
            self.filters.iter().zip(&mut self.lines).zip(&*planes).enumerate()
        {
            let is_odd = acn < degree(acn) * (degree(acn) + 1);
            let sum = if is_odd { &mut side } else { &mut mid };
            line.write::<C>(plane);
            // A tile starts with its period, so its first frames may have been played already.
            let (mut done, mut skip) = (0, phase);
            while done < frames {
                let count = (frames - done).min(C::TILE - skip);
                let now = line.history() + done - skip;
                kernel.convolve(filter, line.line(), now, skip + count, &mut tile);
                let sums = sum[done..done + count].iter_mut();
                sums.zip(&tile.0[skip..]).for_each(|(sum, frame)| *sum += frame);
                (done, skip) = (done + count, 0);
            }
            line.advance(frames);
        }
        for (ear, sign) in planes.iter_mut().zip([1.0, -1.0]) {
            for (out, (mid, side)) in ear.iter_mut().zip(mid.iter().zip(&side)) {
                *out = mid + sign * side;
            }
        }
    }
}

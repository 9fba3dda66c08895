//! Finds the peaks of a spectrum, and moves each with the bins around it.

use std::f32::consts::TAU;

use fearless_simd::{f32x8, prelude::*};

use super::OVERLAP;
use crate::effect::oscillator::{cosine, sine};
use crate::effect::{OutOfMemory, try_filled};
use crate::fft::{Row, WIDTH};

/// A whole turn of phase.
const TURN: f32 = 4_294_967_296.0;

/// Where a bin goes, and how its phase is turned on the way.
#[derive(Clone, Copy, Debug, Default)]
struct Move {
    bins: i32,
    /// The phase that the shift has added so far, which the next window goes on from.
    phase: u32,
    rotation: [f32; 2],
}

#[derive(Debug)]
pub(super) struct PeakShifter {
    /// Each bin's power over all planes, with a row of zeros on each side.
    power: Box<[[f32; WIDTH]]>,
    /// Each bin times the conjugate of what it was a hop ago, over all planes.
    advance: Box<[Row]>,
    /// The bins that are peaks, and for each the frequency less the bin's own.
    peaks: Box<[u32]>,
    offsets: Box<[[f32; WIDTH]]>,
    /// For each bin.
    moves: Box<[Move]>,
    /// For each peak.
    peak_moves: Box<[Move]>,
}

impl PeakShifter {
    pub fn new(bins: usize) -> Result<Self, OutOfMemory> {
        Ok(Self {
            power: try_filled(bins / WIDTH + 2, [0.0; WIDTH])?,
            advance: try_filled(bins / WIDTH, Row::default())?,
            peaks: try_filled(bins, 0)?,
            offsets: try_filled(bins / WIDTH, [0.0; WIDTH])?,
            moves: try_filled(bins, Move::default())?,
            peak_moves: try_filled(bins, Move::default())?,
        })
    }

    pub fn reset(&mut self) {
        self.moves.fill(Move::default());
    }

    /// Adds one plane's spectrum to what the next [`plan`](Self::plan) goes by.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, spectrum: &[Row], before: Option<&[Row]>) {
        for (power, row) in self.power[1..].iter_mut().zip(spectrum) {
            let bins = row.load(simd);
            *power = (f32x8::load_array(simd, *power) + (bins.re * bins.re + bins.im * bins.im))
                .to_array();
        }
        for ((sum, row), before) in self.advance.iter_mut().zip(spectrum).zip(before.unwrap_or(&[]))
        {
            *sum = (sum.load(simd) + row.load(simd) * before.load(simd).conjugate()).to_row();
        }
    }

    /// Decides how every bin moves, for frequencies to be multiplied by `ratio`.
    #[inline(always)]
    pub fn plan<S: Simd>(&mut self, simd: S, ratio: f32) {
        let count = self.find_peaks(simd);
        let (peaks, offsets) = (&self.peaks[..count], self.offsets.as_flattened());
        for (&bin, planned) in peaks.iter().zip(&mut self.peak_moves) {
            let shift = (ratio - 1.0) * (bin as f32 + 0.5 + offsets[bin as usize]);
            let step = (shift * (TURN / OVERLAP as f32)) as i64 as u32;
            planned.bins = (shift + 0.5_f32.copysign(shift)) as i32;
            // With no shift the sound passes as it is, whatever came before.
            planned.phase =
                if ratio == 1.0 { 0 } else { self.moves[bin as usize].phase.wrapping_add(step) };
        }
        for planned in &mut self.peak_moves[..count] {
            // A move of one bin turns the middle of the window by half a turn.
            let phase = planned.phase.wrapping_add((planned.bins as u32) << 31);
            planned.rotation = [cosine(phase), sine(phase)];
        }
        // Each bin goes with the nearest peak.
        let mut start = 0;
        for (index, (&bin, planned)) in peaks.iter().zip(&self.peak_moves).enumerate() {
            let end = peaks.get(index + 1).map_or(self.moves.len(), |&next| {
                let (middle, power) = ((bin + next) as usize / 2, self.power[1..].as_flattened());
                let is_tied = (bin + next) % 2 == 0;
                middle + usize::from(!is_tied || power[bin as usize] >= power[next as usize])
            });
            self.moves[start..end].fill(*planned);
            start = end;
        }
        self.power.fill([0.0; WIDTH]);
        self.advance.fill(Row::default());
    }

    #[inline(always)]
    fn find_peaks<S: Simd>(&mut self, simd: S) -> usize {
        let (power, mut count) = (self.power.as_flattened(), 0);
        // The turns in a hop at each bin's own frequency. Whole turns do not matter.
        let expected = f32x8::from_fn(simd, |lane| (lane as f32 + 0.5) / OVERLAP as f32);
        for (row, (advance, offsets)) in self.advance.iter().zip(&mut self.offsets).enumerate() {
            let advance = advance.load(simd);
            let excess = angle_in_turns(advance.im, advance.re) - expected;
            let offset = (excess - excess.round_ties_even()) * OVERLAP as f32;
            // A steady tone peaks within half a bin of its frequency.
            *offsets = offset.max(-1.0).min(1.0).to_array();

            let around = &power[(row + 1) * WIDTH - 1..][..WIDTH + 2];
            let here = f32x8::from_slice(simd, &around[1..=WIDTH]);
            let is_peak = here.simd_gt(f32x8::from_slice(simd, &around[..WIDTH]))
                & here.simd_ge(f32x8::from_slice(simd, &around[2..]));
            let lanes = is_peak.to_bitmask();
            for lane in 0..WIDTH {
                self.peaks[count] = (row * WIDTH + lane) as u32;
                count += (lanes >> lane & 1) as usize;
            }
        }
        count
    }

    /// Moves the bins of one plane. Those that leave the spectrum are dropped.
    #[inline(always)]
    pub fn apply(&self, spectrum: &[Row], shifted: &mut [Row]) {
        shifted.fill(Row::default());
        for (index, (row, moves)) in
            spectrum.iter().zip(self.moves.as_chunks::<WIDTH>().0).enumerate()
        {
            for (lane, &Move { bins, rotation: [cos, sin], .. }) in moves.iter().enumerate() {
                let to = (index * WIDTH + lane).wrapping_add_signed(bins as isize);
                if let Some(target) = shifted.get_mut(to / WIDTH) {
                    target.re[to % WIDTH] += row.re[lane] * cos - row.im[lane] * sin;
                    target.im[to % WIDTH] += row.re[lane] * sin + row.im[lane] * cos;
                }
            }
        }
    }
}

/// `atan2(y, x)` as a share of a turn, good to 2 parts in a million.
#[inline(always)]
fn angle_in_turns<S: Simd>(y: f32x8<S>, x: f32x8<S>) -> f32x8<S> {
    let (across, up) = (x.abs(), y.abs());
    let tangent = across.min(up) / across.max(up).max(f32::MIN_POSITIVE);
    let square = tangent * tangent;
    // Abramowitz and Stegun, 4.4.47.
    let mut series = square * 0.020_835_1 - 0.085_133;
    for term in [0.180_141, -0.330_299_5, 0.999_866] {
        series = series * square + term;
    }
    let turns = series * tangent * (1.0 / TAU);
    let turns = up.simd_gt(across).select(-turns + 0.25, turns);
    let turns = x.simd_lt(0.0).select(-turns + 0.5, turns);
    y.simd_lt(0.0).select(-turns, turns)
}

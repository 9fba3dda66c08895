//! A set at a device's rate, and the pair of filters that it gives for any direction.

use std::f64::consts::PI;
use std::fmt;

use super::design::fade_out;
use super::fir::{Filter, SECTION};
use super::grid;
use super::set::{HrtfSet, RATE, TAPS};

/// The most that [`HrtfTable::ring`] can be.
pub const MAX_RING: usize = 768;

/// The longest filter that leaves room in [`MAX_RING`] for a head's delay at 384 kHz.
const MAX_TAPS: usize = 7 * SECTION;
/// The longest delay between the ears, in seconds. A large head has 0.8 ms.
const MAX_LEAD: f32 = 0.001;
/// The seconds that a change of direction takes.
const FADE: f32 = 256.0 / 48_000.0;
/// The gain of each ear, averaged over directions. It matches OpenAL Soft's loudness, which
/// games are mixed for.
const LEVEL: f32 = 0.53;

/// An [`HrtfSet`] ready to play at one rate.
pub struct HrtfTable {
    /// The length of each filter: a whole number of sections.
    taps: usize,
    /// The left and the right filter of each grid point.
    filters: Box<[f32]>,
    /// The frames by which the right ear leads at each grid point.
    leads: Box<[f32]>,
    max_lead: usize,
    fade: usize,
}

impl HrtfTable {
    /// Converts `set` to `rate` Hz, from 8,000 to 384,000.
    pub fn new(set: &HrtfSet, rate: u32) -> Self {
        let ratio = f64::from(rate) / RATE;
        let taps = ((TAPS as f64 * ratio) as usize).next_multiple_of(SECTION);
        let taps = taps.clamp(SECTION, MAX_TAPS);
        let max_lead = ((MAX_LEAD * rate as f32) as usize).min(MAX_RING - taps);
        let pulses: Vec<_> = (0..TAPS).map(|tap| resampled_tap(tap, ratio, taps)).collect();

        let mut filters = vec![0.0; grid::POINTS * 2 * taps];
        let mut leads = Vec::with_capacity(grid::POINTS);
        for (point, pair) in set.points().zip(filters.chunks_exact_mut(2 * taps)) {
            leads.push(point.lead * rate as f32);
            for (stored, filter) in point.filters.iter().zip(pair.chunks_exact_mut(taps)) {
                for (tap, (start, pulse)) in stored.iter().zip(&pulses) {
                    add_scaled(&mut filter[*start..], pulse, LEVEL * tap);
                }
            }
        }
        let fade = ((FADE * rate as f32).round() as usize).max(1);
        Self { taps, filters: filters.into(), leads: leads.into(), max_lead, fade }
    }

    /// The frames for which the output goes on after the input ends; at most [`MAX_RING`].
    pub fn ring(&self) -> usize {
        self.taps + self.max_lead
    }

    pub(super) fn taps(&self) -> usize {
        self.taps
    }

    /// The frames that a change of direction takes.
    pub(super) fn fade(&self) -> usize {
        self.fade
    }

    /// Sets `pair` to the left and right filter for a finite `direction`.
    pub(super) fn look_up(&self, direction: [f32; 3], pair: &mut [Filter; 2]) {
        for filter in pair.iter_mut() {
            filter.taps.fill(0.0);
            // The far ear's fractional delay is about a frame at least, so the near ear waits too.
            filter.delay = 1;
        }
        if direction == [0.0; 3] {
            pair.iter_mut().for_each(|filter| filter.taps[0] = LEVEL);
            return;
        }
        let mut lead = 0.0;
        for (point, weight) in grid::corners(direction).into_iter().filter(|c| c.1 != 0.0) {
            lead += weight * self.leads[point];
            let stored = self.filters[point * 2 * self.taps..].chunks_exact(self.taps);
            for (filter, stored) in pair.iter_mut().zip(stored) {
                add_scaled(&mut filter.taps, stored, weight);
            }
        }
        if lead != 0.0 {
            delay(&mut pair[usize::from(lead < 0.0)], lead.abs().min(self.max_lead as f32));
        }
    }
}

impl fmt::Debug for HrtfTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HrtfTable").field("taps", &self.taps).finish_non_exhaustive()
    }
}

fn add_scaled(sums: &mut [f32], values: &[f32], gain: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += gain * value);
}

/// Gives `filter` a delay of `frames` + 1. The fraction is a first-order Thiran all-pass, which
/// unlike an interpolator leaves the treble the same at every fraction.
fn delay(filter: &mut Filter, frames: f32) {
    filter.delay = (frames + 0.5) as usize;
    let fraction = frames + 1.0 - filter.delay as f32;
    let pole = (1.0 - fraction) / (1.0 + fraction);
    let (mut last_in, mut last_out) = (0.0, 0.0);
    for tap in &mut filter.taps {
        (last_in, last_out) = (*tap, (pole * *tap + last_in) - pole * last_out);
        // A tail that decays into denormals would slow every frame that is played through it.
        *tap = if last_out.abs() < 1e-12 { 0.0 } else { last_out };
    }
}

/// What one stored tap becomes in a filter of `taps` at `ratio` times the stored rate: the index
/// at which it starts, and a windowed sinc.
fn resampled_tap(tap: usize, ratio: f64, taps: usize) -> (usize, Vec<f32>) {
    if ratio == 1.0 {
        return (tap, vec![1.0]);
    }
    // Lobes delay the filter and so push its end out, but going down needs more against aliasing.
    let (lobe, lobes) = if ratio < 1.0 { (1.0, 6.0) } else { (ratio, 4.0) };
    let reach = lobe * lobes;
    let centre = reach + tap as f64 * ratio;
    let start = (((centre - reach).ceil()) as usize).min(taps);
    let end = (((centre + reach).ceil()) as usize).min(taps);
    let pulse = (start..end).map(|index| {
        let angle = PI * (index as f64 - centre) / lobe;
        let sinc = if angle == 0.0 { 1.0 } else { libm::sin(angle) / angle };
        let window = 0.5 + 0.5 * libm::cos(angle / lobes);
        (sinc * window / lobe * fade_out(index, taps, taps / 16)) as f32
    });
    (start, pulse.collect())
}

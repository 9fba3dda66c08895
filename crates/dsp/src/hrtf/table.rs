//! A set at a device's rate, and the pair of filters that it gives for any direction.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};
use std::f64::consts::PI;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::aligned::Aligned;
use super::design::fade_out;
use super::fir::{Filter, SECTION};
use super::grid;
use super::set::{HrtfSet, RATE, TAPS};
use crate::Isa;
use crate::ambisonics::MAX_ORDER;
use crate::isa::dispatch;

/// The most that [`HrtfTable::tail`] can be.
pub const MAX_TAIL: usize = 768;

/// The longest filter that leaves room in [`MAX_TAIL`] for a head's delay at 384 kHz.
const MAX_TAPS: usize = 7 * SECTION;
/// The longest delay between the ears, in seconds. A large head has 0.8 ms.
const MAX_LEAD: f32 = 0.001;
/// The seconds that a change of direction takes.
const FADE: f32 = 128.0 / 48_000.0;

/// How loud a table plays.
#[derive(Clone, Copy)]
struct Level {
    /// The gain of each ear, averaged over directions.
    gain: f32,
    /// The further gain far below [`SHELF_HZ`].
    gain_lf: f32,
    /// The gain of a sound inside the head.
    inside: f32,
}

/// Games are mixed for OpenAL Soft's level, which depends on its set. This follows the one that
/// Debian installs from the bass to the treble, 1 dB below it. The built-in one is 3.4 dB below it.
const LEVEL: Level = Level { gain: 0.766, gain_lf: 0.575, inside: FRAC_1_SQRT_2 };
const SHELF_HZ: f32 = 450.0;
/// Only for replaying recordings of version 1.
const VERSION_1_LEVEL: Level = Level { gain: 0.53, gain_lf: 1.0, inside: 0.53 };

/// Where a sound comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Incidence {
    /// A unit vector: +x is right, +y up and -z ahead. All zeros is inside the head: the same in
    /// both ears, and uncoloured.
    pub direction: [f32; 3],
    /// From 0 for a point to 1 for a sound from all around, which is heard as inside the head.
    pub spread: f32,
}

impl Incidence {
    /// A direction that is not a number counts as inside the head.
    pub(super) fn finite(self) -> Self {
        if self.direction.iter().all(|part| part.is_finite()) { self } else { Self::default() }
    }
}

impl From<[f32; 3]> for Incidence {
    fn from(direction: [f32; 3]) -> Self {
        Self { direction, spread: 0.0 }
    }
}

/// An [`HrtfSet`] ready to play at one rate.
pub struct HrtfTable {
    /// The length of each filter: a whole number of sections.
    taps: usize,
    /// The left and the right filter of each grid point.
    filters: Aligned,
    /// The frames by which the right ear leads at each grid point.
    leads: Box<[f32]>,
    max_lead: usize,
    fade: usize,
    rate: u32,
    inside_gain: f32,
    /// For each order, the filters that all decoders of a field share, once one has been made.
    pub(super) field_filters: [OnceLock<Arc<[Filter]>>; MAX_ORDER],
}

impl HrtfTable {
    /// Converts `set` to `rate` Hz, from 8,000 to 384,000.
    pub fn new(set: &HrtfSet, rate: u32) -> Self {
        Self::at_level(set, rate, LEVEL)
    }

    /// Only for replaying recordings of version 1.
    pub fn version_1(set: &HrtfSet, rate: u32) -> Self {
        Self::at_level(set, rate, VERSION_1_LEVEL)
    }

    fn at_level(set: &HrtfSet, rate: u32, level: Level) -> Self {
        let ratio = f64::from(rate) / RATE;
        let taps = ((TAPS as f64 * ratio) as usize).next_multiple_of(SECTION);
        let taps = taps.clamp(SECTION, MAX_TAPS);
        let max_lead = ((MAX_LEAD * rate as f32) as usize).min(MAX_TAIL - taps);
        let pulses: Vec<_> = (0..TAPS).map(|tap| resampled_tap(tap, ratio, taps)).collect();

        let mut filters = Aligned::zeros(grid::POINTS * 2 * taps);
        let mut leads = Vec::with_capacity(grid::POINTS);
        for (point, pair) in set.points().zip(filters.chunks_exact_mut(2 * taps)) {
            leads.push(point.lead * rate as f32);
            for (stored, filter) in point.filters.iter().zip(pair.chunks_exact_mut(taps)) {
                for (tap, (start, pulse)) in stored.iter().zip(&pulses) {
                    add_scaled(&mut filter[*start..], pulse, level.gain * tap);
                }
                low_shelf(filter, level.gain_lf, rate);
            }
        }
        let fade = ((FADE * rate as f32).round() as usize).max(1);
        Self {
            taps,
            filters,
            leads: leads.into(),
            max_lead,
            fade,
            rate,
            inside_gain: level.inside,
            field_filters: Default::default(),
        }
    }

    /// The frames for which the output goes on after the input ends; at most [`MAX_TAIL`].
    pub fn tail(&self) -> usize {
        self.taps + self.max_lead
    }

    pub(super) fn taps(&self) -> usize {
        self.taps
    }

    pub(super) fn rate(&self) -> u32 {
        self.rate
    }

    /// The frames that a change of direction takes.
    pub(super) fn fade(&self) -> usize {
        self.fade
    }

    /// Sets `pair` to the left and right filter for a finite direction.
    pub(super) fn look_up(&self, isa: Isa, from: Incidence, pair: &mut [Filter; 2]) {
        let Incidence { direction, spread } = from;
        for filter in pair.iter_mut() {
            // The far ear's fractional delay is about a frame at least, so the near ear waits too.
            filter.delay = 1;
        }
        if direction == [0.0; 3] {
            for filter in pair {
                filter.taps.fill(0.0);
                filter.taps[0] = self.inside_gain;
                filter.seal();
            }
            return;
        }
        // Plain products and sums round alike however wide the compiler makes them.
        let corners = grid::corners(direction);
        match isa.level() {
            Some(level) => dispatch!(level, _simd => self.blend(corners, spread, pair)),
            None => self.blend(corners, spread, pair),
        }
    }

    #[inline(always)]
    fn blend(&self, corners: [(usize, f32); 4], spread: f32, pair: &mut [Filter; 2]) {
        let corners = corners.map(|(point, weight)| (point, weight * (1.0 - spread)));
        let weights = corners.map(|(_, weight)| weight);
        for (ear, filter) in pair.iter_mut().enumerate() {
            let mut stored = [&self.filters[..]; 4];
            for (stored, (point, _)) in stored.iter_mut().zip(corners) {
                *stored = &stored[(2 * point + ear) * self.taps..];
            }
            weighted_sum(stored, weights, &mut filter.taps);
            filter.taps[0] += spread * self.inside_gain;
        }
        let lead: f32 = corners.iter().map(|&(point, weight)| weight * self.leads[point]).sum();
        if lead != 0.0 {
            delay(&mut pair[usize::from(lead < 0.0)], lead.abs().min(self.max_lead as f32));
        }
        for filter in pair {
            filter.seal();
        }
    }
}

impl fmt::Debug for HrtfTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HrtfTable").field("taps", &self.taps).finish_non_exhaustive()
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], values: &[f32], gain: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += gain * value);
}

/// Passes `taps` through a first-order shelf with the gain `gain_lf` at 0 Hz.
fn low_shelf(taps: &mut [f32], gain_lf: f32, rate: u32) {
    let (share, mut low) = (1.0 - libm::expf(-TAU * SHELF_HZ / rate as f32), 0.0);
    for tap in taps {
        let before = low;
        low += share * (*tap - low);
        *tap -= (1.0 - gain_lf) * 0.5 * (before + low);
    }
}

/// Fills `out`, a whole number of sections, from the start of each of `terms`.
#[inline(always)]
fn weighted_sum<const N: usize>(terms: [&[f32]; N], weights: [f32; N], out: &mut [f32]) {
    for (index, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
        let mut sums = [0.0; SECTION];
        for (term, weight) in terms.iter().zip(weights) {
            add_scaled(&mut sums, &term[index * SECTION..][..SECTION], weight);
        }
        *out = sums;
    }
}

/// Gives `filter` a delay of `frames` + 1. The fraction is a first-order Thiran all-pass, which
/// unlike an interpolator leaves the high frequencies the same at every fraction.
#[inline(always)]
fn delay(filter: &mut Filter, frames: f32) {
    /// The all-pass's response falls by at least 9.5 dB a tap, so this cuts it at -67 dB.
    const TERMS: usize = 8;

    filter.delay = (frames + 0.5) as usize;
    let fraction = frames + 1.0 - filter.delay as f32;
    let first = (1.0 - fraction) / (1.0 + fraction);
    let mut response = [first; TERMS];
    let mut next = 1.0 - first * first;
    for term in &mut response[1..] {
        // Denormal taps would slow every frame that is played through them.
        *term = if next.abs() < 1e-6 { 0.0 } else { next };
        next *= -first;
    }
    let mut padded = [0.0; TERMS + SECTION];
    for section in filter.taps.as_chunks_mut::<SECTION>().0 {
        padded.copy_within(SECTION.., 0);
        padded[TERMS..].copy_from_slice(section);
        weighted_sum(std::array::from_fn(|term| &padded[TERMS - term..]), response, section);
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

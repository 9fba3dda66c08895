//! Turns measurements of a head, in any directions and at any rate, into a set.
//!
//! Each measurement is reduced to a gain by frequency for each ear and one delay between them.
//! Those blend without the comb filtering that blending the responses themselves would cause.

use std::f64::consts::{PI, TAU};
use std::ops::RangeInclusive;

use super::grid;
use super::set::{HrtfSet, Point, RATE, TAPS};
use super::spectrum::{Complex, Fourier, conjugate, polar, times};

/// The size of the transform that filters are designed with.
const SIZE: usize = 512;
const BINS: usize = SIZE / 2 + 1;
const HZ_PER_BIN: f64 = RATE / SIZE as f64;

/// The seconds of a response that are kept before and after its onset. Later sound is the room's.
const BEFORE_ONSET: f64 = 0.001;
const AFTER_ONSET: f64 = 0.006;
/// The band in which people hear direction from the phase between their ears.
const PHASE_BAND_HZ: RangeInclusive<f64> = 280.0..=1200.0;
/// The band that stands in for it where a measurement's phase is untrue in the bass.
const UPPER_PHASE_BAND_HZ: RangeInclusive<f64> = 900.0..=1500.0;
/// The seconds by which a real head's delay is longer in the first band. KEMAR's is 0 to 0.13 ms.
const DISPERSION: RangeInclusive<f64> = -0.000_08..=0.000_25;
/// Below this bin (375 Hz), measuring loudspeakers are too weak to trust.
const LOWEST_BIN: usize = 4;
/// Above this, and near half their rate, measurements show only the equipment's roll-off.
const HIGHEST_HZ: f64 = 19_000.0;
/// The least gain, beside the greatest average gain, that equalisation makes up for (-50 dB).
const WEAKEST_BAND: f64 = 0.003;
/// The depth of the deepest notch (-50 dB).
const DEEPEST_NOTCH: f64 = 0.003;
/// The taps over which the end of a filter fades out.
const TAPER: usize = 16;

/// The impulse responses of two ears to a sound from one direction. All values must be finite.
#[derive(Clone, Copy, Debug)]
pub struct HrtfMeasurement<'a> {
    /// A unit vector: +x is right, +y up and -z ahead.
    pub direction: [f32; 3],
    /// Left, then right.
    pub responses: [&'a [f32]; 2],
    /// The frames of delay that belong before each response.
    pub delays: [f32; 2],
}

/// What matters of one direction.
struct Cues {
    gains: [[f32; BINS]; 2],
    /// The seconds by which the right ear leads.
    lead: f64,
}

impl HrtfSet {
    /// Designs a set from `measurements` made at `rate` Hz, or returns `None` if they are silent.
    /// Of several measurements in one direction, the first is used.
    pub fn design(rate: f64, measurements: &[HrtfMeasurement<'_>]) -> Option<Self> {
        let mut cues = blend_onto_grid(rate, measurements);
        let top = (HIGHEST_HZ.min(0.43 * rate) / HZ_PER_BIN) as usize;
        let average = diffuse_field(&cues)?;
        for gains in cues.iter_mut().flat_map(|cues| &mut cues.gains) {
            equalise(gains, &average, top);
        }
        let fourier = Fourier::new(SIZE);
        Some(Self::from_points(cues.iter().map(|cues| realise(&fourier, cues))))
    }
}

fn blend_onto_grid(rate: f64, measurements: &[HrtfMeasurement<'_>]) -> Vec<Cues> {
    let fourier = Fourier::new(((2.0 * rate / HZ_PER_BIN) as usize).next_power_of_two());
    let directions: Vec<_> = measurements.iter().map(|one| one.direction).collect();
    // A dense set has many measurements that no point needs.
    let mut analysed: Vec<Option<Box<Cues>>> = measurements.iter().map(|_| None).collect();
    let blend = |target| {
        let mut sum = Cues { gains: [[0.0; BINS]; 2], lead: 0.0 };
        for (index, weight) in grid::neighbours(target, &directions) {
            let cues = analysed[index]
                .get_or_insert_with(|| Box::new(analyse(&fourier, rate, &measurements[index])));
            sum.lead += f64::from(weight) * cues.lead;
            for (sum, gain) in sum.gains.iter_mut().flatten().zip(cues.gains.as_flattened()) {
                *sum += weight * gain;
            }
        }
        sum
    };
    grid::directions().map(blend).collect()
}

fn analyse(fourier: &Fourier, rate: f64, measurement: &HrtfMeasurement<'_>) -> Cues {
    let [(left_start, left), (right_start, right)] =
        measurement.responses.map(|response| direct_sound(fourier, rate, response));
    let hz_per_bin = rate / fourier.size() as f64;
    let gains = [&left, &right].map(|spectrum| {
        let gain = |bin: usize| {
            let [re, im] = spectrum[bin.min(spectrum.len() / 2)];
            (re * re + im * im).sqrt()
        };
        std::array::from_fn(|bin| {
            let place = bin as f64 * HZ_PER_BIN / hz_per_bin;
            let (below, past) = (place as usize, place.fract());
            (gain(below) * (1.0 - past) + gain(below + 1) * past) as f32
        })
    });
    let [left_delay, right_delay] = measurement.delays.map(f64::from);
    let frames = (left_start + left_delay) - (right_start + right_delay);
    Cues { gains, lead: trusted_lead(frames / rate, &left, &right, hz_per_bin) }
}

/// The frame at which the sound in `response` is taken to start, and its spectrum from there.
fn direct_sound(fourier: &Fourier, rate: f64, response: &[f32]) -> (f64, Vec<Complex>) {
    let peak = response.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    let onset = response.iter().position(|sample| sample.abs() >= 0.25 * peak).unwrap_or(0);
    let (before, after) = ((BEFORE_ONSET * rate) as usize, (AFTER_ONSET * rate) as usize);
    let length = before + after;
    let samples = (0..length).map(|n| {
        let sample = (onset + n).checked_sub(before).and_then(|frame| response.get(frame));
        sample.map_or(0.0, |&sample| f64::from(sample) * fade_out(n, length, after / 2))
    });
    (onset as f64 - before as f64, fourier.of_real(samples))
}

/// The gain at `index` that fades out the last `taper` of `length` samples.
pub fn fade_out(index: usize, length: usize, taper: usize) -> f64 {
    match length - index {
        left if left > taper => 1.0,
        left => 0.5 - 0.5 * libm::cos(PI * left as f64 / (taper + 1) as f64),
    }
}

/// The right ear's lead, from that of the `onsets` and the spectra that start at them.
///
/// A weak loudspeaker or a room mode can turn one ear's phase by a whole cycle in the bass, which
/// would pass for a millisecond or more. If the bands disagree, the one nearer the onsets is right.
fn trusted_lead(onsets: f64, left: &[Complex], right: &[Complex], hz_per_bin: f64) -> f64 {
    let [whole, upper] =
        [PHASE_BAND_HZ, UPPER_PHASE_BAND_HZ].map(|band| phase_lead(left, right, hz_per_bin, band));
    let is_true = DISPERSION.contains(&((whole - upper) * (onsets + upper).signum()));
    onsets + if is_true || whole.abs() < upper.abs() { whole } else { upper }
}

/// The seconds by which `right` leads `left`: the mean phase delay over a band.
fn phase_lead(
    left: &[Complex],
    right: &[Complex],
    hz_per_bin: f64,
    band: RangeInclusive<f64>,
) -> f64 {
    let bin = |hz: f64| (hz / hz_per_bin).round() as usize;
    let mut mean = 0.0;
    for (count, bin) in (bin(*band.start())..=bin(*band.end())).enumerate() {
        // Measuring from the mean so far keeps the phase from wrapping.
        let speed = TAU * bin as f64 * hz_per_bin;
        let [re, im] = times(times(right[bin], conjugate(left[bin])), polar(1.0, -speed * mean));
        mean += libm::atan2(im, re) / speed / (count + 1) as f64;
    }
    mean
}

/// The gain averaged by power over directions and ears: the colour of the loudspeaker, the
/// microphones and the ear canal, which says nothing of direction. `None` if there is no sound.
fn diffuse_field(cues: &[Cues]) -> Option<[f64; BINS]> {
    let average: [f64; BINS] = std::array::from_fn(|bin| {
        let gains = cues.iter().flat_map(|cues| &cues.gains).map(|gains| f64::from(gains[bin]));
        (gains.map(|gain| gain * gain).sum::<f64>() / (2 * cues.len()) as f64).sqrt()
    });
    let greatest = average.iter().copied().fold(0.0, f64::max);
    greatest.is_normal().then(|| average.map(|gain| gain.max(WEAKEST_BAND * greatest)))
}

/// Divides `gains` by the `average`, and fills in what lies outside `LOWEST_BIN..=top`.
fn equalise(gains: &mut [f32; BINS], average: &[f64; BINS], top: usize) {
    for (gain, average) in gains.iter_mut().zip(average) {
        *gain = (f64::from(*gain) / average) as f32;
    }
    // A head is no obstacle to long waves, so towards 0 Hz every direction has the average gain.
    for bin in 0..LOWEST_BIN {
        let share = (bin * bin) as f32 / (LOWEST_BIN * LOWEST_BIN) as f32;
        gains[bin] = 1.0 + (gains[LOWEST_BIN] - 1.0) * share;
    }
    // The top is continued at the level of the third of an octave below it, and not at the
    // level of one bin, which may be in a notch. Being a guess, it is never a boost.
    let edge = &gains[top * 4 / 5..=top];
    let level = (edge.iter().map(|gain| gain * gain).sum::<f32>() / edge.len() as f32).sqrt();
    for bin in top + 1..BINS {
        gains[bin] = gains[bin - 1] + 0.1 * (level.min(1.0) - gains[bin - 1]);
    }
}

fn realise(fourier: &Fourier, cues: &Cues) -> Point {
    let filters = cues.gains.each_ref().map(|gains| {
        let response = fourier.minimum_phase(&gains.map(|gain| f64::from(gain).max(DEEPEST_NOTCH)));
        std::array::from_fn(|tap| (response[tap] * fade_out(tap, TAPS, TAPER)) as f32)
    });
    // The duller filter lags by itself, so only the rest of the lead is left to a delay.
    let [left, right] = filters.map(|taps: [f32; TAPS]| fourier.of_real(taps.map(f64::from)));
    Point {
        lead: (cues.lead - phase_lead(&left, &right, HZ_PER_BIN, PHASE_BAND_HZ)) as f32,
        filters,
    }
}

//! Turns a reverb's settings into the delays, gains and filters of its network.

use std::array::from_fn;
use std::f32::consts::{FRAC_PI_4, SQRT_2};

use super::{CHUNK, EaxReverb, LINES};
use crate::biquad::{Shape, warp};
use crate::effect::frames;
use crate::effect::oscillator::pace;

// Times are in milliseconds at full density, and uneven so that no two paths keep coinciding.

/// Tap `n` feeds output `n % 4`.
const EARLY_TAPS: [f32; LINES] = [
    0.0, 0.71, 4.13, 3.31, 6.89, 7.97, 10.61, 11.83, 15.67, 14.11, 18.43, 19.91, 24.29, 22.73,
    27.17, 29.53,
];
/// These signs, and the tail's, came from a search for the flattest and most even-sided bass.
const EARLY_GAINS: [f32; LINES] = [
    1.0, 1.0, -0.97, -0.97, -0.7, -0.7, -0.72, 0.72, -0.52, -0.52, -0.54, 0.54, 0.38, 0.38, -0.39,
    -0.39,
];
pub(super) const EARLY_ALLPASSES: [[f32; 4]; 2] =
    [[1.13, 1.37, 1.61, 0.97], [3.71, 3.19, 2.83, 4.27]];

/// These thin out just as the loops' first returns come in, so the tail starts at an even level.
const LATE_TAPS: [f32; LINES] =
    [0.0, 3.7, 11.6, 8.3, 16.4, 19.7, 27.8, 24.5, 32.3, 35.9, 45.3, 41.2, 51.1, 56.9, 74.3, 64.7];
const LATE_SIGNS: [f32; LINES] =
    [1.0, -1.0, 1.0, -1.0, 1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -1.0, -1.0, 1.0, 1.0];
pub(super) const DIFFUSERS: [[f32; LINES]; 2] = [
    [
        0.0, 5.23, 2.69, 8.11, 1.31, 6.73, 3.89, 9.47, 7.39, 0.59, 10.21, 3.37, 5.93, 1.97, 8.87,
        4.61,
    ],
    [0.0, 1.63, 2.47, 0.79, 3.01, 0.41, 1.21, 2.09, 1.87, 2.83, 0.53, 1.43, 0.67, 2.29, 3.29, 1.03],
];
const LOOPS: [f32; LINES] = [
    31.3, 67.9, 48.7, 87.1, 39.1, 77.3, 58.1, 97.3, 82.7, 43.3, 92.9, 53.9, 72.1, 35.3, 62.3, 45.7,
];

// The most seconds that the settings can ask of each kind of line.
pub(super) const LONGEST_TAP: f32 = 0.3 + 0.1 + 0.075;
pub(super) const LONGEST_LOOP: f32 = 0.25 + 0.005 + 2.0 * WIDEST_SWING;
const WIDEST_SWING: f32 = 0.004;

/// The pitch change of one pass through a loop at full modulation depth.
const DEEPEST_DETUNE: f32 = 0.01;

/// The reflections' energy relative to the input's, as in OpenAL Soft. The tail's is 1.
const EARLY_ENERGY: f32 = 1.6;

/// How many times its loss at the edge a loop's shelf reaches far beyond. Treble goes on falling,
/// as it does in air; a tail whose top octave lingers is heard as hiss.
const BASS_DEPTH: f32 = 2.0;
const TREBLE_DEPTH: f32 = 6.0;

const SPEED_OF_SOUND: f32 = 343.3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Tap {
    pub delay: usize,
    pub gain: f32,
}

/// A filter's [`Step`](crate::biquad::Step) for every loop.
pub(super) type Steps = [[[f32; LINES]; 3]; 3];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Design {
    pub early_taps: [Tap; LINES],
    pub early_allpass_delays: [[usize; 4]; 2],
    pub early_allpass_gain: f32,
    pub early_levels: [f32; 4],
    /// The bass and treble gains that offset the effect of their decay times on their levels. They
    /// do so only in part, which is how OpenAL Soft's tail measures.
    pub late_tone: [f32; 2],
    pub late_taps: [Tap; LINES],
    pub diffusers: [[Tap; LINES]; 2],
    /// The tangent of the angle by which the diffusers turn pairs of lines into each other.
    pub diffuser_turn: f32,
    /// Delays, less the chunk that passes between a loop's read and its write.
    pub loops: [usize; LINES],
    pub loop_turn: f32,
    /// The bass shelf, then the treble shelf with the loop's overall loss.
    pub damping: [Steps; 2],
    /// Whether the bass shelf does anything.
    pub damps_bass: bool,
    /// Half the range of the loops' modulation, in frames.
    pub swing: f32,
    /// Modulation phase per chunk.
    pub pace: u32,
    pub late_levels: [f32; 4],
}

impl Design {
    pub fn new(reverb: &EaxReverb, rate: u32) -> Self {
        let size = 0.2 + 0.8 * libm::cbrtf(reverb.density);
        let span = |ms: f32| frames(ms * 0.001 * size, rate);
        let after = |seconds: f32| frames(seconds, rate).saturating_sub(CHUNK);
        let decay = Decay::new(reverb, rate);
        // Each stretch of the way in decays as the tail does, or a short tail would start flat.
        let decaying = |start: usize, ms: f32| Tap {
            delay: start + span(ms),
            gain: gain_after(span(ms), decay.middle),
        };

        let late_start = after(reverb.reflections_delay + reverb.late_reverb_delay);
        let late_taps = from_fn(|tap| {
            let Tap { delay, gain } = decaying(late_start, LATE_TAPS[tap]);
            Tap { delay, gain: gain * LATE_SIGNS[tap] }
        });
        let diffusers = DIFFUSERS.map(|stage| stage.map(|ms| decaying(0, ms)));
        let loops = loop_lengths(reverb, rate, size);
        let kept = |decay: f32| mean_square(loops.map(|length| gain_after(length, decay)));
        let way_in: f32 = [&late_taps, &diffusers[0], &diffusers[1]]
            .map(|taps| mean_square(taps.map(|tap| tap.gain)))
            .iter()
            .product();
        // Half the taps read each side, and each of the four outputs hears all the lines.
        let late_energy = (LINES / 2 * 4) as f32 * way_in / (1.0 - kept(decay.middle));
        let early_energy = (LINES / 2) as f32 * mean_square(EARLY_GAINS) / EARLY_ENERGY;
        let tone = |band: f32| ((1.0 - kept(band)) / (1.0 - kept(decay.middle))).sqrt();
        // Treble that dies early takes some of the upper middle with it.
        let make_up = libm::powf(tone(decay.high), 0.2);
        let swing = DEEPEST_DETUNE * reverb.modulation_time / std::f32::consts::TAU;

        Self {
            early_taps: from_fn(|tap| Tap {
                delay: after(reverb.reflections_delay) + span(EARLY_TAPS[tap]),
                gain: EARLY_GAINS[tap],
            }),
            early_allpass_delays: EARLY_ALLPASSES
                .map(|stage| stage.map(|ms| span(ms).saturating_sub(CHUNK))),
            early_allpass_gain: 0.55 * reverb.diffusion,
            early_levels: pan(
                reverb.reflections_pan,
                reverb.gain * reverb.reflections_gain / early_energy.sqrt(),
            ),
            late_tone: [libm::powf(tone(decay.low), 0.45), libm::powf(tone(decay.high), 0.6)],
            late_taps,
            diffusers,
            diffuser_turn: libm::tanf(FRAC_PI_4 * reverb.diffusion),
            loops: loops.map(|length| length - CHUNK),
            // The loops always mix a little, because loops on their own ring like pipes.
            loop_turn: libm::tanf(FRAC_PI_4 * (0.3 + 0.7 * reverb.diffusion)),
            damping: decay.damping(loops),
            damps_bass: decay.low != decay.middle,
            swing: reverb.modulation_depth * swing.min(WIDEST_SWING) * rate as f32,
            pace: pace(CHUNK as f32 / reverb.modulation_time, rate),
            late_levels: pan(
                reverb.late_reverb_pan,
                reverb.gain * reverb.late_reverb_gain * make_up / late_energy.sqrt(),
            ),
        }
    }
}

/// An echo in the tail comes from giving some loops nearly the same length. At least two stay
/// short, to fill the gaps between the repeats.
fn loop_lengths(reverb: &EaxReverb, rate: u32, size: f32) -> [usize; LINES] {
    let echoing = (reverb.echo_depth.sqrt() * (LINES - 2) as f32 + 0.5) as usize;
    from_fn(|line| {
        let plain = LOOPS[line] * 0.001;
        let blur = (plain - 0.062) * (0.02 + 0.1 * reverb.diffusion);
        let seconds = if line < echoing { reverb.echo_time + blur } else { plain * size };
        frames(seconds, rate).max(2 * CHUNK)
    })
}

/// The frames that each band takes to fall by 60 dB, and the warped edges between the bands.
struct Decay {
    low: f32,
    middle: f32,
    high: f32,
    low_edge: f32,
    high_edge: f32,
}

impl Decay {
    fn new(reverb: &EaxReverb, rate: u32) -> Self {
        let mut high = reverb.decay_time * reverb.decay_hf_ratio;
        if reverb.decay_hf_limit && reverb.air_absorption_gain_hf < 1.0 {
            let metres = -3.0 / libm::log10f(reverb.air_absorption_gain_hf);
            high = high.min(metres / SPEED_OF_SOUND).max(0.1 * reverb.decay_time);
        }
        let high_edge = warp(reverb.hf_reference, rate);
        Self {
            low: reverb.decay_time * reverb.decay_lf_ratio * rate as f32,
            middle: reverb.decay_time * rate as f32,
            high: high * rate as f32,
            // Two boosts that overlapped could lift a loop's gain to 1.
            low_edge: warp(reverb.lf_reference, rate).min(high_edge / 4.0),
            high_edge,
        }
    }

    fn damping(&self, loops: [usize; LINES]) -> [Steps; 2] {
        let steps = loops.map(|length| {
            let (low, low_shift) = self.shelf(length, self.low, BASS_DEPTH);
            let (high, high_shift) = self.shelf(length, self.high, TREBLE_DEPTH);
            let bass = Shape::new(self.low_edge * low_shift, SQRT_2, [low * low, low, 1.0]);
            let treble = Shape::new(self.high_edge / high_shift, SQRT_2, [1.0, high, high * high]);
            [bass.step(), treble.scaled(gain_after(length, self.middle)).step()]
        });
        from_fn(|shelf| {
            from_fn(|row| from_fn(|column| from_fn(|line| steps[line][shelf].0[row][column])))
        })
    }

    /// For a shelf that gives a loop the decay time `band` at its edge: the root of its far gain,
    /// and the factor by which its cutoff lies from the edge, towards the middle band.
    fn shelf(&self, length: usize, band: f32, depth: f32) -> (f32, f32) {
        // Natural logarithms of the gain at the edge and far beyond it. A boost levels off early,
        // so that the far end still decays.
        let edge = (LN_60_DB * length as f32 * (1.0 / band - 1.0 / self.middle)).max(-4.0);
        let beyond = if edge > 0.0 { 1.2 } else { depth };
        if edge.abs() < 1e-6 {
            return (1.0, 1.0);
        }
        // A Butterworth shelf has the power gain (1 + far² w⁴) / (1 + w⁴); solve for w.
        let (at_edge, far) = (libm::expm1f(2.0 * edge), libm::expm1f(2.0 * edge * beyond));
        (libm::expf(0.5 * (edge * beyond).max(-12.0)), (at_edge / (far - at_edge)).sqrt().sqrt())
    }
}

const LN_60_DB: f32 = -3.0 * std::f32::consts::LN_10;

/// What is left after `delay` frames of a sound that falls by 60 dB in `decay` frames.
fn gain_after(delay: usize, decay: f32) -> f32 {
    libm::expf((LN_60_DB * delay as f32 / decay).max(-20.0))
}

fn mean_square(gains: [f32; LINES]) -> f32 {
    gains.iter().map(|gain| gain * gain).sum::<f32>() / LINES as f32
}

/// Shares `level` among the four outputs at constant power. In EFX's pan vectors +z is ahead.
fn pan(vector: [f32; 3], level: f32) -> [f32; 4] {
    let [x, y, z] = vector.map(f64::from);
    let length = (x * x + y * y + z * z).sqrt().max(1.0);
    let (right, ahead) = ((x / length) as f32, (z / length) as f32);
    [(-right, ahead), (right, ahead), (-right, -ahead), (right, -ahead)]
        .map(|(side, end)| level * ((1.0 + side) * (1.0 + end)).sqrt())
}

//! Turns a reverb's settings into the delays, gains and filters of its network.

use std::array::from_fn;
use std::f32::consts::FRAC_PI_4;

use super::decay::{Decay, Steps, gain_after};
use super::pan::Pan;
use super::{CHUNK, EaxReverb, LINES};
use crate::effect::frames;
use crate::effect::oscillator::phase_step;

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
pub(super) const LONGEST_LOOP: f32 = 0.25 + 0.005 + 2.0 * MAX_MOD_DEPTH;
const MAX_MOD_DEPTH: f32 = 0.004;

/// The pitch change of one pass through a loop at full modulation depth.
const DEEPEST_DETUNE: f32 = 0.01;

/// The reflections' energy relative to the input's, as in OpenAL Soft. The tail's is 1.
const EARLY_ENERGY: f32 = 1.6;

/// Sizes in an octave. Each change of the loops' lengths takes a little from the tail, so a density
/// that is blended from frame to frame must not change them each time.
const SIZE_STEPS: f32 = 16.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Tap {
    pub delay: usize,
    pub gain: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Design {
    pub early_taps: [Tap; LINES],
    pub early_allpass_delays: [[usize; 4]; 2],
    pub early_allpass_gain: f32,
    /// The low- and high-frequency gains that offset the effect of their decay times on their levels. They
    /// do so only in part, which is how OpenAL Soft's tail measures.
    pub late_tone: [f32; 2],
    pub late_taps: [Tap; LINES],
    pub diffusers: [[Tap; LINES]; 2],
    /// The tangent of the angle by which the diffusers turn pairs of lines into each other.
    pub diffuser_rotation: f32,
    /// Delays, less the chunk that passes between a loop's read and its write.
    pub loops: [usize; LINES],
    pub loop_rotation: f32,
    /// The bass shelf, then the treble shelf with the loop's overall loss.
    pub damping: [Steps; 2],
    /// Whether the bass shelf does anything.
    pub damps_bass: bool,
    /// Half the range of the loops' modulation, in frames.
    pub mod_depth: f32,
    /// Modulation phase per chunk.
    pub phase_step: u32,
    /// The frames that the bass, middle and treble take to fall by 60 dB.
    pub decay_frames: [f32; 3],
    /// These three are for the reflections, then the tail. A level is the product of the gain at
    /// the input and those in the pan.
    pub levels: [f32; 2],
    pub input_gains: [f32; 2],
    pub pans: [Pan; 2],
}

impl Design {
    pub fn new(reverb: &EaxReverb, rate: u32, version_1: bool) -> Self {
        let mut size = 0.2 + 0.8 * libm::cbrtf(reverb.density);
        if !version_1 {
            size = libm::exp2f(libm::roundf(libm::log2f(size) * SIZE_STEPS) / SIZE_STEPS);
        }
        let span = |ms: f32| frames(ms * 0.001 * size, rate);
        let after = |seconds: f32| frames(seconds, rate).saturating_sub(CHUNK);
        let decay = Decay::new(reverb, rate, if version_1 { 0.0 } else { size });
        // Each delay before the loops decays as the tail does, or a short tail would start flat.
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
        let mod_depth = DEEPEST_DETUNE * reverb.modulation_time / std::f32::consts::TAU;
        let most = if version_1 { MAX_MOD_DEPTH } else { MAX_MOD_DEPTH * size };
        let mod_depth = reverb.modulation_depth * mod_depth.min(most) * rate as f32;
        // Modulation lengthens each loop by its depth, on average.
        let mean_loops =
            loops.map(|length| length + if version_1 { 0 } else { mod_depth as usize });
        let kept = |decay: f32| mean_square(mean_loops.map(|length| gain_after(length, decay)));
        let kept_in_middle = kept(decay.middle);
        let diffuser_energy: f32 = [&late_taps, &diffusers[0], &diffusers[1]]
            .map(|taps| mean_square(taps.map(|tap| tap.gain)))
            .iter()
            .product();
        // Half the taps read each side, and each of the four outputs hears all the lines.
        let late_energy = (LINES / 2 * 4) as f32 * diffuser_energy / (1.0 - kept_in_middle);
        let early_energy = (LINES / 2) as f32 * mean_square(EARLY_GAINS) / EARLY_ENERGY;
        let [low_tone, high_tone] =
            [decay.low, decay.high].map(|band| match band == decay.middle {
                true => 1.0,
                false => ((1.0 - kept(band)) / (1.0 - kept_in_middle)).sqrt(),
            });
        // Treble that dies early takes some of the upper middle with it.
        let make_up = libm::powf(high_tone, 0.2);
        let levels = [
            reverb.gain * reverb.reflections_gain / early_energy.sqrt(),
            reverb.gain * reverb.late_reverb_gain * make_up / late_energy.sqrt(),
        ];
        let pan = if version_1 { Pan::version_1 } else { Pan::field };

        Self {
            early_taps: from_fn(|tap| Tap {
                delay: after(reverb.reflections_delay) + span(EARLY_TAPS[tap]),
                gain: EARLY_GAINS[tap],
            }),
            early_allpass_delays: EARLY_ALLPASSES
                .map(|stage| stage.map(|ms| span(ms).saturating_sub(CHUNK))),
            early_allpass_gain: 0.55 * reverb.diffusion,
            late_tone: [libm::powf(low_tone, 0.45), libm::powf(high_tone, 0.6)],
            late_taps,
            diffusers,
            diffuser_rotation: libm::tanf(FRAC_PI_4 * reverb.diffusion),
            loops: loops.map(|length| length - CHUNK),
            // The loops always mix a little, because loops on their own ring like pipes.
            loop_rotation: libm::tanf(FRAC_PI_4 * (0.3 + 0.7 * reverb.diffusion)),
            damping: decay.damping(mean_loops),
            damps_bass: decay.low != decay.middle,
            mod_depth,
            phase_step: phase_step(CHUNK as f32 / reverb.modulation_time, rate),
            // Version 1 must not fade for a change that shows only here.
            decay_frames: if version_1 { [0.0; 3] } else { [decay.low, decay.middle, decay.high] },
            levels: if version_1 { [0.0; 2] } else { levels },
            input_gains: [1.0; 2],
            pans: [pan(reverb.reflections_pan, levels[0]), pan(reverb.late_reverb_pan, levels[1])],
        }
    }

    /// The same levels, with `gains` of them applied at the input and the rest at the output.
    pub fn with_input_gains(&self, gains: [f32; 2]) -> Self {
        let pans = from_fn(|part| self.pans[part].scaled(1.0 / gains[part]));
        Self { input_gains: gains, pans, ..self.clone() }
    }

    /// Whether a tail can go from this design to `other` and still sound like the same tail.
    pub fn is_close_to(&self, other: &Self, rate: u32) -> bool {
        let within = |a: f32, b: f32, ratio: f32| a <= b * ratio && b <= a * ratio;
        let starts = |it: &Self| [it.early_taps[0].delay, it.late_taps[0].delay];
        let mut decays = self.decay_frames.iter().zip(other.decay_frames);
        let mut loops = self.loops.iter().zip(other.loops);
        let mut starts = starts(self).into_iter().zip(starts(other));
        decays.all(|(&a, b)| within(a, b, 1.25))
            && loops.all(|(&a, b)| within(a as f32, b as f32, 1.15))
            && starts.all(|(a, b)| a.abs_diff(b) <= frames(0.01, rate))
            && within(self.levels[1], other.levels[1], 4.0)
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

fn mean_square(gains: [f32; LINES]) -> f32 {
    gains.iter().map(|gain| gain * gain).sum::<f32>() / LINES as f32
}

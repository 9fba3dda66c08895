//! The filters in the reverb's loops, which give each band its decay time.

use std::array::from_fn;
use std::f32::consts::SQRT_2;

use super::{EaxReverb, LINES};
use crate::biquad::{Shape, warp};

/// How many times its loss at the edge a loop's shelf reaches far beyond. Treble goes on falling,
/// as it does in air; a tail whose top octave lingers is heard as hiss.
const BASS_DEPTH: f32 = 2.0;
const TREBLE_DEPTH: f32 = 6.0;

/// OpenAL Soft's treble loss reaches as far into the middle as that of one shelf in a loop of this
/// many seconds, at full density. Presets such as the one for under water rely on it.
const REFERENCE_LOOP: f32 = 0.14;

/// The loss in such a loop, as a ratio of powers, at the frequency where ours are matched to it.
const MATCHED_LOSS: f32 = 10.0;

const SPEED_OF_SOUND: f32 = 343.3;

/// A filter's [`Step`](crate::biquad::Step) for every loop.
pub(super) type Steps = [[[f32; LINES]; 3]; 3];

/// The frames that each band takes to fall by 60 dB, and the warped edges between the bands.
pub(super) struct Decay {
    pub low: f32,
    pub middle: f32,
    pub high: f32,
    low_edge: f32,
    high_edge: f32,
    /// [`REFERENCE_LOOP`] in frames, for the room's size.
    reference_loop: f32,
}

impl Decay {
    /// With a `size` of 0, treble loss stays in the treble however great it is.
    pub fn new(reverb: &EaxReverb, rate: u32, size: f32) -> Self {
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
            reference_loop: REFERENCE_LOOP * size * rate as f32,
        }
    }

    pub fn damping(&self, loops: [usize; LINES]) -> [Steps; 2] {
        let steps = loops.map(|length| {
            let (low, low_shift) = self.shelf(length, self.low, BASS_DEPTH);
            let (high, high_shift) = self.shelf(length, self.high, self.treble_depth(length));
            let bass = Shape::new(self.low_edge * low_shift, SQRT_2, [low * low, low, 1.0]);
            let treble = Shape::new(self.high_edge / high_shift, SQRT_2, [1.0, high, high * high]);
            [bass.step(), treble.scaled(gain_after(length, self.middle)).step()]
        });
        from_fn(|shelf| {
            from_fn(|row| from_fn(|column| from_fn(|line| steps[line][shelf].0[row][column])))
        })
    }

    /// A shelf that levels off sooner starts lower, for the same loss at its edge.
    fn treble_depth(&self, length: usize) -> f32 {
        // The natural logarithm of the power that treble keeps in a frame, relative to the middle.
        let slope = 2.0 * LN_60_DB * (1.0 / self.high - 1.0 / self.middle);
        // The fourth power of the edge over the matched frequency.
        let span = libm::expm1f((-slope * self.reference_loop).min(30.0)) / (MATCHED_LOSS - 1.0);
        if span <= 1.01 {
            return TREBLE_DEPTH;
        }
        // Power gains: at the edge, at the matched frequency, and far beyond for a shelf with both.
        let edge = libm::expf((slope * length as f32).max(-8.0));
        let matched = libm::powf(MATCHED_LOSS, -(length as f32) / self.reference_loop);
        let ratio = (1.0 - edge) / (span * (1.0 - matched));
        let far = (edge - ratio * matched) / (1.0 - ratio) * (1.0 - 1.0 / span);
        if !(far > 0.0 && far < edge) {
            return TREBLE_DEPTH;
        }
        (libm::logf(far) / libm::logf(edge)).clamp(1.005, TREBLE_DEPTH)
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
pub(super) fn gain_after(delay: usize, decay: f32) -> f32 {
    libm::expf((LN_60_DB * delay as f32 / decay).max(-20.0))
}

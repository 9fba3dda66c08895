//! Auto-wah: a peak filter that an envelope follower tunes.
//!
//! The scales of the settings are those that OpenAL Soft measures, which games are mixed for.

use fearless_simd::{f32x4, prelude::*};

use super::crossfade::Crossfade;
use super::lanes::{LANES, Lanes};
use super::oscillator::{cosine, sine};
use super::{OutOfMemory, Processor, Signal, flush, frames, rectify, sanitize_lanes, try_boxed};
use crate::biquad::{TINY, level};
use crate::isa::dispatch;
use crate::{BLOCK, Isa};

/// Where the peak is in silence.
const LOWEST_HZ: f32 = 20.0;

/// How far a full-scale envelope moves it at the largest `peak_gain`.
const SWEEP_HZ: f32 = 2480.0;
const LARGEST_PEAK_GAIN: f32 = 31_621.0;

/// The highest peak, as a share of the rate.
const HIGHEST: f32 = 0.46;

const QUALITY: f32 = 5.0;

/// The envelope is smoothed again, this many times as fast. Its ripple would make harmonics.
const SMOOTHING: f32 = 32.0;

/// A resonance that rises in pitch as the sound gets louder, like a wah pedal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Autowah {
    /// The time constant of the rise, in seconds: 0.0001 to 1.
    pub attack_time: f32,
    /// The time constant of the fall, in seconds: 0.0001 to 1.
    pub release_time: f32,
    /// The height of the resonance, from 2 (none) to 1,000 (20 dB).
    pub resonance: f32,
    /// The larger this is, the louder a sound must be to move the resonance as far: 0.00003 to
    /// 31,621.
    pub peak_gain: f32,
}

impl Default for Autowah {
    fn default() -> Self {
        Self { attack_time: 0.06, release_time: 0.06, resonance: 1000.0, peak_gain: 11.22 }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Tuning {
    /// The share of the rate by which a full-scale envelope moves the peak.
    sweep: f32,
    damping: f32,
    /// The gain with which the band-pass is added to the input.
    boost: f32,
}

/// A state-variable filter for each of some planes.
#[derive(Debug)]
struct Filters {
    lanes: Lanes,
    state: [[f32; LANES]; 2],
}

/// Applies an [`Autowah`]. All planes share one envelope, so that no sound moves.
#[derive(Debug)]
pub struct AutowahProcessor {
    rate: u32,
    signal: Signal,
    /// The share of the gap that the envelope closes in a frame.
    attack: f32,
    release: f32,
    /// Before and after smoothing.
    envelope: [f32; 2],
    tuning: Crossfade<Tuning>,
    filters: Box<[Filters]>,
}

impl Processor for AutowahProcessor {
    type Settings = Autowah;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        let filters = try_boxed(signal.channels().div_ceil(LANES), |group| {
            let lanes = Lanes::new(group * LANES..signal.channels());
            Ok(Filters { lanes, state: Default::default() })
        })?;
        let tuning = Crossfade::new(rate, 1);
        Ok(Self { rate, signal, attack: 0.0, release: 0.0, envelope: [0.0; 2], tuning, filters })
    }

    fn update(&mut self, wah: &Autowah) {
        let rate = self.rate as f32;
        [self.attack, self.release] =
            [wah.attack_time, wah.release_time].map(|time| -libm::expm1f(-1.0 / (time * rate)));
        let gain = libm::log10f(wah.resonance) * (10.0 / 3.0);
        let damping = 1.0 / (QUALITY * gain.sqrt());
        let sweep = SWEEP_HZ * (1.0 - libm::log10f(wah.peak_gain / LARGEST_PEAK_GAIN));
        let sweep = sweep / (rate * self.signal.gain_ahead());
        self.tuning.set(Tuning { sweep, damping, boost: damping * (gain - 1.0) });
    }

    fn reset(&mut self) {
        self.tuning.finish();
        self.envelope = [0.0; 2];
        self.filters.iter_mut().for_each(|filters| filters.state = Default::default());
    }

    /// The envelope lingers after the sound.
    fn longest_silence(&self) -> usize {
        frames(0.02, self.rate) + (5.0 / self.release) as usize
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        let mut levels = [0.0; BLOCK];
        let levels = &mut levels[..planes[0].len()];
        rectify(isa, &planes[..self.signal.level_planes()], levels);
        dispatch!(level(isa), simd => self.run(simd, levels, planes));
    }
}

impl AutowahProcessor {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, levels: &mut [f32], planes: &mut [&mut [f32]]) {
        let (mut dampings, mut boosts) = ([0.0; BLOCK], [0.0; BLOCK]);
        let [mut envelope, mut smoothed] = self.envelope;
        let smoothing = (SMOOTHING * self.attack.max(self.release)).min(1.0);
        for ((level, damping), boost) in levels.iter_mut().zip(&mut dampings).zip(&mut boosts) {
            let gap = level.max(TINY) - envelope;
            envelope += gap * if gap > 0.0 { self.attack } else { self.release };
            smoothed += (envelope - smoothed) * smoothing;
            self.tuning.step();
            let sweep;
            [sweep, *damping, *boost] = self.tuning.blend(|it| [it.sweep, it.damping, it.boost]);
            *level = smoothed * sweep;
        }
        self.envelope = [envelope, smoothed];

        let lowest = LOWEST_HZ / self.rate as f32;
        let [mut a, mut b, mut c] = [[0.0; BLOCK]; 3];
        for (frame, (level, damping)) in levels.iter().zip(&dampings).enumerate() {
            let half_angle = ((lowest + level).min(HIGHEST) * (1_u32 << 31) as f32) as i32 as u32;
            let (sin, cos) = (sine(half_angle), cosine(half_angle));
            let scale = 1.0 / (cos * cos + sin * (sin + damping * cos));
            (a[frame], b[frame], c[frame]) =
                (cos * cos * scale, sin * cos * scale, sin * sin * scale);
        }

        for Filters { lanes, state } in &mut self.filters {
            lanes.load(simd, planes);
            let mut first = f32x4::load_array(simd, state[0]);
            let mut second = f32x4::load_array(simd, state[1]);
            for (index, frame) in lanes.frames[..levels.len()].iter_mut().enumerate() {
                let input = f32x4::load_array(simd, *frame);
                let band = first * a[index] + (input - second) * b[index];
                let rise = first * b[index] + (input - second) * c[index];
                first = flush(simd, (band + band) - first);
                second = flush(simd, second + (rise + rise));
                *frame = sanitize_lanes(simd, input + band * boosts[index]).to_array();
            }
            *state = [first.to_array(), second.to_array()];
            lanes.store(simd, planes);
        }
    }
}

//! Vocal morpher: two banks of formant filters, and an oscillator that fades between them.

mod phoneme;

use super::crossfade::Crossfade;
use super::oscillator::{phase_step, sawtooth, sine};
use super::{FILTER_SWEEP_SECONDS, OutOfMemory, Processor, Signal, frames, try_filled};
use crate::biquad::{Biquad, Shape, level, warp};
use crate::isa::dispatch;
use crate::{BLOCK, Isa};
use phoneme::FORMANTS;
pub use phoneme::Phoneme;

/// The Q of every formant, and the gain of the strongest: 14 dB, as in OpenAL Soft.
const QUALITY: f32 = 5.0;

/// The share of its period in which the sawtooth returns. A jump would click.
const RETURN_SHARE: f32 = 0.04;

/// The wave that takes a [`VocalMorpher`] from one phoneme to the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Morph {
    /// There and back, lingering on each.
    #[default]
    Sine,
    /// There and back at an even pace.
    Triangle,
    /// Slowly from A to B, and quickly back.
    Sawtooth,
}

/// Shapes the sound as a mouth would, moving between two phonemes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VocalMorpher {
    /// The first phoneme.
    pub phoneme_a: Phoneme,
    /// Semitones by which its formants are moved: -24 to 24.
    pub phoneme_a_coarse_tuning: i32,
    /// The second phoneme.
    pub phoneme_b: Phoneme,
    /// Semitones by which its formants are moved: -24 to 24.
    pub phoneme_b_coarse_tuning: i32,
    /// The shape of the movement.
    pub waveform: Morph,
    /// Round trips per second: 0 (an even mix of the two) to 10.
    pub rate: f32,
}

impl Default for VocalMorpher {
    fn default() -> Self {
        Self {
            phoneme_a: Phoneme::A,
            phoneme_a_coarse_tuning: 0,
            phoneme_b: Phoneme::Er,
            phoneme_b_coarse_tuning: 0,
            waveform: Morph::Sine,
            rate: 1.41,
        }
    }
}

/// Applies a [`VocalMorpher`].
#[derive(Debug)]
pub struct VocalMorpherProcessor {
    rate: u32,
    /// For each plane, the formants of both phonemes.
    banks: Box<[[[Biquad; FORMANTS]; 2]]>,
    /// `None` while the oscillator stands still.
    waveform: Crossfade<Option<Morph>>,
    phase: u32,
    phase_step: u32,
}

impl Processor for VocalMorpherProcessor {
    type Settings = VocalMorpher;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        let banks = try_filled(signal.channels(), Default::default())?;
        Ok(Self { rate, banks, waveform: Crossfade::new(rate, 1), phase: 0, phase_step: 0 })
    }

    fn update(&mut self, morpher: &VocalMorpher) {
        self.phase_step = phase_step(morpher.rate, self.rate);
        self.waveform.set((morpher.rate > 0.0).then_some(morpher.waveform));
        let phonemes = [
            (morpher.phoneme_a, morpher.phoneme_a_coarse_tuning),
            (morpher.phoneme_b, morpher.phoneme_b_coarse_tuning),
        ];
        for (bank, (phoneme, semitones)) in phonemes.into_iter().enumerate() {
            let ((pitches, levels), ratio) =
                (phoneme.formants(), libm::exp2f(semitones as f32 / 12.0));
            for formant in 0..FORMANTS {
                let centre = warp(f32::from(pitches[formant]) * ratio, self.rate);
                let gain = QUALITY * libm::exp10f(f32::from(levels[formant]) / 20.0);
                let shape = Shape::new(centre, 1.0 / QUALITY, [0.0, gain, 0.0]);
                for banks in &mut self.banks {
                    banks[bank][formant]
                        .ramp_within(shape, FILTER_SWEEP_SECONDS * self.rate as f32);
                }
            }
        }
    }

    fn reset(&mut self) {
        self.banks.as_flattened_mut().as_flattened_mut().iter_mut().for_each(Biquad::reset);
        self.waveform.finish();
    }

    fn longest_silence(&self) -> usize {
        frames(0.02, self.rate)
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        let frames = planes[0].len();
        let mut weights = [0.0; BLOCK];
        dispatch!(level(isa), _ => self.oscillate(&mut weights[..frames]));
        let [mut formant, mut a, mut b] = [[0.0; BLOCK]; 3];
        for (banks, plane) in self.banks.iter_mut().zip(planes) {
            for (bank, sum) in banks.iter_mut().zip([&mut a[..frames], &mut b[..frames]]) {
                sum.fill(0.0);
                for filter in bank {
                    formant[..frames].copy_from_slice(plane);
                    filter.process(isa, &mut formant[..frames]);
                    dispatch!(level(isa), _ => {
                        sum.iter_mut().zip(&formant).for_each(|(sum, sample)| *sum += sample);
                    });
                }
            }
            dispatch!(level(isa), _ => {
                for (((sample, a), b), weight) in plane.iter_mut().zip(&a).zip(&b).zip(&weights) {
                    *sample = a + (b - a) * weight;
                }
            });
        }
    }
}

impl VocalMorpherProcessor {
    /// Gives each frame's weight of phoneme B.
    #[inline(always)]
    fn oscillate(&mut self, weights: &mut [f32]) {
        let (mut weights, mut phase) = (weights.iter_mut(), self.phase);
        while !self.waveform.is_steady()
            && let Some(weight) = weights.next()
        {
            self.waveform.step();
            [*weight] = self.waveform.blend(|&waveform| [wave(waveform, phase)]);
            phase = phase.wrapping_add(self.phase_step);
        }
        for weight in weights {
            *weight = wave(self.waveform.to, phase);
            phase = phase.wrapping_add(self.phase_step);
        }
        self.phase = phase;
    }
}

#[inline(always)]
fn wave(waveform: Option<Morph>, phase: u32) -> f32 {
    let elapsed = 0.5 + 0.5 * sawtooth(phase ^ (1 << 31));
    match waveform {
        None => 0.5,
        Some(Morph::Sine) => 0.5 + 0.5 * sine(phase),
        Some(Morph::Triangle) => (2.0 * elapsed - 1.0).abs(),
        Some(Morph::Sawtooth) => {
            let left = (1.0 - elapsed * (1.0 / RETURN_SHARE)).max(0.0);
            elapsed + left * left * (3.0 - 2.0 * left)
        }
    }
}

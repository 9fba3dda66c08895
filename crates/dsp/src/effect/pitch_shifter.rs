//! Pitch shifter: a phase vocoder that moves each peak of the spectrum whole.
//!
//! The method is Laroche and Dolson's. All planes get the same moves, so no sound changes place.

mod peaks;

use fearless_simd::Simd;

use super::oscillator::{phase_of, sine};
use super::{OutOfMemory, Processor, Signal, sanitize, try_boxed, try_filled};
use crate::Isa;
use crate::biquad::level;
use crate::fft::{Fft, Row, WIDTH, fold_conjugate, unfold};
use crate::isa::dispatch;
use peaks::PeakShifter;

/// A window is the next power of two above this. Half as long would not tell the harmonics of a
/// man's voice apart, which then sounds rough.
const WINDOW_SECONDS: f32 = 0.04;

/// Windows that cover each frame.
const OVERLAP: usize = 4;

/// Changes the pitch and keeps the tempo. The sound comes 43 ms late at 48 kHz.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PitchShifter {
    /// Semitones: -12 to 12.
    pub coarse_tune: i32,
    /// Cents, added to those: -50 to 50.
    pub fine_tune: i32,
}

impl Default for PitchShifter {
    fn default() -> Self {
        Self { coarse_tune: 12, fine_tune: 0 }
    }
}

#[derive(Debug)]
struct Channel {
    /// The latest window of input, whose last hop is being gathered.
    input: Box<[f32]>,
    /// The sum of the windows so far, whose first hop is being played.
    output: Box<[f32]>,
    /// That of the latest whole window, unless it was silent.
    spectrum: Box<[Row]>,
    is_silent: bool,
}

/// Applies a [`PitchShifter`].
#[derive(Debug)]
pub struct PitchShifterProcessor {
    ratio: f32,
    fft: Fft,
    window: Box<[f32]>,
    channels: Box<[Channel]>,
    peaks: PeakShifter,
    windowed: Box<[f32]>,
    scratch: [Box<[Row]>; 2],
    gathered: usize,
}

impl Processor for PitchShifterProcessor {
    type Settings = PitchShifter;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        let length = super::frames(WINDOW_SECONDS, rate).next_power_of_two().max(128);
        let samples = || try_filled(length, 0.0);
        let rows = || try_filled(length / 2 / WIDTH, Row::default());
        let hann = |frame: usize| {
            let root = sine(phase_of(0.5 * frame as f64 / length as f64));
            Ok(root * root)
        };
        Ok(Self {
            ratio: 1.0,
            fft: Fft::new(length / 2)?,
            window: try_boxed(length, hann)?,
            channels: try_boxed(signal.channels(), |_| {
                Ok(Channel {
                    input: samples()?,
                    output: samples()?,
                    spectrum: rows()?,
                    is_silent: true,
                })
            })?,
            peaks: PeakShifter::new(length / 2)?,
            windowed: samples()?,
            scratch: [rows()?, rows()?],
            gathered: 0,
        })
    }

    fn update(&mut self, shifter: &PitchShifter) {
        self.ratio = libm::exp2f((100 * shifter.coarse_tune + shifter.fine_tune) as f32 / 1200.0);
    }

    fn reset(&mut self) {
        for channel in &mut self.channels {
            channel.input.fill(0.0);
            channel.output.fill(0.0);
            channel.is_silent = true;
        }
        self.peaks.reset();
        self.gathered = 0;
    }

    fn longest_silence(&self) -> usize {
        2 * self.window.len()
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        let (length, hop) = (self.window.len(), self.window.len() / OVERLAP);
        let mut start = 0;
        while start < planes[0].len() {
            let count = (hop - self.gathered).min(planes[0].len() - start);
            for (channel, plane) in self.channels.iter_mut().zip(planes.iter_mut()) {
                let samples = &mut plane[start..][..count];
                channel.input[length - hop + self.gathered..][..count].copy_from_slice(samples);
                samples.copy_from_slice(&channel.output[self.gathered..][..count]);
            }
            start += count;
            self.gathered = (self.gathered + count) % hop;
            if self.gathered == 0 {
                dispatch!(level(isa), simd => {
                    self.analyse(simd, isa);
                    self.peaks.plan(simd, self.ratio);
                    self.synthesise(simd, isa);
                });
            }
        }
    }
}

impl PitchShifterProcessor {
    #[inline(always)]
    fn analyse<S: Simd>(&mut self, simd: S, isa: Isa) {
        let (length, [work, folded]) = (self.window.len(), &mut self.scratch);
        for channel in &mut self.channels {
            let was_silent = channel.is_silent;
            channel.is_silent = crate::limiter::peak(&channel.input) == 0.0;
            if channel.is_silent {
                continue;
            }
            let weighted = channel.input.iter().zip(&self.window);
            for (windowed, (sample, weight)) in self.windowed.iter_mut().zip(weighted) {
                *windowed = sample * weight;
            }
            channel.input.copy_within(length / OVERLAP.., 0);
            self.fft.pack(isa, self.windowed.split_at(length / 2).into(), work);
            self.fft.transform(isa, work, folded);
            unfold(simd, folded, work);
            self.peaks.measure(simd, work, (!was_silent).then_some(&channel.spectrum));
            std::mem::swap(work, &mut channel.spectrum);
        }
    }

    #[inline(always)]
    fn synthesise<S: Simd>(&mut self, simd: S, isa: Isa) {
        let (length, [work, other]) = (self.window.len(), &mut self.scratch);
        let hop = length / OVERLAP;
        // The squares of the overlapping windows add up to 1.5. A raised sound is turned down, as
        // it is in OpenAL Soft.
        let gain = 1.0 / (1.5 * (length / 2) as f32 * self.ratio.max(1.0).sqrt());
        for channel in &mut self.channels {
            channel.output.copy_within(hop.., 0);
            channel.output[length - hop..].fill(0.0);
            if !channel.is_silent {
                self.peaks.apply(&channel.spectrum, other);
                fold_conjugate(simd, other, work);
                self.fft.transform(isa, work, other);
                self.fft.unpack(isa, other);
                let (first, second) = self.windowed.split_at_mut(length / 2);
                let halves = first.as_chunks_mut().0.iter_mut().zip(second.as_chunks_mut().0);
                for ((first, second), row) in halves.zip(other.iter()) {
                    (*first, *second) = (row.re, row.im);
                }
                let weighted = self.windowed.iter().zip(&self.window);
                for (sum, (sample, weight)) in channel.output.iter_mut().zip(weighted) {
                    *sum += sample * (weight * gain);
                }
            }
            channel.output[..hop].iter_mut().for_each(|sample| *sample = sanitize(*sample));
        }
    }
}

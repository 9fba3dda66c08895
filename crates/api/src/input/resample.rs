//! Turns a stream of frames into another layout and rate.

use std::collections::VecDeque;

use aloud_core::{Format, Resampler};
use aloud_dsp::{BLOCK, FRAC_BITS, Input, Isa, Reach, Read, reach, resample};

use crate::remix::Remix;

pub(super) struct Converter {
    remix: Remix,
    step: u64,
    reach: Reach,
    /// Where the next frame is, counted from the first sample that has its full past.
    position: u64,
    /// The samples still needed, for each channel of the result.
    planes: Vec<Vec<f32>>,
    scratch: Vec<f32>,
}

impl Converter {
    pub fn new(from: Format, to: Format) -> Self {
        let step = (u64::from(from.rate) << FRAC_BITS) / u64::from(to.rate);
        let reach = reach(Resampler::Sinc, step);
        let remix = Remix::new(from.layout.channels(), to.layout);
        let planes = vec![vec![0.0; reach.before]; to.channels()];
        Self { remix, step, reach, position: 0, planes, scratch: Vec::new() }
    }

    /// Takes whole frames, and appends those of the result that they complete.
    pub fn push(&mut self, samples: &[f32], out: &mut VecDeque<f32>) {
        let Self { remix, step, reach, position, planes, scratch } = self;
        scratch.clear();
        remix.append(samples, scratch);
        scratch.iter_mut().filter(|it| !it.is_normal()).for_each(|it| *it = 0.0);
        if *step == 1 << FRAC_BITS {
            return out.extend(&*scratch);
        }
        let channels = planes.len();
        for (channel, plane) in planes.iter_mut().enumerate() {
            plane.extend(scratch.iter().skip(channel).step_by(channels));
        }
        let end = (planes[0].len().saturating_sub(reach.before + reach.after) as u64) << FRAC_BITS;
        while *position < end {
            let frames = ((end - *position).div_ceil(*step) as usize).min(BLOCK);
            let (first, frac) = ((*position >> FRAC_BITS) as usize, *position % (1 << FRAC_BITS));
            scratch.resize(frames * channels, 0.0);
            for (plane, out) in planes.iter().zip(scratch.chunks_exact_mut(frames)) {
                let input = Input::F32(&plane[first..]);
                let read = Read {
                    input,
                    resampler: Resampler::Sinc,
                    frac,
                    step: *step,
                    prefetch: Default::default(),
                };
                resample(Isa::best(), read, out);
            }
            out.extend((0..frames).flat_map(|frame| scratch[frame..].iter().step_by(frames)));
            *position += frames as u64 * *step;
        }
        planes.iter_mut().for_each(|plane| drop(plane.drain(..(end >> FRAC_BITS) as usize)));
        *position -= end;
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    fn tone(hertz: f64, rate: u32, frame: usize) -> f32 {
        (TAU * hertz * frame as f64 / f64::from(rate)).sin() as f32
    }

    /// A quarter second of a tone in both channels, as mono.
    fn converted(hertz: f64, from: u32, to: u32, piece: usize) -> Vec<f32> {
        let input: Vec<_> = (0..from as usize / 2).map(|n| tone(hertz, from, n / 2)).collect();
        let mut converter = Converter::new(Format::stereo(from), Format::mono(to));
        let mut out = VecDeque::new();
        input.chunks_exact(2 * piece).for_each(|piece| converter.push(piece, &mut out));
        out.into()
    }

    #[test]
    fn a_tone_keeps_its_pitch_and_time_at_any_rate_and_in_any_pieces() {
        for (from, to) in [(48_000, 16_000), (44_000, 48_000), (192_000, 8_000), (8_000, 384_000)] {
            let out = converted(440.0, from, to, 1_000);
            assert_eq!(out, converted(440.0, from, to, 1));
            assert!(out.len() > to as usize * 23 / 100, "{from} to {to}: {}", out.len());
            for (frame, sample) in out.iter().enumerate().skip(to as usize / 100) {
                assert!((sample - tone(440.0, to, frame)).abs() < 2e-3, "{from} to {to}: {frame}");
            }
        }
    }

    #[test]
    fn a_tone_above_the_new_rates_reach_is_removed() {
        let out = converted(12_000.0, 48_000, 16_000, 480);
        assert!(out[100..].iter().all(|sample| sample.abs() < 1e-3));
    }
}

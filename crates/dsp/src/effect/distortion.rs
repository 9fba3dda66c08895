//! Distortion: a low-pass, a soft clipper and a band-pass, oversampled against aliasing.

use super::crossfade::Crossfade;
use super::{
    CENTRE_GAIN, FILTER_SWEEP_SECONDS, OutOfMemory, Processor, Signal, frames, try_filled,
};
use crate::biquad::{Biquad, Shape, level, warp};
use crate::isa::dispatch;
use crate::{BLOCK, Isa};

const OVERSAMPLING: usize = 4;

// The clipper's ceiling, the make-up gain and the low-pass's resonance set the character and the
// level. They are fitted to OpenAL Soft's output, which games are mixed for.
const CEILING: f32 = 1.19;
const MAKE_UP: f32 = 0.93;
const LOWPASS_DAMPING: f32 = 0.53;

/// The dampings of a fourth-order Butterworth low-pass.
const BUTTERWORTH: [f32; 2] = [1.847_759, 0.765_367];

/// The sound of an overdriven amplifier.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distortion {
    /// How hard the sound is clipped: 0 to 1.
    pub edge: f32,
    /// The gain after clipping: 0.01 to 1.
    pub gain: f32,
    /// The cutoff of the low-pass before clipping, in Hz: 80 to 24,000.
    pub lowpass_cutoff: f32,
    /// The middle of the band kept after clipping, in Hz: 80 to 24,000.
    pub eq_center: f32,
    /// The width of that band, in Hz: 80 to 24,000.
    pub eq_bandwidth: f32,
}

impl Default for Distortion {
    fn default() -> Self {
        Self {
            edge: 0.2,
            gain: 0.05,
            lowpass_cutoff: 8000.0,
            eq_center: 3600.0,
            eq_bandwidth: 3600.0,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Clipper {
    /// The gain of small signals.
    drive: f32,
    saturation: f32,
    gain: f32,
}

impl Clipper {
    /// `magnitude` is the sample's own, or one that all planes share.
    #[inline(always)]
    fn apply(&self, sample: f32, magnitude: f32) -> f32 {
        self.gain * (self.drive * sample / (1.0 + self.saturation * magnitude))
    }
}

#[derive(Clone, Debug)]
struct Channel {
    before: Biquad,
    after: [Biquad; 3],
    oversampled: [[f32; OVERSAMPLING]; BLOCK],
}

/// Applies a [`Distortion`]. The planes share one gain, which keeps each sound's direction.
#[derive(Debug)]
pub struct DistortionProcessor {
    rate: u32,
    signal: Signal,
    clipper: Crossfade<Clipper>,
    channels: Box<[Channel]>,
    magnitudes: Box<[[f32; OVERSAMPLING]]>,
}

impl Processor for DistortionProcessor {
    type Settings = Distortion;

    fn new(rate: u32, signal: Signal) -> Result<Self, OutOfMemory> {
        let oversampled = [[0.0; OVERSAMPLING]; BLOCK];
        let filter = || Biquad::new(signal == Signal::Version1);
        let channel =
            Channel { before: filter(), after: [filter(), filter(), filter()], oversampled };
        Ok(Self {
            rate,
            signal,
            clipper: Crossfade::new(rate, 1),
            channels: try_filled(signal.channels(), channel)?,
            magnitudes: try_filled(BLOCK, [0.0; OVERSAMPLING])?,
        })
    }

    fn update(&mut self, settings: &Distortion) {
        let fast = self.rate * OVERSAMPLING as u32;
        let bend = libm::sinf(settings.edge * std::f32::consts::FRAC_PI_2).min(0.99);
        let stage = (1.0 + bend) / (1.0 - bend);
        let drive = stage * stage * stage;
        // A field is clipped as hard as a source ahead is on stereo. It is inverted, as it is in
        // OpenAL Soft, which decides how it adds up with the direct sound.
        let (input, polarity) =
            if self.signal == Signal::Field { (CENTRE_GAIN, -1.0) } else { (1.0, 1.0) };
        self.clipper.set(Clipper {
            drive,
            saturation: (drive - 1.0) / CEILING * input,
            gain: settings.gain * MAKE_UP * polarity,
        });
        let lowpass = |hz, damping| Shape::new(warp(hz, fast), damping, [1.0, 0.0, 0.0]);
        let width =
            2.0 * libm::sinhf(0.517 * (settings.eq_bandwidth / settings.eq_center).min(10.0));
        let after = [
            Shape::new(warp(settings.eq_center, fast), width, [0.0, 1.0, 0.0]),
            lowpass(0.42 * self.rate as f32, BUTTERWORTH[0]),
            lowpass(0.42 * self.rate as f32, BUTTERWORTH[1]),
        ];
        let sweep = FILTER_SWEEP_SECONDS * fast as f32;
        for channel in &mut self.channels {
            channel.before.ramp_within(lowpass(settings.lowpass_cutoff, LOWPASS_DAMPING), sweep);
            for (filter, shape) in channel.after.iter_mut().zip(after) {
                filter.ramp_within(shape, sweep);
            }
        }
    }

    fn reset(&mut self) {
        self.clipper.finish();
        for channel in &mut self.channels {
            channel.before.reset();
            channel.after.iter_mut().for_each(Biquad::reset);
        }
    }

    fn longest_silence(&self) -> usize {
        frames(0.02, self.rate)
    }

    fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        let frames = planes[0].len();
        for (channel, plane) in self.channels.iter_mut().zip(planes.iter()) {
            let fast = &mut channel.oversampled[..frames];
            for (group, &sample) in fast.iter_mut().zip(plane.iter()) {
                *group = [sample; OVERSAMPLING];
            }
            channel.before.process(isa, fast.as_flattened_mut());
        }
        dispatch!(level(isa), _ => self.clip(frames));
        for (channel, plane) in self.channels.iter_mut().zip(planes) {
            let fast = &mut channel.oversampled[..frames];
            for filter in &mut channel.after {
                filter.process(isa, fast.as_flattened_mut());
            }
            for (sample, group) in plane.iter_mut().zip(fast) {
                *sample = group[OVERSAMPLING - 1];
            }
        }
    }
}

impl DistortionProcessor {
    #[inline(always)]
    fn clip(&mut self, frames: usize) {
        let magnitudes = &mut self.magnitudes[..frames];
        let is_linked = self.signal != Signal::Version1;
        if self.signal == Signal::Field {
            field_magnitudes(&self.channels, magnitudes.as_flattened_mut());
        } else if is_linked {
            largest_magnitudes(&self.channels, magnitudes.as_flattened_mut());
        }
        let magnitude = |sample: f32, shared: f32| if is_linked { shared } else { sample.abs() };
        let mut frame = 0;
        while frame < frames && !self.clipper.is_steady() {
            self.clipper.step();
            for channel in &mut self.channels {
                let group = channel.oversampled[frame];
                channel.oversampled[frame] = self.clipper.blend(|clipper| {
                    std::array::from_fn(|at| {
                        clipper.apply(group[at], magnitude(group[at], magnitudes[frame][at]))
                    })
                });
            }
            frame += 1;
        }
        let clipper = self.clipper.to.clone();
        for channel in &mut self.channels {
            let samples = channel.oversampled[frame..frames].as_flattened_mut();
            for (sample, &shared) in samples.iter_mut().zip(magnitudes[frame..].as_flattened()) {
                *sample = clipper.apply(*sample, magnitude(*sample, shared));
            }
        }
    }
}

#[inline(always)]
fn largest_magnitudes(speakers: &[Channel], magnitudes: &mut [f32]) {
    magnitudes.fill(0.0);
    for channel in speakers {
        for (largest, sample) in magnitudes.iter_mut().zip(channel.oversampled.as_flattened()) {
            *largest = largest.max(sample.abs());
        }
    }
}

/// For one source this is the magnitude of W. Unlike that, it is not 0 where two sources cancel,
/// which would let the other planes through unclipped.
#[inline(always)]
fn field_magnitudes(field: &[Channel], magnitudes: &mut [f32]) {
    magnitudes.fill(0.0);
    for channel in field {
        for (sum, sample) in magnitudes.iter_mut().zip(channel.oversampled.as_flattened()) {
            *sum += sample * sample;
        }
    }
    for sum in magnitudes {
        *sum = (0.5 * *sum).sqrt();
    }
}

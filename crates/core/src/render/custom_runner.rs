//! Runs a program's own effect, and keeps its faults from the rest of the mix.

use std::{ops::Range, time::Duration};

use aloud_dsp::BLOCK;

use super::{MAX_CHANNELS, RAMP};
use crate::{
    Error, Format,
    error::contain,
    limits::MAX_GAIN,
    model::{
        bus::BusStatus,
        effect::{CustomEffect, EffectFactory},
    },
};

/// Quieter samples would soon be denormal.
const TINY: f32 = 1e-20;

/// The effect is called from the very frame on which input begins to the end of its tail, so the
/// size of blocks decides neither.
pub(super) struct CustomRunner {
    /// It stays after a panic, as the audio thread must not drop it.
    effect: Option<Box<dyn CustomEffect>>,
    pub has_failed: bool,
    has_given_bad_sample: bool,
    /// The frames of its tail and of the fade after that, and how many of them are left.
    tail: u64,
    left: u64,
}

impl CustomRunner {
    /// If making the effect panics, this comes failed, with the error.
    pub fn new(factory: &EffectFactory, format: Format) -> (Self, Option<Error>) {
        let (effect, tail, panic) = match factory.make(format) {
            Ok((effect, tail)) => (Some(effect), tail, None),
            Err(panic) => (None, Duration::ZERO, Some(panic)),
        };
        let left = if tail == Duration::MAX { u64::MAX } else { 0 };
        let tail = format.frames_in(tail).saturating_add(RAMP as u64);
        let has_failed = panic.is_some();
        (Self { effect, has_failed, has_given_bad_sample: false, tail, left }, panic)
    }

    pub fn is_running(&self) -> bool {
        self.left > 0
    }

    /// Replaces [sanitized](sanitize) input by the output, and tells whether the effect was due at
    /// all. Once it has failed, the planes hold nothing of use.
    pub fn process(&mut self, planes: &mut [&mut [f32]], status: &BusStatus) -> bool {
        if self.left == 0 && planes.iter().all(|plane| plane.iter().all(|&it| it == 0.0)) {
            return false;
        }
        let (frames, mut gains) = (planes[0].len(), [0.0; BLOCK]);
        for (frame, gain) in gains[..frames].iter_mut().enumerate() {
            let has_input = planes.iter().any(|plane| plane[frame] != 0.0);
            self.left = if has_input { self.tail } else { self.left.saturating_sub(1) };
            *gain = self.left.min(RAMP as u64) as f32 / RAMP as f32;
        }
        let mut start = 0;
        for run in gains[..frames].chunk_by(|&a, &b| (a == 0.0) == (b == 0.0)) {
            if run[0] != 0.0 && !self.has_failed {
                self.call(planes, start..start + run.len(), status);
            }
            start += run.len();
        }
        let mut is_finite = true;
        for plane in planes {
            for (sample, gain) in plane.iter_mut().zip(gains) {
                is_finite &= sample.is_finite();
                *sample = sanitize(*sample) * gain;
            }
        }
        if !is_finite && !std::mem::replace(&mut self.has_given_bad_sample, true) {
            status.report_bad_sample();
        }
        true
    }

    fn call(&mut self, planes: &mut [&mut [f32]], frames: Range<usize>, status: &BusStatus) {
        let Some(effect) = &mut self.effect else { return };
        let count = planes.len();
        let mut channels: [&mut [f32]; MAX_CHANNELS] = Default::default();
        for (channel, plane) in channels.iter_mut().zip(planes) {
            *channel = &mut plane[frames.clone()];
        }
        if let Err(panic) = contain("a custom effect", || effect.process(&mut channels[..count])) {
            self.has_failed = true;
            status.report_panic(panic);
        }
    }
}

/// Makes a sample safe for whatever comes next. Doing it twice changes nothing more.
#[inline(always)]
pub(super) fn sanitize(sample: f32) -> f32 {
    if (TINY..=f32::MAX).contains(&sample.abs()) { sample.clamp(-MAX_GAIN, MAX_GAIN) } else { 0.0 }
}

//! Stops running an effect once its tail has died, and starts it again on the next sound.

use super::signal::MAX_PLANES;
use super::{Processor, sanitize};
use crate::biquad::level;
use crate::isa::dispatch;
use crate::{BLOCK, Isa};

/// A tail below this (-140 dB) is over.
const INAUDIBLE: f32 = 1e-7;

/// Runs a [`Processor`] only while it has input or a tail.
///
/// It starts on the very frame where input begins, and considers stopping every [`BLOCK`] frames
/// from there, so the caller's block size affects neither.
#[derive(Debug)]
pub struct IdleBypass {
    inputs: usize,
    running: bool,
    /// Frames since the last check.
    elapsed: usize,
    /// Whether those frames had any input or audible output.
    heard: bool,
    /// Frames of silence up to the last check.
    quiet: usize,
}

impl IdleBypass {
    /// For a processor that hears the first `inputs` planes. It is given silence in the others.
    pub fn new(inputs: usize) -> Self {
        Self { inputs, running: false, elapsed: 0, heard: false, quiet: 0 }
    }

    /// Whether there has been input whose tail may not be over.
    pub fn is_running(&self) -> bool {
        self.running
    }

    /// Replaces the input in `planes` with the output. Without `has_input` the input is silence,
    /// whatever the planes hold, and so is the output if this returns false.
    pub fn process(
        &mut self,
        processor: &mut dyn Processor,
        isa: Isa,
        planes: &mut [&mut [f32]],
        has_input: bool,
    ) -> bool {
        if !(self.running || has_input && exceeds(isa, &planes[..self.inputs], 0.0)) {
            return false;
        }
        for (index, plane) in planes.iter_mut().enumerate() {
            match has_input && index < self.inputs {
                true => dispatch!(level(isa), _ => sanitize_all(plane)),
                false => plane.fill(0.0),
            }
        }
        let (frames, count) = (planes[0].len(), planes.len());
        let mut start = 0;
        while start < frames {
            if !self.running {
                let sounds = |&at: &usize| planes[..self.inputs].iter().any(|it| it[at] != 0.0);
                let Some(onset) = (start..frames).find(sounds) else { break };
                processor.reset();
                *self = Self { running: true, ..Self::new(self.inputs) };
                start = onset;
            }
            let end = frames.min(start + BLOCK - self.elapsed);
            let mut run: [&mut [f32]; MAX_PLANES] = Default::default();
            for (run, plane) in run.iter_mut().zip(planes.iter_mut()) {
                *run = &mut plane[start..end];
            }
            self.run(processor, isa, &mut run[..count]);
            start = end;
        }
        true
    }

    fn run(&mut self, processor: &mut dyn Processor, isa: Isa, planes: &mut [&mut [f32]]) {
        self.heard = self.heard || exceeds(isa, &planes[..self.inputs], 0.0);
        processor.process(isa, planes);
        self.heard = self.heard || exceeds(isa, planes, INAUDIBLE);
        self.elapsed += planes[0].len();
        if self.elapsed == BLOCK {
            self.quiet = if self.heard { 0 } else { self.quiet + BLOCK };
            self.running = self.quiet <= processor.longest_silence();
            (self.elapsed, self.heard) = (0, false);
        }
    }
}

#[inline(always)]
fn sanitize_all(samples: &mut [f32]) {
    for sample in samples {
        *sample = sanitize(*sample);
    }
}

/// Whether any sample is beyond `limit`, or NaN.
fn exceeds(isa: Isa, planes: &[&mut [f32]], limit: f32) -> bool {
    let peak = |plane: &[f32]| dispatch!(level(isa), _ => crate::limiter::peak(plane));
    planes.iter().any(|plane| peak(plane).to_bits() > limit.to_bits())
}

//! Stops running an effect once its tail has died, and starts it again on the next sound.

use fearless_simd::dispatch;

use super::{Processor, tame};
use crate::biquad::level;
use crate::{BLOCK, Isa};

/// A tail below this (-140 dB) is over.
const INAUDIBLE: f32 = 1e-7;

/// Runs a [`Processor`] only while it has something to say.
///
/// It wakes on the very frame where input begins, and considers sleeping every [`BLOCK`] frames
/// from there, so the caller's block size has no say in either.
#[derive(Debug, Default)]
pub struct Gate {
    awake: bool,
    /// Frames since the last check.
    elapsed: usize,
    /// Whether those frames had any input or audible output.
    heard: bool,
    /// Frames of silence up to the last check.
    quiet: usize,
}

impl Gate {
    /// Takes left and right, where `None` means silence. Either overwrites front left, front
    /// right, rear left and rear right and returns true, or leaves them alone and returns false,
    /// which means silence.
    pub fn process(
        &mut self,
        processor: &mut dyn Processor,
        isa: Isa,
        input: Option<[&[f32]; 2]>,
        mut output: [&mut [f32]; 4],
    ) -> bool {
        let silent = |input: [&[f32]; 2]| input.iter().all(|side| peak(isa, side) == 0.0);
        if !self.awake && input.is_none_or(silent) {
            return false;
        }
        for (index, channel) in output.iter_mut().enumerate() {
            match input.as_ref().and_then(|input| input.get(index)) {
                Some(side) => dispatch!(level(isa), _ => copy_tamed(side, channel)),
                None => channel.fill(0.0),
            }
        }
        let [left, right, rear_left, rear_right] = output;
        let mut start = 0;
        while start < left.len() {
            if !self.awake {
                let onset = (start..left.len()).find(|&at| left[at] != 0.0 || right[at] != 0.0);
                let Some(onset) = onset else { break };
                processor.rest();
                *self = Self { awake: true, ..Self::default() };
                start = onset;
            }
            let end = left.len().min(start + BLOCK - self.elapsed);
            let run = [&mut *left, right, rear_left, rear_right].map(|side| &mut side[start..end]);
            self.run(processor, isa, run);
            start = end;
        }
        true
    }

    fn run(&mut self, processor: &mut dyn Processor, isa: Isa, mut channels: [&mut [f32]; 4]) {
        self.heard = self.heard || channels[..2].iter().any(|side| peak(isa, side) > 0.0);
        let [left, right, rear_left, rear_right] = &mut channels;
        processor.process(isa, [left, right], [rear_left, rear_right]);
        self.heard = self.heard || channels.iter().any(|side| peak(isa, side) > INAUDIBLE);
        self.elapsed += channels[0].len();
        if self.elapsed == BLOCK {
            self.quiet = if self.heard { 0 } else { self.quiet + BLOCK };
            self.awake = self.quiet <= processor.memory();
            (self.elapsed, self.heard) = (0, false);
        }
    }
}

#[inline(always)]
fn copy_tamed(input: &[f32], output: &mut [f32]) {
    for (output, &input) in output.iter_mut().zip(input) {
        *output = tame(input);
    }
}

fn peak(isa: Isa, samples: &[f32]) -> f32 {
    dispatch!(level(isa), _ => crate::limiter::peak(samples))
}

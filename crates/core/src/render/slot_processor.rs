//! An effect slot at work: its input bus, its effect and its gain.

use aloud_dsp::Ramp;

use super::{
    CHANNELS, RAMP, Speakers,
    channel_strip::{MixScratch, Span, redirect},
    mix_buffer::{MixBuffer, Plane},
};
use crate::{
    model::context::Slot,
    model::effect::{Effect, EffectRunner},
};

pub(crate) struct SlotProcessor {
    pub(super) input: MixBuffer<2>,
    runner: EffectRunner,
    gain: Ramp,
    remaining: u32,
    heard: bool,
}

/// An effect's output: front left and right, then rear left and right.
pub(super) type QuadBuffer = [Plane; 4];

impl SlotProcessor {
    pub fn new(effect: &Effect, rate: u32) -> Self {
        let runner = EffectRunner::new(effect, rate);
        Self { input: MixBuffer::new(), runner, gain: Ramp::default(), remaining: 0, heard: false }
    }

    pub(super) fn follow(&mut self, slot: &Slot) {
        if let Some(effect) = &slot.effect {
            self.runner.update(effect);
        }
        if slot.gain != self.gain.target {
            self.ramp_to(slot.gain, if self.heard { RAMP as u32 } else { 0 });
        }
    }

    fn ramp_to(&mut self, gain: f32, frames: u32) {
        redirect(&mut self.gain, self.remaining, gain, frames);
        self.remaining = frames;
    }

    /// Renders the last of a room that the next scene does not have.
    pub(super) fn fade_out(
        &mut self,
        speakers: &Speakers,
        corners: &mut QuadBuffer,
        scratch: &mut MixScratch,
    ) {
        self.ramp_to(0.0, RAMP as u32);
        self.run(RAMP, speakers, corners, scratch);
    }

    pub(super) fn run(
        &mut self,
        frames: usize,
        speakers: &Speakers,
        corners: &mut QuadBuffer,
        scratch: &mut MixScratch,
    ) {
        let input = (!self.input.is_silent()).then(|| self.input.front(frames));
        let output = corners.each_mut().map(|plane| &mut plane.0[..frames]);
        if self.runner.process(scratch.isa, input, output) {
            let span = Span { at: 0, frames, remaining: self.remaining };
            for (plane, shares) in corners.iter().zip(&speakers.corners) {
                let Ramp { target, slope } = self.gain;
                let gains: [Ramp; CHANNELS] =
                    shares.map(|share| Ramp { target: target * share, slope: slope * share });
                span.spread(
                    scratch.isa,
                    &plane.0[..frames],
                    &gains[..speakers.count()],
                    &mut scratch.bus,
                );
            }
        }
        self.input.advance(2, frames);
        self.remaining = self.remaining.saturating_sub(frames as u32);
        self.heard = true;
    }
}

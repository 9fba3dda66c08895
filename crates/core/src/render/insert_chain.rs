//! The effects on a bus, one after another.

use aloud_dsp::{self as dsp, Isa, Ramp};

use super::{RAMP, channel_strip::SEND_CHANNELS, mix_buffer::Plane, panning::azimuth};
use crate::{
    Format, Result,
    model::bus::Insert,
    model::effect::{Effect, EffectRunner, Signal, Speakers},
};

/// The memory of one generation of a bus's effects.
pub(crate) struct InsertChain {
    pub(super) format: Format,
    stages: Vec<Stage>,
    /// The channels that effects take. Of a field that is the first order.
    channels: usize,
    /// A copy of the input of the stage at work.
    input: Vec<Plane>,
    is_new: bool,
}

struct Stage {
    runner: EffectRunner,
    dry: Ramp,
    wet: Ramp,
    /// Frames left of those ramps.
    remaining: u32,
}

impl InsertChain {
    pub fn new(effects: &[Effect], format: Format) -> Result<Self> {
        let layout = format.layout;
        let (signal, channels) = match layout.ambisonic_order() {
            Some(_) => (Signal::Field, SEND_CHANNELS),
            None => {
                let azimuths = layout.channels().iter().map(|&channel| azimuth(layout, channel));
                (Signal::Speakers(Speakers::new(azimuths)), layout.count())
            }
        };
        let stage = |effect| {
            let runner = EffectRunner::new(effect, format.rate, signal)?;
            Ok(Stage { runner, dry: Ramp::default(), wet: Ramp::default(), remaining: 0 })
        };
        let stages = effects.iter().map(stage).collect::<Result<_>>()?;
        let input = vec![Plane::SILENT; if effects.is_empty() { 0 } else { layout.count() }];
        Ok(Self { format, stages, channels, input, is_new: true })
    }

    /// Moves to new settings of the same types of effect.
    pub(super) fn follow(&mut self, inserts: &[Insert]) {
        let frames = if std::mem::take(&mut self.is_new) { 0 } else { RAMP as u32 };
        for (stage, insert) in self.stages.iter_mut().zip(inserts) {
            stage.runner.update(&insert.effect);
            if (stage.dry.target, stage.wet.target) != (insert.dry, insert.wet) {
                stage.dry.retarget(stage.remaining, insert.dry, frames);
                stage.wet.retarget(stage.remaining, insert.wet, frames);
                stage.remaining = frames;
            }
        }
    }

    pub(super) fn process(&mut self, isa: Isa, planes: &mut [&mut [f32]]) {
        let frames = planes[0].len();
        for stage in &mut self.stages {
            for (Plane(input), plane) in self.input.iter_mut().zip(planes.iter()) {
                input[..frames].copy_from_slice(plane);
            }
            let has_output = stage.runner.process(isa, &mut planes[..self.channels], true);
            for (index, (plane, Plane(input))) in planes.iter_mut().zip(&self.input).enumerate() {
                match has_output && index < self.channels {
                    true => dsp::scale(isa, plane, stage.wet, stage.remaining),
                    false => plane.fill(0.0),
                }
                dsp::mix(isa, &input[..frames], stage.dry, stage.remaining, plane);
            }
            stage.remaining = stage.remaining.saturating_sub(frames as u32);
        }
    }
}

//! The effects on a bus, one after another.

use aloud_dsp::{self as dsp, Isa, Ramp};

use super::{
    RAMP,
    channel_strip::SEND_CHANNELS,
    custom_runner::{CustomRunner, sanitize},
    mix_buffer::Plane,
    observer::ObserverSlot,
    panning::azimuth,
    slot_processor::runner_with_response,
};
use crate::{
    Error, Format, Layout, Result,
    model::bus::{BusSettings, Insert, InsertKind},
    model::effect::{Effect, EffectRunner, ImpulseResponse, Response, Signal, Speakers},
};

/// The memory of one generation of a bus's effects.
pub(crate) struct InsertChain {
    pub(super) format: Format,
    stages: Vec<Stage>,
    /// A copy of the input of the stage at work.
    input: Vec<Plane>,
    is_new: bool,
    /// Why a custom effect could not be made. The chain runs without it.
    pub panic: Option<Error>,
}

struct Stage {
    runner: Runner,
    dry: Ramp,
    wet: Ramp,
    /// Frames left of those ramps.
    remaining: u32,
}

enum Runner {
    /// Each takes this many channels, in turn. Of a field, they may leave out the higher orders.
    BuiltIn(Vec<EffectRunner>, usize),
    Custom(CustomRunner),
}

impl Runner {
    fn built_in(effect: &Effect, response: Option<&Response>, format: Format) -> Result<Self> {
        let Format { layout, rate, .. } = format;
        let samples = response.and_then(Response::samples);
        if let Some(samples) = samples.filter(|it| it.spec().format.layout == Layout::Mono) {
            // Each channel passes through it alone, so that sounds keep their direction.
            let channels =
                [(samples.channel(0, 0..samples.frames() as usize), [1.0, 0.0, 0.0, 0.0])];
            let given = samples.spec().format.rate;
            let response = ImpulseResponse { channels: &channels, rate: given, is_field: false };
            let signal = Signal::Speakers(Speakers::new([Some(0.0)]));
            let runner = |_| EffectRunner::with_response(effect, rate, signal, Some(&response));
            return Ok(Self::BuiltIn((0..layout.count()).map(runner).collect::<Result<_>>()?, 1));
        }
        let (signal, channels) = match layout.ambisonic_order() {
            Some(_) => (Signal::Field, SEND_CHANNELS),
            None => {
                let azimuths = layout.channels().iter().map(|&channel| azimuth(layout, channel));
                (Signal::Speakers(Speakers::new(azimuths)), layout.count())
            }
        };
        Ok(Self::BuiltIn(vec![runner_with_response(effect, response, format, signal)?], channels))
    }
}

impl InsertChain {
    pub fn new(inserts: &[Insert], format: Format) -> Result<Self> {
        let mut panic = None;
        let stage = |insert: &Insert| {
            let runner = match &insert.kind {
                InsertKind::BuiltIn(effect, response) => {
                    Runner::built_in(effect, response.as_ref(), format)?
                }
                InsertKind::Custom(factory) => {
                    let (runner, failure) = CustomRunner::new(factory, format);
                    panic = failure.or(panic.take());
                    Runner::Custom(runner)
                }
            };
            Ok(Stage { runner, dry: Ramp::default(), wet: Ramp::default(), remaining: 0 })
        };
        let stages = inserts.iter().map(stage).collect::<Result<_>>()?;
        let input = vec![Plane::SILENT; if inserts.is_empty() { 0 } else { format.channels() }];
        Ok(Self { format, stages, input, is_new: true, panic })
    }

    /// Moves to new settings of the same types of effect.
    pub(super) fn follow(&mut self, inserts: impl Iterator<Item = Insert>) {
        let frames = if std::mem::take(&mut self.is_new) { 0 } else { RAMP as u32 };
        for (stage, insert) in self.stages.iter_mut().zip(inserts) {
            if let (Runner::BuiltIn(runners, _), InsertKind::BuiltIn(effect, _)) =
                (&mut stage.runner, &insert.kind)
            {
                runners.iter_mut().for_each(|runner| runner.update(effect));
            }
            if (stage.dry.target, stage.wet.target) != (insert.dry, insert.wet) {
                stage.dry.retarget(stage.remaining, insert.dry, frames);
                stage.wet.retarget(stage.remaining, insert.wet, frames);
                stage.remaining = frames;
            }
        }
    }

    /// Whether any effect may have more to give without more input.
    pub(super) fn is_running(&self) -> bool {
        self.stages.iter().any(|stage| match &stage.runner {
            Runner::BuiltIn(runners, _) => runners.iter().any(EffectRunner::is_running),
            Runner::Custom(runner) => runner.is_running(),
        })
    }

    pub(super) fn process(
        &mut self,
        isa: Isa,
        planes: &mut [&mut [f32]],
        bus: &BusSettings,
        observer: &mut ObserverSlot,
    ) {
        let frames = planes[0].len();
        for (index, stage) in self.stages.iter_mut().enumerate() {
            let Stage { runner, dry, wet, remaining } = stage;
            if let Runner::Custom(_) = runner {
                sanitize_all(planes);
            }
            for (Plane(input), plane) in self.input.iter_mut().zip(planes.iter()) {
                input[..frames].copy_from_slice(plane);
            }
            let blend = |plane: &mut [f32], input: &Plane, has_output: bool| {
                match has_output {
                    true => dsp::scale(isa, plane, *wet, *remaining),
                    false => plane.fill(0.0),
                }
                dsp::mix(isa, &input.0[..frames], *dry, *remaining, plane);
            };
            match runner {
                Runner::BuiltIn(runners, channels) => {
                    let mut runners = runners.iter_mut();
                    let inputs = self.input.chunks(*channels);
                    for (planes, inputs) in planes.chunks_mut(*channels).zip(inputs) {
                        let has_output =
                            runners.next().is_some_and(|it| it.process(isa, planes, true));
                        planes.iter_mut().zip(inputs).for_each(|(a, b)| blend(a, b, has_output));
                    }
                }
                Runner::Custom(runner) => {
                    if runner.process(planes, &bus.status) {
                        for (plane, input) in planes.iter_mut().zip(&self.input) {
                            match runner.has_failed {
                                true => plane.copy_from_slice(&input.0[..frames]),
                                false => blend(plane, input, true),
                            }
                        }
                        sanitize_all(planes);
                        if let Some(observer) = observer.get() {
                            observer.effect_output(bus.id, index, planes);
                        }
                    }
                }
            }
            *remaining = remaining.saturating_sub(frames as u32);
        }
    }
}

fn sanitize_all(planes: &mut [&mut [f32]]) {
    for plane in planes {
        plane.iter_mut().for_each(|sample| *sample = sanitize(*sample));
    }
}

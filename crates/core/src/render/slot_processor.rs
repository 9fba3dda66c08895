//! An effect slot's effect, as a processor on the slot's bus.

use aloud_dsp::Isa;

use super::{
    mix_buffer::MixBuffer,
    panning::{PanPosition, azimuth, encode},
};
use crate::{
    Format, Layout, Result,
    model::context::Slot,
    model::effect::{Effect, EffectRunner, ImpulseResponse, Response, Signal},
    snapshot::Setup,
};

/// The memory of one generation of a slot: its effect's filters and delay lines.
pub(crate) struct SlotProcessor {
    runner: EffectRunner,
    format: Format,
}

impl SlotProcessor {
    /// Allocates all that any settings of the slot's type of effect need, if it has one.
    pub fn new(slot: &Slot, setup: &Setup) -> Result<Option<Self>> {
        let (Some(effect), format) = (&slot.first_effect, setup.format) else { return Ok(None) };
        let signal = if setup.version_1 { Signal::Version1 } else { effect.slot_signal() };
        let runner = runner_with_response(effect, slot.response.as_ref(), format, signal)?;
        Ok(Some(Self { runner, format }))
    }

    /// Whether it is what [`new`](Self::new) would make for `setup`.
    pub(super) fn fits(&self, setup: &Setup) -> bool {
        self.format == setup.format
    }

    pub(super) fn follow(&mut self, slot: &Slot) {
        if let Some(effect) = &slot.effect {
            self.runner.update(effect);
        }
    }

    /// Replaces the first `frames` of `buffer` by the effect's output, or tells that it is silent.
    pub(super) fn process(
        &mut self,
        isa: Isa,
        buffer: &mut MixBuffer,
        frames: usize,
        has_input: bool,
    ) -> bool {
        let [a, b, c, d, ..] = buffer.front_mut(frames);
        self.runner.process(isa, &mut [a, b, c, d], has_input)
    }
}

/// A runner for output in `format`, which places each channel of a response where its speaker is.
pub(super) fn runner_with_response(
    effect: &Effect,
    response: Option<&Response>,
    format: Format,
    signal: Signal,
) -> Result<EffectRunner> {
    let mut channels = Vec::new();
    let response = response.and_then(Response::samples).map(|samples| {
        let (given, frames) = (samples.spec().format, samples.frames() as usize);
        channels.extend((0..given.channels()).filter_map(|index| {
            Some((samples.channel(index, 0..frames), response_gains(given, index, format.layout)?))
        }));
        let is_field = given.layout.ambisonic_order().is_some();
        ImpulseResponse { channels: &channels, rate: given.rate, is_field }
    });
    EffectRunner::with_response(effect, format.rate, signal, response.as_ref())
}

/// Where in the field a channel of a response is heard, unless a first-order field has no place
/// for it.
fn response_gains(given: Format, index: usize, output: Layout) -> Option<[f32; 4]> {
    if let Some((acn, scale)) = given.harmonic(index) {
        return (acn < 4).then(|| std::array::from_fn(|plane| f32::from(plane == acn) / scale));
    }
    let channel = given.layout.channels()[index];
    let position = PanPosition::Speaker(channel, Some(azimuth(given.layout, channel)?));
    let [w, y, z, x, ..] = encode(position, output == Layout::Stereo);
    Some([w, y, z, x])
}

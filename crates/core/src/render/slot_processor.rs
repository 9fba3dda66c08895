//! An effect slot's effect, as a processor on the slot's bus.

use aloud_dsp::Isa;

use super::mix_buffer::MixBuffer;
use crate::{
    Result,
    model::context::Slot,
    model::effect::{Effect, EffectRunner, Signal},
    snapshot::Setup,
};

/// The memory of one generation of a slot: its effect's filters and delay lines.
pub(crate) struct SlotProcessor {
    runner: EffectRunner,
    rate: u32,
}

impl SlotProcessor {
    /// Allocates all that any settings of this type of effect need.
    pub fn new(effect: &Effect, setup: &Setup) -> Result<Self> {
        let rate = setup.format.rate;
        let signal = if setup.version_1 { Signal::Version1 } else { Signal::Field };
        Ok(Self { runner: EffectRunner::new(effect, rate, signal)?, rate })
    }

    /// Whether it is what [`new`](Self::new) would make for `setup`.
    pub(super) fn fits(&self, setup: &Setup) -> bool {
        self.rate == setup.format.rate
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

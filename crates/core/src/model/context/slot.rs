//! Effect slots: the places that sources send their sound to for an effect.

use std::mem::discriminant;

use crate::{
    BusId, Result, SlotId,
    model::effect::{Effect, Response},
    model::range::Range,
};

/// One effect slot.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// Its name.
    pub id: SlotId,
    /// What it does to its input. With none it is silent.
    pub effect: Option<Effect>,
    /// Scales its output.
    pub gain: f32,
    /// Whether sends to it follow the distance of their source.
    pub auto_send: bool,
    /// The slot that its output goes to, in place of the device's output.
    pub target: Option<SlotId>,
    /// The bus that its output obeys.
    pub bus: BusId,
    /// What a convolution convolves with. It stays through other effects, which ignore it.
    pub response: Option<Response>,
    /// Counts the changes of effect type or of a convolution's response, each of which starts
    /// from silence.
    pub generation: u32,
    /// The effect that this generation began with. The renderer starts from it, so the sound does
    /// not depend on which snapshots it skipped.
    pub first_effect: Option<Effect>,
}

/// A change to a [`Slot`].
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each sets the field of its name")]
pub enum SlotSetting {
    Effect(Option<Effect>),
    Response(Option<Response>),
    Gain(f32),
    AutoSend(bool),
    Target(Option<SlotId>),
    Bus(BusId),
}

impl Slot {
    #[doc(hidden)]
    pub fn new(id: SlotId) -> Self {
        Self {
            id,
            effect: None,
            gain: 1.0,
            auto_send: true,
            target: None,
            bus: BusId::MASTER,
            response: None,
            generation: 0,
            first_effect: None,
        }
    }

    #[doc(hidden)]
    pub fn apply(&mut self, setting: SlotSetting) -> Result<()> {
        match setting {
            SlotSetting::Effect(effect) => {
                effect.as_ref().map(Effect::check).transpose()?;
                if effect.as_ref().map(discriminant) != self.effect.as_ref().map(discriminant) {
                    self.generation += 1;
                    self.first_effect = effect;
                }
                self.effect = effect;
            }
            SlotSetting::Response(response) => {
                if response != self.response && matches!(self.effect, Some(Effect::Convolution(_)))
                {
                    self.generation += 1;
                    self.first_effect = self.effect;
                }
                self.response = response;
            }
            SlotSetting::Gain(gain) => self.gain = Range::UNIT.check("the slot's gain", gain)?,
            SlotSetting::AutoSend(enabled) => self.auto_send = enabled,
            SlotSetting::Target(target) => self.target = target,
            SlotSetting::Bus(bus) => self.bus = bus,
        }
        Ok(())
    }
}

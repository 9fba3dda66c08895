//! Effect slots: where sources send their sound for reverb and other effects.

use std::{fmt, sync::Arc};

use aloud_core::{
    BufferId, Result, SlotId, Tween,
    effect::Effect,
    raw::{ContextSetting, Slot, SlotSetting},
};

use parking_lot::Mutex;

use crate::{Buffer, Bus, Context};

/// Runs one effect on the sum of what sources [send](crate::Source::set_send) to it, and adds the
/// result to the output, or to [another slot](Self::set_target).
///
/// Clones are the same slot. When the last is dropped the effect fades out, and sends to it lead
/// nowhere.
#[derive(Clone)]
pub struct EffectSlot(Arc<Named>);

struct Named {
    context: Context,
    id: SlotId,
    response: Mutex<Option<Buffer>>,
    target: Mutex<Option<EffectSlot>>,
    bus: Mutex<Option<Bus>>,
}

impl Drop for Named {
    fn drop(&mut self) {
        let _ = self.context.engine().release_slot(self.context.id(), self.id);
    }
}

impl EffectSlot {
    pub(crate) fn new(context: &Context, effect: Effect) -> Result<Self> {
        let acoustics = context.engine().set_context(context.id(), ContextSetting::AddSlots(1))?;
        let id = acoustics.slots[acoustics.slots.len() - 1].id;
        let slot = Self(Arc::new(Named {
            context: context.clone(),
            id,
            response: Mutex::default(),
            target: Mutex::default(),
            bus: Mutex::default(),
        }));
        slot.set_effect(effect)?;
        Ok(slot)
    }

    /// The slot's name, if it belongs to `context`.
    pub(crate) fn id_in(&self, context: &Context) -> Result<SlotId> {
        context.check_own(&self.0.context, "effect slot").map(|()| self.0.id)
    }

    fn set(&self, setting: SlotSetting) -> Result<()> {
        self.0.context.set(ContextSetting::Slot(self.0.id, setting))
    }

    fn read(&self) -> Slot {
        let slot = self.0.context.read(|it| it.acoustics.slot(self.0.id).cloned());
        slot.expect("a handle keeps its slot alive")
    }

    fn read_current(&self) -> Slot {
        let slot = self.read();
        self.0.context.read(|it| it.acoustics.timeline.slot_now(&slot))
    }

    /// The number that errors know this slot by.
    pub fn id(&self) -> SlotId {
        self.0.id
    }

    /// Changes the effect without a click. One of the same type keeps its tail.
    pub fn set_effect(&self, effect: impl Into<Effect>) -> Result<()> {
        self.set(SlotSetting::Effect(Some(effect.into())))
    }

    /// The effect.
    pub fn effect(&self) -> Effect {
        self.read().effect.expect("a slot is made with an effect")
    }

    /// Sets the impulse response that a [`Convolution`](crate::effect::Convolution) plays the sound
    /// through, of up to [`MAX_RESPONSE_SECONDS`](crate::limits::MAX_RESPONSE_SECONDS). The buffer
    /// is in use meanwhile. A new response starts from silence, and the old one fades out.
    pub fn set_response(&self, response: Option<&Buffer>) -> Result<()> {
        let context = &self.0.context;
        let id = response.map_or(Ok(BufferId(0)), |buffer| buffer.id_on(context.device()))?;
        let mut kept = self.0.response.lock();
        context.engine().set_response(context.id(), self.0.id, id)?;
        *kept = response.cloned();
        Ok(())
    }

    /// The buffer with the impulse response.
    pub fn response(&self) -> Option<Buffer> {
        self.0.response.lock().clone()
    }

    /// Scales the effect's output, from 0 to 1.
    pub fn set_gain(&self, gain: f32) -> Result<()> {
        self.set(SlotSetting::Gain(gain))
    }

    /// The gain, at first 1.
    pub fn gain(&self) -> f32 {
        self.read().gain
    }

    /// Takes the gain to `gain`, as [`Bus::tween`] does: it waits while the slot's bus is paused.
    pub fn tween_gain(&self, gain: f32, tween: impl Into<Tween>) -> Result<()> {
        let Named { context, id, .. } = &*self.0;
        context.engine().tween_slot_gain(context.id(), (*id, gain), tween.into())
    }

    /// The gain that a tween has reached.
    pub fn current_gain(&self) -> f32 {
        self.read_current().gain
    }

    /// Takes every setting of the effect to that of `effect`, which must be of the same type.
    /// Switches and choices change when the tween begins.
    pub fn tween_effect(&self, effect: impl Into<Effect>, tween: impl Into<Tween>) -> Result<()> {
        let Named { context, id, .. } = &*self.0;
        context.engine().tween_effect(context.id(), (*id, effect.into()), tween.into())
    }

    /// The effect that a tween has reached.
    pub fn current_effect(&self) -> Effect {
        self.read_current().effect.expect("a slot is made with an effect")
    }

    /// Feeds another slot of the same context in place of the output, and keeps that slot alive.
    /// A target that leads back to this slot is refused.
    pub fn set_target(&self, target: Option<&EffectSlot>) -> Result<()> {
        let id = target.map(|target| target.id_in(&self.0.context)).transpose()?;
        let mut kept = self.0.target.lock();
        self.set(SlotSetting::Target(id))?;
        *kept = target.cloned();
        Ok(())
    }

    /// The slot that it feeds.
    pub fn target(&self) -> Option<EffectSlot> {
        self.0.target.lock().clone()
    }

    /// Puts the effect's output on a bus, so that its tail is turned down and paused with it. A bus
    /// that is above both the slot and a source that sends to it counts once.
    pub fn set_bus(&self, bus: &Bus) -> Result<()> {
        let (id, mut kept) = (bus.id_on(self.0.context.device())?, self.0.bus.lock());
        self.set(SlotSetting::Bus(id))?;
        *kept = Some(bus.clone());
        Ok(())
    }

    /// The bus that it is on, at first the master.
    pub fn bus(&self) -> Bus {
        self.0.bus.lock().clone().unwrap_or_else(|| self.0.context.device().master())
    }

    /// Lets a reverb's settings decide how sends to it fall with distance, as they do at first.
    pub fn set_auto_send(&self, enabled: bool) -> Result<()> {
        self.set(SlotSetting::AutoSend(enabled))
    }

    /// Whether the reverb's settings shape the sends.
    pub fn has_auto_send(&self) -> bool {
        self.read().auto_send
    }
}

impl fmt::Debug for EffectSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EffectSlot({})", self.id())
    }
}

//! Auxiliary effect slots.

use aloud::{
    SlotId,
    raw::{ContextSetting, Slot, SlotSetting},
};

use crate::{
    In, Out,
    context::{Context, al},
    error::{Result, unknown},
    tokens::*,
    values::{Given, Number, Wanted, only_as},
};

fn existing(context: &Context, slot: SlotId) -> Result<Slot> {
    context.read(|it| Ok(*it.acoustics.slot(slot)?))
}

fn set<G: Given>(function: &str, slot: SlotId, param: i32, given: G) {
    al(function, |context| {
        existing(context, slot)?;
        let apply = |setting| context.set(ContextSetting::Slot(slot, setting));
        match param {
            AL_EFFECTSLOT_EFFECT => {
                let (name, mut loaded) = (given.integer()? as u32, context.slot_effects.lock());
                apply(SlotSetting::Effect(context.playback.effects.copy(name)?))?;
                loaded.insert(slot, name);
                Ok(())
            }
            AL_EFFECTSLOT_GAIN => {
                only_as(!G::Number::IS_INTEGER, "a float")?;
                apply(SlotSetting::Gain(given.float()?))
            }
            AL_EFFECTSLOT_AUXILIARY_SEND_AUTO => apply(SlotSetting::AutoSend(given.switch()?)),
            _ => unknown(AL_INVALID_ENUM, "a property of an effect slot", param),
        }
    })
}

fn get<W: Wanted>(function: &str, slot: SlotId, param: i32, out: W) {
    al(function, |context| {
        let Slot { gain, auto_send, .. } = existing(context, slot)?;
        match param {
            AL_EFFECTSLOT_EFFECT => {
                out.integer(*context.slot_effects.lock().get(&slot).unwrap_or(&0))
            }
            AL_EFFECTSLOT_GAIN => {
                only_as(!W::Number::IS_INTEGER, "a float")?;
                out.float(gain)
            }
            AL_EFFECTSLOT_AUXILIARY_SEND_AUTO => out.integer(auto_send),
            _ => unknown(AL_INVALID_ENUM, "a property of an effect slot", param),
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alGenAuxiliaryEffectSlots(count: i32, slots: Out<SlotId>) {
    al("alGenAuxiliaryEffectSlots", |context| {
        let count = slots.room_for(count)?;
        let all = &context.engine.set_context(context.id, ContextSetting::AddSlots(count))?.slots;
        slots.fill(all[all.len() - count..].iter().map(|slot| slot.id));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alDeleteAuxiliaryEffectSlots(count: i32, slots: In<SlotId>) {
    al("alDeleteAuxiliaryEffectSlots", |context| {
        let slots = slots.list(count)?;
        context.set(ContextSetting::RemoveSlots(slots.to_vec()))?;
        context.slot_effects.lock().retain(|slot, _| !slots.contains(slot));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alIsAuxiliaryEffectSlot(slot: SlotId) -> bool {
    al("alIsAuxiliaryEffectSlot", |context| Ok(existing(context, slot).is_ok()))
}

#[unsafe(no_mangle)]
pub extern "C" fn alAuxiliaryEffectSlotf(slot: SlotId, param: i32, value: f32) {
    set("alAuxiliaryEffectSlotf", slot, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alAuxiliaryEffectSlotfv(slot: SlotId, param: i32, values: In<f32>) {
    set("alAuxiliaryEffectSlotfv", slot, param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alAuxiliaryEffectSloti(slot: SlotId, param: i32, value: i32) {
    set("alAuxiliaryEffectSloti", slot, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alAuxiliaryEffectSlotiv(slot: SlotId, param: i32, values: In<i32>) {
    set("alAuxiliaryEffectSlotiv", slot, param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetAuxiliaryEffectSlotf(slot: SlotId, param: i32, value: Out<f32>) {
    get("alGetAuxiliaryEffectSlotf", slot, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetAuxiliaryEffectSlotfv(slot: SlotId, param: i32, values: Out<f32>) {
    get("alGetAuxiliaryEffectSlotfv", slot, param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetAuxiliaryEffectSloti(slot: SlotId, param: i32, value: Out<i32>) {
    get("alGetAuxiliaryEffectSloti", slot, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetAuxiliaryEffectSlotiv(slot: SlotId, param: i32, values: Out<i32>) {
    get("alGetAuxiliaryEffectSlotiv", slot, param, values)
}

//! Auxiliary effect slots.

use aloud::{
    BufferId, SlotId,
    effect::Effect,
    raw::{ContextSetting, Slot, SlotSetting},
};

use crate::{
    In, Out,
    config::config,
    context::{Call, Context, al},
    error::{Result, unknown},
    tokens::*,
    values::{Given, Number, Wanted, only_as},
};

pub(crate) fn existing_slot(context: &Context, slot: SlotId) -> Result<Slot> {
    context.read(|it| Ok(it.acoustics.slot(slot)?.clone()))
}

/// Applies the user's boost to a reverb. What its gain has no room for goes to its reflections and
/// its tail alike, as far as their ranges reach.
fn boosted(mut effect: Effect) -> Effect {
    let (gain, reflections, tail) = match &mut effect {
        Effect::Reverb(it) => (&mut it.gain, &mut it.reflections_gain, &mut it.late_reverb_gain),
        Effect::EaxReverb(it) => (&mut it.gain, &mut it.reflections_gain, &mut it.late_reverb_gain),
        _ => return effect,
    };
    let (most_reflections, most_tail) = (3.16, 10.0);
    let wanted = *gain * config().reverb_boost;
    *gain = wanted.min(1.0);
    let rest = wanted.min(most_reflections / *reflections).min(most_tail / *tail).max(1.0);
    *reflections = (*reflections * rest).min(most_reflections);
    *tail = (*tail * rest).min(most_tail);
    effect
}

fn set<G: Given>(call: Call, slot: SlotId, param: i32, given: G) {
    al(call, |context| {
        existing_slot(context, slot)?;
        let apply = |setting| context.set(ContextSetting::Slot(slot, setting));
        match param {
            AL_EFFECTSLOT_EFFECT => {
                let (name, mut loaded) = (given.integer()? as u32, context.slot_effects.lock());
                apply(SlotSetting::Effect(context.playback.effects.copy(name)?.map(boosted)))?;
                loaded.insert(slot, name);
                Ok(())
            }
            AL_BUFFER => {
                let buffer = BufferId(given.integer()? as u32);
                Ok(context.engine.set_response(context.id, slot, buffer)?)
            }
            AL_EFFECTSLOT_GAIN => {
                only_as(!G::Number::IS_INTEGER, "a float")?;
                apply(SlotSetting::Gain(given.float()?))
            }
            AL_EFFECTSLOT_AUXILIARY_SEND_AUTO => apply(SlotSetting::AutoSend(given.switch()?)),
            AL_EFFECTSLOT_TARGET_SOFT => {
                let target = Some(SlotId(given.integer()? as u32)).filter(|it| it.0 != 0);
                match target.map(|it| existing_slot(context, it)) {
                    Some(Err(error)) => Err(error.with_code(AL_INVALID_VALUE)),
                    _ => apply(SlotSetting::Target(target)),
                }
            }
            _ => unknown(AL_INVALID_ENUM, "a property of an effect slot", param),
        }
    })
}

fn get<W: Wanted>(call: Call, slot: SlotId, param: i32, out: W) {
    al(call, |context| {
        let Slot { gain, auto_send, target, response, .. } = existing_slot(context, slot)?;
        match param {
            AL_EFFECTSLOT_EFFECT => {
                out.integer(*context.slot_effects.lock().get(&slot).unwrap_or(&0))
            }
            AL_EFFECTSLOT_GAIN => {
                only_as(!W::Number::IS_INTEGER, "a float")?;
                out.float(gain)
            }
            AL_BUFFER => out.integer(response.map_or(0, |it| it.buffer().0)),
            AL_EFFECTSLOT_AUXILIARY_SEND_AUTO => out.integer(auto_send),
            AL_EFFECTSLOT_TARGET_SOFT => out.integer(target.map_or(0, |it| it.0)),
            _ => unknown(AL_INVALID_ENUM, "a property of an effect slot", param),
        }
    })
}

pub(crate) fn alGenAuxiliaryEffectSlots(call: Call, count: i32, slots: Out<SlotId>) {
    al(call, |context| {
        let count = slots.room_for(count)?;
        let all = &context.engine.set_context(context.id, ContextSetting::AddSlots(count))?.slots;
        slots.fill(all[all.len() - count..].iter().map(|slot| slot.id));
        Ok(())
    })
}

pub(crate) fn alDeleteAuxiliaryEffectSlots(call: Call, count: i32, slots: In<SlotId>) {
    al(call, |context| {
        let slots = slots.list(count)?;
        context.set(ContextSetting::RemoveSlots(slots.to_vec()))?;
        context.slot_effects.lock().retain(|slot, _| !slots.contains(slot));
        context.labels.remove(AL_AUXILIARY_EFFECT_SLOT_EXT, slots.iter().map(|it| it.0));
        Ok(())
    })
}

pub(crate) fn alIsAuxiliaryEffectSlot(call: Call, slot: SlotId) -> bool {
    al(call, |context| Ok(existing_slot(context, slot).is_ok()))
}

pub(crate) fn alAuxiliaryEffectSlotf(call: Call, slot: SlotId, param: i32, value: f32) {
    set(call, slot, param, [value])
}

pub(crate) fn alAuxiliaryEffectSlotfv(call: Call, slot: SlotId, param: i32, values: In<f32>) {
    set(call, slot, param, values)
}

pub(crate) fn alAuxiliaryEffectSloti(call: Call, slot: SlotId, param: i32, value: i32) {
    set(call, slot, param, [value])
}

pub(crate) fn alAuxiliaryEffectSlotiv(call: Call, slot: SlotId, param: i32, values: In<i32>) {
    set(call, slot, param, values)
}

pub(crate) fn alGetAuxiliaryEffectSlotf(call: Call, slot: SlotId, param: i32, value: Out<f32>) {
    get(call, slot, param, [value])
}

pub(crate) fn alGetAuxiliaryEffectSlotfv(call: Call, slot: SlotId, param: i32, values: Out<f32>) {
    get(call, slot, param, values)
}

pub(crate) fn alGetAuxiliaryEffectSloti(call: Call, slot: SlotId, param: i32, value: Out<i32>) {
    get(call, slot, param, [value])
}

pub(crate) fn alGetAuxiliaryEffectSlotiv(call: Call, slot: SlotId, param: i32, values: Out<i32>) {
    get(call, slot, param, values)
}

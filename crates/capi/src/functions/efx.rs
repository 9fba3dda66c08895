//! The functions of EFX.

use super::*;

al_functions! {
    ALC_EXT_EFX {
        alGenEffects / alGenEffectsDirect(count: Size, effects: Out<u32>);
        alDeleteEffects / alDeleteEffectsDirect(count: Size, effects: In<u32>);
        alIsEffect / alIsEffectDirect(effect: u32) -> bool;
        alEffectf / alEffectfDirect(effect: u32, param: Enum, value: f32);
        alEffectfv / alEffectfvDirect(effect: u32, param: Enum, values: In<f32>);
        alEffecti / alEffectiDirect(effect: u32, param: Enum, value: i32);
        alEffectiv / alEffectivDirect(effect: u32, param: Enum, values: In<i32>);
        alGetEffectf / alGetEffectfDirect(effect: u32, param: Enum, value: Out<f32>);
        alGetEffectfv / alGetEffectfvDirect(effect: u32, param: Enum, values: Out<f32>);
        alGetEffecti / alGetEffectiDirect(effect: u32, param: Enum, value: Out<i32>);
        alGetEffectiv / alGetEffectivDirect(effect: u32, param: Enum, values: Out<i32>);
        alGenFilters / alGenFiltersDirect(count: Size, filters: Out<u32>);
        alDeleteFilters / alDeleteFiltersDirect(count: Size, filters: In<u32>);
        alIsFilter / alIsFilterDirect(filter: u32) -> bool;
        alFilterf / alFilterfDirect(filter: u32, param: Enum, value: f32);
        alFilterfv / alFilterfvDirect(filter: u32, param: Enum, values: In<f32>);
        alFilteri / alFilteriDirect(filter: u32, param: Enum, value: i32);
        alFilteriv / alFilterivDirect(filter: u32, param: Enum, values: In<i32>);
        alGetFilterf / alGetFilterfDirect(filter: u32, param: Enum, value: Out<f32>);
        alGetFilterfv / alGetFilterfvDirect(filter: u32, param: Enum, values: Out<f32>);
        alGetFilteri / alGetFilteriDirect(filter: u32, param: Enum, value: Out<i32>);
        alGetFilteriv / alGetFilterivDirect(filter: u32, param: Enum, values: Out<i32>);
        alGenAuxiliaryEffectSlots / alGenAuxiliaryEffectSlotsDirect(
            count: Size, slots: Out<SlotId>);
        alDeleteAuxiliaryEffectSlots / alDeleteAuxiliaryEffectSlotsDirect(
            count: Size, slots: In<SlotId>);
        alIsAuxiliaryEffectSlot / alIsAuxiliaryEffectSlotDirect(slot: SlotId) -> bool;
        alAuxiliaryEffectSlotf / alAuxiliaryEffectSlotfDirect(
            slot: SlotId, param: Enum, value: f32);
        alAuxiliaryEffectSlotfv / alAuxiliaryEffectSlotfvDirect(
            slot: SlotId, param: Enum, values: In<f32>);
        alAuxiliaryEffectSloti / alAuxiliaryEffectSlotiDirect(
            slot: SlotId, param: Enum, value: i32);
        alAuxiliaryEffectSlotiv / alAuxiliaryEffectSlotivDirect(
            slot: SlotId, param: Enum, values: In<i32>);
        alGetAuxiliaryEffectSlotf / alGetAuxiliaryEffectSlotfDirect(
            slot: SlotId, param: Enum, value: Out<f32>);
        alGetAuxiliaryEffectSlotfv / alGetAuxiliaryEffectSlotfvDirect(
            slot: SlotId, param: Enum, values: Out<f32>);
        alGetAuxiliaryEffectSloti / alGetAuxiliaryEffectSlotiDirect(
            slot: SlotId, param: Enum, value: Out<i32>);
        alGetAuxiliaryEffectSlotiv / alGetAuxiliaryEffectSlotivDirect(
            slot: SlotId, param: Enum, values: Out<i32>);
    }
}

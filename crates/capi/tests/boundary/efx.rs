//! Filters, effects and slots.

use crate::fixture::*;

fn filter(kind: i32) -> u32 {
    let filter = one(0, |out| alGenFilters(1, out));
    alFilteri(filter, AL_FILTER_TYPE, kind);
    filter
}

fn effect(kind: i32) -> u32 {
    let effect = one(0, |out| alGenEffects(1, out));
    alEffectiv(effect, AL_EFFECT_TYPE, list(&[kind]));
    effect
}

fn slot_with(effect: u32) -> SlotId {
    let slot = one(SlotId(0), |out| alGenAuxiliaryEffectSlots(1, out));
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, effect as i32);
    slot
}

#[test]
fn name_zero_can_be_attached_and_deleted_but_has_no_properties() {
    let (_fixture, source) = (Fixture::new(), new_source());
    assert!(alIsFilter(0) && alIsEffect(0) && !alIsAuxiliaryEffectSlot(SlotId(0)));
    alSourcei(source, AL_DIRECT_FILTER, AL_FILTER_NULL);
    alSource3i(source, AL_AUXILIARY_SEND_FILTER, AL_EFFECTSLOT_NULL, 0, AL_FILTER_NULL);
    raises(AL_NO_ERROR, || alDeleteFilters(1, list(&[0])));
    raises(AL_INVALID_NAME, || alEffecti(0, AL_EFFECT_TYPE, AL_EFFECT_ECHO));
}

#[test]
fn objects_are_deleted_all_or_nothing() {
    let (_fixture, name) = (Fixture::new(), filter(AL_FILTER_LOWPASS));
    raises(AL_INVALID_NAME, || alDeleteFilters(2, list(&[name, 99])));
    assert!(alIsFilter(name));
    alDeleteFilters(1, list(&[name]));
    assert_ne!(filter(AL_FILTER_NULL), name);
    raises(AL_INVALID_NAME, || alSourcei(new_source(), AL_DIRECT_FILTER, name as i32));
}

#[test]
fn a_filter_is_copied_when_it_is_attached() {
    let (fixture, source, name) =
        (Fixture::new(), looping(note(5_000.0)), filter(AL_FILTER_BANDPASS));
    let level = fixture.listen().level();
    alFilterf(name, AL_BANDPASS_GAIN, 0.5);
    alFilterfv(name, AL_BANDPASS_GAINHF, list(&[0.25]));
    raises(AL_INVALID_VALUE, || alFilterf(name, AL_BANDPASS_GAIN, 1.5));
    raises(AL_INVALID_ENUM, || alFilteri(name, AL_BANDPASS_GAIN, 1));
    alSourcei(source, AL_DIRECT_FILTER, name as i32);
    alFilteri(name, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    assert_eq!(one(0.0, |out| alGetFilterfv(name, AL_LOWPASS_GAIN, out)), 1.0);
    assert_near(fixture.listen().level(), level / 8.0);
}

#[test]
fn effect_parameters_keep_their_type_and_range() {
    let (_fixture, reverb) = (Fixture::new(), effect(AL_EFFECT_EAXREVERB));
    raises(AL_INVALID_VALUE, || alEffectf(reverb, AL_EAXREVERB_DECAY_TIME, 21.0));
    raises(AL_INVALID_ENUM, || alEffecti(reverb, AL_EAXREVERB_DECAY_TIME, 2));
    raises(AL_INVALID_ENUM, || alEffectf(reverb, AL_EAXREVERB_LATE_REVERB_PAN, 1.0));
    raises(AL_INVALID_ENUM, || alEffectf(reverb, NO_SUCH, 1.0));
    raises(AL_INVALID_VALUE, || alEffecti(reverb, AL_EFFECT_TYPE, NO_SUCH));
    alEffectfv(reverb, AL_EAXREVERB_LATE_REVERB_PAN, list(&[0.5, 0.0, -0.5]));
    let pan = read(9.0, |out| alGetEffectfv(reverb, AL_EAXREVERB_LATE_REVERB_PAN, out));
    assert_eq!(pan, [0.5, 0.0, -0.5]);
    assert_eq!(one(0.0, |out| alGetEffectf(reverb, AL_EAXREVERB_DECAY_TIME, out)), 1.49);
    assert_eq!(one(0, |out| alGetEffectiv(reverb, AL_EFFECT_TYPE, out)), AL_EFFECT_EAXREVERB);
}

#[test]
fn a_send_is_heard_through_its_slot_which_it_keeps_alive() {
    let (fixture, echo) = (Fixture::new(), effect(AL_EFFECT_ECHO));
    alEffectf(echo, AL_ECHO_DELAY, 0.05);
    let (slot, mute) = (slot_with(echo), filter(AL_FILTER_LOWPASS));
    let loaded = one(0, |out| alGetAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, out));
    assert_eq!(loaded, echo as i32);
    alDeleteEffects(1, list(&[echo]));
    alFilterf(mute, AL_LOWPASS_GAIN, 0.0);
    let source = source_of(note(500.0));
    alSourcei(source, AL_DIRECT_FILTER, mute as i32);
    let send = |slot: SlotId, to| alSource3i(source, AL_AUXILIARY_SEND_FILTER, slot.0 as _, to, 0);
    raises(AL_INVALID_VALUE, || send(slot, 2));
    raises(AL_INVALID_NAME, || send(SlotId(99), 0));
    send(slot, 1);
    alSourcePlay(source);
    assert_near(fixture.render(WINDOW).first_audible().unwrap() as f32, 2_400.0);
    alAuxiliaryEffectSlotf(slot, AL_EFFECTSLOT_GAIN, 0.0);
    assert!(fixture.listen().is_silent());
    raises(AL_INVALID_OPERATION, || alDeleteAuxiliaryEffectSlots(1, list(&[slot])));
    send(SlotId(0), 1);
    alDeleteAuxiliaryEffectSlots(1, list(&[slot]));
    assert!(!alIsAuxiliaryEffectSlot(slot));
}

#[test]
fn a_slot_convolves_with_its_buffer_which_it_keeps_alive() {
    let (fixture, slot) = (Fixture::new(), slot_with(effect(AL_EFFECT_CONVOLUTION_SOFT)));
    let source = looping(note(500.0));
    let dry = fixture.listen().level();
    let response = buffer_of(AL_FORMAT_MONO_FLOAT32, &[-0.75]);
    alAuxiliaryEffectSloti(slot, AL_BUFFER, response.0 as i32);
    raises(AL_INVALID_NAME, || alAuxiliaryEffectSloti(slot, AL_BUFFER, 999));
    assert_eq!(one(0, |out| alGetAuxiliaryEffectSloti(slot, AL_BUFFER, out)), response.0 as i32);
    alSource3i(source, AL_AUXILIARY_SEND_FILTER, slot.0 as i32, 0, 0);
    assert_near(fixture.listen().level(), 0.25 * dry);
    raises(AL_INVALID_OPERATION, || alDeleteBuffers(1, list(&[response])));
    alAuxiliaryEffectSloti(slot, AL_BUFFER, 0);
    raises(AL_NO_ERROR, || alDeleteBuffers(1, list(&[response])));
    assert_near(fixture.listen().level(), dry);
}

#[test]
fn a_convolution_has_an_orientation_and_nothing_else() {
    let (_fixture, name) = (Fixture::new(), effect(AL_EFFECT_CONVOLUTION_SOFT));
    let turned = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    alEffectfv(name, AL_ORIENTATION, list(&turned));
    raises(AL_INVALID_VALUE, || alEffectfv(name, AL_ORIENTATION, list(&[f32::NAN; 6])));
    raises(AL_INVALID_ENUM, || alEffectfv(name, 1, list(&turned)));
    assert_eq!(read(9.0, |out| alGetEffectfv(name, AL_ORIENTATION, out)), turned);
}

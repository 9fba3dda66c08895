//! Calls the C library on a loopback device, with valid pointers but any names, tokens, values and
//! order. `CONTRIBUTING.md` has the command.
//!
//! A hang, an output sample that is not finite, or any panic is a finding: libfuzzer-sys aborts in
//! the panic hook, before the library can catch it. Calls that reach a sound card are left out.

#![no_main]

#[path = "c_api/input.rs"]
mod input;

use input::Input;
use openal::*;

/// Each line gives the methods of [`Input`] that make the arguments, and the functions to call.
macro_rules! calls {
    ($($arguments:tt => $($function:ident)+;)+) => {
        &[$($(|input| calls!(@call $function, input, $arguments)),+),+]
    };
    (@call $function:ident, $input:ident, ($($argument:ident),*)) => {{
        let _ = &$input;
        let _ = $function($($input.$argument()),*);
    }};
}

const CALLS: &[fn(&mut Input)] = calls! {
    () => alGetError alDeferUpdatesSOFT alProcessUpdatesSOFT alcGetCurrentContext;
    (token) => alEnable alDisable alIsEnabled alGetBoolean alGetInteger alGetFloat alGetDouble
        alGetString alDistanceModel alGetPointerSOFT;
    (token, room) => alGetBooleanv alGetIntegerv alGetFloatv alGetDoublev alGetPointervSOFT
        alGetListenerf alGetListenerfv alGetListeneri alGetListeneriv;
    (token, room, room, room) => alGetListener3f alGetListener3i;
    (token, value) => alListenerf alListeneri alGetStringiSOFT;
    (token, value, value, value) => alListener3f alListener3i;
    (token, values) => alListenerfv alListeneriv;
    (value) => alDopplerFactor alDopplerVelocity alSpeedOfSound;
    (token, count, values) => alAttenuationTableEXT;
    (count, values, flag) => alEventControlSOFT;
    (text) => alIsExtensionPresent alGetProcAddress alGetEnumValue;

    (count, new_buffers) => alGenBuffers;
    (count, buffers) => alDeleteBuffers;
    (buffer) => alIsBuffer;
    (buffer, format, data, size, rate) => alBufferData alBufferData alBufferData;
    (buffer, format, data, size, size) => alBufferSubDataSOFT;
    (buffer, format, data, size, rate, value) => store;
    (buffer, size, size, value) => map;
    (buffer) => alUnmapBufferSOFT;
    (buffer, format, rate, callback, user) => alBufferCallbackSOFT;
    (buffer, token, value) => alBufferf alBufferi;
    (buffer, token, value, value, value) => alBuffer3f alBuffer3i;
    (buffer, token, values) => alBufferfv alBufferiv;
    (buffer, token, room) => alGetBufferf alGetBufferfv alGetBufferi alGetBufferiv
        alGetBufferPtrSOFT alGetBufferPtrvSOFT;
    (buffer, token, room, room, room) => alGetBuffer3f alGetBuffer3i alGetBuffer3PtrSOFT;

    (count, new_sources) => alGenSources;
    (count, sources) => alDeleteSources alSourcePlayv alSourcePausev alSourceStopv alSourceRewindv;
    (source) => alIsSource alSourcePlay alSourcePlay alSourcePause alSourceStop alSourceRewind;
    (source, value) => alSourcePlayAtTimeSOFT;
    (count, sources, value) => alSourcePlayAtTimevSOFT;
    (source, count, buffers) => alSourceQueueBuffers alSourceQueueBuffers;
    (source, count, room) => alSourceUnqueueBuffers;
    (source, token, value) => alSourcef alSourcef alSourcef alSourcei alSourcei alSourcei
        alSourcedSOFT alSourcei64SOFT;
    (source, token, value, value, value) => alSource3f alSource3i alSource3dSOFT alSource3i64SOFT;
    (source, token, values) => alSourcefv alSourceiv alSourcedvSOFT alSourcei64vSOFT;
    (source, token, room) => alGetSourcef alGetSourcefv alGetSourcei alGetSourceiv alGetSourcedSOFT
        alGetSourcedvSOFT alGetSourcei64SOFT alGetSourcei64vSOFT;
    (source, token, room, room, room) => alGetSource3f alGetSource3i alGetSource3dSOFT
        alGetSource3i64SOFT;

    (count, new_effects) => alGenEffects;
    (count, effects) => alDeleteEffects;
    (effect) => alIsEffect;
    (effect, token, value) => alEffectf alEffectf alEffecti alEffecti;
    (effect, token, values) => alEffectfv alEffectiv;
    (effect, token, room) => alGetEffectf alGetEffectfv alGetEffecti alGetEffectiv;
    (count, new_filters) => alGenFilters;
    (count, filters) => alDeleteFilters;
    (filter) => alIsFilter;
    (filter, token, value) => alFilterf alFilteri;
    (filter, token, values) => alFilterfv alFilteriv;
    (filter, token, room) => alGetFilterf alGetFilterfv alGetFilteri alGetFilteriv;
    (count, new_slots) => alGenAuxiliaryEffectSlots;
    (count, slots) => alDeleteAuxiliaryEffectSlots;
    (slot) => alIsAuxiliaryEffectSlot;
    (slot, token, value) => alAuxiliaryEffectSlotf alAuxiliaryEffectSloti;
    (slot, token, values) => alAuxiliaryEffectSlotfv alAuxiliaryEffectSlotiv;
    (slot, token, room) => alGetAuxiliaryEffectSlotf alGetAuxiliaryEffectSlotfv
        alGetAuxiliaryEffectSloti alGetAuxiliaryEffectSlotiv;
    (slot, effect) => load load;

    (context) => alcDestroyContext alcMakeContextCurrent alcSetThreadContext alcGetContextsDevice
        alcSuspendContext alcProcessContext;
    (device) => alcCloseDevice alcGetError alcDevicePauseSOFT alcDeviceResumeSOFT;
    (device, attributes) => alcResetDeviceSOFT;
    (device, attributes, new_context) => create_context;
    (device, rate, token, token) => alcIsRenderFormatSupportedSOFT;
    (device, token, count, room) => alcGetIntegerv alcGetInteger64vSOFT;
    (device, token, value) => alcGetStringiSOFT;
    (device, text) => alcIsExtensionPresent alcGetProcAddress alcGetEnumValue;
    (device, size) => render render render render render render;
};

fn load(slot: aloud::SlotId, effect: u32) {
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, effect as i32);
}

fn store(buffer: aloud::BufferId, format: i32, data: In<u8>, size: i32, rate: i32, flags: i32) {
    alBufferStorageSOFT(buffer, format, data, size, rate, flags as u32);
}

fn map(buffer: aloud::BufferId, offset: i32, size: i32, flags: i32) {
    alMapBufferSOFT(buffer, offset, size, flags as u32);
    alFlushMappedBufferSOFT(buffer, offset, size);
}

fn create_context(device: Handle, attributes: In<i32>, context: &mut Handle) {
    *context = alcCreateContext(device, attributes);
}

fn render(device: Handle, frames: i32) {
    let (frames, mut sample_type) = (frames % 1_500, 0);
    let mut samples = vec![0.0f32; 8 * frames.max(0) as usize];
    // SAFETY: there is room for one integer, and for the frames in the widest format.
    let (integer, room) =
        unsafe { (Out::new(&raw mut sample_type), Out::new(samples.as_mut_ptr().cast())) };
    alcGetIntegerv(device, ALC_FORMAT_TYPE_SOFT, 1, integer);
    alcRenderSamplesSOFT(device, room, frames);
    assert!(sample_type != ALC_FLOAT_SOFT || samples.iter().all(|sample| sample.is_finite()));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut input = Input::with_scene(bytes);
    while !input.is_empty() {
        input.pick(CALLS)(&mut input);
    }
    render(input.open_device, 300);
    alcCloseDevice(input.open_device);
    alcMakeContextCurrent(Handle::NULL);
});

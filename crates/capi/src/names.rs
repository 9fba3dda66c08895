//! Everything that a program can look up by name: extensions, functions and tokens.

use crate::*;

pub const AL_EXTENSION_NAMES: &[&str] = &[
    "AL_EXT_ALAW",
    "AL_EXT_attenuation_table",
    "AL_EXT_DOUBLE",
    "AL_EXT_EXPONENT_DISTANCE",
    "AL_EXT_FLOAT32",
    "AL_EXT_IMA4",
    "AL_EXT_LINEAR_DISTANCE",
    "AL_EXT_MCFORMATS",
    "AL_EXT_MULAW",
    "AL_EXT_MULAW_MCFORMATS",
    "AL_EXT_OFFSET",
    "AL_EXT_source_distance_model",
    "AL_EXT_STEREO_ANGLES",
    "AL_SOFT_block_alignment",
    "AL_SOFT_buffer_length_query",
    "AL_SOFT_callback_buffer",
    "AL_SOFT_deferred_updates",
    "AL_SOFT_direct_channels",
    "AL_SOFT_direct_channels_remix",
    "AL_SOFT_events",
    "AL_SOFT_gain_clamp_ex",
    "AL_SOFT_loop_points",
    "AL_SOFT_MSADPCM",
    "AL_SOFT_source_latency",
    "AL_SOFT_source_length",
    "AL_SOFT_source_resampler",
    "AL_SOFT_source_spatialize",
    "AL_SOFT_source_start_delay",
];

pub const ALC_EXTENSION_NAMES: &[&str] = &[
    "ALC_ENUMERATE_ALL_EXT",
    "ALC_ENUMERATION_EXT",
    "ALC_EXT_CAPTURE",
    "ALC_EXT_disconnect",
    "ALC_EXT_EFX",
    "ALC_EXT_thread_local_context",
    "ALC_SOFT_device_clock",
    "ALC_SOFT_HRTF",
    "ALC_SOFT_loopback",
    "ALC_SOFT_output_limiter",
    "ALC_SOFT_pause_device",
    "ALC_SOFT_reopen_device",
    "ALC_SOFT_system_events",
];

macro_rules! functions {
    ($($name:ident)+) => {
        /// Every exported function.
        pub const FUNCTIONS: &[(&str, Address)] = &[$((stringify!($name), Address($name as _))),+];
    };
}

functions! {
    alGenBuffers alDeleteBuffers alIsBuffer alBufferf alBuffer3f alBufferfv alBufferi alBuffer3i
    alBufferiv alGetBufferf alGetBuffer3f alGetBufferfv alGetBufferi alGetBuffer3i alGetBufferiv
    alEventControlSOFT alEventCallbackSOFT alGetPointerSOFT alGetPointervSOFT alBufferData
    alBufferCallbackSOFT alGetBufferPtrSOFT alGetBufferPtrvSOFT alGetBuffer3PtrSOFT alListenerf
    alListener3f alListenerfv alListeneri alListener3i alListeneriv alGetListenerf alGetListener3f
    alGetListenerfv alGetListeneri alGetListener3i alGetListeneriv alGenSources alDeleteSources
    alIsSource alSourceQueueBuffers alSourceUnqueueBuffers alSourcePlayAtTimeSOFT
    alSourcePlayAtTimevSOFT alSourcePlay alSourcePlayv alSourcePause alSourcePausev alSourceStop
    alSourceStopv alSourceRewind alSourceRewindv alGetSourcef alGetSource3f alGetSourcefv
    alGetSourcei alGetSource3i alGetSourceiv alGetSourcedSOFT alGetSource3dSOFT alGetSourcedvSOFT
    alGetSourcei64SOFT alGetSource3i64SOFT alGetSourcei64vSOFT alSourcef alSource3f alSourcefv
    alSourcei alSource3i alSourceiv alSourcedSOFT alSource3dSOFT alSourcedvSOFT alSourcei64SOFT
    alSource3i64SOFT alSourcei64vSOFT alGetError alEnable alDisable alIsEnabled alGetBoolean
    alGetInteger alGetFloat alGetDouble alGetBooleanv alGetIntegerv alGetFloatv alGetDoublev
    alGetString alGetStringiSOFT alIsExtensionPresent alGetProcAddress alGetEnumValue
    alDopplerFactor alDopplerVelocity alSpeedOfSound alDistanceModel alAttenuationTableEXT
    alDeferUpdatesSOFT alProcessUpdatesSOFT alcCaptureOpenDevice alcCaptureCloseDevice
    alcCaptureStart alcCaptureStop alcCaptureSamples alcCreateContext alcDestroyContext
    alcMakeContextCurrent alcGetCurrentContext alcSetThreadContext alcGetThreadContext
    alcGetContextsDevice alcSuspendContext alcProcessContext alcOpenDevice alcLoopbackOpenDeviceSOFT
    alcCloseDevice alcGetError alcResetDeviceSOFT alcReopenDeviceSOFT alcDevicePauseSOFT
    alcDeviceResumeSOFT alcIsRenderFormatSupportedSOFT alcRenderSamplesSOFT alcEventIsSupportedSOFT
    alcEventControlSOFT alcEventCallbackSOFT alcGetIntegerv alcGetInteger64vSOFT alcGetString
    alcGetStringiSOFT alcIsExtensionPresent alcGetProcAddress alcGetEnumValue alGenEffects
    alDeleteEffects alIsEffect alEffectf alEffectfv alEffecti alEffectiv alGetEffectf alGetEffectfv
    alGetEffecti alGetEffectiv alGenFilters alDeleteFilters alIsFilter alFilterf alFilterfv
    alFilteri alFilteriv alGetFilterf alGetFilterfv alGetFilteri alGetFilteriv
    alGenAuxiliaryEffectSlots alDeleteAuxiliaryEffectSlots alIsAuxiliaryEffectSlot
    alAuxiliaryEffectSlotf alAuxiliaryEffectSlotfv alAuxiliaryEffectSloti alAuxiliaryEffectSlotiv
    alGetAuxiliaryEffectSlotf alGetAuxiliaryEffectSlotfv alGetAuxiliaryEffectSloti
    alGetAuxiliaryEffectSlotiv
}

/// Programs spell the names of extensions in any case.
pub(crate) fn has(extensions: &[&str], name: &str) -> bool {
    extensions.iter().any(|it| it.eq_ignore_ascii_case(name))
}

pub(crate) fn function(name: &str) -> Address {
    FUNCTIONS.iter().find(|it| it.0 == name).map(|it| it.1).unwrap_or_default()
}

pub(crate) fn token(name: &str) -> i32 {
    tokens().find(|it| it.0 == name).map_or(0, |it| it.1)
}

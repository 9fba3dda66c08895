//! The functions of OpenAL 1.1.

use super::*;

al_functions! {
    AL_VERSION_1_1 {
        alGenBuffers / alGenBuffersDirect(count: Size, buffers: Out<BufferId>);
        alDeleteBuffers / alDeleteBuffersDirect(count: Size, buffers: In<BufferId>);
        alIsBuffer / alIsBufferDirect(buffer: BufferId) -> bool;
        alBufferf / alBufferfDirect(buffer: BufferId, param: Enum, value: f32);
        alBuffer3f / alBuffer3fDirect(buffer: BufferId, param: Enum, x: f32, y: f32, z: f32);
        alBufferfv / alBufferfvDirect(buffer: BufferId, param: Enum, values: In<f32>);
        alBufferi / alBufferiDirect(buffer: BufferId, param: Enum, value: i32);
        alBuffer3i / alBuffer3iDirect(buffer: BufferId, param: Enum, x: i32, y: i32, z: i32);
        alBufferiv / alBufferivDirect(buffer: BufferId, param: Enum, values: In<i32>);
        alGetBufferf / alGetBufferfDirect(buffer: BufferId, param: Enum, value: Out<f32>);
        alGetBuffer3f / alGetBuffer3fDirect(
            buffer: BufferId, param: Enum, x: Out<f32>, y: Out<f32>, z: Out<f32>);
        alGetBufferfv / alGetBufferfvDirect(buffer: BufferId, param: Enum, values: Out<f32>);
        alGetBufferi / alGetBufferiDirect(buffer: BufferId, param: Enum, value: Out<i32>);
        alGetBuffer3i / alGetBuffer3iDirect(
            buffer: BufferId, param: Enum, x: Out<i32>, y: Out<i32>, z: Out<i32>);
        alGetBufferiv / alGetBufferivDirect(buffer: BufferId, param: Enum, values: Out<i32>);
        alBufferData / alBufferDataDirect(
            buffer: BufferId, format: Enum, data: In<u8>, size: Size, rate: Size);
        alListenerf / alListenerfDirect(param: Enum, value: f32);
        alListener3f / alListener3fDirect(param: Enum, x: f32, y: f32, z: f32);
        alListenerfv / alListenerfvDirect(param: Enum, values: In<f32>);
        alListeneri / alListeneriDirect(param: Enum, value: i32);
        alListener3i / alListener3iDirect(param: Enum, x: i32, y: i32, z: i32);
        alListeneriv / alListenerivDirect(param: Enum, values: In<i32>);
        alGetListenerf / alGetListenerfDirect(param: Enum, value: Out<f32>);
        alGetListener3f / alGetListener3fDirect(param: Enum, x: Out<f32>, y: Out<f32>, z: Out<f32>);
        alGetListenerfv / alGetListenerfvDirect(param: Enum, values: Out<f32>);
        alGetListeneri / alGetListeneriDirect(param: Enum, value: Out<i32>);
        alGetListener3i / alGetListener3iDirect(param: Enum, x: Out<i32>, y: Out<i32>, z: Out<i32>);
        alGetListeneriv / alGetListenerivDirect(param: Enum, values: Out<i32>);
        alGenSources / alGenSourcesDirect(count: Size, sources: Out<SourceId>);
        alDeleteSources / alDeleteSourcesDirect(count: Size, sources: In<SourceId>);
        alIsSource / alIsSourceDirect(source: SourceId) -> bool;
        alSourceQueueBuffers / alSourceQueueBuffersDirect(
            source: SourceId, count: Size, buffers: In<BufferId>);
        alSourceUnqueueBuffers / alSourceUnqueueBuffersDirect(
            source: SourceId, count: Size, buffers: Out<BufferId>);
        alSourcePlay / alSourcePlayDirect(source: SourceId);
        alSourcePlayv / alSourcePlayvDirect(count: Size, sources: In<SourceId>);
        alSourcePause / alSourcePauseDirect(source: SourceId);
        alSourcePausev / alSourcePausevDirect(count: Size, sources: In<SourceId>);
        alSourceStop / alSourceStopDirect(source: SourceId);
        alSourceStopv / alSourceStopvDirect(count: Size, sources: In<SourceId>);
        alSourceRewind / alSourceRewindDirect(source: SourceId);
        alSourceRewindv / alSourceRewindvDirect(count: Size, sources: In<SourceId>);
        alGetSourcef / alGetSourcefDirect(source: SourceId, param: Enum, value: Out<f32>);
        alGetSource3f / alGetSource3fDirect(
            source: SourceId, param: Enum, x: Out<f32>, y: Out<f32>, z: Out<f32>);
        alGetSourcefv / alGetSourcefvDirect(source: SourceId, param: Enum, values: Out<f32>);
        alGetSourcei / alGetSourceiDirect(source: SourceId, param: Enum, value: Out<i32>);
        alGetSource3i / alGetSource3iDirect(
            source: SourceId, param: Enum, x: Out<i32>, y: Out<i32>, z: Out<i32>);
        alGetSourceiv / alGetSourceivDirect(source: SourceId, param: Enum, values: Out<i32>);
        alSourcef / alSourcefDirect(source: SourceId, param: Enum, value: f32);
        alSource3f / alSource3fDirect(source: SourceId, param: Enum, x: f32, y: f32, z: f32);
        alSourcefv / alSourcefvDirect(source: SourceId, param: Enum, values: In<f32>);
        alSourcei / alSourceiDirect(source: SourceId, param: Enum, value: i32);
        alSource3i / alSource3iDirect(source: SourceId, param: Enum, x: i32, y: i32, z: i32);
        alSourceiv / alSourceivDirect(source: SourceId, param: Enum, values: In<i32>);
        alGetError / alGetErrorDirect() -> Enum;
        alEnable / alEnableDirect(capability: Enum);
        alDisable / alDisableDirect(capability: Enum);
        alIsEnabled / alIsEnabledDirect(capability: Enum) -> bool;
        alGetBoolean / alGetBooleanDirect(param: Enum) -> bool;
        alGetInteger / alGetIntegerDirect(param: Enum) -> i32;
        alGetFloat / alGetFloatDirect(param: Enum) -> f32;
        alGetDouble / alGetDoubleDirect(param: Enum) -> f64;
        alGetBooleanv / alGetBooleanvDirect(param: Enum, values: Out<bool>);
        alGetIntegerv / alGetIntegervDirect(param: Enum, values: Out<i32>);
        alGetFloatv / alGetFloatvDirect(param: Enum, values: Out<f32>);
        alGetDoublev / alGetDoublevDirect(param: Enum, values: Out<f64>);
        alGetString / alGetStringDirect(param: Enum) -> Text;
        alIsExtensionPresent / alIsExtensionPresentDirect(name: Text) -> bool;
        alGetProcAddress / alGetProcAddressDirect(name: Text) -> Address;
        alGetEnumValue / alGetEnumValueDirect(name: Text) -> Enum;
        alDopplerFactor / alDopplerFactorDirect(value: f32);
        alDopplerVelocity(value: f32);
        alSpeedOfSound / alSpeedOfSoundDirect(value: f32);
        alDistanceModel / alDistanceModelDirect(model: Enum);
    }
}

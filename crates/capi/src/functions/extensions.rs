//! The AL functions of extensions.

use super::*;

al_functions! {
    AL_EXT_attenuation_table {
        alAttenuationTableEXT / alAttenuationTableDirectEXT(
            target: Enum, size: Size, table: In<f32>);
    }

    AL_EXT_debug {
        alDebugMessageCallbackEXT / alDebugMessageCallbackDirectEXT(
            callback: Option<DebugCallback>, user: Address);
        alDebugMessageInsertEXT / alDebugMessageInsertDirectEXT(
            source: Enum, kind: Enum, id: u32, severity: Enum, length: Size, message: Text);
        alDebugMessageControlEXT / alDebugMessageControlDirectEXT(
            source: Enum, kind: Enum, severity: Enum, count: Size, ids: In<u32>, enable: Flag);
        alPushDebugGroupEXT / alPushDebugGroupDirectEXT(
            source: Enum, id: u32, length: Size, message: Text);
        alPopDebugGroupEXT / alPopDebugGroupDirectEXT();
        alGetDebugMessageLogEXT / alGetDebugMessageLogDirectEXT(
            count: u32, size: Size, sources: Out<Enum>, kinds: Out<Enum>, ids: Out<u32>,
            severities: Out<Enum>, lengths: Out<Size>, texts: Out<Char>) -> u32;
        alObjectLabelEXT / alObjectLabelDirectEXT(kind: Enum, name: u32, length: Size, label: Text);
        alGetObjectLabelEXT / alGetObjectLabelDirectEXT(
            kind: Enum, name: u32, size: Size, length: Out<Size>, label: Out<Char>);
        alGetPointerEXT / alGetPointerDirectEXT(param: Enum) -> Address;
        alGetPointervEXT / alGetPointervDirectEXT(param: Enum, values: Out<Address>);
    }

    AL_EXT_STATIC_BUFFER {
        alBufferDataStatic / alBufferDataStaticDirect(
            buffer: BufferId, format: Enum, data: Address, size: Size, rate: Size);
    }

    AL_SOFT_buffer_sub_data {
        alBufferSubDataSOFT / alBufferSubDataDirectSOFT(
            buffer: BufferId, format: Enum, data: In<u8>, offset: Size, size: Size);
    }

    AL_SOFTX_map_buffer {
        alBufferStorageSOFT / alBufferStorageDirectSOFT(
            buffer: BufferId, format: Enum, data: In<u8>, size: Size, rate: Size, flags: u32);
        alMapBufferSOFT / alMapBufferDirectSOFT(
            buffer: BufferId, offset: Size, size: Size, flags: u32) -> Address;
        alUnmapBufferSOFT / alUnmapBufferDirectSOFT(buffer: BufferId);
        alFlushMappedBufferSOFT / alFlushMappedBufferDirectSOFT(
            buffer: BufferId, offset: Size, size: Size);
    }

    AL_SOFT_callback_buffer {
        alBufferCallbackSOFT / alBufferCallbackDirectSOFT(
            buffer: BufferId, format: Enum, rate: Size, callback: Option<BufferCallback>,
            user: Address);
        alGetBufferPtrSOFT / alGetBufferPtrDirectSOFT(
            buffer: BufferId, param: Enum, value: Out<Address>);
        alGetBufferPtrvSOFT / alGetBufferPtrvDirectSOFT(
            buffer: BufferId, param: Enum, values: Out<Address>);
        alGetBuffer3PtrSOFT / alGetBuffer3PtrDirectSOFT(
            buffer: BufferId, param: Enum, x: Out<Address>, y: Out<Address>, z: Out<Address>);
    }

    AL_SOFT_deferred_updates {
        alDeferUpdatesSOFT / alDeferUpdatesDirectSOFT();
        alProcessUpdatesSOFT / alProcessUpdatesDirectSOFT();
    }

    AL_SOFT_events {
        alEventControlSOFT / alEventControlDirectSOFT(count: Size, types: In<Enum>, enable: Flag);
        alEventCallbackSOFT / alEventCallbackDirectSOFT(
            callback: Option<EventCallback>, user: Address);
        alGetPointerSOFT / alGetPointerDirectSOFT(param: Enum) -> Address;
        alGetPointervSOFT / alGetPointervDirectSOFT(param: Enum, values: Out<Address>);
    }

    AL_SOFT_source_latency {
        alGetSourcedSOFT / alGetSourcedDirectSOFT(source: SourceId, param: Enum, value: Out<f64>);
        alGetSource3dSOFT / alGetSource3dDirectSOFT(
            source: SourceId, param: Enum, x: Out<f64>, y: Out<f64>, z: Out<f64>);
        alGetSourcedvSOFT / alGetSourcedvDirectSOFT(
            source: SourceId, param: Enum, values: Out<f64>);
        alGetSourcei64SOFT / alGetSourcei64DirectSOFT(
            source: SourceId, param: Enum, value: Out<i64>);
        alGetSource3i64SOFT / alGetSource3i64DirectSOFT(
            source: SourceId, param: Enum, x: Out<i64>, y: Out<i64>, z: Out<i64>);
        alGetSourcei64vSOFT / alGetSourcei64vDirectSOFT(
            source: SourceId, param: Enum, values: Out<i64>);
        alSourcedSOFT / alSourcedDirectSOFT(source: SourceId, param: Enum, value: f64);
        alSource3dSOFT / alSource3dDirectSOFT(
            source: SourceId, param: Enum, x: f64, y: f64, z: f64);
        alSourcedvSOFT / alSourcedvDirectSOFT(source: SourceId, param: Enum, values: In<f64>);
        alSourcei64SOFT / alSourcei64DirectSOFT(source: SourceId, param: Enum, value: i64);
        alSource3i64SOFT / alSource3i64DirectSOFT(
            source: SourceId, param: Enum, x: i64, y: i64, z: i64);
        alSourcei64vSOFT / alSourcei64vDirectSOFT(source: SourceId, param: Enum, values: In<i64>);
    }

    AL_SOFT_source_resampler {
        alGetStringiSOFT / alGetStringiDirectSOFT(param: Enum, index: Size) -> Text;
    }

    AL_SOFT_source_start_delay {
        alSourcePlayAtTimeSOFT / alSourcePlayAtTimeDirectSOFT(source: SourceId, time: i64);
        alSourcePlayAtTimevSOFT / alSourcePlayAtTimevDirectSOFT(
            count: Size, sources: In<SourceId>, time: i64);
    }
}

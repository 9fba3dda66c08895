//! The ALC functions, with those of extensions.

use super::*;

alc_functions! {
    ALC_VERSION_1_1 {
        alcCreateContext(device: DevicePtr, attributes: In<i32>) -> ContextPtr;
        alcDestroyContext(context: ContextPtr);
        alcMakeContextCurrent(context: ContextPtr) -> bool;
        alcGetCurrentContext() -> ContextPtr;
        alcGetContextsDevice(context: ContextPtr) -> DevicePtr;
        alcSuspendContext(context: ContextPtr);
        alcProcessContext(context: ContextPtr);
        alcOpenDevice(name: Text) -> DevicePtr;
        alcCloseDevice(device: DevicePtr) -> bool;
        alcGetError(device: DevicePtr) -> Enum;
        alcGetIntegerv(device: DevicePtr, param: Enum, size: Size, values: Out<i32>);
        alcGetString(device: DevicePtr, param: Enum) -> Text;
        alcIsExtensionPresent(device: DevicePtr, name: Text) -> bool;
        alcGetProcAddress(device: DevicePtr, name: Text) -> Address;
        alcGetEnumValue(device: DevicePtr, name: Text) -> Enum;
    }

    ALC_EXT_CAPTURE {
        alcCaptureOpenDevice(name: Text, rate: u32, format: Enum, frames: Size) -> DevicePtr;
        alcCaptureCloseDevice(device: DevicePtr) -> bool;
        alcCaptureStart(device: DevicePtr);
        alcCaptureStop(device: DevicePtr);
        alcCaptureSamples(device: DevicePtr, buffer: Out<u8>, frames: Size);
    }

    ALC_EXT_thread_local_context {
        alcSetThreadContext(context: ContextPtr) -> bool;
        alcGetThreadContext() -> ContextPtr;
    }

    ALC_SOFT_device_clock {
        alcGetInteger64vSOFT(device: DevicePtr, param: Enum, size: Size, values: Out<i64>);
    }

    ALC_SOFT_HRTF {
        alcResetDeviceSOFT(device: DevicePtr, attributes: In<i32>) -> bool;
        alcGetStringiSOFT(device: DevicePtr, param: Enum, index: Size) -> Text;
    }

    ALC_SOFT_loopback {
        alcLoopbackOpenDeviceSOFT(name: Text) -> DevicePtr;
        alcIsRenderFormatSupportedSOFT(
            device: DevicePtr, rate: Size, channels: Enum, sample_type: Enum) -> bool;
        alcRenderSamplesSOFT(device: DevicePtr, buffer: Out<u8>, frames: Size);
    }

    ALC_SOFT_pause_device {
        alcDevicePauseSOFT(device: DevicePtr);
        alcDeviceResumeSOFT(device: DevicePtr);
    }

    ALC_SOFT_reopen_device {
        alcReopenDeviceSOFT(device: DevicePtr, name: Text, attributes: In<i32>) -> bool;
    }

    ALC_SOFT_system_events {
        alcEventIsSupportedSOFT(kind: Enum, device_kind: Enum) -> Enum;
        alcEventControlSOFT(count: Size, kinds: In<Enum>, enable: Flag) -> bool;
        alcEventCallbackSOFT(callback: Option<SystemCallback>, user: Address);
    }

    ALC_EXT_direct_context {
        alcGetProcAddress2(device: DevicePtr, name: Text) -> Address;
    }
}

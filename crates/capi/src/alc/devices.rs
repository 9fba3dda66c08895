//! Opening, resetting, pausing, rendering and closing playback devices.

use std::sync::Arc;

use crate::{
    AL_INVALID_VALUE, Handle, In, Out, Text,
    device::{self, Attributes, Device, Playback, RenderFormat, Role, alc, chosen_name, on_device},
    error::refuse,
    handles, process,
};

#[unsafe(no_mangle)]
pub extern "C" fn alcOpenDevice(name: Text) -> Handle {
    alc("alcOpenDevice", Handle::NULL, |_| {
        Ok(Device::open(Role::Playback(Arc::new(Playback::open(chosen_name(name))?))))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcLoopbackOpenDeviceSOFT(name: Text) -> Handle {
    alc("alcLoopbackOpenDeviceSOFT", Handle::NULL, |_| match chosen_name(name) {
        Some(name) => refuse!(AL_INVALID_VALUE, "there is no loopback device named {name:?}"),
        None => Ok(Device::open(Role::Playback(Arc::new(Playback::open_loopback()?)))),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcCloseDevice(device: Handle) -> bool {
    process::is_ending()
        || on_device("alcCloseDevice", device, |open| {
            let playback = open.playback()?;
            let Some(contexts) = handles::remove_device(device) else {
                return device::not_open(device);
            };
            contexts.iter().for_each(|context| context.events.stop());
            playback.engine.close();
            Ok(true)
        })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcGetError(device: Handle) -> i32 {
    device::take_error(device)
}

#[unsafe(no_mangle)]
pub extern "C" fn alcResetDeviceSOFT(device: Handle, attributes: In<i32>) -> bool {
    on_device("alcResetDeviceSOFT", device, |device| {
        let playback = device.playback()?;
        playback.reconnect()?;
        playback.configure(&Attributes::read(attributes)?).map(|()| true)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcReopenDeviceSOFT(device: Handle, name: Text, attributes: In<i32>) -> bool {
    on_device("alcReopenDeviceSOFT", device, |device| {
        let playback = device.output()?;
        playback.reopen(chosen_name(name))?;
        playback.configure(&Attributes::read(attributes)?).map(|()| true)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcDevicePauseSOFT(device: Handle) {
    on_device("alcDevicePauseSOFT", device, |it| it.output().map(|it| it.engine.set_paused(true)))
}

#[unsafe(no_mangle)]
pub extern "C" fn alcDeviceResumeSOFT(device: Handle) {
    on_device("alcDeviceResumeSOFT", device, |it| it.output().map(|it| it.engine.set_paused(false)))
}

#[unsafe(no_mangle)]
pub extern "C" fn alcIsRenderFormatSupportedSOFT(
    device: Handle,
    rate: i32,
    channels: i32,
    sample_type: i32,
) -> bool {
    on_device("alcIsRenderFormatSupportedSOFT", device, |device| {
        device.loopback()?;
        match RenderFormat::new(rate, channels, sample_type) {
            Err(error) if rate <= 0 => Err(error),
            format => Ok(format.is_ok()),
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcRenderSamplesSOFT(device: Handle, buffer: Out<u8>, frames: i32) {
    on_device("alcRenderSamplesSOFT", device, |device| device.loopback()?.render(buffer, frames))
}

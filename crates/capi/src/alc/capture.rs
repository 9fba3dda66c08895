//! `ALC_EXT_CAPTURE`: recording.

use crate::{
    AL_INVALID_VALUE, Handle, Out, Text,
    device::{BAD_DEVICE, alc, on_device},
    error::refuse,
};

#[unsafe(no_mangle)]
pub extern "C" fn alcCaptureOpenDevice(_: Text, _: u32, _: i32, _: i32) -> Handle {
    alc("alcCaptureOpenDevice", Handle::NULL, |_| refuse!(AL_INVALID_VALUE, "there are no inputs"))
}

#[unsafe(no_mangle)]
pub extern "C" fn alcCaptureCloseDevice(device: Handle) -> bool {
    on_device("alcCaptureCloseDevice", device, |_| refuse!(BAD_DEVICE, "it does not record"))
}

#[unsafe(no_mangle)]
pub extern "C" fn alcCaptureStart(device: Handle) {
    on_device("alcCaptureStart", device, |_| refuse!(BAD_DEVICE, "it does not record"))
}

#[unsafe(no_mangle)]
pub extern "C" fn alcCaptureStop(device: Handle) {
    on_device("alcCaptureStop", device, |_| refuse!(BAD_DEVICE, "it does not record"))
}

#[unsafe(no_mangle)]
pub extern "C" fn alcCaptureSamples(device: Handle, _: Out<u8>, _: i32) {
    on_device("alcCaptureSamples", device, |_| refuse!(BAD_DEVICE, "it does not record"))
}

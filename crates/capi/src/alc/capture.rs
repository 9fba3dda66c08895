//! `ALC_EXT_CAPTURE`: recording.

use std::time::Duration;

use aloud::{Encoding, Format, Input};
use parking_lot::Mutex;

use crate::{
    AL_INVALID_ENUM, AL_INVALID_VALUE, Handle, Out, Text,
    al::format,
    device::{BAD_DEVICE, Device, Role, SampleType, alc, chosen_name, not_open, on_device},
    error::{Refusal, refuse},
    handles, pointer, process,
};

pub(crate) struct Recording {
    pub input: Input,
    sample_type: SampleType,
    /// Keeps another thread from taking the frames that a read has counted.
    reading: Mutex<()>,
}

/// The size that a program asks for is a minimum. Many ask for just what they read at a time, and
/// more arrives before they come to read it.
fn with_headroom(format: Format, frames: usize) -> usize {
    let room = (Input::MAX_SAMPLES / format.channels()).saturating_sub(frames);
    let headroom = format.frames_in(Duration::from_millis(200)) as usize;
    // A size that is out of range stays so, to be refused.
    if frames == 0 { 0 } else { frames + headroom.min(room) }
}

#[unsafe(no_mangle)]
pub extern "C" fn alcCaptureOpenDevice(name: Text, rate: u32, format: i32, frames: i32) -> Handle {
    alc("alcCaptureOpenDevice", Handle::NULL, |_| {
        let (layout, encoding) = format::meaning(format, 0)?;
        if !layout.is_speakers() {
            return refuse!(AL_INVALID_ENUM, "sound cannot be recorded as {layout}");
        }
        let sample_type = match encoding {
            Encoding::U8 => SampleType::U8,
            Encoding::I16 => SampleType::I16,
            Encoding::F32 => SampleType::F32,
            _ => return refuse!(AL_INVALID_ENUM, "sound cannot be recorded as {encoding:?}"),
        };
        let (name, format) = (chosen_name(name), Format::new(layout, rate));
        let input =
            Input::open(name.as_deref(), format, with_headroom(format, pointer::count(frames)?))?;
        Ok(Device::open(Role::Recording(Recording { input, sample_type, reading: Mutex::new(()) })))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcCaptureCloseDevice(device: Handle) -> bool {
    process::is_ending()
        || on_device("alcCaptureCloseDevice", device, |open| {
            open.recording()?.input.stop();
            handles::remove_device(device).map_or_else(|| not_open(device), |_| Ok(true))
        })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcCaptureStart(device: Handle) {
    on_device("alcCaptureStart", device, |device| {
        let started = device.recording()?.input.start();
        started.map_err(|error| Refusal::from(error).with_code(BAD_DEVICE))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcCaptureStop(device: Handle) {
    on_device("alcCaptureStop", device, |device| device.recording().map(|it| it.input.stop()))
}

#[unsafe(no_mangle)]
pub extern "C" fn alcCaptureSamples(device: Handle, mut buffer: Out<u8>, frames: i32) {
    on_device("alcCaptureSamples", device, |device| {
        let Recording { input, sample_type, reading } = device.recording()?;
        let (_reading, frames) = (reading.lock(), buffer.room_for(frames)?);
        let available = input.available();
        if frames > available {
            return refuse!(
                AL_INVALID_VALUE,
                "{frames} frames were asked for, but {available} wait"
            );
        }
        let bytes = buffer.zeroed(frames * input.format().channels() * sample_type.size());
        sample_type.fill(bytes, |floats| {
            input.read(floats);
        });
        Ok(())
    })
}

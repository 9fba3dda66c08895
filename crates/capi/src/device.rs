//! A device as C sees it, and the frame around every ALC call.

mod attributes;
mod hrtf_sets;
mod loopback;
mod playback;
mod samples;

use std::sync::{
    Arc,
    atomic::{AtomicI32, Ordering::Relaxed},
};

pub(crate) use self::{
    attributes::Attributes,
    loopback::{LAYOUTS, Loopback, RenderFormat, SAMPLE_TYPES},
    playback::{LIBRARY_NAME, Playback, chosen_name},
    samples::SampleType,
};
use crate::{
    Handle,
    alc::Recording,
    config::config,
    error::{Refusal, Result, guarded, refuse, warn},
    float_traps, handles, process,
    tokens::*,
};

pub(crate) struct Device {
    error: AtomicI32,
    pub role: Role,
}

pub(crate) enum Role {
    Playback(Arc<Playback>),
    Recording(Recording),
}

/// The error of calls that had no valid device.
static NULL_DEVICE_ERROR: AtomicI32 = AtomicI32::new(ALC_NO_ERROR);

/// ALC's error codes have other values than AL's, and refusals carry AL's. Each row is a refusal's
/// code, ALC's code, its name, and what `alcGetString` calls it.
pub(crate) const ERRORS: [(i32, i32, &str, &str); 6] = [
    (AL_NO_ERROR, ALC_NO_ERROR, "ALC_NO_ERROR", "No Error"),
    (BAD_DEVICE, ALC_INVALID_DEVICE, "ALC_INVALID_DEVICE", "Invalid Device"),
    (BAD_CONTEXT, ALC_INVALID_CONTEXT, "ALC_INVALID_CONTEXT", "Invalid Context"),
    (AL_INVALID_ENUM, ALC_INVALID_ENUM, "ALC_INVALID_ENUM", "Invalid Enum"),
    (AL_INVALID_VALUE, ALC_INVALID_VALUE, "ALC_INVALID_VALUE", "Invalid Value"),
    (AL_OUT_OF_MEMORY, ALC_OUT_OF_MEMORY, "ALC_OUT_OF_MEMORY", "Out of Memory"),
];
pub(crate) const BAD_DEVICE: i32 = AL_INVALID_OPERATION;
pub(crate) const BAD_CONTEXT: i32 = AL_INVALID_NAME;

impl Device {
    pub fn open(role: Role) -> Handle {
        handles::add_device(Self { error: ALC_NO_ERROR.into(), role })
    }

    pub fn playback(&self) -> Result<&Arc<Playback>> {
        match &self.role {
            Role::Playback(playback) => Ok(playback),
            Role::Recording(_) => refuse!(BAD_DEVICE, "it is a recording device"),
        }
    }

    pub fn recording(&self) -> Result<&Recording> {
        match &self.role {
            Role::Recording(recording) => Ok(recording),
            Role::Playback(_) => refuse!(BAD_DEVICE, "it is not a recording device"),
        }
    }

    pub fn loopback(&self) -> Result<&Loopback> {
        let loopback = self.playback()?.loopback.as_ref();
        loopback.map_or_else(|| refuse!(BAD_DEVICE, "it is not a loopback device"), Ok)
    }

    /// A playback device that has an output of its own.
    pub fn output(&self) -> Result<&Playback> {
        match self.playback()? {
            it if it.loopback.is_some() => refuse!(BAD_DEVICE, "it is a loopback device"),
            playback => Ok(playback),
        }
    }
}

/// Reads and clears the error of a device, or with null that of calls without one.
pub(crate) fn take_error(handle: Handle) -> i32 {
    if process::is_ending() {
        return ALC_NO_ERROR;
    }
    match handles::device(handle) {
        Some(device) => device.error.swap(ALC_NO_ERROR, Relaxed),
        None if handle == Handle::NULL => NULL_DEVICE_ERROR.swap(ALC_NO_ERROR, Relaxed),
        None => ALC_INVALID_DEVICE,
    }
}

pub(crate) fn not_open<T>(handle: Handle) -> Result<T> {
    refuse!(BAD_DEVICE, "{:#x} is not an open device", handle.0)
}

/// Runs an ALC function that may lack a device. If it is refused, the result is 0 or null.
pub(crate) fn alc<T: Default>(
    function: &str,
    handle: Handle,
    body: impl FnOnce(Option<&Device>) -> Result<T>,
) -> T {
    if process::is_ending() {
        return T::default();
    }
    let device = handles::device(handle);
    let outcome = float_traps::masked(|| {
        guarded(|| {
            // Settings decide which devices there are.
            config();
            body(device.as_deref())
        })
    });
    outcome.unwrap_or_else(|error| {
        raise(function, device.as_deref(), &error);
        T::default()
    })
}

/// Runs an ALC function that needs an open device.
pub(crate) fn on_device<T: Default>(
    function: &str,
    handle: Handle,
    body: impl FnOnce(&Device) -> Result<T>,
) -> T {
    alc(function, handle, |device| device.map_or_else(|| not_open(handle), body))
}

#[cold]
fn raise(function: &str, device: Option<&Device>, error: &Refusal) {
    if let Some((_, code, name, _)) = ERRORS.iter().find(|it| it.0 == error.code()) {
        device.map_or(&NULL_DEVICE_ERROR, |device| &device.error).store(*code, Relaxed);
        if let Some(Device { role: Role::Playback(playback), .. }) = device {
            playback.engine.note_error(name, format_args!("{function}: {}", error.message()));
        }
        warn(format_args!("{function}: {name}: {}", error.message()));
    }
}

//! `ALC_SOFT_system_events`: notifications of devices that come, go or become the default.

use std::ffi::c_char;

use aloud::{DeviceChange, DeviceEvent, DeviceKind, DeviceWatch, watch_devices};
use parking_lot::Mutex;

use crate::{
    Address, Handle, In,
    device::alc,
    error::{refuse, unknown},
    event_callback::EventSubscriber,
    tokens::*,
};

/// `ALCEVENTPROCTYPESOFT`.
pub type SystemCallback = unsafe extern "C" fn(
    kind: i32,
    device_kind: i32,
    device: Handle,
    length: i32,
    message: *const c_char,
    user: Address,
);

static SUBSCRIBER: EventSubscriber<SystemCallback> = EventSubscriber::new([
    ALC_EVENT_TYPE_DEFAULT_DEVICE_CHANGED_SOFT,
    ALC_EVENT_TYPE_DEVICE_ADDED_SOFT,
    ALC_EVENT_TYPE_DEVICE_REMOVED_SOFT,
]);

static WATCH: Mutex<Option<DeviceWatch>> = Mutex::new(None);

fn forward(event: DeviceEvent) {
    let (kind, change) = match event.change {
        DeviceChange::Added => (ALC_EVENT_TYPE_DEVICE_ADDED_SOFT, "was added"),
        DeviceChange::Removed => (ALC_EVENT_TYPE_DEVICE_REMOVED_SOFT, "was removed"),
        DeviceChange::DefaultChanged => {
            (ALC_EVENT_TYPE_DEFAULT_DEVICE_CHANGED_SOFT, "is now the default")
        }
        _ => return,
    };
    let device_kind = match event.kind {
        DeviceKind::Output => ALC_PLAYBACK_DEVICE_SOFT,
        DeviceKind::Input => ALC_CAPTURE_DEVICE_SOFT,
    };
    SUBSCRIBER.deliver(
        kind,
        &format!("{} {change}", event.name),
        |callback, length, message, user| {
            // SAFETY: the program promised a function of this type, and the message outlives the call.
            unsafe { callback(kind, device_kind, Handle::NULL, length, message, user) }
        },
    );
}

#[unsafe(no_mangle)]
pub extern "C" fn alcEventIsSupportedSOFT(kind: i32, device_kind: i32) -> i32 {
    alc("alcEventIsSupportedSOFT", Handle::NULL, |_| {
        SUBSCRIBER.bit(kind)?;
        match device_kind {
            ALC_PLAYBACK_DEVICE_SOFT | ALC_CAPTURE_DEVICE_SOFT => Ok(ALC_EVENT_SUPPORTED_SOFT),
            _ => unknown(AL_INVALID_ENUM, "a type of device", device_kind),
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcEventControlSOFT(count: i32, kinds: In<i32>, enable: u8) -> bool {
    alc("alcEventControlSOFT", Handle::NULL, |_| {
        if enable > 1 {
            return refuse!(AL_INVALID_ENUM, "{enable} is neither ALC_TRUE nor ALC_FALSE");
        }
        SUBSCRIBER.control((kinds.list(count)?, enable == 1), &WATCH, || watch_devices(forward))?;
        Ok(true)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcEventCallbackSOFT(callback: Option<SystemCallback>, user: Address) {
    alc("alcEventCallbackSOFT", Handle::NULL, |_| {
        SUBSCRIBER.set_callback(callback, user);
        Ok(())
    })
}

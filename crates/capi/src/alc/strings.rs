//! The names of devices, HRTF sets, errors and extensions, and lookup by name.

use aloud::{Input, raw::output_names};

use crate::{
    ALC_EXTENSION_NAMES, Address, Handle, Text,
    device::{Device, ERRORS, LIBRARY_NAME, Role, alc, not_open, on_device},
    error::{refuse, unknown, warn},
    names,
    tokens::*,
};

/// A list that cannot be had is an empty one, as programs walk it without looking for null.
fn listed(names: aloud::Result<Vec<String>>) -> Vec<String> {
    names.inspect_err(|error| warn(format_args!("{error}"))).unwrap_or_default()
}

fn first(names: Vec<String>) -> Text {
    Text::keep(names.first().map_or("", String::as_str))
}

#[unsafe(no_mangle)]
pub extern "C" fn alcGetString(device: Handle, param: i32) -> Text {
    alc("alcGetString", device, |open| {
        Ok(match (param, open) {
            (ALC_EXTENSIONS, _) => Text::keep(&ALC_EXTENSION_NAMES.join(" ")),
            (ALC_DEVICE_SPECIFIER | ALC_DEFAULT_DEVICE_SPECIFIER, _) => {
                Text::keep_list(&[LIBRARY_NAME.to_owned()])
            }
            (ALC_DEFAULT_ALL_DEVICES_SPECIFIER, _) => first(listed(output_names())),
            (ALC_ALL_DEVICES_SPECIFIER, None) => Text::keep_list(&listed(output_names())),
            (ALC_ALL_DEVICES_SPECIFIER, Some(open)) => match open.output() {
                Ok(playback) => Text::keep(&playback.output()?.name),
                Err(_) => Text::keep(LIBRARY_NAME),
            },
            (ALC_CAPTURE_DEFAULT_DEVICE_SPECIFIER, _) => first(listed(Input::names())),
            (ALC_CAPTURE_DEVICE_SPECIFIER, None) => Text::keep_list(&listed(Input::names())),
            (ALC_CAPTURE_DEVICE_SPECIFIER, Some(Device { role: Role::Recording(it), .. })) => {
                Text::keep(&it.input.name())
            }
            (ALC_HRTF_SPECIFIER_SOFT, None) => return not_open(device),
            (ALC_HRTF_SPECIFIER_SOFT, Some(open)) => {
                let hrtf = open.playback()?.engine.mix_info()?.hrtf;
                Text::keep(hrtf.as_ref().map_or("", |hrtf| hrtf.name()))
            }
            _ => match ERRORS.iter().find(|error| error.1 == param) {
                Some(error) => Text::keep(error.3),
                None => return unknown(AL_INVALID_ENUM, "a string here", param),
            },
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcGetStringiSOFT(device: Handle, param: i32, index: i32) -> Text {
    on_device("alcGetStringiSOFT", device, |device| {
        let sets = device.playback()?.hrtf_sets().names();
        match (param, sets.get(index as usize)) {
            (ALC_HRTF_SPECIFIER_SOFT, Some(name)) => Ok(Text::keep(name)),
            (ALC_HRTF_SPECIFIER_SOFT, None) => {
                refuse!(AL_INVALID_VALUE, "there is no HRTF {index} among {}", sets.len())
            }
            _ => unknown(AL_INVALID_ENUM, "a list of strings", param),
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcIsExtensionPresent(device: Handle, name: Text) -> bool {
    alc("alcIsExtensionPresent", device, |_| Ok(names::has(ALC_EXTENSION_NAMES, &name.required()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn alcGetProcAddress(device: Handle, name: Text) -> Address {
    alc("alcGetProcAddress", device, |_| Ok(names::function(&name.required()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn alcGetEnumValue(device: Handle, name: Text) -> i32 {
    alc("alcGetEnumValue", device, |_| Ok(names::token(&name.required()?)))
}

/// A router would answer `alcGetProcAddress` with functions of its own. This finds the library's.
#[unsafe(no_mangle)]
pub extern "C" fn alcGetProcAddress2(device: Handle, name: Text) -> Address {
    alc("alcGetProcAddress2", device, |_| Ok(names::function(&name.required()?)))
}

//! The numbers that describe the library and its devices.

use aloud::{Connection, Input, limits::MAX_SENDS};

use crate::{
    Handle, Out,
    al::format::{CHANNEL_ORDERS, SCALINGS},
    config::config,
    device::{BAD_DEVICE, Device, LAYOUTS, Playback, Role, SAMPLE_TYPES, alc, not_open},
    error::{Result, refuse, unknown},
    tokens::*,
    values::Number,
};

const VERSIONS: [(i32, i64); 4] = [
    (ALC_MAJOR_VERSION, 1),
    (ALC_MINOR_VERSION, 1),
    (ALC_EFX_MAJOR_VERSION, 1),
    (ALC_EFX_MINOR_VERSION, 0),
];

/// Programs pace their updates by it, unless `period_size` gives another. The mixer itself takes
/// calls in as they come.
const REFRESH: i64 = 100;

/// Attributes that some kind of device has. Asking another kind for one blames the device.
const OF_SOME_DEVICES: &[i32] = &[
    ALC_ATTRIBUTES_SIZE,
    ALC_ALL_ATTRIBUTES,
    ALC_FREQUENCY,
    ALC_REFRESH,
    ALC_SYNC,
    ALC_MONO_SOURCES,
    ALC_STEREO_SOURCES,
    ALC_FORMAT_CHANNELS_SOFT,
    ALC_FORMAT_TYPE_SOFT,
    ALC_AMBISONIC_LAYOUT_SOFT,
    ALC_AMBISONIC_SCALING_SOFT,
    ALC_AMBISONIC_ORDER_SOFT,
];

/// The size of the integers that a query is answered in. Only 64 bits can hold times.
#[derive(Clone, Copy, PartialEq)]
enum Width {
    Narrow,
    Wide,
}

fn clock_and_latency(playback: &Playback) -> [i64; 2] {
    [playback.engine.clock(), playback.engine.stats().latency].map(|time| time.as_nanos() as i64)
}

/// What `ALC_ALL_ATTRIBUTES` lists.
fn attributes(playback: &Playback, width: Width) -> Result<Vec<(i32, i64)>> {
    let (format, mix) = (playback.output()?.format, playback.engine.mix_info()?);
    let (mono, stereo) = playback.sources();
    let refresh = config().period_size.map_or(REFRESH, |it| (format.rate / it).max(1).into());
    let order = format.layout.ambisonic_order();
    let channels = if order.is_some() { ALC_BFORMAT3D_SOFT } else { LAYOUTS.token(format.layout) };
    let mode = match channels {
        _ if mix.hrtf.is_some() => ALC_STEREO_HRTF_SOFT,
        _ if mix.uhj => ALC_STEREO_UHJ_SOFT,
        ALC_STEREO_SOFT => ALC_STEREO_BASIC_SOFT,
        ALC_BFORMAT3D_SOFT => ALC_ANY_SOFT,
        speakers => speakers,
    };
    let mut list = VERSIONS.to_vec();
    list.push((ALC_FREQUENCY, format.rate.into()));
    list.extend(match &playback.loopback {
        None => [(ALC_REFRESH, refresh), (ALC_SYNC, 0)],
        Some(loopback) => [
            (ALC_FORMAT_CHANNELS_SOFT, channels.into()),
            (ALC_FORMAT_TYPE_SOFT, SAMPLE_TYPES.token(loopback.sample_type()).into()),
        ],
    });
    if let Some(order) = order {
        list.extend([
            (ALC_AMBISONIC_LAYOUT_SOFT, CHANNEL_ORDERS.token(format.convention.order).into()),
            (ALC_AMBISONIC_SCALING_SOFT, SCALINGS.token(format.convention.scaling).into()),
            (ALC_AMBISONIC_ORDER_SOFT, order as i64),
        ]);
    }
    list.extend([
        (ALC_MONO_SOURCES, mono as i64),
        (ALC_STEREO_SOURCES, stereo as i64),
        (ALC_MAX_AUXILIARY_SENDS, playback.engine.capacity().sends as i64),
        (ALC_HRTF_SOFT, mix.hrtf.is_some().into()),
        (ALC_HRTF_STATUS_SOFT, playback.hrtf_status()?.into()),
        (ALC_OUTPUT_LIMITER_SOFT, mix.limiter.into()),
        (ALC_MAX_AMBISONIC_ORDER_SOFT, 3),
        (ALC_OUTPUT_MODE_SOFT, mode.into()),
    ]);
    if width == Width::Wide {
        let times = [ALC_DEVICE_CLOCK_SOFT, ALC_DEVICE_LATENCY_SOFT];
        list.extend(times.into_iter().zip(clock_and_latency(playback)));
    }
    Ok(list)
}

fn input_attributes(input: &Input) -> [(i32, i64); 4] {
    let connected = (ALC_CONNECTED, (input.connection() != Connection::Lost).into());
    [VERSIONS[0], VERSIONS[1], (ALC_CAPTURE_SAMPLES, input.available() as i64), connected]
}

fn look_up(list: &[(i32, i64)], param: i32) -> Result<Vec<i64>> {
    match list.iter().find(|pair| pair.0 == param) {
        Some(pair) => Ok(vec![pair.1]),
        None if OF_SOME_DEVICES.contains(&param) => {
            refuse!(BAD_DEVICE, "{param:#x} is not an attribute of this kind of device")
        }
        None => unknown(AL_INVALID_ENUM, "an integer attribute here", param),
    }
}

/// Answers from a device's list, or about it.
fn from_list(list: &[(i32, i64)], param: i32) -> Result<Vec<i64>> {
    match param {
        ALC_ATTRIBUTES_SIZE => Ok(vec![2 * list.len() as i64 + 1]),
        ALC_ALL_ATTRIBUTES => {
            Ok(list.iter().flat_map(|it| [it.0.into(), it.1]).chain([0]).collect())
        }
        _ => look_up(list, param),
    }
}

fn answer(device: Option<&Device>, param: i32, width: Width) -> Result<Vec<i64>> {
    match (device.map(|device| &device.role), param) {
        (None, ALC_MAX_AUXILIARY_SENDS) => Ok(vec![MAX_SENDS as i64]),
        (None, ALC_CAPTURE_SAMPLES) => not_open(Handle::NULL),
        (None, _) => look_up(&VERSIONS, param),
        (Some(Role::Playback(it)), ALC_CONNECTED) => Ok(vec![it.is_connected().into()]),
        (Some(Role::Playback(it)), ALC_NUM_HRTF_SPECIFIERS_SOFT) => {
            Ok(vec![it.hrtf_sets().names().len() as i64])
        }
        (Some(Role::Playback(it)), ALC_DEVICE_CLOCK_LATENCY_SOFT) if width == Width::Wide => {
            Ok(clock_and_latency(it).to_vec())
        }
        (Some(Role::Playback(it)), _) => from_list(&attributes(it, width)?, param),
        (Some(Role::Recording(it)), _) => from_list(&input_attributes(&it.input), param),
    }
}

fn get<T: Number>(function: &str, handle: Handle, param: i32, size: i32, out: Out<T>) {
    alc(function, handle, |device| {
        if device.is_none() && handle != Handle::NULL {
            return not_open(handle);
        }
        let width = if size_of::<T>() == 8 { Width::Wide } else { Width::Narrow };
        let (room, values) = (out.room_for(size)?, answer(device, param, width)?);
        if values.len() > room {
            return refuse!(AL_INVALID_VALUE, "{} values do not fit in {room}", values.len());
        }
        out.fill(values.into_iter().map(T::from_whole));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcGetIntegerv(device: Handle, param: i32, size: i32, values: Out<i32>) {
    get("alcGetIntegerv", device, param, size, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alcGetInteger64vSOFT(device: Handle, param: i32, size: i32, values: Out<i64>) {
    get("alcGetInteger64vSOFT", device, param, size, values)
}

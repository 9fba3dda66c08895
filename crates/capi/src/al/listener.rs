//! The listener's properties.

use aloud::raw::{Listener, ListenerSetting};

use crate::{
    In, Out,
    context::al,
    error::unknown,
    tokens::*,
    values::{Given, Wanted},
};

fn set(function: &str, param: i32, given: impl Given) {
    al(function, |context| {
        let setting = match param {
            AL_GAIN => ListenerSetting::Gain(given.float()?),
            AL_POSITION => ListenerSetting::Position(given.floats()?),
            AL_VELOCITY => ListenerSetting::Velocity(given.floats()?),
            AL_ORIENTATION => {
                let [a, b, c, up @ ..] = given.floats::<6>()?;
                ListenerSetting::Orientation { forward: [a, b, c], up }
            }
            AL_METERS_PER_UNIT => ListenerSetting::MetresPerUnit(given.float()?),
            _ => return unknown(AL_INVALID_ENUM, "a property of the listener", param),
        };
        Ok(context.engine.set_listener(context.id, setting)?)
    })
}

fn get(function: &str, param: i32, out: impl Wanted) {
    al(function, |context| {
        let listener = context.read(|it| Ok(*it.listener))?;
        let Listener { forward: [a, b, c], up: [x, y, z], .. } = listener;
        match param {
            AL_GAIN => out.float(listener.gain),
            AL_POSITION => out.floats(listener.position),
            AL_VELOCITY => out.floats(listener.velocity),
            AL_ORIENTATION => out.floats([a, b, c, x, y, z]),
            AL_METERS_PER_UNIT => out.float(listener.metres_per_unit),
            _ => unknown(AL_INVALID_ENUM, "a property of the listener", param),
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alListenerf(param: i32, value: f32) {
    set("alListenerf", param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alListener3f(param: i32, x: f32, y: f32, z: f32) {
    set("alListener3f", param, [x, y, z])
}

#[unsafe(no_mangle)]
pub extern "C" fn alListenerfv(param: i32, values: In<f32>) {
    set("alListenerfv", param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alListeneri(param: i32, value: i32) {
    set("alListeneri", param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alListener3i(param: i32, x: i32, y: i32, z: i32) {
    set("alListener3i", param, [x, y, z])
}

#[unsafe(no_mangle)]
pub extern "C" fn alListeneriv(param: i32, values: In<i32>) {
    set("alListeneriv", param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetListenerf(param: i32, value: Out<f32>) {
    get("alGetListenerf", param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetListener3f(param: i32, x: Out<f32>, y: Out<f32>, z: Out<f32>) {
    get("alGetListener3f", param, [x, y, z])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetListenerfv(param: i32, values: Out<f32>) {
    get("alGetListenerfv", param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetListeneri(param: i32, value: Out<i32>) {
    get("alGetListeneri", param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetListener3i(param: i32, x: Out<i32>, y: Out<i32>, z: Out<i32>) {
    get("alGetListener3i", param, [x, y, z])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetListeneriv(param: i32, values: Out<i32>) {
    get("alGetListeneriv", param, values)
}

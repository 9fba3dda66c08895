//! The listener's properties.

use aloud::raw::{Listener, ListenerSetting};

use crate::{
    In, Out,
    context::{Call, al},
    error::unknown,
    tokens::*,
    values::{Given, Wanted},
};

fn set(call: Call, param: i32, given: impl Given) {
    al(call, |context| {
        let setting = match param {
            AL_GAIN => return context.set_listener_gain(given.float()?),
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

fn get(call: Call, param: i32, out: impl Wanted) {
    al(call, |context| {
        let listener = context.read(|it| Ok(*it.listener))?;
        let Listener { forward: [a, b, c], up: [x, y, z], .. } = listener;
        match param {
            AL_GAIN => out.float(context.listener_gain()),
            AL_POSITION => out.floats(listener.position),
            AL_VELOCITY => out.floats(listener.velocity),
            AL_ORIENTATION => out.floats([a, b, c, x, y, z]),
            AL_METERS_PER_UNIT => out.float(listener.metres_per_unit),
            _ => unknown(AL_INVALID_ENUM, "a property of the listener", param),
        }
    })
}

pub(crate) fn alListenerf(call: Call, param: i32, value: f32) {
    set(call, param, [value])
}

pub(crate) fn alListener3f(call: Call, param: i32, x: f32, y: f32, z: f32) {
    set(call, param, [x, y, z])
}

pub(crate) fn alListenerfv(call: Call, param: i32, values: In<f32>) {
    set(call, param, values)
}

pub(crate) fn alListeneri(call: Call, param: i32, value: i32) {
    set(call, param, [value])
}

pub(crate) fn alListener3i(call: Call, param: i32, x: i32, y: i32, z: i32) {
    set(call, param, [x, y, z])
}

pub(crate) fn alListeneriv(call: Call, param: i32, values: In<i32>) {
    set(call, param, values)
}

pub(crate) fn alGetListenerf(call: Call, param: i32, value: Out<f32>) {
    get(call, param, [value])
}

pub(crate) fn alGetListener3f(call: Call, param: i32, x: Out<f32>, y: Out<f32>, z: Out<f32>) {
    get(call, param, [x, y, z])
}

pub(crate) fn alGetListenerfv(call: Call, param: i32, values: Out<f32>) {
    get(call, param, values)
}

pub(crate) fn alGetListeneri(call: Call, param: i32, value: Out<i32>) {
    get(call, param, [value])
}

pub(crate) fn alGetListener3i(call: Call, param: i32, x: Out<i32>, y: Out<i32>, z: Out<i32>) {
    get(call, param, [x, y, z])
}

pub(crate) fn alGetListeneriv(call: Call, param: i32, values: Out<i32>) {
    get(call, param, values)
}

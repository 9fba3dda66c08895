//! Effect objects. The engine's tables give each parameter's number, type and range.

use aloud::{
    Error,
    effect::{Effect, Value},
};

use super::objects::{Object, Objects};
use crate::{
    In, Out,
    context::al,
    error::{Result, unknown},
    tokens::*,
    values::{Given, Number, Wanted, only_as},
};

pub(crate) type Effects = Objects<Option<Effect>>;

impl Object for Option<Effect> {
    const NOUN: &str = "effect";
}

/// The value of a parameter, if it comes in `T`.
fn value<T: Number>(effect: &Option<Effect>, param: i32) -> Result<Value> {
    match effect.and_then(|effect| effect.get(param)) {
        Some(value @ Value::Int(_)) => only_as(T::IS_INTEGER, "an integer").map(|()| value),
        Some(value) => only_as(!T::IS_INTEGER, "floats").map(|()| value),
        None => unknown(AL_INVALID_ENUM, "a property of this type of effect", param),
    }
}

fn change<G: Given>(effect: &mut Option<Effect>, param: i32, given: G) -> Result<()> {
    if param == AL_EFFECT_TYPE {
        let kind = given.integer()?;
        *effect = match Effect::of_type(kind) {
            None if kind != AL_EFFECT_NULL => {
                return unknown(AL_INVALID_VALUE, "a type of effect that aloud has", kind);
            }
            fresh => fresh,
        };
        return Ok(());
    }
    let value = match value::<G::Number>(effect, param)? {
        Value::Int(_) => Value::Int(given.integer()?),
        Value::Float(_) => Value::Float(given.float()?),
        Value::Vector(_) => Value::Vector(given.floats()?),
    };
    Ok(effect.iter_mut().try_for_each(|effect| effect.set(param, value)).map_err(Error::from)?)
}

fn set(function: &str, effect: u32, param: i32, given: impl Given) {
    al(function, |context| context.playback.effects.with(effect, |it| change(it, param, given)))
}

fn get<W: Wanted>(function: &str, effect: u32, param: i32, out: W) {
    al(function, |context| {
        context.playback.effects.with(effect, |effect| {
            if param == AL_EFFECT_TYPE {
                return out.integer(effect.map_or(AL_EFFECT_NULL, |effect| effect.al_type()));
            }
            match value::<W::Number>(effect, param)? {
                Value::Int(value) => out.integer(value),
                Value::Float(value) => out.float(value),
                Value::Vector(values) => out.floats(values),
            }
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alGenEffects(count: i32, effects: Out<u32>) {
    al("alGenEffects", |context| context.playback.effects.generate(count, effects))
}

#[unsafe(no_mangle)]
pub extern "C" fn alDeleteEffects(count: i32, effects: In<u32>) {
    al("alDeleteEffects", |context| context.playback.effects.delete(count, effects))
}

#[unsafe(no_mangle)]
pub extern "C" fn alIsEffect(effect: u32) -> bool {
    al("alIsEffect", |context| Ok(context.playback.effects.exists(effect)))
}

#[unsafe(no_mangle)]
pub extern "C" fn alEffectf(effect: u32, param: i32, value: f32) {
    set("alEffectf", effect, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alEffectfv(effect: u32, param: i32, values: In<f32>) {
    set("alEffectfv", effect, param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alEffecti(effect: u32, param: i32, value: i32) {
    set("alEffecti", effect, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alEffectiv(effect: u32, param: i32, values: In<i32>) {
    set("alEffectiv", effect, param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetEffectf(effect: u32, param: i32, value: Out<f32>) {
    get("alGetEffectf", effect, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetEffectfv(effect: u32, param: i32, values: Out<f32>) {
    get("alGetEffectfv", effect, param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetEffecti(effect: u32, param: i32, value: Out<i32>) {
    get("alGetEffecti", effect, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetEffectiv(effect: u32, param: i32, values: Out<i32>) {
    get("alGetEffectiv", effect, param, values)
}

//! Effect objects. The engine's tables give each parameter's number, type and range.

use aloud::{
    Error,
    effect::{Convolution, Effect, Value},
};

use super::objects::{Object, Objects};
use crate::{
    In, Out,
    context::{Call, al},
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
    // A convolution's two vectors have numbers only for recordings.
    let numbered = effect.filter(|effect| !matches!(effect, Effect::Convolution(_)));
    match numbered.and_then(|effect| effect.get(param)) {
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
    if let (AL_ORIENTATION, Some(old @ Effect::Convolution(_))) = (param, &mut *effect) {
        only_as(!G::Number::IS_INTEGER, "floats")?;
        let [a, b, c, d, e, f] = given.floats()?;
        let new = Effect::from(Convolution { forward: [a, b, c], up: [d, e, f] });
        new.check().map_err(Error::from)?;
        *old = new;
        return Ok(());
    }
    let value = match value::<G::Number>(effect, param)? {
        Value::Int(_) => Value::Int(given.integer()?),
        Value::Float(_) => Value::Float(given.float()?),
        Value::Vector(_) => Value::Vector(given.floats()?),
    };
    Ok(effect.iter_mut().try_for_each(|effect| effect.set(param, value)).map_err(Error::from)?)
}

fn set(call: Call, effect: u32, param: i32, given: impl Given) {
    al(call, |context| context.playback.effects.with(effect, |it| change(it, param, given)))
}

fn get<W: Wanted>(call: Call, effect: u32, param: i32, out: W) {
    al(call, |context| {
        context.playback.effects.with(effect, |effect| {
            if param == AL_EFFECT_TYPE {
                return out.integer(effect.map_or(AL_EFFECT_NULL, |effect| effect.al_type()));
            }
            if let (AL_ORIENTATION, Some(Effect::Convolution(it))) = (param, &effect) {
                only_as(!W::Number::IS_INTEGER, "floats")?;
                let ([a, b, c], [d, e, f]) = (it.forward, it.up);
                return out.floats([a, b, c, d, e, f]);
            }
            match value::<W::Number>(effect, param)? {
                Value::Int(value) => out.integer(value),
                Value::Float(value) => out.float(value),
                Value::Vector(values) => out.floats(values),
            }
        })
    })
}

pub(crate) fn alGenEffects(call: Call, count: i32, effects: Out<u32>) {
    al(call, |context| context.playback.effects.generate(count, effects))
}

pub(crate) fn alDeleteEffects(call: Call, count: i32, effects: In<u32>) {
    al(call, |context| {
        let effects = effects.list(count)?;
        context.playback.effects.delete(effects)?;
        context.playback.labels.remove(AL_EFFECT_EXT, effects.iter().copied());
        Ok(())
    })
}

pub(crate) fn alIsEffect(call: Call, effect: u32) -> bool {
    al(call, |context| Ok(context.playback.effects.exists(effect)))
}

pub(crate) fn alEffectf(call: Call, effect: u32, param: i32, value: f32) {
    set(call, effect, param, [value])
}

pub(crate) fn alEffectfv(call: Call, effect: u32, param: i32, values: In<f32>) {
    set(call, effect, param, values)
}

pub(crate) fn alEffecti(call: Call, effect: u32, param: i32, value: i32) {
    set(call, effect, param, [value])
}

pub(crate) fn alEffectiv(call: Call, effect: u32, param: i32, values: In<i32>) {
    set(call, effect, param, values)
}

pub(crate) fn alGetEffectf(call: Call, effect: u32, param: i32, value: Out<f32>) {
    get(call, effect, param, [value])
}

pub(crate) fn alGetEffectfv(call: Call, effect: u32, param: i32, values: Out<f32>) {
    get(call, effect, param, values)
}

pub(crate) fn alGetEffecti(call: Call, effect: u32, param: i32, value: Out<i32>) {
    get(call, effect, param, [value])
}

pub(crate) fn alGetEffectiv(call: Call, effect: u32, param: i32, values: Out<i32>) {
    get(call, effect, param, values)
}

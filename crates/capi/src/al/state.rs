//! A context's own state: errors, strings, the distance model and its table, Doppler and deferral.

use aloud::{
    AttenuationTable, DistanceModel, Resampler,
    limits::MAX_GAIN,
    raw::{ContextSetting, ContextView, Deferral},
};

use crate::{
    AL_EXTENSION_NAMES, Address, In, Out, Text,
    context::{Context, al},
    error::{Result, describe, unknown},
    handles, names, pointer,
    tokens::*,
    values::Choices,
};

pub(super) const DISTANCE_MODELS: Choices<DistanceModel> = Choices(
    "a distance model",
    &[
        (AL_NONE, DistanceModel::None),
        (AL_INVERSE_DISTANCE, DistanceModel::Inverse),
        (AL_INVERSE_DISTANCE_CLAMPED, DistanceModel::InverseClamped),
        (AL_LINEAR_DISTANCE, DistanceModel::Linear),
        (AL_LINEAR_DISTANCE_CLAMPED, DistanceModel::LinearClamped),
        (AL_EXPONENT_DISTANCE, DistanceModel::Exponent),
        (AL_EXPONENT_DISTANCE_CLAMPED, DistanceModel::ExponentClamped),
        (AL_ATTENUATION_TABLE_EXT, DistanceModel::Table),
    ],
);

pub(super) const RESAMPLERS: Choices<Resampler> = Choices(
    "the index of a resampler",
    &[(0, Resampler::Nearest), (1, Resampler::Linear), (2, Resampler::Cubic), (3, Resampler::Sinc)],
);

/// The names that programs know, and look for.
fn resampler_name(resampler: Resampler) -> &'static str {
    match resampler {
        Resampler::Nearest => "Nearest",
        Resampler::Linear => "Linear",
        Resampler::Sinc => "23rd order Sinc",
        _ => "Cubic Spline",
    }
}

fn number(context: &Context, param: i32) -> Result<f64> {
    context.read(|ContextView { acoustics, deferred, .. }| {
        Ok(match param {
            AL_DOPPLER_FACTOR => acoustics.doppler_factor.into(),
            AL_DOPPLER_VELOCITY => acoustics.doppler_velocity.into(),
            AL_SPEED_OF_SOUND => acoustics.speed_of_sound.into(),
            AL_DISTANCE_MODEL => DISTANCE_MODELS.token(acoustics.distance_model).into(),
            AL_DEFERRED_UPDATES_SOFT => deferred.into(),
            AL_GAIN_LIMIT_SOFT => MAX_GAIN.into(),
            AL_NUM_RESAMPLERS_SOFT => RESAMPLERS.1.len() as f64,
            AL_DEFAULT_RESAMPLER_SOFT => RESAMPLERS.token(Resampler::default()).into(),
            AL_ATTENUATION_TABLE_SIZE_EXT => {
                acoustics.table.as_ref().map_or(0, |table| table.gains().len()) as f64
            }
            _ => return unknown(AL_INVALID_ENUM, "a number of the context", param),
        })
    })
}

fn put<T: Copy>(context: &Context, param: i32, out: Out<T>, convert: fn(f64) -> T) -> Result<()> {
    out.check()?;
    number(context, param).map(|value| out.set(0, convert(value)))
}

fn put_table(context: &Context, out: Out<f32>) -> Result<()> {
    if let Some(table) = context.read(|it| Ok(it.acoustics.table.clone()))? {
        out.check()?;
        out.fill(table.gains().iter().copied());
    }
    Ok(())
}

fn check_capability(capability: i32) -> Result<()> {
    match capability {
        AL_SOURCE_DISTANCE_MODEL => Ok(()),
        _ => unknown(AL_INVALID_VALUE, "a capability", capability),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetError() -> i32 {
    handles::current().map_or(AL_INVALID_OPERATION, |context| context.take_error())
}

#[unsafe(no_mangle)]
pub extern "C" fn alEnable(capability: i32) {
    al("alEnable", |context| {
        check_capability(capability)?;
        context.set(ContextSetting::SourceDistanceModels(true))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alDisable(capability: i32) {
    al("alDisable", |context| {
        check_capability(capability)?;
        context.set(ContextSetting::SourceDistanceModels(false))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alIsEnabled(capability: i32) -> bool {
    al("alIsEnabled", |context| {
        check_capability(capability)?;
        context.read(|it| Ok(it.acoustics.source_distance_models))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetBoolean(param: i32) -> bool {
    al("alGetBoolean", |context| number(context, param)) != 0.0
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetInteger(param: i32) -> i32 {
    al("alGetInteger", |context| number(context, param)) as i32
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetFloat(param: i32) -> f32 {
    al("alGetFloat", |context| number(context, param)) as f32
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetDouble(param: i32) -> f64 {
    al("alGetDouble", |context| number(context, param))
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetBooleanv(param: i32, values: Out<bool>) {
    al("alGetBooleanv", |context| put(context, param, values, |value| value != 0.0))
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetIntegerv(param: i32, values: Out<i32>) {
    al("alGetIntegerv", |context| put(context, param, values, |value| value as i32))
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetFloatv(param: i32, values: Out<f32>) {
    al("alGetFloatv", |context| match param {
        AL_ATTENUATION_TABLE_EXT => put_table(context, values),
        _ => put(context, param, values, |value| value as f32),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetDoublev(param: i32, values: Out<f64>) {
    al("alGetDoublev", |context| put(context, param, values, |value| value))
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetString(param: i32) -> Text {
    al("alGetString", |_| match (param, describe(param)) {
        (AL_VENDOR | AL_RENDERER, _) => Ok(Text::keep("aloud")),
        (AL_VERSION, _) => Ok(Text::keep(concat!("1.1 aloud ", env!("CARGO_PKG_VERSION")))),
        (AL_EXTENSIONS, _) => Ok(Text::keep(&AL_EXTENSION_NAMES.join(" "))),
        (_, Some((_, error))) => Ok(Text::keep(error)),
        (_, None) => unknown(AL_INVALID_VALUE, "a string", param),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetStringiSOFT(param: i32, index: i32) -> Text {
    al("alGetStringiSOFT", |_| match param {
        AL_RESAMPLER_NAME_SOFT => Ok(Text::keep(resampler_name(RESAMPLERS.meaning(index)?))),
        _ => unknown(AL_INVALID_VALUE, "a list of strings", param),
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alIsExtensionPresent(name: Text) -> bool {
    al("alIsExtensionPresent", |_| Ok(names::has(AL_EXTENSION_NAMES, &name.required()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetProcAddress(name: Text) -> Address {
    name.read().map(|name| names::function(&name)).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetEnumValue(name: Text) -> i32 {
    name.read().map_or(0, |name| names::token(&name))
}

#[unsafe(no_mangle)]
pub extern "C" fn alDopplerFactor(value: f32) {
    al("alDopplerFactor", |context| context.set(ContextSetting::DopplerFactor(value)))
}

#[unsafe(no_mangle)]
pub extern "C" fn alDopplerVelocity(value: f32) {
    al("alDopplerVelocity", |context| context.set(ContextSetting::DopplerVelocity(value)))
}

#[unsafe(no_mangle)]
pub extern "C" fn alSpeedOfSound(value: f32) {
    al("alSpeedOfSound", |context| context.set(ContextSetting::SpeedOfSound(value)))
}

#[unsafe(no_mangle)]
pub extern "C" fn alDistanceModel(model: i32) {
    al("alDistanceModel", |context| {
        context.set(ContextSetting::DistanceModel(DISTANCE_MODELS.meaning(model)?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alAttenuationTableEXT(target: i32, size: i32, table: In<f32>) {
    al("alAttenuationTableEXT", |context| {
        if target != AL_ATTENUATION_TABLE_EXT {
            return unknown(AL_INVALID_ENUM, "AL_ATTENUATION_TABLE_EXT", target);
        }
        if size == 0 {
            return context.set(ContextSetting::Table(None));
        }
        AttenuationTable::check_size(pointer::count(size)?)?;
        context.set(ContextSetting::Table(Some(AttenuationTable::new(table.list(size)?)?)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alDeferUpdatesSOFT() {
    al("alDeferUpdatesSOFT", |context| context.defer(Deferral::Properties))
}

#[unsafe(no_mangle)]
pub extern "C" fn alProcessUpdatesSOFT() {
    al("alProcessUpdatesSOFT", |context| context.defer(Deferral::Off))
}

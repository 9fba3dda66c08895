//! A context's own state: errors, strings, the distance model and its table, Doppler and deferral.

use std::sync::atomic::Ordering::Relaxed;

use aloud::{
    AttenuationTable, DistanceModel, Resampler,
    limits::MAX_GAIN,
    raw::{ContextSetting, ContextView, Deferral},
};

use crate::{
    Address, In, Out, Text,
    config::config,
    context::{Call, Context, al},
    error::{Result, describe, unknown},
    names, pointer,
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
    if let Some(number) = context.debug.number(param) {
        return Ok(number as f64);
    }
    context.read(|ContextView { acoustics, deferred, .. }| {
        Ok(match param {
            AL_DOPPLER_FACTOR => acoustics.doppler_factor.into(),
            AL_DOPPLER_VELOCITY => acoustics.doppler_velocity.into(),
            AL_SPEED_OF_SOUND => acoustics.speed_of_sound.into(),
            AL_DISTANCE_MODEL => DISTANCE_MODELS.token(acoustics.distance_model).into(),
            AL_DEFERRED_UPDATES_SOFT => deferred.into(),
            AL_GAIN_LIMIT_SOFT => MAX_GAIN.into(),
            AL_NUM_RESAMPLERS_SOFT => RESAMPLERS.1.len() as f64,
            AL_DEFAULT_RESAMPLER_SOFT => RESAMPLERS.token(config().resampler).into(),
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

fn set_capability(context: &Context, capability: i32, enabled: bool) -> Result<()> {
    match capability {
        AL_SOURCE_DISTANCE_MODEL => context.set(ContextSetting::SourceDistanceModels(enabled)),
        AL_STOP_SOURCES_ON_DISCONNECT_SOFT => {
            context.set(ContextSetting::HoldsOnDisconnect(!enabled))
        }
        AL_DEBUG_OUTPUT_EXT => {
            context.debug.enabled.store(enabled, Relaxed);
            Ok(())
        }
        _ => unknown(AL_INVALID_VALUE, "a capability", capability),
    }
}

#[inline(always)]
pub(crate) fn alGetError(call: Call) -> i32 {
    match call.context() {
        Some(context) => context.take_error(),
        None if crate::process::is_ending() => AL_NO_ERROR,
        None => AL_INVALID_OPERATION,
    }
}

pub(crate) fn alEnable(call: Call, capability: i32) {
    al(call, |context| set_capability(context, capability, true))
}

pub(crate) fn alDisable(call: Call, capability: i32) {
    al(call, |context| set_capability(context, capability, false))
}

pub(crate) fn alIsEnabled(call: Call, capability: i32) -> bool {
    al(call, |context| match capability {
        AL_SOURCE_DISTANCE_MODEL => context.read(|it| Ok(it.acoustics.source_distance_models)),
        AL_STOP_SOURCES_ON_DISCONNECT_SOFT => {
            context.read(|it| Ok(!it.acoustics.holds_on_disconnect))
        }
        AL_DEBUG_OUTPUT_EXT => Ok(context.debug.enabled.load(Relaxed)),
        _ => unknown(AL_INVALID_VALUE, "a capability", capability),
    })
}

pub(crate) fn alGetBoolean(call: Call, param: i32) -> bool {
    al(call, |context| number(context, param)) != 0.0
}

pub(crate) fn alGetInteger(call: Call, param: i32) -> i32 {
    al(call, |context| number(context, param)) as i32
}

pub(crate) fn alGetFloat(call: Call, param: i32) -> f32 {
    al(call, |context| number(context, param)) as f32
}

pub(crate) fn alGetDouble(call: Call, param: i32) -> f64 {
    al(call, |context| number(context, param))
}

pub(crate) fn alGetBooleanv(call: Call, param: i32, values: Out<bool>) {
    al(call, |context| put(context, param, values, |value| value != 0.0))
}

pub(crate) fn alGetIntegerv(call: Call, param: i32, values: Out<i32>) {
    al(call, |context| put(context, param, values, |value| value as i32))
}

pub(crate) fn alGetFloatv(call: Call, param: i32, values: Out<f32>) {
    al(call, |context| match param {
        AL_ATTENUATION_TABLE_EXT => put_table(context, values),
        _ => put(context, param, values, |value| value as f32),
    })
}

pub(crate) fn alGetDoublev(call: Call, param: i32, values: Out<f64>) {
    al(call, |context| put(context, param, values, |value| value))
}

pub(crate) fn alGetString(call: Call, param: i32) -> Text {
    al(call, |_| match (param, describe(param)) {
        (AL_VENDOR | AL_RENDERER, _) => Ok(Text::keep("aloud")),
        (AL_VERSION, _) => Ok(Text::keep(names::VERSION)),
        (AL_EXTENSIONS, _) => Ok(Text::keep(&names::al_extensions().join(" "))),
        (_, Some((_, error))) => Ok(Text::keep(error)),
        (_, None) => unknown(AL_INVALID_VALUE, "a string", param),
    })
}

pub(crate) fn alGetStringiSOFT(call: Call, param: i32, index: i32) -> Text {
    al(call, |_| match param {
        AL_RESAMPLER_NAME_SOFT => Ok(Text::keep(resampler_name(RESAMPLERS.meaning(index)?))),
        _ => unknown(AL_INVALID_VALUE, "a list of strings", param),
    })
}

pub(crate) fn alIsExtensionPresent(call: Call, name: Text) -> bool {
    al(call, |_| Ok(names::has(&names::al_extensions(), &name.required()?)))
}

pub(crate) fn alGetProcAddress(_: Call, name: Text) -> Address {
    name.read().map(|name| names::function(&name)).unwrap_or_default()
}

pub(crate) fn alGetEnumValue(_: Call, name: Text) -> i32 {
    name.read().map_or(0, |name| names::token(&name))
}

pub(crate) fn alDopplerFactor(call: Call, value: f32) {
    al(call, |context| context.set(ContextSetting::DopplerFactor(value)))
}

pub(crate) fn alDopplerVelocity(call: Call, value: f32) {
    al(call, |context| {
        let (kind, severity) =
            (AL_DEBUG_TYPE_DEPRECATED_BEHAVIOR_EXT, AL_DEBUG_SEVERITY_MEDIUM_EXT);
        if context.debug.is_debug_context {
            context.debug.report(kind, severity, 0, "alSpeedOfSound replaces alDopplerVelocity");
        }
        context.set(ContextSetting::DopplerVelocity(value))
    })
}

pub(crate) fn alSpeedOfSound(call: Call, value: f32) {
    al(call, |context| context.set(ContextSetting::SpeedOfSound(value)))
}

pub(crate) fn alDistanceModel(call: Call, model: i32) {
    al(call, |context| context.set(ContextSetting::DistanceModel(DISTANCE_MODELS.meaning(model)?)))
}

pub(crate) fn alAttenuationTableEXT(call: Call, target: i32, size: i32, table: In<f32>) {
    al(call, |context| {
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

pub(crate) fn alDeferUpdatesSOFT(call: Call) {
    al(call, |context| context.defer(Deferral::Properties))
}

pub(crate) fn alProcessUpdatesSOFT(call: Call) {
    al(call, |context| context.defer(Deferral::Off))
}

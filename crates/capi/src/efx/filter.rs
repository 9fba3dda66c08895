//! Filter objects.

use aloud::Filter;

use super::objects::{Object, Objects};
use crate::{
    In, Out,
    context::al,
    error::{Result, unknown},
    tokens::*,
    values::{Given, Number, Wanted, only_as},
};

pub(crate) type Filters = Objects<FilterObject>;

#[derive(Clone, Copy, Default)]
pub(crate) struct FilterObject {
    kind: i32,
    filter: Filter,
}

impl Object for FilterObject {
    const NOUN: &str = "filter";
}

impl Filters {
    pub fn for_source(&self, name: u32) -> Result<Filter> {
        self.copy(name).map(|object| object.filter)
    }
}

impl FilterObject {
    fn gain<T: Number>(&mut self, param: i32) -> Result<&mut f32> {
        let gain =
            match (self.kind, param) {
                (AL_FILTER_LOWPASS, AL_LOWPASS_GAIN)
                | (AL_FILTER_HIGHPASS, AL_HIGHPASS_GAIN)
                | (AL_FILTER_BANDPASS, AL_BANDPASS_GAIN) => &mut self.filter.gain,
                (AL_FILTER_LOWPASS, AL_LOWPASS_GAINHF)
                | (AL_FILTER_BANDPASS, AL_BANDPASS_GAINHF) => &mut self.filter.gain_hf,
                (AL_FILTER_HIGHPASS, AL_HIGHPASS_GAINLF)
                | (AL_FILTER_BANDPASS, AL_BANDPASS_GAINLF) => &mut self.filter.gain_lf,
                _ => return unknown(AL_INVALID_ENUM, "a property of this type of filter", param),
            };
        only_as(!T::IS_INTEGER, "a float").map(|()| gain)
    }

    fn set<G: Given>(&mut self, param: i32, given: G) -> Result<()> {
        if param == AL_FILTER_TYPE {
            *self = match given.integer()? {
                kind @ AL_FILTER_NULL..=AL_FILTER_BANDPASS => Self { kind, filter: Filter::NONE },
                kind => return unknown(AL_INVALID_VALUE, "a type of filter", kind),
            };
            return Ok(());
        }
        let mut changed = *self;
        let gain = changed.gain::<G::Number>(param)?;
        *gain = given.float()?;
        self.filter = changed.filter.checked()?;
        Ok(())
    }
}

fn set(function: &str, filter: u32, param: i32, given: impl Given) {
    al(function, |context| context.playback.filters.with(filter, |it| it.set(param, given)))
}

fn get<W: Wanted>(function: &str, filter: u32, param: i32, out: W) {
    al(function, |context| {
        context.playback.filters.with(filter, |filter| match param {
            AL_FILTER_TYPE => out.integer(filter.kind),
            _ => out.float(*filter.gain::<W::Number>(param)?),
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alGenFilters(count: i32, filters: Out<u32>) {
    al("alGenFilters", |context| context.playback.filters.generate(count, filters))
}

#[unsafe(no_mangle)]
pub extern "C" fn alDeleteFilters(count: i32, filters: In<u32>) {
    al("alDeleteFilters", |context| context.playback.filters.delete(count, filters))
}

#[unsafe(no_mangle)]
pub extern "C" fn alIsFilter(filter: u32) -> bool {
    al("alIsFilter", |context| Ok(context.playback.filters.exists(filter)))
}

#[unsafe(no_mangle)]
pub extern "C" fn alFilterf(filter: u32, param: i32, value: f32) {
    set("alFilterf", filter, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alFilterfv(filter: u32, param: i32, values: In<f32>) {
    set("alFilterfv", filter, param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alFilteri(filter: u32, param: i32, value: i32) {
    set("alFilteri", filter, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alFilteriv(filter: u32, param: i32, values: In<i32>) {
    set("alFilteriv", filter, param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetFilterf(filter: u32, param: i32, value: Out<f32>) {
    get("alGetFilterf", filter, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetFilterfv(filter: u32, param: i32, values: Out<f32>) {
    get("alGetFilterfv", filter, param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetFilteri(filter: u32, param: i32, value: Out<i32>) {
    get("alGetFilteri", filter, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetFilteriv(filter: u32, param: i32, values: Out<i32>) {
    get("alGetFilteriv", filter, param, values)
}

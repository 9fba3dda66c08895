//! Filter objects.

use aloud::Filter;

use super::objects::{Object, Objects};
use crate::{
    In, Out,
    context::{Call, al},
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

fn set(call: Call, filter: u32, param: i32, given: impl Given) {
    al(call, |context| context.playback.filters.with(filter, |it| it.set(param, given)))
}

fn get<W: Wanted>(call: Call, filter: u32, param: i32, out: W) {
    al(call, |context| {
        context.playback.filters.with(filter, |filter| match param {
            AL_FILTER_TYPE => out.integer(filter.kind),
            _ => out.float(*filter.gain::<W::Number>(param)?),
        })
    })
}

pub(crate) fn alGenFilters(call: Call, count: i32, filters: Out<u32>) {
    al(call, |context| context.playback.filters.generate(count, filters))
}

pub(crate) fn alDeleteFilters(call: Call, count: i32, filters: In<u32>) {
    al(call, |context| {
        let filters = filters.list(count)?;
        context.playback.filters.delete(filters)?;
        context.playback.labels.remove(AL_FILTER_EXT, filters.iter().copied());
        Ok(())
    })
}

pub(crate) fn alIsFilter(call: Call, filter: u32) -> bool {
    al(call, |context| Ok(context.playback.filters.exists(filter)))
}

pub(crate) fn alFilterf(call: Call, filter: u32, param: i32, value: f32) {
    set(call, filter, param, [value])
}

pub(crate) fn alFilterfv(call: Call, filter: u32, param: i32, values: In<f32>) {
    set(call, filter, param, values)
}

pub(crate) fn alFilteri(call: Call, filter: u32, param: i32, value: i32) {
    set(call, filter, param, [value])
}

pub(crate) fn alFilteriv(call: Call, filter: u32, param: i32, values: In<i32>) {
    set(call, filter, param, values)
}

pub(crate) fn alGetFilterf(call: Call, filter: u32, param: i32, value: Out<f32>) {
    get(call, filter, param, [value])
}

pub(crate) fn alGetFilterfv(call: Call, filter: u32, param: i32, values: Out<f32>) {
    get(call, filter, param, values)
}

pub(crate) fn alGetFilteri(call: Call, filter: u32, param: i32, value: Out<i32>) {
    get(call, filter, param, [value])
}

pub(crate) fn alGetFilteriv(call: Call, filter: u32, param: i32, values: Out<i32>) {
    get(call, filter, param, values)
}

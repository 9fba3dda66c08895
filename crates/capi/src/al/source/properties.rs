//! The C forms of the properties in core's table.

use aloud::{
    DistanceModel, Resampler, Routing, Spatialize,
    raw::{Params, SourceSetting, source_properties},
};

use super::{ROUTINGS, SPATIALIZE};
use crate::{
    al::state::{DISTANCE_MODELS, RESAMPLERS},
    error::{Result, unknown},
    tokens::*,
    values::{Given, Number, Wanted, only_as},
};

macro_rules! accessors {
    ($($_section:ident { $($_tag:literal $variant:ident {
        $field:ident: $_type:ty = $_default:expr,
        $(al: $token:ident,)?
        rust: $_setter:ident / $_getter:ident,
        $(range: $_range:ident as $_what:literal,)?
    })* })*) => {
        /// The change that a setter asks for, if `param` is in the table.
        #[inline(always)]
        pub(super) fn setting(param: i32, given: impl Given) -> Result<SourceSetting> {
            match param {
                $($($($token => CValue::read(given).map(SourceSetting::$variant),)?)*)*
                _ => unknown(AL_INVALID_ENUM, "a property of a source", param),
            }
        }

        /// Answers a getter, if `param` is in the table.
        #[inline(always)]
        pub(super) fn get(params: &Params, param: i32, out: impl Wanted) -> Result<()> {
            match param {
                $($($($token => params.$field().write(out),)?)*)*
                _ => unknown(AL_INVALID_ENUM, "a readable property of a source", param),
            }
        }
    };
}
source_properties!(accessors);

/// How a property's type passes through the setters and getters.
trait CValue: Sized {
    fn read<G: Given>(given: G) -> Result<Self>;
    fn write<W: Wanted>(self, out: W) -> Result<()>;
}

macro_rules! c_values {
    ($($type:ty: |$given:ident| $read:expr, |$value:ident, $out:ident| $write:expr;)+) => {$(
        impl CValue for $type {
            #[inline(always)]
            fn read<G: Given>($given: G) -> Result<Self> {
                $read
            }

            #[inline(always)]
            fn write<W: Wanted>(self, $out: W) -> Result<()> {
                let $value = self;
                $write
            }
        }
    )+};
}

c_values! {
    f32: |given| given.float(), |value, out| out.float(value);
    [f32; 3]: |given| given.floats(), |value, out| out.floats(value);
    [f32; 2]:
        |given| only_as(!G::Number::IS_INTEGER, "floats").and_then(|()| given.floats()),
        |value, out| only_as(!W::Number::IS_INTEGER, "floats").and_then(|()| out.floats(value));
    bool: |given| given.switch(), |value, out| out.integer(value);
    DistanceModel:
        |given| DISTANCE_MODELS.meaning(given.integer()?),
        |value, out| out.integer(DISTANCE_MODELS.token(value));
    Resampler:
        |given| RESAMPLERS.meaning(given.integer()?),
        |value, out| out.integer(RESAMPLERS.token(value));
    Routing:
        |given| ROUTINGS.meaning(given.integer()?),
        |value, out| out.integer(ROUTINGS.token(value));
    Spatialize:
        |given| SPATIALIZE.meaning(given.integer()?),
        |value, out| out.integer(SPATIALIZE.token(value));
}

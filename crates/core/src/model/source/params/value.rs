//! What the table needs of a property's type: a check, and a form that is common to all types.

use aloud_dsp::Resampler;

use super::{Routing, Spatialize, Underrun};
use crate::{DistanceModel, Filter, Result, model::range::Range};

/// The value of any property. Floats are compared by their bits.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum PropertyValue {
    /// The first so many floats. These are the continuous properties.
    Floats([f32; 3], u8),
    /// A number, a switch, or the number of a choice.
    Integer(i32),
}

impl PropertyValue {
    /// None if there are too many.
    #[inline(always)]
    pub fn of_floats(floats: &[f32]) -> Option<Self> {
        let mut all = [0.0; 3];
        all.get_mut(..floats.len())?.copy_from_slice(floats);
        Some(Self::Floats(all, floats.len() as u8))
    }

    #[inline(always)]
    pub fn floats(&self) -> Option<&[f32]> {
        match self {
            Self::Floats(all, count) => all.get(..usize::from(*count)),
            Self::Integer(_) => None,
        }
    }

    fn integer(self) -> Option<i32> {
        if let Self::Integer(integer) = self { Some(integer) } else { None }
    }
}

impl PartialEq for PropertyValue {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Floats(a, a_count), Self::Floats(b, b_count)) => {
                let differing = |at: usize| a[at].to_bits() ^ b[at].to_bits();
                a_count == b_count && differing(0) | differing(1) | differing(2) == 0
            }
            (Self::Integer(a), Self::Integer(b)) => a == b,
            _ => false,
        }
    }
}

/// A type that a row of the table can have.
#[doc(hidden)]
pub trait PropertyType: Copy {
    fn to_value(self) -> PropertyValue;

    /// None if `value` is of another type.
    fn from_value(value: PropertyValue) -> Option<Self>;
}

/// A type whose row must give a range.
pub(super) trait Ranged: Sized {
    fn within(self, range: Range, what: &'static str) -> Result<Self>;
}

/// A type that has no wrong values. A [`Filter`] needs no range either, as it checks itself.
pub(super) trait Unranged: Sized {
    #[inline(always)]
    fn checked(self) -> Result<Self> {
        Ok(self)
    }
}

impl Ranged for f32 {
    #[inline(always)]
    fn within(self, range: Range, what: &'static str) -> Result<Self> {
        range.check(what, self)
    }
}

impl<const N: usize> Ranged for [f32; N] {
    #[inline(always)]
    fn within(self, range: Range, what: &'static str) -> Result<Self> {
        range.check_all(what, self)
    }
}

impl Ranged for Option<f32> {
    fn within(self, range: Range, what: &'static str) -> Result<Self> {
        self.map(|value| range.check(what, value)).transpose()
    }
}

impl<const N: usize> PropertyType for [f32; N] {
    #[inline(always)]
    fn to_value(self) -> PropertyValue {
        let mut all = [0.0; 3];
        const { assert!(N <= 3) };
        all[..N].copy_from_slice(&self);
        PropertyValue::Floats(all, N as u8)
    }

    fn from_value(value: PropertyValue) -> Option<Self> {
        value.floats()?.try_into().ok()
    }
}

impl PropertyType for f32 {
    #[inline(always)]
    fn to_value(self) -> PropertyValue {
        [self].to_value()
    }

    fn from_value(value: PropertyValue) -> Option<Self> {
        <[f32; 1]>::from_value(value).map(|[value]| value)
    }
}

/// Its default must be `None`, which recordings store by leaving it out.
impl PropertyType for Option<f32> {
    fn to_value(self) -> PropertyValue {
        self.map_or([].to_value(), f32::to_value)
    }

    fn from_value(value: PropertyValue) -> Option<Self> {
        if value.floats()?.is_empty() { Some(None) } else { f32::from_value(value).map(Some) }
    }
}

impl PropertyType for Filter {
    fn to_value(self) -> PropertyValue {
        [self.gain, self.gain_lf, self.gain_hf].to_value()
    }

    fn from_value(value: PropertyValue) -> Option<Self> {
        <[f32; 3]>::from_value(value).map(|[gain, gain_lf, gain_hf]| Self {
            gain,
            gain_lf,
            gain_hf,
        })
    }
}

impl Unranged for i32 {}

impl PropertyType for i32 {
    #[inline(always)]
    fn to_value(self) -> PropertyValue {
        PropertyValue::Integer(self)
    }

    fn from_value(value: PropertyValue) -> Option<Self> {
        value.integer()
    }
}

/// Numbers the values of each type. Recordings hold these numbers, so they never change.
macro_rules! choices {
    ($($type:ident { $($choice:ident = $number:literal),+ } $(else $other:tt)?;)+) => {$(
        impl Unranged for $type {}

        impl PropertyType for $type {
            #[inline(always)]
            fn to_value(self) -> PropertyValue {
                PropertyValue::Integer(match self {
                    $(Self::$choice => $number,)+
                    $($other => unreachable!("{self:?} has no number"),)?
                })
            }

            fn from_value(value: PropertyValue) -> Option<Self> {
                match value.integer()? {
                    $($number => Some(Self::$choice),)+
                    _ => None,
                }
            }
        }
    )+};
}

choices! {
    Spatialize { Auto = 0, Always = 1, Never = 2 };
    Routing { Virtual = 0, Direct = 1, DirectOnly = 2 };
    Underrun { Stop = 0, Wait = 1 };
    DistanceModel {
        None = 0, Inverse = 1, InverseClamped = 2, Linear = 3, LinearClamped = 4, Exponent = 5,
        ExponentClamped = 6, Table = 7
    };
    // It is another crate's, so the compiler cannot tell that this list is whole.
    Resampler { Nearest = 0, Linear = 1, Cubic = 2, Sinc = 3 } else _;
}

impl Unranged for bool {}

impl PropertyType for bool {
    #[inline(always)]
    fn to_value(self) -> PropertyValue {
        PropertyValue::Integer(self.into())
    }

    fn from_value(value: PropertyValue) -> Option<Self> {
        value.integer().filter(|it| matches!(it, 0 | 1)).map(|it| it == 1)
    }
}

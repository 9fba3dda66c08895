//! The forms of setters and getters: one value, three or a vector, in any of four types.

// The compiler inlines it, as it does not inline an array's `map`.
use std::array::from_fn;

use crate::{
    AL_INVALID_ENUM, AL_INVALID_VALUE, In, Out,
    error::{Result, refuse},
};

/// A type that properties are set and read in. Conversions truncate and saturate.
pub(crate) trait Number: Copy {
    const IS_INTEGER: bool;

    fn from_real(value: f64) -> Self;
    fn from_whole(value: i64) -> Self;
    fn real(self) -> f64;
    fn whole(self) -> i64;
}

macro_rules! number {
    ($type:ty, integer: $integer:literal, $from_whole:expr) => {
        impl Number for $type {
            const IS_INTEGER: bool = $integer;

            #[inline(always)]
            fn from_real(value: f64) -> Self {
                value as _
            }

            #[inline(always)]
            fn from_whole(value: i64) -> Self {
                $from_whole(value) as _
            }

            #[inline(always)]
            fn real(self) -> f64 {
                self as _
            }

            #[inline(always)]
            fn whole(self) -> i64 {
                self as _
            }
        }
    };
}
number!(f32, integer: false, i64::from);
number!(f64, integer: false, i64::from);
number!(i32, integer: true, |value: i64| value.clamp(i32::MIN.into(), i32::MAX.into()));
number!(i64, integer: true, i64::from);

/// Refuses a function whose type the property does not come in.
#[inline(always)]
pub(crate) fn only_as(fits: bool, types: &str) -> Result<()> {
    if fits { Ok(()) } else { refuse!(AL_INVALID_ENUM, "the property only comes as {types}") }
}

#[cold]
fn wrong_count<T>(has: usize, given: usize) -> Result<T> {
    refuse!(AL_INVALID_ENUM, "the property has {has} values, but this function is for {given}")
}

/// What a setter was passed.
pub(crate) trait Given: Copy {
    type Number: Number;

    fn take<const N: usize>(self) -> Result<[Self::Number; N]>;

    #[inline(always)]
    fn floats<const N: usize>(self) -> Result<[f32; N]> {
        let values = self.take::<N>()?;
        Ok(from_fn(|index| values[index].real() as f32))
    }

    /// The same, where a result that held them would pass them through memory and stall the call.
    #[inline(always)]
    fn floats_in<const N: usize>(self, floats: &mut [f32; N]) -> Result<&[f32; N]> {
        *floats = self.floats()?;
        Ok(floats)
    }

    #[inline(always)]
    fn float(self) -> Result<f32> {
        self.floats().map(|[value]| value)
    }

    #[inline(always)]
    fn double(self) -> Result<f64> {
        self.take().map(|[value]| value.real())
    }

    /// The values of a property that floats cannot set. Names may use all 32 bits.
    #[inline(always)]
    fn integers<const N: usize>(self) -> Result<[i32; N]> {
        only_as(Self::Number::IS_INTEGER, "integers")?;
        let values = self.take::<N>()?;
        match values
            .iter()
            .map(|it| it.whole())
            .find(|&it| it < i32::MIN.into() || it > u32::MAX.into())
        {
            Some(value) => refuse!(AL_INVALID_VALUE, "{value} does not fit in 32 bits"),
            None => Ok(from_fn(|index| values[index].whole() as i32)),
        }
    }

    #[inline(always)]
    fn integer(self) -> Result<i32> {
        self.integers().map(|[value]| value)
    }

    #[inline(always)]
    fn switch(self) -> Result<bool> {
        match self.integer()? {
            0 => Ok(false),
            1 => Ok(true),
            value => refuse!(AL_INVALID_VALUE, "{value} is neither AL_TRUE nor AL_FALSE"),
        }
    }
}

impl<T: Number, const M: usize> Given for [T; M] {
    type Number = T;

    #[inline(always)]
    fn take<const N: usize>(self) -> Result<[T; N]> {
        if N == M { Ok(from_fn(|index| self[index])) } else { wrong_count(N, M) }
    }

    #[inline(always)]
    fn floats_in<const N: usize>(self, floats: &mut [f32; N]) -> Result<&[f32; N]> {
        if N != M {
            return wrong_count(N, M);
        }
        floats.iter_mut().zip(self).for_each(|(float, value)| *float = value.real() as f32);
        Ok(floats)
    }
}

impl<T: Number> Given for In<T> {
    type Number = T;

    #[inline(always)]
    fn take<const N: usize>(self) -> Result<[T; N]> {
        self.array()
    }
}

/// Where a getter's answer goes. A error writes nothing.
pub(crate) trait Wanted: Copy {
    type Number: Number;

    fn put<const N: usize>(self, values: [Self::Number; N]) -> Result<()>;

    #[inline(always)]
    fn floats<const N: usize>(self, values: [f32; N]) -> Result<()> {
        self.put::<N>(from_fn(|index| Number::from_real(values[index].into())))
    }

    #[inline(always)]
    fn float(self, value: impl Into<f64>) -> Result<()> {
        self.put([Number::from_real(value.into())])
    }

    /// A whole number that can be read in any type.
    #[inline(always)]
    fn whole(self, value: impl Into<i64>) -> Result<()> {
        self.put([Number::from_whole(value.into())])
    }

    /// A token, name, switch or count that cannot be read as a float.
    #[inline(always)]
    fn integer(self, value: impl Into<i64>) -> Result<()> {
        only_as(Self::Number::IS_INTEGER, "integers")?;
        self.whole(value)
    }
}

impl<T: Number, const M: usize> Wanted for [Out<T>; M] {
    type Number = T;

    #[inline(always)]
    fn put<const N: usize>(self, values: [T; N]) -> Result<()> {
        self.iter().try_for_each(|out| out.check())?;
        if N != M {
            return wrong_count(N, M);
        }
        for (out, &value) in self.iter().zip(&values) {
            out.set(0, value);
        }
        Ok(())
    }
}

impl<T: Number> Wanted for Out<T> {
    type Number = T;

    #[inline(always)]
    fn put<const N: usize>(self, values: [T; N]) -> Result<()> {
        self.check().map(|()| self.fill(values))
    }
}

/// The tokens of a property's choices, each with its meaning.
pub(crate) struct Choices<T: 'static>(pub &'static str, pub &'static [(i32, T)]);

impl<T: Copy + PartialEq> Choices<T> {
    pub fn meaning(&self, token: i32) -> Result<T> {
        match self.1.iter().find(|it| it.0 == token) {
            Some(choice) => Ok(choice.1),
            None => crate::error::unknown(AL_INVALID_VALUE, self.0, token),
        }
    }

    pub fn token(&self, meaning: T) -> i32 {
        self.1.iter().find(|it| it.1 == meaning).map_or(0, |choice| choice.0)
    }
}

//! An effect's settings as EFX sees them: numbered values, each with a range.

use super::{Carrier, Effect, Morph, Phoneme, ShiftDirection, Sweep};
pub use crate::error::{EffectError, Value};

/// The values that a parameter takes. Ranges include both ends.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Float { min: f32, max: f32 },
    Int { min: i32, max: i32 },
    Vector,
}

/// One row of an effect's table.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// EFX's number for it.
    pub id: i32,
    /// The field's name.
    pub name: &'static str,
    pub kind: Kind,
    pub(super) field: fn(&mut Effect) -> Option<&mut dyn Field>,
}

impl Parameter {
    pub(super) fn read(&self, effect: &Effect) -> Option<Value> {
        (self.field)(&mut { *effect }).map(|field| field.get())
    }

    pub(super) fn write(&self, effect: &mut Effect, value: Value) {
        if let Some(field) = (self.field)(effect) {
            field.set(value);
        }
    }

    pub(super) fn check(&self, value: Value) -> Result<(), EffectError> {
        let parameter = self.name;
        let within = |value: f32, min: f32, max: f32| {
            let error = EffectError::OutOfRange { parameter, value, min, max };
            if (min..=max).contains(&value) { Ok(()) } else { Err(error) }
        };
        let wrong_kind = |expected| Err(EffectError::WrongKind { parameter, expected, value });
        match (self.kind, value) {
            (Kind::Float { min, max }, Value::Float(value)) => within(value, min, max),
            (Kind::Int { min, max }, Value::Int(value)) => {
                within(value as f32, min as f32, max as f32)
            }
            (Kind::Vector, Value::Vector(value)) if value.iter().all(|x| x.is_finite()) => Ok(()),
            (Kind::Vector, Value::Vector(value)) => {
                Err(EffectError::NotFinite { parameter, value })
            }
            (Kind::Float { .. }, _) => wrong_kind("a float"),
            (Kind::Int { .. }, _) => wrong_kind("an integer"),
            (Kind::Vector, _) => wrong_kind("three floats"),
        }
    }
}

/// A typed setting that can pass as a [`Value`].
pub(super) trait Field {
    fn get(&self) -> Value;

    /// Takes a value that has passed its parameter's check.
    fn set(&mut self, value: Value);
}

macro_rules! plain_field {
    ($type:ty, $variant:ident) => {
        impl Field for $type {
            fn get(&self) -> Value {
                Value::$variant(*self)
            }

            fn set(&mut self, value: Value) {
                if let Value::$variant(value) = value {
                    *self = value;
                }
            }
        }
    };
}

/// The choices are numbered from 0, in the order given.
macro_rules! choice_field {
    ($type:ident: $($choice:expr),+) => {
        impl Field for $type {
            fn get(&self) -> Value {
                Value::Int([$($choice),+].iter().take_while(|&choice| choice != self).count() as i32)
            }

            fn set(&mut self, value: Value) {
                if let Value::Int(number) = value {
                    *self = [$($choice),+][number as usize];
                }
            }
        }
    };
}

plain_field!(f32, Float);
plain_field!(i32, Int);
plain_field!([f32; 3], Vector);
choice_field!(bool: false, true);
choice_field!(Sweep: Self::Sine, Self::Triangle);
choice_field!(Carrier: Self::Sine, Self::Sawtooth, Self::Square);
choice_field!(ShiftDirection: Self::Down, Self::Up, Self::Off);
choice_field!(Morph: Self::Sine, Self::Triangle, Self::Sawtooth);
choice_field!(Phoneme:
    Self::A, Self::E, Self::I, Self::O, Self::U, Self::Aa, Self::Ae, Self::Ah, Self::Ao, Self::Eh,
    Self::Er, Self::Ih, Self::Iy, Self::Uh, Self::Uw, Self::B, Self::D, Self::F, Self::G, Self::J,
    Self::K, Self::L, Self::M, Self::N, Self::P, Self::R, Self::S, Self::T, Self::V, Self::Z
);

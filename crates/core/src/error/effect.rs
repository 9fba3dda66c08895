//! The refusal of an effect's setting, and the value that it can name.

/// Why a setting of an effect was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EffectError {
    /// A number is outside its range, or NaN.
    #[error("the effect's {parameter} is {value}, but must be from {min} to {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// The field's name.
        parameter: &'static str,
        /// What was asked for.
        value: f32,
        /// The least that is allowed.
        min: f32,
        /// The most that is allowed.
        max: f32,
    },
    /// A vector holds an infinity or NaN.
    #[error("the effect's {parameter} is {value:?}, but must be finite")]
    #[non_exhaustive]
    NotFinite {
        /// The field's name.
        parameter: &'static str,
        /// What was asked for.
        value: [f32; 3],
    },
    #[doc(hidden)]
    #[error("this type of effect has no parameter {id:#x}")]
    UnknownParameter { id: i32 },
    #[doc(hidden)]
    #[error("the effect's {parameter} takes {expected}, not {value:?}")]
    WrongKind { parameter: &'static str, expected: &'static str, value: Value },
}

/// The value of a parameter. Switches and choices are integers.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Float(f32),
    Int(i32),
    Vector([f32; 3]),
}

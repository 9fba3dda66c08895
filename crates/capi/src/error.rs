//! Refusals: an error code for the program, and a sentence for the log and the debug output.

use std::{env, fmt, io::Write, sync::LazyLock};

use aloud::{Error, ErrorKind, raw::contain};

use crate::{process, tokens::*};

pub(crate) type Result<T, E = Refusal> = std::result::Result<T, E>;

/// Why a call did nothing. Boxed, so that results stay in registers.
pub(crate) struct Refusal(Box<(i32, String)>);

/// An `Err` with an error code and a formatted sentence.
macro_rules! refuse {
    ($code:expr, $($message:tt)+) => {
        Err($crate::error::Refusal::new($code, format_args!($($message)+)))
    };
}
pub(crate) use refuse;

impl Refusal {
    #[cold]
    pub fn new(code: i32, message: fmt::Arguments) -> Self {
        Self(Box::new((code, message.to_string())))
    }

    pub fn code(&self) -> i32 {
        self.0.0
    }

    pub fn message(&self) -> &str {
        &self.0.1
    }

    pub fn with_code(mut self, code: i32) -> Self {
        self.0.0 = code;
        self
    }
}

impl From<Error> for Refusal {
    #[cold]
    fn from(error: Error) -> Self {
        let code = match error.kind() {
            ErrorKind::InvalidName => AL_INVALID_NAME,
            ErrorKind::InvalidValue | ErrorKind::Device | ErrorKind::File => AL_INVALID_VALUE,
            ErrorKind::OutOfMemory => AL_OUT_OF_MEMORY,
            ErrorKind::InvalidOperation | ErrorKind::Panic | _ => AL_INVALID_OPERATION,
        };
        Self::new(code, format_args!("{error}"))
    }
}

/// An AL error code's name, and what `alGetString` calls it.
pub(crate) fn describe(code: i32) -> Option<(&'static str, &'static str)> {
    Some(match code {
        AL_NO_ERROR => ("AL_NO_ERROR", "No Error"),
        AL_INVALID_NAME => ("AL_INVALID_NAME", "Invalid Name"),
        AL_INVALID_ENUM => ("AL_INVALID_ENUM", "Invalid Enum"),
        AL_INVALID_VALUE => ("AL_INVALID_VALUE", "Invalid Value"),
        AL_INVALID_OPERATION => ("AL_INVALID_OPERATION", "Invalid Operation"),
        AL_OUT_OF_MEMORY => ("AL_OUT_OF_MEMORY", "Out of Memory"),
        AL_STACK_OVERFLOW_EXT => ("AL_STACK_OVERFLOW_EXT", "Stack Overflow"),
        AL_STACK_UNDERFLOW_EXT => ("AL_STACK_UNDERFLOW_EXT", "Stack Underflow"),
        _ => return None,
    })
}

/// Refuses a token that has no meaning as a `what`.
#[cold]
pub(crate) fn unknown<T>(code: i32, what: &str, token: i32) -> Result<T> {
    refuse!(code, "{token:#x} is not {what}")
}

/// Runs the body of an entry point, and keeps a panic from reaching C.
#[inline(always)]
pub(crate) fn guarded<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    contain("aloud", body)?
}

/// Whether `ALOUD_LOG` asks for warnings.
pub(crate) fn is_logging() -> bool {
    static LOGGING: LazyLock<bool> = LazyLock::new(|| {
        let level = env::var("ALOUD_LOG").unwrap_or_default();
        ["warn", "info", "debug", "trace"].iter().any(|it| it.eq_ignore_ascii_case(level.trim()))
    });
    *LOGGING
}

pub(crate) fn warn(message: fmt::Arguments) {
    if !process::is_ending() && is_logging() {
        // One write keeps the lines of two threads apart, and a closed stream is no reason to fail.
        let _ = std::io::stderr().write_all(format!("aloud: {message}\n").as_bytes());
    }
}

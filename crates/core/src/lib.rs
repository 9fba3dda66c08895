//! The OpenAL rules, actors and real-time renderer of [aloud](https://docs.rs/aloud).

pub mod effect;
mod format;
mod hrtf;

pub use format::{Channel, Format, Layout};
pub use hrtf::{Hrtf, HrtfError};

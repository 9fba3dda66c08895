//! The OpenAL rules, actors and real-time renderer of [aloud](https://docs.rs/aloud).

pub mod effect;
mod format;

pub use format::{Channel, Format, Layout};

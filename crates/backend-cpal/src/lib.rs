//! Real output and input devices for [aloud](https://docs.rs/aloud), which re-exports them.
//!
//! On Linux a PulseAudio or PipeWire server is used where one runs. Everything else, plain ALSA
//! too, is reached through cpal.

mod backend;
mod card;
mod port;
#[cfg(target_os = "linux")]
mod pulse;
mod stream;

pub use backend::CpalBackend;

/// What the `aloud` crate builds its inputs and lists on. It may change in any release.
#[doc(hidden)]
pub mod raw {
    pub use crate::{
        port::{Direction, Entry, Lister, Port, Target},
        stream::{Flow, Stream},
    };
}

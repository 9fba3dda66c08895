//! `libopenal.so.1`: OpenAL 1.1, ALC and their extensions, translated to calls on an aloud engine.
//!
//! The rules live in the engine. This crate finds the current context, converts tokens and
//! numbers, and turns errors into codes. The headers in `include/AL` are generated from the tables
//! in `functions` and `tokens`.
//!
//! Only that C interface is promised. The Rust items are public so that tests can call them, and
//! may change in any release. A Rust program wants the `aloud` crate.

#![expect(unsafe_code, reason = "exports symbols and follows the caller's pointers")]
#![doc(hidden)]

#[expect(non_snake_case, reason = "functions have their OpenAL names")]
mod al;
mod alc;
#[cfg(target_os = "android")]
mod android;
mod config;
mod context;
mod debug;
mod device;
#[expect(non_snake_case, reason = "functions have their OpenAL names")]
mod efx;
mod error;
mod event_callback;
mod float_traps;
mod functions;
mod handles;
mod names;
mod pointer;
mod process;
mod program_memory;
mod tokens;
mod values;

pub use al::{BufferCallback, EventCallback};
pub use alc::*;
pub use debug::DebugCallback;
pub use functions::*;
pub use handles::Handle;
pub use names::{AL_EXTENSION_NAMES, ALC_EXTENSION_NAMES};
pub use pointer::{Address, In, Out, Text};
pub use tokens::*;

//! A safe wrapper of the part of libpulse that is used.
//!
//! Each connection has a main loop of its own, which its owner's thread runs. So there is no second
//! thread and no lock to share, and callbacks run only within a call to [`Context::poll`].
#![allow(unsafe_code)]

mod context;
mod mainloop;
mod stream;
pub mod sys;

pub use self::{
    context::{Context, Operation, SERVER_TIMEOUT, ServerDevice, check_timeout},
    stream::{RawStream, StreamConfig},
};

//! The calls and the actors: everything that runs off the audio thread.

pub(crate) mod actor;
pub(crate) mod call_state;
mod driver;
pub(crate) mod engine;
mod spin_lock;
pub(crate) mod stream;

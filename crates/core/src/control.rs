//! The calls and the actors: everything that runs off the audio thread.

pub(crate) mod actor;
pub(crate) mod engine;

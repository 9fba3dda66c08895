//! OpenAL's objects and their rules, as plain data and functions with no threads or locks.

pub(crate) mod buffer;
pub(crate) mod bus;
pub(crate) mod context;
pub(crate) mod distance;
pub mod effect;
pub(crate) mod event;
pub(crate) mod filter;
pub(crate) mod range;
#[cfg(feature = "serde")]
mod serialize;
pub(crate) mod source;
pub(crate) mod time;
pub(crate) mod vector;

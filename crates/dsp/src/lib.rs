//! Signal processing on slices for [aloud](https://docs.rs/aloud). It knows nothing of OpenAL
//! or actors.
//!
//! This crate is a part of aloud's implementation: depend on `aloud` instead.

pub mod codec;
mod isa;

pub use isa::{Isa, UnknownIsa};

/// The most frames that one call to a kernel processes.
pub const BLOCK: usize = 512;

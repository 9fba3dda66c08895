//! 3D audio for games: OpenAL rebuilt in safe Rust.

#[allow(dead_code, unused_imports)]
mod decode;

pub use decode::{DecodeError, DecodeErrorKind};

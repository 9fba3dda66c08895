//! 3D audio for games: OpenAL rebuilt in safe Rust.

#[allow(dead_code, unused_imports)]
mod decode;
#[allow(dead_code)]
mod table_file;

pub use decode::{DecodeError, DecodeErrorKind};
pub use table_file::TableFileError;

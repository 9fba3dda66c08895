//! Null and capture backends for [aloud](https://docs.rs/aloud).

mod take;

pub use take::{Mismatch, Take, TakeFileError};

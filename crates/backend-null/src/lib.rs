//! Null and capture backends for [aloud](https://docs.rs/aloud), which re-exports them.
//!
//! Each is either stepped by hand, which makes the sound the same on every run, or paced in real
//! time as a sound card would be.

mod capture;
mod null;
mod sink;
mod take;
mod transport;
#[doc(hidden)]
pub mod wav;

pub use capture::{Capture, CaptureBackend, Tape};
pub use null::NullBackend;
pub use take::{Mismatch, Take, TakeFileError};
pub use transport::Stepper;

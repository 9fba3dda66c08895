//! Turns sound files and rodio sources into frames of one format.
//!
//! rodio ends early or skips without a word when a file is damaged, guesses some lengths, and
//! seeks only roughly. So a file is first surveyed, which checks its framing and counts its
//! frames, and rodio then decodes a view of it that holds nothing but the sound.

#[cfg(feature = "decode")]
mod bytes;
#[cfg(feature = "decode")]
mod codec;
mod error;
#[cfg(feature = "decode")]
mod file;
mod remix;
mod source;
#[cfg(feature = "decode")]
mod survey;
#[cfg(all(test, feature = "decode"))]
mod tests;

pub use error::{DecodeError, DecodeErrorKind};
#[cfg(feature = "decode")]
pub(crate) use file::{from_bytes, open};
pub(crate) use remix::mono;
pub(crate) use source::from_source;

use aloud_core::Format;
use std::time::Duration;

/// A finite or endless run of interleaved frames in one format.
pub(crate) trait Frames: Send {
    fn format(&self) -> Format;

    /// The whole length. For a file it is always known, and exact.
    fn duration(&self) -> Option<Duration>;

    /// Appends up to `frames` whole frames and says how many; 0 means the end.
    fn read(&mut self, frames: usize, out: &mut Vec<f32>) -> Result<usize, DecodeError>;

    /// Moves to a time from the start. In a file, a time past the end means the end.
    fn seek(&mut self, to: Duration) -> Result<(), DecodeError>;
}

//! Turns sound files and rodio sources into frames of one format.
//!
//! The libraries skip damage without a word, believe what headers state, and seek only roughly. So
//! a file is probed once: that finds its sound, counts its frames and measures what it has lost.
//! The libraries then read a view of the file that holds nothing but the sound.

#[cfg(feature = "decode")]
mod blocks;
#[cfg(feature = "decode")]
mod bytes;
#[cfg(feature = "decode")]
mod codec;
mod error;
#[cfg(feature = "decode")]
mod packets;
#[cfg(feature = "decode")]
mod probe;
#[cfg(feature = "decode")]
mod reader;
mod remix;
mod source;
#[cfg(feature = "decode")]
mod tags;
#[cfg(all(test, feature = "decode"))]
mod tests;

#[cfg(feature = "decode")]
pub(crate) use bytes::Bytes;
pub use error::{DecodeError, DecodeErrorKind};
#[cfg(feature = "decode")]
pub(crate) use reader::{Reader, SoundFile};
#[cfg(feature = "decode")]
pub(crate) use remix::Channels;
pub(crate) use remix::mono;
pub(crate) use source::from_source;

use aloud_core::Format;
use std::{ops::Range, time::Duration};

/// A finite or endless run of interleaved frames in one format.
pub(crate) trait Frames: Send {
    fn format(&self) -> Format;

    /// The whole length. For a file it is always known, and exact.
    fn duration(&self) -> Option<Duration>;

    /// The loop that the file's tags name.
    fn loop_tags(&self) -> Option<Range<u32>> {
        None
    }

    /// Appends up to `frames` whole frames and says how many; 0 means the end.
    fn read(&mut self, frames: usize, out: &mut Vec<f32>) -> Result<usize, DecodeError>;

    /// Moves to a time from the start. In a file, a time past the end means the end.
    fn seek(&mut self, to: Duration) -> Result<(), DecodeError>;
}

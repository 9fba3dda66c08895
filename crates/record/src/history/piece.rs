//! What a history held at one moment, on its way to a file.

use std::{
    io::{self, Write},
    sync::Arc,
};

use super::{blobs::Blob, window::Segment};
use crate::{
    file,
    schema::{End, Item},
    write_queue::WriteQueue,
};

/// It shares nearly all with its history, so it is quickly made, and is written under no lock.
pub(crate) struct Piece {
    pub(super) features: Vec<String>,
    pub(super) blobs: Vec<(u64, Blob)>,
    /// The first has a keyframe.
    pub(super) segments: Vec<Arc<Segment>>,
}

impl Piece {
    pub fn write_to(self, mut out: impl Write) -> io::Result<()> {
        let (mut queue, mut end) = (WriteQueue::default(), End::default());
        out.write_all(&file::header())?;
        self.features.into_iter().for_each(|name| queue.put(&Item::Feature(name)));
        for (number, blob) in &self.blobs {
            queue.put(&Item::BlobNumber(*number));
            match blob {
                Blob::Sound(samples) => queue.put_sound(samples),
                Blob::Bytes(bytes) => queue.put_blob(bytes),
            }
        }
        queue.write_to(&mut out)?;
        out.write_all(&self.segments[0].keyframe)?;
        for segment in &self.segments {
            out.write_all(&segment.records)?;
            end.errors_left_out += segment.left_out.errors_left_out;
            end.markers_left_out += segment.left_out.markers_left_out;
        }
        queue.put(&Item::End(end));
        queue.write_to(&mut out)?;
        out.flush()
    }
}

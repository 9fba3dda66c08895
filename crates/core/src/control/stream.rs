//! A stream's supplier, which decodes what its source asks for, off the audio thread.
//!
//! The source's actor decides where the stream plays from, loops and ends. All that the supplier
//! knows for itself is where its decoder stands.

use std::sync::{Arc, atomic::AtomicBool};

use parking_lot::Mutex;

use crate::{
    ContextId, Encoding, Format, Result, SourceId,
    error::contain,
    model::{
        buffer::{Content, Spec},
        source::{Chunk, Demand, StreamLink},
    },
};

/// Frames decoded at a time.
const CHUNK_FRAMES: usize = 8_192;

/// A sound that is decoded as it plays.
pub trait Decoder: Send {
    /// Its layout and rate, which never change.
    fn format(&self) -> Format;

    /// Its frames, if that is known.
    fn length(&self) -> Option<u64>;

    /// Appends up to `frames` interleaved frames, and says how many. 0 means the end.
    fn read(&mut self, frames: usize, out: &mut Vec<f32>) -> Result<usize>;

    /// Moves to a frame. A failure leaves it where it was.
    fn seek(&mut self, frame: u64) -> Result<()>;
}

pub(crate) struct Stream {
    pub context: ContextId,
    pub source: SourceId,
    pub link: Arc<StreamLink>,
    /// Held while decoding. In real time no call takes it.
    pub supplier: Mutex<Supplier>,
    pub has_thread: AtomicBool,
    /// Whether the end of the batch under way should wait for its first data.
    pub started_in_batch: AtomicBool,
}

pub(crate) struct Supplier {
    decoder: Box<dyn Decoder>,
    /// The frame that the decoder gives next.
    position: u64,
    samples: Vec<f32>,
}

impl Supplier {
    pub fn new(decoder: Box<dyn Decoder>) -> Self {
        Self { decoder, position: 0, samples: Vec::new() }
    }

    pub fn decode(&mut self, demand: &Demand) -> Chunk {
        if let Err(refusal) = self.move_to(demand) {
            return Chunk::CannotSeek(refusal);
        }
        match self.read(CHUNK_FRAMES) {
            Ok(Content::Samples(samples)) => Chunk::Samples(samples),
            Ok(_) => Chunk::End,
            Err(failure) => Chunk::Failed(failure),
        }
    }

    fn move_to(&mut self, &Demand { frame, may_skip, .. }: &Demand) -> Result<()> {
        if frame == self.position {
            return Ok(());
        }
        match contain("a sound's decoder", || self.decoder.seek(frame))? {
            Ok(()) => self.position = frame,
            Err(_) if may_skip && frame > self.position => {
                while let left @ 1.. = frame - self.position
                    && let Content::Samples(_) = self.read(left.min(CHUNK_FRAMES as u64) as usize)?
                {
                }
            }
            Err(refusal) => return Err(refusal),
        }
        Ok(())
    }

    fn read(&mut self, frames: usize) -> Result<Content> {
        self.samples.clear();
        let read = || self.decoder.read(frames, &mut self.samples);
        self.position += contain("a sound's decoder", read)?? as u64;
        let spec = Spec { format: self.decoder.format(), encoding: Encoding::F32 };
        Content::decode(spec, bytemuck::cast_slice(&self.samples))
    }
}

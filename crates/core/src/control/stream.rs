//! A stream's supplier, which decodes what its source asks for, off the audio thread.
//!
//! The source's actor decides where the stream plays from, loops and ends. All that the supplier
//! knows for itself is where its decoder stands.

use std::{
    ops::Range,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;

use crate::{
    ContextId, Encoding, Format, Result, SourceId,
    error::contain,
    model::{
        buffer::{Content, Samples, Spec},
        source::{Chunk, Demand, StreamLink, StreamedSound},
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

    /// The frames that a looping source repeats, if not all.
    fn loop_points(&self) -> Option<Range<u32>> {
        None
    }

    /// What recordings call it.
    fn name(&self) -> Option<Arc<str>> {
        None
    }

    /// Appends up to `frames` interleaved frames, and says how many. 0 means the end.
    fn read(&mut self, frames: usize, out: &mut Vec<f32>) -> Result<usize>;

    /// Moves to a frame. A failure leaves it where it was.
    fn seek(&mut self, frame: u64) -> Result<()>;
}

pub(crate) struct Stream {
    pub context: ContextId,
    pub source: SourceId,
    pub link: Arc<StreamLink>,
    /// One for each sound. Held while decoding, so in real time no call takes it.
    pub suppliers: Mutex<Vec<Supplier>>,
    /// Those that have yet to join them.
    pub arrivals: Mutex<Vec<Supplier>>,
    pub sounds_added: AtomicU32,
    pub has_thread: AtomicBool,
    /// Whether the end of the batch under way should wait for its first data.
    pub started_in_batch: AtomicBool,
}

impl Stream {
    /// Takes a decoder, and keeps it for as long as the source keeps what this returns.
    pub fn add(&self, decoder: Box<dyn Decoder>) -> Box<StreamedSound> {
        let id = self.sounds_added.fetch_add(1, Relaxed);
        let points = decoder.loop_points().map(|it| it.start.into()..it.end.into());
        let (sound, in_use) = StreamedSound::new(id, decoder.length(), points);
        let (position, samples, short_loop) = Default::default();
        self.arrivals.lock().push(Supplier { id, in_use, decoder, position, samples, short_loop });
        Box::new(sound)
    }

    /// Has the supplier of the demand's sound decode, and drops those whose sounds are over.
    pub fn decode(&self, suppliers: &mut Vec<Supplier>, demand: &Demand) -> Chunk {
        suppliers.append(&mut self.arrivals.lock());
        suppliers.retain(|it| it.in_use.strong_count() > 0);
        let supplier = suppliers.iter_mut().find(|it| it.id == demand.place.sound);
        supplier.map_or(Chunk::End, |it| it.decode(demand))
    }
}

pub(crate) struct Supplier {
    id: u32,
    in_use: Weak<u32>,
    decoder: Box<dyn Decoder>,
    /// The frame that the decoder gives next.
    position: u64,
    samples: Vec<f32>,
    /// A loop that fits in one chunk is kept, as a seek can take longer than it lasts.
    short_loop: Option<Arc<Samples>>,
}

impl Supplier {
    fn decode(&mut self, demand: &Demand) -> Chunk {
        let frames = demand.limit.unwrap_or(u64::MAX).min(CHUNK_FRAMES as u64) as usize;
        let points = self.decoder.loop_points();
        let is_loop =
            points.is_some_and(|it| demand.place.frame == it.start.into() && it.len() == frames);
        if let Some(samples) = self.short_loop.as_ref().filter(|_| is_loop) {
            return Chunk::Samples(samples.clone());
        }
        if let Err(refusal) = self.move_to(demand) {
            return Chunk::CannotSeek(refusal);
        }
        match self.read(frames) {
            Ok(Content::Samples(samples)) => {
                samples.set_name(self.decoder.name());
                if is_loop {
                    self.short_loop = Some(samples.clone());
                }
                Chunk::Samples(samples)
            }
            Ok(_) => Chunk::End,
            Err(failure) => Chunk::Failed(failure),
        }
    }

    fn move_to(&mut self, &Demand { place, may_skip, .. }: &Demand) -> Result<()> {
        let frame = place.frame;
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

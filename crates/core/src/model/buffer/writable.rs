//! Sound that can change while it plays.
//!
//! Kernels never read a program's memory. The audio thread decodes the chunks that a voice is about
//! to play into a copy of its own, at most once in a pass. So all voices hear the same, and the
//! chunks that changed are all that a recording needs.

use std::{ops::Range, sync::Arc};

use aloud_dsp::Input;

use super::{Planes, SharedMemory, Spec};
use crate::{Result, handoff::RenderCell};

/// Frames in a chunk, before rounding up to whole blocks of the encoding.
const CHUNK: usize = 128;

/// A block, or a change of scene: a time in which every chunk stays the same.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pass {
    pub number: u64,
    /// The number of the first pass that the renderer's present observer saw.
    pub observed_from: u64,
}

/// The part of a [`Samples`](super::Samples) that follows its memory.
pub struct Writable {
    /// How the memory is encoded.
    spec: Spec,
    /// None in a replay, which [patches](Self::patch) the copy instead.
    memory: Option<Arc<dyn SharedMemory>>,
    copy: RenderCell<DecodedCopy>,
}

struct DecodedCopy {
    planes: Planes,
    chunks: Box<[Chunk]>,
    /// Room for one chunk as it is read, as it is decoded and as it is reported.
    encoded: Box<[u8]>,
    decoded: Planes,
    interleaved: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Chunk {
    /// The passes in which it was last read and last reported. The second is 0 until it changes.
    read_in: u64,
    reported_in: u64,
}

impl Writable {
    pub(super) fn new(
        first: &Planes,
        spec: Spec,
        memory: Option<Arc<dyn SharedMemory>>,
    ) -> Result<Self> {
        let frames = CHUNK.next_multiple_of(spec.block_frames());
        let copy = RenderCell::new(DecodedCopy {
            planes: first.try_clone()?,
            chunks: vec![Chunk::default(); first.frames().div_ceil(frames)].into(),
            encoded: vec![0; spec.bytes_in(frames as i64) as usize].into(),
            decoded: Planes::new(spec, frames)?,
            interleaved: Vec::with_capacity(spec.decoded().bytes_in(frames as i64) as usize),
        });
        Ok(Self { spec, memory, copy })
    }

    /// The memory, and how it is encoded.
    pub(super) fn memory(&self) -> Option<(&Arc<dyn SharedMemory>, Spec)> {
        Some((self.memory.as_ref()?, self.spec))
    }

    /// Has `take` copy some frames of one channel. `report` is first given each chunk that an
    /// observer does not know: its first frame, and its [decoded](Spec::decoded) frames.
    pub(crate) fn read(
        &self,
        (channel, frames): (usize, Range<usize>),
        pass: Pass,
        mut report: impl FnMut(usize, &[u8]),
        take: impl FnOnce(Input),
    ) -> Option<()> {
        let DecodedCopy { planes, chunks, encoded, decoded, interleaved } =
            &mut *self.copy.borrow()?;
        let (length, channels) = (decoded.frames(), self.spec.format.channels());
        for index in frames.start / length..frames.end.div_ceil(length) {
            let (chunk, start) = (&mut chunks[index], index * length);
            if std::mem::replace(&mut chunk.read_in, pass.number) == pass.number {
                continue;
            }
            let count = length.min(planes.frames() - start);
            let [at, size] = [start, count].map(|it| self.spec.bytes_in(it as i64) as usize);
            let bytes = &mut encoded[..size];
            let changed = self.memory.as_ref().and_then(|it| it.read(at, bytes)).is_some() && {
                decoded.decode(self.spec, bytes, 0);
                planes.update(start..start + count, decoded)
            };
            if changed || (1..pass.observed_from).contains(&chunk.reported_in) {
                chunk.reported_in = pass.number;
                interleaved.clear();
                planes.interleave(channels, start..start + count, interleaved);
                report(start, interleaved);
            }
        }
        take(planes.channel(channel, frames));
        Some(())
    }

    /// Takes in what was reported, if it fits.
    pub fn patch(&self, frame: usize, bytes: &[u8]) -> Option<()> {
        let (planes, spec) = (&mut self.copy.borrow()?.planes, self.spec.decoded());
        let end = frame.checked_add(bytes.len() / spec.block_bytes())?;
        let fits = bytes.len().is_multiple_of(spec.block_bytes()) && end <= planes.frames();
        fits.then(|| planes.decode(spec, bytes, frame))
    }
}

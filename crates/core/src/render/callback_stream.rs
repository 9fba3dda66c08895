//! The sound of a callback buffer, pulled just ahead of the play position.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use aloud_dsp::{BLOCK, FRAC_BITS, Input, MAX_REACH, MAX_STEP};

use super::RAMP;
use crate::{
    Result,
    handoff::{Borrowed, RenderCell},
    model::buffer::{Callback, Planes, Spec},
    record::{Spool, Tap},
};

/// Frames asked for in one call, rounded up to whole blocks of the encoding.
const CHUNK: usize = 256;

/// One play of a callback buffer.
pub(crate) struct CallbackStream {
    spec: Spec,
    callback: Callback,
    /// In a replay, what the callback reads. It is not asked for more than has been recorded.
    pub spool: Option<Arc<Spool>>,
    ring: RenderCell<Ring>,
}

/// What a feed has been given and may still play.
pub(crate) struct BufferedFrames {
    /// Interleaved frames in the [decoded](Spec::decoded) encoding.
    pub bytes: Vec<u8>,
    /// The frame after them.
    pub end: i64,
    pub finished: bool,
}

/// The latest frames that the callback gave.
pub(super) struct Ring {
    planes: Planes,
    chunk: Box<[u8]>,
    filled: i64,
    finished: bool,
}

impl CallbackStream {
    pub fn new(spec: Spec, callback: Callback) -> Result<Self> {
        let chunk = CHUNK.next_multiple_of(spec.block_frames());
        let span = (BLOCK + RAMP + 1) * (MAX_STEP >> FRAC_BITS) as usize;
        let frames = (MAX_REACH.before + span + MAX_REACH.after + chunk).next_multiple_of(chunk);
        let ring = Ring {
            planes: Planes::new(spec, frames + chunk)?,
            chunk: vec![0; spec.bytes_in(chunk as i64) as usize].into(),
            filled: 0,
            finished: false,
        };
        Ok(Self { spec, callback, spool: None, ring: RenderCell::new(ring) })
    }

    /// The bytes of memory that it takes.
    pub fn size(&self) -> u64 {
        self.ring().map_or(0, |ring| self.spec.decoded().bytes_in(ring.planes.frames() as _) as _)
    }

    pub(super) fn held(&self) -> Option<BufferedFrames> {
        let ring = self.ring().filter(|ring| ring.filled > 0 || ring.finished)?;
        let (end, size, mut bytes) = (ring.filled as usize, ring.planes.frames(), Vec::new());
        let (seam, channels) = (end % size, self.spec.format.channels());
        if end >= size {
            ring.planes.interleave(channels, seam..size, &mut bytes);
        }
        ring.planes.interleave(channels, 0..seam, &mut bytes);
        Some(BufferedFrames { bytes, end: ring.filled, finished: ring.finished })
    }

    /// Takes over what another feed held, if one could have.
    pub fn hold(&self, held: &BufferedFrames) -> Option<()> {
        let (mut ring, spec) = (self.ring()?, self.spec.decoded());
        let frames = held.bytes.chunks_exact(spec.block_bytes());
        let start = usize::try_from(held.end).ok()?.checked_sub(frames.len())?;
        if !held.finished && held.end % self.spec.frames_in(ring.chunk.len() as i64) != 0 {
            return None;
        }
        for (frame, bytes) in (start..).zip(frames) {
            let at = frame % ring.planes.frames();
            ring.planes.decode(spec, bytes, at);
        }
        (ring.filled, ring.finished) = (held.end, held.finished);
        Some(())
    }

    pub(super) fn ring(&self) -> Option<Borrowed<'_, Ring>> {
        self.ring.borrow()
    }

    /// Calls back until `ring` reaches `frame` or the sound ends. A panic ends it too.
    pub(super) fn fill(&self, ring: &mut Ring, frame: i64, mut tap: Option<&mut Tap>) {
        while ring.filled < frame && !ring.finished {
            if self.spool.as_ref().is_some_and(|spool| !spool.can_fill(ring.chunk.len())) {
                return;
            }
            let call = AssertUnwindSafe(|| (self.callback)(&mut ring.chunk));
            let given = catch_unwind(call).unwrap_or(0).min(ring.chunk.len());
            ring.finished = given < ring.chunk.len();
            let frames = self.spec.frames_in(given as i64);
            let bytes = &ring.chunk[..self.spec.bytes_in(frames) as usize];
            if let Some(tap) = &mut tap {
                tap.fed(self, bytes, ring.finished);
            }
            ring.planes.decode(self.spec, bytes, ring.filled as usize % ring.planes.frames());
            ring.filled += frames;
        }
    }
}

impl Ring {
    /// The frame at which the sound ends, once that is known.
    pub fn end(&self) -> Option<i64> {
        self.finished.then_some(self.filled)
    }

    /// Up to `most` frames from `frame` on, if they have been given.
    pub fn piece(&self, channel: usize, frame: i64, most: usize) -> Option<Input<'_>> {
        let given = usize::try_from(self.filled - frame).ok().filter(|&given| given > 0)?;
        let at = frame as usize % self.planes.frames();
        Some(self.planes.channel(channel, at..self.planes.frames().min(at + given.min(most))))
    }
}

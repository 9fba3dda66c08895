//! The sound of a callback buffer, pulled just ahead of the play position.

use std::panic::{AssertUnwindSafe, catch_unwind};

use aloud_dsp::{BLOCK, FRAC_BITS, Input, MAX_REACH, MAX_STEP};

use super::RAMP;
use crate::{
    Result,
    buffer::{Callback, Planes, Spec},
    handoff::{Borrowed, RenderCell},
};

/// Frames asked for in one call, rounded up to whole blocks of the encoding.
const CHUNK: usize = 256;

/// One play of a callback buffer.
pub(crate) struct Feed {
    spec: Spec,
    callback: Callback,
    ring: RenderCell<Ring>,
}

/// The latest frames that the callback gave.
pub(super) struct Ring {
    planes: Planes,
    chunk: Box<[u8]>,
    filled: i64,
    finished: bool,
}

impl Feed {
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
        Ok(Self { spec, callback, ring: RenderCell::new(ring) })
    }

    pub(super) fn ring(&self) -> Option<Borrowed<'_, Ring>> {
        self.ring.borrow()
    }

    /// Calls back until `ring` reaches `frame` or the sound ends. A panic ends it too.
    pub(super) fn fill(&self, ring: &mut Ring, frame: i64) {
        while ring.filled < frame && !ring.finished {
            let call = AssertUnwindSafe(|| (self.callback)(&mut ring.chunk));
            let given = catch_unwind(call).unwrap_or(0).min(ring.chunk.len());
            ring.finished = given < ring.chunk.len();
            let frames = self.spec.frames_in(given as i64);
            let bytes = &ring.chunk[..self.spec.bytes_in(frames) as usize];
            ring.planes.decode(self.spec, bytes, ring.filled as usize % ring.planes.frames());
            ring.filled += frames;
        }
    }
}

impl Ring {
    /// The frame at which the sound ends, once that is known.
    pub fn end(&self) -> i64 {
        if self.finished { self.filled } else { i64::MAX }
    }

    /// Up to `most` frames from `frame` on, if they have been given.
    pub fn piece(&self, channel: usize, frame: i64, most: usize) -> Option<Input<'_>> {
        let given = usize::try_from(self.filled - frame).ok().filter(|&given| given > 0)?;
        let at = frame as usize % self.planes.frames();
        Some(self.planes.channel(channel, at..self.planes.frames().min(at + given.min(most))))
    }
}

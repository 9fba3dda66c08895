//! The sound of a callback buffer, pulled just ahead of the play position.

use std::{
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use aloud_dsp::{BLOCK, FRAC_BITS, Input, MAX_REACH, MAX_STEP, Predictor};

use super::{Callback, Planes, Spec};
use crate::{
    Result,
    handoff::{Borrowed, RenderCell},
};

/// The most frames that one call asks for, before rounding up to whole blocks of the encoding.
const LONGEST_CALL: usize = 1_024;
/// What [`ReadAhead::Version1`] reads at a time, rounded in the same way.
const VERSION_1_CALL: usize = 256;

/// Where a [`CallbackStream`] gets its bytes.
pub trait Supplier: Send + Sync {
    /// Writes whole blocks of the encoding to the start of `out`. If they do not fill it and are
    /// not the last, it has no more for now.
    fn supply(&self, out: &mut [u8]) -> Supplied;
}

/// What a [`Supplier`] gave.
pub struct Supplied {
    /// How many bytes it wrote.
    pub bytes: usize,
    /// Whether the sound ends after them.
    pub last: bool,
}

/// A program's callback ends its sound by giving too little, or by a panic.
impl Supplier for Callback {
    fn supply(&self, out: &mut [u8]) -> Supplied {
        let bytes = catch_unwind(AssertUnwindSafe(|| self(out))).unwrap_or(0).min(out.len());
        Supplied { bytes, last: bytes < out.len() }
    }
}

/// How far ahead of the play position a [`CallbackStream`] is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReadAhead {
    /// As far as the voice's resampler reaches.
    Resampler,
    /// Far enough for a fade-out with any resampler, as recordings of version 1 need.
    Version1,
}

/// One play of a callback buffer.
pub struct CallbackStream {
    spec: Spec,
    supplier: Arc<dyn Supplier>,
    read_ahead: ReadAhead,
    /// It is read in multiples of this many frames.
    granule: usize,
    /// The frames in the ring, which are whole blocks of the encoding.
    capacity: usize,
    ring: RenderCell<CallbackRing>,
}

/// What a stream has been given and may still play.
pub struct BufferedFrames {
    /// Interleaved frames in the [decoded](Spec::decoded) encoding.
    pub bytes: Vec<u8>,
    /// The frame after them.
    pub end: i64,
    /// Whether the sound ends there.
    pub finished: bool,
}

impl BufferedFrames {
    /// None yet, with memory for all that `stream` can hold.
    pub(crate) fn room_for(stream: &CallbackStream) -> Self {
        Self { bytes: Vec::with_capacity(stream.size() as usize), end: 0, finished: false }
    }
}

/// The latest frames that the callback gave.
pub(crate) struct CallbackRing {
    planes: Planes,
    /// Memory for one call's bytes.
    encoded: Box<[u8]>,
    filled: i64,
    /// The frames after `filled` that are extrapolated.
    extrapolated: usize,
    finished: bool,
}

impl CallbackStream {
    /// The frames of output past a block that the ring has room for.
    pub(crate) const LONGEST_FADE_OUT: usize = 256;

    pub(crate) fn new(spec: Spec, callback: Callback) -> Result<Self> {
        Self::with_supplier(spec, Arc::new(callback), ReadAhead::Resampler)
    }

    /// A stream of what `supplier` gives.
    pub fn with_supplier(
        spec: Spec,
        supplier: Arc<dyn Supplier>,
        read_ahead: ReadAhead,
    ) -> Result<Self> {
        let whole_blocks = |frames: usize| frames.next_multiple_of(spec.block_frames());
        let granule = whole_blocks(match read_ahead {
            ReadAhead::Resampler => 1,
            ReadAhead::Version1 => VERSION_1_CALL,
        });
        let behind = MAX_REACH.before.max(Predictor::HISTORY);
        let ahead = (BLOCK + Self::LONGEST_FADE_OUT + 1) * (MAX_STEP >> FRAC_BITS) as usize;
        let capacity = whole_blocks(behind + ahead + 1 + MAX_REACH.after + granule);
        let ring = RenderCell::new(CallbackRing {
            planes: Planes::new(spec, capacity)?,
            encoded: vec![0; spec.bytes_in(whole_blocks(LONGEST_CALL) as i64) as usize].into(),
            filled: 0,
            extrapolated: 0,
            finished: false,
        });
        Ok(Self { spec, supplier, read_ahead, granule, capacity, ring })
    }

    /// The bytes of sound that it can hold.
    pub fn size(&self) -> u64 {
        self.spec.decoded().bytes_in(self.capacity as i64) as u64
    }

    pub(crate) fn read_ahead(&self) -> ReadAhead {
        self.read_ahead
    }

    pub(crate) fn ring(&self) -> Option<Borrowed<'_, CallbackRing>> {
        self.ring.borrow()
    }

    /// Copies what it holds into `to`, which must have [room](BufferedFrames::room_for) for that.
    pub(crate) fn save(&self, to: &mut BufferedFrames) -> Option<()> {
        let (ring, channels) = (self.ring()?, self.spec.format.channels());
        let seam = ring.filled as usize % self.capacity;
        if ring.filled >= self.capacity as i64 {
            ring.planes.interleave(channels, seam..self.capacity, &mut to.bytes);
        }
        ring.planes.interleave(channels, 0..seam, &mut to.bytes);
        (to.end, to.finished) = (ring.filled, ring.finished);
        Some(())
    }

    /// Takes over what another stream held, if one could have.
    pub fn restore(&self, saved: &BufferedFrames) -> Option<()> {
        let (mut ring, spec) = (self.ring()?, self.spec.decoded());
        let frames = saved.bytes.chunks_exact(spec.block_bytes());
        let start = usize::try_from(saved.end).ok()?.checked_sub(frames.len())?;
        if !saved.finished && saved.end % self.spec.block_frames() as i64 != 0 {
            return None;
        }
        for (frame, bytes) in (start..).zip(frames) {
            ring.planes.decode(spec, bytes, frame % self.capacity);
        }
        (ring.filled, ring.finished) = (saved.end, saved.finished);
        Some(())
    }

    /// Reads until `ring` reaches `frame` or the sound ends. `observe` is given the bytes of each
    /// call, and whether they are the last.
    pub(crate) fn fill(
        &self,
        ring: &mut CallbackRing,
        frame: i64,
        mut observe: impl FnMut(&[u8], bool),
    ) {
        let frame = (frame.max(0) as u64).next_multiple_of(self.granule as u64) as i64;
        while ring.filled < frame && !ring.finished {
            let at = ring.filled as usize % self.capacity;
            let wanted = (frame - ring.filled).min((self.capacity - at) as i64);
            let asked = ring.encoded.len().min(self.spec.bytes_in(wanted) as usize);
            let Supplied { bytes, last } = self.supplier.supply(&mut ring.encoded[..asked]);
            let frames = self.spec.frames_in(bytes as i64);
            let given = &ring.encoded[..self.spec.bytes_in(frames) as usize];
            observe(given, last);
            ring.planes.decode(self.spec, given, at);
            (ring.filled, ring.extrapolated, ring.finished) = (ring.filled + frames, 0, last);
            if bytes < asked {
                break;
            }
        }
    }

    /// Makes up the end of `frames` that has not been given, from the sound before it. What the
    /// callback gives later replaces that.
    pub(crate) fn extrapolate(&self, ring: &mut CallbackRing, frames: Range<i64>) {
        if ring.finished || !frames.contains(&ring.filled) {
            return;
        }
        let (end, missing) = (ring.filled as usize, (frames.end - ring.filled) as usize);
        for channel in 0..self.spec.format.channels() {
            let history = end.saturating_sub(Predictor::HISTORY)..end;
            let history = history.map(|frame| ring.planes.sample(channel, frame % self.capacity));
            for (frame, sample) in (end..end + missing).zip(Predictor::after(history)) {
                ring.planes.set_sample(channel, frame % self.capacity, sample);
            }
        }
        ring.extrapolated = missing;
    }
}

impl CallbackRing {
    /// The frame at which the sound ends, once that is known.
    pub fn end(&self) -> Option<i64> {
        self.finished.then_some(self.filled)
    }

    /// Up to `most` frames from `frame` on, if it has them.
    pub fn piece(&self, channel: usize, frame: i64, most: usize) -> Option<Input<'_>> {
        let end = self.filled + self.extrapolated as i64;
        let known = usize::try_from(end - frame).ok().filter(|&known| known > 0)?;
        let at = frame as usize % self.planes.frames();
        Some(self.planes.channel(channel, at..self.planes.frames().min(at + known.min(most))))
    }
}

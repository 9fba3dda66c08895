//! Buffers: named sound data that a device's sources share.

mod callback_stream;
mod encoding;
mod mapping;
mod samples;
mod shared_memory;
mod writable;
mod write;

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

pub(crate) use callback_stream::CallbackRing;
pub use callback_stream::{BufferedFrames, CallbackStream, ReadAhead, Supplied, Supplier};
pub use encoding::{Encoding, Spec};
pub use mapping::{Access, MapAction};
pub(crate) use samples::Planes;
pub use samples::Samples;
pub use shared_memory::SharedMemory;
use smallvec::SmallVec;
pub(crate) use writable::Pass;
pub use writable::Writable;

use crate::{
    BufferId, Error, Format, Result,
    format::{ChannelOrder, Convention, Scaling},
};

/// How far the sources that hold a buffer have got with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferState {
    /// No source holds it, so it can be filled or deleted.
    Unused,
    /// Sources hold it, but each has played it or is not playing.
    Processed,
    /// A playing or paused source has yet to finish it.
    Pending,
}

/// Writes encoded sound on the audio thread and returns how many bytes it wrote. Fewer than were
/// asked for ends the sound.
pub type Callback = Arc<dyn Fn(&mut [u8]) -> usize + Send + Sync>;

/// What a buffer plays.
#[derive(Clone, Default)]
pub enum Content {
    /// Nothing.
    #[default]
    Empty,
    /// Stored samples.
    Samples(Arc<Samples>),
    /// Whatever the callback supplies.
    Callback(Spec, Callback),
}

/// A buffer's attributes at one moment.
#[derive(Clone, Debug, Default)]
pub struct BufferInfo {
    spec: Option<Spec>,
    frames: u32,
    loop_points: Range<u32>,
    /// Frames per block of compressed data in the next fill, or 0 for the format's default.
    #[doc(hidden)]
    pub unpack_alignment: u32,
    /// Kept for `AL_SOFT_block_alignment` to read back.
    #[doc(hidden)]
    pub pack_alignment: u32,
    /// How a C program's ambisonic data is stored, now and in the next fill.
    #[doc(hidden)]
    pub ambisonics: AmbisonicSettings,
    has_callback: bool,
    pub(crate) in_use: bool,
}

/// What a C program has said of a buffer's ambisonic data.
#[derive(Clone, Copy, Debug)]
pub struct AmbisonicSettings {
    /// The order of the next fill.
    pub unpack_order: u8,
    /// It applies to the data that the buffer has, too.
    pub convention: Convention,
}

impl Default for AmbisonicSettings {
    fn default() -> Self {
        Self { unpack_order: 1, convention: Convention::FUMA }
    }
}

impl BufferInfo {
    /// The layout and rate of the last fill, if there was one.
    pub fn format(&self) -> Option<Format> {
        self.spec.map(|spec| spec.format)
    }

    #[doc(hidden)]
    pub fn spec(&self) -> Option<Spec> {
        self.spec
    }

    /// Frames per second, or 0 before the first fill.
    pub fn rate(&self) -> u32 {
        self.format().map_or(0, |format| format.rate)
    }

    /// Samples in a frame, or 1 before the first fill.
    pub fn channels(&self) -> usize {
        self.format().map_or(1, Format::channels)
    }

    /// Bits in a sample as it was given, or 16 before the first fill.
    pub fn bits(&self) -> u32 {
        self.spec.map_or(16, |spec| spec.encoding.bits())
    }

    /// The bytes that were given.
    pub fn size(&self) -> u64 {
        self.spec.map_or(0, |spec| spec.bytes_in(self.frames.into()) as u64)
    }

    /// The length in frames.
    pub fn frames(&self) -> u64 {
        self.frames.into()
    }

    /// The length at pitch 1.
    pub fn duration(&self) -> Duration {
        self.format().map_or(Duration::ZERO, |format| format.duration_of(self.frames()))
    }

    /// The frames that a looping source repeats when this buffer is attached to it.
    pub fn loop_points(&self) -> Range<u32> {
        self.loop_points.clone()
    }

    /// Whether a callback supplies the sound.
    pub fn has_callback(&self) -> bool {
        self.has_callback
    }
}

/// A change to a buffer other than a fill.
#[derive(Clone, Debug)]
pub enum BufferSetting {
    /// See [`BufferInfo::loop_points`].
    LoopPoints(Range<u32>),
    /// See [`BufferInfo::unpack_alignment`].
    UnpackAlignment(u32),
    /// See [`BufferInfo::pack_alignment`].
    PackAlignment(u32),
    /// See `AmbisonicSettings::unpack_order`.
    UnpackOrder(u8),
    /// A part of `AmbisonicSettings::convention`.
    ChannelOrder(ChannelOrder),
    /// The other part.
    Scaling(Scaling),
    /// What recordings call its sound. An empty name is none.
    Name(Arc<str>),
}

/// Loop points must enclose some of a sound's `frames`.
pub fn check_loop_points(points: &Range<u32>, frames: u64) -> Result<()> {
    if u64::from(points.end) > frames {
        Err(Error::out_of_range("the loop's end", points.end, "within the buffer or sound"))
    } else if points.is_empty() {
        Err(Error::out_of_range("the loop's start", points.start, "before its end"))
    } else {
        Ok(())
    }
}

/// A queue entry's hold on a buffer, which can be neither filled nor deleted while one exists.
/// The flag notes that the buffer was unqueued and has not been filled since.
#[derive(Clone, Default)]
pub(crate) struct Lease(Option<Arc<AtomicBool>>);

impl Lease {
    pub fn end_by_unqueueing(self) {
        if let Some(unqueued) = self.0 {
            unqueued.store(true, Ordering::Relaxed);
        }
    }
}

/// A buffer on its way to a source.
pub(crate) struct BufferRef {
    pub id: BufferId,
    pub content: Content,
    pub loop_points: Range<u32>,
    pub lease: Lease,
    /// Stored samples carry their own.
    pub callback_name: Option<Arc<str>>,
}

/// Those of one call, which is nearly always one.
pub(crate) type BufferRefs = SmallVec<[BufferRef; 1]>;

impl BufferRef {
    /// Name 0, which may be queued and takes no time.
    pub fn nothing() -> Self {
        let (content, lease, callback_name) = Default::default();
        Self { id: BufferId(0), content, loop_points: 0..0, lease, callback_name }
    }
}

/// One buffer, as the registry keeps it.
#[derive(Default)]
pub(crate) struct Buffer {
    pub content: Content,
    info: BufferInfo,
    lease: Lease,
    name: Option<Arc<str>>,
    /// What it is mapped for, and which bytes.
    mapped: Option<(Access, Range<usize>)>,
}

impl Buffer {
    pub fn info(&self) -> BufferInfo {
        BufferInfo { in_use: self.in_use(), ..self.info.clone() }
    }

    fn in_use(&self) -> bool {
        self.lease.0.as_ref().is_some_and(|lease| Arc::strong_count(lease) > 1)
    }

    pub fn check_unused(&self, buffer: BufferId) -> Result<()> {
        if self.in_use() { Err(Error::BufferInUse { buffer }) } else { Ok(()) }
    }

    /// Swaps its content with `content`, unless nothing is to change.
    pub fn fill(&mut self, id: BufferId, content: &mut Content) -> Result<()> {
        self.check_unused(id)?;
        self.check_unmapped(id)?;
        let unqueued = self.lease.0.as_ref().is_some_and(|it| it.load(Ordering::Relaxed));
        self.lease.0.iter().for_each(|it| it.store(false, Ordering::Relaxed));
        let (spec, frames) = match &*content {
            // Streaming programs refill with nothing at the end of a file, and must not hear the
            // old data again. For everyone else an empty fill changes nothing.
            Content::Empty if !unqueued => return Ok(()),
            Content::Empty => (self.info.spec, 0),
            Content::Samples(samples) => (Some(samples.spec()), samples.frames()),
            Content::Callback(spec, _) => (Some(spec.checked()?), 0),
        };
        let has_callback = matches!(content, Content::Callback(..));
        self.info = BufferInfo { spec, frames, loop_points: 0..frames, has_callback, ..self.info };
        std::mem::swap(&mut self.content, content);
        if self.name.is_some() {
            self.name_samples();
        }
        Ok(())
    }

    fn name_samples(&self) {
        if let Content::Samples(samples) = &self.content {
            samples.set_name(self.name.clone());
        }
    }

    /// Its stored sound, for a call that reads or writes that.
    pub fn samples(&self, id: BufferId) -> Result<Option<Arc<Samples>>> {
        self.check_unmapped(id)?;
        Ok(if let Content::Samples(samples) = &self.content { Some(samples.clone()) } else { None })
    }

    pub fn set(&mut self, id: BufferId, setting: BufferSetting) -> Result<()> {
        match setting {
            BufferSetting::LoopPoints(points) => {
                self.check_unused(id)?;
                check_loop_points(&points, self.info.frames.into())?;
                self.info.loop_points = points;
            }
            BufferSetting::Name(name) => {
                self.name = Some(name).filter(|it| !it.is_empty());
                self.name_samples();
            }
            BufferSetting::UnpackAlignment(frames) => self.info.unpack_alignment = frames,
            BufferSetting::PackAlignment(frames) => self.info.pack_alignment = frames,
            BufferSetting::UnpackOrder(order) => self.info.ambisonics.unpack_order = order,
            BufferSetting::ChannelOrder(order) => {
                self.set_convention(id, Convention { order, ..self.info.ambisonics.convention })?;
            }
            BufferSetting::Scaling(scaling) => {
                self.set_convention(id, Convention { scaling, ..self.info.ambisonics.convention })?;
            }
        }
        Ok(())
    }

    fn set_convention(&mut self, id: BufferId, convention: Convention) -> Result<()> {
        self.check_unused(id)?;
        let changed = |old: Spec| Spec { format: old.format.with_convention(convention), ..old };
        match &mut self.content {
            Content::Empty => {}
            Content::Samples(samples) => Samples::relabel(samples, changed(samples.spec()))?,
            Content::Callback(spec, _) => *spec = changed(*spec),
        }
        (self.info.spec, self.info.ambisonics.convention) =
            (self.info.spec.map(changed), convention);
        Ok(())
    }

    pub fn lend(&mut self, id: BufferId) -> Result<BufferRef> {
        self.check_playable(id)?;
        if self.info.has_callback && self.in_use() {
            let refused = "be attached to a second source";
            return Err(Error::CallbackBuffer { buffer: id, refused });
        }
        let lease = Lease(Some(self.lease.0.get_or_insert_default().clone()));
        let loop_points = self.info.loop_points.clone();
        let callback_name = self.info.has_callback.then(|| self.name.clone()).flatten();
        Ok(BufferRef { id, content: self.content.clone(), loop_points, lease, callback_name })
    }
}

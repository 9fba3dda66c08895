//! Sources: what they play, and the commands that start and stop them.

mod builder;
mod bus;
mod effects;
mod field;
mod options;
mod placement;
mod processing;
mod properties;
mod voice;

use std::{collections::VecDeque, fmt, time::Duration};

use aloud_core::{
    Format, Result, SourceId, SourceState, SourceType, Underrun,
    raw::{Command, Offset, SourceSetting, SourceView},
};
pub use builder::SourceBuilder;
use options::Options;
use parking_lot::Mutex;

use crate::{Buffer, Context};

/// Something in a context that makes sound. [`Context::source`] makes one.
///
/// It plays one attached buffer, a queue of buffers, or a streamed sound. Changes are heard within
/// a few milliseconds and never click, and getters show them at once.
///
/// When the handle is dropped, a sound that will end by itself plays out. A looping or paused one
/// stops. [`set_on_drop`](Self::set_on_drop) changes that.
pub struct Source {
    context: Context,
    id: SourceId,
    buffers: Mutex<BufferHandles>,
    options: Mutex<Option<Box<Options>>>,
    buses: Mutex<bus::Buses>,
}

/// The handles of the buffers that a source has.
#[derive(Default)]
struct BufferHandles {
    attached: Option<Buffer>,
    #[expect(clippy::box_collection, reason = "it keeps the many sources with no queue small")]
    queue: Option<Box<VecDeque<Buffer>>>,
}

impl BufferHandles {
    fn iter(&self) -> impl Iterator<Item = &Buffer> {
        self.attached.iter().chain(self.queue.iter().flat_map(|queue| queue.iter()))
    }
}

impl Source {
    fn new(context: &Context) -> Result<Self> {
        let mut id = SourceId(0);
        context.engine().create_sources(context.id(), 1, |new| id = new)?;
        Ok(Self {
            context: context.clone(),
            id,
            buffers: Mutex::default(),
            options: Mutex::default(),
            buses: Mutex::default(),
        })
    }

    #[inline]
    pub(crate) fn read<T>(&self, read: impl FnOnce(SourceView) -> T) -> T {
        let reading = self.context.engine().read_source(self.context.id(), self.id, read);
        reading.expect("a handle keeps its source alive")
    }

    #[inline(always)]
    fn set(&self, setting: SourceSetting) -> Result<()> {
        self.context.engine().set_source(self.context.id(), self.id, setting)
    }

    fn command(&self, command: Command) -> Result<()> {
        self.context.engine().command(self.context.id(), &[self.id], command)
    }

    /// The number that events know this source by.
    pub fn id(&self) -> SourceId {
        self.id
    }

    /// The context that it plays in.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Resumes a paused source, and starts any other from its beginning or from where
    /// [`seek`](Self::seek) put it. To start several on one frame, use [`Context::batch`].
    pub fn play(&self) -> Result<()> {
        self.command(Command::Play)
    }

    /// As [`play`](Self::play), on the frame at which the [device clock](crate::Device::clock)
    /// reads `time`. If that is past, the source starts as far into its sound as it would be.
    /// A paused source resumes then, and a seek before then keeps the time.
    pub fn play_at(&self, time: Duration) -> Result<()> {
        self.command(Command::PlayAt(time))
    }

    /// Holds a playing source where it is.
    pub fn pause(&self) -> Result<()> {
        self.command(Command::Pause)
    }

    /// Stops the source. Its whole queue then counts as processed.
    pub fn stop(&self) -> Result<()> {
        self.command(Command::Stop)
    }

    /// Stops the source and returns it to [`SourceState::Initial`].
    pub fn rewind(&self) -> Result<()> {
        self.command(Command::Rewind)
    }

    /// Fades to silence in a straight line and then stops. The source keeps its gain for the next
    /// play. One that is not playing, or whose start time has not come, stops at once.
    pub fn fade_out(&self, duration: Duration) -> Result<()> {
        self.context.engine().fade_out(self.context.id(), self.id, duration)
    }

    /// The play state.
    #[inline]
    pub fn state(&self) -> SourceState {
        self.read(|it| it.state())
    }

    /// Blocks until the source is no longer playing and its last frame has been heard.
    ///
    /// On a stepped backend and on the web, where waiting would make no time pass, this returns at
    /// once.
    pub fn wait(&self) {
        let engine = self.context.engine();
        while engine.wait_for_source(self.context.id(), self.id, Duration::from_millis(100)) {}
        if aloud_core::raw::HAS_THREADS {
            std::thread::sleep(engine.stats().latency);
        }
    }

    /// Repeats the sound, or the whole queue, until this is turned off.
    pub fn set_looping(&self, looping: bool) -> Result<()> {
        self.set(SourceSetting::Looping(looping))
    }

    /// Whether it repeats.
    pub fn is_looping(&self) -> bool {
        self.read(|it| it.params.looping)
    }

    /// The layout and rate of what it plays.
    pub fn format(&self) -> Option<Format> {
        self.read(|it| it.spec().map(|spec| spec.format))
    }

    /// Jumps to a frame of the sound or queue. A source that is neither playing nor paused starts
    /// there on its next play.
    pub fn seek_frame(&self, frame: u64) -> Result<()> {
        self.context.engine().seek(self.context.id(), self.id, Offset::Frames(frame as f64))
    }

    /// As [`seek_frame`](Self::seek_frame), by time.
    pub fn seek(&self, time: Duration) -> Result<()> {
        self.context.engine().seek(self.context.id(), self.id, Offset::Seconds(time.as_secs_f64()))
    }

    /// The frame of the sound or queue that is rendered next. It is 0 unless playing or paused.
    pub fn offset_frames(&self) -> u64 {
        self.read(|it| it.offset().frame.max(0) as u64)
    }

    /// As [`offset_frames`](Self::offset_frames), in time at pitch 1.
    pub fn offset(&self) -> Duration {
        self.format().map_or(Duration::ZERO, |format| format.duration_of(self.offset_frames()))
    }

    /// The frames in the sound or queue. A streamed rodio source may not know.
    pub fn length_frames(&self) -> Option<u64> {
        self.read(|it| it.total_length())
    }

    /// As [`length_frames`](Self::length_frames), in time at pitch 1.
    pub fn length(&self) -> Option<Duration> {
        let frames = self.length_frames()?;
        Some(self.format().map_or(Duration::ZERO, |format| format.duration_of(frames)))
    }

    /// Whether a buffer was attached, buffers were queued, or neither.
    pub fn source_type(&self) -> SourceType {
        self.read(|it| it.kind())
    }

    /// Replaces the whole queue by one buffer, or empties it. The source must not be playing or
    /// paused.
    pub fn set_buffer(&self, buffer: Option<&Buffer>) -> Result<()> {
        let id = buffer.map(|buffer| buffer.id_on(self.context.device())).transpose()?;
        let mut buffers = self.buffers.lock();
        self.context.engine().attach(self.context.id(), self.id, id)?;
        *buffers = BufferHandles { attached: buffer.cloned(), queue: None };
        Ok(())
    }

    /// The attached buffer, or the queued one that is playing or would play first.
    pub fn buffer(&self) -> Option<Buffer> {
        let buffers = self.buffers.lock();
        let id = self.read(|it| it.buffer())?;
        buffers.iter().find(|buffer| buffer.id() == id).cloned()
    }

    /// Appends a buffer to the queue, to play without a seam. All that hold sound must have the
    /// same format and sample type.
    pub fn queue(&self, buffer: &Buffer) -> Result<()> {
        let (id, mut buffers) = (buffer.id_on(self.context.device())?, self.buffers.lock());
        self.context.engine().queue(self.context.id(), self.id, &[id])?;
        buffers.queue.get_or_insert_default().push_back(buffer.clone());
        Ok(())
    }

    /// Takes back the `count` oldest buffers, which must all be [processed](Self::processed).
    pub fn unqueue(&self, count: usize) -> Result<Vec<Buffer>> {
        let mut buffers = self.buffers.lock();
        self.context.engine().unqueue(self.context.id(), self.id, count)?;
        Ok(buffers.queue.iter_mut().flat_map(|queue| queue.drain(..count)).collect())
    }

    /// The buffers in the queue.
    pub fn queued(&self) -> usize {
        self.read(|it| it.queued())
    }

    /// The buffers at the head of the queue that are done with. None are while the source loops,
    /// has a buffer attached, or has never played.
    pub fn processed(&self) -> usize {
        self.read(|it| it.processed())
    }

    /// Chooses whether a queue that runs dry stops the source, or waits to be fed. To let a
    /// waiting source end, choose [`Underrun::Stop`] after its last buffer is queued.
    pub fn set_underrun(&self, underrun: Underrun) -> Result<()> {
        self.set(SourceSetting::Underrun(underrun))
    }

    /// What happens when the queue runs dry.
    pub fn underrun(&self) -> Underrun {
        self.read(|it| it.underrun())
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        let _ = self.context.engine().release_source(self.context.id(), self.id, self.on_drop());
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({}, {:?})", self.id, self.state())
    }
}

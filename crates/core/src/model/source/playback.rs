//! What a source plays and from where: the part of it that only its actor may change.

use std::{
    ops::Range,
    sync::{Arc, LazyLock},
    time::Duration,
};

use super::{Cues, Position, Queue, stream::StreamState};
use crate::model::{buffer::CallbackStream, time::Tweens};

/// Where a source is in OpenAL's state machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SourceState {
    /// Never played, or rewound.
    #[default]
    Initial,
    /// Advancing, whether or not it can be heard.
    Playing,
    /// Holding its place.
    Paused,
    /// Stopped, or at the end of its data.
    Stopped,
}

/// How a source got its data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum SourceType {
    /// It has none.
    #[default]
    Undetermined,
    /// One buffer is attached.
    Static,
    /// Buffers were queued.
    Streaming,
}

/// The actor, the getters and the scenes share one copy, which is replaced on every change. Of a
/// queue the getters have their own, so that a refill changes both in place.
#[derive(Clone, Default)]
#[doc(hidden)]
pub struct Playback {
    pub state: SourceState,
    pub kind: SourceType,
    /// Counts plays and seeks. The renderer starts afresh when it changes, and progress that
    /// carries an older one is ignored.
    pub epoch: u32,
    /// Where this epoch starts, in the queue's frames.
    pub start: Position,
    /// Whether that is the beginning of a sound, which is not faded in.
    pub attack: bool,
    /// The queue's first frame when play began. Whatever came before it is another sound.
    pub floor: i64,
    /// The device clock's reading at which to start.
    pub start_at: Option<Duration>,
    pub queue: Queue,
    pub tweens: Tweens,
    pub cues: Cues,
    /// The attached buffer's loop points.
    pub loop_points: Range<u32>,
    /// Stands in for the queue while a callback buffer plays.
    pub callback_stream: Option<Arc<CallbackStream>>,
    /// What recordings call the source, and the callback buffer that is attached to it.
    pub name: Option<Arc<str>>,
    pub callback_name: Option<Arc<str>>,
    /// Present if a decoder fills the queue.
    pub(crate) stream: Option<Arc<StreamState>>,
    /// Whether it stops when its fade ends, whatever is left to play.
    pub(crate) is_fading_out: bool,
}

/// All new sources share it, so making one allocates nothing.
static UNUSED: LazyLock<Arc<Playback>> = LazyLock::new(Arc::default);

impl Playback {
    /// That of a new source.
    pub fn unused() -> Arc<Self> {
        UNUSED.clone()
    }

    /// Makes `playback` that of a new source, and returns the old one if that was another.
    pub(crate) fn reset(playback: &mut Arc<Self>) -> Option<Arc<Self>> {
        (!Arc::ptr_eq(playback, &UNUSED)).then(|| std::mem::replace(playback, Self::unused()))
    }

    /// Becomes `other` if they differ only in which of the same cells are queued, and tells that.
    #[inline]
    pub(crate) fn follow_queue(&mut self, other: &Self) -> bool {
        #[rustfmt::skip]
        let Self {
            state, kind, epoch, start, attack, floor, start_at, queue, tweens, cues, loop_points,
            callback_stream, name, callback_name, stream, is_fading_out,
        } = other;
        let follows = (self.state, self.kind, self.epoch) == (*state, *kind, *epoch)
            && (self.start, self.start_at, self.floor) == (*start, *start_at, *floor)
            && (self.attack, self.is_fading_out) == (*attack, *is_fading_out)
            && (&self.loop_points, &self.name) == (loop_points, name)
            && self.callback_name == *callback_name
            && self.tweens.is_same_as(tweens)
            && (self.cues.is_empty() && cues.is_empty())
            && (self.callback_stream.is_none() && callback_stream.is_none())
            && (self.stream.is_none() && stream.is_none())
            && self.queue.shares_cells(queue);
        if follows {
            self.queue.move_to(queue);
        }
        follows
    }

    pub fn is_active(&self) -> bool {
        matches!(self.state, SourceState::Playing | SourceState::Paused)
    }

    /// Whether the program queues buffers on it.
    pub(crate) fn has_queue(&self) -> bool {
        self.kind == SourceType::Streaming && self.stream.is_none()
    }

    /// Whether it is a stream that was told to play from a place that it has yet to decode.
    pub(crate) fn awaits_stream(&self) -> bool {
        self.stream.as_ref().is_some_and(|stream| !stream.is_ready)
    }

    /// Its start time, if that is later than `clock`.
    pub(crate) fn start_after(&self, clock: Duration) -> Option<Duration> {
        self.start_at.filter(|&time| time > clock)
    }

    /// The frames that repeat while the source loops.
    #[inline]
    pub fn loop_range(&self) -> Range<i64> {
        match self.kind {
            SourceType::Static => self.loop_points.start.into()..self.loop_points.end.into(),
            _ => self.queue.frames.clone(),
        }
    }
}

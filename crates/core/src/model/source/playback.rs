//! What a source plays and from where: the part of it that only its actor may change.

use std::{
    ops::Range,
    sync::{Arc, LazyLock},
    time::Duration,
};

use super::{Params, Position, Queue};
use crate::{
    BufferId,
    handoff::Progress,
    model::buffer::{CallbackStream, Spec},
};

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

/// The actor, the getters and the scenes share one copy, which is replaced on every change.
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
    /// The attached buffer's loop points.
    pub loop_points: Range<u32>,
    /// Stands in for the queue while a callback buffer plays.
    pub callback_stream: Option<Arc<CallbackStream>>,
}

impl Playback {
    /// That of a new source. All of them share it, so making one allocates nothing.
    pub fn unused() -> Arc<Self> {
        static UNUSED: LazyLock<Arc<Playback>> = LazyLock::new(Arc::default);
        UNUSED.clone()
    }

    pub fn is_active(&self) -> bool {
        matches!(self.state, SourceState::Playing | SourceState::Paused)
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

/// A source as a caller sees it: its properties and playback, and how far the renderer has got.
#[derive(Clone, Copy)]
pub struct SourceView<'a> {
    /// The properties, with every change made so far.
    pub params: &'a Params,
    pub(crate) playback: &'a Playback,
    pub(crate) progress: &'a Progress,
}

impl SourceView<'_> {
    /// The play state. A source that reached its end is stopped before its actor hears of it.
    #[inline]
    pub fn state(&self) -> SourceState {
        match self.playback.state {
            SourceState::Playing if self.progress.has_ended(self.playback.epoch) => {
                SourceState::Stopped
            }
            state => state,
        }
    }

    /// How the source got its data.
    pub fn kind(&self) -> SourceType {
        self.playback.kind
    }

    /// The format of its data.
    pub fn spec(&self) -> Option<Spec> {
        self.playback.queue.spec
    }

    /// The entries in its queue.
    pub fn queued(&self) -> usize {
        self.playback.queue.len()
    }

    /// The frames in its queue.
    pub fn length(&self) -> u64 {
        self.playback.queue.length()
    }

    /// The entries that can be unqueued.
    pub fn processed(&self) -> usize {
        match self.state() {
            _ if self.params.looping || self.kind() != SourceType::Streaming => 0,
            SourceState::Initial => 0,
            SourceState::Stopped => self.queued(),
            _ => self.passed(),
        }
    }

    /// The play position, from the start of the queue. It is 0 unless playing or paused.
    pub fn offset(&self) -> Position {
        if !matches!(self.state(), SourceState::Playing | SourceState::Paused) {
            return Position::default();
        }
        let position = self.position();
        Position { frame: position.frame - self.playback.queue.frames.start, ..position }
    }

    /// The buffer that is playing, or would play first.
    pub fn buffer(&self) -> Option<BufferId> {
        let queue = &self.playback.queue;
        let index = match self.state() {
            SourceState::Initial => 0,
            SourceState::Stopped => queue.len(),
            _ => self.passed(),
        };
        queue.get(index.min(queue.len().checked_sub(1)?)).map(|entry| entry.buffer)
    }

    /// Whether the source has yet to finish `buffer`.
    pub(crate) fn has_pending(&self, buffer: BufferId) -> bool {
        let queue = &self.playback.queue;
        matches!(self.state(), SourceState::Playing | SourceState::Paused)
            && queue
                .entries()
                .rev()
                .take(queue.len() - self.processed())
                .any(|e| e.buffer == buffer)
    }

    /// The entries that the play position is past.
    pub(crate) fn passed(&self) -> usize {
        self.playback.queue.count_before(self.position().frame)
    }

    fn position(&self) -> Position {
        let Playback { epoch, start, floor, queue, callback_stream, .. } = self.playback;
        let mut position = self.progress.position(*epoch, queue.frames.start).unwrap_or(*start);
        // A renderer that is one scene behind may have looped back into what was since unqueued.
        if queue.frames.start > *floor {
            position.frame = position.frame.max(queue.frames.start);
        }
        if callback_stream.is_none() {
            position.frame = position.frame.min(queue.frames.end);
        }
        position
    }
}

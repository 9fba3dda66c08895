//! A source as a caller sees it. Getters and the source's actor both decide through this, so they
//! cannot disagree.

use super::{Cue, Params, Playback, Position, Queue, SourceState, SourceType, Underrun};
use crate::{BufferId, handoff::Progress, model::buffer::Spec};

/// A source's properties and playback, and how far the renderer has got.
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
            SourceState::Playing
                if self.progress.has_ended(self.playback.epoch)
                    && self.playback.ended_early(self.progress, self.params.looping).is_none() =>
            {
                SourceState::Stopped
            }
            state => state,
        }
    }

    pub(crate) fn is_active(&self) -> bool {
        matches!(self.state(), SourceState::Playing | SourceState::Paused)
    }

    /// How the source got its data.
    pub fn kind(&self) -> SourceType {
        self.playback.kind
    }

    /// Whether a decoder supplies its sound.
    pub fn is_streamed(&self) -> bool {
        self.playback.stream.is_some()
    }

    /// What it does when it runs out of data.
    pub fn underrun(&self) -> Underrun {
        if self.is_streamed() { Underrun::Wait } else { self.params.underrun }
    }

    /// The format of its data.
    pub fn spec(&self) -> Option<Spec> {
        self.playback.queue.spec
    }

    /// The buffers in its queue.
    pub fn queued(&self) -> usize {
        if self.is_streamed() { 0 } else { self.playback.queue.len() }
    }

    /// The frames in its queue.
    pub fn length(&self) -> u64 {
        self.playback.queue.length()
    }

    /// The frames in its queue or its streamed sound, which may not know.
    pub fn total_length(&self) -> Option<u64> {
        self.playback.stream.as_ref().map_or(Some(self.length()), |stream| {
            stream.sounds.sound_at(self.place_in(stream)).length
        })
    }

    /// The buffers that can be unqueued.
    pub fn processed(&self) -> usize {
        match self.state() {
            _ if self.params.looping || !self.playback.has_queue() => 0,
            SourceState::Initial => 0,
            SourceState::Stopped => self.queued(),
            _ => self.passed(),
        }
    }

    /// The play position, from the start of the queue or stream. It is 0 unless playing or paused.
    pub fn offset(&self) -> Position {
        match &self.playback.stream {
            _ if !self.is_active() => Position::default(),
            Some(stream) => self.offset_in(stream),
            None => {
                let position = self.position();
                Position { frame: position.frame - self.playback.queue.frames.start, ..position }
            }
        }
    }

    /// The buffer that is playing, or would play first.
    pub fn buffer(&self) -> Option<BufferId> {
        let index = match self.state() {
            SourceState::Initial => 0,
            SourceState::Stopped => self.queued(),
            _ => self.passed(),
        };
        self.playback.queue.get(index.min(self.queued().checked_sub(1)?)).map(|entry| entry.buffer)
    }

    pub(crate) fn queue(&self) -> Queue {
        self.playback.queue.clone()
    }

    /// The entries that a playing or paused source has yet to finish.
    pub(crate) fn unfinished(&self) -> Option<Queue> {
        self.is_active().then(|| self.playback.queue.without_first(self.processed()))
    }

    /// The entries that the play position is past.
    pub(crate) fn passed(&self) -> usize {
        self.playback.queue.count_before(self.position().frame)
    }

    pub(super) fn position(&self) -> Position {
        self.playback.position(self.progress)
    }
}

impl Playback {
    /// The play position, as a frame of the queue.
    fn position(&self, progress: &Progress) -> Position {
        let Playback { epoch, start, floor, queue, callback_stream, .. } = self;
        let mut position = progress.position(*epoch, queue.frames.start).unwrap_or(*start);
        // A renderer that is one scene behind may have looped back into what was since unqueued.
        if queue.frames.start > *floor {
            position.frame = position.frame.max(queue.frames.start);
        }
        if callback_stream.is_none() {
            position.frame = position.frame.min(queue.frames.end);
        }
        position
    }

    /// Where the renderer ended, if there is more to play that it had not been told of.
    #[inline(never)]
    pub(super) fn ended_early(&self, progress: &Progress, looping: bool) -> Option<Position> {
        let Playback { kind, is_fading_out, queue, stream, cues, .. } = self;
        let was_stopped = *is_fading_out || cues.has_come(Cue::Stop);
        let position =
            (*kind == SourceType::Streaming && !was_stopped).then(|| self.position(progress))?;
        let is_supplied = stream.as_ref().is_some_and(|it| it.demand(looping).is_some());
        (position.frame < queue.frames.end || is_supplied).then_some(position)
    }
}

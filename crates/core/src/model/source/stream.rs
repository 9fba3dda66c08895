//! A source whose queue is filled by a supplier, which decodes a sound as it plays.
//!
//! Playing and seeking begin an empty queue and return at once. The source is heard as it was until
//! the supplier has answered, and goes back to that if the sound cannot seek.

mod commands;
mod playlist;

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread::Thread,
    time::Duration,
};

use aloud_dsp::{FRAC_BITS, MAX_REACH, MAX_STEP};
use playlist::Playlist;
pub(crate) use playlist::{Place, StreamedSound};

use super::{
    Cue, DeviceState, Fade, Faded, Offset, Params, Playback, Position, Queue, Source, SourceState,
    SourceType, SourceView, Underrun,
};
use crate::{
    Encoding, Error, Format, Result,
    handoff::Progress,
    model::buffer::{Samples, Spec},
};

/// How far ahead the queue reaches. The frames cover a block at the highest pitch.
const AHEAD: Duration = Duration::from_millis(500);
const AHEAD_FRAMES: u64 = 1 << 15;
/// The frames that must be there for a stream to start, unless the output's latency is longer.
const FIRST_FRAMES: u64 = 4_096;
/// In real time the renderer may get this far before it hears of a change.
const REACTION_TIME: Duration = Duration::from_millis(30);

/// Ties a source to its supplier.
#[derive(Default)]
pub(crate) struct StreamLink {
    thread: OnceLock<Thread>,
    is_closed: AtomicBool,
}

impl StreamLink {
    pub fn set_thread(&self, thread: Thread) {
        self.thread.get_or_init(|| thread);
    }

    pub fn wake(&self) {
        self.thread.get().inspect(|thread| thread.unpark());
    }

    /// Tells the supplier's thread to end.
    pub fn close(&self) {
        self.is_closed.store(true, SeqCst);
        self.wake();
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(SeqCst)
    }
}

#[derive(Clone)]
pub(crate) struct StreamState {
    pub link: Arc<StreamLink>,
    pub sounds: Playlist,
    /// Changes when the queue is begun afresh or cut, which makes earlier demands void.
    serial: u32,
    /// Where the queue ends.
    next: Place,
    end: End,
    /// Whether the queue has what the renderer needs to start.
    pub is_ready: bool,
    /// Whether it joins a start time that is past.
    is_late: bool,
    /// The offset from which it decodes before it is played.
    pub prepared: Option<Position>,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    NotReached,
    Reached,
    Failed,
}

/// What a source wants decoded next.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Demand {
    serial: u32,
    pub place: Place,
    /// The frames up to the end of the loop, which a chunk must not pass.
    pub limit: Option<u64>,
    /// Whether a sound that cannot seek may be read up to there instead.
    pub may_skip: bool,
}

pub(crate) enum Chunk {
    Samples(Arc<Samples>),
    End,
    Failed(Error),
    CannotSeek(Error),
}

pub(crate) struct Supply {
    pub demand: Demand,
    pub chunk: Chunk,
}

/// A source as it was before a play or seek that its supplier has yet to answer.
pub(super) struct Fallback {
    pub playback: Arc<Playback>,
    /// A play cancels it.
    fade_out: Option<Fade>,
    next_start: Option<Offset>,
}

impl StreamState {
    pub(super) fn demand(&self, looping: bool) -> Option<Demand> {
        if self.end == End::Failed {
            return None;
        }
        let place = self.sounds.follow(self.next, self.end == End::Reached, looping)?;
        let loop_end = self.sounds.sound_at(place).loop_points.as_ref().map(|it| it.end);
        let limit = loop_end.filter(|&end| end > place.frame).map(|end| end - place.frame);
        Some(Demand { serial: self.serial, place, limit, may_skip: self.is_late && !self.is_ready })
    }
}

/// The frames of a sound, in fixed point, that would have been played since `start_at`.
fn missed(
    start_at: Option<Duration>,
    params: &Params,
    queue: &Queue,
    device: &DeviceState,
) -> u128 {
    let Some(time) = start_at else { return 0 };
    let frames =
        device.format.frames_in(device.clock).saturating_sub(device.format.frames_in(time));
    played_in(frames, params, queue, device)
}

/// The same for so many `frames` of the output.
fn played_in(frames: u64, params: &Params, queue: &Queue, device: &DeviceState) -> u128 {
    let (Some(spec), output) = (queue.spec, device.format) else { return 0 };
    let speed = f64::from(params.pitch) * f64::from(spec.format.rate) / f64::from(output.rate);
    u128::from(frames) * u128::from(Position::step(speed).min(MAX_STEP))
}

impl SourceView<'_> {
    pub(crate) fn is_supplied_by(&self, link: &Arc<StreamLink>) -> bool {
        self.playback.stream.as_ref().is_some_and(|stream| Arc::ptr_eq(&stream.link, link))
    }

    /// What to decode next, unless the queue reaches far enough.
    pub(crate) fn demand(&self, device: &DeviceState) -> Option<Demand> {
        let Playback { stream, queue, .. } = self.playback;
        let demand = stream
            .as_ref()
            .filter(|it| self.is_active() || it.prepared.is_some())?
            .demand(self.params.looping)?;
        let ahead = queue.spec?.format.frames_in(AHEAD).max(AHEAD_FRAMES) as i64;
        (queue.frames.end < self.frame_needed(device) + ahead).then_some(demand)
    }

    /// The frame of the queue that the renderer will read next.
    fn frame_needed(&self, device: &DeviceState) -> i64 {
        let Playback { start, start_at, queue, cues, .. } = self.playback;
        // The renderer will skip what a start on a beat that is past has missed.
        if let Some(late) = cues.get(Cue::Play).and_then(|it| it.frames_late(device.format)) {
            return start.frame + (played_in(late, self.params, queue, device) >> FRAC_BITS) as i64;
        }
        match self.playback.awaits_stream() {
            true => {
                start.frame + (missed(*start_at, self.params, queue, device) >> FRAC_BITS) as i64
            }
            false => self.position().frame,
        }
    }

    /// The play position within the sound.
    pub(super) fn offset_in(&self, stream: &StreamState) -> Position {
        Position { frame: self.queue_place(stream).frame as i64, ..self.queue_position(stream) }
    }

    fn queue_position(&self, stream: &StreamState) -> Position {
        if stream.is_ready { self.position() } else { self.playback.start }
    }

    /// Where in the sounds the play position is.
    fn queue_place(&self, stream: &StreamState) -> Place {
        let (queue, frame) = (&self.playback.queue, self.queue_position(stream).frame);
        let (place, start) = match queue.entry_at(frame) {
            Some(entry) => (entry.place, entry.frames.start),
            None => (stream.next, queue.frames.end),
        };
        Place { frame: place.frame.saturating_add_signed(frame - start), ..place }
    }

    /// A place in the sound that is playing, or would play.
    pub(super) fn place_in(&self, stream: &StreamState) -> Place {
        if self.playback.is_active() {
            self.queue_place(stream)
        } else {
            stream.sounds.first().start()
        }
    }
}

impl Source {
    pub(super) fn attach_stream(
        &mut self,
        link: Arc<StreamLink>,
        format: Format,
        sound: StreamedSound,
    ) -> Result<()> {
        let spec = Spec { format, encoding: Encoding::F32 }.checked()?;
        self.attach(None)?;
        let (end, is_ready, is_late) = (End::NotReached, true, false);
        let (next, sounds, prepared) = (sound.start(), Playlist::new(sound), None);
        let stream =
            StreamState { link, sounds, serial: 0, next, end, is_ready, is_late, prepared };
        let playback = self.edit();
        (playback.kind, playback.queue.spec) = (SourceType::Streaming, Some(spec));
        playback.stream = Some(Arc::new(stream));
        Ok(())
    }

    fn edit_stream(&mut self) -> Option<(&mut StreamState, &mut Queue)> {
        self.playback.stream.as_ref()?;
        let Playback { stream, queue, .. } = self.edit();
        Some((Arc::make_mut(stream.as_mut()?), queue))
    }

    /// To the renderer a stream is a queue that waits for more until its sound has ended.
    #[inline(always)]
    pub fn adapt_for_renderer(&self, params: &mut Params) {
        if let Some(stream) = &self.heard_playback().stream {
            let goes_on = stream.demand(self.params.looping).is_some();
            params.underrun = if goes_on { Underrun::Wait } else { Underrun::Stop };
            params.looping = false;
        }
    }

    /// Notes what to go back to, before a streamed source is told to play from another place.
    pub(super) fn keep_fallback(&mut self) {
        if self.playback.stream.is_some() {
            let playback = self.playback.clone();
            let fade_out = self.fades.as_ref().and_then(|fades| fades[Faded::Out as usize]);
            let rare = self.rare.get_or_insert_default();
            rare.fallback.get_or_insert(Fallback {
                playback,
                fade_out,
                next_start: rare.next_start,
            });
        }
    }

    /// Begins an empty queue at `offset` of the sound, or as far past it as a start time that is
    /// past calls for. The renderer would skip to frames that the queue does not have.
    pub(super) fn jump(
        &mut self,
        offset: Position,
        start_at: Option<Duration>,
        device: &DeviceState,
    ) {
        let missed = missed(start_at, &self.params, &self.playback.queue, device);
        self.jump_past(offset, missed, start_at, device);
    }

    /// The same for a start that is past by `frames` of the output.
    pub(super) fn join_late(&mut self, offset: Position, frames: u64, device: &DeviceState) {
        let missed = played_in(frames, &self.params, &self.playback.queue, device);
        self.jump_past(offset, missed, None, device);
    }

    fn jump_past(
        &mut self,
        offset: Position,
        missed: u128,
        start_at: Option<Duration>,
        device: &DeviceState,
    ) {
        let from = offset.frame.max(0) as u64;
        let onward = u128::from(offset.fraction) + missed;
        let (looping, serial) = (self.params.looping, self.next_epoch());
        let (prepared_start, start_at) =
            (self.playback.start, start_at.map(|it| it.max(device.clock)));
        let Some((stream, queue)) = self.edit_stream() else { return };
        if stream.prepared.take() == Some(offset) && missed == 0 {
            let is_ready = stream.is_ready;
            self.begin_epoch(prepared_start, start_at).attack &= from == 0 && onward == 0;
            if is_ready {
                self.take_fallback();
            }
            return;
        }
        let place = stream.sounds.start(from, (onward >> FRAC_BITS) as u64, looping);
        // The resampler looks back, as it would into a buffer.
        let history = place.frame.min(MAX_REACH.before as u64);
        let next = Place { frame: place.frame - history, ..place };
        (stream.serial, stream.next, stream.end) = (serial, next, End::NotReached);
        (stream.is_ready, stream.is_late) = (false, missed > 0);
        *queue = Queue::starting_at(queue.frames.end, queue.spec);
        let floor = queue.frames.start;
        let start = Position { frame: floor + history as i64, fraction: onward as u32 };
        let playback = self.begin_epoch(start, start_at);
        playback.floor = floor;
        playback.attack &= from == 0 && onward == 0;
    }

    /// Lets go of what was decoded.
    pub(super) fn halt_stream(&mut self) {
        if let Some((stream, queue)) = self.edit_stream() {
            (stream.is_ready, *queue) = (true, Queue::starting_at(queue.frames.end, queue.spec));
            stream.prepared = None;
            self.take_fallback();
        }
    }

    fn take_fallback(&mut self) -> Option<Fallback> {
        self.rare.as_mut()?.fallback.take()
    }

    pub(super) fn supply(
        &mut self,
        supply: Supply,
        progress: &Progress,
        device: &DeviceState,
    ) -> Result<()> {
        let is_active = self.playback.is_active();
        let stream = self.playback.stream.as_ref().filter(|it| is_active || it.prepared.is_some());
        if stream.and_then(|it| it.demand(self.params.looping)) != Some(supply.demand) {
            return Ok(());
        }
        self.revise();
        if let Chunk::CannotSeek(refusal) = &supply.chunk
            && let Some(Fallback { playback, fade_out, next_start }) = self.take_fallback()
        {
            self.playback = playback;
            if let Some(fades) = &mut self.fades {
                let fade = &mut Arc::make_mut(fades)[Faded::Out as usize];
                *fade = fade.or(fade_out);
                Arc::make_mut(&mut self.playback).is_fading_out = fade.is_some();
            }
            self.rare.get_or_insert_default().next_start = next_start;
            return Err(refusal.clone());
        }
        if !is_active && matches!(supply.chunk, Chunk::CannotSeek(_)) {
            self.halt_stream();
        }
        let (view, looping) = (self.view(progress), self.params.looping);
        let (needed, start) = (view.frame_needed(device), self.playback.start.frame);
        let played = if view.playback.awaits_stream() { 0 } else { view.passed() };
        let Some((stream, queue)) = self.edit_stream() else { return Ok(()) };
        queue.pop(played);
        let mut result = Ok(());
        (stream.next, stream.end) = match supply.chunk {
            Chunk::Samples(samples) => {
                let next = supply.demand.place.after(samples.frames().into());
                queue.push_streamed(samples, supply.demand.place);
                (next, End::NotReached)
            }
            Chunk::End => (supply.demand.place, End::Reached),
            Chunk::Failed(_) => (stream.next, End::Failed),
            Chunk::CannotSeek(refusal) => {
                result = Err(refusal);
                (stream.next, End::Failed)
            }
        };
        let has_ended = stream.demand(looping).is_none();
        let latency =
            queue.spec.map(|it| it.format.frames_in(Duration::from_nanos(device.latency)));
        let first = latency.unwrap_or(0).clamp(FIRST_FRAMES, AHEAD_FRAMES - FIRST_FRAMES) as i64;
        if !stream.is_ready && (has_ended || queue.frames.end >= needed + first) {
            stream.is_ready = true;
            if queue.frames.end <= start && !is_active {
                self.halt_stream();
            } else if queue.frames.end <= start {
                self.halt(SourceState::Stopped);
            }
            self.take_fallback();
        }
        result
    }
}

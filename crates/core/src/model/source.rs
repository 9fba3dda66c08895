//! A source's state machine, as plain code that its actor calls.

mod action;
mod buffers;
mod fade;
mod params;
mod playback;
mod queue;
mod release;
mod schedule;
mod stream;
mod view;

use std::{collections::VecDeque, sync::Arc, time::Duration};

pub(crate) use action::{Action, DeviceState};
pub use action::{Command, Offset, Unqueued};
pub use fade::Faded;
pub use fade::{Fade, Fades};
pub use params::{
    AuxSend, Extras, Params, Property, PropertyType, PropertyValue, Routing, SourceSetting,
    Spatialize, Underrun,
};
pub use playback::Playback;
pub use playback::{SourceState, SourceType};
pub use queue::Queue;
pub use release::OnDrop;
pub(crate) use schedule::Scheduled;
pub use schedule::{Cue, Cues};
pub(crate) use stream::{Chunk, Demand, Place, StreamLink, StreamedSound, Supply};
pub use view::SourceView;

pub use crate::position::Position;
use crate::{
    Error, Layout, Result,
    handoff::Progress,
    limits::MAX_QUEUE_FRAMES,
    model::buffer::{Callback, CallbackStream, Lease},
};

pub(crate) struct Source {
    pub params: Params,
    pub playback: Arc<Playback>,
    pub fades: Option<Arc<Fades>>,
    /// Counts the changes that call for new gains.
    pub revision: u32,
    /// The latest epoch of any source at this index of the bank.
    epochs: u32,
    /// That of the attached buffer.
    lease: Lease,
    rare: Option<Box<Rare>>,
}

/// What most sources never have.
#[derive(Default)]
struct Rare {
    /// One for each queued buffer.
    leases: VecDeque<Lease>,
    callback: Option<Callback>,
    /// Where the next play starts.
    next_start: Option<Offset>,
    fallback: Option<stream::Fallback>,
    /// Whether it was released with [`OnDrop::KeepPlaying`].
    keeps_playing: bool,
}

impl Source {
    pub fn new() -> Self {
        let (params, fades, lease, rare) = Default::default();
        let playback = Playback::unused();
        Self { params, playback, fades, revision: 0, epochs: 0, lease, rare }
    }

    /// Makes way for the next source at this index. The counters go on, as the renderer knows them.
    pub fn clear(&mut self) {
        let Self { params, playback, fades, revision, epochs: _, lease, rare } = self;
        (*params, *fades, *lease, *rare) = Default::default();
        *revision = revision.wrapping_add(1);
        Playback::reset(playback);
    }

    pub fn view<'a>(&'a self, progress: &'a Progress) -> SourceView<'a> {
        SourceView { params: &self.params, playback: &self.playback, progress }
    }

    /// What the renderer is to play. It lags behind while a stream waits for its first data.
    #[inline]
    pub fn heard_playback(&self) -> &Arc<Playback> {
        let fallback = self.rare.as_ref().and_then(|rare| rare.fallback.as_ref());
        fallback.map_or(&self.playback, |it| &it.playback)
    }

    /// That of its buffers, once it has had one with sound.
    pub fn layout(&self) -> Option<Layout> {
        self.playback.queue.spec.map(|spec| spec.format.layout)
    }

    pub fn has_callback(&self) -> bool {
        self.callback().is_some()
    }

    pub fn ends_by_itself(&self) -> bool {
        let waits = self.params.underrun == Underrun::Wait && self.playback.has_queue();
        let is_endless = self.params.looping || waits;
        let is_ending = self.playback.is_fading_out || self.playback.cues.get(Cue::Stop).is_some();
        self.playback.state == SourceState::Playing && (is_ending || !is_endless)
    }

    pub fn revise(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    #[inline]
    pub fn set_params(&mut self, params: Params, progress: &Progress, device: &DeviceState) {
        if !self.playback.tweens.is_empty() {
            self.end_tweens(params.overridden);
        }
        let changes_looping = params.looping != self.params.looping;
        self.params = params;
        self.revise();
        if changes_looping {
            self.reroute_stream(progress, device);
        }
    }

    /// Returns the buffers that it unqueued. A refused action changes nothing.
    #[inline(always)]
    pub fn act(
        &mut self,
        action: Action,
        progress: &Progress,
        device: &DeviceState,
    ) -> Result<Unqueued> {
        self.drop_played_sounds(progress);
        match action {
            Action::Attach(_) | Action::Queue(_) | Action::Unqueue(_)
                if self.playback.stream.is_some() =>
            {
                Err(Error::SourceIsStreamed)
            }
            Action::Command(command) => self.command(command, progress, device),
            Action::Seek(offset) => self.seek(offset, progress, device),
            Action::FadeOut(duration) => {
                self.fade_out(duration, device);
                Ok(())
            }
            Action::Tween(target, to, call) => self.tween(target, to, *call),
            Action::Schedule(scheduled) => self.schedule(*scheduled, progress, device),
            Action::Attach(buffer) => self.attach(buffer),
            Action::Queue(buffers) => self.enqueue(buffers),
            Action::Unqueue(count) => return self.unqueue(count, progress),
            Action::AttachStream { link, format, sound } => {
                self.attach_stream(link, format, *sound)
            }
            Action::QueueSound(sound, format) => self.queue_sound(*sound, format, progress, device),
            Action::Prepare => {
                self.prepare(device);
                Ok(())
            }
            Action::ReplaceSamples(buffer, samples) => {
                self.edit().queue.replace(buffer, &samples);
                Ok(())
            }
            Action::Rename(name) => {
                self.edit().name = Some(name).filter(|it| !it.is_empty());
                Ok(())
            }
            Action::Supply(supply) => self.supply(*supply, progress, device),
            Action::Release(on_drop) => self.release(on_drop, progress, device),
            Action::Tag(_) | Action::Delete | Action::CatchUp => Ok(()),
        }
        .map(|()| Unqueued::new())
    }

    /// Each call costs an atomic update, even once the copy is made.
    fn edit(&mut self) -> &mut Playback {
        Arc::make_mut(&mut self.playback)
    }

    fn callback(&self) -> Option<&Callback> {
        self.rare.as_ref()?.callback.as_ref()
    }

    fn take_next_start(&mut self) -> Option<Offset> {
        self.rare.as_mut()?.next_start.take()
    }

    fn next_epoch(&mut self) -> u32 {
        self.epochs = self.epochs.wrapping_add(1);
        self.epochs
    }

    /// Has the renderer start afresh from `start`, a frame of the queue.
    fn begin_epoch(&mut self, start: Position, start_at: Option<Duration>) -> &mut Playback {
        let (epoch, playback) = (self.next_epoch(), self.edit());
        (playback.epoch, playback.start, playback.start_at) = (epoch, start, start_at);
        playback
    }

    /// As [`begin_epoch`](Self::begin_epoch), from an offset into the queue or stream.
    fn play_from(&mut self, offset: Position, start_at: Option<Duration>, device: &DeviceState) {
        if self.playback.stream.is_some() {
            return self.jump(offset, start_at, device);
        }
        let start = Position { frame: self.playback.queue.frames.start + offset.frame, ..offset };
        let playback = self.begin_epoch(start, start_at);
        playback.attack &= start.frame <= playback.floor;
    }

    fn command(
        &mut self,
        command: Command,
        progress: &Progress,
        device: &DeviceState,
    ) -> Result<()> {
        use SourceState::*;
        match (command, self.playback.state) {
            (Command::Play, Paused) => self.switch_state(Paused, Playing),
            (Command::PlayAt(time), Paused) if !self.has_callback() => {
                self.resume_at(time, progress, device);
            }
            (Command::Play, _) => self.start(None, device)?,
            (Command::PlayAt(time), _) => self.start(Some(time), device)?,
            (Command::Pause, Playing) => {
                self.forget_scheduled_pause();
                self.switch_state(Playing, Paused);
            }
            (Command::Pause, _) => {}
            (Command::Stop, Initial) | (Command::Rewind, _) => self.halt(Initial),
            (Command::Stop, _) => self.halt(Stopped),
        }
        Ok(())
    }

    fn resume_at(&mut self, time: Duration, progress: &Progress, device: &DeviceState) {
        let view = self.view(progress);
        if view.is_streamed() && (time < device.clock || view.playback.awaits_stream()) {
            self.move_to(view.offset(), Some(time), progress, device);
        } else {
            let (position, is_unheard) = (view.position(), self.is_unheard(progress, device));
            self.begin_epoch(position, Some(time)).attack &= is_unheard;
        }
        self.edit().state = SourceState::Playing;
    }

    /// Whether the renderer has played nothing of this epoch.
    fn is_unheard(&self, progress: &Progress, device: &DeviceState) -> bool {
        let reached = progress.position(self.playback.epoch, self.playback.start.frame);
        reached.is_none()
            || self.playback.start_after(device.clock).is_some()
            || self.playback.cues.awaits_start()
    }

    fn switch_state(&mut self, from: SourceState, to: SourceState) {
        self.edit().state = to;
        let fallback = self.rare.as_mut().and_then(|rare| rare.fallback.as_mut());
        if let Some(fallback) = fallback.filter(|it| it.playback.state == from) {
            Arc::make_mut(&mut fallback.playback).state = to;
        }
    }

    fn start(&mut self, start_at: Option<Duration>, device: &DeviceState) -> Result<()> {
        let callback_stream = match (self.callback(), self.playback.queue.spec) {
            (Some(callback), Some(spec)) => {
                Some(Arc::new(CallbackStream::new(spec, callback.clone())?))
            }
            _ => None,
        };
        let Playback { queue, stream, .. } = &*self.playback;
        let is_supplied = callback_stream.is_some() || stream.is_some();
        if queue.frames.is_empty() && !is_supplied && self.params.underrun == Underrun::Stop {
            self.halt(SourceState::Stopped);
            return Ok(());
        }
        self.keep_fallback();
        let offset = self.take_next_start().and_then(|it| self.locate(it).ok()).unwrap_or_default();
        self.fades = None;
        let playback = self.edit();
        if playback.is_active() {
            playback.cues = Cues::default();
        }
        (playback.state, playback.is_fading_out) = (SourceState::Playing, false);
        (playback.floor, playback.attack) = (playback.queue.frames.start, true);
        playback.callback_stream = callback_stream;
        self.play_from(offset, start_at, device);
        Ok(())
    }

    pub fn halt(&mut self, state: SourceState) {
        self.fades = None;
        self.take_next_start();
        let playback = self.edit();
        (playback.state, playback.callback_stream, playback.is_fading_out) = (state, None, false);
        (playback.tweens, playback.cues) = Default::default();
        self.halt_stream();
    }

    /// Follows the renderer's report of an end. Buffers that were accepted before that report, but
    /// too late for the renderer to see, still play.
    pub fn reach_end(&mut self, progress: &Progress) {
        self.drop_played_sounds(progress);
        match self.playback.ended_early(progress, self.params.looping) {
            Some(position) => self.begin_epoch(position, None).attack = true,
            None => self.halt(SourceState::Stopped),
        }
    }

    fn seek(&mut self, offset: Offset, progress: &Progress, device: &DeviceState) -> Result<()> {
        let (Offset::Seconds(value) | Offset::Frames(value) | Offset::Bytes(value)) = offset;
        if !value.is_finite() {
            return Err(Error::out_of_range("the offset", value, "finite"));
        }
        if self.playback.is_active() {
            let start_at = self.playback.start_after(device.clock);
            let position = self.locate(offset)?;
            // A callback has no length, so it takes only a delay, and that only before it begins.
            if self.has_callback() {
                return Err(Error::OffsetPastEnd { frame: position.frame, length: 0 });
            }
            self.move_to(position, start_at, progress, device);
            return Ok(());
        }
        // More may be queued before play, so a queue's length is not final.
        if self.playback.kind != SourceType::Undetermined
            && !self.playback.has_queue()
            && value != 0.0
        {
            self.locate(offset)?;
        }
        self.rare.get_or_insert_default().next_start = Some(offset);
        if self.playback.stream.as_ref().is_some_and(|stream| stream.prepared.is_some()) {
            self.prepare(device);
        }
        Ok(())
    }

    /// Moves a playing or paused source. It fades in there, unless its attack is yet to be heard.
    fn move_to(
        &mut self,
        offset: Position,
        start_at: Option<Duration>,
        progress: &Progress,
        device: &DeviceState,
    ) {
        self.keep_fallback();
        self.edit().attack &= self.is_unheard(progress, device);
        self.play_from(offset, start_at, device);
    }

    /// An offset in frames, if it lies within the queue or stream.
    fn locate(&self, offset: Offset) -> Result<Position> {
        let Playback { queue, stream, .. } = &*self.playback;
        let frames = match (offset, queue.spec) {
            (Offset::Seconds(seconds), Some(spec)) => {
                // A whole frame given in seconds is rarely exact, and should still be that frame.
                let frames = seconds * f64::from(spec.format.rate);
                if (frames - frames.round()).abs() < 0.01 { frames.round() } else { frames }
            }
            (Offset::Bytes(bytes), Some(spec)) => spec.frames_in(bytes as i64) as f64,
            (Offset::Frames(value) | Offset::Seconds(value) | Offset::Bytes(value), _) => value,
        };
        let length = stream
            .as_ref()
            .map_or(queue.length(), |it| it.sounds.first().length.unwrap_or(1 << 62));
        let frame = frames.floor() as i64;
        if !(-(MAX_QUEUE_FRAMES as i64)..length as i64).contains(&frame) {
            return Err(Error::OffsetPastEnd { frame, length });
        }
        Ok(Position { frame, fraction: ((frames - frames.floor()) * 2f64.powi(32)) as u32 })
    }

    fn fade_out(&mut self, duration: Duration, device: &DeviceState) {
        let heard = self.heard_playback();
        let waits = heard.start_after(device.clock).is_some() || heard.cues.hold();
        if heard.state != SourceState::Playing || waits || duration.is_zero() {
            let is_initial = self.playback.state == SourceState::Initial;
            return self.halt(if is_initial { SourceState::Initial } else { SourceState::Stopped });
        }
        self.edit().is_fading_out = true;
        self.revise();
        let id = self.revision;
        let fade = &mut Arc::make_mut(self.fades.get_or_insert_default())[Faded::Out as usize];
        let run = fade.map_or(id, |earlier| earlier.run);
        *fade = Some(Fade { id, run, from: 1.0, to: 0.0, duration });
    }
}

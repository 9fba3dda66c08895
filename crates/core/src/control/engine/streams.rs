//! Keeping streamed sources supplied: on a thread for each in real time, so that a slow one holds
//! up no other, and otherwise before each block, so that the sound is the same on every run.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use super::Engine;
use crate::{
    ContextId, Error, Result, SourceId, SourceState,
    control::{
        actor::context::Deferral,
        stream::{Decoder, Stream},
    },
    model::source::{Action, Chunk, Playback, SourceSetting, StreamLink, Supply},
    worker::spawn,
};

/// How often the thread of a playing stream looks whether more is needed.
const PERIOD: Duration = Duration::from_millis(20);
/// The longest that the end of a batch waits for the streams that it starts.
const LONGEST_HOLD: Duration = Duration::from_millis(200);

/// A batch that has ended, but is held back until its streams can start with it.
pub(super) struct HeldBatch {
    context: ContextId,
    streams: Vec<Arc<Stream>>,
    until: Duration,
}

enum Need {
    /// It plays, so it will need more.
    Soon,
    NotUntilWoken,
    /// Its source is gone.
    Never,
}

impl Engine {
    /// Has a new source play what `decoder` gives.
    pub fn attach_stream(
        &self,
        context: ContextId,
        source: SourceId,
        decoder: Box<dyn Decoder>,
    ) -> Result<()> {
        let (link, format) = (Arc::new(StreamLink::default()), decoder.format());
        let (suppliers, arrivals, sounds_added, has_thread, started_in_batch) = Default::default();
        let stream = Arc::new(Stream {
            context,
            source,
            link: link.clone(),
            suppliers,
            arrivals,
            sounds_added,
            has_thread,
            started_in_batch,
        });
        self.act(
            context,
            source,
            Action::AttachStream { link, format, sound: stream.add(decoder) },
        )?;
        self.streams.lock().push(stream.clone());
        self.start_stream_thread(&stream)
    }

    /// Has what `decoder` gives follow the sounds that a source streams, with no gap.
    pub fn queue_sound(
        &self,
        context: ContextId,
        source: SourceId,
        decoder: Box<dyn Decoder>,
    ) -> Result<()> {
        let playback = self.read_source(context, source, |it| it.playback.clone())?;
        let (stream, format) =
            (self.stream_of(&playback).ok_or(Error::SourceIsNotStreamed)?, decoder.format());
        self.act(context, source, Action::QueueSound(stream.add(decoder), format)).map(drop)
    }

    /// Has a streamed source that is not active decode its start now.
    pub fn prepare_stream(&self, context: ContextId, source: SourceId) -> Result<()> {
        self.act(context, source, Action::Prepare).map(drop)
    }

    fn stream_of(&self, playback: &Playback) -> Option<Arc<Stream>> {
        let link = &playback.stream.as_ref()?.link;
        self.streams.lock().iter().find(|it| Arc::ptr_eq(&it.link, link)).cloned()
    }

    /// Looping decides what a stream's queue holds, so the actor is told at once and answers.
    pub(super) fn set_stream_looping(
        &self,
        context: ContextId,
        id: SourceId,
        setting: SourceSetting,
    ) -> Result<()> {
        // A stream that has ended must not start to loop.
        self.act(context, id, Action::CatchUp)?;
        self.calls.lock().edit(context, id, |params| params.apply(setting))?;
        self.act(context, id, Action::CatchUp).map(drop)
    }

    fn streams_have_threads(&self) -> bool {
        self.driver.has_threads() && self.calls.lock().is_real_time()
    }

    /// Follows a change of backend, or the end of a pause.
    pub(super) fn start_stream_threads(&self) {
        for stream in self.all_streams() {
            self.or_fault(self.start_stream_thread(&stream));
            stream.link.wake();
        }
    }

    /// Nobody waits for these threads, as one may be waiting for a disk.
    fn start_stream_thread(&self, stream: &Arc<Stream>) -> Result<()> {
        let Some(engine) = self.me.upgrade().filter(|_| self.streams_have_threads()) else {
            return Ok(());
        };
        if stream.has_thread.swap(true, Relaxed) {
            return Ok(());
        }
        let stream = stream.clone();
        let body = move || {
            stream.link.set_thread(std::thread::current());
            while !stream.link.is_closed() {
                let need = engine.streams_have_threads().then(|| engine.step_stream(&stream));
                match need {
                    Some(Need::Soon) if !engine.shared.paused.load(Relaxed) => {
                        std::thread::park_timeout(PERIOD);
                    }
                    _ => std::thread::park(),
                }
            }
        };
        spawn("aloud-stream", body).map(drop)
    }

    pub(super) fn close_streams(&self) {
        let streams = std::mem::take(&mut *self.streams.lock());
        streams.iter().for_each(|stream| stream.link.close());
    }

    fn all_streams(&self) -> Vec<Arc<Stream>> {
        self.streams.lock().clone()
    }

    pub(super) fn step_streams(&self) {
        self.all_streams().iter().for_each(|stream| _ = self.step_stream(stream));
    }

    fn step_stream(&self, stream: &Arc<Stream>) -> Need {
        loop {
            match self.supply(stream) {
                Ok(Need::Never) => {
                    self.streams.lock().retain(|other| !Arc::ptr_eq(other, stream));
                    stream.link.close();
                    return Need::Never;
                }
                Ok(need) => return need,
                Err(refusal) => self.report_fault(refusal),
            }
        }
    }

    /// Decodes until the source has enough. Fails if it cannot go where a call told it to.
    fn supply(&self, stream: &Stream) -> Result<Need> {
        let (mut suppliers, Stream { context, source, .. }) = (stream.suppliers.lock(), stream);
        loop {
            let mut calls = self.calls.lock();
            let Ok((_, device)) = calls.circumstances(*context) else { return Ok(Need::Never) };
            let view =
                calls.read(*context, *source).ok().filter(|it| it.is_supplied_by(&stream.link));
            let Some(view) = view else { return Ok(Need::Never) };
            let Some(demand) = view.demand(&device) else {
                return Ok(if view.state() == SourceState::Playing {
                    Need::Soon
                } else {
                    Need::NotUntilWoken
                });
            };
            drop(calls);
            let chunk = stream.decode(&mut suppliers, &demand);
            if let Chunk::Failed(failure) = &chunk {
                self.report_fault(failure.clone());
            }
            match self.act(*context, *source, Action::Supply(Box::new(Supply { demand, chunk }))) {
                Ok(_) | Err(Error::NoSuchSource { .. }) => {}
                Err(refusal) => return Err(refusal),
            }
        }
    }

    /// Follows a call that has a stream play from another place.
    pub(super) fn serve_stream(&self, context: ContextId, playback: &Playback) -> Result<()> {
        let Some(stream) = self.stream_of(playback) else { return Ok(()) };
        if !self.streams_have_threads() {
            return self.supply(&stream).map(drop);
        }
        let in_batch = self.calls.lock().context(context)?.deferral == Deferral::Everything;
        stream.started_in_batch.fetch_or(in_batch && playback.is_active(), Relaxed);
        Ok(())
    }

    fn awaits_data(&self, stream: &Stream) -> bool {
        self.read_source(stream.context, stream.source, |it| it.playback.awaits_stream())
            .is_ok_and(|it| it)
    }

    /// Leaves the end of a batch to the control step if it starts streams that have no data yet,
    /// and tells whether it did. One that stops a callback has to wait for that, so it ends now.
    pub(super) fn hold_batch_for_streams(&self, context: ContextId) -> bool {
        let mut streams = self.all_streams();
        streams.retain(|it| {
            it.context == context
                && it.started_in_batch.swap(false, Relaxed)
                && self.awaits_data(it)
        });
        let ends_callback =
            self.calls.lock().context(context).is_ok_and(|it| it.defers_callback_end);
        let (holds, until) =
            (!streams.is_empty() && !ends_callback, self.driver.now() + LONGEST_HOLD);
        if holds {
            self.schedule.lock().held_batches.push(HeldBatch { context, streams, until });
            self.shared.wake_control();
        }
        holds
    }

    /// Returns when a batch that is still held must end. Data that arrives also wakes this step.
    pub(super) fn end_held_batches(&self, now: Duration) -> Option<Duration> {
        let mut batches = std::mem::take(&mut self.schedule.lock().held_batches);
        batches.retain(|batch| {
            let holds = now < batch.until && batch.streams.iter().any(|it| self.awaits_data(it));
            if !holds {
                let _ = self.set_deferral(batch.context, Deferral::Off);
            }
            holds
        });
        let due = batches.iter().map(|batch| batch.until).min();
        self.schedule.lock().held_batches.append(&mut batches);
        due
    }
}

//! The source actor, which owns a bank of up to 64 sources.

use std::{sync::Arc, time::Duration};

use kameo::actor::ActorRef;

use super::{
    mixer::{MixerActor, PutBank},
    resilient_actor, tell,
};
use crate::{
    BufferId, ContextId, Event, Result, SourceId, SourceState,
    handoff::{BankProgress, Progress},
    id::{BANK_SIZE, set_bits},
    model::buffer::BufferRef,
    model::event::EventBus,
    model::source::{Command, Faded, Offset, Params, Playback, Source, SourceType},
    snapshot::{BankSnapshot, VoiceSnapshot},
};

pub(crate) struct Bank {
    event_bus: Arc<EventBus>,
    mixer: ActorRef<MixerActor>,
    serial: u64,
    context: ContextId,
    progress: Arc<BankProgress>,
    seats: Vec<Seat>,
    /// The seats that are playing or paused.
    active: u64,
    /// The seats whose source has no handle left, and is deleted when it ends.
    orphans: u64,
    /// Whether the mixer's snapshot is out of date.
    stale: bool,
}
resilient_actor!(Bank, "a source actor");

struct Seat {
    id: SourceId,
    source: Source,
    /// The entries of the queue that were announced as processed.
    announced: usize,
}

/// Something done to a source that can fail on its state.
pub(crate) enum Action {
    Command(Command),
    Seek(Offset),
    Fade(Faded, Params, Duration),
    Attach(Option<BufferRef>),
    Queue(Vec<BufferRef>),
    Unqueue(usize),
    Delete,
    /// Deletes the source, but lets a sound that will end by itself play out first.
    Release,
    /// Only takes note of the renderer's progress.
    Settle,
}

pub(crate) struct Outcome {
    /// Absent once the source is deleted.
    pub playback: Option<Arc<Playback>>,
    pub unqueued: Vec<BufferId>,
}

#[kameo::messages]
impl Bank {
    pub fn new(
        (serial, context): (u64, ContextId),
        progress: Arc<BankProgress>,
        mixer: ActorRef<MixerActor>,
        event_bus: Arc<EventBus>,
    ) -> Self {
        let index = |_| Seat { id: SourceId(0), source: Source::new(), announced: 0 };
        let seats = (0..BANK_SIZE).map(index).collect();
        Self {
            event_bus,
            mixer,
            serial,
            context,
            progress,
            seats,
            active: 0,
            orphans: 0,
            stale: false,
        }
    }

    #[message]
    pub fn deliver(&mut self, changes: Vec<(usize, Params)>) {
        for (index, params) in changes {
            self.seats[index].source.set_params(params);
            self.stale |= self.active & (1 << index) != 0;
        }
    }

    /// Applies `params`, if the source has unsent changes, and then `action`.
    #[message]
    pub fn act(&mut self, id: SourceId, params: Option<Params>, action: Action) -> Result<Outcome> {
        let (bit, context) = (1 << id.index(), self.context);
        let (index, progress) = (&mut self.seats[id.index()], &self.progress.sources[id.index()]);
        let events = Events { event_bus: &self.event_bus, context, source: id };
        index.id = id;
        if let Some(params) = params {
            index.source.set_params(params);
        }
        index.settle(progress, events);
        let (state, epoch) = (index.source.playback.state, index.source.playback.epoch);
        let (source, mut unqueued) = (&mut index.source, Vec::new());
        let deleted = matches!(action, Action::Delete);
        let result = match action {
            Action::Command(command) => source.command(command),
            Action::Seek(offset) => source.seek(offset, progress),
            Action::Fade(faded, params, duration) => {
                source.fade(faded, params, duration);
                Ok(())
            }
            Action::Attach(loan) => source.attach(loan),
            Action::Queue(loans) => source.enqueue(loans),
            Action::Unqueue(count) => source.unqueue(count, progress).map(|ids| unqueued = ids),
            Action::Release => {
                self.orphans |= bit;
                Ok(())
            }
            Action::Delete | Action::Settle => Ok(()),
        };
        index.announced = match source.playback.epoch == epoch {
            true => index.announced.saturating_sub(unqueued.len()),
            false => source.playback.queue.count_before(source.playback.start.frame - 1),
        };
        if source.playback.state != state {
            events.state(source.playback.state);
            // A sound can end while its pause is on the way, and that news does not come twice.
            index.settle(progress, events);
        }
        let source = &mut index.source;
        let gone = deleted || (self.orphans & bit != 0 && !source.ends_by_itself());
        if gone {
            source.clear();
            self.orphans &= !bit;
        }
        let active = if source.playback.is_active() { bit } else { 0 };
        self.stale |= (self.active & bit) | active != 0;
        self.active = (self.active & !bit) | active;
        result.map(|()| Outcome { playback: (!gone).then(|| source.playback.clone()), unqueued })
    }

    /// Sends the mixer a snapshot of the sources that are playing or paused, if any changed.
    #[message]
    pub fn publish(&mut self) {
        if !std::mem::take(&mut self.stale) {
            return;
        }
        let mut voices = Vec::with_capacity(self.active.count_ones() as usize);
        voices.extend(set_bits(self.active).map(|index| {
            let Seat { id, source, .. } = &self.seats[index];
            VoiceSnapshot {
                id: *id,
                revision: source.revision,
                params: source.params.clone(),
                playback: source.playback.clone(),
                fades: source.fades.clone(),
            }
        }));
        let (serial, context, progress) = (self.serial, self.context, self.progress.clone());
        let snapshot = Arc::new(BankSnapshot { serial, context, voices, progress });
        tell(&self.mixer, PutBank { snapshot });
    }
}

impl Seat {
    /// Catches up with the renderer: what it has finished, and whether it has reached the end.
    fn settle(&mut self, progress: &Progress, events: Events) {
        if !self.source.playback.is_active() {
            return;
        }
        let reading = self.source.reading(progress);
        let ended = reading.state() == SourceState::Stopped;
        if events.event_bus.is_watched() && reading.kind() == SourceType::Streaming {
            let passed = reading.passed();
            let looped = if passed < self.announced { reading.queued() } else { 0 };
            events.processed((passed + looped).saturating_sub(self.announced));
            self.announced = passed;
        }
        if ended {
            self.source.halt(SourceState::Stopped);
            events.state(SourceState::Stopped);
        }
    }
}

#[derive(Clone, Copy)]
struct Events<'a> {
    event_bus: &'a EventBus,
    context: ContextId,
    source: SourceId,
}

impl Events<'_> {
    fn state(self, state: SourceState) {
        self.event_bus.send(|| Event::SourceState {
            context: self.context,
            source: self.source,
            state,
        });
    }

    fn processed(self, count: usize) {
        let Self { context, source, event_bus } = self;
        if count > 0 {
            event_bus.send(|| Event::BuffersProcessed { context, source, count });
        }
    }
}

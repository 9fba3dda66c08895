//! The source actor, which owns a bank of up to 64 sources.

use std::{sync::Arc, time::Duration};

use kameo::actor::ActorRef;

use super::{
    mixer::{Mixer, PutBank},
    resilient_actor, tell,
};
use crate::{
    BufferId, ContextId, Event, Result, SourceId, SourceState,
    buffer::Loan,
    event::Hub,
    handoff::{BankProgress, Progress},
    id::{BANK, seats},
    snapshot::{BankSnapshot, VoiceSnapshot},
    source::{Command, Faded, Offset, Params, Playback, Source, SourceType},
};

pub(crate) struct Bank {
    hub: Arc<Hub>,
    mixer: ActorRef<Mixer>,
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
    Attach(Option<Loan>),
    Queue(Vec<Loan>),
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
        mixer: ActorRef<Mixer>,
        hub: Arc<Hub>,
    ) -> Self {
        let seat = |_| Seat { id: SourceId(0), source: Source::new(), announced: 0 };
        let seats = (0..BANK).map(seat).collect();
        Self { hub, mixer, serial, context, progress, seats, active: 0, orphans: 0, stale: false }
    }

    #[message]
    pub fn deliver(&mut self, changes: Vec<(usize, Params)>) {
        for (seat, params) in changes {
            self.seats[seat].source.set_params(params);
            self.stale |= self.active & (1 << seat) != 0;
        }
    }

    /// Applies `params`, if the source has unsent changes, and then `action`.
    #[message]
    pub fn act(&mut self, id: SourceId, params: Option<Params>, action: Action) -> Result<Outcome> {
        let (bit, context) = (1 << id.seat(), self.context);
        let (seat, progress) = (&mut self.seats[id.seat()], &self.progress.seats[id.seat()]);
        let events = Events { hub: &self.hub, context, source: id };
        seat.id = id;
        if let Some(params) = params {
            seat.source.set_params(params);
        }
        seat.settle(progress, events);
        let (state, epoch) = (seat.source.playback.state, seat.source.playback.epoch);
        let (source, mut unqueued) = (&mut seat.source, Vec::new());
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
        seat.announced = match source.playback.epoch == epoch {
            true => seat.announced.saturating_sub(unqueued.len()),
            false => source.playback.queue.count_before(source.playback.start.frame - 1),
        };
        if source.playback.state != state {
            events.state(source.playback.state);
            // A sound can end while its pause is on the way, and that news does not come twice.
            seat.settle(progress, events);
        }
        let source = &mut seat.source;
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
        voices.extend(seats(self.active).map(|seat| {
            let Seat { id, source, .. } = &self.seats[seat];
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
        if events.hub.is_watched() && reading.kind() == SourceType::Streaming {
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
    hub: &'a Hub,
    context: ContextId,
    source: SourceId,
}

impl Events<'_> {
    fn state(self, state: SourceState) {
        self.hub.send(|| Event::SourceState { context: self.context, source: self.source, state });
    }

    fn processed(self, count: usize) {
        let Self { context, source, hub } = self;
        if count > 0 {
            hub.send(|| Event::BuffersProcessed { context, source, count });
        }
    }
}

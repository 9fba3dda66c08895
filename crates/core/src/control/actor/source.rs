//! The source actor, which owns a bank of up to 64 sources.

use std::sync::Arc;

use kameo::actor::ActorRef;
use rustc_hash::FxHashMap;

use super::{
    context::Deferral,
    mixer::{MixerActor, PutBank},
    requests::Serve,
    resilient_actor, tell,
};
use crate::{
    ContextId, Event, Layout, Result, Routing, SourceId, SourceState,
    handoff::{BankProgress, Progress},
    id::{BANK_SIZE, set_bits},
    model::{
        event::EventBus,
        source::{Action, Command, DeviceState, Params, Playback, Source, Unqueued},
    },
    snapshot::{BankSnapshot, VoiceSnapshot},
};

pub(crate) struct SourceActor {
    event_bus: Arc<EventBus>,
    mixer: ActorRef<MixerActor>,
    /// The latest snapshot, which also has the bank's identity and progress.
    published: Arc<BankSnapshot>,
    members: Vec<Member>,
    /// A bit for each source that has a voice.
    active: u64,
    /// A bit for each source that has no handle left, and is deleted when it ends.
    released: u64,
    /// The properties that sources are still heard with, while newer ones are deferred.
    heard_params: FxHashMap<usize, Params>,
    /// Whether anything differs from the latest snapshot, and whether more than properties do.
    changed: bool,
    playback_changed: bool,
}
resilient_actor!(SourceActor, "a source actor", serves requests);

struct Member {
    id: SourceId,
    source: Source,
    /// The entries of the queue that were announced as processed.
    announced: usize,
    tag: u64,
}

/// One call on one source.
pub(crate) struct Call {
    pub id: SourceId,
    /// Its pending update, which is applied first.
    pub params: Option<Params>,
    pub action: Action,
    pub deferral: Deferral,
    pub device: DeviceState,
}

pub(crate) struct Outcome {
    /// The buffers that were unqueued, or why the call was refused.
    pub result: Result<Unqueued>,
    /// Absent once the source is deleted.
    pub playback: Option<Arc<Playback>>,
    /// Whether a buffer's callback must not be called any more.
    pub ends_callback: bool,
}

impl Serve for SourceActor {
    type Request = Call;
    type Reply = Outcome;

    #[inline(always)]
    fn serve(&mut self, call: Call) -> Outcome {
        self.act(call)
    }
}

#[kameo::messages]
impl SourceActor {
    pub fn new(
        (serial, context): (u64, ContextId),
        progress: Arc<BankProgress>,
        mixer: ActorRef<MixerActor>,
        event_bus: Arc<EventBus>,
    ) -> Self {
        let member = |_| Member { id: SourceId(0), source: Source::new(), announced: 0, tag: 0 };
        Self {
            event_bus,
            mixer,
            published: Arc::new(BankSnapshot { serial, context, voices: Vec::new(), progress }),
            members: (0..BANK_SIZE).map(member).collect(),
            active: 0,
            released: 0,
            heard_params: FxHashMap::default(),
            changed: false,
            playback_changed: false,
        }
    }

    /// A source always decides by its latest properties, as its getters do.
    #[inline]
    fn update(&mut self, index: usize, params: Params, deferral: Deferral, device: &DeviceState) {
        let (source, is_active) = (&mut self.members[index].source, self.active & 1 << index != 0);
        if deferral == Deferral::Properties && is_active {
            self.heard_params.entry(index).or_insert_with(|| source.params.clone());
        }
        source.set_params(params, &self.published.progress.sources[index], device);
        self.changed |= is_active;
    }

    #[inline(always)]
    fn act(&mut self, call: Call) -> Outcome {
        let Call { id, params, action, deferral, device } = call;
        let (index, bit) = (id.index(), 1 << id.index());
        if let Some(params) = params {
            self.update(index, params, deferral, &device);
        }
        let (member, progress) =
            (&mut self.members[index], &self.published.progress.sources[index]);
        let (bus, context) = (&*self.event_bus, self.published.context);
        let events = Events { bus, context, source: id, tag: member.tag };
        member.id = id;
        let was_calling_back = member.source.playback.callback_stream.is_some();
        member.catch_up(progress, events);

        let starts = matches!(action, Action::Command(Command::Play | Command::PlayAt(_)));
        let deletes = matches!(action, Action::Delete);
        let is_call = !matches!(action, Action::CatchUp);
        let had_callback = was_calling_back || member.source.has_callback();
        self.released |= if matches!(action, Action::Release(_)) { bit } else { 0 };
        if let Action::Tag(tag) = action {
            member.tag = tag;
        }
        let result = member.act(action, progress, &device, events);

        let source = &mut member.source;
        let is_gone = deletes || (self.released & bit != 0 && !source.outlives_handle());
        if is_gone {
            source.clear();
            member.tag = 0;
            self.released &= !bit;
        }
        let active = if source.heard_playback().is_active() { bit } else { 0 };
        if (starts || active == 0)
            && !self.heard_params.is_empty()
            && self.heard_params.remove(&index).is_some()
        {
            source.revise();
        }
        if (self.active & bit) | active != 0 {
            (self.changed, self.playback_changed) = (true, true);
        }
        self.active = (self.active & !bit) | active;
        Outcome {
            result,
            playback: (!is_gone).then(|| source.playback.clone()),
            ends_callback: is_call && had_callback && source.playback.callback_stream.is_none(),
        }
    }

    /// Takes the pending updates, and sends the mixer actor a snapshot if one is due.
    #[message]
    pub fn publish(
        &mut self,
        updates: Vec<(usize, Params)>,
        deferral: Deferral,
        device: DeviceState,
    ) {
        for (index, params) in updates {
            self.update(index, params, deferral, &device);
        }
        let playback_changed = std::mem::take(&mut self.playback_changed);
        let voices = match deferral {
            Deferral::Off if std::mem::take(&mut self.changed) => {
                self.heard_params
                    .drain()
                    .for_each(|(index, _)| self.members[index].source.revise());
                self.voices(&device)
            }
            Deferral::Properties if playback_changed => self.voices(&device),
            Deferral::Everything if playback_changed => match self.with_streams_refilled() {
                Some(voices) => voices,
                None => return,
            },
            _ => return,
        };
        let BankSnapshot { serial, context, ref progress, .. } = *self.published;
        let progress = progress.clone();
        self.published = Arc::new(BankSnapshot { serial, context, voices, progress });
        tell(&self.mixer, PutBank { snapshot: self.published.clone() });
    }

    fn voices(&self, device: &DeviceState) -> Vec<VoiceSnapshot> {
        let snapshot = |index: usize| {
            let Member { id, source, .. } = &self.members[index];
            let (playback, fades) = (source.heard_playback().clone(), source.fades.clone());
            let held_back = (!self.heard_params.is_empty()).then(|| self.heard_params.get(&index));
            let params = held_back.flatten().unwrap_or(&source.params).clone();
            VoiceSnapshot { id: *id, revision: source.revision, params, playback, fades }
        };
        let mut voices: Vec<_> = set_bits(self.active).map(snapshot).collect();
        // They are changed where they stay, as a copy would have to wait for such changes.
        for voice in &mut voices {
            let source = &self.members[voice.id.index()].source;
            // The clock runs on without an output, so a source that is held waits as if paused.
            if device.is_lost {
                Arc::make_mut(&mut voice.playback).state = SourceState::Paused;
            }
            source.adapt_for_renderer(&mut voice.params);
            if !device.routes_mono && source.layout() == Some(Layout::Mono) {
                voice.params.routing = Routing::Virtual;
            }
        }
        voices
    }

    /// The latest snapshot with what its streams have decoded since, so that they outlast a batch.
    fn with_streams_refilled(&mut self) -> Option<Vec<VoiceSnapshot>> {
        self.published.voices.iter().find(|voice| voice.playback.stream.is_some())?;
        let mut voices = self.published.voices.clone();
        for voice in voices.iter_mut().filter(|voice| voice.playback.stream.is_some()) {
            let source = &mut self.members[voice.id.index()].source;
            let latest = source.heard_playback();
            if latest.epoch == voice.playback.epoch && latest.is_active() {
                let Playback { state, ref tweens, ref cues, .. } = *voice.playback;
                let (tweens, cues) = (tweens.clone(), cues.clone());
                voice.playback = Arc::new(Playback { state, tweens, cues, ..(**latest).clone() });
                source.adapt_for_renderer(&mut voice.params);
                // The changes that are held back then come with a revision of their own.
                source.revise();
                voice.revision = source.revision;
                source.revise();
            }
        }
        Some(voices)
    }
}

impl Member {
    #[inline(always)]
    fn act(
        &mut self,
        action: Action,
        progress: &Progress,
        device: &DeviceState,
        events: Events,
    ) -> Result<Unqueued> {
        let (state, epoch) = (self.source.heard_playback().state, self.source.playback.epoch);
        let layout = self.source.layout();
        let result = self.source.act(action, progress, device);
        // The routing that is heard can depend on it.
        if self.source.layout() != layout {
            self.source.revise();
        }
        if result.is_err() {
            // A stream that cannot seek goes back to a play that may have ended meanwhile.
            self.catch_up(progress, events);
        }
        let Playback { queue, start, .. } = &*self.source.playback;
        self.announced = match self.source.playback.epoch == epoch {
            true => self.announced.saturating_sub(result.as_ref().map_or(0, Unqueued::len)),
            false => queue.count_before(start.frame - 1),
        };
        if self.source.heard_playback().state != state {
            events.state(self.source.heard_playback().state);
            // A sound can end while its pause is on the way, and the renderer says so only once.
            self.catch_up(progress, events);
        }
        if device.is_lost && !device.holds_when_lost && self.source.playback.is_active() {
            self.source.halt(SourceState::Stopped);
            events.state(SourceState::Stopped);
        }
        result
    }

    /// Takes in the renderer's progress: what it has finished, and whether it has reached the end.
    fn catch_up(&mut self, progress: &Progress, events: Events) {
        if !self.source.playback.is_active() {
            return;
        }
        // Read once, as the renderer may get to the end meanwhile.
        let has_ended = progress.has_ended(self.source.playback.epoch);
        let view = self.source.view(progress);
        if events.bus.is_watched() && view.playback.has_queue() {
            let passed = view.passed();
            let looped = if passed < self.announced { view.queued() } else { 0 };
            events.processed((passed + looped).saturating_sub(self.announced));
            self.announced = passed;
        }
        if let Some(state) = self.source.follow_cues() {
            events.state(state);
        }
        if has_ended && self.source.playback.state == SourceState::Playing {
            self.source.reach_end(progress);
            if !self.source.playback.is_active() {
                events.state(SourceState::Stopped);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Events<'a> {
    bus: &'a EventBus,
    context: ContextId,
    source: SourceId,
    tag: u64,
}

impl Events<'_> {
    fn state(self, state: SourceState) {
        let Self { context, source, tag, bus } = self;
        bus.send(|| Event::SourceState { context, source, tag, state });
    }

    fn processed(self, count: usize) {
        let Self { context, source, tag, bus } = self;
        if count > 0 {
            bus.send(|| Event::BuffersProcessed { context, source, tag, count });
        }
    }
}

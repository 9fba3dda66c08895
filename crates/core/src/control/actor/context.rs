//! The context actor. It owns listeners, a distance model, a table and effect slots, and decides
//! whether those are in use and whether the context's changes are held back.

use std::sync::Arc;

use kameo::actor::ActorRef;
use rustc_hash::FxHashMap;

use super::{
    mixer::{MixerActor, PutContext},
    resilient_actor, tell,
};
use crate::{
    ClockId, ContextId, DistanceModel, Error, Event, Result, SlotId,
    model::{
        buffer::Lease as BufferLease,
        context::{Acoustics, AddedListeners, ContextSetting, Listener, SlotSetting},
        event::EventBus,
        time::TimeSetting,
    },
    snapshot::ContextSnapshot,
};

/// Which of a context's changes are held back, to take effect together later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Deferral {
    /// None.
    #[default]
    Off,
    /// Those to properties. Sources still start, stop and stream, as OpenAL programs expect.
    Properties,
    /// All of them. This nests: each needs an `Off` of its own.
    Everything,
}

/// A part of a context that a source can depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Resource {
    Table,
    Slot(SlotId),
}

/// A source's hold on a [`Resource`], which cannot be deleted while one exists. Only the actor
/// gives them out, so none can appear while it decides.
#[derive(Clone, Default)]
pub(crate) struct ResourceLease(Arc<()>);

pub(crate) struct ContextActor {
    event_bus: Arc<EventBus>,
    mixer: ActorRef<MixerActor>,
    state: ContextSnapshot,
    /// Whether the mixer actor's snapshot is out of date.
    changed: bool,
    leases: FxHashMap<Resource, ResourceLease>,
    /// Each slot's hold on the buffer of its response. Snapshots outlive it, so it is not in them.
    responses: FxHashMap<SlotId, BufferLease>,
    defers_properties: bool,
    batches: usize,
    /// What the mixer actor has, while changes are held back.
    published: Option<ContextSnapshot>,
    /// The beats of each clock that have been announced.
    beats: FxHashMap<ClockId, u64>,
}
resilient_actor!(ContextActor, "a context actor");

#[kameo::messages]
impl ContextActor {
    pub fn new(id: ContextId, mixer: ActorRef<MixerActor>, event_bus: Arc<EventBus>) -> Self {
        let (listener, added_listeners, acoustics, leases, responses, defers_properties, batches) =
            Default::default();
        let state = ContextSnapshot { id, listener, added_listeners, acoustics };
        Self {
            event_bus,
            beats: FxHashMap::default(),
            mixer,
            state,
            changed: true,
            published: None,
            leases,
            responses,
            defers_properties,
            batches,
        }
    }

    fn is_in_use(&self, resource: Resource) -> bool {
        self.leases.get(&resource).is_some_and(|lease| Arc::strong_count(&lease.0) > 1)
    }

    fn deferral(&self) -> Deferral {
        match (self.batches, self.defers_properties) {
            (0, false) => Deferral::Off,
            (0, true) => Deferral::Properties,
            _ => Deferral::Everything,
        }
    }

    /// Refuses to take away a table or a slot that a source uses, unless `forced`. A slot's response
    /// comes with the `buffer` lease that keeps it from being deleted.
    #[message]
    pub fn change(
        &mut self,
        setting: ContextSetting,
        forced: bool,
        buffer: BufferLease,
    ) -> Result<Arc<Acoustics>> {
        match &setting {
            _ if forced => {}
            ContextSetting::Table(None) if self.is_in_use(Resource::Table) => {
                return Err(Error::TableInUse);
            }
            ContextSetting::RemoveSlots(slots) => {
                if let Some(&slot) = slots.iter().find(|&&it| self.is_in_use(Resource::Slot(it))) {
                    return Err(Error::SlotInUse { slot });
                }
            }
            _ => {}
        }
        let responding = match setting {
            ContextSetting::Slot(slot, SlotSetting::Response(_)) => Some(slot),
            _ => None,
        };
        let new_clock = matches!(setting, ContextSetting::Time(TimeSetting::AddClock(_)))
            .then(|| setting.clone());
        let (removes, acoustics) = (
            matches!(setting, ContextSetting::RemoveSlots(_)),
            Arc::make_mut(&mut self.state.acoustics),
        );
        acoustics.apply(setting)?;
        self.responses.extend(responding.map(|slot| (slot, buffer)));
        if removes {
            self.responses.retain(|&slot, _| acoustics.slot(slot).is_ok());
            self.leases.retain(|resource, _| check_exists(acoustics, *resource).is_ok());
        }
        // A bus's tween is not held back, and would take a clock that its scene lacks for gone.
        if let Some((setting, published)) = new_clock.zip(self.published.as_mut())
            && Arc::make_mut(&mut published.acoustics).apply(setting).is_ok()
        {
            tell(&self.mixer, PutContext { snapshot: published.clone() });
        }
        self.changed = true;
        Ok(self.state.acoustics.clone())
    }

    #[message]
    pub fn lease(&mut self, resource: Resource) -> Result<ResourceLease> {
        check_exists(&self.state.acoustics, resource)?;
        Ok(self.leases.entry(resource).or_default().clone())
    }

    /// Sends an event for each whole beat that was rendered since the last time.
    #[message]
    pub fn announce_beats(&mut self) {
        let timeline = &self.state.acoustics.timeline;
        self.beats.retain(|&id, _| timeline.clock(id).is_some());
        for clock in &timeline.clocks {
            let (begun, length) = (clock.beats_begun(), u64::from(clock.beats_per_bar));
            for beat in self.beats.insert(clock.id, begun).unwrap_or(0)..begun {
                let (bar, beat_in_bar) = (beat / length, (beat % length) as u32);
                self.event_bus.send(|| Event::Beat { clock: clock.id, beat, bar, beat_in_bar });
            }
        }
    }

    /// Answers with the deferral that is in force afterwards.
    #[message]
    pub fn defer(&mut self, deferral: Deferral) -> Result<Deferral> {
        match deferral {
            Deferral::Everything => self.batches += 1,
            Deferral::Properties => self.defers_properties = true,
            Deferral::Off if self.batches > 0 => self.batches -= 1,
            Deferral::Off => self.defers_properties = false,
        }
        let before = self.published.take().unwrap_or_else(|| self.state.clone());
        self.published = Some(before).filter(|_| self.deferral() != Deferral::Off);
        Ok(self.deferral())
    }

    /// Takes the listeners' pending update, and sends the mixer actor a snapshot if one is due.
    #[message]
    pub fn publish(&mut self, listeners: Option<(Listener, AddedListeners)>) {
        if let Some(listeners) = listeners {
            (self.state.listener, self.state.added_listeners) = listeners;
            self.changed = true;
        }
        if self.deferral() == Deferral::Off && std::mem::take(&mut self.changed) {
            tell(&self.mixer, PutContext { snapshot: self.state.clone() });
        }
    }
}

fn check_exists(acoustics: &Acoustics, resource: Resource) -> Result<()> {
    match resource {
        Resource::Table => acoustics.check_model(DistanceModel::Table).map(drop),
        Resource::Slot(slot) => acoustics.slot(slot).map(drop),
    }
}

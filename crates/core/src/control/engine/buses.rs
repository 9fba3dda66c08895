//! The calls on buses.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use super::{Engine, sources::Aftermath};
use crate::{
    BufferId, BusId, ContextId, Result,
    control::actor::mixer::{
        AddBus, AddSourceBus, ChangeBus, GetSetup, HasReleasedSourceBus, RemoveUnusedBuses,
    },
    model::{
        bus::{BusSetting, BusSettings, BusTree},
        effect::Response,
        source::Action,
    },
    render::{InsertChain, OutputMeter},
};

impl Engine {
    /// The buses, with the effect of every call so far.
    pub fn buses(&self) -> Arc<BusTree> {
        self.calls.lock().buses.clone()
    }

    /// Makes a bus below `parent`.
    pub fn create_bus(&self, parent: BusId, name: &str) -> Result<BusId> {
        self.remove_unused_buses(None)?;
        let mut mixer = self.mixer.lock();
        let (id, buses) = mixer.ask(AddBus { parent, name: name.to_owned() })?;
        self.store_buses(buses);
        Ok(id)
    }

    /// Makes a bus below `parent` for one source to have to itself.
    pub fn create_source_bus(&self, parent: BusId) -> Result<BusId> {
        self.remove_unused_buses(None)?;
        let mut mixer = self.mixer.lock();
        let (id, buses) = mixer.ask(AddSourceBus { parent })?;
        self.store_buses(buses);
        Ok(id)
    }

    /// A buffer's sound as it is now, for a convolution in a chain.
    pub fn response_of(&self, buffer: BufferId) -> Result<Response> {
        let lent = self.buffers.lock().borrow(buffer)?;
        Response::new(buffer, lent.content)
    }

    /// Measures the output from now on.
    pub fn output_meter(&self) -> &OutputMeter {
        self.shared.output_meter.get_or_init(OutputMeter::default)
    }

    /// Changes a bus.
    pub fn set_bus(&self, id: BusId, setting: BusSetting) -> Result<()> {
        let chain = self.allocate_chain(id, &setting)?;
        let mut mixer = self.mixer.lock();
        self.store_buses(mixer.ask(ChangeBus { id, setting, chain })?);
        Ok(())
    }

    /// The memory for a bus's new types of effect. It is had first, so that the call can fail.
    fn allocate_chain(&self, id: BusId, setting: &BusSetting) -> Result<Option<InsertChain>> {
        let BusSetting::Inserts(_) = setting else { return Ok(None) };
        let mut bus = BusSettings::clone(&self.buses().get(id)?.settings);
        let generation = bus.generation;
        bus.apply(setting.clone())?;
        if bus.generation == generation {
            return Ok(None);
        }
        let setup = self.mixer.lock().ask(GetSetup)?;
        let mut chain = InsertChain::new(&bus.first_inserts, setup.submix_format())?;
        chain.panic.take().map_or(Ok(Some(chain)), Err)
    }

    /// Removes a bus, but not before all that is on it has gone.
    pub fn release_bus(&self, id: BusId) -> Result<()> {
        if self.is_inherited() { Ok(()) } else { self.remove_unused_buses(Some(id)) }
    }

    /// Fades out every source on a bus or below it, from one frame on. A source that a paused bus
    /// holds could not finish its fade, and stops at once.
    pub fn stop_bus(&self, bus: BusId, duration: Duration) -> Result<()> {
        let mut aftermaths = BTreeMap::<ContextId, Aftermath>::new();
        let no_flush = self.mixer.lock();
        let buses = self.buses();
        buses.get(bus)?;
        self.for_sources(
            |_| u64::MAX,
            |context, id| {
                let on =
                    self.read_source(context, id, |it| it.is_active().then_some(it.params.bus));
                if let Some(on) = on.ok().flatten().filter(|&on| buses.is_within(on, bus)) {
                    let duration = if buses.node(on).is_held { Duration::ZERO } else { duration };
                    let fade = Action::FadeOut(duration);
                    // It fails only for a source that another thread has deleted meanwhile.
                    let _ =
                        self.ask_source(context, id, fade, aftermaths.entry(context).or_default());
                }
            },
        );
        drop(no_flush);
        aftermaths.into_iter().try_for_each(|(context, it)| self.finish(context, it))
    }

    /// Reports the faults of custom effects, and removes the buses of sources that have rung out.
    pub(super) fn tend_buses(&self) {
        let has_released = self.mixer.lock().ask(HasReleasedSourceBus);
        match has_released {
            Ok(true) => _ = self.or_fault(self.remove_unused_buses(None)),
            _ => self.report_effect_faults(),
        }
    }

    fn report_effect_faults(&self) {
        for node in self.buses().nodes() {
            node.settings.status.take_faults().for_each(|fault| self.report_fault(fault));
        }
    }

    /// This happens in calls and on fixed frames, and never at the end of a sound, so it does not
    /// depend on the size of blocks.
    fn remove_unused_buses(&self, released: Option<BusId>) -> Result<()> {
        self.report_effect_faults();
        let mut mixer = self.mixer.lock();
        let garbage = self.flush_with(&mut mixer);
        let mut in_use = BTreeSet::new();
        self.for_sources(
            |_| u64::MAX,
            |context, id| in_use.extend(self.read_source(context, id, |it| it.params.bus)),
        );
        self.store_buses(mixer.ask(RemoveUnusedBuses { released, in_use })?);
        drop((mixer, garbage));
        Ok(())
    }

    /// The caller holds the mixer actor, so its answers are kept in the order they were given.
    pub(super) fn store_buses(&self, buses: Arc<BusTree>) {
        let mut calls = self.calls.lock();
        let previous = std::mem::replace(&mut calls.buses, buses);
        calls.request_flush();
        drop((calls, previous));
    }
}

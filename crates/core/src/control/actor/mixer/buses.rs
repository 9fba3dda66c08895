//! The mixer actor's messages about buses. It owns them, as they span contexts.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use super::MixerActor;
use crate::{
    BusId, Insert, Result,
    model::bus::{BusSetting, BusSettings, BusTree},
    model::time::{BusProperty, Tween},
    render::InsertChain,
};

/// The longest that the effects of a source ring on after it has gone.
const LONGEST_TAIL: Duration = Duration::from_secs(60);
/// A bus has reported on all that its source played once this many more frames have passed.
const REPORT_DELAY: u64 = 1_024;

#[derive(Default)]
pub(super) struct BusNames {
    issued: u32,
    issued_to_sources: u32,
    /// The buses that have no handle left, and go once nothing is on them. That of a source comes
    /// with the frames that it had run for when it was first found empty.
    released: BTreeMap<BusId, Option<u64>>,
}

impl MixerActor {
    /// Whether a released bus with nothing on it may go. That of a source first rings out.
    fn is_finished(&mut self, id: BusId) -> bool {
        let status = &self.builder.buses().node(id).settings.status;
        if !id.is_of_source() || !status.has_played() {
            return true;
        }
        let (frames, is_ringing) = status.progress();
        let empty = frames - *self.bus_names.released.entry(id).or_default().get_or_insert(frames);
        let longest = self.builder.setup().format.frames_in(LONGEST_TAIL);
        empty >= if is_ringing { longest } else { REPORT_DELAY }
    }
}

#[kameo::messages]
impl MixerActor {
    #[message]
    pub fn add_bus(&mut self, parent: BusId, name: String) -> Result<(BusId, Arc<BusTree>)> {
        let id = BusId(self.bus_names.issued + 1);
        self.edit().edit_buses().put(BusSettings::new(id, Some(parent), &name)?)?;
        self.bus_names.issued += 1;
        Ok((id, self.builder.buses().clone()))
    }

    #[message]
    pub fn add_source_bus(&mut self, parent: BusId) -> Result<(BusId, Arc<BusTree>)> {
        // A game may make these for each shot, so their numbers come round again.
        let id = loop {
            self.bus_names.issued_to_sources = self.bus_names.issued_to_sources.wrapping_add(1);
            let id = BusId(BusId::OF_SOURCE | self.bus_names.issued_to_sources);
            if self.builder.buses().get(id).is_err() {
                break id;
            }
        };
        self.edit().edit_buses().put(BusSettings::new(id, Some(parent), "")?)?;
        Ok((id, self.builder.buses().clone()))
    }

    #[message]
    pub fn has_released_source_bus(&mut self) -> Result<bool> {
        Ok(self.bus_names.released.keys().next_back().is_some_and(|id| id.is_of_source()))
    }

    #[message]
    pub fn tween_bus(
        &mut self,
        id: BusId,
        end: (BusProperty, f32),
        call: (u64, Tween),
    ) -> Result<Arc<BusTree>> {
        self.edit().edit_buses().tween(id, end, call)?;
        Ok(self.builder.buses().clone())
    }

    #[message]
    pub fn tween_inserts(
        &mut self,
        id: BusId,
        to: Vec<Insert>,
        call: (u64, Tween),
    ) -> Result<Arc<BusTree>> {
        self.edit().edit_buses().tween_inserts(id, to, call)?;
        Ok(self.builder.buses().clone())
    }

    /// New types of effect may come with the memory for their `chain`.
    #[message]
    pub fn change_bus(
        &mut self,
        id: BusId,
        setting: BusSetting,
        chain: Option<InsertChain>,
    ) -> Result<Arc<BusTree>> {
        let before = self.builder.buses().get(id)?.settings.generation;
        self.edit().edit_buses().change(id, setting)?;
        let generation = self.builder.buses().get(id)?.settings.generation;
        if let Some(chain) = chain.filter(|_| generation != before) {
            self.builder.supply_chain(id, generation, chain);
        }
        Ok(self.builder.buses().clone())
    }

    /// Notes that a bus is `released`. Then removes each such bus that is not `in_use`, by the
    /// callers' account or in a snapshot.
    #[message]
    pub fn remove_unused_buses(
        &mut self,
        released: Option<BusId>,
        in_use: BTreeSet<BusId>,
    ) -> Result<Arc<BusTree>> {
        self.bus_names.released.extend(released.map(|id| (id, None)));
        let in_use: BTreeSet<_> = self.builder.buses_in_use().chain(in_use).collect();
        let released = self.bus_names.released.keys().copied();
        let unused: Vec<_> = released.filter(|id| !in_use.contains(id)).collect();
        // Children go first.
        for id in unused.into_iter().rev() {
            if self.is_finished(id) && self.edit().edit_buses().remove(id) {
                self.bus_names.released.remove(&id);
            }
        }
        Ok(self.builder.buses().clone())
    }
}

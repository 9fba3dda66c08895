//! The mixer actor's messages about buses. It owns them, as they span contexts.

use std::{collections::BTreeSet, sync::Arc};

use super::MixerActor;
use crate::{
    BusId, Result,
    model::bus::{BusSetting, BusSettings, BusTree},
    model::time::{BusProperty, Tween},
    render::InsertChain,
};

#[derive(Default)]
pub(super) struct BusNames {
    issued: u32,
    /// The buses that have no handle left, and go once nothing is on them.
    released: BTreeSet<BusId>,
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
    pub fn tween_bus(
        &mut self,
        id: BusId,
        end: (BusProperty, f32),
        call: (u64, Tween),
    ) -> Result<Arc<BusTree>> {
        self.edit().edit_buses().tween(id, end, call)?;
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
        self.bus_names.released.extend(released);
        let in_use = self.builder.buses_in_use().chain(in_use).collect();
        let unused: Vec<_> = self.bus_names.released.difference(&in_use).copied().collect();
        // Children go first.
        for id in unused.into_iter().rev() {
            if self.edit().edit_buses().remove(id) {
                self.bus_names.released.remove(&id);
            }
        }
        Ok(self.builder.buses().clone())
    }
}

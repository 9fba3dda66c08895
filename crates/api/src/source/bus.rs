//! The bus that a source is on, and the one that it may have to itself below that.

use aloud_core::{
    Result,
    raw::{BusSetting, SourceSetting},
};

use super::Source;
use crate::Bus;

#[derive(Default)]
pub(super) struct Buses {
    own: Option<Bus>,
    /// None stands for the master.
    shared: Option<Bus>,
}

impl Source {
    /// Moves the source to a bus, without a click. It stays there when its handle is dropped.
    pub fn set_bus(&self, bus: &Bus) -> Result<()> {
        let (id, mut buses) = (bus.id_on(self.context.device())?, self.buses.lock());
        match &buses.own {
            Some(own) => own.set(BusSetting::Parent(id))?,
            None => self.set(SourceSetting::Bus(id))?,
        }
        buses.shared = Some(bus.clone());
        Ok(())
    }

    /// The bus that it is on, at first the master.
    pub fn bus(&self) -> Bus {
        self.buses.lock().shared.clone().unwrap_or_else(|| self.context.device().master())
    }

    pub(crate) fn own_bus(&self) -> Option<Bus> {
        self.buses.lock().own.clone()
    }

    /// Calls `change` with the source's own bus. If it has none yet, it moves to one afterwards,
    /// unless the change is refused.
    pub(crate) fn with_own_bus<T>(&self, change: impl FnOnce(&Bus) -> Result<T>) -> Result<T> {
        let mut buses = self.buses.lock();
        if let Some(own) = &buses.own {
            return change(own);
        }
        let shared = buses.shared.clone().unwrap_or_else(|| self.context.device().master());
        let own = shared.child_for_source()?;
        let result = change(&own)?;
        self.set(SourceSetting::Bus(own.id()))?;
        buses.own = Some(own);
        Ok(result)
    }
}

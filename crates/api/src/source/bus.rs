//! The bus that a source is on.

use aloud_core::{Result, raw::SourceSetting};

use super::Source;
use crate::Bus;

impl Source {
    /// Moves the source to a bus, without a click. It stays there when its handle is dropped.
    pub fn set_bus(&self, bus: &Bus) -> Result<()> {
        let (id, mut kept) = (bus.id_on(self.context.device())?, self.bus.lock());
        self.set(SourceSetting::Bus(id))?;
        *kept = Some(bus.clone());
        Ok(())
    }

    /// The bus that it is on, at first the master.
    pub fn bus(&self) -> Bus {
        self.bus.lock().clone().unwrap_or_else(|| self.context.device().master())
    }
}

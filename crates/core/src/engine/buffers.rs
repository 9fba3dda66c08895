//! The calls on buffers.

use super::Engine;
use crate::{
    BufferId, BufferState, Result,
    actor::registry::{Adjust, Create, Delete, Describe, Fill, Release},
    buffer::{BufferInfo, BufferSetting, Content},
    error::within_limit,
    limits::MAX_BUFFERS,
};

impl Engine {
    /// Makes `count` empty buffers, or none.
    pub fn create_buffers(&self, count: usize) -> Result<Vec<BufferId>> {
        self.actors.lock().registry.ask(Create { count })
    }

    /// Deletes all of `ids`, or none of them. Name 0 is passed over.
    pub fn delete_buffers(&self, ids: &[BufferId]) -> Result<()> {
        within_limit("buffers", ids.len() as u64, MAX_BUFFERS as u64)?;
        self.actors.lock().registry.ask(Delete { ids: ids.to_vec() })
    }

    /// Gives up a buffer's name. Sources that hold it play on.
    pub fn release_buffer(&self, id: BufferId) {
        let registry = &mut self.actors.lock().registry;
        registry.tell(Release { id });
        registry.run();
    }

    /// A buffer's attributes.
    pub fn buffer_info(&self, id: BufferId) -> Result<BufferInfo> {
        self.actors.lock().registry.ask(Describe { id })
    }

    /// How far the sources that hold a buffer have got. This looks through all playing queues.
    pub fn buffer_state(&self, id: BufferId) -> Result<BufferState> {
        let mut actors = self.actors.lock();
        if !actors.registry.ask(Describe { id })?.in_use {
            return Ok(BufferState::Unused);
        }
        let pending = self.front.lock().readings().any(|(.., source)| source.has_pending(id));
        Ok(if pending { BufferState::Pending } else { BufferState::Processed })
    }

    /// Replaces the content of a buffer that no source holds.
    pub fn fill_buffer(&self, id: BufferId, content: Content) -> Result<()> {
        self.actors.lock().registry.ask(Fill { id, content })
    }

    /// Changes one of a buffer's other attributes.
    pub fn set_buffer(&self, id: BufferId, setting: BufferSetting) -> Result<()> {
        self.actors.lock().registry.ask(Adjust { id, setting })
    }
}

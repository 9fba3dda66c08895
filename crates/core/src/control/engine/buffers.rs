//! The calls on buffers.

use std::sync::Arc;

use super::Engine;
use crate::{
    BufferId, BufferState, Result,
    control::actor::{
        InlineActor,
        registry::{Adjust, Create, Delete, Describe, Fill, Lend, Registry, Release},
    },
    error::within_limit,
    limits::MAX_BUFFERS,
    model::buffer::{BufferInfo, BufferRef, BufferSetting, Content},
    model::event::EventBus,
};

/// The way to the registry. A fill is mostly followed by queueing or attaching that buffer, so its
/// answer is kept to spare the second ask.
pub(super) struct Buffers {
    registry: InlineActor<Registry>,
    just_filled: Option<BufferRef>,
}

impl Buffers {
    pub fn new(event_bus: &Arc<EventBus>) -> Self {
        Self {
            registry: InlineActor::new(Registry::new(event_bus.clone()), event_bus),
            just_filled: None,
        }
    }

    /// Gives back the kept loan first, which the registry would take for a use of the buffer.
    fn registry(&mut self) -> &mut InlineActor<Registry> {
        self.just_filled = None;
        &mut self.registry
    }

    pub fn borrow(&mut self, ids: &[BufferId]) -> Result<Vec<BufferRef>> {
        match self.just_filled.take_if(|loan| ids == [loan.id]) {
            Some(loan) => Ok(vec![loan]),
            None => self.registry().ask(Lend { ids: ids.to_vec() }),
        }
    }
}

impl Engine {
    /// Makes `count` empty buffers, or none.
    pub fn create_buffers(&self, count: usize) -> Result<Vec<BufferId>> {
        self.actors.lock().buffers.registry().ask(Create { count })
    }

    /// Deletes all of `ids`, or none of them. Name 0 is passed over.
    pub fn delete_buffers(&self, ids: &[BufferId]) -> Result<()> {
        within_limit("buffers", ids.len() as u64, MAX_BUFFERS as u64)?;
        self.actors.lock().buffers.registry().ask(Delete { ids: ids.to_vec() })
    }

    /// Gives up a buffer's name. Sources that hold it play on.
    pub fn release_buffer(&self, id: BufferId) {
        let mut actors = self.actors.lock();
        let registry = actors.buffers.registry();
        registry.tell(Release { id });
        registry.run();
    }

    /// A buffer's attributes.
    pub fn buffer_info(&self, id: BufferId) -> Result<BufferInfo> {
        self.actors.lock().buffers.registry().ask(Describe { id })
    }

    /// How far the sources that hold a buffer have got. This looks through all playing queues.
    pub fn buffer_state(&self, id: BufferId) -> Result<BufferState> {
        let mut actors = self.actors.lock();
        if !actors.buffers.registry().ask(Describe { id })?.in_use {
            return Ok(BufferState::Unused);
        }
        let pending = self.front.lock().readings().any(|(.., source)| source.has_pending(id));
        Ok(if pending { BufferState::Pending } else { BufferState::Processed })
    }

    /// Replaces the content of a buffer that no source holds.
    pub fn fill_buffer(&self, id: BufferId, content: Content) -> Result<()> {
        let buffers = &mut self.actors.lock().buffers;
        buffers.just_filled = Some(buffers.registry().ask(Fill { id, content })?);
        Ok(())
    }

    /// Changes one of a buffer's other attributes.
    pub fn set_buffer(&self, id: BufferId, setting: BufferSetting) -> Result<()> {
        self.actors.lock().buffers.registry().ask(Adjust { id, setting })
    }
}

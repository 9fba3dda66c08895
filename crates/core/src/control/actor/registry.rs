//! The buffer registry: one actor for each device, which owns all buffer names and samples.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{requests::Serve, resilient_actor};
use crate::{
    BufferId, Error, Result,
    error::{try_with_capacity, within_limit},
    limits::MAX_BUFFERS,
    model::buffer::{
        Buffer, BufferInfo, BufferRef, BufferSetting, Content, MapAction, Samples, SharedMemory,
    },
    model::event::EventBus,
};

/// Programs pass names through signed integers.
const LAST_NAME: u32 = i32::MAX as u32;

pub(crate) struct Registry {
    event_bus: Arc<EventBus>,
    /// A buffer takes no memory of its own until it is first used.
    buffers: FxHashMap<BufferId, Option<Box<Buffer>>>,
    /// Names count up, so a deleted one comes back only after two thousand million others.
    latest: u32,
    highest: u32,
}
resilient_actor!(Registry, "the buffer registry", serves requests);

/// Asks for a buffer on behalf of a source. One that is filled first is likely to be wanted next.
pub(crate) struct Borrow {
    pub id: BufferId,
    pub fill: Option<Content>,
}

impl Serve for Registry {
    type Request = Borrow;
    /// With whichever content the buffer does not keep.
    type Reply = (Result<BufferRef>, Option<Content>);

    #[inline(always)]
    fn serve(&mut self, Borrow { id, mut fill }: Borrow) -> Self::Reply {
        let lent = match &mut fill {
            Some(content) => {
                self.get(id).and_then(|it| it.fill(id, content).and_then(|()| it.lend(id)))
            }
            None => self.lend_one(id),
        };
        (lent, fill)
    }
}

#[kameo::messages]
impl Registry {
    pub fn new(event_bus: Arc<EventBus>) -> Self {
        Self { event_bus, buffers: FxHashMap::default(), latest: 0, highest: 0 }
    }

    fn get(&mut self, buffer: BufferId) -> Result<&mut Buffer> {
        match self.buffers.get_mut(&buffer) {
            Some(found) => Ok(found.get_or_insert_default()),
            None => Err(Error::NoSuchBuffer { buffer }),
        }
    }

    #[message]
    pub fn create(&mut self, count: usize) -> Result<Vec<BufferId>> {
        let wanted = self.buffers.len().saturating_add(count);
        within_limit("buffers", wanted as u64, MAX_BUFFERS as u64)?;
        let mut names = try_with_capacity(count)?;
        let bytes = wanted * size_of::<(BufferId, usize)>();
        self.buffers.try_reserve(count).map_err(|_| Error::out_of_memory(bytes))?;
        while names.len() < count {
            self.latest = self.latest % LAST_NAME + 1;
            self.highest = self.highest.max(self.latest);
            self.buffers.entry(BufferId(self.latest)).or_insert_with_key(|&name| {
                names.push(name);
                None
            });
        }
        Ok(names)
    }

    #[message]
    pub fn delete(&mut self, ids: Vec<BufferId>) -> Result<Vec<Content>> {
        for &id in ids.iter().filter(|id| id.0 != 0) {
            self.get(id)?.check_unused(id)?;
        }
        ids.into_iter().map(|id| self.release(id)).collect()
    }

    /// Gives up the name, whoever holds the buffer. They keep its samples.
    #[message]
    pub fn release(&mut self, id: BufferId) -> Result<Content> {
        Ok(self.buffers.remove(&id).flatten().map(|buffer| buffer.content).unwrap_or_default())
    }

    #[message]
    pub fn describe(&mut self, id: BufferId) -> Result<BufferInfo> {
        if !(1..=self.highest).contains(&id.0) {
            return Err(Error::BufferNeverIssued { buffer: id });
        }
        Ok(self.get(id)?.info())
    }

    #[message]
    pub fn adjust(&mut self, id: BufferId, setting: BufferSetting) -> Result<()> {
        self.get(id)?.set(id, setting)
    }

    #[message]
    pub fn map(
        &mut self,
        id: BufferId,
        action: MapAction,
    ) -> Result<Option<Arc<dyn SharedMemory>>> {
        self.get(id)?.map(id, action)
    }

    #[message]
    pub fn get_samples(&mut self, id: BufferId) -> Result<Option<Arc<Samples>>> {
        self.get(id)?.samples(id)
    }

    /// Puts a writable copy in the place of `old`, and answers whether the buffer still had that.
    #[message]
    pub fn replace(&mut self, id: BufferId, old: Arc<Samples>, new: Arc<Samples>) -> Result<bool> {
        match &mut self.get(id)?.content {
            Content::Samples(samples) if Arc::ptr_eq(samples, &old) => *samples = new,
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[message]
    pub fn lend(&mut self, ids: Vec<BufferId>) -> Result<Vec<BufferRef>> {
        ids.into_iter().map(|id| self.lend_one(id)).collect()
    }

    fn lend_one(&mut self, id: BufferId) -> Result<BufferRef> {
        if id.0 == 0 { Ok(BufferRef::nothing()) } else { self.get(id)?.lend(id) }
    }
}

//! The calls on buffers.

use std::sync::Arc;

use super::Engine;
use crate::{
    BufferId, BufferState, Encoding, Error, Result,
    control::actor::{
        InlineActor,
        registry::{
            Adjust, Borrow, Create, Delete, Describe, GetSamples, Lend, Map, Registry, Release,
            Replace,
        },
    },
    error::within_limit,
    limits::MAX_BUFFERS,
    model::{
        buffer::{
            BufferInfo, BufferRef, BufferRefs, BufferSetting, Content, MapAction, Samples,
            SharedMemory,
        },
        event::EventBus,
        source::Action,
    },
};

/// The way to the registry. A fill is mostly followed by queueing or attaching that buffer, so its
/// answer is kept to spare the second ask.
pub(super) struct Buffers {
    registry: InlineActor<Registry>,
    just_filled: Option<BufferRef>,
}

impl Buffers {
    pub fn new(event_bus: &Arc<EventBus>) -> Self {
        let registry = InlineActor::new(Registry::new(event_bus.clone()), event_bus);
        Self { registry, just_filled: None }
    }

    /// Gives back the kept reference first, which the registry would take for a use of the buffer.
    fn registry(&mut self) -> &mut InlineActor<Registry> {
        self.just_filled = None;
        &mut self.registry
    }

    #[inline]
    pub fn borrow(&mut self, id: BufferId) -> Result<BufferRef> {
        match self.just_filled.take().filter(|buffer| buffer.id == id) {
            Some(buffer) => Ok(buffer),
            None => self.registry.request(Borrow { id, fill: None })?.0,
        }
    }

    #[inline]
    pub fn borrow_all(&mut self, ids: &[BufferId]) -> Result<BufferRefs> {
        match *ids {
            [id] => Ok(BufferRefs::from_buf([self.borrow(id)?])),
            _ => self.registry().ask(Lend { ids: ids.to_vec() }).map(BufferRefs::from_vec),
        }
    }
}

// The registry answers with the samples that it lets go of, so that they are freed with no lock.
impl Engine {
    /// Makes `count` empty buffers, or none.
    pub fn create_buffers(&self, count: usize) -> Result<Vec<BufferId>> {
        self.buffers.lock().registry().ask(Create { count })
    }

    /// Deletes all of `ids`, or none of them. Name 0 is passed over.
    pub fn delete_buffers(&self, ids: &[BufferId]) -> Result<()> {
        within_limit("buffers", ids.len() as u64, MAX_BUFFERS as u64)?;
        let ids = ids.to_vec();
        let deleted = self.buffers.lock().registry().ask(Delete { ids });
        deleted.map(|contents| contents.iter().for_each(Content::release))
    }

    /// Gives up a buffer's name. Sources that hold it play on.
    pub fn release_buffer(&self, id: BufferId) {
        let released = self.buffers.lock().registry().ask(Release { id });
        self.or_fault(released);
    }

    /// A buffer's attributes.
    pub fn buffer_info(&self, id: BufferId) -> Result<BufferInfo> {
        self.buffers.lock().registry().ask(Describe { id })
    }

    /// How far the sources that hold a buffer have got. This looks through all playing queues.
    pub fn buffer_state(&self, id: BufferId) -> Result<BufferState> {
        if !self.buffer_info(id)?.in_use {
            return Ok(BufferState::Unused);
        }
        let mut is_pending = false;
        self.for_sources(
            |_| u64::MAX,
            |context, source| {
                let queue = self.read_source(context, source, |it| it.unfinished()).ok().flatten();
                is_pending =
                    is_pending || queue.is_some_and(|it| it.entries().any(|it| it.buffer == id));
            },
        );
        Ok(if is_pending { BufferState::Pending } else { BufferState::Processed })
    }

    /// Replaces the content of a buffer that no source holds.
    pub fn fill_buffer(&self, id: BufferId, content: Content) -> Result<()> {
        let content = match content {
            Content::Callback(spec, callback) => Content::Callback(spec, self.marked(callback)),
            content => content,
        };
        let mut buffers = self.buffers.lock();
        buffers.just_filled = None;
        let (filled, replaced) = buffers.registry.request(Borrow { id, fill: Some(content) })?;
        let result = filled.map(|buffer| buffers.just_filled = Some(buffer));
        drop(buffers);
        replaced.iter().for_each(Content::release);
        result
    }

    /// A buffer's stored sound, unless it is empty or a callback's.
    pub fn buffer_samples(&self, id: BufferId) -> Result<Option<Arc<Samples>>> {
        self.buffers.lock().registry().ask(GetSamples { id })
    }

    /// Replaces a buffer's sound from `frame` on by interleaved data, also while it plays.
    pub fn write_buffer(
        &self,
        id: BufferId,
        frame: u64,
        encoding: Encoding,
        bytes: &[u8],
    ) -> Result<()> {
        loop {
            let old = self.buffer_samples(id)?.ok_or(Error::NoSamples { buffer: id })?;
            old.check_write(frame, encoding, bytes.len())?;
            if old.writable().is_some() || bytes.is_empty() {
                return old.write(frame, encoding, bytes);
            }
            let new = Arc::new(old.to_writable()?);
            new.write(frame, encoding, bytes)?;
            let replace = Replace { id, old: old.clone(), new: new.clone() };
            if self.buffers.lock().registry().ask(replace)? {
                self.replace_in_queues(id, &new);
                return Ok(());
            }
        }
    }

    fn replace_in_queues(&self, id: BufferId, samples: &Arc<Samples>) {
        if !self.buffer_info(id).is_ok_and(|it| it.in_use) {
            return;
        }
        self.for_sources(
            |_| u64::MAX,
            |context, source| {
                let queue = self.read_source(context, source, |it| it.queue());
                if queue.is_ok_and(|it| it.entries().any(|it| it.buffer == id)) {
                    // The source may have been deleted meanwhile.
                    let _ = self.act(context, source, Action::ReplaceSamples(id, samples.clone()));
                }
            },
        );
    }

    /// Maps, flushes or unmaps a buffer. Answers with the memory that it maps.
    pub fn map_buffer(
        &self,
        id: BufferId,
        action: MapAction,
    ) -> Result<Option<Arc<dyn SharedMemory>>> {
        self.buffers.lock().registry().ask(Map { id, action })
    }

    /// Changes one of a buffer's other attributes.
    pub fn set_buffer(&self, id: BufferId, setting: BufferSetting) -> Result<()> {
        self.buffers.lock().registry().ask(Adjust { id, setting })
    }
}

//! When a program may have the address of a buffer's memory, as `AL_SOFTX_map_buffer` has it.

use std::{ops::Range, sync::Arc};

use super::{Buffer, SharedMemory};
use crate::{BufferId, Error, Result};

/// What a buffer's memory may be mapped for, or is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// To read it.
    pub read: bool,
    /// To write it.
    pub write: bool,
    /// To do so while sources hold the buffer.
    pub persistent: bool,
}

impl Access {
    fn allows(self, asked: Self) -> bool {
        let Self { read, write, persistent } = asked;
        (read || write) && self.read >= read && self.write >= write && self.persistent >= persistent
    }
}

/// A call on a buffer's mapping. Ranges count bytes.
#[derive(Clone, Debug)]
pub enum MapAction {
    /// Maps a range.
    Map(Access, Range<usize>),
    /// Only checks that the range is mapped for writing: what is written is heard without it.
    Flush(Range<usize>),
    /// Ends the mapping.
    Unmap,
}

impl Buffer {
    /// Answers with the memory, if it maps it.
    pub fn map(
        &mut self,
        id: BufferId,
        action: MapAction,
    ) -> Result<Option<Arc<dyn SharedMemory>>> {
        match (action, &self.mapped) {
            (MapAction::Map(access, bytes), _) => {
                self.check_unmapped(id)?;
                if !access.persistent {
                    self.check_unused(id)?;
                }
                let allows = |it: &&Arc<dyn SharedMemory>| {
                    it.mapping().is_some_and(|it| it.1.allows(access))
                };
                let memory = self.content.memory().filter(allows);
                let memory = memory.ok_or(Error::BufferAccess { buffer: id })?.clone();
                check_within(&bytes, 0..memory.size(), "within the buffer, and not empty")?;
                self.mapped = Some((access, bytes));
                return Ok(Some(memory));
            }
            (MapAction::Flush(bytes), Some((Access { write: true, .. }, mapped))) => {
                check_within(&bytes, mapped.clone(), "within the mapping, and not empty")?;
            }
            (MapAction::Flush(_), _) => return Err(refuse(id, "is not mapped for writing")),
            (MapAction::Unmap, Some(_)) => self.mapped = None,
            (MapAction::Unmap, None) => return Err(refuse(id, "is not mapped")),
        }
        Ok(None)
    }

    pub(super) fn check_unmapped(&self, id: BufferId) -> Result<()> {
        self.mapped.as_ref().map_or(Ok(()), |_| Err(refuse(id, "is mapped; unmap it first")))
    }

    /// Only a persistent mapping lets a source hold the buffer.
    pub(super) fn check_playable(&self, id: BufferId) -> Result<()> {
        match self.mapped {
            Some((Access { persistent: true, .. }, _)) => Ok(()),
            _ => self.check_unmapped(id),
        }
    }
}

fn refuse(buffer: BufferId, state: &'static str) -> Error {
    Error::BufferMapping { buffer, state }
}

fn check_within(bytes: &Range<usize>, all: Range<usize>, expected: &'static str) -> Result<()> {
    match (bytes.start < all.start || bytes.is_empty(), bytes.end > all.end) {
        (true, _) => Err(Error::out_of_range("the range's start", bytes.start as f64, expected)),
        (_, true) => Err(Error::out_of_range("the range's end", bytes.end as f64, expected)),
        _ => Ok(()),
    }
}

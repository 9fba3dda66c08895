//! The source actors of a device, by the numbers of their banks.

use std::sync::OnceLock;

use parking_lot::{Mutex, MutexGuard};

use crate::{
    SourceId,
    control::actor::{InlineActor, source::SourceActor},
};

const PAGE: usize = 128;

/// Empty while no bank has its number. A bank enters and leaves the call state under this lock.
type Place = Mutex<Option<Box<InlineActor<SourceActor>>>>;

/// Its places never move or go, so a call reaches an actor's lock with no other lock or count.
pub(super) struct SourceActors([OnceLock<Box<[Place; PAGE]>>; SourceId::BANKS.div_ceil(PAGE)]);

impl SourceActors {
    pub fn new() -> Self {
        Self([const { OnceLock::new() }; _])
    }

    #[inline]
    pub fn lock(&self, number: usize) -> MutexGuard<'_, Option<Box<InlineActor<SourceActor>>>> {
        let page = self.0[number / PAGE].get_or_init(|| Box::new([const { Mutex::new(None) }; _]));
        page[number % PAGE].lock()
    }
}

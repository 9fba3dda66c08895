//! Following a source that may be deleted at any time.

use super::Engine;
use crate::{
    ContextId, Result, SourceId,
    model::{context::Listener, source::SourceView},
};

/// Refers to a source for any length of time. Its name alone comes round again after 2,048 others.
#[derive(Clone, Copy, Debug)]
pub struct WeakSource {
    /// Its context.
    pub context: ContextId,
    /// Its name.
    pub id: SourceId,
    reuses: u32,
}

impl Engine {
    /// Refers to a source without keeping it.
    pub fn weak_source(&self, context: ContextId, id: SourceId) -> Result<WeakSource> {
        let reuses = self.calls.lock().bank_of(context, id)?.reuses(id.index());
        Ok(WeakSource { context, id, reuses })
    }

    /// Reads a source and its context's listener, if it still exists.
    pub fn read_weak_source<T>(
        &self,
        WeakSource { context, id, reuses }: WeakSource,
        read: impl FnOnce(SourceView, &Listener) -> T,
    ) -> Option<T> {
        let mut calls = self.calls.lock();
        let listener = calls.context(context).ok()?.listener;
        let bank = calls.bank_of(context, id).ok()?;
        (bank.reuses(id.index()) == reuses).then(|| read(bank.view(id.index()), &listener))
    }
}

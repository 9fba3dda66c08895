//! Following a source that may be deleted at any time.

use super::Engine;
use crate::{ContextId, Result, SourceId, model::source::SourceView};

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

    /// Reads a source and its distance from the nearest listener, if it still exists.
    pub fn read_weak_source<T>(
        &self,
        WeakSource { context, id, reuses }: WeakSource,
        read: impl FnOnce(SourceView, f64) -> T,
    ) -> Option<T> {
        let mut calls = self.calls.lock();
        let cache = calls.context(context).ok()?;
        let (first, added) = (cache.listener, cache.added_listeners.clone());
        let bank = calls.bank_of(context, id).ok()?;
        let view = (bank.reuses(id.index()) == reuses).then(|| bank.view(id.index()))?;
        let distance = added.nearest_distance(&first, view.params);
        Some(read(view, distance))
    }
}

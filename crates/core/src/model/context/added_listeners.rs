//! The listeners that a context has beside its first, as for split screen.

use std::sync::Arc;

use super::Listener;
use crate::{Error, Result, error::within_limit, limits::MAX_LISTENERS, model::source::Params};

/// Identifies a listener within its context.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListenerId(pub u32);

impl ListenerId {
    /// The one that every context has.
    pub const FIRST: Self = Self(0);
}

/// All but the first listener, oldest first. Copies share their memory, and most contexts have none.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct AddedListeners(Option<Arc<Vec<(ListenerId, Listener)>>>);

impl AddedListeners {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn all(&self) -> &[(ListenerId, Listener)] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, id: ListenerId, listener: Listener) -> Result<()> {
        within_limit("listeners", self.all().len() as u64 + 2, MAX_LISTENERS as u64)?;
        Arc::make_mut(self.0.get_or_insert_default()).push((id, listener));
        Ok(())
    }

    pub(crate) fn remove(&mut self, id: ListenerId) {
        let rest: Vec<_> = self.all().iter().copied().filter(|it| it.0 != id).collect();
        self.0 = (!rest.is_empty()).then(|| Arc::new(rest));
    }

    pub(crate) fn get(&self, id: ListenerId) -> Result<&Listener> {
        self.all().iter().find(|it| it.0 == id).map(|it| &it.1).ok_or_else(foreign)
    }

    pub(crate) fn get_mut(&mut self, id: ListenerId) -> Result<&mut Listener> {
        let mut all = self.0.iter_mut().flat_map(Arc::make_mut);
        all.find(|it| it.0 == id).map(|it| &mut it.1).ok_or_else(foreign)
    }

    /// How far a source is from the nearest of these and the `first`.
    pub fn nearest_distance(&self, first: &Listener, source: &Params) -> f64 {
        let distances = self.all().iter().map(|(_, listener)| listener.distance_to(source));
        distances.fold(first.distance_to(source), f64::min)
    }
}

fn foreign() -> Error {
    Error::foreign("listener", "context")
}

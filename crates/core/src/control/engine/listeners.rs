//! The calls on a context's listeners. They are pending updates, and need no actor.

use super::{ContextView, Engine};
use crate::{
    ContextId, Result,
    control::call_state::ContextCache,
    model::{
        context::{Listener, ListenerId, ListenerSetting},
        source::Params,
        time::TimeSetting,
    },
};

impl ContextCache {
    #[inline]
    pub(super) fn listener_mut(&mut self, id: ListenerId) -> Result<&mut Listener> {
        match id {
            ListenerId::FIRST => Ok(&mut self.listener),
            _ => self.added_listeners.get_mut(id),
        }
    }
}

impl<'a> ContextView<'a> {
    /// One of its listeners.
    pub fn listener_with(self, id: ListenerId) -> Result<&'a Listener> {
        match id {
            ListenerId::FIRST => Ok(self.listener),
            _ => self.added_listeners.get(id),
        }
    }

    /// How far a source is from the nearest listener.
    pub fn distance_to(self, source: &Params) -> f64 {
        self.added_listeners.nearest_distance(self.listener, source)
    }
}

impl Engine {
    #[inline]
    pub(super) fn edit_listeners<T>(
        &self,
        context: ContextId,
        edit: impl FnOnce(&mut ContextCache) -> Result<T>,
    ) -> Result<T> {
        let mut calls = self.calls.lock();
        let result = edit(calls.context(context)?)?;
        calls.mark_context(context, |pending| (pending.listener, pending.context) = (true, true));
        Ok(result)
    }

    /// Sets one property of a context's first listener.
    pub fn set_listener(&self, context: ContextId, setting: ListenerSetting) -> Result<()> {
        self.set_any_listener(context, ListenerId::FIRST, setting)
    }

    /// Sets one property of a listener.
    #[inline]
    pub fn set_any_listener(
        &self,
        context: ContextId,
        id: ListenerId,
        setting: ListenerSetting,
    ) -> Result<()> {
        let ends_tween = self.edit_listeners(context, |it| {
            it.listener_mut(id)?.apply(setting)?;
            Ok(it.acoustics.timeline.has_tween_of(id, setting))
        })?;
        if ends_tween { self.end_listener_tweens(context, id, setting) } else { Ok(()) }
    }

    /// Adds a listener that is set as the first one is.
    pub fn create_listener(&self, context: ContextId) -> Result<ListenerId> {
        let id = ListenerId(self.next_serial() as u32);
        self.edit_listeners(context, |it| it.added_listeners.add(id, it.listener)).map(|()| id)
    }

    /// Removes a listener that was added, with its tweens.
    pub fn remove_listener(&self, context: ContextId, id: ListenerId) -> Result<()> {
        self.edit_listeners(context, |it| {
            it.added_listeners.remove(id);
            Ok(())
        })?;
        self.set_time(context, TimeSetting::ListenerWasRemoved(id))
    }
}

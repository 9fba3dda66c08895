//! The calls on contexts and their effect slots.

use std::sync::Arc;

use parking_lot::Mutex;

use super::Engine;
use crate::{
    BufferId, ContextId, Result, SlotId,
    control::{
        actor::{
            InlineActor,
            context::{Change, ContextActor, Defer, Deferral},
            mixer::{GetSetup, PutProcessor, RemoveContext},
            tell,
        },
        call_state::{ContextCache, SharedActor},
    },
    error::within_limit,
    limits::MAX_CONTEXTS,
    model::buffer::Lease,
    model::context::{Acoustics, AddedListeners, ContextSetting, Listener, SlotSetting},
    model::effect::Response,
    render::SlotProcessor,
};

/// A context as a caller sees it, with the effect of every call so far.
#[derive(Clone, Copy)]
pub struct ContextView<'a> {
    /// Its first listener.
    pub listener: &'a Listener,
    /// Its other listeners.
    pub added_listeners: &'a AddedListeners,
    /// Its other settings.
    pub acoustics: &'a Acoustics,
    /// Whether changes are being held back.
    pub deferred: bool,
}

impl Engine {
    /// Makes a context.
    pub fn create_context(&self) -> Result<ContextId> {
        let (id, event_bus) = (ContextId(self.next_serial() as u32), &self.shared.event_bus);
        let actor = ContextActor::new(id, self.mixer_address.clone(), event_bus.clone());
        let cache = ContextCache::new(Arc::new(Mutex::new(InlineActor::new(actor, event_bus))));
        let mut calls = self.calls.lock();
        within_limit("contexts", calls.contexts.len() as u64 + 1, MAX_CONTEXTS as u64)?;
        calls.contexts.insert(id, cache);
        calls.mark_context(id, |pending| pending.context = true);
        Ok(id)
    }

    /// Destroys a context with its sources and slots. No callback of theirs is called afterwards.
    pub fn destroy_context(&self, id: ContextId) {
        if self.is_inherited() {
            return;
        }
        let removed = self.flush_now_after(|mixer| {
            let context = self.calls.lock().contexts.remove(&id)?;
            let banks = context.banks.iter().map(|&number| {
                let mut place = self.source_actors.lock(number);
                (self.calls.lock().remove_bank(number), place.take())
            });
            mixer.tell(RemoveContext { id });
            Some((banks.collect::<Vec<_>>(), context))
        });
        self.calls.lock().wake_waiters();
        self.wait_for_callbacks();
        drop(removed);
    }

    /// Reads a context.
    pub fn read_context<T>(
        &self,
        context: ContextId,
        read: impl FnOnce(ContextView) -> T,
    ) -> Result<T> {
        let mut calls = self.calls.lock();
        let ContextCache { listener, added_listeners, acoustics, deferral, .. } =
            calls.context(context)?;
        let deferred = *deferral != Deferral::Off;
        Ok(read(ContextView { listener, added_listeners, acoustics, deferred }))
    }

    /// Changes a context, and returns what it is then. Taking away a table or a slot is refused
    /// while a source uses it.
    pub fn set_context(
        &self,
        context: ContextId,
        setting: ContextSetting,
    ) -> Result<Arc<Acoustics>> {
        self.change_context(context, Change { setting, forced: false, buffer: Lease::default() })
    }

    /// Removes a slot whoever sends to it. Their sends then lead nowhere.
    pub fn release_slot(&self, context: ContextId, slot: SlotId) -> Result<()> {
        let setting = ContextSetting::RemoveSlots(vec![slot]);
        self.change_context(context, Change { setting, forced: true, buffer: Lease::default() })
            .map(drop)
    }

    /// Gives a slot the impulse response in a buffer, which is then in use. Name 0 takes it away.
    pub fn set_response(&self, context: ContextId, slot: SlotId, buffer: BufferId) -> Result<()> {
        let lent = self.buffers.lock().borrow(buffer)?;
        let response = (buffer.0 != 0).then(|| Response::new(buffer, lent.content)).transpose()?;
        let setting = ContextSetting::Slot(slot, SlotSetting::Response(response));
        self.change_context(context, Change { setting, forced: false, buffer: lent.lease })
            .map(drop)
    }

    fn change_context(&self, context: ContextId, change: Change) -> Result<Arc<Acoustics>> {
        let processor = self.allocate_effect(context, &change.setting)?;
        let actor = self.context_actor(context)?;
        let mut actor = actor.lock();
        let acoustics = actor.ask(change)?;
        if let Some((slot, processor)) = processor {
            let slot = (context, slot, acoustics.slot(slot)?.generation);
            tell(&self.mixer_address, PutProcessor { slot, processor });
        }
        let mut calls = self.calls.lock();
        let previous = std::mem::replace(&mut calls.context(context)?.acoustics, acoustics.clone());
        calls.mark_context(context, |pending| pending.context = true);
        drop((calls, actor, previous));
        Ok(acoustics)
    }

    /// The memory for a slot's next generation. It is had first, so that the call can fail.
    fn allocate_effect(
        &self,
        context: ContextId,
        setting: &ContextSetting,
    ) -> Result<Option<(SlotId, SlotProcessor)>> {
        let &ContextSetting::Slot(id, ref setting) = setting else { return Ok(None) };
        let mut slot = self.read_context(context, |it| it.acoustics.slot(id).cloned())??;
        let generation = slot.generation;
        slot.apply(setting.clone())?;
        if slot.generation == generation {
            return Ok(None);
        }
        let setup = self.mixer.lock().ask(GetSetup)?;
        Ok(SlotProcessor::new(&slot, &setup)?.map(|processor| (id, processor)))
    }

    /// Holds back a context's changes from now on, or lets them all take effect on one frame.
    pub fn defer(&self, context: ContextId, deferral: Deferral) -> Result<()> {
        if deferral == Deferral::Off && self.hold_batch_for_streams(context) {
            return Ok(());
        }
        self.set_deferral(context, deferral)
    }

    pub(super) fn set_deferral(&self, id: ContextId, deferral: Deferral) -> Result<()> {
        let actor = self.context_actor(id)?;
        let ends_callback = self.flush_now_after(|_| -> Result<bool> {
            let mut actor = actor.lock();
            // What came before must not be held back.
            self.publish_context(id, &mut actor);
            let deferral = actor.ask(Defer { deferral })?;
            let mut calls = self.calls.lock();
            let context = calls.context(id)?;
            if std::mem::replace(&mut context.deferral, deferral) == deferral
                || deferral != Deferral::Off
            {
                return Ok(false);
            }
            let (banks, ends_callback) =
                (context.banks.clone(), std::mem::take(&mut context.defers_callback_end));
            calls.mark_context(id, |pending| pending.context = true);
            drop(calls);
            banks.into_iter().for_each(|number| self.calls.lock().mark_bank(number));
            Ok(ends_callback)
        })?;
        if ends_callback {
            self.wait_for_callbacks();
        }
        Ok(())
    }

    pub(super) fn context_actor(&self, context: ContextId) -> Result<SharedActor<ContextActor>> {
        Ok(self.calls.lock().context(context)?.actor.clone())
    }

    pub(super) fn next_serial(&self) -> u64 {
        let mut calls = self.calls.lock();
        calls.serial += 1;
        calls.serial
    }
}

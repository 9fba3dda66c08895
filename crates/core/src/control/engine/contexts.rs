//! The calls on contexts, their listeners and their effect slots.

use std::sync::Arc;

use super::{Actors, Engine, front::ContextState, front::Front};
use crate::{
    ContextId, DistanceModel, Error, Result, SlotId,
    control::actor::{
        InlineActor,
        context::{Change, ContextActor},
        mixer::RemoveContext,
    },
    error::within_limit,
    limits::MAX_CONTEXTS,
    model::context::{Acoustics, ContextSetting, Listener, ListenerSetting},
    snapshot::ContextSnapshot,
};

/// A context as a caller sees it, with the effect of every call so far.
#[derive(Clone, Copy)]
pub struct ContextView<'a> {
    /// Its listener.
    pub listener: &'a Listener,
    /// Its other settings.
    pub acoustics: &'a Acoustics,
    /// Whether changes are being held back.
    pub deferred: bool,
}

/// Which of a context's changes are held back, to take effect together later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Deferral {
    /// None.
    #[default]
    Off,
    /// Those to properties. Sources still start, stop and stream, as OpenAL programs expect.
    Properties,
    /// All of them.
    Everything,
}

impl Engine {
    /// Makes a context.
    pub fn create_context(&self) -> Result<ContextId> {
        let (mut actors, event_bus) = (self.actors.lock(), &self.shared.event_bus);
        within_limit("contexts", actors.contexts.len() as u64 + 1, MAX_CONTEXTS as u64)?;
        let (mut front, view) = (self.front.lock(), ContextState::default());
        front.serial += 1;
        let id = ContextId(front.serial as u32);
        let state =
            ContextSnapshot { id, listener: view.listener, acoustics: view.acoustics.clone() };
        let actor =
            ContextActor { event_bus: event_bus.clone(), mixer: actors.mixer.address(), state };
        actors.contexts.insert(id, InlineActor::new(actor, event_bus));
        front.contexts.insert(id, view);
        front.touch_context(id);
        Ok(id)
    }

    /// Destroys a context with its sources and slots. No callback of theirs is called afterwards.
    pub fn destroy_context(&self, id: ContextId) {
        let mut actors = self.actors.lock();
        let banks = self.front.lock().remove_context(id);
        let sources: Vec<_> = banks.iter().map(|bank| actors.banks.remove(bank)).collect();
        actors.contexts.remove(&id);
        actors.mixer.tell(RemoveContext { id });
        drop(sources);
        self.flush_ending(&mut actors);
        drop(actors);
        self.front.lock().wake_waiters();
        self.shared.block_fence.wait_for_block();
    }

    /// Reads a context.
    pub fn read_context<T>(
        &self,
        context: ContextId,
        read: impl FnOnce(ContextView) -> T,
    ) -> Result<T> {
        let mut front = self.front.lock();
        let ContextState { listener, acoustics, deferral, .. } = front.context(context)?;
        Ok(read(ContextView { listener, acoustics, deferred: *deferral != Deferral::Off }))
    }

    /// Sets one property of a listener.
    pub fn set_listener(&self, context: ContextId, setting: ListenerSetting) -> Result<()> {
        let mut front = self.front.lock();
        front.context(context)?.listener.apply(setting)?;
        front.touch_context(context);
        Ok(())
    }

    /// Changes a context, and returns what it is then. Taking away a table or a slot is refused
    /// while a source uses it.
    pub fn set_context(
        &self,
        context: ContextId,
        setting: ContextSetting,
    ) -> Result<Arc<Acoustics>> {
        let (mut actors, mut front) = (self.actors.lock(), self.front.lock());
        let mut sources = front.readings().filter(|it| it.0 == context).map(|it| it.2.params);
        match &setting {
            ContextSetting::Table(None)
                if sources.any(|source| source.distance_model == DistanceModel::Table) =>
            {
                return Err(Error::TableInUse);
            }
            ContextSetting::RemoveSlots(slots) => {
                let mut sends = sources.by_ref().flat_map(|source| source.extras().sends).flatten();
                let alive = |slot| front.contexts[&context].acoustics.slot(slot).is_ok();
                if let Some(send) = sends.find(|it| slots.contains(&it.slot) && alive(it.slot)) {
                    return Err(Error::SlotInUse { slot: send.slot });
                }
            }
            _ => {}
        }
        drop(sources);
        change(&mut actors, &mut front, context, setting)
    }

    /// Removes a slot whoever sends to it. Their sends then lead nowhere.
    pub fn release_slot(&self, context: ContextId, slot: SlotId) -> Result<()> {
        let (mut actors, mut front) = (self.actors.lock(), self.front.lock());
        change(&mut actors, &mut front, context, ContextSetting::RemoveSlots(vec![slot])).map(drop)
    }

    /// Holds back a context's changes from now on, or lets them all take effect on one frame.
    pub fn defer(&self, context: ContextId, deferral: Deferral) -> Result<()> {
        let mut actors = self.actors.lock();
        // What came before must not be held back, nor a release be undone by the next deferral.
        if deferral == Deferral::Off {
            self.front.lock().end_deferral(context)?;
        }
        self.flush_with(&mut actors);
        self.front.lock().context(context)?.deferral = deferral;
        Ok(())
    }
}

fn change(
    actors: &mut Actors,
    front: &mut Front,
    context: ContextId,
    setting: ContextSetting,
) -> Result<Arc<Acoustics>> {
    let actor = actors.contexts.get_mut(&context).ok_or(Error::NoSuchContext { context })?;
    let acoustics = actor.ask(Change { setting })?;
    front.context(context)?.acoustics = acoustics.clone();
    front.touch_context(context);
    Ok(acoustics)
}

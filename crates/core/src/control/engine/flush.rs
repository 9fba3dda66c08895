//! The flush: pending updates go to their actors, whose snapshots become one scene.

use super::Engine;
use crate::{
    ContextId,
    control::actor::{
        InlineActor,
        context::{self, ContextActor},
        mixer::{Commit, Garbage, MixerActor},
        source,
    },
};

impl Engine {
    /// Publishes every call so far as one scene. Returns whether old scenes are still to be freed.
    pub fn flush(&self) -> bool {
        self.flush_after(|_| ()).1
    }

    /// Runs `body` with the mixer actor, so that no scene is made meanwhile, and then flushes.
    pub(super) fn flush_after<T>(
        &self,
        body: impl FnOnce(&mut InlineActor<MixerActor>) -> T,
    ) -> (T, bool) {
        let mut mixer = self.mixer.lock();
        let result = body(&mut mixer);
        let garbage = self.flush_with(&mut mixer);
        drop(mixer);
        (result, garbage.is_some_and(|it| it.more_to_come))
    }

    /// As [`flush_after`](Self::flush_after), for a caller other than the control step. That step
    /// then frees the old scene once the renderer has let go.
    pub(super) fn flush_now_after<T>(
        &self,
        body: impl FnOnce(&mut InlineActor<MixerActor>) -> T,
    ) -> T {
        let (result, has_old_scenes) = self.flush_after(body);
        if has_old_scenes {
            self.calls.lock().request_flush();
        }
        result
    }

    #[must_use = "the garbage is to be dropped after the mixer actor's lock"]
    pub(super) fn flush_with(&self, mixer: &mut InlineActor<MixerActor>) -> Option<Garbage> {
        let contexts = self.calls.lock().take_dirty_contexts();
        for id in contexts {
            if let Ok(actor) = self.context_actor(id) {
                self.publish_context(id, &mut actor.lock());
            }
        }
        self.or_fault(mixer.ask(Commit))
    }

    /// Has a context's actors publish. The caller holds the mixer actor, so the context stays.
    pub(super) fn publish_context(
        &self,
        id: ContextId,
        actor: &mut InlineActor<ContextActor>,
    ) -> Option<()> {
        let mut calls = self.calls.lock();
        let context = calls.context(id).ok()?;
        let pending = std::mem::take(&mut context.pending);
        let listeners =
            pending.listener.then(|| (context.listener, context.added_listeners.clone()));
        let (deferral, device) = calls.circumstances(id).ok()?;
        drop(calls);
        if pending.context {
            actor.tell(context::Publish { listeners });
        }
        for number in pending.banks {
            let mut place = self.source_actors.lock(number);
            let updates = self.calls.lock().bank(number)?.take_updates();
            place.as_mut()?.tell(source::Publish { updates, deferral, device });
        }
        Some(())
    }
}

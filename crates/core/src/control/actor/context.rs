//! The context actor, which owns a listener, a distance model, a table and effect slots.

use std::sync::Arc;

use kameo::actor::ActorRef;

use super::{
    mixer::{MixerActor, PutContext},
    resilient_actor, tell,
};
use crate::{
    Result,
    model::context::{Acoustics, ContextSetting, Listener},
    model::event::EventBus,
    snapshot::ContextSnapshot,
};

pub(crate) struct ContextActor {
    pub event_bus: Arc<EventBus>,
    pub mixer: ActorRef<MixerActor>,
    pub state: ContextSnapshot,
}
resilient_actor!(ContextActor, "a context actor");

#[kameo::messages]
impl ContextActor {
    #[message]
    pub fn change(&mut self, setting: ContextSetting) -> Result<Arc<Acoustics>> {
        Arc::make_mut(&mut self.state.acoustics).apply(setting)?;
        Ok(self.state.acoustics.clone())
    }

    /// Takes the listener's latest changes, and sends the mixer a snapshot.
    #[message]
    pub fn publish(&mut self, listener: Listener) {
        self.state.listener = listener;
        tell(&self.mixer, PutContext { snapshot: self.state.clone() });
    }
}

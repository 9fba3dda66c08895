//! The mixer actor, which joins snapshots into scenes and drives the backend's life cycle.

mod buses;
mod output;

use std::{
    sync::{Arc, atomic::Ordering::Release},
    time::Duration,
};

pub(crate) use self::buses::{
    AddBus, AddSourceBus, ChangeBus, HasReleasedSourceBus, RemoveUnusedBuses, TweenBus,
    TweenInserts,
};
pub(crate) use self::output::{BackendTask, Loss, OutputState, Started};
use self::{buses::BusNames, output::BackendControl};
use super::resilient_actor;
use crate::{
    Backend, ContextId, Hrtf, Layout, Pacing, Result, SlotId,
    backend::RenderShared,
    model::event::EventBus,
    render::{SceneBuilder, SlotProcessor, scene::Scene},
    snapshot::{BankSnapshot, ContextSnapshot, Setup},
};

/// A change to how a device mixes.
#[derive(Clone, Debug)]
pub enum MixSetting {
    /// The HRTF set for stereo output, or none for speakers.
    Hrtf(Option<Hrtf>),
    /// Whether stereo output without HRTF is encoded as UHJ.
    Uhj(bool),
    /// Whether to limit the output. With no choice, real-time output is limited.
    Limiter(Option<bool>),
    /// The most voices to mix at once.
    VoiceBudget(Option<usize>),
}

/// How a device mixes.
#[derive(Clone, Debug)]
pub struct MixInfo {
    /// The HRTF set that was asked for.
    pub wanted_hrtf: Option<Hrtf>,
    /// The set in use, which is none unless the output is stereo.
    pub hrtf: Option<Hrtf>,
    /// Whether the output is UHJ.
    pub uhj: bool,
    /// Whether the limiter is on.
    pub limiter: bool,
    /// The most voices that are mixed at once.
    pub voice_budget: Option<usize>,
}

/// The scenes that the renderer is done with. Freeing them can take long, so the caller does it.
pub(crate) struct Garbage {
    pub _scenes: Vec<Arc<Scene>>,
    /// Whether the renderer still holds an old one.
    pub more_to_come: bool,
}

pub(crate) struct MixerActor {
    event_bus: Arc<EventBus>,
    shared: Arc<RenderShared>,
    builder: SceneBuilder,
    /// Whether the builder has changed since the last scene.
    changed: bool,
    backend: BackendControl,
    bus_names: BusNames,
    hrtf: Option<Hrtf>,
    uhj: bool,
    limiter: Option<bool>,
    voice_budget: Option<usize>,
}
resilient_actor!(MixerActor, "the mixer actor");

#[kameo::messages]
impl MixerActor {
    pub fn new(shared: Arc<RenderShared>) -> Self {
        let event_bus = shared.event_bus.clone();
        let bus_names = BusNames::default();
        let (builder, changed, backend, hrtf, uhj, limiter, voice_budget) = Default::default();
        Self {
            event_bus,
            shared,
            builder,
            changed,
            backend,
            bus_names,
            hrtf,
            uhj,
            limiter,
            voice_budget,
        }
    }

    fn edit(&mut self) -> &mut SceneBuilder {
        self.changed = true;
        &mut self.builder
    }

    #[message]
    pub fn put_bank(&mut self, snapshot: Arc<BankSnapshot>) {
        self.edit().set_bank(snapshot);
    }

    #[message]
    pub fn put_context(&mut self, snapshot: ContextSnapshot) {
        self.edit().set_context(snapshot);
    }

    #[message]
    pub fn remove_context(&mut self, id: ContextId) {
        self.edit().remove_context(id);
    }

    /// Takes the memory that a slot's next effect will need.
    #[message]
    pub fn put_processor(&mut self, slot: (ContextId, SlotId, u32), processor: SlotProcessor) {
        self.builder.supply(slot.0, slot.1, slot.2, processor);
    }

    /// Publishes all snapshots so far as one scene.
    #[message]
    pub fn commit(&mut self) -> Result<Garbage> {
        self.publish();
        Ok(Garbage { _scenes: self.builder.sweep(), more_to_come: self.builder.has_old_scenes() })
    }

    fn publish(&mut self) {
        if std::mem::take(&mut self.changed) {
            self.shared.scenes.put(self.builder.compose());
        }
    }

    /// Gives every voice and effect new memory, and answers with the scene before and after that.
    /// The caller must hand them to the renderer before another scene is published.
    #[message]
    pub fn renew(&mut self) -> Result<[Arc<Scene>; 2]> {
        let before = self.builder.compose();
        self.builder.renew();
        Ok([before, self.builder.compose()])
    }

    #[message]
    pub fn configure(&mut self, setting: MixSetting) {
        match setting {
            MixSetting::Hrtf(hrtf) => self.hrtf = hrtf,
            MixSetting::Uhj(uhj) => self.uhj = uhj,
            MixSetting::Limiter(limiter) => self.limiter = limiter,
            MixSetting::VoiceBudget(voices) => self.voice_budget = voices,
        }
        self.update_setup();
    }

    #[message]
    pub fn describe(&mut self) -> Result<MixInfo> {
        let Setup { hrtf, uhj, limiter, voice_budget, .. } = self.builder.setup().clone();
        Ok(MixInfo { wanted_hrtf: self.hrtf.clone(), hrtf, uhj, limiter, voice_budget })
    }

    #[message]
    pub fn get_setup(&mut self) -> Result<Setup> {
        Ok(self.builder.setup().clone())
    }

    /// Answers with the new output, and with what is to become of the old backend.
    #[message]
    pub fn connect(
        &mut self,
        started: Started,
        now: Duration,
    ) -> Result<(Option<OutputState>, Option<BackendTask>)> {
        let old = self.backend.connect(started, now);
        self.switch_session();
        Ok((self.backend.output.clone(), old))
    }

    #[message]
    pub fn disconnect(&mut self) -> Result<Option<BackendTask>> {
        Ok(self.backend.disconnect())
    }

    #[message]
    pub fn check_output(&mut self, now: Duration) -> Result<Option<Loss>> {
        Ok(self.backend.check(now).inspect(|_| self.switch_session()))
    }

    #[message]
    pub fn next_backend_task(&mut self, now: Duration) -> Result<Option<BackendTask>> {
        Ok(self.backend.next_task(now))
    }

    #[message]
    pub fn give_back(&mut self, backend: Box<dyn Backend>, now: Duration) {
        self.backend.give_back(backend, now);
    }

    /// Publishes a scene for the latest session, and lets only that session render.
    fn switch_session(&mut self) {
        self.update_setup();
        self.publish();
        self.shared.output.store(self.builder.setup().output, Release);
    }

    fn update_setup(&mut self) {
        let old = self.builder.setup();
        let session = self.backend.output.as_ref().map(|output| &output.session);
        let format = session.map_or(old.format, |it| it.format);
        let hrtf = self.hrtf.clone().filter(|_| format.layout == Layout::Stereo);
        let uhj = self.uhj && hrtf.is_none() && format.layout == Layout::Stereo;
        let setup = Setup {
            output: session.map_or(0, |it| it.token),
            format,
            format_generation: old.format_generation + u32::from(format != old.format),
            hrtf_generation: old.hrtf_generation + u32::from(hrtf != old.hrtf || uhj != old.uhj),
            hrtf,
            uhj,
            limiter: self
                .limiter
                .unwrap_or(session.is_some_and(|it| it.pacing == Pacing::RealTime)),
            voice_budget: self.voice_budget,
            version_1: false,
        };
        self.edit().set_setup(setup);
    }
}

//! The mixer actor, which joins snapshots into scenes and keeps the backend.

use std::sync::Arc;

use super::resilient_actor;
use crate::{
    Backend, ContextId, Hrtf, Layout, Pacing, Result,
    backend::{OutputSession, RenderShared},
    model::event::EventBus,
    render::SceneBuilder,
    render::scene::Scene,
    snapshot::{BankSnapshot, ContextSnapshot, Setup},
};

/// A change to how a device mixes.
#[derive(Clone, Debug)]
pub enum MixSetting {
    /// The HRTF set for stereo output, or none for speakers.
    Hrtf(Option<Hrtf>),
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
    /// Whether the limiter is on.
    pub limiter: bool,
    /// The most voices that are mixed at once.
    pub voice_budget: Option<usize>,
}

pub(crate) struct MixerActor {
    event_bus: Arc<EventBus>,
    shared: Arc<RenderShared>,
    stage: SceneBuilder,
    /// Whether the stage has changed since the last scene.
    stale: bool,
    backend: Option<Box<dyn Backend>>,
    line: Option<Arc<OutputSession>>,
    hrtf: Option<Hrtf>,
    limiter: Option<bool>,
    voice_budget: Option<usize>,
}
resilient_actor!(MixerActor, "the mixer actor");

#[kameo::messages]
impl MixerActor {
    pub fn new(shared: Arc<RenderShared>) -> Self {
        let (event_bus, stage) = (shared.event_bus.clone(), SceneBuilder::default());
        let (backend, line, hrtf, limiter, voice_budget) = Default::default();
        Self { event_bus, shared, stage, stale: false, backend, line, hrtf, limiter, voice_budget }
    }

    fn edit(&mut self) -> &mut SceneBuilder {
        self.stale = true;
        &mut self.stage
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

    /// Publishes all snapshots so far as one scene, and frees old scenes. Answers whether the
    /// renderer still holds some.
    #[message]
    pub fn commit(&mut self) -> Result<bool> {
        if std::mem::take(&mut self.stale) {
            self.shared.scenes.put(self.stage.compose());
        }
        self.stage.sweep();
        Ok(self.stage.has_old_scenes())
    }

    /// Gives every voice and effect new memory, and answers with the scene before and after that.
    /// The caller must hand them to the renderer before another scene is published.
    #[message]
    pub fn renew(&mut self) -> Result<[Arc<Scene>; 2]> {
        let before = self.stage.compose();
        self.stage.renew();
        Ok([before, self.stage.compose()])
    }

    #[message]
    pub fn configure(&mut self, setting: MixSetting) {
        match setting {
            MixSetting::Hrtf(hrtf) => self.hrtf = hrtf,
            MixSetting::Limiter(limiter) => self.limiter = limiter,
            MixSetting::VoiceBudget(voices) => self.voice_budget = voices,
        }
        self.set_up();
    }

    #[message]
    pub fn describe(&mut self) -> Result<MixInfo> {
        let Setup { hrtf, limiter, voice_budget, .. } = self.stage.setup().clone();
        Ok(MixInfo { wanted_hrtf: self.hrtf.clone(), hrtf, limiter, voice_budget })
    }

    /// Makes the next scenes for another line.
    #[message]
    pub fn route(&mut self, line: Arc<OutputSession>) {
        self.line = Some(line);
        self.set_up();
    }

    /// A backend's methods can take long, so it is lent out for them.
    #[message]
    pub fn swap_backend(
        &mut self,
        new: Option<Box<dyn Backend>>,
    ) -> Result<Option<Box<dyn Backend>>> {
        Ok(std::mem::replace(&mut self.backend, new))
    }

    fn set_up(&mut self) {
        let old = self.stage.setup();
        let line = self.line.as_deref();
        let format = line.map_or(old.format, |line| line.format);
        let hrtf = self.hrtf.clone().filter(|_| format.layout == Layout::Stereo);
        let setup = Setup {
            output: line.map_or(0, |line| line.token),
            format,
            format_generation: old.format_generation + u32::from(format != old.format),
            hrtf_generation: old.hrtf_generation + u32::from(hrtf != old.hrtf),
            hrtf,
            limiter: self.limiter.unwrap_or(line.is_some_and(|it| it.pacing == Pacing::RealTime)),
            voice_budget: self.voice_budget,
            version_1: false,
        };
        self.edit().set_setup(setup);
    }
}

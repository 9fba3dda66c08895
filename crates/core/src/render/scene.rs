//! A scene: the snapshots of one moment, joined with the memory that rendering them needs.

mod builder;
pub(super) mod plan;
mod planner;
mod submix_planner;

use std::sync::Arc;

use aloud_dsp::HrtfTable;
pub use builder::SceneBuilder;
use plan::MixPlan;

use crate::{
    ContextId,
    handoff::RenderCell,
    id::BANK_SIZE,
    model::{bus::BusTree, context::Head},
    render::{DspLayout, Rank, VoiceDsp, Voices},
    snapshot::{BankSnapshot, ContextSnapshot, Setup, VoiceSnapshot},
};

/// Memory that passes from scene to scene, and that only the renderer touches.
pub(crate) type Shared<T> = Arc<RenderCell<T>>;

fn shared<T>(state: T) -> Shared<T> {
    Arc::new(RenderCell::new(state))
}

pub struct Scene {
    /// Counts the scenes of a device.
    pub(crate) serial: u64,
    pub setup: Setup,
    pub(crate) hrtf: Option<Arc<HrtfTable>>,
    pub buses: Arc<BusTree>,
    pub(crate) plan: Arc<MixPlan>,
    /// In the order of their ids.
    pub contexts: Vec<Arc<SceneContext>>,
    /// Only banks that have a voice, in the order of their serials.
    pub banks: Vec<Arc<SceneBank>>,
    /// Whether it has a clock, a tween that is not a source's, or a voice that is scheduled.
    pub(crate) is_timed: bool,
    /// Space to rank every voice, when there is a budget.
    pub(crate) ranking: Option<Shared<Vec<Rank>>>,
}

impl Scene {
    pub fn context(&self, id: ContextId) -> Option<&Arc<SceneContext>> {
        let index = self.contexts.binary_search_by_key(&id, |it| it.snapshot.id).ok()?;
        Some(&self.contexts[index])
    }

    pub fn bank(&self, serial: u64) -> Option<&Arc<SceneBank>> {
        let index = self.banks.binary_search_by_key(&serial, |it| it.snapshot.serial).ok()?;
        Some(&self.banks[index])
    }
}

pub struct SceneContext {
    pub snapshot: ContextSnapshot,
    pub head: Head,
    /// Set in the copy for a voice that steps by its own fade or tween: the frames from the start
    /// of the block at which it takes the values of shared tweens. Others take those of their steps.
    pub(crate) lookahead: Option<u64>,
}

pub struct SceneBank {
    pub snapshot: Arc<BankSnapshot>,
    /// Where each source of the bank is among the snapshot's voices.
    pub positions: [Option<u8>; BANK_SIZE],
    /// A bit for each voice that has a cue, or a tween that waits for its moment.
    pub(crate) scheduled: u64,
    pub(crate) voices: Shared<Voices>,
    /// One for each voice, or none at all if no voice needs one.
    pub(crate) voice_dsp: Vec<Option<(DspLayout, Shared<VoiceDsp>)>>,
}

impl SceneBank {
    #[inline]
    pub fn voice(&self, index: usize) -> Option<&VoiceSnapshot> {
        self.snapshot.voices.get(usize::from(self.positions[index]?))
    }

    #[inline]
    pub(crate) fn dsp(&self, index: usize) -> Option<&(DspLayout, Shared<VoiceDsp>)> {
        self.voice_dsp.get(usize::from(self.positions[index]?))?.as_ref()
    }
}

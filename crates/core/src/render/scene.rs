//! A scene: the snapshots of one moment, joined with the memory that rendering them needs.

mod builder;

use std::sync::Arc;

use aloud_dsp::HrtfTable;
pub(crate) use builder::SceneBuilder;

use crate::{
    ContextId, SlotId,
    handoff::RenderCell,
    id::BANK_SIZE,
    model::context::{Head, Slot},
    render::{DspLayout, Rank, SlotProcessor, Speakers, VoiceDsp, Voices},
    snapshot::{BankSnapshot, ContextSnapshot, Setup, VoiceSnapshot},
};

pub(crate) type Shared<T> = Arc<RenderCell<T>>;

pub(crate) struct Scene {
    pub setup: Setup,
    pub hrtf: Option<Arc<HrtfTable>>,
    pub speakers: Speakers,
    /// In the order of their ids.
    pub contexts: Vec<Arc<SceneContext>>,
    /// Only banks that have a voice, in the order of their serials.
    pub banks: Vec<Arc<SceneBank>>,
    /// SlotProcessor to rank every voice, when there is a budget.
    pub ranking: Option<Shared<Vec<Rank>>>,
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

pub(crate) struct SceneContext {
    pub snapshot: ContextSnapshot,
    pub head: Head,
    /// One for each slot that has an effect.
    pub rooms: Vec<(Slot, Shared<SlotProcessor>)>,
}

impl SceneContext {
    pub fn room(&self, id: SlotId) -> Option<&(Slot, Shared<SlotProcessor>)> {
        self.rooms.iter().find(|(slot, _)| slot.id == id)
    }
}

pub(crate) struct SceneBank {
    pub snapshot: Arc<BankSnapshot>,
    /// Each index's index among the snapshot's voices, or past their end.
    pub positions: [u8; BANK_SIZE],
    pub voices: Shared<Voices>,
    /// One for each voice, or none at all if no voice needs one.
    pub voice_dsp: Vec<Option<(DspLayout, Shared<VoiceDsp>)>>,
}

impl SceneBank {
    #[inline]
    pub fn voice(&self, index: usize) -> Option<&VoiceSnapshot> {
        self.snapshot.voices.get(usize::from(self.positions[index]))
    }

    #[inline]
    pub fn dsp(&self, index: usize) -> Option<&(DspLayout, Shared<VoiceDsp>)> {
        self.voice_dsp.get(usize::from(self.positions[index]))?.as_ref()
    }
}

//! Joins snapshots into scenes, allocates what the renderer will need, and frees it afterwards.

use std::{collections::BTreeMap, sync::Arc};

use aloud_dsp::HrtfTable;

use crate::{
    ContextId,
    handoff::RenderCell,
    id::BANK_SIZE,
    model::context::Head,
    render::scene::{Scene, SceneBank, SceneContext, Shared},
    render::{DspLayout, Rank, SlotProcessor, Speakers, VoiceDsp, Voices},
    snapshot::{BankSnapshot, ContextSnapshot, Setup},
};

#[derive(Default)]
pub(crate) struct SceneBuilder {
    setup: Setup,
    hrtf: Option<Arc<HrtfTable>>,
    contexts: BTreeMap<ContextId, Arc<SceneContext>>,
    banks: BTreeMap<u64, Arc<SceneBank>>,
    ranking: Option<(usize, Shared<Vec<Rank>>)>,
    /// Every scene that the renderer may still hold, so that it never drops the last reference.
    lent: Vec<Arc<Scene>>,
}

fn shared<T>(state: T) -> Shared<T> {
    Arc::new(RenderCell::new(state))
}

impl SceneBuilder {
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn set_setup(&mut self, setup: Setup) {
        let reformatted = setup.format_generation != self.setup.format_generation;
        let new_ears = reformatted || setup.hrtf_generation != self.setup.hrtf_generation;
        self.setup = setup;
        if reformatted {
            for context in std::mem::take(&mut self.contexts).into_values() {
                self.set_context(context.snapshot.clone());
            }
        }
        if new_ears {
            self.hrtf = self.setup.hrtf.as_ref().map(|set| set.at_rate(self.setup.format.rate));
            for bank in self.banks.values().cloned().collect::<Vec<_>>() {
                self.set_bank(bank.snapshot.clone());
            }
        }
    }

    pub fn set_context(&mut self, snapshot: ContextSnapshot) {
        let before = self.contexts.get(&snapshot.id);
        let rooms = snapshot.acoustics.slots.iter().filter_map(|slot| {
            let room = match before.and_then(|context| context.room(slot.id)) {
                Some((old, room)) if old.generation == slot.generation => room.clone(),
                _ => {
                    shared(SlotProcessor::new(slot.first_effect.as_ref()?, self.setup.format.rate))
                }
            };
            Some((*slot, room))
        });
        let (rooms, head) = (rooms.collect(), Head::of(&snapshot.listener));
        self.contexts.insert(snapshot.id, Arc::new(SceneContext { snapshot, head, rooms }));
    }

    pub fn remove_context(&mut self, id: ContextId) {
        self.contexts.remove(&id);
        self.banks.retain(|_, bank| bank.snapshot.context != id);
    }

    pub fn set_bank(&mut self, snapshot: Arc<BankSnapshot>) {
        let before = self.banks.remove(&snapshot.serial);
        if snapshot.voices.is_empty() {
            return;
        }
        let (mut positions, mut voice_dsp) = ([u8::MAX; BANK_SIZE], Vec::new());
        for (place, voice) in snapshot.voices.iter().enumerate() {
            let index = voice.id.index();
            positions[index] = place as u8;
            let Some(shape) = DspLayout::needed_by(voice, &self.setup) else { continue };
            let dsp = match before.as_ref().and_then(|bank| bank.dsp(index)) {
                Some((old, dsp)) if *old == shape => dsp.clone(),
                _ => shared(VoiceDsp::new(shape, self.hrtf.as_deref())),
            };
            voice_dsp.resize(snapshot.voices.len(), None);
            voice_dsp[place] = Some((shape, dsp));
        }
        let voices = before.map_or_else(|| shared(Voices::new()), |bank| bank.voices.clone());
        self.banks.insert(
            snapshot.serial,
            Arc::new(SceneBank { snapshot, positions, voices, voice_dsp }),
        );
    }

    /// Gives every voice and effect new memory, as if none had been heard yet.
    pub fn renew(&mut self) {
        for context in std::mem::take(&mut self.contexts).into_values() {
            self.set_context(context.snapshot.clone());
        }
        for bank in std::mem::take(&mut self.banks).into_values() {
            self.set_bank(bank.snapshot.clone());
        }
    }

    pub fn compose(&mut self) -> Arc<Scene> {
        let voices = self.banks.len() * BANK_SIZE;
        self.ranking = self.setup.voice_budget.map(|_| {
            let ample = self.ranking.take().filter(|(room, _)| *room >= voices);
            ample.unwrap_or_else(|| (2 * voices, shared(Vec::with_capacity(2 * voices))))
        });
        let scene = Arc::new(Scene {
            setup: self.setup.clone(),
            hrtf: self.hrtf.clone(),
            speakers: Speakers::of(self.setup.format.layout),
            contexts: self.contexts.values().cloned().collect(),
            banks: self.banks.values().cloned().collect(),
            ranking: self.ranking.as_ref().map(|(_, ranking)| ranking.clone()),
        });
        self.lent.push(scene.clone());
        scene
    }

    /// Frees the scenes that the renderer is done with, and tells whether old ones remain.
    pub fn sweep(&mut self) -> bool {
        self.lent.retain(|scene| Arc::strong_count(scene) > 1);
        self.lent.len() > 1
    }
}

//! Joins snapshots into scenes, allocates what the renderer will need, and frees it afterwards.

use std::{collections::BTreeMap, sync::Arc};

use aloud_dsp::HrtfTable;

use super::{Scene, SceneBank, SceneContext, Shared, planner::Planner, shared};
use crate::{
    BusId, ContextId, Hrtf, SlotId,
    id::BANK_SIZE,
    model::{bus::BusTree, context::Head},
    render::{DspLayout, InsertChain, Rank, SlotProcessor, VoiceDsp, Voices},
    snapshot::{BankSnapshot, ContextSnapshot, Setup},
};

#[derive(Default)]
pub struct SceneBuilder {
    composed: u64,
    setup: Setup,
    hrtf: Option<Arc<HrtfTable>>,
    buses: Arc<BusTree>,
    contexts: BTreeMap<ContextId, Arc<SceneContext>>,
    banks: BTreeMap<u64, Arc<SceneBank>>,
    /// Made while nothing plays, so that the first sound does not wait for its memory.
    spare_voices: Option<Shared<Voices>>,
    planner: Planner,
    /// The space for the budget's ranks, and how many it holds.
    ranking: Option<(usize, Shared<Vec<Rank>>)>,
    /// Every scene that the renderer may still hold, so that it never drops the last reference.
    published: Vec<Arc<Scene>>,
}

impl SceneBuilder {
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn set_setup(&mut self, setup: Setup) {
        let reformatted = setup.format_generation != self.setup.format_generation;
        let new_hrtf = reformatted || setup.hrtf_generation != self.setup.hrtf_generation;
        self.setup = setup;
        self.planner.invalidate();
        if reformatted {
            self.planner.forget_memory();
        }
        if new_hrtf {
            self.planner.forget_fields();
            let table =
                if self.setup.version_1 { Hrtf::at_rate_in_version_1 } else { Hrtf::at_rate };
            self.hrtf = self.setup.hrtf.as_ref().map(|set| table(set, self.setup.format.rate));
            for bank in self.banks.values().cloned().collect::<Vec<_>>() {
                self.set_bank(bank.snapshot.clone());
            }
        }
    }

    pub fn buses(&self) -> &Arc<BusTree> {
        &self.buses
    }

    pub fn edit_buses(&mut self) -> &mut BusTree {
        self.planner.invalidate();
        Arc::make_mut(&mut self.buses)
    }

    /// As [`supply`](Self::supply), for the effects of a bus.
    pub(crate) fn supply_chain(&mut self, bus: BusId, generation: u32, chain: InsertChain) {
        self.planner.submixes.supplied.insert(bus, (generation, chain));
    }

    /// The bus of each voice and slot.
    pub(crate) fn buses_in_use(&self) -> impl Iterator<Item = BusId> {
        let voices = self.banks.values().flat_map(|bank| &bank.snapshot.voices);
        let slots = self.contexts.values().flat_map(|context| &context.snapshot.acoustics.slots);
        voices.map(|voice| voice.params.bus).chain(slots.map(|slot| slot.bus))
    }

    pub fn set_context(&mut self, snapshot: ContextSnapshot) {
        let before = self.contexts.get(&snapshot.id).map(|context| &context.snapshot.acoustics);
        let now = &snapshot.acoustics;
        if before.is_none_or(|it| it.slots != now.slots || it.timeline.slots != now.timeline.slots)
        {
            self.planner.invalidate();
        }
        if self.banks.is_empty() {
            self.spare_voices.get_or_insert_with(|| shared(Voices::new()));
        }
        let head = Head::of(&snapshot.listener);
        self.contexts
            .insert(snapshot.id, Arc::new(SceneContext { snapshot, head, lookahead: None }));
    }

    /// Gives a slot the processor that its `generation` starts with, made from that generation's
    /// first effect. Without one that fits the setup, the builder makes its own.
    pub(crate) fn supply(
        &mut self,
        context: ContextId,
        slot: SlotId,
        generation: u32,
        processor: SlotProcessor,
    ) {
        self.planner.supply((context, slot), generation, processor);
        self.planner.invalidate();
    }

    pub fn remove_context(&mut self, id: ContextId) {
        self.contexts.remove(&id);
        self.planner.invalidate();
        self.banks.retain(|_, bank| bank.snapshot.context != id);
    }

    pub fn set_bank(&mut self, snapshot: Arc<BankSnapshot>) {
        let before = self.banks.remove(&snapshot.serial);
        if snapshot.voices.is_empty() {
            return;
        }
        let (mut positions, mut voice_dsp, mut scheduled) = ([None; BANK_SIZE], Vec::new(), 0);
        for (position, voice) in snapshot.voices.iter().enumerate() {
            let index = voice.id.index();
            positions[index] = Some(position as u8);
            scheduled |= u64::from(voice.playback.is_scheduled()) << index;
            let Some(layout) = DspLayout::needed_by(voice, &self.setup) else { continue };
            self.planner.require(layout.target);
            let dsp = match before.as_ref().and_then(|bank| bank.dsp(index)) {
                Some((old, dsp)) if *old == layout => dsp.clone(),
                _ => shared(VoiceDsp::new(layout, self.hrtf.as_deref(), &self.setup)),
            };
            voice_dsp.resize(snapshot.voices.len(), None);
            voice_dsp[position] = Some((layout, dsp));
        }
        let voices = before.map(|bank| bank.voices.clone()).or_else(|| self.spare_voices.take());
        let voices = voices.unwrap_or_else(|| shared(Voices::new()));
        self.banks.insert(
            snapshot.serial,
            Arc::new(SceneBank { snapshot, positions, scheduled, voices, voice_dsp }),
        );
    }

    /// Gives every voice and bus new memory, as if none had been heard yet.
    pub fn renew(&mut self) {
        self.planner.forget_memory();
        for bank in std::mem::take(&mut self.banks).into_values() {
            self.set_bank(bank.snapshot.clone());
        }
    }

    pub fn compose(&mut self) -> Arc<Scene> {
        let voices = self.banks.len() * BANK_SIZE;
        self.ranking = self.setup.voice_budget.map(|_| {
            let ample = self.ranking.take().filter(|(capacity, _)| *capacity >= voices);
            ample.unwrap_or_else(|| (2 * voices, shared(Vec::with_capacity(2 * voices))))
        });
        let contexts: Vec<_> = self.contexts.values().cloned().collect();
        self.composed += 1;
        let scene = Arc::new(Scene {
            serial: self.composed,
            is_timed: !self.buses.tweens.is_empty()
                || contexts.iter().any(|context| !context.timeline().is_empty())
                || self.banks.values().any(|bank| bank.scheduled != 0),
            setup: self.setup.clone(),
            hrtf: self.hrtf.clone(),
            buses: self.buses.clone(),
            plan: self.planner.plan(&self.setup, self.hrtf.as_deref(), &self.buses, &contexts),
            contexts,
            banks: self.banks.values().cloned().collect(),
            ranking: self.ranking.as_ref().map(|(_, ranking)| ranking.clone()),
        });
        self.published.push(scene.clone());
        scene
    }

    /// Takes out the scenes that the renderer is done with. Dropping them frees their memory.
    pub fn sweep(&mut self) -> Vec<Arc<Scene>> {
        self.published.extract_if(.., |scene| Arc::strong_count(scene) == 1).collect()
    }

    /// Whether a later [`sweep`](Self::sweep) will find more.
    pub fn has_old_scenes(&self) -> bool {
        self.published.len() > 1
    }
}

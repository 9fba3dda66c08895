//! Compiles the mix plan, and keeps each bus's memory from one plan to the next.

use std::{collections::BTreeMap, sync::Arc};

use aloud_dsp::Limiter;

use super::{
    SceneContext, Shared,
    plan::{Bus, BusId, BusOutput, MixPlan, Processor},
    shared,
};
use crate::{
    ContextId, Layout, SlotId,
    model::context::Slot,
    render::{SlotProcessor, bus::BusState, panning::effect_matrix},
    snapshot::Setup,
};

#[derive(Default)]
pub(super) struct Planner {
    /// The last plan, whose memory the next one takes over.
    last: Option<Arc<MixPlan>>,
    is_current: bool,
    /// It keeps its state while it is switched off.
    limiter: Option<Shared<Limiter>>,
    /// Processors made in advance, each for one generation of a slot.
    supplied: BTreeMap<(ContextId, SlotId), (u32, SlotProcessor)>,
}

impl Planner {
    /// Has the next plan compiled anew.
    pub fn invalidate(&mut self) {
        self.is_current = false;
    }

    /// Has every bus of the next plan start from silence.
    pub fn forget_memory(&mut self) {
        (self.last, self.limiter) = (None, None);
    }

    pub fn supply(&mut self, slot: (ContextId, SlotId), generation: u32, processor: SlotProcessor) {
        self.supplied.insert(slot, (generation, processor));
    }

    pub fn plan(&mut self, setup: &Setup, contexts: &[Arc<SceneContext>]) -> Arc<MixPlan> {
        if let Some(plan) = self.last.as_ref().filter(|_| self.is_current) {
            return plan.clone();
        }
        let (mut buses, mut supplied) = (Vec::new(), std::mem::take(&mut self.supplied));
        for SceneContext { snapshot, .. } in contexts.iter().map(Arc::as_ref) {
            for slot in &snapshot.acoustics.slots {
                let mut ready = None;
                match supplied.remove(&(snapshot.id, slot.id)) {
                    Some((generation, it)) if generation == slot.generation => ready = Some(it),
                    Some((generation, it)) if generation > slot.generation => {
                        self.supply((snapshot.id, slot.id), generation, it);
                    }
                    _ => {}
                }
                buses.extend(self.slot_bus(setup, snapshot.id, slot, ready));
            }
        }
        buses.push(self.master_bus(setup));
        self.is_current = true;
        self.last.insert(Arc::new(MixPlan::new(buses))).clone()
    }

    fn last_bus(&self, id: BusId) -> Option<&Bus> {
        let plan = self.last.as_ref()?;
        Some(plan.bus(plan.find(id)?))
    }

    /// A slot has no bus, and so is silent, if it has no effect or no memory for it.
    fn slot_bus(
        &self,
        setup: &Setup,
        context: ContextId,
        slot: &Slot,
        ready: Option<SlotProcessor>,
    ) -> Option<Bus> {
        let id = BusId::Slot(context, slot.id);
        let (processor, state) = match self.last_bus(id).map(|bus| (&bus.chain[..], &bus.state)) {
            Some(([Processor::Effect(old, processor)], state))
                if old.generation == slot.generation =>
            {
                (processor.clone(), state.clone())
            }
            _ => {
                let processor = match ready.filter(|processor| processor.fits(setup)) {
                    Some(processor) => processor,
                    None => SlotProcessor::new(slot.first_effect.as_ref()?, setup).ok()?,
                };
                (shared(processor), new_state(SlotProcessor::CHANNELS))
            }
        };
        let matrix = effect_matrix(setup.format.layout).into();
        let output = Some(BusOutput { target: BusId::Master, gain: slot.gain, matrix });
        let chain = vec![Processor::Effect(Box::new(*slot), processor)];
        Some(Bus { id, format: Layout::Stereo, chain, output, state })
    }

    fn master_bus(&mut self, setup: &Setup) -> Bus {
        let (id, format) = (BusId::Master, setup.format.layout);
        let state =
            self.last_bus(id).map_or_else(|| new_state(format.count()), |it| it.state.clone());
        let limiter = self.limiter.get_or_insert_with(|| shared(Limiter::new(setup.format.rate)));
        let chain = Vec::from_iter(setup.limiter.then(|| Processor::Limiter(limiter.clone())));
        Bus { id, format, chain, output: None, state }
    }
}

fn new_state(channels: usize) -> Shared<Option<Box<BusState>>> {
    shared(Some(Box::new(BusState::new(channels))))
}

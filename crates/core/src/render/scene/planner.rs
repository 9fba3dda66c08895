//! Compiles the mix plan, and keeps each bus's memory from one plan to the next.
//!
//! Whether a bus keeps its memory follows from the generations in the snapshots, and never from
//! which plans were compiled in between. A replay sees only those that were heard.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use aloud_dsp::{BinauralDecoder, HrtfTable, Limiter, ambisonics::MAX_ORDER, uhj::UhjEncoder};

use super::{
    SceneContext, Shared,
    plan::{Bus, BusKey, BusOutput, MixPlan, Processor},
    shared,
    submix_planner::SubmixPlanner,
};
use crate::{
    Channel, ContextId, Layout, SlotId,
    model::{bus::BusTree, context::Slot},
    render::{
        MAX_CHANNELS, SlotProcessor,
        bus::BusState,
        panning::{Gains, only},
        speaker_decoder::{SpeakerDecoder, identity},
        version_1,
    },
    snapshot::{ContextSnapshot, Setup},
};

/// On headphones, OpenAL Soft's fields and effects stand 3 dB above its sources, and games are
/// mixed for that.
const BINAURAL_FIELD_GAIN: f32 = 1.4;

#[derive(Default)]
pub(super) struct Planner {
    /// The last plan, whose memory the next one takes over.
    last: Option<Arc<MixPlan>>,
    is_current: bool,
    /// It keeps its state while it is switched off.
    limiter: Option<Shared<Limiter>>,
    /// The field bus of each order from the first, once anything has gone to it. Nothing is heard
    /// of one that is not in use.
    fields: [Option<Bus>; MAX_ORDER],
    needs_field: [bool; MAX_ORDER],
    /// Processors made in advance, each for one generation of a slot.
    supplied: BTreeMap<(ContextId, SlotId), (u32, SlotProcessor)>,
    pub submixes: SubmixPlanner,
}

impl Planner {
    /// Has the next plan compiled anew.
    pub fn invalidate(&mut self) {
        self.is_current = false;
    }

    /// Has every bus of the next plan start from silence.
    pub fn forget_memory(&mut self) {
        (self.last, self.limiter) = (None, None);
        self.forget_fields();
    }

    /// Drops the field buses and submixes, when the way from them to the output has changed.
    pub fn forget_fields(&mut self) {
        (self.fields, self.needs_field, self.is_current) = Default::default();
        self.submixes.forget_memory();
    }

    /// Makes sure that the next plan has a voice's target.
    #[inline]
    pub fn require(&mut self, bus: BusKey) {
        if let BusKey::Field(order) | BusKey::SubmixField(_, order) = bus {
            self.is_current &=
                std::mem::replace(&mut self.needs_field[usize::from(order) - 1], true);
        }
    }

    pub fn supply(&mut self, slot: (ContextId, SlotId), generation: u32, processor: SlotProcessor) {
        self.supplied.insert(slot, (generation, processor));
    }

    pub fn plan(
        &mut self,
        setup: &Setup,
        hrtf: Option<&HrtfTable>,
        tree: &BusTree,
        contexts: &[Arc<SceneContext>],
    ) -> Arc<MixPlan> {
        let decoder = match &self.last {
            Some(plan) if self.is_current => return plan.clone(),
            Some(plan) => plan.decoder.clone(),
            None => Arc::new(SpeakerDecoder::new(setup.format.layout)),
        };
        let (mut buses, mut supplied) = (Vec::new(), std::mem::take(&mut self.supplied));
        for SceneContext { snapshot, .. } in contexts.iter().map(Arc::as_ref) {
            // A slot runs before the one that it feeds.
            let mut slots: Vec<_> = snapshot.acoustics.slots.iter().collect();
            slots.sort_by_cached_key(|slot| Reverse(snapshot.acoustics.targets_of(slot).count()));
            for slot in slots {
                let mut ready = None;
                match supplied.remove(&(snapshot.id, slot.id)) {
                    Some((generation, it)) if generation == slot.generation => ready = Some(it),
                    Some((generation, it)) if generation > slot.generation => {
                        self.supply((snapshot.id, slot.id), generation, it);
                    }
                    _ => {}
                }
                let output = slot_output(setup, &decoder, tree, snapshot, slot);
                buses.extend(self.slot_bus(setup, snapshot.id, slot, output, ready));
            }
        }
        buses.iter().flat_map(|bus| &bus.output).for_each(|output| self.require(output.target));
        let (first_submix, needs_field) = (buses.len(), self.needs_field);
        let field = |order: usize| {
            (hrtf.is_some() && needs_field[order - 1]).then(|| field_bus(setup, hrtf, order))
        };
        self.submixes.plan(setup, tree, field, &mut buses);
        if buses.len() > first_submix {
            self.require(BusKey::main(setup).0);
        }
        for (order, field) in (1..).zip(&mut self.fields) {
            if self.needs_field[order - 1] {
                buses.push(field.get_or_insert_with(|| field_bus(setup, hrtf, order)).clone());
            }
        }
        buses.push(self.master_bus(setup));
        self.is_current = true;
        self.last.insert(Arc::new(MixPlan::new(buses, decoder))).clone()
    }

    fn last_bus(&self, id: BusKey) -> Option<&Bus> {
        let plan = self.last.as_ref()?;
        Some(plan.bus(plan.find(id)?))
    }

    /// A slot has no bus, and so is silent, if it has no effect or no memory for it.
    fn slot_bus(
        &self,
        setup: &Setup,
        context: ContextId,
        slot: &Slot,
        output: BusOutput,
        ready: Option<SlotProcessor>,
    ) -> Option<Bus> {
        let (id, format) = (BusKey::Slot(context, slot.id), Layout::Ambisonic1);
        let (processor, state) = match self.last_bus(id).map(|bus| (&bus.chain[..], &bus.state)) {
            Some(([Processor::Effect(old, processor)], state))
                if old.generation == slot.generation =>
            {
                (processor.clone(), state.clone())
            }
            _ => {
                let processor = match ready.filter(|processor| processor.fits(setup)) {
                    Some(processor) => processor,
                    None => SlotProcessor::new(slot, setup).ok()??,
                };
                (shared(processor), new_state(format))
            }
        };
        let chain = vec![Processor::Effect(Box::new(slot.clone()), processor)];
        Some(Bus { id, format, chain, output: Some(output), state })
    }

    fn master_bus(&mut self, setup: &Setup) -> Bus {
        let (id, format) = (BusKey::Master, setup.format.layout);
        let state = self.last_bus(id).map_or_else(|| new_state(format), |it| it.state.clone());
        let new = if setup.version_1 { Limiter::version_1 } else { Limiter::new };
        let limiter = self.limiter.get_or_insert_with(|| shared(new(setup.format.rate)));
        let chain = Vec::from_iter(setup.limiter.then(|| Processor::Limiter(limiter.clone())));
        Bus { id, format, chain, output: None, state }
    }
}

fn slot_output(
    setup: &Setup,
    decoder: &SpeakerDecoder,
    tree: &BusTree,
    context: &ContextSnapshot,
    slot: &Slot,
) -> BusOutput {
    let (layout, channels) = (setup.format.layout, Layout::Ambisonic1.count());
    let dedicated = slot.effect.as_ref().and_then(|effect| effect.dedicated_channel());
    let (target, matrix) = match (slot.target, dedicated.and_then(|it| layout.index_of(it))) {
        _ if setup.version_1 => (BusKey::Master, version_1::effect_matrix(layout)),
        (Some(target), _) => {
            // A reverb would take Y for its side signal.
            let next = context.acoustics.slot(target).ok().and_then(|it| it.effect);
            let channels = if next.is_some_and(|it| it.is_reverb()) { 1 } else { channels };
            (BusKey::Slot(context.id, target), identity(channels))
        }
        (None, Some(speaker)) => (BusKey::Master, vec![only(speaker, 1.0)]),
        _ if dedicated == Some(Channel::Lfe) => (BusKey::Master, Vec::new()),
        _ if setup.hrtf.is_some() => (BusKey::Field(1), identity(channels)),
        _ => match BusKey::main(setup).0 {
            BusKey::Master => (BusKey::Master, decoder.matrix(1).into()),
            field => (field, identity(channels)),
        },
    };
    let node = tree.node(slot.bus);
    let target = target.within(node.submix, setup);
    BusOutput { target, gain: 1.0, is_held: node.is_held, matrix }
}

/// A field on its way to the output: through HRTF, as UHJ, or in the output's own convention.
fn field_bus(setup: &Setup, hrtf: Option<&HrtfTable>, order: usize) -> Bus {
    let format = Layout::ambisonic(order).expect("a field has an order that there is a layout for");
    let processor = match hrtf {
        Some(table) => Some(Processor::Binaural(shared(BinauralDecoder::new(table, order)))),
        None => setup.uhj.then(|| Processor::Uhj(shared(UhjEncoder::new(setup.format.rate)))),
    };
    let mut matrix: Vec<Gains> = identity(setup.format.channels());
    for channel in 0..MAX_CHANNELS {
        if let Some((acn, scale)) = setup.format.harmonic(channel) {
            matrix[acn] = only(channel, scale);
        }
    }
    let gain = hrtf.map_or(1.0, |_| BINAURAL_FIELD_GAIN);
    let output = Some(BusOutput { target: BusKey::Master, gain, is_held: false, matrix });
    let (id, chain) = (BusKey::Field(order as u8), Vec::from_iter(processor));
    Bus { id, format, chain, output, state: new_state(format) }
}

pub(super) fn new_state(format: Layout) -> Shared<Option<Box<BusState>>> {
    shared(Some(Box::new(BusState::new(format.count()))))
}

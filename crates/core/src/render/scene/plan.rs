//! The mix plan: a scene's buses, in the order in which they run.
//!
//! A bus sums what voices and earlier buses add to it, passes the sum through a chain of
//! processors, and adds the result to its target. The buses form a tree. Its root is the master,
//! whose result is the device's output.

use std::sync::Arc;

use aloud_dsp::{BinauralDecoder, Limiter, uhj::UhjEncoder};

use super::Shared;
use crate::{
    BusId, ContextId, Layout, SlotId,
    handoff::RenderCell,
    model::context::Slot,
    render::{
        SlotProcessor, bus::BusState, panning::Gains, speaker_decoder::SpeakerDecoder,
        submix::Submix,
    },
    snapshot::Setup,
};

/// What a bus stands for. It is the same in every plan.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BusKey {
    Slot(ContextId, SlotId),
    /// An ambisonic field of this order, which is turned into the output's channels as a whole.
    Field(u8),
    /// A bus of the program's whose sounds are summed apart.
    Submix(BusId),
    /// A field on its way through HRTF into a submix.
    SubmixField(BusId, u8),
    Master,
}

impl BusKey {
    /// The bus that sources are panned onto, and its channels.
    #[inline]
    pub fn main(setup: &Setup) -> (Self, Layout) {
        let layout = if setup.uhj { Layout::Ambisonic1 } else { setup.format.layout };
        (layout.ambisonic_order().map_or(Self::Master, |order| Self::Field(order as u8)), layout)
    }

    /// What takes this bus's place for sound that is to be summed in `submix`.
    #[inline]
    pub fn within(self, submix: Option<BusId>, setup: &Setup) -> Self {
        match (self, submix) {
            (Self::Field(order), Some(id)) if setup.hrtf.is_some() => Self::SubmixField(id, order),
            (Self::Field(_) | Self::Master, Some(id)) => Self::Submix(id),
            _ => self,
        }
    }
}

/// A bus's place in one plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::render) struct BusIndex(u32);

impl BusIndex {
    #[inline(always)]
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub(in crate::render) struct Bus {
    pub id: BusKey,
    /// The channels that voices and other buses add to.
    pub format: Layout,
    pub chain: Vec<Processor>,
    /// The master has none.
    pub output: Option<BusOutput>,
    /// Empty while the renderer plays a plan that has this bus: it holds the state itself then.
    pub state: Shared<Option<Box<BusState>>>,
}

/// One step of a bus's chain: its settings, and the memory that it keeps from plan to plan.
#[derive(Clone)]
pub(in crate::render) enum Processor {
    Effect(Box<Slot>, Shared<SlotProcessor>),
    Submix(Submix),
    Binaural(Shared<BinauralDecoder>),
    Uhj(Shared<UhjEncoder>),
    Limiter(Shared<Limiter>),
}

/// Where a bus's result goes.
#[derive(Clone)]
pub(in crate::render) struct BusOutput {
    /// If the plan lacks it, the result is not heard.
    pub target: BusKey,
    /// The fixed part of its gain. Those of slots and of the tree of buses can be tweened.
    pub gain: f32,
    /// Whether the bus fades out, and then stands still with all that its processors hold.
    pub is_held: bool,
    /// For each channel of the result, its gain on each channel of the target.
    pub matrix: Vec<Gains>,
}

impl Bus {
    pub fn submix(&self) -> Option<&Submix> {
        if let [Processor::Submix(submix)] = &self.chain[..] { Some(submix) } else { None }
    }

    /// The effect slot that the bus stands for.
    pub fn slot(&self) -> Option<&Slot> {
        self.chain.iter().find_map(|processor| match processor {
            Processor::Effect(slot, _) => Some(&**slot),
            _ => None,
        })
    }
}

pub(crate) struct MixPlan {
    /// Each comes before its target, so the master is last.
    buses: Vec<Bus>,
    /// In the order of the ids.
    indices: Vec<(BusKey, BusIndex)>,
    pub(in crate::render) has_submixes: bool,
    pub(in crate::render) needs_upkeep: bool,
    /// Plays fields on the master's speakers.
    pub(in crate::render) decoder: Arc<SpeakerDecoder>,
    /// Empty, with the capacity for the renderer to gather every bus's state in.
    #[expect(clippy::vec_box, reason = "the boxes move between plans on the audio thread")]
    pub(in crate::render) states: RenderCell<Vec<Box<BusState>>>,
}

impl MixPlan {
    pub(super) fn new(buses: Vec<Bus>, decoder: Arc<SpeakerDecoder>) -> Self {
        let mut indices: Vec<_> =
            buses.iter().zip(0..).map(|(it, n)| (it.id, BusIndex(n))).collect();
        indices.sort_unstable_by_key(|&(id, _)| id);
        let has_submixes = buses.iter().any(|bus| bus.submix().is_some());
        let needs_upkeep = buses.iter().filter_map(Bus::submix).any(Submix::needs_upkeep);
        let states = RenderCell::new(Vec::with_capacity(buses.len()));
        Self { buses, indices, has_submixes, needs_upkeep, decoder, states }
    }

    pub(in crate::render) fn buses(&self) -> impl Iterator<Item = (BusIndex, &Bus)> {
        (0..).map(BusIndex).zip(&self.buses)
    }

    #[inline]
    pub(in crate::render) fn bus(&self, index: BusIndex) -> &Bus {
        &self.buses[index.get()]
    }

    #[inline]
    pub(in crate::render) fn master(&self) -> BusIndex {
        BusIndex(self.buses.len() as u32 - 1)
    }

    #[inline]
    pub(in crate::render) fn find(&self, id: BusKey) -> Option<BusIndex> {
        let found = self.indices.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        Some(self.indices[found].1)
    }

    /// Whether the bus `id` goes on in `next` with its memory, along the same way to the output, or
    /// is in neither plan. If not, it fades out with all that goes to it, and they fade in afresh.
    pub(in crate::render) fn continues(&self, id: BusKey, next: &Self) -> bool {
        if std::ptr::eq(self, next) {
            return true;
        }
        let [old, new] = [self, next].map(|plan| plan.find(id).map(|index| plan.bus(index)));
        let (Some(old), Some(new)) = (old, new) else { return old.is_none() && new.is_none() };
        Arc::ptr_eq(&old.state, &new.state)
            && old.output.as_ref().zip(new.output.as_ref()).is_none_or(|(old, new)| {
                (old.target, &old.matrix) == (new.target, &new.matrix)
                    && self.continues(old.target, next)
            })
    }
}

//! The mix plan: a scene's buses, in the order in which they run.
//!
//! A bus sums what voices and earlier buses add to it, passes the sum through a chain of
//! processors, and adds the result to its target. The buses form a tree. Its root is the master,
//! whose result is the device's output.

use std::sync::Arc;

use aloud_dsp::Limiter;

use super::Shared;
use crate::{
    ContextId, Layout, SlotId,
    handoff::RenderCell,
    model::context::Slot,
    render::{SlotProcessor, bus::BusState, panning::Gains},
};

/// What a bus stands for. It is the same in every plan.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BusId {
    Slot(ContextId, SlotId),
    Master,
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
    pub id: BusId,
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
    Limiter(Shared<Limiter>),
}

/// Where a bus's result goes.
#[derive(Clone)]
pub(in crate::render) struct BusOutput {
    pub target: BusId,
    pub gain: f32,
    /// For each channel of the result, its gain on each channel of the target.
    pub matrix: Vec<Gains>,
}

impl Bus {
    /// Whether `other` is this bus in another plan. One with new memory starts from silence.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.state, &other.state)
    }

    /// The effect slot that the bus stands for.
    pub fn slot(&self) -> Option<&Slot> {
        self.chain.iter().find_map(|processor| match processor {
            Processor::Effect(slot, _) => Some(&**slot),
            Processor::Limiter(_) => None,
        })
    }
}

pub(crate) struct MixPlan {
    /// Each comes before its target, so the master is last.
    buses: Vec<Bus>,
    /// In the order of the ids.
    indices: Vec<(BusId, BusIndex)>,
    /// Empty, with the capacity for the renderer to gather every bus's state in.
    #[expect(clippy::vec_box, reason = "the boxes move between plans on the audio thread")]
    pub(in crate::render) states: RenderCell<Vec<Box<BusState>>>,
}

impl MixPlan {
    pub(super) fn new(buses: Vec<Bus>) -> Self {
        let mut indices: Vec<_> =
            buses.iter().zip(0..).map(|(it, n)| (it.id, BusIndex(n))).collect();
        indices.sort_unstable_by_key(|&(id, _)| id);
        Self { states: RenderCell::new(Vec::with_capacity(buses.len())), buses, indices }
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
    pub(in crate::render) fn find(&self, id: BusId) -> Option<BusIndex> {
        let found = self.indices.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        Some(self.indices[found].1)
    }

    /// Whether `bus`, of another plan, goes on in this one.
    pub(in crate::render) fn continues(&self, bus: &Bus) -> bool {
        self.find(bus.id).is_some_and(|index| self.bus(index).is(bus))
    }
}

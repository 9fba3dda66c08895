//! Buses and effect slots as their tweens have them at present.

use std::borrow::Cow;

use super::{
    scene::{
        Scene, SceneContext,
        plan::{Bus, BusKey},
    },
    timeline::shared_value,
};
use crate::{
    BusId, Insert,
    model::{
        bus::{BusNode, BusSettings},
        context::Slot,
        source::{PropertyType, PropertyValue},
        time::{BusProperty, Envelope, Target},
    },
};

impl Scene {
    #[inline]
    fn tweens_a_bus(&self) -> bool {
        self.buses.tweens.unfinished().next().is_some()
    }

    /// The value of an envelope of `context`, or of the tree of buses.
    fn value_of(
        &self,
        context: Option<&SceneContext>,
        envelope: &Envelope,
        lookahead: Option<u64>,
    ) -> PropertyValue {
        let lookahead = lookahead.filter(|_| !self.holds(context, envelope));
        shared_value(envelope, self.setup.format, lookahead)
    }

    #[inline]
    pub(super) fn slot_now<'a>(&self, context: &SceneContext, slot: &'a Slot) -> Cow<'a, Slot> {
        let value = |envelope: &_| self.value_of(Some(context), envelope, context.lookahead);
        match context.timeline().moves_slot(slot.id) {
            true => Cow::Owned(context.timeline().slot_with(slot, value)),
            false => Cow::Borrowed(slot),
        }
    }

    /// The value that stands in for a parameter of a bus, while it has a tween.
    pub(super) fn tweened(&self, id: BusId, property: BusProperty) -> Option<f32> {
        self.tweened_after(id, property, None)
    }

    fn tweened_after(
        &self,
        id: BusId,
        property: BusProperty,
        lookahead: Option<u64>,
    ) -> Option<f32> {
        let envelope =
            self.buses.tweens.unfinished().find(|it| it.target == Target::Bus(id, property));
        f32::from_value(self.value_of(None, envelope?, lookahead))
    }

    /// The effects of a bus. The scene holds all that these copies share, so they free nothing.
    pub(super) fn inserts_now(&self, id: BusId) -> impl Iterator<Item = Insert> {
        self.buses.inserts_with(id, |envelope| self.value_of(None, envelope, None))
    }

    fn own_gain(&self, bus: &BusSettings, lookahead: Option<u64>) -> f32 {
        self.tweened_after(bus.id, BusProperty::Gain, lookahead).unwrap_or(bus.gain)
    }

    /// A bus with the gains and the pitch that it inherits.
    #[inline(always)]
    pub(super) fn bus_now(&self, id: BusId) -> Cow<'_, BusNode> {
        self.bus_after(id, None)
    }

    /// The same with the gains after a `lookahead`. The pitch keeps to its steps, as clocks do.
    #[inline(always)]
    pub(super) fn bus_after(&self, id: BusId, lookahead: Option<u64>) -> Cow<'_, BusNode> {
        match self.tweens_a_bus() {
            true => Cow::Owned(self.tweened_bus(id, lookahead)),
            false => Cow::Borrowed(self.buses.node(id)),
        }
    }

    #[inline(never)]
    fn tweened_bus(&self, id: BusId, lookahead: Option<u64>) -> BusNode {
        let settings = self.buses.node(id).settings.clone();
        let parent = settings.parent.map(|parent| self.tweened_bus(parent, lookahead));
        let pitch = self.tweened(settings.id, BusProperty::Pitch).unwrap_or(settings.pitch);
        let own = (self.own_gain(&settings, lookahead), pitch);
        BusNode::with_levels(settings, own, parent.as_ref())
    }

    /// The gain of a send from something on one bus to a slot on another.
    pub(super) fn send_gain(&self, from: BusId, to: BusId, lookahead: Option<u64>) -> f32 {
        self.buses
            .send_path(from, to)
            .map(|node| self.own_gain(&node.settings, lookahead))
            .product()
    }

    /// The effect slot that a bus of the plan stands for.
    pub(super) fn slot_of<'a>(&self, bus: &'a Bus) -> Option<Cow<'a, Slot>> {
        let BusKey::Slot(context, _) = bus.id else { return None };
        Some(self.slot_now(self.context(context)?, bus.slot()?))
    }

    /// The gain with which a bus of the plan goes to its target. `slot` is the one it stands for.
    pub(super) fn output_gain(&self, bus: &Bus, slot: Option<&Slot>) -> Option<f32> {
        let output = bus.output.as_ref()?;
        let inherited = |id| self.bus_now(id).inner_gain;
        let own = match (bus.id, slot, bus.submix()) {
            _ if output.is_held => 0.0,
            (BusKey::Slot(context, _), Some(slot), _) => {
                let acoustics = &self.context(context)?.snapshot.acoustics;
                let next = slot.target.and_then(|target| acoustics.slot(target).ok());
                slot.gain
                    * next.map_or(inherited(slot.bus), |it| self.send_gain(slot.bus, it.bus, None))
            }
            (.., Some(submix)) => {
                let own = self.own_gain(&submix.settings, None)
                    * submix.strip.borrow()?.attenuation.applied;
                own * submix.settings.parent.map_or(1.0, inherited)
            }
            _ => 1.0,
        };
        Some(own * output.gain)
    }
}

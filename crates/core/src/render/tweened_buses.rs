//! Buses and effect slots as their tweens have them at present.

use std::borrow::Cow;

use super::{
    scene::{
        Scene, SceneContext,
        plan::{Bus, BusKey},
    },
    timeline::step_target,
};
use crate::{
    BusId, Format,
    model::{
        bus::{BusNode, BusSettings},
        context::Slot,
        source::PropertyType,
        time::{BusProperty, Target},
    },
};

impl SceneContext {
    #[inline]
    pub(super) fn slot_now<'a>(&self, slot: &'a Slot, format: Format) -> Cow<'a, Slot> {
        match self.timeline().moves_slot(slot.id) {
            true => Cow::Owned(
                self.timeline().slot_with(slot, |envelope| step_target(envelope, format)),
            ),
            false => Cow::Borrowed(slot),
        }
    }
}

impl Scene {
    #[inline]
    fn tweens_a_bus(&self) -> bool {
        self.buses.tweens.unfinished().next().is_some()
    }

    /// The value that stands in for a parameter of a bus, while it has a tween.
    pub(super) fn tweened(&self, id: BusId, property: BusProperty) -> Option<f32> {
        let envelope =
            self.buses.tweens.unfinished().find(|it| it.target == Target::Bus(id, property));
        f32::from_value(step_target(envelope?, self.setup.format))
    }

    fn own_gain(&self, bus: &BusSettings) -> f32 {
        self.tweened(bus.id, BusProperty::Gain).unwrap_or(bus.gain)
    }

    /// A bus with the gains and the pitch that it inherits.
    #[inline(always)]
    pub(super) fn bus_now(&self, id: BusId) -> Cow<'_, BusNode> {
        match self.tweens_a_bus() {
            true => Cow::Owned(self.tweened_bus(id)),
            false => Cow::Borrowed(self.buses.node(id)),
        }
    }

    #[inline(never)]
    fn tweened_bus(&self, id: BusId) -> BusNode {
        let settings = self.buses.node(id).settings.clone();
        let parent = settings.parent.map(|parent| self.tweened_bus(parent));
        let pitch = self.tweened(settings.id, BusProperty::Pitch).unwrap_or(settings.pitch);
        let own = (self.own_gain(&settings), pitch);
        BusNode::with_levels(settings, own, parent.as_ref())
    }

    /// The gain of a send from something on one bus to a slot on another.
    pub(super) fn send_gain(&self, from: BusId, to: BusId) -> f32 {
        self.buses.send_path(from, to).map(|node| self.own_gain(&node.settings)).product()
    }

    /// The effect slot that a bus of the plan stands for.
    pub(super) fn slot_of<'a>(&self, bus: &'a Bus) -> Option<Cow<'a, Slot>> {
        let BusKey::Slot(context, _) = bus.id else { return None };
        Some(self.context(context)?.slot_now(bus.slot()?, self.setup.format))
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
                slot.gain * next.map_or(inherited(slot.bus), |it| self.send_gain(slot.bus, it.bus))
            }
            (.., Some(submix)) => {
                self.own_gain(&submix.settings) * submix.settings.parent.map_or(1.0, inherited)
            }
            _ => 1.0,
        };
        Some(own * output.gain)
    }
}

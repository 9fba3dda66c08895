//! The bus that a source has to itself, for its own effects, filter, meter and tap.
//!
//! The voice is panned onto it at the level that it would have nearby. Distance and cone turn the
//! bus's result down instead, so that a distortion or a lip-sync meter does not depend on them.

use super::{
    RAMP,
    bus::Buses,
    placement::Placement,
    scene::{Scene, plan::BusIndex, plan::BusKey},
    submix::INTERVAL,
    voice::VoiceView,
};
use crate::BusId;

/// How far the source's place turns it down.
pub(super) struct Attenuation {
    /// What the voice last asked for, which may have been anywhere in a block.
    wanted: f32,
    /// What the bus's gain is heading for. It changes only on fixed frames.
    pub applied: f32,
}

impl Default for Attenuation {
    fn default() -> Self {
        Self { wanted: 1.0, applied: 1.0 }
    }
}

impl VoiceView<'_> {
    /// Has the source's own bus attenuate it, and returns the factor that the voice must leave out.
    #[cold]
    pub(super) fn attenuate_on_bus(&self, placement: &Placement, gain: f32) -> f32 {
        let plan = &self.scene.plan;
        let bus = plan.find(BusKey::Submix(self.source.params.bus)).map(|it| plan.bus(it));
        let Some(mut strip) = bus.and_then(|bus| bus.submix()?.strip.borrow()) else { return 1.0 };
        strip.attenuation.wanted = placement.direct_attenuation(gain);
        strip.attenuation.wanted
    }
}

impl Buses {
    /// The source that `bus` belongs to has started, so its attenuation holds from this frame.
    #[cold]
    pub(super) fn start_source(&mut self, scene: &Scene, bus: BusId) -> Option<()> {
        let index = scene.plan.find(BusKey::Submix(bus))?;
        let submix = scene.plan.bus(index).submix()?;
        submix.settings.status.report_play();
        let is_silent = submix.strip.borrow()?.meter.is_silent();
        self.attenuate(scene, index, if is_silent { 0 } else { RAMP as u32 })
    }

    /// At the end of an interval, takes each source's attenuation through the next.
    pub(super) fn follow_sources(&mut self, scene: &Scene) {
        for (index, bus) in scene.plan.buses() {
            if matches!(bus.id, BusKey::Submix(id) if id.is_of_source()) {
                self.attenuate(scene, index, INTERVAL as u32);
            }
        }
    }

    fn attenuate(&mut self, scene: &Scene, index: BusIndex, frames: u32) -> Option<()> {
        let bus = scene.plan.bus(index);
        let mut strip = bus.submix()?.strip.borrow()?;
        strip.attenuation.applied = strip.attenuation.wanted;
        drop(strip);
        self.ramp_to(index, scene.output_gain(bus, None)?, frames);
        Some(())
    }
}

//! What a bus does to the sum of its sounds: effects, filter, ducking and meter, in that order.

use std::sync::Arc;

use aloud_dsp::{self as dsp, CutoffFilter, Isa, Ramp};

use super::{
    InsertChain,
    budget::RANKING_INTERVAL,
    meter::LevelMeter,
    observer::ObserverSlot,
    scene::{Scene, Shared, plan::BusKey, plan::MixPlan},
    source_bus::Attenuation,
};
use crate::{Format, model::bus::BusSettings, model::time::BusProperty};

/// Levels are taken, and ducking is decided, after each run of this many frames. No block reaches
/// across the end of one.
pub(super) const INTERVAL: u64 = RANKING_INTERVAL;
/// The control side looks for faults, and for sources' buses that have rung out, after each run of
/// this many. As those frames are fixed, what it does then has the same effect at any block size.
pub(super) const UPKEEP_INTERVAL: u64 = 16 * INTERVAL;

/// A submix's settings in one plan, and its memory.
#[derive(Clone)]
pub(super) struct Submix {
    pub settings: Arc<BusSettings>,
    pub inserts: Shared<InsertChain>,
    pub strip: Shared<SubmixStrip>,
}

/// The memory that outlasts a change of effects.
pub(super) struct SubmixStrip {
    format: Format,
    /// One for each channel.
    filters: Vec<CutoffFilter>,
    is_new: bool,
    /// The bus's own gain, which its level includes.
    gain: f32,
    /// How far it is ducked, from 0 to 1, and the ramp of its gain through this interval.
    depth: f32,
    ducked_gain: Ramp,
    pub meter: LevelMeter,
    pub attenuation: Attenuation,
}

impl SubmixStrip {
    pub fn new(format: Format) -> Self {
        Self {
            format,
            filters: vec![CutoffFilter::default(); format.channels()],
            is_new: true,
            gain: 1.0,
            depth: 0.0,
            ducked_gain: Ramp { target: 1.0, slope: 0.0 },
            meter: LevelMeter::default(),
            attenuation: Attenuation::default(),
        }
    }
}

impl Submix {
    /// Brings the memory in line with the settings.
    pub fn follow(&self, scene: &Scene) -> Option<()> {
        let BusSettings { id, gain, low_pass, high_pass, .. } = *self.settings;
        let low_pass = scene.tweened(id, BusProperty::LowPass).or(low_pass);
        let high_pass = scene.tweened(id, BusProperty::HighPass).or(high_pass);
        self.inserts.borrow()?.follow(scene.inserts_now(id));
        let mut strip = self.strip.borrow()?;
        strip.gain = scene.tweened(id, BusProperty::Gain).unwrap_or(gain);
        let (rate, is_new) = (strip.format.rate, std::mem::take(&mut strip.is_new));
        for filter in &mut strip.filters {
            filter.set(rate, low_pass, high_pass);
            if is_new {
                filter.reset();
            }
        }
        Some(())
    }

    /// `clock` is the number of frames before these.
    pub fn process(
        &self,
        isa: Isa,
        planes: &mut [&mut [f32]],
        clock: u64,
        observer: &mut ObserverSlot,
    ) -> Option<()> {
        self.inserts.borrow()?.process(isa, planes, &self.settings, observer);
        let strip = &mut *self.strip.borrow()?;
        let measured = LevelMeter::measured_channels(strip.format);
        let remaining = INTERVAL - clock % INTERVAL;
        for (index, (plane, filter)) in planes.iter_mut().zip(&mut strip.filters).enumerate() {
            filter.process(isa, plane);
            if (strip.ducked_gain.target, strip.ducked_gain.slope) != (1.0, 0.0) {
                dsp::scale(isa, plane, strip.ducked_gain, remaining as u32);
            }
            if index < measured {
                strip.meter.add(plane);
            }
        }
        Some(())
    }

    /// Gives the tap a block of `frames`: the result in `planes`, and silence where a pause has
    /// cut those short.
    pub fn feed_tap(&self, planes: &[&[f32]], frames: usize) -> Option<()> {
        let (tap, strip) = (self.settings.tap.as_ref()?, self.strip.borrow()?);
        let planes = &planes[..LevelMeter::measured_channels(strip.format)];
        let gain = strip.gain / planes.len() as f32;
        let sum = |frame| planes.iter().filter_map(|plane| plane.get(frame)).sum::<f32>();
        tap.write((0..frames).map(|frame: usize| gain * sum(frame)));
        Some(())
    }

    /// Whether the control side must look at it from time to time.
    pub fn needs_upkeep(&self) -> bool {
        self.settings.id.is_of_source() || self.settings.effect_types().any(|it| it.is_none())
    }

    fn report_level(&self, is_held: bool) -> Option<()> {
        let (strip, bus) = (&mut *self.strip.borrow()?, &self.settings);
        strip.meter.end_interval(strip.format, strip.gain, &bus.meter);
        if bus.id.is_of_source() && !is_held {
            let is_ringing = !strip.meter.is_silent() || self.inserts.borrow()?.is_running();
            bus.status.report_progress(INTERVAL, is_ringing);
        }
        Some(())
    }

    fn duck(&self, plan: &MixPlan, is_held: bool) -> Option<()> {
        let (strip, mut gain) = (&mut *self.strip.borrow()?, 1.0);
        if let Some((key, ducking)) = self.settings.ducking {
            let key = plan.find(BusKey::Submix(key)).and_then(|index| plan.bus(index).submix());
            let sounds = key.is_some_and(|key| key.settings.meter.peak() > ducking.threshold);
            let share = |time| INTERVAL as f32 / strip.format.frames_in(time).max(1) as f32;
            let step = if sounds { share(ducking.attack) } else { -share(ducking.release) };
            // A key that is paused too falls silent, and will sound again with this bus.
            if !is_held {
                strip.depth = (strip.depth + step).clamp(0.0, 1.0);
            }
            gain += strip.depth * (ducking.gain - 1.0);
        } else {
            strip.depth = 0.0;
        }
        strip.ducked_gain.retarget(0, gain, INTERVAL as u32);
        Some(())
    }
}

/// Reports every level, and then decides the next interval's ducking. As that goes by the interval
/// before, the order of the buses does not matter, and two may duck each other.
pub(super) fn end_interval(plan: &MixPlan) {
    let submixes = || plan.buses().filter_map(|(_, bus)| bus.submix().zip(bus.output.as_ref()));
    submixes().for_each(|(submix, output)| _ = submix.report_level(output.is_held));
    submixes().for_each(|(submix, output)| _ = submix.duck(plan, output.is_held));
}

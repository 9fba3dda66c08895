//! What a bus does to the sum of its sounds: effects, filter, ducking and meter, in that order.

use std::{sync::Arc, time::Duration};

use aloud_dsp::{self as dsp, CutoffFilter, Isa, Ramp};

use super::{
    InsertChain,
    budget::RANKING_INTERVAL,
    scene::{Scene, Shared, plan::BusKey, plan::MixPlan},
};
use crate::{Format, model::bus::BusSettings, model::time::BusProperty};

/// Levels are taken, and ducking is decided, after each run of this many frames. No block reaches
/// across the end of one.
pub(super) const INTERVAL: u64 = RANKING_INTERVAL;
/// A level covers at least this long: a whole cycle of the lowest bass, and a frame of a game.
const WINDOW: Duration = Duration::from_millis(40);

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
    /// The level of this interval so far, and those of the window, the latest first.
    level: Level,
    window: Vec<Level>,
}

#[derive(Clone, Copy, Default)]
struct Level {
    peak: f32,
    /// Its rounding depends on the size of blocks, so the sound must not depend on it.
    sum_of_squares: f32,
}

impl Level {
    fn add(&mut self, samples: &[f32]) {
        // Sizes sort as their bits do. That, and the lanes, let the compiler use vectors.
        let peak = samples.iter().fold(0, |peak, sample| sample.abs().to_bits().max(peak));
        let ((chunks, rest), mut lanes) = (samples.as_chunks::<16>(), [0.0; 16]);
        let mut add =
            |chunk: &[f32]| lanes.iter_mut().zip(chunk).for_each(|(sum, it)| *sum += it * it);
        chunks.iter().for_each(|chunk| add(chunk));
        add(rest);
        self.peak = self.peak.max(f32::from_bits(peak));
        self.sum_of_squares += lanes.iter().sum::<f32>();
    }
}

impl SubmixStrip {
    pub fn new(format: Format) -> Self {
        let intervals = format.frames_in(WINDOW).div_ceil(INTERVAL).max(1);
        Self {
            format,
            filters: vec![CutoffFilter::default(); format.channels()],
            is_new: true,
            gain: 1.0,
            depth: 0.0,
            ducked_gain: Ramp { target: 1.0, slope: 0.0 },
            level: Level::default(),
            window: vec![Level::default(); intervals as usize],
        }
    }

    /// Of a field, W alone tells how loud it is.
    fn measured_channels(&self) -> usize {
        self.format.layout.ambisonic_order().map_or(self.format.channels(), |_| 1)
    }
}

impl Submix {
    /// Brings the memory in line with the settings.
    pub fn follow(&self, scene: &Scene) -> Option<()> {
        let BusSettings { id, ref inserts, gain, low_pass, high_pass, .. } = *self.settings;
        let low_pass = scene.tweened(id, BusProperty::LowPass).or(low_pass);
        let high_pass = scene.tweened(id, BusProperty::HighPass).or(high_pass);
        self.inserts.borrow()?.follow(inserts);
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
    pub fn process(&self, isa: Isa, planes: &mut [&mut [f32]], clock: u64) -> Option<()> {
        self.inserts.borrow()?.process(isa, planes);
        let strip = &mut *self.strip.borrow()?;
        let (measured, remaining) = (strip.measured_channels(), INTERVAL - clock % INTERVAL);
        for (index, (plane, filter)) in planes.iter_mut().zip(&mut strip.filters).enumerate() {
            filter.process(isa, plane);
            if (strip.ducked_gain.target, strip.ducked_gain.slope) != (1.0, 0.0) {
                dsp::scale(isa, plane, strip.ducked_gain, remaining as u32);
            }
            if index < measured {
                strip.level.add(plane);
            }
        }
        Some(())
    }

    /// Gives the tap a block of `frames`: the result in `planes`, and silence where a pause has
    /// cut those short.
    pub fn feed_tap(&self, planes: &[&[f32]], frames: usize) -> Option<()> {
        let tap = self.settings.tap.as_ref()?;
        let planes = &planes[..self.strip.borrow()?.measured_channels()];
        let gain = self.settings.gain / planes.len() as f32;
        let sum = |frame| planes.iter().filter_map(|plane| plane.get(frame)).sum::<f32>();
        tap.write((0..frames).map(|frame: usize| gain * sum(frame)));
        Some(())
    }

    fn report_level(&self) -> Option<()> {
        let strip = &mut *self.strip.borrow()?;
        let gain = strip.gain;
        let Level { peak, sum_of_squares } = std::mem::take(&mut strip.level);
        strip.window.rotate_right(1);
        strip.window[0] = Level { peak: peak * gain, sum_of_squares: sum_of_squares * gain * gain };
        let peak = strip.window.iter().map(|level| level.peak).fold(0.0, f32::max);
        let sum: f32 = strip.window.iter().map(|level| level.sum_of_squares).sum();
        let samples = strip.window.len() * INTERVAL as usize * strip.measured_channels();
        self.settings.meter.report(peak, (sum / samples as f32).sqrt());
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
    let submixes = || plan.buses().filter_map(|(_, bus)| bus.submix());
    submixes().for_each(|submix| _ = submix.report_level());
    for (_, bus) in plan.buses() {
        let is_held = bus.output.as_ref().is_some_and(|output| output.is_held);
        bus.submix().and_then(|submix| submix.duck(plan, is_held));
    }
}

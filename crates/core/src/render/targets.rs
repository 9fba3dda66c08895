//! Turns a voice's placement into its speed, gains, filters and HRTF direction.

use std::num::NonZeroU32;

use aloud_dsp::{FRAC_BITS, Isa, MAX_STEP, Ramp, ShelfFilter};

use super::{
    MAX_CHANNELS, RAMP, VoiceDsp,
    channel_strip::ChannelStrip,
    panning::{Gains, pan, pan_stereo},
    placement::Placement,
    voice::{Audibility, Onset, Voice, VoiceView, strips},
    voice_path::VoicePath,
};
use crate::{Filter, Layout, limits::MAX_SENDS, model::source::Faded};

/// A channel's gain that is only rounding would make faint samples denormal.
#[inline]
fn significant(gain: f32) -> f32 {
    if gain < 1e-8 { 0.0 } else { gain }
}

/// How loud a voice's direct sound and its sends are, each as the filter that it amounts to.
struct Levels {
    direct: Filter,
    sends: [Filter; MAX_SENDS],
}

impl Levels {
    const SILENT: Self = {
        let silent = Filter::NONE.with_gain(0.0);
        Self { direct: silent, sends: [silent; MAX_SENDS] }
    };

    #[inline(always)]
    fn of(view: &VoiceView, placement: &Placement, (gain, fade): (f32, f32)) -> Self {
        let mut sends = Self::SILENT.sends;
        if let Some(extras) = &view.source.params.extras {
            for (index, (level, send)) in sends.iter_mut().zip(&extras.sends).enumerate() {
                if let Some(send) = send
                    && let Some(slot) = view.send_bus(index).and_then(|bus| bus.slot())
                {
                    *level = placement.send(gain, fade, slot, send.filter);
                }
            }
        }
        Self { direct: placement.direct(gain, fade), sends }
    }

    #[inline]
    fn loudness(&self) -> f32 {
        self.sends.iter().fold(self.direct.gain, |loudest, send| loudest.max(send.gain))
    }
}

impl Voice {
    /// Brings the voice in line with its view. With nothing changed this has no effect, so the
    /// sound does not depend on how often it is called.
    pub(super) fn update_targets(
        &mut self,
        view: &VoiceView,
        dsp: Option<&mut VoiceDsp>,
        isa: Isa,
    ) {
        let (params, setup) = (&view.source.params, &view.scene.setup);
        let placement = Placement::of(params, view.source.layout(), view.context);
        let tweens = dsp.as_ref().filter(|_| view.source.fades.is_some()).map(|dsp| dsp.tweens);
        let value =
            |faded, later, or| tweens.as_ref().and_then(|it| it.value(faded, later)).unwrap_or(or);
        self.fade_step = tweens.as_ref().and_then(|tweens| tweens.next_step());
        (self.priority, self.resampler) = (params.priority, params.resampler);
        let ahead = self.fade_step.map_or(0, NonZeroU32::get);

        let output_rate = setup.format.rate;
        let rate = view.source.playback.queue.spec.map_or(output_rate, |spec| spec.format.rate);
        let pitch = f64::from(value(Faded::Pitch, ahead / 2, params.pitch));
        let step = pitch * placement.doppler * f64::from(rate) / f64::from(output_rate);
        let step = (step * (1u64 << FRAC_BITS) as f64 + 0.5) as u64;
        self.cursor.step = step.clamp(1, MAX_STEP);

        // A cursor that stands still would hold one sample as a constant level.
        let moves = step > 0 || setup.version_1;
        let fade = |later| if moves { value(Faded::Out, later, 1.0) } else { 0.0 };
        let gains = |later| (value(Faded::Gain, later, params.gain), fade(later));
        let tail = dsp.as_ref().map_or(0, |dsp| dsp.tail);
        let strips = strips(&mut self.strip, dsp);
        let mut timing =
            RampTiming { remaining: self.remaining, audibility: self.audibility, tail };
        if self.onset != Onset::Running {
            strips.iter_mut().flat_map(ChannelStrip::ramps).for_each(|it| *it = Ramp::default());
            (timing.remaining, timing.audibility) = (0, Audibility::Silent);
            if self.onset == Onset::Attack && !self.is_virtual {
                let levels = Levels::of(view, &placement, gains(0));
                timing.ramp_to(strips, view, &placement, &levels, 0, isa);
            }
        }
        let mut levels = Levels::of(view, &placement, gains(ahead));
        self.loudness = levels.loudness();
        if self.is_virtual {
            levels = Levels::SILENT;
        }
        let frames = self.fade_step.map_or(RAMP as u32, NonZeroU32::get);
        timing.ramp_to(strips, view, &placement, &levels, frames, isa);
        if timing.audibility != self.audibility || self.fade_step.is_some() {
            self.path = VoicePath::General;
        }
        (self.remaining, self.audibility) = (timing.remaining, timing.audibility);
    }
}

/// The timing that all of a voice's gain ramps share.
struct RampTiming {
    remaining: u32,
    audibility: Audibility,
    tail: u32,
}

impl RampTiming {
    /// Has every gain reach what `levels` and `placement` ask for in `frames`.
    #[inline(always)]
    fn ramp_to(
        &mut self,
        strips: &mut [ChannelStrip],
        view: &VoiceView,
        placement: &Placement,
        levels: &Levels,
        frames: u32,
        isa: Isa,
    ) {
        if levels.loudness() == 0.0 {
            if self.audibility == Audibility::Audible {
                let ramps = strips.iter_mut().flat_map(ChannelStrip::ramps);
                ramps.for_each(|ramp| ramp.retarget(self.remaining, 0.0, frames));
                self.remaining = frames;
                self.audibility = Audibility::fading_for(frames + self.tail);
            }
            return;
        }
        if view.dsp_layout.is_bare() {
            let [left, right] = pan_stereo(placement.pan_position(Layout::Mono, 0).0);
            let (ramps, gain) = (&mut *strips[0].gains, levels.direct.gain);
            let targets = [significant(left * gain), significant(right * gain)];
            if [ramps[0].target, ramps[1].target] != targets {
                ramps[0].retarget(self.remaining, targets[0], frames);
                ramps[1].retarget(self.remaining, targets[1], frames);
                self.remaining = frames;
            }
        } else {
            self.update_strips(strips, view, placement, levels, frames, isa);
        }
        self.audibility = Audibility::Audible;
    }

    #[inline(never)]
    fn update_strips(
        &mut self,
        strips: &mut [ChannelStrip],
        view: &VoiceView,
        placement: &Placement,
        levels: &Levels,
        frames: u32,
        isa: Isa,
    ) {
        // Whatever a silent voice's filters remember is from long ago.
        let stale = self.audibility == Audibility::Silent;
        // One ramp cannot restart alone, and none may restart for nothing.
        let mut targets = [Targets::default(); MAX_CHANNELS];
        let mut changed = false;
        for (channel, (strip, targets)) in strips.iter_mut().zip(&mut targets).enumerate() {
            *targets = strip.update(channel, view, placement, levels, stale, isa);
            strip.each_ramp(targets, |ramp, target| changed |= ramp.target != target);
        }
        if changed {
            for (strip, targets) in strips.iter_mut().zip(&targets) {
                strip.each_ramp(targets, |ramp, to| ramp.retarget(self.remaining, to, frames));
            }
            self.remaining = frames;
        }
    }
}

/// The gains that a strip is to reach.
#[derive(Clone, Copy, Default)]
struct Targets {
    direct: Gains,
    sends: [[f32; 2]; MAX_SENDS],
}

impl ChannelStrip {
    /// Sets the filters and the HRTF direction, which fade by themselves, and returns the gains.
    #[inline]
    fn update(
        &mut self,
        channel: usize,
        view: &VoiceView,
        placement: &Placement,
        levels: &Levels,
        stale: bool,
        isa: Isa,
    ) -> Targets {
        let (rate, output) = (view.scene.setup.format.rate, view.scene.plan.bus(view.target()));
        let (position, share) = placement.pan_position(view.source.layout(), channel);
        let panned = || pan(output.format, position).map(|gain| gain * share * levels.direct.gain);
        let mut targets = Targets::default();
        let Some(chain) = &mut self.chain else {
            return Targets { direct: panned(), ..targets };
        };
        let set = |filter: &mut ShelfFilter, level: Filter| match stale {
            true => filter.reset(rate, level.gain_lf, level.gain_hf),
            false => filter.set(rate, level.gain_lf, level.gain_hf),
        };
        if let Some(filter) = &mut chain.filter {
            set(filter, levels.direct);
        }
        for send in &mut chain.sends {
            set(&mut send.filter, levels.sends[send.index]);
            let gain = levels.sends[send.index].gain;
            targets.sends[send.index] = pan_stereo(position).map(|side| side * share * gain);
        }
        match (&mut chain.hrtf, &view.scene.hrtf) {
            (Some(hrtf), Some(table)) => {
                let direction = position.direction();
                targets.direct[0] = direction.map_or(0.0, |_| levels.direct.gain);
                match stale {
                    true => hrtf.reset(isa, table, direction.unwrap_or_default()),
                    false => hrtf.set_direction(isa, table, direction.unwrap_or_default()),
                }
            }
            _ => targets.direct = panned(),
        }
        targets
    }

    #[inline]
    fn each_ramp(&mut self, to: &Targets, mut visit: impl FnMut(&mut Ramp, f32)) {
        let mut visit = |(ramp, &gain)| visit(ramp, significant(gain));
        self.gains.iter_mut().zip(&to.direct).for_each(&mut visit);
        for send in self.chain.iter_mut().flat_map(|chain| &mut chain.sends) {
            send.gains.iter_mut().zip(&to.sends[send.index]).for_each(&mut visit);
        }
    }
}

//! Turns a voice's placement into its speed, gains, filters and HRTF direction.

use std::num::NonZeroU32;

use aloud_dsp::{FRAC_BITS, Isa, MAX_STEP, Ramp};

use super::{
    RAMP, VoiceDsp,
    channel_strip::ChannelStrip,
    placement::Placement,
    strip_targets::StripUpdate,
    tween::next_step,
    voice::{Audibility, Onset, Voice, VoiceView, strips},
    voice_path::VoicePath,
};
use crate::{Filter, limits::MAX_SENDS, model::source::Faded};

/// A channel's gain that is only rounding would make faint samples denormal.
#[inline]
pub(super) fn significant(gain: f32) -> f32 {
    if gain.abs() < 1e-8 { 0.0 } else { gain }
}

/// How loud a voice's direct sound and its sends are, each as the filter that it amounts to.
pub(super) struct Levels {
    pub direct: Filter,
    pub sends: [Filter; MAX_SENDS],
    pub send_forms: [SendForm; MAX_SENDS],
    /// The largest of their gains as it reaches the output.
    heard: f32,
}

/// How much of a field a send's effect hears.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SendForm {
    Field,
    /// The first channel alone, W.
    Omni,
    /// That, and the width of a sound that has several channels.
    MidSide,
}

impl Levels {
    const SILENT: Self = {
        let silent = Filter::NONE.with_gain(0.0);
        Self {
            direct: silent,
            sends: [silent; MAX_SENDS],
            send_forms: [SendForm::Field; MAX_SENDS],
            heard: 0.0,
        }
    };

    #[inline(always)]
    fn of(view: &VoiceView, placement: &Placement, (gain, fade): (f32, f32)) -> Self {
        let Self { mut sends, mut send_forms, .. } = Self::SILENT;
        let (scene, lookahead) = (view.scene, view.context.lookahead);
        let bus = scene.bus_after(view.source.params.bus, lookahead);
        let mut direct = placement.direct(gain, fade * bus.inner_gain);
        let mut heard = direct.gain * bus.outer_gain;
        if view.source.params.bus.is_of_source() {
            direct.gain /= view.attenuate_on_bus(placement, gain);
        }
        if let Some(extras) = &view.source.params.extras {
            for (index, (level, send)) in sends.iter_mut().zip(&extras.sends).enumerate() {
                if let Some(send) = send
                    && let Some(slot) = view.send_bus(index).and_then(|bus| bus.slot())
                {
                    let fade = fade * scene.send_gain(view.source.params.bus, slot.bus, lookahead);
                    let slot = &*scene.slot_now(view.context, slot);
                    *level = placement.send(gain, fade, slot, send.filter);
                    heard = heard.max(level.gain * scene.bus_now(slot.bus).total_gain);
                    send_forms[index] = match &slot.effect {
                        _ if view.scene.setup.version_1 => SendForm::Field,
                        Some(effect) if effect.is_reverb() => SendForm::MidSide,
                        Some(effect) if effect.is_omnidirectional() => SendForm::Omni,
                        _ => SendForm::Field,
                    };
                }
            }
        }
        Self { direct, sends, send_forms, heard }
    }

    #[inline]
    fn loudness(&self) -> f32 {
        self.sends.iter().fold(self.direct.gain, |loudest, send| loudest.max(send.gain))
    }
}

impl VoiceView<'_> {
    /// How far the cursor moves in a frame.
    #[inline(always)]
    fn step(&self, pitch: f32, doppler: f64) -> u64 {
        let output_rate = self.scene.setup.format.rate;
        let rate = self.source.playback.queue.spec.map_or(output_rate, |spec| spec.format.rate);
        let bus = self.scene.bus_now(self.source.params.bus);
        let pitch = f64::from(pitch) * f64::from(bus.total_pitch);
        let step = pitch * doppler * f64::from(rate) / f64::from(output_rate);
        (step * (1u64 << FRAC_BITS) as f64 + 0.5) as u64
    }

    /// The loudness of a voice that has a [ceiling](Self::loudness_ceiling).
    pub fn loudness(&self) -> f32 {
        let placement = Placement::of(self);
        let moves = self.step(self.source.params.pitch, placement.doppler) > 0;
        if moves { self.loudness_at(&placement) } else { 0.0 }
    }

    /// The most that the loudness can be until the listener has gone the share `approach` of the
    /// source's distance, and that way.
    pub fn loudness_ceiling(&self, approach: f64) -> Option<(f32, f64)> {
        const ROUNDING: f32 = 1.001;
        // A source's own bus takes its attenuation from each placement.
        if self.source.fades.is_some() || self.is_tweened() || self.source.params.bus.is_of_source()
        {
            return None;
        }
        let (nearest, range) = Placement::of(self).loudest_nearby(approach)?;
        Some((self.loudness_at(&nearest) * ROUNDING, range))
    }

    #[inline(never)]
    fn loudness_at(&self, placement: &Placement) -> f32 {
        Levels::of(self, placement, (self.source.params.gain, 1.0)).heard
    }
}

impl Voice {
    /// Brings the voice in line with its view. With nothing changed this has no effect, so the
    /// sound does not depend on how often it is called.
    #[inline]
    pub(super) fn update_targets(
        &mut self,
        view: &VoiceView,
        dsp: Option<&mut VoiceDsp>,
        isa: Isa,
    ) {
        self.update_targets_at(view, dsp, 0, isa);
    }

    /// The same, `at` frames into a block.
    #[inline]
    pub(super) fn update_targets_at(
        &mut self,
        view: &VoiceView,
        dsp: Option<&mut VoiceDsp>,
        at: usize,
        isa: Isa,
    ) {
        let fades = dsp.as_ref().filter(|_| view.source.fades.is_some());
        let fade_left = fades.and_then(|dsp| dsp.tweens.frames_left());
        match view.is_tweened() || (fade_left.is_some() && view.scene.has_moving_tween()) {
            true => self.update_tweened_targets(view, dsp, fade_left, at as u64, isa),
            false => self.set_targets(view, dsp, next_step(fade_left), isa),
        }
    }

    /// The same for a view with no tweens, with the next update due after `fade_step`.
    pub(super) fn set_targets(
        &mut self,
        view: &VoiceView,
        dsp: Option<&mut VoiceDsp>,
        fade_step: Option<NonZeroU32>,
        isa: Isa,
    ) {
        let (params, setup) = (&view.source.params, &view.scene.setup);
        let placement = Placement::of(view);
        let tweens = dsp.as_ref().filter(|_| view.source.fades.is_some()).map(|dsp| dsp.tweens);
        let value =
            |faded, later, or| tweens.as_ref().and_then(|it| it.value(faded, later)).unwrap_or(or);
        self.fade_step = fade_step;
        (self.priority, self.resampler) = (params.priority, params.resampler);
        let ahead = self.fade_step.map_or(0, NonZeroU32::get);

        let pitch = value(Faded::Pitch, ahead / 2, params.pitch);
        let step = view.step(pitch, placement.doppler);
        // A virtual voice has no Doppler shift, so that it need not follow the listener.
        let is_shifted = !self.is_virtual || setup.version_1;
        self.cursor.step =
            (if is_shifted { step } else { view.step(pitch, 1.0) }).clamp(1, MAX_STEP);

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
        let levels = Levels::of(view, &placement, gains(ahead));
        self.loudness = levels.heard;
        let levels = if self.is_virtual { &Levels::SILENT } else { &levels };
        let frames = self.fade_step.map_or(RAMP as u32, NonZeroU32::get);
        timing.ramp_to(strips, view, &placement, levels, frames, isa);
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
        if levels.direct.gain == 0.0 && levels.loudness() == 0.0 {
            if self.audibility == Audibility::Audible {
                let ramps = strips.iter_mut().flat_map(ChannelStrip::ramps);
                ramps.for_each(|ramp| ramp.retarget(self.remaining, 0.0, frames));
                self.remaining = frames;
                self.audibility = Audibility::fading_for(frames + self.tail);
            }
            return;
        }
        if view.is_bare() {
            let [left, right] = placement.stereo_gains();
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
        let field = match view.dsp_layout.decoding.order() {
            0 => None,
            order => Some(&placement.field_transform(order)),
        };
        let stale = self.audibility == Audibility::Silent;
        let update =
            StripUpdate { view, placement, field, levels, stale, remaining: self.remaining, isa };
        // One ramp cannot restart alone, and none may restart for nothing.
        let mut restarted = false;
        for index in 0..strips.len() {
            let targets = update.apply(&mut strips[index], index);
            if !restarted {
                targets.each(&mut strips[index], |ramp, to| restarted |= ramp.target != to);
                let earlier = strips[..index].iter_mut().filter(|_| restarted);
                let ramps = earlier.flat_map(ChannelStrip::ramps);
                ramps.for_each(|ramp| ramp.retarget(self.remaining, ramp.target, frames));
            }
            if restarted {
                targets
                    .each(&mut strips[index], |ramp, to| ramp.retarget(self.remaining, to, frames));
            }
        }
        if restarted {
            self.remaining = frames;
        }
    }
}

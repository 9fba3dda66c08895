//! Turns a voice's placement into its speed, gains, filters and HRTF direction.

use aloud_dsp::{FRAC_BITS, Isa, MAX_STEP, Ramp, ShelfFilter};

use super::{
    CHANNELS, RAMP, VoiceDsp,
    channel_strip::{ChannelStrip, SpeakerRamps, redirect},
    placement::Placement,
    speakers::{Gains, pan, pan_stereo},
    voice::{ALWAYS, Onset, Voice, VoiceView, strips},
};
use crate::{Filter, Layout, limits::MAX_SENDS, model::source::Faded};

/// A speaker's gain that is only rounding would make faint samples denormal.
#[inline]
fn significant(gain: f32) -> f32 {
    if gain < 1e-8 { 0.0 } else { gain }
}

/// The direct path and the sends of a voice, each as the filter that it amounts to.
struct Paths {
    direct: Filter,
    sends: [Filter; MAX_SENDS],
}

const SILENT: Filter = Filter::NONE.with_gain(0.0);

impl Paths {
    #[inline(always)]
    fn of(view: &VoiceView, placement: &Placement, (gain, fade): (f32, f32)) -> Self {
        let mut sends = [SILENT; MAX_SENDS];
        if let Some(extras) = &view.source.params.extras {
            for (index, (path, send)) in sends.iter_mut().zip(extras.sends).enumerate() {
                if let (Some(send), Some((slot, _))) = (send, view.room(index)) {
                    *path = placement.send(gain, fade, slot, send.filter);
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
        mut dsp: Option<&mut VoiceDsp>,
        isa: Isa,
    ) {
        let (params, format) = (&view.source.params, view.scene.setup.format);
        let placement = Placement::of(params, view.source.layout(), view.context);
        let tweens = dsp.as_ref().filter(|_| view.source.fades.is_some()).map(|dsp| dsp.tweens);
        let value =
            |faded, later, or| tweens.as_ref().and_then(|it| it.value(faded, later)).unwrap_or(or);
        self.stride = tweens.as_ref().map_or(0, |tweens| tweens.stride());
        (self.priority, self.resampler) = (params.priority, params.resampler);
        self.calm_until = i64::MIN;

        let rate = view.source.playback.queue.spec.map_or(format.rate, |spec| spec.format.rate);
        let pitch = f64::from(value(Faded::Pitch, self.stride / 2, params.pitch));
        let step = pitch * placement.doppler * f64::from(rate) / f64::from(format.rate);
        self.cursor.step = ((step * (1u64 << FRAC_BITS) as f64 + 0.5) as u64).clamp(1, MAX_STEP);

        let gains = |later| (value(Faded::Gain, later, params.gain), value(Faded::Out, later, 1.0));
        let ring = dsp.as_ref().map_or(0, |dsp| dsp.ring);
        let strips = strips(&mut self.strip, dsp.take());
        let mut ramp = Ramping { remaining: self.remaining, audible_for: self.audible_for, ring };
        if self.onset != Onset::Running {
            strips
                .iter_mut()
                .flat_map(|it| it.ramps(CHANNELS))
                .for_each(|it| *it = Default::default());
            (ramp.remaining, ramp.audible_for) = (0, 0);
            if self.onset == Onset::Attack && !self.is_virtual {
                ramp.towards(
                    strips,
                    view,
                    &placement,
                    &Paths::of(view, &placement, gains(0)),
                    0,
                    isa,
                );
            }
        }
        let mut paths = Paths::of(view, &placement, gains(self.stride));
        self.loudness = paths.loudness();
        if self.is_virtual {
            paths = Paths { direct: SILENT, sends: [SILENT; MAX_SENDS] };
        }
        let frames = if self.stride > 0 { self.stride } else { RAMP as u32 };
        ramp.towards(strips, view, &placement, &paths, frames, isa);
        (self.remaining, self.audible_for) = (ramp.remaining, ramp.audible_for);
    }
}

/// The timing that all of a voice's gain ramps share.
struct Ramping {
    remaining: u32,
    audible_for: u32,
    ring: u32,
}

impl Ramping {
    #[inline(always)]
    fn towards(
        &mut self,
        strips: &mut [ChannelStrip],
        view: &VoiceView,
        placement: &Placement,
        paths: &Paths,
        frames: u32,
        isa: Isa,
    ) {
        if paths.loudness() == 0.0 {
            if self.audible_for == ALWAYS {
                let ramps = strips.iter_mut().flat_map(|strip| strip.ramps(view.speakers));
                ramps.for_each(|ramp| redirect(ramp, self.remaining, 0.0, frames));
                (self.remaining, self.audible_for) = (frames, frames + self.ring);
            }
            return;
        }
        match strips {
            [ChannelStrip { gains: SpeakerRamps::Pair(ramps), chain: None }]
                if view.speakers == 2 =>
            {
                let [left, right] = pan_stereo(placement.aim(Layout::Mono, 0).0);
                let gain = paths.direct.gain;
                let targets = [significant(left * gain), significant(right * gain)];
                if [ramps[0].target, ramps[1].target] != targets {
                    redirect(&mut ramps[0], self.remaining, targets[0], frames);
                    redirect(&mut ramps[1], self.remaining, targets[1], frames);
                    self.remaining = frames;
                }
            }
            _ => self.update_strips(strips, view, placement, paths, frames, isa),
        }
        self.audible_for = ALWAYS;
    }

    #[inline(never)]
    fn update_strips(
        &mut self,
        strips: &mut [ChannelStrip],
        view: &VoiceView,
        placement: &Placement,
        paths: &Paths,
        frames: u32,
        isa: Isa,
    ) {
        // Whatever an unmixed voice's filters remember is from long ago.
        let stale = self.audible_for == 0;
        // One ramp cannot restart alone, and none may restart for nothing.
        let mut targets = [Targets::default(); CHANNELS];
        let mut changed = false;
        for (index, (strip, targets)) in strips.iter_mut().zip(&mut targets).enumerate() {
            *targets = strip.aim(index, view, placement, paths, stale, isa);
            strip
                .each_ramp(view.speakers, targets, |ramp, target| changed |= ramp.target != target);
        }
        if changed {
            for (strip, targets) in strips.iter_mut().zip(&targets) {
                strip.each_ramp(view.speakers, targets, |ramp, target| {
                    redirect(ramp, self.remaining, target, frames);
                });
            }
            self.remaining = frames;
        }
    }
}

/// The gains that a strip is to reach.
#[derive(Clone, Copy, Default)]
struct Targets {
    speakers: Gains,
    sends: [[f32; 2]; MAX_SENDS],
}

impl ChannelStrip {
    /// Sets the filters and the HRTF direction, which fade by themselves, and returns the gains.
    #[inline]
    fn aim(
        &mut self,
        index: usize,
        view: &VoiceView,
        placement: &Placement,
        paths: &Paths,
        stale: bool,
        isa: Isa,
    ) -> Targets {
        let format = view.scene.setup.format;
        let (aim, share) = placement.aim(view.source.layout(), index);
        let panned = || pan(format.layout, aim).map(|gain| gain * share * paths.direct.gain);
        let mut targets = Targets::default();
        let Some(chain) = &mut self.chain else {
            return Targets { speakers: panned(), ..targets };
        };
        let tune = |filter: &mut ShelfFilter, path: Filter| match stale {
            true => filter.reset(format.rate, path.gain_lf, path.gain_hf),
            false => filter.set(format.rate, path.gain_lf, path.gain_hf),
        };
        if let Some(filter) = &mut chain.filter {
            tune(filter, paths.direct);
        }
        for send in &mut chain.sends {
            tune(&mut send.filter, paths.sends[send.index]);
            let gain = paths.sends[send.index].gain;
            targets.sends[send.index] = pan_stereo(aim).map(|side| side * share * gain);
        }
        match (&mut chain.hrtf, &view.scene.hrtf) {
            (Some(hrtf), Some(table)) => {
                let direction = aim.direction();
                targets.speakers[0] = direction.map_or(0.0, |_| paths.direct.gain);
                match stale {
                    true => hrtf.reset(isa, table, direction.unwrap_or_default()),
                    false => hrtf.aim(isa, table, direction.unwrap_or_default()),
                }
            }
            _ => targets.speakers = panned(),
        }
        targets
    }

    #[inline]
    fn each_ramp(&mut self, speakers: usize, to: &Targets, mut visit: impl FnMut(&mut Ramp, f32)) {
        let mut visit = |(ramp, &gain)| visit(ramp, significant(gain));
        self.gains.first(speakers).iter_mut().zip(&to.speakers).for_each(&mut visit);
        for send in self.chain.iter_mut().flat_map(|chain| &mut chain.sends) {
            send.gains.iter_mut().zip(&to.sends[send.index]).for_each(&mut visit);
        }
    }
}

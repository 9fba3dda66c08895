//! Works out the gains of a channel strip that is more than two gains, and sets its filters.

use aloud_dsp::{Isa, Ramp, ShelfFilter};

use super::{
    channel_strip::{ChannelStrip, SEND_CHANNELS, SendStrip},
    panning::{Gains, PanPosition, encode, only, pan},
    placement::{FieldTransform, Placement},
    targets::{Levels, SendForm, significant},
    version_1,
    voice::VoiceView,
};
use crate::{Filter, Layout, limits::MAX_SENDS};

/// The gains that a strip is to reach.
pub(super) struct Targets {
    direct: Gains,
    sends: [[f32; SEND_CHANNELS]; MAX_SENDS],
}

/// All that the strips of one voice are updated from.
pub(super) struct StripUpdate<'a> {
    pub view: &'a VoiceView<'a>,
    pub placement: &'a Placement<'a>,
    /// Only for a source that is a field.
    pub field: Option<&'a FieldTransform>,
    pub levels: &'a Levels,
    /// Whether the voice was silent, so that what its filters remember is from long ago.
    pub stale: bool,
    /// Frames left of the gain ramps.
    pub remaining: u32,
    pub isa: Isa,
}

impl StripUpdate<'_> {
    /// Sets the filters and the HRTF direction, which fade by themselves, and returns the gains.
    #[inline(always)]
    pub fn apply(&self, strip: &mut ChannelStrip, index: usize) -> Targets {
        let (view, levels) = (self.view, self.levels);
        let (format, decoding) = (view.source.format(), view.dsp_layout.decoding);
        // Whether the strip is one of several channels that stay put around the listener.
        let mut is_bed = false;
        let (direct, send, share) = match self.field {
            Some(transform) => {
                let field = transform.of_strip(format, decoding, index);
                let direct = match view.dsp_layout.target_format.ambisonic_order() {
                    Some(_) => field,
                    None => view.scene.plan.decoder.decode(decoding.order(), &field),
                };
                (direct, first_order(field), 1.0)
            }
            None => {
                let (position, share) = self.placement.pan_position(format.layout, index);
                is_bed = format.channels() > 1 && !matches!(position, PanPosition::Point(_));
                let sends = strip.chain.as_ref().map_or(&[][..], |chain| &chain.sends);
                let hears_direction =
                    |send: &SendStrip| levels.send_forms[send.index] == SendForm::Field;
                let send = match position {
                    _ if sends.is_empty() => [0.0; _],
                    // W is 1 for a point anywhere.
                    PanPosition::Point(_) if !sends.iter().any(hears_direction) => [1.0; _],
                    _ => self.send_gains(position),
                };
                (self.direct_gains(strip, position), send, share)
            }
        };
        let direct = std::array::from_fn(|channel| direct[channel] * share * levels.direct.gain);
        let mut sends = [[0.0; SEND_CHANNELS]; MAX_SENDS];
        let was_silent = strip.is_direct_silent(self.remaining);
        if let Some(chain) = &mut strip.chain {
            if let Some(shifter) = chain.phase_shifter.as_mut().filter(|_| self.stale) {
                shifter.reset();
            }
            if let Some(filter) = &mut chain.filter {
                // It does not run while its path is silent.
                let has_paused = was_silent && !chain.filters_silence;
                if !has_paused || levels.direct.gain > 0.0 {
                    self.set_filter(filter, levels.direct, self.stale || has_paused);
                }
            }
            for strip in &mut chain.sends {
                let level = levels.sends[strip.index];
                self.set_filter(&mut strip.filter, level, self.stale);
                let send = match levels.send_forms[strip.index] {
                    SendForm::Field => send,
                    SendForm::MidSide if is_bed => mid_and_side(send),
                    SendForm::MidSide | SendForm::Omni => [send[0], 0.0, 0.0, 0.0],
                };
                sends[strip.index] = std::array::from_fn(|acn| send[acn] * share * level.gain);
            }
        }
        Targets { direct, sends }
    }

    #[inline(always)]
    fn direct_gains(&self, strip: &mut ChannelStrip, position: PanPosition) -> Gains {
        let hrtf = strip.chain.as_mut().and_then(|chain| chain.hrtf.as_mut());
        let Some((hrtf, table)) = hrtf.zip(self.view.scene.hrtf.as_ref()) else {
            return pan(self.view.dsp_layout.target_format, position);
        };
        let incidence = position.incidence();
        match self.stale {
            true => hrtf.reset(self.isa, table, incidence.unwrap_or_default()),
            false => hrtf.set_direction(self.isa, table, incidence.unwrap_or_default()),
        }
        only(0, incidence.map_or(0.0, |_| 1.0))
    }

    #[inline(always)]
    fn send_gains(&self, position: PanPosition) -> [f32; SEND_CHANNELS] {
        let setup = &self.view.scene.setup;
        let for_stereo =
            setup.format.layout == Layout::Stereo && setup.hrtf.is_none() && !setup.uhj;
        match setup.version_1 {
            true => version_1::send_gains(position),
            false => first_order(encode(position, for_stereo)),
        }
    }

    fn set_filter(&self, filter: &mut ShelfFilter, level: Filter, is_stale: bool) {
        let rate = self.view.scene.setup.format.rate;
        match is_stale {
            true => filter.reset(rate, level.gain_lf, level.gain_hf),
            false => filter.set(rate, level.gain_lf, level.gain_hf),
        }
    }
}

#[inline(always)]
fn first_order([w, y, z, x, ..]: Gains) -> [f32; SEND_CHANNELS] {
    [w, y, z, x]
}

/// Each channel keeps its power, and two at opposite sides that are alike add up to that of one.
/// So a sound in the middle of a stereo buffer is no wetter than in a mono one.
#[inline(always)]
fn mid_and_side([w, y, ..]: [f32; SEND_CHANNELS]) -> [f32; SEND_CHANNELS] {
    let side = y * (0.5 * 3.0_f32.sqrt());
    [(w * w - side * side).max(0.0).sqrt(), side, 0.0, 0.0]
}

impl Targets {
    /// Visits each ramp of `strip` with its target.
    #[inline(always)]
    pub fn each(&self, strip: &mut ChannelStrip, mut visit: impl FnMut(&mut Ramp, f32)) {
        let mut visit = |(ramp, &gain)| visit(ramp, significant(gain));
        strip.gains.iter_mut().zip(&self.direct).for_each(&mut visit);
        for send in strip.chain.iter_mut().flat_map(|chain| &mut chain.sends) {
            send.gains.iter_mut().zip(&self.sends[send.index]).for_each(&mut visit);
        }
    }
}

//! What the listener hears of a source from where they are: gain, direction, filtering and pitch.

mod channels;
mod field;
mod listeners;

pub(super) use field::FieldTransform;
use listeners::Hearing;

use super::voice::VoiceView;
use crate::{
    DistanceModel, Filter, Layout,
    limits::MAX_GAIN,
    model::context::{Head, Listener, Slot},
    model::distance::Curve,
    model::source::{Params, Spatialize},
    model::vector::Vector,
    render::scene::SceneContext,
    snapshot::Setup,
};

/// The high-frequency gain of a metre of air at absorption factor 1: -0.05 dB.
const AIR_GAIN_HF: f64 = 0.994_26;
/// In metres a second.
const SPEED_OF_SOUND: f64 = 343.3;
/// A gain below this, 100 dB down, is silence.
const INAUDIBLE: f64 = 1e-5;

/// A source's place relative to the listener.
pub(super) struct Placement<'a> {
    params: &'a Params,
    context: &'a SceneContext,
    setup: &'a Setup,
    /// Absent for a source that is not placed in 3D.
    curve: Option<Curve<'a>>,
    distance: f64,
    /// A unit vector in the listener's axes, or zeros.
    direction: [f32; 3],
    /// From 0 within the inner cone to 1 beyond the outer.
    off_axis: f64,
    /// The factor on the pitch.
    pub doppler: f64,
    hearing: Hearing,
}

impl<'a> Placement<'a> {
    #[inline(always)]
    pub fn of(view: &VoiceView<'a>) -> Self {
        let (params, context, setup) = (&view.source.params, view.context, &view.scene.setup);
        let (distance, direction, off_axis, doppler) = (0.0, [0.0; 3], 0.0, 1.0);
        let hearing = Hearing::of(&context.snapshot.listener);
        let unplaced = Self {
            params,
            context,
            setup,
            curve: None,
            distance,
            direction,
            off_axis,
            doppler,
            hearing,
        };
        let placed = match params.spatialize {
            Spatialize::Auto => {
                view.source.format().layout == Layout::Mono && !params.extras().balance_enabled
            }
            choice => choice == Spatialize::Always,
        };
        if !placed || params.extras().pan.is_some() {
            return unplaced;
        }
        let acoustics = &*context.snapshot.acoustics;
        let (model, table) = match &params.extras().table {
            Some(own) => (DistanceModel::Table, Some(own)),
            None if acoustics.source_distance_models => {
                (params.distance_model, acoustics.table.as_ref())
            }
            None => (acoustics.distance_model, acoustics.table.as_ref()),
        };
        let (reference, max) = (params.reference_distance.into(), params.max_distance.into());
        let placed = Self { curve: Some(Curve { model, table, reference, max }), ..unplaced };
        if placed.has_several_listeners() {
            return placed.blended(view.source.format().layout);
        }
        placed.heard_by(&context.snapshot.listener, &context.head)
    }

    /// The same source from where one listener is.
    #[inline(always)]
    fn heard_by(&self, listener: &Listener, head: &Head) -> Self {
        let (params, acoustics) = (self.params, &*self.context.snapshot.acoustics);
        let hearing = Hearing::of(listener);
        // The work is done in the source's own axes: turning first would round whole distances.
        let mut offset = Vector::from(params.position);
        let (mut source_velocity, mut listener_velocity) =
            (Vector::from(params.velocity), Vector::from(listener.velocity));
        if params.relative {
            listener_velocity = head.sees(listener_velocity);
            source_velocity = source_velocity + listener_velocity;
        } else {
            offset = offset - listener.position.into();
        }
        let distance = offset.length();
        if distance == 0.0 {
            return Self {
                distance,
                direction: [0.0; 3],
                off_axis: 0.0,
                doppler: 1.0,
                hearing,
                ..*self
            };
        }
        let towards = offset * distance.recip();
        let speed = f64::from(acoustics.speed_of_sound) * f64::from(acoustics.doppler_velocity);
        let factor = f64::from(acoustics.doppler_factor * params.extras().doppler_factor);
        let receding = |velocity: Vector| factor * velocity.dot(towards);
        Self {
            distance,
            direction: (if params.relative { towards } else { head.sees(towards) }).into(),
            off_axis: off_axis_share(params, towards),
            doppler: doppler_shift(speed, receding(listener_velocity), receding(source_velocity)),
            hearing,
            ..*self
        }
    }

    /// The loudest that the source can be placed until the listener has gone the share `approach` of
    /// its distance, and that way. There is none if it might get louder with distance.
    pub fn loudest_nearby(&self, approach: f64) -> Option<(Self, f64)> {
        let Some(curve) = self.curve.filter(|_| !self.params.relative) else {
            return Some((Self { ..*self }, f64::INFINITY));
        };
        let (range, distance) = (self.distance * approach, self.distance * (1.0 - approach));
        (curve.falls_beyond(distance) && !self.has_several_listeners())
            .then_some((Self { distance, off_axis: 0.0, ..*self }, range))
    }

    /// The direct path of a source with gain `gain`, scaled by `fade` after all limits.
    #[inline(always)]
    pub fn direct(&self, gain: f32, fade: f32) -> Filter {
        let extras = self.params.extras();
        let gain = f64::from(gain) * self.attenuation(self.params.rolloff_factor) * self.cone();
        let gain_hf = match self.params.extras {
            None => 1.0,
            Some(_) => {
                self.air(AIR_GAIN_HF)
                    * if extras.auto_direct_hf { self.cone_gain_hf() } else { 1.0 }
            }
        };
        self.limit(self.params.direct_filter, gain, gain_hf, fade)
    }

    /// The factor of that path's gain that is due to distance and cone. It is never 0.
    pub fn direct_attenuation(&self, gain: f32) -> f32 {
        let (gain, factor) =
            (f64::from(gain), self.attenuation(self.params.rolloff_factor) * self.cone());
        let clamped = self.clamp_gain(gain);
        let factor = if clamped > 0.0 { self.clamp_gain(gain * factor) / clamped } else { factor };
        factor.clamp(INAUDIBLE, MAX_GAIN.into()) as f32
    }

    /// The path to `slot`, likewise.
    pub fn send(&self, gain: f32, fade: f32, slot: &Slot, filter: Filter) -> Filter {
        let extras = self.params.extras();
        let reverb = slot.effect.as_ref().and_then(|effect| effect.room());
        let rolloff = extras.room_rolloff_factor + reverb.as_ref().map_or(0.0, |it| it.rolloff);
        let mut gain = f64::from(gain) * self.attenuation(rolloff);
        let mut gain_hf = 1.0;
        if extras.auto_send_gain {
            gain *= self.cone();
        }
        if extras.auto_send_hf {
            gain_hf *= self.cone_gain_hf();
        }
        let mut decay = 1.0;
        if let Some(reverb) = reverb.filter(|_| slot.auto_send) {
            if extras.auto_send_gain || self.setup.version_1 {
                gain_hf *= self.air(reverb.air_absorption_hf.into());
            }
            if extras.auto_send_gain {
                // The reverb has decayed for as long as the sound took to arrive.
                let direct = self.attenuation(self.params.rolloff_factor).min(1.0);
                let decays = self.metres() / (SPEED_OF_SOUND * f64::from(reverb.decay_time));
                decay = direct + (1.0 - direct) * self.power(0.001, decays);
            }
        }
        self.limit(filter, gain, gain_hf, fade * decay as f32 * self.hearing.send_gain(slot))
    }

    /// Holds `gain` within the source's gain limits. The maximum wins if they cross.
    #[inline]
    fn clamp_gain(&self, gain: f64) -> f64 {
        gain.max(self.params.min_gain.into()).min(self.params.max_gain.into())
    }

    /// Applies the source's gain limits, then the filter, the listener's gain and the fade.
    #[inline]
    fn limit(&self, filter: Filter, gain: f64, gain_hf: f64, fade: f32) -> Filter {
        let gain = self.clamp_gain(gain) * f64::from(filter.gain) * f64::from(self.hearing.gain);
        let gain = gain.min(MAX_GAIN.into()) * f64::from(fade);
        Filter {
            gain: if gain < INAUDIBLE { 0.0 } else { gain as f32 },
            gain_hf: filter.gain_hf * gain_hf as f32,
            ..filter
        }
    }

    #[inline(always)]
    fn attenuation(&self, rolloff: f32) -> f64 {
        let Some(curve) = &self.curve else { return 1.0 };
        curve.gain(self.distance, rolloff.into())
    }

    #[inline]
    fn cone(&self) -> f64 {
        1.0 + self.off_axis * (f64::from(self.params.cone_outer_gain) - 1.0)
    }

    fn cone_gain_hf(&self) -> f64 {
        1.0 + self.off_axis * (f64::from(self.params.extras().cone_outer_gain_hf) - 1.0)
    }

    /// The air between the reference distance and the listener.
    fn metres(&self) -> f64 {
        let units = (self.distance - f64::from(self.params.reference_distance)).max(0.0);
        let scale = self.hearing.metres_per_unit;
        units * f64::from(self.params.rolloff_factor) * f64::from(scale)
    }

    fn air(&self, gain_per_metre: f64) -> f64 {
        match self.params.extras().air_absorption {
            0.0 => 1.0,
            factor => self.power(gain_per_metre, self.metres() * f64::from(factor)),
        }
    }

    /// For a positive `base`. A gain needs only single precision, which takes a third of the time.
    #[inline]
    fn power(&self, base: f64, exponent: f64) -> f64 {
        match self.setup.version_1 {
            true => libm::pow(base, exponent),
            false => libm::expf((f64::from(libm::logf(base as f32)) * exponent) as f32).into(),
        }
    }
}

#[inline]
fn off_axis_share(params: &Params, towards: Vector) -> f64 {
    let (inner, outer) = (f64::from(params.cone_inner_angle), f64::from(params.cone_outer_angle));
    if inner >= 360.0 {
        return 0.0;
    }
    let Some(axis) = Vector::from(params.direction).unit() else { return 0.0 };
    // Rounding can take the cosine past 1, where it has no angle.
    let width = 2.0 * libm::acos((-axis.dot(towards)).clamp(-1.0, 1.0)).to_degrees();
    match width {
        _ if width >= outer => 1.0,
        _ if width <= inner => 0.0,
        _ => (width - inner) / (outer - inner),
    }
}

/// Both speeds are along the line from the listener to the source.
#[inline]
fn doppler_shift(sound: f64, listener: f64, source: f64) -> f64 {
    match (sound + listener, sound + source) {
        _ if listener == source || sound == 0.0 => 1.0,
        (heard, _) if heard <= 0.0 => 0.0,
        (_, sent) if sent <= 0.0 => f32::MAX.into(),
        (heard, sent) => heard / sent,
    }
}

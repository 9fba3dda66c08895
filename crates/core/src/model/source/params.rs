//! A source's properties: everything that can be set without regard to its play state.

use std::{f32::consts::FRAC_PI_6, sync::Arc};

use aloud_dsp::Resampler;

use crate::{
    AttenuationTable, DistanceModel, Filter, Result, SlotId, limits::MAX_SENDS, model::range::Range,
};

/// Whether a source is placed in 3D.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Spatialize {
    /// Mono is placed, and sound of more channels is not.
    #[default]
    Auto,
    /// All channels sound from the source's position.
    Always,
    /// Position, distance, cone and Doppler shift have no effect.
    Never,
}

/// How a source's channels reach the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Routing {
    /// Each channel sounds from its direction, through HRTF if that is on.
    #[default]
    Virtual,
    /// HRTF is bypassed, as suits music and interface sounds. Each channel goes to the speaker of
    /// its name, or is panned if there is none. Mono is panned as on speakers.
    Direct,
    /// As [`Direct`](Self::Direct), but a channel with no speaker of its name is dropped.
    DirectOnly,
}

/// What a playing source does when its queue runs dry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Underrun {
    /// It stops, as in OpenAL.
    #[default]
    Stop,
    /// It stays playing, silent, and goes on from the same frame when more is queued.
    Wait,
}

/// One of a source's paths to an effect slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AuxSend {
    /// Where it leads.
    pub slot: SlotId,
    /// What it passes through.
    pub filter: Filter,
}

/// A source's properties. The `aloud` crate's `Source` documents each.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs)]
pub struct Params {
    pub position: [f32; 3],
    pub velocity: [f32; 3],
    pub direction: [f32; 3],
    pub gain: f32,
    pub pitch: f32,
    pub min_gain: f32,
    pub max_gain: f32,
    pub reference_distance: f32,
    pub max_distance: f32,
    pub rolloff_factor: f32,
    pub cone_inner_angle: f32,
    pub cone_outer_angle: f32,
    pub cone_outer_gain: f32,
    pub priority: i32,
    pub relative: bool,
    pub looping: bool,
    pub resampler: Resampler,
    pub spatialize: Spatialize,
    pub routing: Routing,
    pub underrun: Underrun,
    pub distance_model: DistanceModel,
    /// Whether gain and pitch were set since their last fade began, which ends that fade.
    pub overridden: [bool; 2],
    #[doc(hidden)]
    pub extras: Option<Arc<Extras>>,
}

/// The properties that most sources leave alone, kept apart so that those sources stay small.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs)]
pub struct Extras {
    pub stereo_angles: [f32; 2],
    pub pan: Option<f32>,
    pub table: Option<AttenuationTable>,
    pub direct_filter: Filter,
    pub sends: [Option<AuxSend>; MAX_SENDS],
    pub doppler_factor: f32,
    pub air_absorption: f32,
    pub room_rolloff_factor: f32,
    pub cone_outer_gain_hf: f32,
    pub auto_direct_hf: bool,
    pub auto_send_gain: bool,
    pub auto_send_hf: bool,
}

static NO_EXTRAS: Extras = Extras {
    stereo_angles: [FRAC_PI_6, -FRAC_PI_6],
    pan: None,
    table: None,
    direct_filter: Filter::NONE,
    sends: [None; MAX_SENDS],
    doppler_factor: 1.0,
    air_absorption: 0.0,
    room_rolloff_factor: 0.0,
    cone_outer_gain_hf: 1.0,
    auto_direct_hf: true,
    auto_send_gain: true,
    auto_send_hf: true,
};

/// A change to [`Params`] or [`Extras`]. It owns nothing, which keeps it in a setter's registers.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each sets the field of its name")]
pub enum SourceSetting {
    Position([f32; 3]),
    Velocity([f32; 3]),
    Direction([f32; 3]),
    Gain(f32),
    Pitch(f32),
    MinGain(f32),
    MaxGain(f32),
    ReferenceDistance(f32),
    MaxDistance(f32),
    RolloffFactor(f32),
    ConeInnerAngle(f32),
    ConeOuterAngle(f32),
    ConeOuterGain(f32),
    Priority(i32),
    Relative(bool),
    Looping(bool),
    Resampler(Resampler),
    Spatialize(Spatialize),
    Routing(Routing),
    Underrun(Underrun),
    DistanceModel(DistanceModel),
    StereoAngles([f32; 2]),
    Pan(Option<f32>),
    DirectFilter(Filter),
    Send(usize, Option<AuxSend>),
    DopplerFactor(f32),
    AirAbsorption(f32),
    RoomRolloffFactor(f32),
    ConeOuterGainHf(f32),
    AutoDirectHf(bool),
    AutoSendGain(bool),
    AutoSendHf(bool),
}

impl Default for Params {
    fn default() -> Self {
        Self {
            position: [0.0; 3],
            velocity: [0.0; 3],
            direction: [0.0; 3],
            gain: 1.0,
            pitch: 1.0,
            min_gain: 0.0,
            max_gain: 1.0,
            reference_distance: 1.0,
            max_distance: f32::MAX,
            rolloff_factor: 1.0,
            cone_inner_angle: 360.0,
            cone_outer_angle: 360.0,
            cone_outer_gain: 0.0,
            priority: 0,
            relative: false,
            looping: false,
            resampler: Resampler::default(),
            spatialize: Spatialize::default(),
            routing: Routing::default(),
            underrun: Underrun::default(),
            distance_model: DistanceModel::default(),
            overridden: [false; 2],
            extras: None,
        }
    }
}

impl Params {
    /// The rarer properties.
    #[inline]
    pub fn extras(&self) -> &Extras {
        self.extras.as_deref().unwrap_or(&NO_EXTRAS)
    }

    fn edit(&mut self) -> &mut Extras {
        Arc::make_mut(self.extras.get_or_insert_with(|| Arc::new(NO_EXTRAS.clone())))
    }

    #[doc(hidden)]
    pub fn set_table(&mut self, table: Option<AttenuationTable>) {
        self.edit().table = table;
    }

    /// Checks a value's range and stores it. Inlined so that a caller's constant picks the arm.
    #[inline(always)]
    pub fn apply(&mut self, setting: SourceSetting) -> Result<()> {
        use SourceSetting::*;
        let amount = |what, value| Range::NOT_NEGATIVE.check(what, value);
        match setting {
            Position(at) => {
                self.position = Range::FINITE.check_all("a part of the position", at)?
            }
            Velocity(speed) => {
                self.velocity = Range::FINITE.check_all("a part of the velocity", speed)?
            }
            Direction(axis) => {
                self.direction = Range::FINITE.check_all("a part of the direction", axis)?
            }
            Gain(gain) => (self.gain, self.overridden[0]) = (amount("the gain", gain)?, true),
            Pitch(pitch) => (self.pitch, self.overridden[1]) = (amount("the pitch", pitch)?, true),
            MinGain(gain) => self.min_gain = amount("the minimum gain", gain)?,
            MaxGain(gain) => self.max_gain = amount("the maximum gain", gain)?,
            ReferenceDistance(units) => {
                self.reference_distance = amount("the reference distance", units)?;
            }
            MaxDistance(units) => {
                self.max_distance = Range::UP_TO_INFINITY.check("the maximum distance", units)?;
            }
            RolloffFactor(factor) => self.rolloff_factor = amount("the roll-off factor", factor)?,
            ConeInnerAngle(angle) => {
                self.cone_inner_angle = Range::DEGREES.check("the cone's inner angle", angle)?;
            }
            ConeOuterAngle(angle) => {
                self.cone_outer_angle = Range::DEGREES.check("the cone's outer angle", angle)?;
            }
            ConeOuterGain(gain) => {
                self.cone_outer_gain = Range::UNIT.check("the cone's outer gain", gain)?;
            }
            Priority(priority) => self.priority = priority,
            Relative(relative) => self.relative = relative,
            Looping(looping) => self.looping = looping,
            Resampler(resampler) => self.resampler = resampler,
            Spatialize(spatialize) => self.spatialize = spatialize,
            Routing(routing) => self.routing = routing,
            Underrun(underrun) => self.underrun = underrun,
            DistanceModel(model) => self.distance_model = model,
            StereoAngles(angles) => {
                self.edit().stereo_angles = Range::FINITE.check_all("a stereo angle", angles)?;
            }
            Pan(pan) => {
                let checked = pan.map(|pan| Range::SIGNED_UNIT.check("the pan", pan));
                self.edit().pan = checked.transpose()?;
            }
            DirectFilter(filter) => self.edit().direct_filter = filter.checked()?,
            Send(index, send) => {
                send.map(|send| send.filter.checked()).transpose()?;
                self.edit().sends[index] = send;
            }
            DopplerFactor(factor) => {
                self.edit().doppler_factor = Range::UNIT.check("the Doppler factor", factor)?;
            }
            AirAbsorption(factor) => {
                self.edit().air_absorption = Range::UP_TO_TEN.check("air absorption", factor)?;
            }
            RoomRolloffFactor(factor) => {
                let factor = Range::UP_TO_TEN.check("the room roll-off factor", factor)?;
                self.edit().room_rolloff_factor = factor;
            }
            ConeOuterGainHf(gain) => {
                let gain = Range::UNIT.check("the cone's outer treble gain", gain)?;
                self.edit().cone_outer_gain_hf = gain;
            }
            AutoDirectHf(enabled) => self.edit().auto_direct_hf = enabled,
            AutoSendGain(enabled) => self.edit().auto_send_gain = enabled,
            AutoSendHf(enabled) => self.edit().auto_send_hf = enabled,
        }
        Ok(())
    }
}

//! Reads the records of version 1 as those of today.
//!
//! They differ in how a source's properties are stored. The sound of that release is the business of
//! `Setup::version_1` and `ReadAhead::Version1`.

use aloud_core::raw::internal::Property;
use prost::Message;

use super::schema::{AuxSend, Item, Parameter, Properties};

#[derive(Clone, PartialEq, Message)]
pub struct Version1Properties {
    #[prost(float, repeated, tag = 1)]
    pub position: Vec<f32>,
    #[prost(float, repeated, tag = 2)]
    pub velocity: Vec<f32>,
    #[prost(float, repeated, tag = 3)]
    pub direction: Vec<f32>,
    #[prost(float, required, tag = 4)]
    pub gain: f32,
    #[prost(float, required, tag = 5)]
    pub pitch: f32,
    #[prost(float, required, tag = 6)]
    pub min_gain: f32,
    #[prost(float, required, tag = 7)]
    pub max_gain: f32,
    #[prost(float, required, tag = 8)]
    pub reference_distance: f32,
    #[prost(float, required, tag = 9)]
    pub max_distance: f32,
    #[prost(float, required, tag = 10)]
    pub rolloff_factor: f32,
    #[prost(float, required, tag = 11)]
    pub cone_inner_angle: f32,
    #[prost(float, required, tag = 12)]
    pub cone_outer_angle: f32,
    #[prost(float, required, tag = 13)]
    pub cone_outer_gain: f32,
    #[prost(sint32, tag = 14)]
    pub priority: i32,
    #[prost(bool, tag = 15)]
    pub relative: bool,
    #[prost(bool, tag = 16)]
    pub looping: bool,
    #[prost(uint32, tag = 17)]
    pub resampler: u32,
    #[prost(uint32, tag = 18)]
    pub spatialize: u32,
    #[prost(uint32, tag = 19)]
    pub routing: u32,
    #[prost(uint32, tag = 20)]
    pub underrun: u32,
    #[prost(uint32, tag = 21)]
    pub distance_model: u32,
    #[prost(message, tag = 22)]
    pub extras: Option<Version1Extras>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Version1Extras {
    #[prost(float, repeated, tag = 1)]
    pub stereo_angles: Vec<f32>,
    #[prost(float, optional, tag = 2)]
    pub pan: Option<f32>,
    #[prost(uint64, tag = 3)]
    pub table: u64,
    #[prost(float, repeated, tag = 4)]
    pub direct_filter: Vec<f32>,
    #[prost(message, repeated, tag = 5)]
    pub sends: Vec<AuxSend>,
    #[prost(float, required, tag = 6)]
    pub air_absorption: f32,
    #[prost(float, required, tag = 7)]
    pub room_rolloff_factor: f32,
    #[prost(float, required, tag = 8)]
    pub cone_outer_gain_hf: f32,
    #[prost(bool, tag = 9)]
    pub auto_direct_hf: bool,
    #[prost(bool, tag = 10)]
    pub auto_send_gain: bool,
    #[prost(bool, tag = 11)]
    pub auto_send_hf: bool,
    /// 1 if absent.
    #[prost(float, optional, tag = 12)]
    pub doppler_factor: Option<f32>,
}

pub(crate) fn upgrade(item: &mut Item) {
    if let Item::Voice(voice) = item {
        voice.properties = voice.version_1_properties.take().map(|old| properties(*old));
    }
}

fn properties(old: Version1Properties) -> Properties {
    use Property::*;
    let floats = |id: Property, floats: Vec<f32>| Parameter { id: id as i32, floats, integer: 0 };
    let float = |id, value| floats(id, vec![value]);
    let integer = |id, integer: i32| Parameter { integer, ..floats(id, Vec::new()) };
    let mut values = vec![
        floats(Position, old.position),
        floats(Velocity, old.velocity),
        floats(Direction, old.direction),
        float(Gain, old.gain),
        float(Pitch, old.pitch),
        float(MinGain, old.min_gain),
        float(MaxGain, old.max_gain),
        float(ReferenceDistance, old.reference_distance),
        float(MaxDistance, old.max_distance),
        float(RolloffFactor, old.rolloff_factor),
        float(ConeInnerAngle, old.cone_inner_angle),
        float(ConeOuterAngle, old.cone_outer_angle),
        float(ConeOuterGain, old.cone_outer_gain),
        integer(Priority, old.priority),
        integer(Relative, old.relative.into()),
        integer(Looping, old.looping.into()),
        integer(Resampler, old.resampler as i32),
        integer(Spatialize, old.spatialize as i32),
        integer(Routing, old.routing as i32),
        integer(Underrun, old.underrun as i32),
        integer(DistanceModel, old.distance_model as i32),
    ];
    let Some(old) = old.extras else { return Properties { values, ..Properties::default() } };
    values.extend([
        floats(StereoAngles, old.stereo_angles),
        floats(DirectFilter, old.direct_filter),
        float(AirAbsorption, old.air_absorption),
        float(RoomRolloffFactor, old.room_rolloff_factor),
        float(ConeOuterGainHf, old.cone_outer_gain_hf),
        integer(AutoDirectHf, old.auto_direct_hf.into()),
        integer(AutoSendGain, old.auto_send_gain.into()),
        integer(AutoSendHf, old.auto_send_hf.into()),
    ]);
    values.extend(old.pan.map(|pan| float(Pan, pan)));
    values.extend(old.doppler_factor.map(|factor| float(DopplerFactor, factor)));
    Properties { values, sends: old.sends, table: old.table, bus: 0 }
}

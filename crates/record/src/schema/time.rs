//! The messages for tweens, cues and clocks.

use prost::Message;

use super::{Parameter, Time};

#[derive(Clone, PartialEq, Message)]
pub struct Timer {
    #[prost(uint64, tag = 1)]
    pub id: u64,
    #[prost(message, tag = 2)]
    pub duration: Option<Time>,
    #[prost(message, tag = 3)]
    pub start_time: Option<Time>,
    #[prost(uint64, tag = 4)]
    pub start_clock: u64,
    #[prost(double, required, tag = 5)]
    pub start_beat: f64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Segment {
    #[prost(message, tag = 1)]
    pub to: Option<Parameter>,
    #[prost(uint32, tag = 2)]
    pub easing: u32,
    #[prost(message, tag = 3)]
    pub timer: Option<Timer>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Envelope {
    #[prost(uint32, tag = 1)]
    pub owner: u32,
    #[prost(uint32, tag = 2)]
    pub object: u32,
    #[prost(message, tag = 3)]
    pub from: Option<Parameter>,
    #[prost(message, repeated, tag = 4)]
    pub segments: Vec<Segment>,
    #[prost(uint32, tag = 5)]
    pub insert: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Tweens {
    #[prost(message, repeated, tag = 1)]
    pub envelopes: Vec<Envelope>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Cue {
    #[prost(uint32, tag = 1)]
    pub command: u32,
    #[prost(message, tag = 2)]
    pub timer: Option<Timer>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Clock {
    #[prost(uint64, tag = 1)]
    pub id: u64,
    #[prost(double, required, tag = 2)]
    pub tempo: f64,
    #[prost(uint32, tag = 3)]
    pub beats_per_bar: u32,
    #[prost(bool, tag = 4)]
    pub running: bool,
    #[prost(uint32, tag = 5)]
    pub bus: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Timeline {
    #[prost(message, repeated, tag = 1)]
    pub clocks: Vec<Clock>,
    #[prost(message, tag = 2)]
    pub listener: Option<Tweens>,
    #[prost(message, tag = 3)]
    pub slots: Option<Tweens>,
}

#[derive(Clone, PartialEq, Message)]
pub struct TimerProgress {
    #[prost(bool, tag = 1)]
    pub begun: bool,
    #[prost(uint64, tag = 2)]
    pub frames: u64,
}

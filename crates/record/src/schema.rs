//! The Protocol Buffers messages of a recording. `recording.proto` explains each field, and a test
//! holds it to these.
//!
//! These are promised for ever: add fields, and never change one. Floats are `required` only so
//! that they are always written, which keeps the sign of a zero.

#[cfg(test)]
mod tests;
mod time;

use prost::{Message, Oneof};
pub use time::{Clock, Cue, Envelope, Segment, Timeline, Timer, TimerProgress, Tweens};

use super::version_1::Version1Properties;

#[derive(Clone, PartialEq, Message)]
pub struct Record {
    #[prost(
        oneof = "Item",
        tags = "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 20, 21, 22, 23, 24, 30, 40, 41, 42, 43"
    )]
    pub item: Option<Item>,
}

#[derive(Clone, PartialEq, Oneof)]
pub enum Item {
    #[prost(message, tag = 1)]
    Start(Start),
    #[prost(message, tag = 2)]
    Blob(Blob),
    #[prost(message, tag = 3)]
    Setup(Setup),
    #[prost(message, tag = 4)]
    Context(Context),
    #[prost(uint32, tag = 5)]
    ContextGone(u32),
    #[prost(message, tag = 6)]
    Bank(Bank),
    #[prost(message, boxed, tag = 7)]
    Voice(Box<Voice>),
    #[prost(message, tag = 8)]
    Queue(Queue),
    #[prost(message, tag = 9)]
    VoiceCheckpoint(VoiceCheckpoint),
    #[prost(message, tag = 10)]
    Adopt(Adopt),
    #[prost(message, tag = 11)]
    CallbackData(CallbackData),
    #[prost(uint32, tag = 12)]
    Render(u32),
    #[prost(message, tag = 13)]
    Silence(Silence),
    #[prost(message, tag = 14)]
    Error(CallError),
    #[prost(message, tag = 15)]
    End(End),
    #[prost(string, tag = 16)]
    Feature(String),
    #[prost(message, tag = 20)]
    SoundChange(SoundChange),
    #[prost(uint64, tag = 21)]
    WritableGone(u64),
    #[prost(message, tag = 22)]
    Bus(Bus),
    #[prost(uint32, tag = 23)]
    BusGone(u32),
    #[prost(message, tag = 24)]
    EffectOutput(EffectOutput),
    #[prost(message, tag = 30)]
    BusTweens(Tweens),
    #[prost(message, tag = 40)]
    Name(Name),
    #[prost(string, tag = 41)]
    Marker(String),
    #[prost(message, tag = 42)]
    Played(Floats),
    #[prost(uint64, tag = 43)]
    BlobNumber(u64),
}

#[derive(Clone, PartialEq, Message)]
pub struct Name {
    #[prost(uint32, tag = 1)]
    pub source: u32,
    #[prost(string, tag = 2)]
    pub text: String,
    #[prost(bool, tag = 3)]
    pub of_source: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Start {
    #[prost(string, tag = 1)]
    pub writer: String,
    #[prost(uint64, tag = 2)]
    pub clock_nanos: u64,
    #[prost(message, repeated, tag = 3)]
    pub tail: Vec<Floats>,
    #[prost(message, repeated, tag = 30)]
    pub timers: Vec<TimerProgress>,
    #[prost(double, repeated, tag = 31)]
    pub clocks: Vec<f64>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Floats {
    #[prost(float, repeated, tag = 1)]
    pub values: Vec<f32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Blob {
    #[prost(bytes, tag = 1)]
    pub data: Vec<u8>,
    #[prost(bool, tag = 2)]
    pub continues: bool,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Format {
    #[prost(uint32, tag = 1)]
    pub layout: u32,
    #[prost(uint32, tag = 2)]
    pub rate: u32,
    #[prost(uint32, tag = 3)]
    pub encoding: u32,
    #[prost(uint32, tag = 4)]
    pub block_frames: u32,
    #[prost(uint32, tag = 5)]
    pub channel_order: u32,
    #[prost(uint32, tag = 6)]
    pub scaling: u32,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Time {
    #[prost(uint64, tag = 1)]
    pub seconds: u64,
    #[prost(uint32, tag = 2)]
    pub nanos: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Setup {
    #[prost(message, tag = 1)]
    pub format: Option<Format>,
    #[prost(uint32, tag = 2)]
    pub format_generation: u32,
    #[prost(uint64, tag = 3)]
    pub hrtf: u64,
    #[prost(string, tag = 4)]
    pub hrtf_name: String,
    #[prost(uint32, tag = 5)]
    pub hrtf_generation: u32,
    #[prost(bool, tag = 6)]
    pub limiter: bool,
    #[prost(uint64, optional, tag = 7)]
    pub voice_budget: Option<u64>,
    #[prost(uint64, tag = 8)]
    pub output: u64,
    #[prost(bool, tag = 9)]
    pub uhj: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Context {
    #[prost(uint32, tag = 1)]
    pub id: u32,
    #[prost(float, required, tag = 2)]
    pub gain: f32,
    #[prost(float, repeated, tag = 3)]
    pub position: Vec<f32>,
    #[prost(float, repeated, tag = 4)]
    pub velocity: Vec<f32>,
    #[prost(float, repeated, tag = 5)]
    pub forward: Vec<f32>,
    #[prost(float, repeated, tag = 6)]
    pub up: Vec<f32>,
    #[prost(float, required, tag = 7)]
    pub metres_per_unit: f32,
    #[prost(message, tag = 8)]
    pub acoustics: Option<Acoustics>,
    #[prost(message, repeated, tag = 9)]
    pub added_listeners: Vec<Listener>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Listener {
    #[prost(uint32, tag = 1)]
    pub id: u32,
    #[prost(float, repeated, tag = 2)]
    pub values: Vec<f32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Acoustics {
    #[prost(uint32, tag = 1)]
    pub distance_model: u32,
    #[prost(bool, tag = 2)]
    pub source_distance_models: bool,
    #[prost(uint64, tag = 3)]
    pub table: u64,
    #[prost(float, required, tag = 4)]
    pub doppler_factor: f32,
    #[prost(float, required, tag = 5)]
    pub doppler_velocity: f32,
    #[prost(float, required, tag = 6)]
    pub speed_of_sound: f32,
    #[prost(message, repeated, tag = 7)]
    pub slots: Vec<Slot>,
    #[prost(message, boxed, tag = 30)]
    pub timeline: Option<Box<Timeline>>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Slot {
    #[prost(uint32, tag = 1)]
    pub id: u32,
    #[prost(float, required, tag = 2)]
    pub gain: f32,
    #[prost(bool, tag = 3)]
    pub auto_send: bool,
    #[prost(uint32, tag = 4)]
    pub generation: u32,
    #[prost(int32, tag = 5)]
    pub effect_type: i32,
    #[prost(message, repeated, tag = 6)]
    pub parameters: Vec<Parameter>,
    #[prost(message, repeated, tag = 7)]
    pub first_parameters: Vec<Parameter>,
    #[prost(uint32, tag = 8)]
    pub target: u32,
    #[prost(message, tag = 9)]
    pub response: Option<Response>,
    #[prost(uint32, tag = 10)]
    pub bus: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Bus {
    #[prost(uint32, tag = 1)]
    pub id: u32,
    #[prost(uint32, optional, tag = 2)]
    pub parent: Option<u32>,
    #[prost(string, tag = 3)]
    pub name: String,
    #[prost(float, required, tag = 4)]
    pub gain: f32,
    #[prost(float, required, tag = 5)]
    pub pitch: f32,
    #[prost(bool, tag = 6)]
    pub paused: bool,
    #[prost(message, boxed, tag = 7)]
    pub submix: Option<Box<Submix>>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Submix {
    #[prost(message, repeated, tag = 1)]
    pub inserts: Vec<Insert>,
    #[prost(uint32, tag = 2)]
    pub generation: u32,
    #[prost(float, optional, tag = 3)]
    pub low_pass: Option<f32>,
    #[prost(float, optional, tag = 4)]
    pub high_pass: Option<f32>,
    #[prost(message, tag = 5)]
    pub ducking: Option<Ducking>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Insert {
    #[prost(int32, tag = 1)]
    pub effect_type: i32,
    #[prost(message, repeated, tag = 2)]
    pub parameters: Vec<Parameter>,
    #[prost(message, repeated, tag = 3)]
    pub first_parameters: Vec<Parameter>,
    #[prost(float, required, tag = 4)]
    pub dry: f32,
    #[prost(float, required, tag = 5)]
    pub wet: f32,
    #[prost(message, tag = 6)]
    pub response: Option<Response>,
    #[prost(bool, tag = 7)]
    pub custom: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct EffectOutput {
    #[prost(uint32, tag = 1)]
    pub bus: u32,
    #[prost(uint32, tag = 2)]
    pub index: u32,
    #[prost(float, repeated, tag = 3)]
    pub samples: Vec<f32>,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct Ducking {
    #[prost(uint32, tag = 1)]
    pub key: u32,
    #[prost(float, required, tag = 2)]
    pub gain: f32,
    #[prost(float, required, tag = 3)]
    pub threshold: f32,
    #[prost(message, tag = 4)]
    pub attack: Option<Time>,
    #[prost(message, tag = 5)]
    pub release: Option<Time>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Response {
    #[prost(uint32, tag = 1)]
    pub buffer: u32,
    #[prost(uint64, tag = 2)]
    pub sound: u64,
    #[prost(message, tag = 3)]
    pub format: Option<Format>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Parameter {
    #[prost(int32, tag = 1)]
    pub id: i32,
    #[prost(float, repeated, tag = 2)]
    pub floats: Vec<f32>,
    #[prost(sint32, tag = 3)]
    pub integer: i32,
}

/// The floats of one source in [`Bank::motion`]: position, velocity, gain and pitch.
pub type Motion = [f32; 8];

#[derive(Clone, PartialEq, Message)]
pub struct Bank {
    #[prost(uint64, tag = 1)]
    pub serial: u64,
    #[prost(uint32, tag = 2)]
    pub context: u32,
    #[prost(fixed64, tag = 3)]
    pub occupied: u64,
    #[prost(fixed64, tag = 4)]
    pub moved: u64,
    /// Packed floats, which are bytes here so that they are copied in one go.
    #[prost(bytes, tag = 5)]
    pub motion: Vec<u8>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Voice {
    #[prost(uint32, tag = 1)]
    pub source: u32,
    #[prost(message, boxed, tag = 2)]
    pub version_1_properties: Option<Box<Version1Properties>>,
    #[prost(message, tag = 3)]
    pub play: Option<Play>,
    #[prost(bool, tag = 4)]
    pub paused: bool,
    #[prost(uint32, tag = 5)]
    pub kind: u32,
    #[prost(message, repeated, tag = 6)]
    pub fades: Vec<Fade>,
    #[prost(message, tag = 7)]
    pub properties: Option<Properties>,
    #[prost(message, tag = 30)]
    pub tweens: Option<Tweens>,
    #[prost(message, repeated, tag = 31)]
    pub cues: Vec<Cue>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Properties {
    #[prost(message, repeated, tag = 1)]
    pub values: Vec<Parameter>,
    #[prost(message, repeated, tag = 2)]
    pub sends: Vec<AuxSend>,
    #[prost(uint64, tag = 3)]
    pub table: u64,
    #[prost(uint32, tag = 4)]
    pub bus: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct AuxSend {
    #[prost(uint32, tag = 1)]
    pub index: u32,
    #[prost(uint32, tag = 2)]
    pub slot: u32,
    #[prost(float, repeated, tag = 3)]
    pub filter: Vec<f32>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Play {
    #[prost(sint64, tag = 1)]
    pub frame: i64,
    #[prost(uint32, tag = 2)]
    pub fraction: u32,
    #[prost(bool, tag = 3)]
    pub attack: bool,
    #[prost(sint64, tag = 4)]
    pub floor: i64,
    #[prost(message, tag = 5)]
    pub start_at: Option<Time>,
    #[prost(uint32, tag = 6)]
    pub loop_start: u32,
    #[prost(uint32, tag = 7)]
    pub loop_end: u32,
    #[prost(message, tag = 8)]
    pub callback: Option<Format>,
    #[prost(uint32, tag = 9)]
    pub callback_buffer: u32,
}

#[derive(Clone, PartialEq, Message)]
pub struct Fade {
    #[prost(uint32, tag = 1)]
    pub faded: u32,
    #[prost(uint32, tag = 2)]
    pub id: u32,
    #[prost(uint32, tag = 3)]
    pub run: u32,
    #[prost(float, required, tag = 4)]
    pub from: f32,
    #[prost(float, required, tag = 5)]
    pub to: f32,
    #[prost(message, tag = 6)]
    pub duration: Option<Time>,
}

#[derive(Clone, PartialEq, Message)]
pub struct Queue {
    #[prost(bool, tag = 1)]
    pub fresh: bool,
    #[prost(message, tag = 2)]
    pub format: Option<Format>,
    #[prost(sint64, tag = 3)]
    pub kept_from: i64,
    #[prost(sint64, tag = 4)]
    pub queued_from: i64,
    #[prost(uint32, repeated, tag = 5)]
    pub buffers: Vec<u32>,
    #[prost(uint64, repeated, tag = 6)]
    pub sounds: Vec<u64>,
    #[prost(uint64, repeated, tag = 7)]
    pub writables: Vec<u64>,
}

#[derive(Clone, PartialEq, Message)]
pub struct SoundChange {
    #[prost(uint64, tag = 1)]
    pub writable: u64,
    #[prost(uint64, tag = 2)]
    pub frame: u64,
    #[prost(bytes, tag = 3)]
    pub data: Vec<u8>,
}

#[derive(Clone, PartialEq, Message)]
pub struct VoiceCheckpoint {
    #[prost(uint64, tag = 1)]
    pub bank: u64,
    #[prost(uint32, tag = 2)]
    pub index: u32,
    #[prost(sint64, tag = 3)]
    pub frame: i64,
    #[prost(uint32, tag = 4)]
    pub fraction: u32,
    #[prost(uint64, tag = 5)]
    pub delay: u64,
    #[prost(uint32, tag = 6)]
    pub starved: u32,
    #[prost(bool, tag = 7)]
    pub heard: bool,
    #[prost(bool, tag = 8)]
    pub ended: bool,
    #[prost(message, repeated, tag = 9)]
    pub fades: Vec<FadeProgress>,
    #[prost(uint64, tag = 10)]
    pub buffered: u64,
    #[prost(sint64, tag = 11)]
    pub buffered_end: i64,
    #[prost(bool, tag = 12)]
    pub buffered_last: bool,
    #[prost(bool, tag = 13)]
    pub postponed: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct FadeProgress {
    #[prost(uint32, tag = 1)]
    pub faded: u32,
    #[prost(float, required, tag = 2)]
    pub from: f32,
    #[prost(uint64, tag = 3)]
    pub frames: u64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Adopt {}

#[derive(Clone, PartialEq, Message)]
pub struct CallbackData {
    #[prost(uint64, tag = 1)]
    pub bank: u64,
    #[prost(uint32, tag = 2)]
    pub index: u32,
    #[prost(bytes, tag = 3)]
    pub data: Vec<u8>,
    #[prost(bool, tag = 4)]
    pub last: bool,
}

#[derive(Clone, PartialEq, Message)]
pub struct Silence {
    #[prost(uint32, tag = 1)]
    pub frames: u32,
    #[prost(message, tag = 2)]
    pub format: Option<Format>,
}

#[derive(Clone, PartialEq, Message)]
pub struct CallError {
    #[prost(string, tag = 1)]
    pub code: String,
    #[prost(string, tag = 2)]
    pub message: String,
}

#[derive(Clone, PartialEq, Message)]
pub struct End {
    #[prost(string, tag = 1)]
    pub cause: String,
    #[prost(uint64, tag = 2)]
    pub errors_left_out: u64,
    #[prost(uint64, tag = 3)]
    pub markers_left_out: u64,
}

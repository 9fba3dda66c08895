//! The audio thread's side: plain code that turns scenes into samples.
//!
//! Nothing here locks, waits, allocates, frees or logs, apart from the constructors, which the
//! control side calls. What happens on a frame never depends on where blocks begin and end.

mod bank;
mod budget;
mod callback_stream;
mod channel_strip;
mod checkpoint;
mod fast_path;
mod mix_buffer;
mod mixer;
mod placement;
mod probe;
mod sample_reader;
pub(crate) mod scene;
mod scene_change;
mod slot_processor;
mod speakers;
mod targets;
mod tween;
mod voice;
mod voice_dsp;

pub(crate) use budget::Rank;
pub(crate) use callback_stream::{BufferedFrames, CallbackStream};
pub(crate) use checkpoint::{Checkpoint, TAIL, VoiceCheckpoint};
pub(crate) use mixer::Mixer;
pub(crate) use probe::VoiceProbe;
pub(crate) use scene::SceneBuilder;
pub(crate) use slot_processor::SlotProcessor;
pub(crate) use speakers::Speakers;
pub(crate) use voice::Voices;
pub(crate) use voice_dsp::{DspLayout, VoiceDsp};

/// Frames over which a gain changes, and over which an interrupted sound fades out.
const RAMP: usize = 256;
/// Channels in the widest layout.
const CHANNELS: usize = 8;

//! The audio thread's side: plain code that turns scenes into samples.
//!
//! A source's position takes this way:
//!
//! 1. [`scene`] joins the snapshots into a scene, and compiles its buses into a mix plan.
//! 2. [`scene_change`] compares the scene with the last one, and updates the voices that differ.
//! 3. [`placement`] turns the position into a gain, a direction and a Doppler shift, and
//!    [`panning`] the direction into a gain for each channel.
//! 4. [`targets`] starts gain ramps towards those gains, and sets the filters.
//! 5. [`mixer`] renders a block. [`bank`] takes each voice along its [`voice_path`]: a fast one,
//!    or the general one in [`voice`] and [`channel_strip`]. They call the kernels of `aloud_dsp`.
//! 6. [`bus`] runs each bus's processors, and adds the result to its target.
//!
//! Nothing here locks, waits, allocates, frees or logs, apart from the constructors, which the
//! control side calls. What happens on a frame never depends on where blocks begin and end.

mod bank;
mod bank_view;
mod budget;
mod bus;
mod callback_reader;
mod channel_strip;
mod checkpoint;
mod custom_runner;
mod downmix;
mod insert_chain;
mod meter;
mod mix_buffer;
mod mixer;
mod observer;
mod panning;
mod placement;
mod probe;
mod sample_reader;
pub(crate) mod scene;
mod scene_change;
mod slot_processor;
mod source_bus;
mod speaker_decoder;
mod strip_targets;
mod submix;
mod targets;
mod timeline;
mod tween;
mod tweened_buses;
mod tweened_targets;
mod version_1;
mod voice;
mod voice_dsp;
mod voice_path;

pub(crate) use budget::Rank;
pub use checkpoint::{Checkpoint, CheckpointRoom, TAIL, VoiceCheckpoint};
pub(crate) use insert_chain::InsertChain;
pub use meter::OutputMeter;
pub use mixer::Mixer;
pub(crate) use observer::ObserverStart;
pub use observer::RenderObserver;
pub use probe::VoiceProbe;
pub(crate) use scene::SceneBuilder;
pub(crate) use slot_processor::SlotProcessor;
pub(crate) use voice::Voices;
pub(crate) use voice_dsp::{DspLayout, VoiceDsp};

/// Frames over which a gain changes, and over which an interrupted sound fades out.
const RAMP: usize = 256;
/// The most channels that a source or a bus can have.
const MAX_CHANNELS: usize = aloud_dsp::ambisonics::CHANNELS;

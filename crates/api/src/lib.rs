//! 3D audio for games: OpenAL rebuilt in safe Rust, fast and bit-exact.
//!
//! A [`Device`] plays into a [`Backend`] and owns [`Buffer`]s of sound. A [`Context`] is a world
//! with one [`Listener`] and any number of [`Source`]s, which play buffers from where they are.
//! The axes are right-handed: a new listener faces -z, with +x to the right and +y up.
//!
//! An offline device renders only when asked, and gives the same samples on every run:
//!
//! ```
//! use aloud::{Channel, Device, Format};
//!
//! let (device, mut capture) = Device::offline(Format::stereo(48_000));
//! let context = device.create_context()?;
//! let hum: Vec<f32> = (0..48_000).map(|n| (n as f32 * 0.05).sin() * 0.5).collect();
//! let hum = device.buffer(Format::mono(48_000), &hum)?;
//! context.source().buffer(&hum).position([3.0, 0.0, -2.0]).play()?;
//!
//! let take = capture.render(4_800);
//! assert!(take.rms(Channel::Right) > 2.0 * take.rms(Channel::Left));
//! # Ok::<(), aloud::Error>(())
//! ```
//!
//! All calls are synchronous and quick, from any thread, inside or outside an async runtime.
//! Handles clean up when dropped, and keep alive what they need.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `cpal` | yes | Real output and input devices. On Linux it needs the ALSA headers |
//! | `web` | yes | The output on `wasm32-unknown-unknown`, through Web Audio. Nothing elsewhere |
//! | `decode` | yes | WAV, AIFF, FLAC, Ogg Vorbis, Opus and MP3 files |
//! | `rodio` | yes | `Sound::from_source`, for any rodio `Source` |
//! | `serde` | no | `Serialize` and `Deserialize` for sound definitions, filters and effects |

mod batch;
mod buffer;
mod bus;
mod clock;
mod context;
#[cfg(feature = "rodio")]
mod decode;
mod device;
mod environment;
mod input;
mod jitter_buffer;
mod listener;
mod recording;
#[cfg(any(system_devices, feature = "rodio"))]
mod remix;
mod slot;
#[cfg(feature = "rodio")]
mod sound;
mod sound_player;
mod source;
#[cfg(feature = "rodio")]
mod stream;
mod table_file;
mod tween;
mod watch;

pub use aloud_backend_null::{Capture, Mismatch, Take, TakeFileError};
pub use aloud_core::{
    AttenuationTable, Backend, BufferId, BufferInfo, BufferState, BusId, Channel, Connection,
    ContextId, Decibels, DistanceModel, Ducking, Encoding, Error, ErrorKind, Event, Events, Filter,
    Format, Hrtf, HrtfError, Insert, Layout, OnDrop, Output, Resampler, Result, Routing, Semitones,
    SlotId, SourceId, SourceState, SourceType, Spatialize, Stats, Subscription, Underrun, effect,
    limits,
};
pub use aloud_core::{ClockId, Cue, Easing, Moment, Tween};
pub use batch::Batch;
pub use buffer::{Buffer, Sample};
pub use bus::{Bus, Meter, Tap};
pub use clock::Clock;
pub use context::Context;
#[cfg(feature = "rodio")]
pub use decode::{DecodeError, DecodeErrorKind};
pub use device::Device;
pub use input::Input;
pub use jitter_buffer::JitterBuffer;
pub use listener::Listener;
/// The version of rodio whose sources [`Sound::from_source`] takes.
#[cfg(feature = "rodio")]
pub use rodio;
pub use slot::EffectSlot;
#[cfg(feature = "rodio")]
pub use sound::Sound;
#[cfg(feature = "decode")]
pub use sound::SoundAsset;
pub use sound_player::{SoundDefinition, SoundPlayer, Steal};
pub use source::{Source, SourceBuilder};
pub use table_file::{TableFileError, read_table, read_table_lump};
pub use tween::Parameter;
pub use watch::{DeviceChange, DeviceEvent, DeviceKind, DeviceWatch, watch_devices};

/// Playing a [recorded](Device::record) run again, and looking into it.
pub mod replay {
    pub use aloud_record::{
        Ending, History, Inspection, Marker, Play, PlayEnd, RecordingError, RefusedCall, Starvation,
    };

    pub use crate::recording::Replay;
}

/// The backends that come with aloud, and what it takes to write another.
pub mod backend {
    #[cfg(system_devices)]
    pub use aloud_backend_cpal::CpalBackend;
    pub use aloud_backend_null::{CaptureBackend, NullBackend, Stepper, Tape};
    #[cfg(web_audio)]
    pub use aloud_backend_web::WebBackend;
    pub use aloud_core::{Backend, BackendError, Monitor, Pacing, Recovery, Renderer};
}

/// What the C library and the command share with this crate. It may change in any release.
#[doc(hidden)]
pub mod raw {
    pub use aloud_backend_null::wav;
    pub use aloud_core::raw::*;
    pub use aloud_record::record;

    pub use crate::environment::{
        OutputDefaults, Preferences, new_engine, output_backend, output_names, set_output_defaults,
    };
    pub use crate::recording::{finish_recordings, finish_recordings_alone, numbered};
}

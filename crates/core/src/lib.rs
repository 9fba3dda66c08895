//! The OpenAL rules, actors and real-time renderer of [aloud](https://docs.rs/aloud).
//!
//! Applications depend on `aloud`, which re-exports these types. A crate that only implements a
//! [`Backend`] needs nothing but this one.

mod atomic;
mod backend;
mod control;
mod error;
mod format;
mod handoff;
mod hrtf;
mod id;
pub mod limits;
mod model;
mod platform;
mod position;
#[doc(hidden)]
mod render;
#[doc(hidden)]
mod snapshot;
mod units;
mod worker;

pub use aloud_dsp::Resampler;
pub use backend::{Backend, BackendError, Monitor, Pacing, Recovery, Renderer};
pub use control::engine::{Output, Stats};
pub use error::{Error, ErrorKind, Result};
pub use format::{Channel, Format, Layout};
pub use hrtf::{Hrtf, HrtfError};
pub use id::{BufferId, BusId, ContextId, SlotId, SourceId};
pub use model::buffer::{BufferInfo, BufferState, Encoding};
pub use model::bus::{Ducking, Insert};
pub use model::distance::{AttenuationTable, DistanceModel};
pub use model::effect;
pub use model::event::{Connection, Event, Events, Subscription};
pub use model::filter::Filter;
pub use model::source::{Cue, OnDrop, Routing, SourceState, SourceType, Spatialize, Underrun};
pub use model::time::{ClockId, Easing, Moment, Tween};
pub use units::{Decibels, Semitones};

/// The name-based layer under the `aloud` crate and the C library. It may change in any release.
#[doc(hidden)]
pub mod raw {
    pub use aloud_dsp::Isa;

    pub use crate::source_properties;

    pub use crate::{
        backend::Pacer,
        control::actor::context::Deferral,
        control::actor::mixer::{MixInfo, MixSetting},
        control::call_state::Capacity,
        control::engine::{ContextView, Engine, WeakSource},
        control::stream::Decoder,
        error::{contain, quoted, within_limit},
        format::{ChannelOrder, Convention, Scaling},
        handoff::RenderCell,
        model::buffer::check_loop_points,
        model::buffer::{
            Access, BufferSetting, Callback, Content, MapAction, Samples, SharedMemory, Spec,
        },
        model::bus::{BusNode, BusSetting, BusSettings, BusTree, InsertKind, MeterCell, TapRing},
        model::context::{Acoustics, ContextSetting, Listener, ListenerSetting, Slot, SlotSetting},
        model::context::{AddedListeners, ListenerId},
        model::event::EventBus,
        model::source::{
            AuxSend, Command, Extras, Offset, Params, Position, SourceSetting, SourceView,
        },
        platform::{HAS_THREADS, IS_WEB, Stopwatch},
        worker::{DropLater, Process, Worker, join, spawn},
    };

    /// What `aloud-record` needs to watch a device's renderer, and to drive one of its own.
    pub mod internal {
        pub use crate::{
            control::engine::{Recording, RecordingHost},
            handoff::BankProgress,
            id::{BANK_SIZE, set_bits},
            model::buffer::{
                BufferedFrames, CallbackStream, ReadAhead, Supplied, Supplier, Writable,
            },
            model::range::Range,
            model::source::{
                Cues, Fade, Fades, Playback, Property, PropertyType, PropertyValue, Queue,
            },
            model::time::InsertParameter,
            model::time::{BusProperty, Clock, ClockSetting, Envelope, ListenerProperty, Segment},
            model::time::{Target, TimeSetting, Timeline, Timer, TimerProgress, Tweens},
            model::vector::Vector,
            render::scene::{Scene, SceneBank, SceneBuilder, SceneContext},
            render::{
                Checkpoint, CheckpointRoom, Mixer, RenderObserver, TAIL, VoiceCheckpoint,
                VoiceProbe,
            },
            snapshot::{BankSnapshot, ContextSnapshot, Setup, VoiceSnapshot},
        };
    }
}

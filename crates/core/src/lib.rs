//! The OpenAL rules, actors and real-time renderer of [aloud](https://docs.rs/aloud).
//!
//! Applications depend on `aloud`, which re-exports these types. A crate that only implements a
//! [`Backend`] needs nothing but this one.

mod actor;
mod atomic;
mod backend;
mod buffer;
mod context;
mod distance;
pub mod effect;
mod engine;
mod error;
mod event;
mod filter;
mod format;
mod handoff;
mod hrtf;
mod id;
pub mod limits;
mod range;
mod record;
mod render;
mod scene;
mod snapshot;
mod source;
mod stage;
mod vector;

pub use aloud_dsp::Resampler;
pub use backend::{Backend, BackendError, Monitor, Pacing, Recovery, Renderer};
pub use buffer::{BufferInfo, BufferState, Encoding};
pub use distance::{AttenuationTable, DistanceModel};
pub use engine::{Connection, Output, Stats};
pub use error::{Error, ErrorKind, Result};
pub use event::{Event, Events, Subscription};
pub use filter::Filter;
pub use format::{Channel, Format, Layout};
pub use hrtf::{Hrtf, HrtfError};
pub use id::{BufferId, ContextId, SlotId, SourceId};
pub use record::{Ending, Inspection, Play, PlayEnd, RecordingError, RefusedCall, Starvation};
pub use source::{Routing, SourceState, SourceType, Spatialize, Underrun};

/// The name-based layer under the `aloud` crate and the C library. It may change in any release.
#[doc(hidden)]
pub mod raw {
    pub use aloud_dsp::Isa;

    pub use crate::{
        actor::mixer::{MixInfo, MixSetting},
        backend::Pacer,
        buffer::{BufferSetting, Callback, Content, Samples, Spec},
        context::{Acoustics, ContextSetting, Listener, ListenerSetting, Slot, SlotSetting},
        engine::{Capacity, ContextReading, Deferral, Engine, join, spawn},
        error::{contain, within_limit},
        event::Hub,
        handoff::RenderCell,
        record::{Notice, Player},
        source::{
            AuxSend, Command, Extras, Faded, Offset, Params, Position, Reading, SourceSetting,
        },
    };
}

//! What the actors publish. Together, these immutable values decide the sound.

use std::sync::Arc;

use crate::{
    ContextId, Format, Hrtf, SourceId,
    handoff::BankProgress,
    model::context::{Acoustics, AddedListeners, Listener},
    model::source::{Fades, Params, Playback},
};

/// A playing or paused source.
#[derive(Clone)]
pub struct VoiceSnapshot {
    pub id: SourceId,
    /// Changes whenever the gains may have.
    pub revision: u32,
    pub params: Params,
    pub playback: Arc<Playback>,
    pub fades: Option<Arc<Fades>>,
}

/// The playing and paused sources of one bank, in the order of their indices.
pub struct BankSnapshot {
    /// Unique within the device. Banks are mixed in this order.
    pub serial: u64,
    pub context: ContextId,
    pub voices: Vec<VoiceSnapshot>,
    pub progress: Arc<BankProgress>,
}

#[derive(Clone)]
pub struct ContextSnapshot {
    pub id: ContextId,
    pub listener: Listener,
    pub added_listeners: AddedListeners,
    pub acoustics: Arc<Acoustics>,
}

/// What the mixer actor knows about the output.
#[derive(Clone, Default)]
pub struct Setup {
    /// The token of the one renderer that may play this.
    pub output: u64,
    pub format: Format,
    /// Counts the changes of format, each of which empties every filter and delay line.
    pub format_generation: u32,
    /// The set in use, which is none unless the output is stereo.
    pub hrtf: Option<Hrtf>,
    /// Whether the output is UHJ, which it can be only in stereo without HRTF.
    pub uhj: bool,
    /// Counts the changes of `hrtf` and `uhj`.
    pub hrtf_generation: u32,
    pub limiter: bool,
    pub voice_budget: Option<usize>,
    /// Renders as aloud did when it wrote recordings of version 1. Only their replay sets it.
    pub version_1: bool,
}

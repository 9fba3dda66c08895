//! The types that exist only as values of a source's properties.

use crate::{Filter, SlotId};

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
    /// its name, or is mixed into those nearby if there is none. Mono is panned as on speakers.
    Direct,
    /// As [`Direct`](Self::Direct), but a channel with no speaker of its name is dropped. A mono
    /// output plays them all.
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

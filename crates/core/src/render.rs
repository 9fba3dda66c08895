//! The audio thread's side: plain code that turns scenes into samples.
//!
//! Nothing here locks, waits, allocates, frees or logs, apart from the constructors, which the
//! control side calls. What happens on a frame never depends on where blocks begin and end.

mod adopt;
mod bank;
mod budget;
mod bus;
mod cruise;
mod feed;
mod glance;
mod glide;
mod handover;
mod kit;
mod lane;
mod mix;
mod placement;
mod room;
mod speakers;
mod steer;
mod track;
mod voice;

pub(crate) use budget::Rank;
pub(crate) use feed::{Feed, Held};
pub(crate) use glance::Glance;
pub(crate) use handover::{Handover, Place, TAIL};
pub(crate) use kit::{Kit, KitShape};
pub(crate) use mix::Mix;
pub(crate) use room::Room;
pub(crate) use speakers::Speakers;
pub(crate) use voice::Voices;

/// Frames over which a gain changes, and over which an interrupted sound fades out.
const RAMP: usize = 256;
/// Channels in the widest layout.
const CHANNELS: usize = 8;

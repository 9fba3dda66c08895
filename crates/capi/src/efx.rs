//! `ALC_EXT_EFX`. Slots live in the engine. Filters and effects are only named sets of parameters,
//! which are copied when they are attached, so they live here.

mod effect;
mod filter;
mod objects;
mod slot;

pub(crate) use self::{effect::*, filter::*, slot::*};

//! The ALC functions, which work on devices and contexts.

mod capture;
mod contexts;
mod devices;
mod events;
mod integers;
mod strings;

pub use self::{capture::*, contexts::*, devices::*, events::*, integers::*, strings::*};

//! The ALC functions, which work on devices and contexts.

mod capture;
mod contexts;
mod devices;
mod integers;
mod strings;

pub use self::{capture::*, contexts::*, devices::*, integers::*, strings::*};

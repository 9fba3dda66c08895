//! The AL functions, which work on the current context.

mod buffer;
mod events;
mod fill;
pub(crate) mod format;
mod listener;
mod source;
mod state;

pub use self::{buffer::*, events::*, fill::*, listener::*, source::*, state::*};

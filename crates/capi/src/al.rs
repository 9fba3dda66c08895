//! The AL functions, which work on a context. The table in `functions` exports them.

mod buffer;
mod debug;
mod events;
mod fill;
pub(crate) mod format;
mod listener;
mod source;
mod state;
mod storage;

pub(crate) use self::{
    buffer::*, debug::*, events::*, fill::*, listener::*, source::*, state::*, storage::*,
};
pub use self::{events::EventCallback, fill::BufferCallback};

//! What the backends for real devices share: choosing a device, the thread of a stream, and its
//! priority. It is part of [aloud](https://docs.rs/aloud), and may change in any release.
//!
//! A sound system implements [`Host`] and [`Session`]. A [`DeviceBackend`] plays through the first
//! of a list of hosts that works.

mod backend;
mod device;
mod host;
#[cfg(target_os = "linux")]
mod library;
mod priority;
mod request;
mod stream;
mod timer;

pub use backend::DeviceBackend;
pub use device::{DeviceInfo, Direction, arrange};
pub use host::{DeviceLister, Host, HostList, Hosts, Session};
#[cfg(target_os = "linux")]
#[doc(hidden)]
pub use libloading;
pub use priority::{AudioThread, Promotion};
pub use request::DeviceRequest;
pub use stream::{CHUNK_FRAMES, Stream, StreamContext, Transfer};
pub use timer::{PauseTimer, TICK, WaitTimer};

/// The result of asking a sound system for something.
pub type Result<T = ()> = std::result::Result<T, aloud_core::BackendError>;

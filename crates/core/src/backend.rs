//! The trait that connects a device to whatever takes its sound.

mod pacer;
mod renderer;
mod shared;

pub(crate) use pacer::PacedRenderer;
pub use pacer::Pacer;
pub(crate) use renderer::ControlSteps;
pub use renderer::{Monitor, Renderer};
pub(crate) use shared::{OutputSession, RenderShared};

use crate::Format;

/// Why a backend could not do something. Any error or string converts to it.
pub type BackendError = Box<dyn std::error::Error + Send + Sync>;

/// Takes a device's sound somewhere: to a sound card, a file, a network or a test.
///
/// The device calls [`open`](Self::open), then [`start`](Self::start), and in the end
/// [`stop`](Self::stop). After a loss it may go through the three again. A panic in any of them
/// becomes an error.
pub trait Backend: Send + 'static {
    /// What to call the output in lists and messages.
    fn name(&self) -> String;

    /// Finds the output, and tells what it takes: from 8 to 384 kHz, in mono, stereo, quad, 5.1,
    /// 6.1, 7.1, or a whole ambisonic field.
    fn open(&mut self) -> Result<Format, BackendError>;

    /// Begins to pull sound from `renderer`, on a thread of the backend's choice, and returns.
    ///
    /// Dropping the renderer before [`stop`](Self::stop) counts as losing the output.
    fn start(&mut self, renderer: Renderer) -> Result<(), BackendError>;

    /// Stops pulling and lets go of the output. It also follows an `open` that led nowhere.
    fn stop(&mut self);

    /// What makes time pass.
    fn pacing(&self) -> Pacing {
        Pacing::RealTime
    }

    /// What the device does when this backend [reports a loss](Monitor::report_loss).
    fn recovery(&self) -> Recovery {
        Recovery::Disconnect
    }
}

/// What makes time pass on a [`Backend`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pacing {
    /// A clock. Calls reach the renderer within about a millisecond, and rendering never locks,
    /// waits, allocates or frees.
    RealTime,
    /// The application. Rendering first takes in every call made so far and decodes what streams
    /// need, so the sound is the same on every run. It may lock and allocate.
    Stepped,
}

/// What a device does when it loses its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Recovery {
    /// It stops all sources and reports the loss.
    Disconnect,
    /// It tries to open and start the backend until that works. In real time, time runs on silently.
    Reopen,
}

impl<B: Backend + ?Sized> Backend for Box<B> {
    fn name(&self) -> String {
        (**self).name()
    }

    fn open(&mut self) -> Result<Format, BackendError> {
        (**self).open()
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), BackendError> {
        (**self).start(renderer)
    }

    fn stop(&mut self) {
        (**self).stop();
    }

    fn pacing(&self) -> Pacing {
        (**self).pacing()
    }

    fn recovery(&self) -> Recovery {
        (**self).recovery()
    }
}

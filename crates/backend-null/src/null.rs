//! The backend that discards its sound.

use aloud_core::{Backend, BackendError, Format, Pacing, Renderer};

use crate::{Stepper, sink::Destination, transport::Transport};

/// Plays to nowhere. Sources still advance and end.
#[derive(Debug)]
pub struct NullBackend(Transport);

impl NullBackend {
    /// Runs in real time.
    pub fn paced(format: Format) -> Self {
        Self(Transport::paced(format, Destination::Nowhere))
    }

    /// Runs as the [`Stepper`] says.
    pub fn stepped(format: Format) -> (Self, Stepper) {
        let (transport, stepper) = Transport::stepped(format, Destination::Nowhere);
        (Self(transport), stepper)
    }
}

impl Backend for NullBackend {
    fn name(&self) -> String {
        "No output".to_owned()
    }

    fn open(&mut self) -> Result<Format, BackendError> {
        Ok(self.0.format)
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), BackendError> {
        self.0.start(renderer)
    }

    fn stop(&mut self) {
        self.0.stop();
    }

    fn pacing(&self) -> Pacing {
        self.0.pacing()
    }
}

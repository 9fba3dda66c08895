//! The backend that keeps its sound, in memory or in a WAV file.

use std::{path::PathBuf, sync::Arc, time::Duration};

use aloud_core::{Backend, BackendError, Format, Pacing, Renderer};
use parking_lot::Mutex;

use crate::{Stepper, Take, sink::Destination, transport::Transport};

/// Keeps what it plays.
///
/// A file is a 32-bit float WAV of at most 4 GiB. It is created when the backend starts, and is
/// valid at all times, so a program that crashes or never closes its device still leaves one.
#[derive(Debug)]
pub struct CaptureBackend(Transport);

impl CaptureBackend {
    /// Renders to memory when the [`Capture`] asks.
    pub fn stepped(format: Format) -> (Self, Capture) {
        let (transport, stepper) = Transport::stepped(format, Destination::Nowhere);
        (Self(transport), Capture(stepper))
    }

    /// Renders to a file as the [`Stepper`] says.
    pub fn stepped_to_wav(format: Format, path: impl Into<PathBuf>) -> (Self, Stepper) {
        let (transport, stepper) = Transport::stepped(format, Destination::Wav(path.into()));
        (Self(transport), stepper)
    }

    /// Renders to memory in real time. The [`Tape`] grows until it is taken.
    pub fn paced(format: Format) -> (Self, Tape) {
        let samples = Arc::<Mutex<Vec<f32>>>::default();
        (
            Self(Transport::paced(format, Destination::Memory(samples.clone()))),
            Tape { format, samples },
        )
    }

    /// Renders to a file in real time.
    pub fn paced_to_wav(format: Format, path: impl Into<PathBuf>) -> Self {
        Self(Transport::paced(format, Destination::Wav(path.into())))
    }
}

impl Backend for CaptureBackend {
    fn name(&self) -> String {
        match &self.0.destination {
            Destination::Wav(path) => format!("Capture to {}", path.display()),
            _ => "Capture to memory".to_owned(),
        }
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

/// Makes time pass on a device and hands back what it played.
///
/// Every call on the device is heard from the first frame of the next render. Once the device is
/// closed or has another backend, there is only silence.
#[derive(Debug)]
pub struct Capture(Stepper);

impl Capture {
    /// The layout and rate of the takes.
    pub fn format(&self) -> Format {
        self.0.format
    }

    /// Renders the next `frames`.
    pub fn render(&mut self, frames: usize) -> Take {
        let mut samples = vec![0.0; frames * self.format().channels()];
        self.render_into(&mut samples);
        Take::new(self.format(), samples)
    }

    /// Renders the next `duration`, to the nearest frame.
    pub fn render_for(&mut self, duration: Duration) -> Take {
        self.render(self.format().frames_in(duration) as usize)
    }

    /// Renders as many interleaved frames as fit in `out`.
    pub fn render_into(&mut self, out: &mut [f32]) {
        self.0.render_into(out);
    }
}

/// The sound that a paced [`CaptureBackend`] has played.
#[derive(Clone)]
pub struct Tape {
    format: Format,
    samples: Arc<Mutex<Vec<f32>>>,
}

impl Tape {
    /// Removes and returns what has arrived so far. All of it has once the device is closed.
    pub fn take(&self) -> Take {
        Take::new(self.format, std::mem::take(&mut self.samples.lock()))
    }
}

impl std::fmt::Debug for Tape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tape").field("format", &self.format).finish_non_exhaustive()
    }
}

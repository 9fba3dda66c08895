//! The backend that plays on a real output.

use std::time::Duration;

use aloud_core::{Backend, BackendError, Format, Recovery, Renderer};

use crate::{
    port::{Direction, Lister, Port, Target},
    stream::{Flow, Stream},
};

/// Plays on a sound card or through a sound server, in the format that it prefers.
#[derive(Debug)]
pub struct CpalBackend {
    target: Target,
    port: Option<Port>,
    stream: Option<Stream>,
}

impl CpalBackend {
    /// The system's default output. The device follows that when it changes, and reopens it when it
    /// is lost.
    pub fn default_output() -> Self {
        Self::new(None)
    }

    /// One of the [`names`](Self::names). The device reports its loss.
    pub fn named(name: &str) -> Self {
        Self::new(Some(name))
    }

    /// The names of the outputs, each different, the default first.
    pub fn names() -> Vec<String> {
        Lister::default().list(Direction::Output).into_iter().map(|entry| entry.name).collect()
    }

    /// Asks for this latency, kept within 2 ms and 1 s, in place of 40 ms. Less is more likely to
    /// run dry on a busy machine.
    #[must_use]
    pub fn with_latency(mut self, latency: Duration) -> Self {
        self.target.set_latency(latency);
        self
    }

    fn new(name: Option<&str>) -> Self {
        Self { target: Target::new(Direction::Output, name), port: None, stream: None }
    }
}

impl Backend for CpalBackend {
    fn name(&self) -> String {
        self.port.as_ref().map_or_else(|| self.target.to_string(), |port| port.name().to_owned())
    }

    fn open(&mut self) -> Result<Format, BackendError> {
        self.port = None;
        Ok(self.port.insert(self.target.find()?).format())
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), BackendError> {
        let port = self.port.as_mut().ok_or("the output is not open")?;
        let monitor = renderer.monitor();
        self.stream = Some(port.start(Flow::Play(renderer), move |it| monitor.report_loss(it))?);
        Ok(())
    }

    fn stop(&mut self) {
        self.stream = None;
    }

    fn recovery(&self) -> Recovery {
        if self.target.is_default() { Recovery::Reopen } else { Recovery::Disconnect }
    }
}

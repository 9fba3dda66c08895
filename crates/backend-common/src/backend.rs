//! The backend that plays on a real output.

use std::{marker::PhantomData, time::Duration};

use aloud_core::{Backend, Format, Layout, Recovery, Renderer};

use crate::{DeviceLister, DeviceRequest, Direction, HostList, Result, Stream, Transfer};

/// Plays on a real output, in the format that it prefers, through the first of the sound systems
/// `H` that can open it.
#[derive(Debug)]
pub struct DeviceBackend<H> {
    request: DeviceRequest,
    name: Option<String>,
    stream: Option<Stream>,
    hosts: PhantomData<H>,
}

impl<H: HostList> DeviceBackend<H> {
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
        DeviceLister::new(H::HOSTS, Direction::Output).names()
    }

    /// Asks for this latency, kept within 2 ms and 1 s, in place of 40 ms. Less is more likely to
    /// run dry on a busy machine.
    #[must_use]
    pub fn with_latency(mut self, latency: Duration) -> Self {
        self.request.set_latency(latency);
        self
    }

    /// Mixes in this layout under a sound server, which remixes it for the output's speakers. Any
    /// other output keeps its own layout, as all do if this one is not of speakers.
    #[must_use]
    pub fn with_layout(mut self, layout: Layout) -> Self {
        self.request.layout = Some(layout).filter(|it| it.is_speakers());
        self
    }

    fn new(name: Option<&str>) -> Self {
        let request = DeviceRequest::new(H::HOSTS, Direction::Output, name);
        Self { request, name: None, stream: None, hosts: PhantomData }
    }
}

impl<H: HostList> Backend for DeviceBackend<H> {
    fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.request.to_string())
    }

    fn open(&mut self) -> Result<Format> {
        (self.name, self.stream) = (None, None);
        let stream = self.stream.insert(Stream::open(&mut self.request)?);
        self.name = Some(stream.device_name().to_owned());
        Ok(stream.format())
    }

    fn start(&mut self, renderer: Renderer) -> Result {
        let (stream, monitor) =
            (self.stream.as_mut().ok_or("the output is not open")?, renderer.monitor());
        stream.start(Transfer::Playback(renderer), move |cause| monitor.report_loss(cause))
    }

    fn stop(&mut self) {
        self.stream = None;
    }

    fn recovery(&self) -> Recovery {
        if self.request.is_default() { Recovery::Reopen } else { Recovery::Disconnect }
    }
}

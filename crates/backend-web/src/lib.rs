//! Plays through Web Audio on `wasm32-unknown-unknown`. On other targets this crate is empty.
//!
//! Without shared memory a device cannot be on two threads, so it mixes on the page's. An
//! `AudioWorklet` (`processor.js`) asks the page (`output.js`) for blocks, and plays them.

#![cfg(all(target_family = "wasm", target_os = "unknown"))]

mod output;

use std::{fmt, time::Duration};

use aloud_core::{Backend, BackendError, Format, Layout, Renderer};
use output::Output;
use send_wrapper::SendWrapper;
use wasm_bindgen::JsValue;

/// Plays in a web page. It starts at the user's first click, touch or key press, and until then
/// the device's time stands still.
///
/// It mixes ahead by 40 ms. When the page is too busy for that, the sound drops out once, and it
/// mixes further ahead, by up to 200 ms, until the page is calm again.
pub struct WebBackend {
    latency: Duration,
    max_latency: Duration,
    layout: Layout,
    destination: SendWrapper<JsValue>,
    output: Option<SendWrapper<Output>>,
}

impl WebBackend {
    const LEAST_LATENCY: Duration = Duration::from_millis(10);
    const MOST_LATENCY: Duration = Duration::from_secs(1);

    /// Plays in stereo on an `AudioContext` of its own.
    pub fn new() -> Self {
        Self {
            latency: Duration::from_millis(40),
            max_latency: Duration::from_millis(200),
            layout: Layout::Stereo,
            destination: SendWrapper::new(JsValue::UNDEFINED),
            output: None,
        }
    }

    /// Mixes at least this far ahead, within 10 ms to 1 s. The browser's own latency comes on top.
    #[must_use]
    pub fn with_latency(mut self, latency: Duration) -> Self {
        self.latency = latency.clamp(Self::LEAST_LATENCY, Self::MOST_LATENCY);
        self
    }

    /// Mixes at most this far ahead on a busy page, up to 1 s. If it is no more than the
    /// [latency](Self::with_latency), that never changes.
    #[must_use]
    pub fn with_max_latency(mut self, latency: Duration) -> Self {
        self.max_latency = latency.min(Self::MOST_LATENCY);
        self
    }

    /// Mixes in mono, stereo, quad or 5.1, which the browser mixes down if the output has fewer
    /// speakers. Any other layout fails to open.
    #[must_use]
    pub fn with_layout(mut self, layout: Layout) -> Self {
        self.layout = layout;
        self
    }

    /// Plays into an `AudioNode` of your own `AudioContext`, which is yours to resume and close.
    #[must_use]
    pub fn with_destination(mut self, node: impl Into<JsValue>) -> Self {
        self.destination = SendWrapper::new(node.into());
        self
    }
}

impl Default for WebBackend {
    fn default() -> Self {
        Self::new()
    }
}

impl Backend for WebBackend {
    fn name(&self) -> String {
        "Web Audio".to_owned()
    }

    fn open(&mut self) -> Result<Format, BackendError> {
        let layout = self.layout;
        if !matches!(layout, Layout::Mono | Layout::Stereo | Layout::Quad | Layout::Surround51) {
            return Err(format!("it takes mono, stereo, quad or 5.1, not {layout}").into());
        }
        let output = Output::open(layout.count(), &self.destination)?;
        Ok(Format::new(layout, self.output.insert(SendWrapper::new(output)).rate()))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), BackendError> {
        let output = self.output.as_mut().ok_or("it is not open")?;
        output.start(renderer, self.latency..=self.max_latency.max(self.latency));
        Ok(())
    }

    fn stop(&mut self) {
        self.output = None;
    }
}

impl fmt::Debug for WebBackend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WebBackend")
            .field("latency", &self.latency)
            .field("max_latency", &self.max_latency)
            .field("layout", &self.layout)
            .finish_non_exhaustive()
    }
}

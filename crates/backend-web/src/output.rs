//! Connects a renderer to `output.js`.

use std::{ops::RangeInclusive, time::Duration};

use aloud_core::{BackendError, Renderer};
use wasm_bindgen::prelude::*;

/// Called with the frames that are wanted, the drop-outs since last time, and the latency in seconds.
type OnRequest = Closure<dyn FnMut(usize, u32, f64)>;
type OnLoss = Closure<dyn FnMut(String)>;

#[wasm_bindgen(module = "/src/output.js")]
extern "C" {
    #[derive(Clone)]
    type WorkletOutput;

    #[wasm_bindgen(constructor, catch)]
    fn new(channels: usize, destination: &JsValue) -> Result<WorkletOutput, Exception>;

    #[wasm_bindgen(method, getter)]
    fn rate(this: &WorkletOutput) -> u32;

    #[wasm_bindgen(method)]
    fn start(
        this: &WorkletOutput,
        processor_url: &str,
        least_frames: u32,
        most_frames: u32,
        on_request: &OnRequest,
        on_loss: &OnLoss,
    );

    #[wasm_bindgen(method)]
    fn send(this: &WorkletOutput, samples: &[f32]);

    #[wasm_bindgen(method)]
    fn close(this: &WorkletOutput);
}

#[wasm_bindgen]
extern "C" {
    type Exception;

    #[wasm_bindgen(method, getter)]
    fn message(this: &Exception) -> String;

    /// In milliseconds.
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// An open output, which is closed when this is dropped.
pub(crate) struct Output {
    worklet: WorkletOutput,
    callbacks: Option<(OnRequest, OnLoss)>,
}

impl Output {
    pub fn open(channels: usize, destination: &JsValue) -> Result<Self, BackendError> {
        let worklet = WorkletOutput::new(channels, destination).map_err(|it| it.message())?;
        Ok(Self { worklet, callbacks: None })
    }

    pub fn rate(&self) -> u32 {
        self.worklet.rate()
    }

    pub fn start(&mut self, mut renderer: Renderer, latency: RangeInclusive<Duration>) {
        let (format, monitor) = (renderer.format(), renderer.monitor());
        let on_loss = OnLoss::new(move |cause: String| monitor.report_loss(cause));

        let (worklet, monitor, mut block) = (self.worklet.clone(), renderer.monitor(), Vec::new());
        let on_request = OnRequest::new(move |frames: usize, drop_outs: u32, latency: f64| {
            (0..drop_outs).for_each(|_| monitor.report_underrun());
            monitor.report_latency(seconds(latency));
            block.resize(frames * format.channels(), 0.0);
            let began = now();
            renderer.render(&mut block);
            if frames > 0 {
                monitor.report_render_time(frames, seconds((now() - began) / 1e3));
                worklet.send(&block);
            }
        });

        let [least, most] = [latency.start(), latency.end()].map(|it| format.frames_in(*it) as u32);
        let processor_url = wasm_bindgen::link_to!(module = "/src/processor.js");
        self.worklet.start(&processor_url, least, most, &on_request, &on_loss);
        self.callbacks = Some((on_request, on_loss));
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.worklet.close();
    }
}

fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

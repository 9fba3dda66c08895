//! What both backends are made of: a destination, and a [`Stepper`] or a clock that fills it.

use std::{fmt, sync::Arc, time::Duration};

use aloud_core::{
    BackendError, Error, Format, Pacing, Renderer, Result,
    raw::{HAS_THREADS, Pacer, Worker, join, spawn},
};
use parking_lot::Mutex;
use rtrb::RingBuffer;

use crate::sink::{Destination, Sink};

/// How much sound may wait for a slow disk before some is dropped, which counts as an underrun.
const BACKLOG: Duration = Duration::from_secs(4);
const WRITE_EVERY: Duration = Duration::from_millis(10);

type SharedRenderer = Arc<Mutex<Option<(Renderer, Sink)>>>;

pub(crate) struct Transport {
    pub format: Format,
    pub destination: Destination,
    /// Present when stepped.
    stepped: Option<SharedRenderer>,
    pacer: Option<Pacer>,
    writer: Option<Worker>,
}

impl Transport {
    pub fn paced(format: Format, destination: Destination) -> Self {
        Self { format, destination, stepped: None, pacer: None, writer: None }
    }

    pub fn stepped(format: Format, destination: Destination) -> (Self, Stepper) {
        let stepped = SharedRenderer::default();
        let transport = Self { stepped: Some(stepped.clone()), ..Self::paced(format, destination) };
        (transport, Stepper { format, stepped, block: Vec::new() })
    }

    pub fn pacing(&self) -> Pacing {
        if self.stepped.is_some() { Pacing::Stepped } else { Pacing::RealTime }
    }

    pub fn start(&mut self, renderer: Renderer) -> Result<(), BackendError> {
        match (&self.stepped, Sink::open(&self.destination, self.format)?) {
            (Some(stepped), sink) => *stepped.lock() = Some((renderer, sink)),
            (None, Sink::Nowhere) => self.pacer = Some(Pacer::start_unheard(renderer)?),
            (None, sink) => self.start_writing(renderer, sink)?,
        }
        Ok(())
    }

    /// The sink may wait or allocate, so a second thread serves it.
    fn start_writing(&mut self, renderer: Renderer, mut sink: Sink) -> Result<()> {
        let capacity = self.format.frames_in(BACKLOG) as usize * self.format.channels();
        let (mut producer, mut consumer) = RingBuffer::<f32>::new(capacity);
        let (monitor, audio_monitor) = (renderer.monitor(), renderer.monitor());
        self.writer = Some(spawn("aloud-capture", move || {
            loop {
                let last = consumer.is_abandoned();
                if let Ok(chunk) = consumer.read_chunk(consumer.slots()) {
                    let (first, second) = chunk.as_slices();
                    if let Err(cause) = sink.write(first).and_then(|()| sink.write(second)) {
                        return monitor.report_loss(cause.to_string());
                    }
                    chunk.commit_all();
                }
                if last {
                    return;
                }
                std::thread::park_timeout(WRITE_EVERY);
            }
        })?);
        self.pacer = Some(Pacer::start(renderer, move |block| {
            match producer.write_chunk_uninit(block.len()) {
                Ok(chunk) => drop(chunk.fill_from_iter(block.iter().copied())),
                Err(_) => audio_monitor.report_underrun(),
            }
        })?);
        Ok(())
    }

    pub fn stop(&mut self) {
        self.pacer = None;
        join(self.writer.take());
        // With one thread, the lock is held only when an event handler calls from within a render.
        if let Some(stepped) = self.stepped.as_ref().filter(|it| HAS_THREADS || !it.is_locked()) {
            *stepped.lock() = None;
        }
    }
}

impl fmt::Debug for Transport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {:?}", self.format, self.pacing())
    }
}

/// Makes time pass on a stepped backend.
pub struct Stepper {
    pub(crate) format: Format,
    stepped: SharedRenderer,
    block: Vec<f32>,
}

impl Stepper {
    const BLOCK: usize = 1 << 14;

    /// Renders `frames`, after every call made so far. It fails only if a file cannot be written.
    pub fn step(&mut self, frames: usize) -> Result<()> {
        let mut stepped = self.stepped.lock();
        let Some((renderer, sink)) = &mut *stepped else { return Ok(()) };
        for start in (0..frames).step_by(Self::BLOCK) {
            self.block.resize(Self::BLOCK.min(frames - start) * self.format.channels(), 0.0);
            renderer.render(&mut self.block);
            sink.write(&self.block).map_err(|cause| Error::backend("capture", cause))?;
        }
        Ok(())
    }

    pub(crate) fn render_into(&mut self, out: &mut [f32]) {
        match &mut *self.stepped.lock() {
            Some((renderer, _)) => renderer.render(out),
            None => out.fill(0.0),
        }
    }
}

impl fmt::Debug for Stepper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stepper").field("format", &self.format).finish_non_exhaustive()
    }
}

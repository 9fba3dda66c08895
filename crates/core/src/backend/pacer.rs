//! Pulling sound by a clock, where there is no sound card to do it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use aloud_dsp::BLOCK;

use super::{Monitor, Renderer};
use crate::{
    Result,
    error::contain,
    worker::{Worker, join, spawn},
};

/// A renderer that gives a block whenever the time that it is told calls for one.
pub(crate) struct PacedRenderer {
    renderer: Renderer,
    pub monitor: Monitor,
    block: Vec<f32>,
    /// When it began, and the frames since.
    start: Duration,
    frames: u64,
}

impl PacedRenderer {
    const PERIOD: Duration = Duration::from_millis(15);
    /// Time lost beyond this, as when the machine sleeps, is not made up for.
    const MOST_BEHIND: Duration = Duration::from_millis(250);

    pub fn new(renderer: Renderer, now: Duration) -> Self {
        let frames = renderer.format().frames_in(Self::PERIOD) as usize;
        Self::with_period(renderer, frames, now)
    }

    /// Renders no part of a block by itself. At the usual rates that is one block at a time, so a
    /// program sees its offsets move in even steps, as on a sound card.
    fn in_whole_blocks(renderer: Renderer) -> Self {
        let frames = renderer.format().frames_in(Self::PERIOD) as usize;
        Self::with_period(renderer, frames.min((frames / BLOCK).max(1) * BLOCK), Duration::ZERO)
    }

    fn with_period(renderer: Renderer, frames: usize, now: Duration) -> Self {
        let (monitor, block) =
            (renderer.monitor(), vec![0.0; frames * renderer.format().channels()]);
        Self { renderer, monitor, block, start: now, frames: 0 }
    }

    /// Passes a block to `sink` if one is due, and returns when the next is.
    pub fn step(&mut self, now: Duration, sink: impl FnOnce(&[f32])) -> Duration {
        let format = self.renderer.format();
        if let Some(behind) = now.checked_sub(self.start + format.duration_of(self.frames)) {
            if behind > Self::MOST_BEHIND {
                self.monitor.report_underrun();
                self.restart(now);
            }
            self.renderer.render(&mut self.block);
            sink(&self.block);
            self.frames += (self.block.len() / format.channels()) as u64;
        }
        self.start + format.duration_of(self.frames)
    }

    /// As [`step`](Self::step) for sound that nobody hears. Nothing is due while the device is
    /// paused, and the first step after that goes on from its own time.
    pub fn step_unheard(&mut self, now: Duration) -> Option<Duration> {
        if self.monitor.is_paused() {
            self.frames = 0;
            return None;
        }
        if self.frames == 0 {
            self.restart(now);
        }
        Some(self.step(now, |_| {}))
    }

    fn restart(&mut self, now: Duration) {
        (self.start, self.frames) = (now, 0);
    }
}

/// A thread that renders by the system clock until this is dropped.
#[derive(Debug)]
pub struct Pacer {
    stop: Arc<AtomicBool>,
    thread: Option<Worker>,
}

impl Pacer {
    /// Starts to pass interleaved blocks to `sink`.
    pub fn start(
        renderer: Renderer,
        mut sink: impl FnMut(&[f32]) + Send + 'static,
    ) -> Result<Self> {
        Self::spawn(renderer, move |paced, now| Some(paced.step(now, &mut sink)))
    }

    /// Starts to render to nowhere. It sleeps while the device is paused.
    pub fn start_unheard(renderer: Renderer) -> Result<Self> {
        Self::spawn(renderer, PacedRenderer::step_unheard)
    }

    fn spawn(
        renderer: Renderer,
        mut step: impl FnMut(&mut PacedRenderer, Duration) -> Option<Duration> + Send + 'static,
    ) -> Result<Self> {
        let (mut paced, stop) =
            (PacedRenderer::in_whole_blocks(renderer), Arc::new(AtomicBool::new(false)));
        let stopped = stop.clone();
        let thread = spawn("aloud-pacer", move || {
            let (began, monitor) = (Instant::now(), paced.monitor.clone());
            monitor.wake_on_resume(thread::current());
            let pace = || {
                while !stopped.load(Relaxed) {
                    match step(&mut paced, began.elapsed()) {
                        Some(due) => thread::park_timeout(due.saturating_sub(began.elapsed())),
                        None => thread::park(),
                    }
                }
            };
            if let Err(fault) = contain("the audio thread", pace) {
                monitor.report_loss(fault.to_string());
            }
        })?;
        Ok(Self { stop, thread: Some(thread) })
    }
}

impl Drop for Pacer {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
        join(self.thread.take());
    }
}

//! A thread that pulls sound in real time where there is no sound card to do it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use super::Renderer;
use crate::{Result, error::contain};

/// Renders by the system clock until it is dropped.
#[derive(Debug)]
pub struct Pacer {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Pacer {
    const PERIOD: Duration = Duration::from_millis(15);
    /// Time lost beyond this, as when the machine sleeps, is not made up for.
    const MOST_BEHIND: Duration = Duration::from_millis(250);

    /// Starts to pass interleaved blocks to `sink`.
    pub fn start(
        mut renderer: Renderer,
        mut sink: impl FnMut(&[f32]) + Send + 'static,
    ) -> Result<Self> {
        let (format, monitor) = (renderer.format(), renderer.monitor());
        let frames = format.frames_in(Self::PERIOD);
        let mut block = vec![0.0; frames as usize * format.channels()];
        let stop = Arc::new(AtomicBool::new(false));
        let stopped = stop.clone();
        let thread = crate::control::engine::spawn("aloud-pacer", move || {
            let (mut start, mut done) = (Instant::now(), 0);
            let pace = || {
                while !stopped.load(Relaxed) {
                    let (due, now) = (start + format.duration_of(done), Instant::now());
                    if now < due {
                        thread::park_timeout(due - now);
                        continue;
                    }
                    if now - due > Self::MOST_BEHIND {
                        monitor.report_underrun();
                        (start, done) = (now, 0);
                    }
                    renderer.render(&mut block);
                    sink(&block);
                    done += frames;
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
        crate::control::engine::join(self.thread.take());
    }
}

//! The timers of a stream's thread.

use std::{
    thread,
    time::{Duration, Instant},
};

use aloud_core::Monitor;

use crate::{Result, StreamContext, Transfer};

/// How often a thread that waits for a sound system looks up.
pub const TICK: Duration = Duration::from_millis(50);

/// Measures a wait, when it is read every [`TICK`]. A longer gap between readings counts for
/// little, so that a program which was suspended does not blame its device.
#[derive(Debug)]
pub struct WaitTimer {
    waited: Duration,
    last_reading: Instant,
}

impl WaitTimer {
    /// Begins to count.
    pub fn start() -> Self {
        Self { waited: Duration::ZERO, last_reading: Instant::now() }
    }

    /// The wait so far.
    pub fn elapsed(&mut self) -> Duration {
        let now = Instant::now();
        self.waited += (now - std::mem::replace(&mut self.last_reading, now)).min(2 * TICK);
        self.waited
    }
}

/// Tells when the stream of a paused device can stop: once it holds nothing but silence.
#[derive(Debug)]
pub struct PauseTimer {
    monitor: Option<Monitor>,
    delay: Duration,
    paused_since: Option<Instant>,
}

impl PauseTimer {
    /// For the stream that the calling thread runs.
    pub fn new(context: &StreamContext, transfer: &Transfer) -> Self {
        let monitor = match transfer {
            Transfer::Playback(renderer) => Some(renderer.monitor()),
            Transfer::Capture(_) => None,
        };
        monitor.iter().for_each(|monitor| monitor.wake_on_resume(thread::current()));
        Self { monitor, delay: 2 * context.request().latency() + TICK, paused_since: None }
    }

    /// Whether the stream should stand still now.
    pub fn is_due(&mut self) -> bool {
        let is_paused = self.monitor.as_ref().is_some_and(Monitor::is_paused);
        self.paused_since = is_paused.then(|| self.paused_since.unwrap_or_else(Instant::now));
        self.paused_since.is_some_and(|since| since.elapsed() > self.delay)
    }

    /// Sleeps until the device is resumed, and is false if the stream is stopped first. It calls
    /// `check_for_loss` once a second.
    pub fn sleep_until_resumed(
        &mut self,
        context: &StreamContext,
        mut check_for_loss: impl FnMut() -> Result,
    ) -> Result<bool> {
        while self.is_due() && !context.is_stopped() {
            thread::park_timeout(Duration::from_secs(1));
            check_for_loss()?;
        }
        Ok(!context.is_stopped())
    }
}

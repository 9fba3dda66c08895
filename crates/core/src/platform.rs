//! What the web lacks. There the standard library cannot start a thread, and panics when it is
//! asked to sleep or for the time.

use std::time::{Duration, Instant};

/// Whether the target is `wasm32-unknown-unknown`, which also has no files and no environment.
pub const IS_WEB: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));

/// Without threads nothing can wait, and the renderer does the control work between its blocks.
pub const HAS_THREADS: bool = !IS_WEB;

/// Without a clock, a [`Stopwatch`] stands still.
pub(crate) const HAS_CLOCK: bool = !IS_WEB;

/// An [`Instant`] that can be taken on any platform.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch(Option<Instant>);

impl Stopwatch {
    /// Starts one.
    #[inline]
    pub fn start() -> Self {
        Self(HAS_CLOCK.then(Instant::now))
    }

    /// The time since its start.
    #[inline]
    pub fn elapsed(self) -> Duration {
        self.0.map_or(Duration::ZERO, |start| start.elapsed())
    }
}

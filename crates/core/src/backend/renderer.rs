//! The two handles that a backend gets: one to pull sound, one to report on its output.

use std::{
    borrow::Cow,
    fmt,
    sync::{Arc, Weak, atomic::Ordering::*},
    thread::{self, Thread},
    time::Duration,
};

use super::{OutputSession, RenderShared};
use crate::{
    Format,
    platform::{HAS_CLOCK, HAS_THREADS, Stopwatch},
};

/// The control work that a stepped backend does for itself as it renders, and so does any backend
/// where there are no threads.
pub(crate) trait ControlSteps: Send + Sync {
    fn before_block(&self);
    fn after_block(&self);
    fn after_loss(&self);
}

/// Makes a device's sound. A [`Backend`](super::Backend) calls it whenever it needs more.
pub struct Renderer {
    monitor: Monitor,
    control: Weak<dyn ControlSteps>,
}

impl Renderer {
    pub(crate) fn new(
        shared: Arc<RenderShared>,
        session: Arc<OutputSession>,
        control: Weak<dyn ControlSteps>,
    ) -> Self {
        Self { monitor: Monitor { shared, session }, control }
    }

    /// What the backend's `open` asked for.
    pub fn format(&self) -> Format {
        self.monitor.session.format
    }

    /// A handle for reporting on the output, from any thread.
    pub fn monitor(&self) -> Monitor {
        self.monitor.clone()
    }

    /// Keeps every voice of the device off the fast paths, for tests to compare them with.
    #[doc(hidden)]
    pub fn force_general_path(&mut self) {
        self.monitor.shared.mixer.borrow().expect("nothing else renders").force_general_path();
    }

    /// Fills `out` with any number of interleaved frames, with full scale at 1. The samples do not
    /// depend on how many are asked for at a time.
    ///
    /// On a [real-time](super::Pacing::RealTime) backend this never locks, waits, allocates, frees
    /// or logs. It gives silence while the device is paused, and once the device is closed or has
    /// another backend.
    ///
    /// The web has no other thread, so there this also takes in the calls made so far, decodes
    /// streams and calls event handlers, even if `out` is empty.
    pub fn render(&mut self, out: &mut [f32]) {
        let Monitor { shared, session } = &self.monitor;
        let (began, frames) = (Stopwatch::start(), out.len() / session.format.channels());
        let controls = session.renders_inline().then(|| self.control.upgrade()).flatten();
        if let Some(control) = controls.as_ref().filter(|_| session.loss.get().is_some()) {
            control.after_loss();
        }
        let (mut done, whole) = (0, frames * session.format.channels());
        while done < whole {
            controls.iter().for_each(|control| control.before_block());
            let Some(samples) = shared.render_block(session, &mut out[done..whole]) else { break };
            done += samples;
            controls.iter().for_each(|control| control.after_block());
        }
        out[done..].fill(0.0);
        if done < whole {
            shared.note_silence(session, (whole - done) / session.format.channels());
        }
        if let Some(meter) = shared.output_meter.get().filter(|_| self.monitor.is_current()) {
            meter.measure(&out[..whole], session.format);
        }
        if let Some(control) = controls.filter(|_| done == 0 && !HAS_THREADS) {
            control.before_block();
            control.after_block();
        }
        if done > 0 && HAS_CLOCK {
            self.monitor.report_render_time(frames, began.elapsed());
        }
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.monitor.report_loss(match thread::panicking() {
            true => "the backend's audio thread panicked",
            false => "the backend dropped its renderer",
        });
    }
}

/// Tells a device how its output is doing. No method locks, waits or allocates.
#[derive(Clone)]
pub struct Monitor {
    shared: Arc<RenderShared>,
    session: Arc<OutputSession>,
}

impl Monitor {
    /// The mixer's load is averaged over about this long.
    const LOAD_SECONDS: f32 = 0.25;

    /// Reports that the output is gone, or is no longer the right one. The device then stops the
    /// backend and follows its [`Recovery`](super::Recovery). Only the first report counts.
    pub fn report_loss(&self, cause: impl Into<Cow<'static, str>>) {
        if !self.session.losing.swap(true, Relaxed) {
            self.session.loss.get_or_init(|| cause.into());
            self.shared.wake_control();
        }
    }

    /// Whether the device is paused, so that the backend may stop pulling and let its output sleep.
    #[doc(hidden)]
    pub fn is_paused(&self) -> bool {
        self.shared.paused.load(Relaxed)
    }

    /// Whether its session is still the one that the device renders for.
    pub(crate) fn is_current(&self) -> bool {
        self.shared.output.load(Relaxed) == self.session.token
    }

    /// Has `thread` unparked whenever the device is paused or resumed. Only the first is kept.
    #[doc(hidden)]
    pub fn wake_on_resume(&self, thread: Thread) {
        self.session.sleeper.get_or_init(|| thread);
    }

    /// Reports how long some frames took to render. The renderer does so itself, except on the web.
    #[doc(hidden)]
    pub fn report_render_time(&self, frames: usize, time: Duration) {
        let seconds = frames as f32 / self.session.format.rate as f32;
        let old = f32::from_bits(self.shared.load.load(Relaxed));
        let weight = (seconds / Self::LOAD_SECONDS).min(1.0);
        let load = old + (time.as_secs_f32() / seconds - old) * weight;
        self.shared.load.store(load.to_bits(), Relaxed);
    }

    /// Reports that the output ran dry once.
    pub fn report_underrun(&self) {
        self.shared.underruns.fetch_add(1, Relaxed);
    }

    /// Reports how long it takes until a frame that is rendered now is heard.
    pub fn report_latency(&self, latency: Duration) {
        self.session.latency_nanos.store(latency.as_nanos() as u64, Relaxed);
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("format", &self.format()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").finish_non_exhaustive()
    }
}

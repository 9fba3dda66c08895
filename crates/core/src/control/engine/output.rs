//! Starting and swapping backends, and what a device tells of its output.

use std::{
    sync::{Arc, atomic::Ordering::*},
    time::Duration,
};

use super::Engine;
use crate::{
    Backend, BackendError, Connection, Error, Format, Pacing, Renderer, Result,
    backend::OutputSession,
    control::actor::mixer::{
        BackendTask, Configure, Connect, Describe, Disconnect, MixInfo, MixSetting, OutputState,
        Started,
    },
    error::contain,
    limits::OUTPUT_RATES,
};

/// Where a device's sound goes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// What the backend calls it.
    pub name: String,
    /// Its layout and rate.
    pub format: Format,
    /// What makes time pass.
    pub pacing: Pacing,
    /// Whether it is there.
    pub connection: Connection,
}

/// How a device is doing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// The time from rendering a frame to hearing it, as far as the backend knows.
    pub latency: Duration,
    /// How often the output has run dry.
    pub underruns: u64,
    /// The sources that played in the last block.
    pub playing_voices: usize,
    /// Those among them that were mixed, being audible and within the voice budget.
    pub mixed_voices: usize,
    /// The time spent rendering as a share of the time rendered, over the last quarter second.
    pub load: f32,
}

impl Engine {
    /// Moves the sound to `backend`. If that fails to start, the old one plays on.
    pub fn set_backend(&self, backend: Box<dyn Backend>) -> Result<()> {
        let _backend_calls = self.backend_calls.lock();
        match self.start_backend(backend) {
            Ok(started) => self.connect(started),
            Err((backend, failure)) => {
                self.run_backend_task(BackendTask::Discard { backend, is_running: false });
                Err(failure)
            }
        }
    }

    /// Where the sound goes, once there is a backend.
    pub fn output(&self) -> Option<Output> {
        let OutputState { session, connection, name } = self.calls.lock().output.clone()?;
        Some(Output {
            name: name.to_string(),
            format: session.format,
            pacing: session.pacing,
            connection,
        })
    }

    /// Changes how the device mixes.
    pub fn configure(&self, setting: MixSetting) {
        self.flush_now_after(|mixer| mixer.tell(Configure { setting }));
    }

    /// How the device mixes.
    pub fn mix_info(&self) -> Result<MixInfo> {
        self.mixer.lock().ask(Describe)
    }

    /// Stops time and silences the output, or lets both go on.
    pub fn set_paused(&self, paused: bool) {
        self.flush_now_after(|_| self.shared.paused.store(paused, Relaxed));
        self.wait_for_callbacks();
        self.session().inspect(|session| session.wake_backend());
        self.shared.wake_control();
        self.start_stream_threads();
    }

    /// How much sound has been rendered.
    pub fn clock(&self) -> Duration {
        self.shared.clock()
    }

    /// Calls `read`, maybe again, so that the clock and offsets it sees belong to the same frame.
    pub fn between_blocks<T>(&self, read: impl FnMut() -> T) -> T {
        self.shared.block_fence.between_blocks(read)
    }

    /// How the device is doing.
    pub fn stats(&self) -> Stats {
        let latency = self.session().map_or(0, |session| session.latency_nanos.load(Relaxed));
        Stats {
            latency: Duration::from_nanos(latency),
            underruns: self.shared.underruns.load(Relaxed),
            playing_voices: self.shared.playing.load(Relaxed) as usize,
            mixed_voices: self.shared.mixed.load(Relaxed) as usize,
            load: f32::from_bits(self.shared.load.load(Relaxed)),
        }
    }

    pub(super) fn session(&self) -> Option<Arc<OutputSession>> {
        self.calls.lock().output.as_ref().map(|output| output.session.clone())
    }

    pub(super) fn renderer(&self, session: &Arc<OutputSession>) -> Renderer {
        Renderer::new(self.shared.clone(), session.clone(), self.me.clone())
    }

    /// Opens and starts `backend`, which gets silence until it is connected. One that fails comes
    /// back stopped.
    pub(super) fn start_backend(
        &self,
        mut backend: Box<dyn Backend>,
    ) -> Result<Started, (Box<dyn Backend>, Error)> {
        let attempt = || -> Result<_, BackendError> {
            if self.is_closed() {
                return Err("the device is closed".into());
            }
            let (format, pacing) = (backend.open()?, backend.pacing());
            if !OUTPUT_RATES.contains(&format.rate) || !format.layout.is_output() {
                let choices = "mono, stereo, quad, 5.1, 6.1, 7.1 or ambisonic at 8000 to 384000 Hz";
                return Err(format!("the output is {format}, but must be {choices}").into());
            }
            if pacing == Pacing::RealTime {
                self.start_control_thread()?;
            }
            let session = OutputSession::new(format, pacing);
            backend.start(self.renderer(&session))?;
            Ok((session, backend.name(), backend.recovery()))
        };
        let failure = match contain("the backend", attempt) {
            Ok(Ok((session, name, recovery))) => {
                return Ok(Started { backend, session, name, recovery });
            }
            Ok(Err(cause)) => contain("the backend", || backend.name())
                .map_or_else(|it| it, |backend| Error::backend(backend, cause)),
            Err(panic) => panic,
        };
        let _ = contain("the backend", || backend.stop());
        Err((backend, failure))
    }

    /// Gives the sound to a backend that has started, and lets go of the old one.
    pub(super) fn connect(&self, started: Started) -> Result<()> {
        let mut mixer = self.mixer.lock();
        // The calls that were made for the old backend are in the new one's first scene.
        let garbage = self.flush_with(&mut mixer);
        let (output, old) = mixer.ask(Connect { started, now: self.driver.now() })?;
        let before = std::mem::replace(&mut self.calls.lock().output, output);
        drop((mixer, garbage));
        self.after_switch();
        if before.is_some_and(|it| it.connection == Connection::Lost) {
            self.revisit_sources();
        }
        old.and_then(|task| self.run_backend_task(task));
        Ok(())
    }

    /// Tells all who depend on the session that there is another.
    pub(super) fn after_switch(&self) {
        // The old backend may be within a block, and a stepped one must find the mixer free.
        self.shared.block_fence.wait_for_block();
        self.shared.wake_control();
        self.calls.lock().request_flush();
        self.calls.lock().wake_waiters();
        self.start_stream_threads();
    }

    pub(super) fn disconnect(&self) {
        let _backend_calls = self.backend_calls.lock();
        let task = self.or_fault(self.mixer.lock().ask(Disconnect));
        self.calls.lock().output = None;
        // A backend plays out what it has while it stops, so it keeps the sound until then.
        task.flatten().and_then(|task| self.run_backend_task(task));
        self.shared.output.store(0, Release);
    }
}

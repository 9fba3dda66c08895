//! Starting and swapping backends, and what a device tells of its output.

mod recovery;

use std::{
    sync::{Arc, atomic::Ordering::*},
    thread,
    time::{Duration, Instant},
};

use super::{Engine, spawn};
use crate::{
    Backend, BackendError, Error, Format, Layout, Pacing, Renderer, Result,
    backend::{OutputSession, Pacer},
    control::actor::mixer::{self, Configure, Describe, MixInfo, MixSetting, SwapBackend},
    error::contain,
    limits::OUTPUT_RATES,
};

/// Whether a device's sound is going anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Connection {
    /// The backend is running.
    Connected,
    /// The output was lost and is being reopened. Time runs on silently.
    Reopening,
    /// The output was lost, and only a new backend brings it back. Sources stop at once.
    Lost,
}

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

pub(super) struct Route {
    pub line: Arc<OutputSession>,
    pub connection: Connection,
    name: String,
    since: Instant,
    /// Whether a thread has been sent to deal with this line's loss.
    attended: bool,
}

#[derive(Default)]
pub(super) struct Switch {
    tokens: u64,
    /// Keeps time while there is no backend.
    standby: Option<Pacer>,
    retry: Duration,
}

impl Engine {
    /// Moves the sound to `backend`. If that fails to start, the old one plays on.
    pub fn set_backend(&self, mut backend: Box<dyn Backend>) -> Result<()> {
        let mut switch = self.switch.lock();
        let started = self.connect(&mut switch, &mut *backend);
        let unwanted = if started.is_ok() { self.keep(Some(backend)) } else { Some(backend) };
        self.dismiss(unwanted, started.is_ok());
        started
    }

    /// Where the sound goes, once there is a backend.
    pub fn output(&self) -> Option<Output> {
        let front = self.front.lock();
        let Route { line, connection, name, .. } = front.route.as_ref()?;
        let (format, pacing) = (line.format, line.pacing);
        Some(Output { name: name.clone(), format, pacing, connection: *connection })
    }

    /// Changes how the device mixes.
    pub fn configure(&self, setting: MixSetting) {
        let mut actors = self.actors.lock();
        actors.mixer.tell(Configure { setting });
        self.flush_with(&mut actors);
    }

    /// How the device mixes.
    pub fn mix_info(&self) -> Result<MixInfo> {
        self.actors.lock().mixer.ask(Describe)
    }

    /// Stops time and silences the output, or lets both go on.
    pub fn set_paused(&self, paused: bool) {
        self.flush();
        self.shared.paused.store(paused, Relaxed);
        self.shared.block_fence.wait_for_block();
        self.line().inspect(|session| session.wake_backend());
    }

    /// How much sound has been rendered.
    pub fn clock(&self) -> Duration {
        Duration::from_nanos(self.shared.clock_nanos.load(Relaxed))
    }

    /// Calls `read`, maybe again, so that the clock and offsets it sees belong to the same frame.
    pub fn between_blocks<T>(&self, read: impl FnMut() -> T) -> T {
        self.shared.block_fence.between_blocks(read)
    }

    /// How the device is doing.
    pub fn stats(&self) -> Stats {
        let latency =
            self.front.lock().route.as_ref().map(|it| it.line.latency_nanos.load(Relaxed));
        Stats {
            latency: Duration::from_nanos(latency.unwrap_or(0)),
            underruns: self.shared.underruns.load(Relaxed),
            playing_voices: self.shared.playing.load(Relaxed) as usize,
            mixed_voices: self.shared.mixed.load(Relaxed) as usize,
            load: f32::from_bits(self.shared.load.load(Relaxed)),
        }
    }

    /// Opens and starts `backend`, and only then gives it the sound.
    fn connect(&self, switch: &mut Switch, backend: &mut dyn Backend) -> Result<()> {
        let attempt = || -> Result<_, BackendError> {
            if self.is_closed() {
                return Err("the device is closed".into());
            }
            let (format, pacing) = (backend.open()?, backend.pacing());
            if !OUTPUT_RATES.contains(&format.rate) || format.layout == Layout::Rear {
                let choices = "mono, stereo, quad, 5.1, 6.1 or 7.1 at 8000 to 384000 Hz";
                return Err(format!("the output is {format}, but must be {choices}").into());
            }
            if pacing == Pacing::RealTime && self.shared.pump.get().is_none() {
                let pump = self.detach("aloud-pump", Self::pump)?;
                self.shared.pump.get_or_init(|| pump);
            }
            let (line, renderer) = self.new_line(switch, format, pacing);
            backend.start(renderer)?;
            Ok((line, backend.name()))
        };
        let failure = match contain("the backend", attempt) {
            Ok(Ok((line, name))) => {
                self.route(line, name, Connection::Connected);
                switch.standby = None;
                return Ok(());
            }
            Ok(Err(cause)) => contain("the backend", || backend.name())
                .map_or_else(|it| it, |backend| Error::backend(backend, cause)),
            Err(panic) => panic,
        };
        let _ = contain("the backend", || backend.stop());
        Err(failure)
    }

    fn new_line(
        &self,
        switch: &mut Switch,
        format: Format,
        pacing: Pacing,
    ) -> (Arc<OutputSession>, Renderer) {
        switch.tokens += 1;
        let line = OutputSession::new(switch.tokens, format, pacing);
        (line.clone(), Renderer::new(self.shared.clone(), line, self.me.clone()))
    }

    fn route(&self, line: Arc<OutputSession>, name: String, connection: Connection) {
        let (mut actors, token) = (self.actors.lock(), line.token);
        actors.mixer.tell(mixer::Route { line: line.clone() });
        let route = Route { line, connection, name, since: Instant::now(), attended: false };
        self.front.lock().route = Some(route);
        self.flush_with(&mut actors);
        self.shared.output.store(token, Release);
        drop(actors);
        // The old backend may be within a block, and a stepped one must find the mixer free.
        self.shared.block_fence.wait_for_block();
        self.shared.wake_pump();
        self.front.lock().wake_waiters();
    }

    /// Gives the mixer actor a backend to keep, and returns the one it had.
    fn keep(&self, new: Option<Box<dyn Backend>>) -> Option<Box<dyn Backend>> {
        self.actors.lock().mixer.ask(SwapBackend { new }).ok().flatten()
    }

    fn dismiss(&self, backend: Option<Box<dyn Backend>>, running: bool) {
        let Some(mut backend) = backend else { return };
        let stopped = contain("the backend", || running.then(|| backend.stop())).map(drop);
        if let Err(fault) = stopped.and(contain("the backend", || drop(backend))) {
            self.report_fault(fault);
        }
    }

    fn detach(
        &self,
        name: &str,
        body: impl FnOnce(&Self) + Send + 'static,
    ) -> Result<thread::Thread> {
        let (engine, mut threads) = (self.me.upgrade(), self.threads.lock());
        let handle = spawn(name, move || engine.as_deref().map_or((), body))?;
        let thread = handle.thread().clone();
        threads.retain(|it| !it.is_finished());
        threads.push(handle);
        Ok(thread)
    }

    pub(super) fn disconnect(&self) {
        let mut switch = self.switch.lock();
        let route = self.front.lock().route.take();
        let running = route.is_some_and(|it| it.connection == Connection::Connected);
        self.dismiss(self.keep(None), running);
        self.shared.output.store(0, Release);
        switch.standby = None;
    }
}

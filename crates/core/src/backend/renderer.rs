//! The two handles that a backend gets: one to pull sound, one to report on its output.

use std::{
    borrow::Cow,
    fmt,
    sync::{
        Arc, OnceLock, Weak,
        atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::*},
    },
    thread::{self, Thread},
    time::{Duration, Instant},
};

use aloud_dsp::Isa;

use super::Pacing;
use crate::{
    Format,
    control::engine::Engine,
    handoff::{BlockFence, Latest, NotificationFlag, RenderCell},
    model::event::EventBus,
    render::scene::Scene,
    render::{Mixer, ObserverStart},
};

/// All that the audio thread and the control side of one device share.
pub(crate) struct RenderShared {
    pub scenes: Latest<Scene>,
    /// Put before any scene that follows from it.
    pub observer_start: Latest<ObserverStart>,
    pub block_fence: BlockFence,
    pub event_bus: Arc<EventBus>,
    pub mixer: RenderCell<Mixer>,
    /// The token of the session that may render.
    pub output: AtomicU64,
    pub paused: AtomicBool,
    pub news: NotificationFlag,
    pub pump: OnceLock<Thread>,
    pub clock_nanos: AtomicU64,
    pub playing: AtomicU32,
    pub mixed: AtomicU32,
    /// The bits of an `f32`.
    pub load: AtomicU32,
    pub underruns: AtomicU64,
}

impl RenderShared {
    pub fn new(isa: Isa) -> Self {
        Self {
            scenes: Latest::new(),
            observer_start: Latest::new(),
            block_fence: BlockFence::default(),
            event_bus: Arc::default(),
            mixer: RenderCell::new(Mixer::new(isa)),
            output: 0.into(),
            paused: false.into(),
            news: NotificationFlag::default(),
            pump: OnceLock::new(),
            clock_nanos: 0.into(),
            playing: 0.into(),
            mixed: 0.into(),
            load: 0.into(),
            underruns: 0.into(),
        }
    }

    /// Unparking is an atomic swap and at most a system call that does not block.
    pub fn wake_pump(&self) {
        if let Some(pump) = self.pump.get() {
            pump.unpark();
        }
    }

    /// Renders the start of `out` if it is `session`'s turn, and returns how many samples that was.
    fn render_block(&self, session: &OutputSession, out: &mut [f32]) -> Option<usize> {
        if self.output.load(Acquire) != session.token {
            return None;
        }
        let mut mixer = self.mixer.borrow()?;
        let _block = self.block_fence.enter();
        // In this order, no scene is taken without the start that came before it.
        let (scene, start) = (self.scenes.take(), self.observer_start.take());
        if let Some(start) = start {
            mixer.start_observer(&start);
        }
        session.update_observer(&mut mixer);
        if let Some(scene) = scene
            && mixer.scene().is_none_or(|current| current.serial < scene.serial)
        {
            mixer.set_scene(scene);
        }
        if mixer.scene()?.setup.output != session.token || self.paused.load(Relaxed) {
            return None;
        }
        let samples = out.len().min(mixer.max_block_frames() * session.format.channels());
        let report = mixer.render(&mut out[..samples], self.event_bus.is_watched());
        if let Some(observer) = mixer.observer()
            && observer.rendered(samples / session.format.channels()).is_break()
        {
            self.wake_pump();
        }
        self.clock_nanos.store(mixer.clock().as_nanos() as u64, Relaxed);
        self.playing.store(report.playing, Relaxed);
        self.mixed.store(report.mixed, Relaxed);
        if report.notify {
            self.news.raise();
            if session.pacing == Pacing::RealTime {
                self.wake_pump();
            }
        }
        Some(samples)
    }

    /// Counts frames that `session` gave in place of sound, so that a recording has them too.
    fn note_silence(&self, session: &OutputSession, frames: usize) {
        session.silence.fetch_add(frames as u64, Relaxed);
        if self.output.load(Acquire) == session.token
            && let Some(mut mixer) = self.mixer.borrow()
        {
            let _block = self.block_fence.enter();
            session.update_observer(&mut mixer);
        }
    }
}

/// One run of one backend, from its start to its stop or loss.
pub(crate) struct OutputSession {
    pub token: u64,
    pub format: Format,
    pub pacing: Pacing,
    pub latency_nanos: AtomicU64,
    /// Frames of silence that no recording has been told of.
    pub silence: AtomicU64,
    pub loss: OnceLock<Cow<'static, str>>,
    /// Lets only the first report touch `loss`, as a second would wait for it.
    losing: AtomicBool,
    /// The backend's thread that sleeps while the device is paused.
    sleeper: OnceLock<Thread>,
}

impl OutputSession {
    pub fn new(token: u64, format: Format, pacing: Pacing) -> Arc<Self> {
        let (latency_nanos, silence, loss, losing, sleeper) = Default::default();
        Arc::new(Self { token, format, pacing, latency_nanos, silence, loss, losing, sleeper })
    }

    /// Tells the mixer's observer whose turn it is, and of the silence that it has given meanwhile.
    pub fn update_observer(&self, mixer: &mut Mixer) {
        let Some(observer) = mixer.observer() else { return };
        observer.set_may_wait(self.pacing == Pacing::Stepped);
        if self.silence.load(Relaxed) > 0 {
            observer.silence(self.silence.swap(0, Relaxed), self.format);
        }
    }

    pub fn wake_backend(&self) {
        self.sleeper.get().inspect(|thread| thread.unpark());
    }
}

/// Makes a device's sound. A [`Backend`](super::Backend) calls it whenever it needs more.
pub struct Renderer {
    monitor: Monitor,
    engine: Weak<Engine>,
}

impl Renderer {
    /// The mixer's load is averaged over about this long.
    const LOAD_SECONDS: f32 = 0.25;

    pub(crate) fn new(
        shared: Arc<RenderShared>,
        session: Arc<OutputSession>,
        engine: Weak<Engine>,
    ) -> Self {
        Self { monitor: Monitor { shared, session }, engine }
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
    /// On a [real-time](Pacing::RealTime) backend this never locks, waits, allocates, frees or
    /// logs. It gives silence while the device is paused, and once the device is closed or has
    /// another backend.
    pub fn render(&mut self, out: &mut [f32]) {
        let Monitor { shared, session } = &self.monitor;
        let (began, frames) = (Instant::now(), out.len() / session.format.channels());
        let stepped = if session.pacing == Pacing::Stepped { self.engine.upgrade() } else { None };
        let (mut done, whole) = (0, frames * session.format.channels());
        while done < whole {
            if let Some(engine) = &stepped {
                engine.before_step();
            }
            let Some(samples) = shared.render_block(session, &mut out[done..whole]) else { break };
            done += samples;
            if let Some(engine) = &stepped {
                engine.hear_news();
            }
        }
        out[done..].fill(0.0);
        if done < whole {
            shared.note_silence(session, (whole - done) / session.format.channels());
        }
        if done > 0 {
            let seconds = frames as f32 / session.format.rate as f32;
            let (old, new) = (f32::from_bits(shared.load.load(Relaxed)), began.elapsed());
            let weight = (seconds / Self::LOAD_SECONDS).min(1.0);
            let load = old + (new.as_secs_f32() / seconds - old) * weight;
            shared.load.store(load.to_bits(), Relaxed);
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
    /// Reports that the output is gone, or is no longer the right one. The device then stops the
    /// backend and follows its [`Recovery`](super::Recovery). Only the first report counts.
    pub fn report_loss(&self, cause: impl Into<Cow<'static, str>>) {
        if !self.session.losing.swap(true, Relaxed) {
            self.session.loss.get_or_init(|| cause.into());
            self.shared.wake_pump();
        }
    }

    /// Whether the device is paused, so that the backend may stop pulling and let its output sleep.
    #[doc(hidden)]
    pub fn is_paused(&self) -> bool {
        self.shared.paused.load(Relaxed)
    }

    /// Has `thread` unparked whenever the device is paused or resumed. Only the first is kept.
    #[doc(hidden)]
    pub fn wake_on_resume(&self, thread: Thread) {
        self.session.sleeper.get_or_init(|| thread);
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

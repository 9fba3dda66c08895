//! Where the audio thread and the control side of one device meet.

use std::{
    borrow::Cow,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::*, fence},
    },
    thread::Thread,
    time::Duration,
};

use aloud_dsp::Isa;

use super::Pacing;
use crate::{
    Format,
    handoff::{BlockFence, Latest, NotificationFlag, RenderCell},
    model::event::EventBus,
    platform::HAS_THREADS,
    render::{Mixer, ObserverStart, OutputMeter, scene::Scene},
};

/// All that the audio thread and the control side of one device share.
pub(crate) struct RenderShared {
    pub scenes: Latest<Scene>,
    /// Put before any scene that follows from it.
    pub observer_start: Latest<ObserverStart>,
    pub history_start: Latest<ObserverStart>,
    pub block_fence: BlockFence,
    pub event_bus: Arc<EventBus>,
    pub mixer: RenderCell<Mixer>,
    /// The token of the session that may render.
    pub output: AtomicU64,
    pub paused: AtomicBool,
    pub notifications: NotificationFlag,
    pub bus_upkeep: NotificationFlag,
    /// There once the program has asked for it.
    pub output_meter: OnceLock<OutputMeter>,
    pub control_thread: OnceLock<Thread>,
    /// Whether that thread will take another step by itself, and nobody waits for a source.
    pub control_is_due: AtomicBool,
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
            history_start: Latest::new(),
            block_fence: BlockFence::default(),
            event_bus: Arc::default(),
            mixer: RenderCell::new(Mixer::new(isa)),
            output: 0.into(),
            paused: false.into(),
            notifications: NotificationFlag::default(),
            bus_upkeep: NotificationFlag::default(),
            output_meter: OnceLock::new(),
            control_thread: OnceLock::new(),
            control_is_due: false.into(),
            clock_nanos: 0.into(),
            playing: 0.into(),
            mixed: 0.into(),
            load: 0.into(),
            underruns: 0.into(),
        }
    }

    /// Unparking is an atomic swap and at most a system call that does not block.
    pub fn wake_control(&self) {
        self.control_thread.get().inspect(|thread| thread.unpark());
    }

    #[inline]
    pub fn clock(&self) -> Duration {
        Duration::from_nanos(self.clock_nanos.load(Relaxed))
    }

    /// Renders the start of `out` if it is `session`'s turn, and returns how many samples that was.
    pub(super) fn render_block(&self, session: &OutputSession, out: &mut [f32]) -> Option<usize> {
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
        if let Some(start) = self.history_start.take() {
            mixer.start_history(&start);
        }
        session.update_observer(&mut mixer);
        if let Some(scene) = scene
            && mixer.scene().is_none_or(|current| current.serial < scene.serial)
        {
            mixer.set_scene(scene);
        }
        mixer.offer_checkpoint();
        if mixer.scene()?.setup.output != session.token || self.paused.load(Relaxed) {
            return None;
        }
        let samples = out.len().min(mixer.max_block_frames() * session.format.channels());
        let report = mixer.render(&mut out[..samples], self.event_bus.is_watched());
        if let Some(observer) = mixer.observer()
            && observer.rendered(&out[..samples], session.format).is_break()
        {
            self.wake_control();
        }
        self.clock_nanos.store(mixer.clock().as_nanos() as u64, Relaxed);
        self.playing.store(report.playing, Relaxed);
        self.mixed.store(report.mixed, Relaxed);
        if report.buses_need_upkeep {
            self.bus_upkeep.raise();
        }
        let is_urgent = report.notify || report.buses_need_upkeep;
        if is_urgent || report.notify_later {
            self.notifications.raise();
            // Pairs with the fence of a control step: either that sees the flag, or this wakes it.
            fence(SeqCst);
            if session.pacing == Pacing::RealTime
                && (is_urgent || !self.control_is_due.load(Relaxed))
            {
                self.wake_control();
            }
        }
        Some(samples)
    }

    /// Counts frames that `session` gave in place of sound, so that a recording has them too.
    pub(super) fn note_silence(&self, session: &OutputSession, frames: usize) {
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
    pub(super) losing: AtomicBool,
    /// The backend's thread that sleeps while the device is paused.
    pub(super) sleeper: OnceLock<Thread>,
}

impl OutputSession {
    pub fn new(format: Format, pacing: Pacing) -> Arc<Self> {
        static TOKENS: AtomicU64 = AtomicU64::new(1);
        let token = TOKENS.fetch_add(1, Relaxed);
        let (latency_nanos, silence, loss, losing, sleeper) = Default::default();
        Arc::new(Self { token, format, pacing, latency_nanos, silence, loss, losing, sleeper })
    }

    /// Whether the application's own thread renders, which may lock, allocate and do control work.
    pub fn renders_inline(&self) -> bool {
        self.pacing == Pacing::Stepped || !HAS_THREADS
    }

    /// Tells the mixer's observer whose turn it is, and of the silence that it has given meanwhile.
    pub fn update_observer(&self, mixer: &mut Mixer) {
        let Some(observer) = mixer.observer() else { return };
        observer.set_may_wait(self.renders_inline());
        if self.silence.load(Relaxed) > 0 {
            observer.silence(self.silence.swap(0, Relaxed), self.format);
        }
    }

    pub fn wake_backend(&self) {
        self.sleeper.get().inspect(|thread| thread.unpark());
    }
}

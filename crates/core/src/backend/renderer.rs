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
    engine::Engine,
    event::Hub,
    handoff::{Latest, NewsFlag, RenderCell, Turnstile},
    render::Mix,
    scene::Scene,
};

/// All that the audio thread and the control side of one device share.
pub(crate) struct Signals {
    pub scenes: Latest<Scene>,
    pub turnstile: Turnstile,
    pub hub: Arc<Hub>,
    pub mix: RenderCell<Mix>,
    /// The token of the line that may render.
    pub output: AtomicU64,
    pub paused: AtomicBool,
    pub news: NewsFlag,
    pub pump: OnceLock<Thread>,
    pub clock_nanos: AtomicU64,
    pub playing: AtomicU32,
    pub mixed: AtomicU32,
    /// The bits of an `f32`.
    pub load: AtomicU32,
    pub underruns: AtomicU64,
}

impl Signals {
    pub fn new(isa: Isa) -> Self {
        Self {
            scenes: Latest::new(),
            turnstile: Turnstile::default(),
            hub: Arc::default(),
            mix: RenderCell::new(Mix::new(isa)),
            output: 0.into(),
            paused: false.into(),
            news: NewsFlag::default(),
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

    /// Renders the start of `out` if it is `line`'s turn, and returns how many samples that was.
    fn render_block(&self, line: &Line, out: &mut [f32]) -> Option<usize> {
        if self.output.load(Acquire) != line.token {
            return None;
        }
        let mut mix = self.mix.borrow()?;
        let _passage = self.turnstile.enter();
        if let Some(tap) = mix.tap() {
            tap.attend(line);
        }
        if let Some(scene) = self.scenes.take() {
            mix.set_scene(scene);
        }
        if mix.scene()?.setup.output != line.token || self.paused.load(Relaxed) {
            return None;
        }
        let samples = out.len().min(mix.room() * line.format.channels());
        let report = mix.render(&mut out[..samples], self.hub.is_watched());
        if let Some(tap) = mix.tap()
            && tap.rendered(samples / line.format.channels()).is_break()
        {
            self.wake_pump();
        }
        self.clock_nanos.store(mix.clock().as_nanos() as u64, Relaxed);
        self.playing.store(report.playing, Relaxed);
        self.mixed.store(report.mixed, Relaxed);
        if report.news {
            self.news.raise();
            if line.pacing == Pacing::RealTime {
                self.wake_pump();
            }
        }
        Some(samples)
    }

    /// Counts frames that `line` gave in place of sound, so that a recording has them too.
    fn note_silence(&self, line: &Line, frames: usize) {
        line.silence.fetch_add(frames as u64, Relaxed);
        if self.output.load(Acquire) == line.token
            && let Some(mut mix) = self.mix.borrow()
            && let Some(tap) = mix.tap()
        {
            let _passage = self.turnstile.enter();
            tap.attend(line);
        }
    }
}

/// One run of one backend, from its start to its stop or loss.
pub(crate) struct Line {
    pub token: u64,
    pub format: Format,
    pub pacing: Pacing,
    pub latency_nanos: AtomicU64,
    /// Frames of silence that no recording has been told of.
    pub silence: AtomicU64,
    pub loss: OnceLock<Cow<'static, str>>,
    /// Lets only the first report touch `loss`, as a second would wait for it.
    losing: AtomicBool,
}

impl Line {
    pub fn new(token: u64, format: Format, pacing: Pacing) -> Arc<Self> {
        let (latency_nanos, silence, loss, losing) = Default::default();
        Arc::new(Self { token, format, pacing, latency_nanos, silence, loss, losing })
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

    pub(crate) fn new(signals: Arc<Signals>, line: Arc<Line>, engine: Weak<Engine>) -> Self {
        Self { monitor: Monitor { signals, line }, engine }
    }

    /// What the backend's `open` asked for.
    pub fn format(&self) -> Format {
        self.monitor.line.format
    }

    /// A handle for reporting on the output, from any thread.
    pub fn monitor(&self) -> Monitor {
        self.monitor.clone()
    }

    /// Fills `out` with any number of interleaved frames, with full scale at 1. The samples do not
    /// depend on how many are asked for at a time.
    ///
    /// On a [real-time](Pacing::RealTime) backend this never locks, waits, allocates, frees or
    /// logs. It gives silence while the device is paused, and once the device is closed or has
    /// another backend.
    pub fn render(&mut self, out: &mut [f32]) {
        let Monitor { signals, line } = &self.monitor;
        let (began, frames) = (Instant::now(), out.len() / line.format.channels());
        let stepped = if line.pacing == Pacing::Stepped { self.engine.upgrade() } else { None };
        let (mut done, whole) = (0, frames * line.format.channels());
        while done < whole {
            if let Some(engine) = &stepped {
                engine.before_step();
            }
            let Some(samples) = signals.render_block(line, &mut out[done..whole]) else { break };
            done += samples;
            if let Some(engine) = &stepped {
                engine.hear_news();
            }
        }
        out[done..].fill(0.0);
        if done < whole {
            signals.note_silence(line, (whole - done) / line.format.channels());
        }
        if done > 0 {
            let seconds = frames as f32 / line.format.rate as f32;
            let (old, new) = (f32::from_bits(signals.load.load(Relaxed)), began.elapsed());
            let weight = (seconds / Self::LOAD_SECONDS).min(1.0);
            let load = old + (new.as_secs_f32() / seconds - old) * weight;
            signals.load.store(load.to_bits(), Relaxed);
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
    signals: Arc<Signals>,
    line: Arc<Line>,
}

impl Monitor {
    /// Reports that the output is gone, or is no longer the right one. The device then stops the
    /// backend and follows its [`Recovery`](super::Recovery). Only the first report counts.
    pub fn report_loss(&self, cause: impl Into<Cow<'static, str>>) {
        if !self.line.losing.swap(true, Relaxed) {
            self.line.loss.get_or_init(|| cause.into());
            self.signals.wake_pump();
        }
    }

    /// Reports that the output ran dry once.
    pub fn report_underrun(&self) {
        self.signals.underruns.fetch_add(1, Relaxed);
    }

    /// Reports how long it takes until a frame that is rendered now is heard.
    pub fn report_latency(&self, latency: Duration) {
        self.line.latency_nanos.store(latency.as_nanos() as u64, Relaxed);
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

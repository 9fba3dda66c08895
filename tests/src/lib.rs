//! What the behaviour tests share: an offline rig, test signals and comparisons.

mod effects;
mod mock_backend;
mod space;

use std::{f64::consts::TAU, fmt::Debug, sync::mpsc, time::Duration};

use aloud::{Buffer, Capture, Context, Device, ErrorKind, Event, Events, Format, Source, Take};
pub use effects::{EachSample, crackle, each_sample};
pub use mock_backend::{Failure, MockBackend, MockControl, Step, pull};
pub use space::{direction, energy_vector, send_only_to, speakers_heard};

/// The rate of the rig and of its buffers.
pub const RATE: u32 = 48_000;
/// Frames in one measurement: whole cycles of any multiple of 10 Hz.
pub const WINDOW: usize = 4_800;
/// Frames in which any change has taken full effect.
pub const SETTLE: usize = 1_024;
/// How long a test waits for another thread before it fails. A test that passes never uses it up.
pub const TIMEOUT: Duration = Duration::from_secs(60);

/// An offline device with one context.
pub struct Rig {
    /// The device.
    pub device: Device,
    /// Its context.
    pub context: Context,
    /// Its output.
    pub capture: Capture,
}

impl Default for Rig {
    fn default() -> Self {
        Self::with_format(Format::stereo(RATE))
    }
}

impl Rig {
    /// A rig whose output is not stereo at [`RATE`].
    pub fn with_format(format: Format) -> Self {
        let (device, capture) = Device::offline(format);
        Self { context: device.create_context().unwrap(), device, capture }
    }

    /// A rig with one speaker, which plays a mono source's samples as they are.
    pub fn mono() -> Self {
        Self::with_format(Format::mono(RATE))
    }

    /// A source that has yet to play, with one [`note`](Self::note) queued for each pitch.
    pub fn queue_of(&self, pitches: &[f32]) -> (Source, Vec<Buffer>) {
        let source = self.context.source().build().unwrap();
        let notes: Vec<_> = pitches.iter().map(|&hz| self.note(hz)).collect();
        notes.iter().for_each(|note| source.queue(note).unwrap());
        (source, notes)
    }

    /// The gain at which one [`tone`] is heard, over all speakers, once changes have settled.
    pub fn gain(&mut self) -> f32 {
        let take = self.listen();
        take.level() * (2.0 * take.format().channels() as f32).sqrt() / 0.25
    }

    /// The gain at which each of several tones is heard on a [`mono`](Self::mono) rig.
    pub fn gains<const N: usize>(&mut self, pitches: [f32; N]) -> [f32; N] {
        let take = self.listen();
        pitches.map(|hz| amplitude(take.samples(), hz) / 0.25)
    }

    /// A mono buffer at [`RATE`].
    pub fn buffer(&self, samples: &[f32]) -> Buffer {
        self.device.buffer(Format::mono(RATE), samples).unwrap()
    }

    /// A buffer with one [`WINDOW`] of a tone.
    pub fn note(&self, hz: f32) -> Buffer {
        self.buffer(&tone(hz, WINDOW))
    }

    /// Starts an endless tone one unit ahead.
    pub fn drone(&self, hz: f32) -> Source {
        let source = self.context.source().buffer(&self.note(hz));
        source.position([0.0, 0.0, -1.0]).looping(true).play().unwrap()
    }

    /// Renders the next frames.
    pub fn render(&mut self, frames: usize) -> Take {
        self.capture.render(frames)
    }

    /// Lets changes settle, then renders one [`WINDOW`].
    pub fn listen(&mut self) -> Take {
        self.render(SETTLE);
        self.render(WINDOW)
    }

    /// Renders `notes` windows, and gives each one's pitch to the nearest 100 Hz, or 0.
    pub fn melody(&mut self, notes: usize) -> Vec<u32> {
        let note = |_| self.render(WINDOW).slice(SETTLE..WINDOW - SETTLE).pitch().unwrap_or(0.0);
        (0..notes).map(note).map(|hz| (hz / 100.0).round() as u32 * 100).collect()
    }
}

/// A sine at a quarter of full scale, for playing at [`RATE`].
pub fn tone(hz: f32, frames: usize) -> Vec<f32> {
    let phase = |frame| TAU * f64::from(hz) * frame as f64 / f64::from(RATE);
    (0..frames).map(|frame| 0.25 * phase(frame).sin() as f32).collect()
}

/// The amplitude of one frequency in samples at [`RATE`] that hold whole cycles of it.
pub fn amplitude(samples: &[f32], hz: f32) -> f32 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (frame, &sample) in samples.iter().enumerate() {
        let (sin, cos) = (TAU * f64::from(hz) * frame as f64 / f64::from(RATE)).sin_cos();
        real += f64::from(sample) * cos;
        imaginary += f64::from(sample) * sin;
    }
    (2.0 * real.hypot(imaginary) / samples.len() as f64) as f32
}

/// Panics unless `got` is within 1% of `want`, or next to nothing away from it.
#[track_caller]
pub fn assert_near(got: f32, want: f32) {
    assert!(is_near((got, want)), "got {got}, want {want}");
}

/// Samples that all differ, so that each tells which frame it is.
pub fn staircase(frames: usize) -> Vec<f32> {
    (1..=frames).map(|frame| frame as f32 / (1 << 20) as f32).collect()
}

/// How long `frames` last at [`RATE`].
pub fn time_of(frames: usize) -> Duration {
    Format::mono(RATE).duration_of(frames as u64)
}

/// Panics unless `take` holds just these samples, and names the first that differs.
#[track_caller]
pub fn assert_samples(take: &Take, want: &[f32]) {
    assert_eq!(take.samples().len(), want.len());
    if let Some(at) = take.samples().iter().zip(want).position(|(got, want)| got != want) {
        panic!("sample {at} is {}, not {}", take.samples()[at], want[at]);
    }
}

/// Panics unless `result` is an error of this kind whose message has these words.
#[track_caller]
pub fn assert_refused<T: Debug>(result: aloud::Result<T>, kind: ErrorKind, words: &str) {
    let error = result.expect_err(words);
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(words), "{words:?} is not in: {error}");
}

/// Waits for the first event that `pick` makes something of.
#[track_caller]
pub fn await_event<T>(events: &Events, pick: impl FnMut(Event) -> Option<T>) -> T {
    std::iter::from_fn(|| events.wait(TIMEOUT)).find_map(pick).expect("the event never came")
}

/// Runs `body`, and panics if it hangs.
#[track_caller]
pub fn without_hanging(body: impl FnOnce() + Send + 'static) {
    let (done, outcome) = mpsc::channel();
    std::thread::spawn(move || {
        body();
        done.send(())
    });
    outcome.recv_timeout(TIMEOUT).expect("it hung or panicked");
}

/// [`assert_near`] for each of several values.
#[track_caller]
pub fn assert_all_near<const N: usize>(got: [f32; N], want: [f32; N]) {
    assert!(got.into_iter().zip(want).all(is_near), "got {got:?}, want {want:?}");
}

fn is_near((got, want): (f32, f32)) -> bool {
    (got - want).abs() <= 0.01 * want.abs() + 1e-5
}

/// Waits for some source to stop.
#[track_caller]
pub fn await_stop(events: &Events) {
    let stop = |it| matches!(it, Event::SourceState { state: aloud::SourceState::Stopped, .. });
    await_event(events, |event| stop(event).then_some(()));
}

/// The same `cases` on every run, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` asks for others.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed, contextualize_config};
    let rng_seed = RngSeed::Fixed(1);
    contextualize_config(Config { cases, rng_seed, failure_persistence: None, ..Config::default() })
}

/// The manual's examples are compiled, and where they need no device or file, run.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    struct Readme;
    #[doc = include_str!("../../docs/backends.md")]
    struct Backends;
    #[doc = include_str!("../../docs/buses.md")]
    struct Buses;
    #[doc = include_str!("../../docs/effects.md")]
    struct Effects;
    #[doc = include_str!("../../docs/recording.md")]
    struct Recording;
    #[doc = include_str!("../../docs/rust.md")]
    struct Rust;
    #[doc = include_str!("../../docs/sounds.md")]
    struct Sounds;
    #[doc = include_str!("../../docs/testing.md")]
    struct Testing;
    #[doc = include_str!("../../docs/web.md")]
    struct Web;
    #[doc = include_str!("../../docs/time.md")]
    struct Time;
}

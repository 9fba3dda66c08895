//! The device: an output, its buffers, and how it mixes.

use std::{fmt, sync::Arc, time::Duration};

use aloud_backend_null::{Capture, CaptureBackend};
use aloud_core::{
    Backend, Error, Event, Events, Format, Hrtf, Output, Result, Stats, Subscription,
    raw::{Capacity, Engine, MixSetting},
};

use crate::{
    Buffer, Context, Sample,
    environment::{Preferences, new_engine, output_backend, output_names},
};

/// An output, with the buffers and contexts that play on it.
///
/// Clones are the same device. It closes when the last handle to it, or to anything made from it,
/// is dropped.
#[derive(Clone)]
pub struct Device(Arc<Shared>);

struct Shared {
    engine: Arc<Engine>,
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.engine.close();
    }
}

impl Device {
    /// Opens the system's default output. The device follows that when it changes, and reopens it
    /// by itself when it is lost.
    ///
    /// A user can override the output, its latency, the HRTF and the voice budget with
    /// `ALOUD_BACKEND`, `ALOUD_CAPTURE_FILE`, `ALOUD_LATENCY_MS`, `ALOUD_HRTF` and `ALOUD_VOICES`.
    pub fn open_default() -> Result<Self> {
        Self::open_output(None)
    }

    /// Opens one of the [`outputs`](Self::outputs). Its loss is an [`Event::Disconnected`].
    pub fn open(name: &str) -> Result<Self> {
        Self::open_output(Some(name))
    }

    /// The names of the outputs, the default first.
    pub fn outputs() -> Result<Vec<String>> {
        output_names()
    }

    /// Plays into a backend of your choice.
    pub fn with_backend(backend: impl Backend) -> Result<Self> {
        Self::with_engine(new_engine()?, backend)
    }

    /// A device that renders only when its [`Capture`] asks, for tests and files.
    ///
    /// # Panics
    ///
    /// If no backend could have this format, or `ALOUD_SIMD` has an unknown value. To get an error
    /// instead, pass [`CaptureBackend::stepped`] to [`with_backend`](Self::with_backend).
    #[track_caller]
    pub fn offline(format: Format) -> (Self, Capture) {
        let (backend, capture) = CaptureBackend::stepped(format);
        match Self::with_backend(backend) {
            Ok(device) => (device, capture),
            Err(error) => panic!("{error}"),
        }
    }

    fn open_output(name: Option<&str>) -> Result<Self> {
        let (backend, preferences) = (output_backend(name, None)?, Preferences::read()?);
        let engine = new_engine()?;
        preferences.apply(&engine);
        Self::with_engine(engine, backend)
    }

    #[doc(hidden)]
    pub fn with_engine(engine: Arc<Engine>, backend: impl Backend) -> Result<Self> {
        let device = Self(Arc::new(Shared { engine }));
        device.set_backend(backend).map(|()| device)
    }

    #[doc(hidden)]
    #[inline]
    pub fn engine(&self) -> &Arc<Engine> {
        &self.0.engine
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Makes a world for sources to play in. All of a device's contexts are heard together.
    pub fn create_context(&self) -> Result<Context> {
        Context::new(self)
    }

    /// Makes a buffer with no sound in it.
    pub fn create_buffer(&self) -> Result<Buffer> {
        Buffer::new(self)
    }

    /// Makes a buffer from interleaved samples, which are copied.
    pub fn buffer<S: Sample>(&self, format: Format, samples: &[S]) -> Result<Buffer> {
        let buffer = self.create_buffer()?;
        buffer.fill(format, samples)?;
        Ok(buffer)
    }

    /// Decodes a whole file into a buffer. See [`Sound`](crate::Sound) for the formats, and for
    /// mixing down to mono so that the sound can be placed.
    #[cfg(feature = "decode")]
    pub fn load(&self, path: impl AsRef<std::path::Path>) -> Result<Buffer> {
        self.decode(crate::Sound::open(path)?)
    }

    /// Decodes a whole sound into a buffer, up to 2^28 samples: 46 minutes of stereo at 48 kHz.
    #[cfg(feature = "rodio")]
    pub fn decode(&self, sound: crate::Sound) -> Result<Buffer> {
        sound.into_buffer(self)
    }

    /// Moves the sound to another backend while it plays. Buffers, sources and effects carry on,
    /// also in another format. If the new backend fails to start, the old one keeps playing.
    pub fn set_backend(&self, backend: impl Backend) -> Result<()> {
        self.engine().set_backend(Box::new(backend))
    }

    /// Where the sound goes now.
    pub fn output(&self) -> Output {
        self.engine().output().expect("an open device has an output")
    }

    /// Renders for headphones through `hrtf`, or with `None` for speakers. It can be switched
    /// while playing, and takes effect whenever the output is stereo.
    pub fn set_hrtf(&self, hrtf: Option<Hrtf>) {
        self.engine().configure(MixSetting::Hrtf(hrtf));
    }

    /// The HRTF set in effect.
    pub fn hrtf(&self) -> Option<Hrtf> {
        self.engine().mix_info().ok()?.hrtf
    }

    /// Encodes stereo output as UHJ, which plays on two speakers and can be decoded to surround.
    /// HRTF outranks it.
    pub fn set_uhj(&self, enabled: bool) {
        self.engine().configure(MixSetting::Uhj(enabled));
    }

    /// Whether the output is UHJ.
    pub fn is_uhj(&self) -> bool {
        self.engine().mix_info().is_ok_and(|info| info.uhj)
    }

    /// Turns an overload down to full scale instead of letting it clip. Below full scale it
    /// changes nothing. Until this is called it is on for real-time backends only.
    pub fn set_limiter(&self, enabled: bool) {
        self.engine().configure(MixSetting::Limiter(Some(enabled)));
    }

    /// Whether the limiter is on.
    pub fn has_limiter(&self) -> bool {
        self.engine().mix_info().is_ok_and(|info| info.limiter)
    }

    /// Mixes at most this many sources at once. The others, those of lowest
    /// [priority](crate::Source::set_priority) and then the quietest, keep their place in silence
    /// and fade back in when there is room.
    pub fn set_voice_budget(&self, voices: Option<usize>) {
        self.engine().configure(MixSetting::VoiceBudget(voices));
    }

    /// The voice budget.
    pub fn voice_budget(&self) -> Option<usize> {
        self.engine().mix_info().ok()?.voice_budget
    }

    /// Allows this many sources over all contexts: 4,096 at first, and up to 65,536.
    pub fn set_max_sources(&self, sources: usize) -> Result<()> {
        self.engine().set_capacity(Capacity { sources, ..self.engine().capacity() })
    }

    /// Gives each source this many [sends](crate::Source::set_send): 2 at first, and up to 6.
    pub fn set_max_sends(&self, sends: usize) -> Result<()> {
        self.engine().set_capacity(Capacity { sends, ..self.engine().capacity() })
    }

    /// Silences the output and stops time. Sources keep their state and place.
    pub fn pause(&self) {
        self.engine().set_paused(true);
    }

    /// Goes on after a [`pause`](Self::pause).
    pub fn resume(&self) {
        self.engine().set_paused(false);
    }

    /// How much sound has been rendered. [`Source::play_at`](crate::Source::play_at) goes by it.
    pub fn clock(&self) -> Duration {
        self.engine().clock()
    }

    /// Records everything that decides the sound from the next frame on, until the device closes.
    /// A [`Replay`](crate::replay::Replay) of the file gives exactly the samples that are played.
    ///
    /// Sources that are playing go on from where they are, through a short cross-fade, and effects
    /// start again from silence. If the file cannot be written later on, the recording ends with a
    /// [fault](Self::take_fault) and the sound goes on.
    ///
    /// # Errors
    ///
    /// If the file cannot be created, or the device is being recorded already.
    pub fn record(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        aloud_record::record(self.engine(), path.as_ref(), |_| {}).map(drop)
    }

    /// Ends the recording, if there is one, and waits until it is written.
    ///
    /// # Errors
    ///
    /// If it ended early, as on a full disk.
    pub fn stop_recording(&self) -> Result<()> {
        self.engine().stop_recording()
    }

    /// Latency, underruns, voice counts and mixer load.
    pub fn stats(&self) -> Stats {
        self.engine().stats()
    }

    /// Collects the device's events from now on, to be read when it suits you.
    pub fn events(&self) -> Events {
        self.engine().events()
    }

    /// Calls `handler` with each event, on a thread of its own. It may call into aloud. A panic in
    /// it becomes a [fault](Self::take_fault), and it is called again for the next event.
    ///
    /// On the web it is called between blocks, on the one thread.
    pub fn on_event(&self, handler: impl FnMut(Event) + Send + 'static) -> Result<Subscription> {
        self.engine().subscribe(handler)
    }

    /// The latest failure that had no caller to go to, such as damage halfway through a streamed
    /// file or a panic in a callback. Each is also an [`Event::Fault`].
    pub fn take_fault(&self) -> Option<Error> {
        self.engine().take_fault()
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.output()).finish()
    }
}

//! Recording from a microphone or another input.

mod buffer;
mod device;
#[cfg(system_devices)]
mod resample;

use std::{fmt, sync::Arc, thread, time::Duration};

use aloud_core::{
    Connection, Error, Event, Events, Format, Result, Subscription,
    limits::OUTPUT_RATES,
    raw::{EventBus, Process, Worker, join, spawn, within_limit},
};
use parking_lot::Mutex;

use self::{buffer::CaptureBuffer, device::InputDevice};

/// How often the worker collects sound that nobody has asked for, and tries to reopen.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// A microphone or another input, in the format that you ask for.
///
/// The hardware is in use only between [`start`](Self::start) and [`stop`](Self::stop). Where
/// `ALOUD_BACKEND` replaces the sound card there is one input, which gives silence.
///
/// ```no_run
/// use aloud::{Format, Input};
///
/// let input = Input::open(None, Format::mono(16_000), 16_000)?;
/// input.start()?;
/// // Then, in each frame of the game:
/// let mut speech = vec![0.0; input.available()];
/// input.read(&mut speech);
/// # Ok::<(), aloud::Error>(())
/// ```
pub struct Input {
    format: Format,
    process: Process,
    shared: Arc<Shared>,
    /// Present while started.
    worker: Mutex<Option<(Arc<()>, Worker)>>,
}

struct Shared {
    events: Arc<EventBus>,
    /// Held while the hardware is opened, which can take long. Taken before `buffer`.
    device: Mutex<InputDevice>,
    buffer: Mutex<CaptureBuffer>,
    status: Mutex<(String, Connection)>,
}

impl Input {
    #[doc(hidden)]
    pub const MAX_SAMPLES: usize = 1 << 28;

    /// Opens one of the [`names`](Self::names), whose loss is an [`Event::Disconnected`], or with
    /// `None` the system's default, which is followed and reopened.
    ///
    /// The rate is from 8 to 384 kHz. Up to `capacity_frames` wait to be read, at most 2^28 samples,
    /// and what is recorded while that many wait is dropped.
    pub fn open(name: Option<&str>, format: Format, capacity_frames: usize) -> Result<Self> {
        if !OUTPUT_RATES.contains(&format.rate) {
            return Err(Error::out_of_range("the input's rate", format.rate, "8000 to 384000"));
        }
        if !format.layout.is_speakers() {
            let cause =
                format!("an input has a channel for each speaker, so it cannot be {format}");
            return Err(Error::backend(name.unwrap_or("default"), cause));
        }
        if capacity_frames == 0 {
            return Err(Error::out_of_range("the input's capacity", 0, "1 frame or more"));
        }
        let samples = (capacity_frames as u64).saturating_mul(format.channels() as u64);
        within_limit("samples of recording", samples, Self::MAX_SAMPLES as u64)?;
        let (device, name) = InputDevice::find(name)?;
        let shared = Arc::new(Shared {
            events: Arc::default(),
            device: Mutex::new(device),
            buffer: Mutex::new(CaptureBuffer::new(format, capacity_frames)),
            status: Mutex::new((name, Connection::Connected)),
        });
        Ok(Self { format, process: Process::current(), shared, worker: Mutex::default() })
    }

    /// The names of the inputs, the default first.
    pub fn names() -> Result<Vec<String>> {
        device::names()
    }

    /// The name of what it records from.
    pub fn name(&self) -> String {
        self.shared.status.lock().0.clone()
    }

    /// The layout and rate that [`read`](Self::read) gives.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Begins to record, unless it already does.
    ///
    /// A named input that is not there fails and is lost. A default one keeps trying.
    pub fn start(&self) -> Result<()> {
        let mut worker = self.worker.lock();
        if worker.is_some() && self.connection() != Connection::Lost {
            return Ok(());
        }
        self.stop_worker(worker.take());
        if let Err(error) = self.shared.connect()
            && self.shared.lose(error.to_string()) == Connection::Lost
        {
            return Err(error);
        }
        let (shared, started) = (self.shared.clone(), Arc::new(()));
        let wanted = Arc::downgrade(&started);
        let thread = spawn("aloud-input", move || {
            while wanted.strong_count() > 0 && shared.poll() != Connection::Lost {
                thread::park_timeout(POLL_INTERVAL);
            }
        });
        *worker = Some((started, thread.inspect_err(|_| self.shared.release())?));
        Ok(())
    }

    /// Stops recording. What was recorded can still be read.
    pub fn stop(&self) {
        // A forked child has no threads of ours, and they may have held the locks.
        if self.process.is_current() {
            self.stop_worker(self.worker.lock().take());
        }
    }

    /// How many frames wait to be read.
    pub fn available(&self) -> usize {
        self.shared.buffer.lock().available()
    }

    /// Moves the oldest frames into `out`, interleaved, and returns how many frames that was. It
    /// never waits for more.
    pub fn read(&self, out: &mut [f32]) -> usize {
        self.shared.buffer.lock().read(out)
    }

    /// Whether the input was there when it was last used.
    pub fn is_connected(&self) -> bool {
        self.connection() == Connection::Connected
    }

    /// Whether the input is there, being reopened, or lost until it is started again.
    pub fn connection(&self) -> Connection {
        self.shared.status.lock().1
    }

    /// Collects the input's losses and returns from now on.
    pub fn events(&self) -> Events {
        self.shared.events.listen()
    }

    /// Calls `handler` with each loss and return, on a thread of its own.
    pub fn on_event(&self, handler: impl FnMut(Event) + Send + 'static) -> Result<Subscription> {
        self.shared.events.subscribe(handler)
    }

    fn stop_worker(&self, worker: Option<(Arc<()>, Worker)>) {
        join(worker.map(|(_, thread)| thread));
        self.shared.release();
    }
}

impl Shared {
    fn connect(&self) -> Result<()> {
        let mut device = self.device.lock();
        let (name, source) = device.start()?;
        self.buffer.lock().set_source(Some(source));
        let before =
            std::mem::replace(&mut *self.status.lock(), (name.clone(), Connection::Connected));
        if before.1 != Connection::Connected {
            self.events.announce(Connection::Connected, name);
        }
        Ok(())
    }

    fn release(&self) {
        self.device.lock().stop();
        self.buffer.lock().set_source(None);
    }

    fn lose(&self, cause: String) -> Connection {
        self.release();
        let reopens = self.device.lock().is_default();
        let now = if reopens { Connection::Reopening } else { Connection::Lost };
        if std::mem::replace(&mut self.status.lock().1, now) != now {
            self.events.announce(now, cause);
        }
        now
    }

    /// One step of the worker: collects sound, and deals with a loss.
    fn poll(&self) -> Connection {
        self.buffer.lock().collect();
        let loss = self.device.lock().loss();
        let connection = loss.map_or_else(|| self.status.lock().1, |cause| self.lose(cause));
        if connection == Connection::Reopening {
            let _ = self.connect();
        }
        connection
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        if !self.process.is_current() {
            return std::mem::forget((self.shared.clone(), self.worker.get_mut().take()));
        }
        self.stop();
        self.shared.events.close();
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name()).field(&self.format).finish()
    }
}

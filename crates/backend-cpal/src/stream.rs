//! The thread that keeps one stream going, and the rules that hold on every sound system.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, SyncSender},
    },
    thread::JoinHandle,
    time::Duration,
};

use aloud_core::{
    BackendError, Renderer,
    raw::{contain, join, spawn},
};

use crate::port::{Port, System};

/// How often a stream that hears nothing looks up.
pub(crate) const TICK: Duration = Duration::from_millis(50);

/// Frames are handled this many at a time, so that any callback size needs no allocation.
pub(crate) const CHUNK: usize = 1024;

/// What a stream does with its frames. Both are called on the audio thread.
pub enum Flow {
    /// Takes them from a device's mixer.
    Play(Renderer),
    /// Passes them on, interleaved.
    Record(Recorder),
}

type Recorder = Box<dyn FnMut(&[f32]) + Send>;

/// Sound on its way to or from a device. Dropping it plays out what was rendered, and lets go.
#[derive(Debug)]
pub struct Stream {
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Port {
    /// Starts a stream. `on_loss` hears why, if that ends before it is dropped.
    pub fn start(
        &mut self,
        flow: Flow,
        on_loss: impl Fn(String) + Send + 'static,
    ) -> Result<Stream, BackendError> {
        let (stop, (ready, outcome)) = (Arc::<AtomicBool>::default(), mpsc::sync_channel(1));
        let (port, ready, on_loss) = (self.clone(), Some(ready), Box::new(on_loss));
        let mut run = Run { port, stop: stop.clone(), ready, on_loss, quiet: Duration::ZERO };
        let thread = spawn("aloud-audio", move || {
            let served = contain("the audio thread", || match run.port.system {
                #[cfg(target_os = "linux")]
                System::Pulse => crate::pulse::serve(&mut run, flow),
                System::Card => crate::card::serve(&mut run, flow),
            });
            served.unwrap_or_else(|panic| run.fail(panic.into()));
        })?;
        let stream = Stream { stop, thread: Some(thread) };
        *self = outcome.recv()??;
        Ok(stream)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.stop.store(true, Relaxed);
        join(self.thread.take());
    }
}

/// A stream, as its own thread sees it.
pub(crate) struct Run {
    pub port: Port,
    stop: Arc<AtomicBool>,
    ready: Option<SyncSender<Result<Port, BackendError>>>,
    on_loss: Box<dyn Fn(String) + Send>,
    quiet: Duration,
}

/// Whether sound has begun to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Starting,
    Running,
}

impl Run {
    /// Lets [`Port::start`] return.
    pub fn announce(&mut self) {
        if let Some(ready) = self.ready.take() {
            let _ = ready.send(Ok(self.port.clone()));
        }
    }

    /// Fails the start, or reports a loss. It must come before the flow is dropped, which would
    /// report a loss of its own with a poorer cause.
    pub fn fail(&mut self, cause: BackendError) {
        match self.ready.take() {
            Some(ready) => drop(ready.send(Err(cause))),
            None => (self.on_loss)(cause.to_string()),
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    pub fn note_progress(&mut self) {
        self.quiet = Duration::ZERO;
    }

    /// Counts a [`TICK`] in which no sound moved, and gives up after too many. Ticks are counted
    /// and not timed, so that a program which was suspended does not blame its device.
    pub fn note_quiet(&mut self, phase: Phase) -> Result<(), BackendError> {
        let patience = Duration::from_millis(match phase {
            // A wireless headset takes seconds to wake.
            Phase::Starting => 4_000,
            Phase::Running if self.port.target.is_default() => 300,
            // The loss of a named device is final, so it gets longer.
            Phase::Running => 2_000,
        });
        self.quiet += TICK;
        match self.quiet > patience + 2 * self.port.target.latency {
            true => Err(format!("the stream stood still for {:?}", self.quiet).into()),
            false => Ok(()),
        }
    }
}

/// Asks for real-time priority for this thread. A refusal is usual, and changes nothing.
pub(crate) fn ask_for_priority() {
    #[cfg(target_os = "linux")]
    {
        use thread_priority::*;
        // Below the sound servers, which this thread feeds.
        let priority = ThreadPriority::Min;
        let policy = ThreadSchedulePolicy::Realtime(RealtimeThreadSchedulePolicy::RoundRobin);
        let _ = set_thread_priority_and_policy(thread_native_id(), priority, policy);
    }
    #[cfg(windows)]
    let _ = thread_priority::set_current_thread_priority(thread_priority::ThreadPriority::Max);
}

//! The thread that opens one stream and keeps it going, and the handle that controls it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, SyncSender},
    },
    time::Duration,
};

use aloud_core::{
    BackendError, Format, Renderer,
    raw::{Worker, join, spawn},
};

use crate::{DeviceInfo, DeviceRequest, Result};

/// Frames are handled this many at a time, so that any callback size needs no allocation.
pub const CHUNK_FRAMES: usize = 1024;

/// What a stream does with its frames, on the audio thread.
pub enum Transfer {
    /// Takes them from a device's mixer.
    Playback(Renderer),
    /// Passes them on, interleaved.
    Capture(CaptureCallback),
}

type CaptureCallback = Box<dyn FnMut(&[f32]) + Send>;
type LossCallback = Box<dyn Fn(String) + Send>;

/// The request as the search left it, and what it opened.
type OpenReply = (DeviceRequest, Result<(DeviceInfo, Format)>);

struct StartMessage {
    transfer: Transfer,
    on_loss: LossCallback,
    reply: SyncSender<Result>,
}

/// An open device. Dropping it plays out what was rendered, and lets go.
#[derive(Debug)]
pub struct Stream {
    device: DeviceInfo,
    format: Format,
    thread: StreamThread,
}

#[derive(Debug)]
struct StreamThread {
    start: Option<SyncSender<StartMessage>>,
    stop: Arc<AtomicBool>,
    handle: Option<Worker>,
}

impl Stream {
    /// Opens the device on the first host that can. No sound moves yet.
    pub fn open(request: &mut DeviceRequest) -> Result<Self> {
        let ((reply, opened), (start, started)) = (mpsc::sync_channel(1), mpsc::sync_channel(1));
        let stop = Arc::<AtomicBool>::default();
        let context = StreamContext {
            request: request.clone(),
            stop: stop.clone(),
            open_reply: Some(reply),
            start: started,
            start_reply: None,
            on_loss: None,
        };
        let handle = Some(spawn("aloud-audio", move || context.run())?);
        let thread = StreamThread { start: Some(start), stop, handle };
        let outcome;
        (*request, outcome) = opened.recv()?;
        outcome.map(|(device, format)| Self { device, format, thread })
    }

    /// The device's name in the list.
    pub fn device_name(&self) -> &str {
        &self.device.name
    }

    /// What the device gives or takes.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Lets sound move. `on_loss` hears why, if that ends before the stream is dropped.
    pub fn start(
        &mut self,
        transfer: Transfer,
        on_loss: impl Fn(String) + Send + 'static,
    ) -> Result {
        let start = self.thread.start.take().ok_or("the stream has been started already")?;
        let (reply, started) = mpsc::sync_channel(1);
        let message = StartMessage { transfer, on_loss: Box::new(on_loss), reply };
        start.send(message).map_err(|_| "the stream's thread has ended")?;
        started.recv()?
    }
}

impl Drop for StreamThread {
    fn drop(&mut self) {
        self.start = None;
        self.stop.store(true, Relaxed);
        join(self.handle.take());
    }
}

/// A stream, as its own thread sees it. The thread is unparked when the stream is stopped.
pub struct StreamContext {
    request: DeviceRequest,
    stop: Arc<AtomicBool>,
    open_reply: Option<SyncSender<OpenReply>>,
    start: Receiver<StartMessage>,
    start_reply: Option<SyncSender<Result>>,
    on_loss: Option<LossCallback>,
}

impl StreamContext {
    fn run(mut self) {
        let mut request = self.request.clone();
        let outcome = request.search(|request, session, device, format| {
            // After a panic in a running stream, no other host may take over unasked.
            if self.open_reply.is_none() {
                return Err("the stream has ended".into());
            }
            self.request = request.clone();
            session.stream(device, format, &mut self)
        });
        match (outcome, self.open_reply.take()) {
            (Err(cause), Some(reply)) => drop(reply.send((request, Err(cause)))),
            (Err(cause), None) => self.fail(cause),
            (Ok(()), _) => {}
        }
    }

    /// What the program asked for.
    pub fn request(&self) -> &DeviceRequest {
        &self.request
    }

    /// Lets [`Stream::open`] return, and waits for [`Stream::start`]. `None` if that never comes.
    pub fn opened(&mut self, device: DeviceInfo, format: Format) -> Option<Transfer> {
        self.open_reply.take()?.send((self.request.clone(), Ok((device, format)))).ok()?;
        let StartMessage { transfer, on_loss, reply } = self.start.recv().ok()?;
        (self.start_reply, self.on_loss) = (Some(reply), Some(on_loss));
        Some(transfer)
    }

    /// Lets [`Stream::start`] return.
    pub fn started(&mut self) {
        if let Some(reply) = self.start_reply.take() {
            let _ = reply.send(Ok(()));
        }
    }

    /// Fails the start, or reports a loss. It must come before the [`Transfer`] is dropped, which
    /// would report a loss of its own with a poorer cause.
    pub fn fail(&mut self, cause: BackendError) {
        match self.start_reply.take() {
            Some(reply) => drop(reply.send(Err(cause))),
            None => self.on_loss.iter().for_each(|report| report(cause.to_string())),
        }
    }

    /// Whether the [`Stream`] is being dropped.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// The cause to report when the stream should be reopened on a new default device.
    pub fn default_changed(&self) -> BackendError {
        format!("the default {} changed", self.request.direction()).into()
    }

    /// How long a stream may move no sound before it counts as stalled.
    pub fn stall_limit(&self, is_running: bool) -> Duration {
        let margin = Duration::from_millis(match is_running {
            // A wireless headset takes seconds to wake.
            false => 4_000,
            true if self.request.is_default() => 300,
            // The loss of a named device is final, so it gets longer.
            true => 2_000,
        });
        margin + 2 * self.request.latency()
    }
}

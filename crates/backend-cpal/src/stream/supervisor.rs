//! The thread that owns a cpal stream: it pauses it, and notices when it is lost.

use std::{
    sync::atomic::Ordering::Relaxed,
    thread,
    time::{Duration, Instant},
};

use aloud_backend_common::{
    DeviceInfo, DeviceRequest, Direction, PauseTimer, Result, StreamContext, TICK, WaitTimer,
};
use aloud_core::Format;
use cpal::{Host, traits::StreamTrait};

use super::{CpalStream, Shared};
use crate::{ALSA, devices, system::System};

/// The errors that amount to a loss on a running default device, where a false alarm costs little.
const FEW_ERRORS: u32 = 50;
/// On Linux the check is an attempt to reach a sound server.
const DEFAULT_CHECK_INTERVAL: Duration = Duration::from_millis(if ALSA { 1_000 } else { 200 });

pub(super) struct Supervisor<'a> {
    pub host: Host,
    pub info: DeviceInfo,
    pub format: Format,
    pub stream: &'a CpalStream,
    pub shared: &'a Shared,
}

impl Supervisor<'_> {
    /// Returns when the stream is stopped or lost.
    pub fn run(&self, context: &mut StreamContext, mut pause: PauseTimer) -> Result {
        self.stream.stream.play()?;
        context.started();
        let request = context.request();
        // From here on WASAPI tells of a new default by itself.
        self.check_default(context)?;
        // Filling the buffer does not yet show that the device has woken.
        let priming = self.format.frames_in(2 * request.latency());
        let (mut primed, mut seen, mut idle) = (priming, 0, WaitTimer::start());
        let (mut promotion, mut checked) = (None, Instant::now());
        while !context.is_stopped() {
            // A device that cannot pause plays silence.
            if pause.is_due() && self.stream.stream.pause().is_ok() {
                if !pause.sleep_until_resumed(context, || self.check_errors(context))? {
                    return Ok(());
                }
                self.shared.most_errors.store(super::MOST_ERRORS, Relaxed);
                self.stream.stream.play()?;
                (primed, idle) = (self.shared.frames.load(Relaxed) + priming, WaitTimer::start());
            }
            thread::park_timeout(TICK);
            self.check_errors(context)?;
            if promotion.is_none() && self.wants_priority(request) {
                promotion = self.shared.thread.get().map(|thread| thread.promote());
            }
            let frames = self.shared.frames.load(Relaxed);
            if std::mem::replace(&mut seen, frames) != frames {
                idle = WaitTimer::start();
            } else if idle.elapsed() > context.stall_limit(frames > primed) {
                return Err(format!("the stream stalled for {:.1?}", idle.elapsed()).into());
            }
            if request.is_default() && frames > primed {
                self.shared.most_errors.store(FEW_ERRORS, Relaxed);
            }
            if request.is_default() && checked.elapsed() > DEFAULT_CHECK_INTERVAL {
                checked = Instant::now();
                if request.has_better_host() {
                    return Err(context.default_changed());
                }
                // There a stream moves without telling, or not at all if it records.
                if System::CURRENT == System::MacOs {
                    self.check_default(context)?;
                }
            }
        }
        // cpal throws away what it has queued.
        let queued = Duration::from_micros(self.shared.latency_micros.load(Relaxed));
        thread::sleep(queued.min(Duration::from_secs(2)));
        Ok(())
    }

    fn check_errors(&self, context: &StreamContext) -> Result {
        let Ok(error) = self.stream.losses.try_recv() else { return Ok(()) };
        self.check_default(context).and(Err(error.into()))
    }

    /// An ALSA input that names no card may be the pulse plugin, where cpal polls without rest until
    /// a period is full. At real-time priority that starves the server which is to fill it.
    fn wants_priority(&self, request: &DeviceRequest) -> bool {
        request.direction() == Direction::Output || self.info.id.contains("CARD=")
    }

    /// Fails if the stream should be on another device. ALSA's default never changes.
    fn check_default(&self, context: &StreamContext) -> Result {
        let request = context.request();
        let default = || devices::id(&devices::default(&self.host, request.direction())?);
        match !ALSA && request.is_default() && default().is_some_and(|id| id != self.info.id) {
            true => Err(context.default_changed()),
            false => Ok(()),
        }
    }
}

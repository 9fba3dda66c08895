//! The loop that plays or records. It sleeps until the server wants or has sound.

use std::time::{Duration, Instant};

use aloud_backend_common::{
    AudioThread, CHUNK_FRAMES, PauseTimer, Result, StreamContext, TICK, Transfer, WaitTimer,
};
use aloud_core::{Format, Renderer};

use crate::libpulse::{Context, Operation, RawStream, SERVER_TIMEOUT, check_timeout};

/// How often the latency is measured, which also shows that the server is alive.
const MEASURE_INTERVAL: Duration = Duration::from_millis(500);

pub struct Driver<'a> {
    server: &'a Context,
    stream: &'a RawStream<'a>,
    format: Format,
    block: Vec<f32>,
    /// The server's number for the stream's device, and its identifier.
    device: (u32, Option<String>),
    /// The server's default as last seen, if the stream is to follow that.
    default: Option<String>,
    /// Whether the device has woken.
    is_running: bool,
    idle: WaitTimer,
    /// Up to when a stalled stream has kept time.
    stalled_clock: Option<Instant>,
    measurement: Option<(Operation<'a>, WaitTimer)>,
    next_measurement: Instant,
}

impl<'a> Driver<'a> {
    pub fn new(
        server: &'a Context,
        stream: &'a RawStream,
        format: Format,
        default: Option<String>,
    ) -> Self {
        Self {
            server,
            stream,
            format,
            block: vec![0.0; CHUNK_FRAMES * format.channels()],
            device: (stream.device_index(), stream.device_id()),
            default,
            is_running: false,
            idle: WaitTimer::start(),
            stalled_clock: None,
            measurement: None,
            next_measurement: Instant::now(),
        }
    }

    /// Returns when the stream is stopped or lost.
    pub fn run(mut self, context: &mut StreamContext, transfer: &mut Transfer) -> Result {
        let mut pause = PauseTimer::new(context, transfer);
        if let Transfer::Playback(renderer) = transfer {
            renderer.monitor().report_latency(context.request().latency());
            self.play(renderer)?;
        }
        self.set_corked(false)?;
        let _promotion = AudioThread::current().promote();
        context.started();
        while !context.is_stopped() {
            if pause.is_due() {
                self.set_corked(true)?;
                if !pause.sleep_until_resumed(context, || self.poll(context, Duration::ZERO))? {
                    return Ok(());
                }
                self.set_corked(false)?;
            }
            self.poll(context, TICK)?;
            let moved_sound = match transfer {
                Transfer::Playback(renderer) => self.play(renderer)?,
                Transfer::Capture(sink) => self.record(sink)?,
            };
            if moved_sound {
                (self.idle, self.stalled_clock) = (WaitTimer::start(), None);
            } else if let Transfer::Playback(renderer) = transfer {
                self.keep_time_if_stalled(context, renderer);
            }
            self.keep_measuring()?;
        }
        let is_moving = self.stalled_clock.is_none() && !self.stream.is_suspended();
        if is_moving && matches!(transfer, Transfer::Playback(_)) {
            self.stream.drain()?.wait(context.stall_limit(self.is_running))?;
        }
        Ok(())
    }

    fn set_corked(&mut self, corked: bool) -> Result {
        let operation = self.stream.set_corked(corked)?;
        // A corked stream is seldom polled, so the command must be seen off.
        if corked {
            operation.wait(SERVER_TIMEOUT)?;
        }
        (self.is_running, self.idle, self.stalled_clock) = (false, WaitTimer::start(), None);
        Ok(())
    }

    /// Waits for the server, and fails if what it says ends the stream.
    fn poll(&mut self, context: &StreamContext, timeout: Duration) -> Result {
        self.server.poll(timeout)?;
        self.stream.is_ready()?;
        if self.stream.device_index() != self.device.0 && self.has_followed_default(context)? {
            return Err(context.default_changed());
        }
        Ok(())
    }

    /// Tells why the stream was moved. One that went from the old default to the new is reopened,
    /// in that device's format. Any other move was somebody's choice, which reopening would undo.
    fn has_followed_default(&mut self, context: &StreamContext) -> Result<bool> {
        let device = (self.stream.device_index(), self.stream.device_id());
        let (_, before) = std::mem::replace(&mut self.device, device);
        let Some(old_default) = self.default.take() else { return Ok(false) };
        let default = self.server.default_device(context.request().direction())?;
        let has_changed = default.as_ref().is_some_and(|id| *id != old_default);
        let has_followed = before.as_ref() == Some(&old_default) && self.device.1 == default;
        self.default = default.or(Some(old_default));
        Ok(has_changed && has_followed)
    }

    fn play(&mut self, renderer: &mut Renderer) -> Result<bool> {
        let monitor = renderer.monitor();
        (0..self.stream.take_underruns()).for_each(|_| monitor.report_underrun());
        self.is_running |= self.stream.take_started();
        if self.measurement.as_ref().is_some_and(|(operation, _)| operation.is_done()) {
            self.stream.latency().into_iter().for_each(|it| monitor.report_latency(it));
        }
        let wanted = self.stream.writable_frames();
        self.render(renderer, wanted, RawStream::write)?;
        Ok(wanted > 0)
    }

    fn render(
        &mut self,
        renderer: &mut Renderer,
        frames: usize,
        write: impl Fn(&RawStream<'a>, &[f32]) -> Result,
    ) -> Result {
        (0..frames).step_by(CHUNK_FRAMES).try_for_each(|done| {
            let block =
                &mut self.block[..(frames - done).min(CHUNK_FRAMES) * self.format.channels()];
            renderer.render(block);
            write(self.stream, block)
        })
    }

    fn record(&mut self, sink: &mut dyn FnMut(&[f32])) -> Result<bool> {
        let mut any = false;
        while self.stream.read(&mut self.block, sink)? {
            any = true;
        }
        Ok(any)
    }

    /// A sink that is suspended, or a stream that a routing tool has unplugged, takes no sound. It
    /// is not lost, but sources must go on and end, so their sound is rendered and thrown away.
    fn keep_time_if_stalled(&mut self, context: &StreamContext, renderer: &mut Renderer) {
        let limit = context.stall_limit(self.is_running || self.stream.is_suspended());
        if self.idle.elapsed() > limit {
            let now = Instant::now();
            let due = self.stalled_clock.replace(now).map_or(Duration::ZERO, |then| now - then);
            let frames = self.format.frames_in(due.min(10 * TICK));
            let _ = self.render(renderer, frames as usize, |_, _| Ok(()));
        }
    }

    fn keep_measuring(&mut self) -> Result {
        match &mut self.measurement {
            Some((operation, _)) if operation.is_done() => self.measurement = None,
            Some((_, timer)) => check_timeout(timer, SERVER_TIMEOUT)?,
            None if Instant::now() >= self.next_measurement => {
                self.measurement = Some((self.stream.measure()?, WaitTimer::start()));
                self.next_measurement = Instant::now() + MEASURE_INTERVAL;
            }
            None => {}
        }
        Ok(())
    }
}

//! A cpal stream: its callbacks, and the thread that owns it and watches over it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver},
    },
    thread,
    time::{Duration, Instant},
};

use aloud_core::{BackendError, Format, Monitor};
use cpal::{
    BufferSize, Device, ErrorKind, FromSample, Host, I24, SampleFormat, SizedSample, StreamConfig,
    U24,
    traits::{DeviceTrait, StreamTrait},
};
use rtrb::{Producer, RingBuffer};

use super::{ALSA, Wiring, config, device, host, hush};
use crate::{
    port::{Direction, Port},
    stream::{CHUNK, Flow, Phase, Run, TICK, ask_for_priority},
};

/// Errors of no known meaning, with no sound between them, that amount to a loss. ALSA's pulse
/// plugin gives some while it starts, and endless ones once its stream is dead.
const MOST_ERRORS: u32 = 1_000;
/// The same for a running stream on the default device, where a false alarm costs little.
const FEW_ERRORS: u32 = 50;
const TICKS_BETWEEN_DEFAULT_CHECKS: u64 = 4;

/// What the callbacks tell the watching thread.
#[derive(Default)]
struct Vitals {
    frames: AtomicU64,
    errors: AtomicU32,
    most_errors: AtomicU32,
    latency_micros: AtomicU64,
}

/// What the data callback owns.
struct Worker {
    flow: Flow,
    format: Format,
    wiring: Wiring,
    block: Vec<f32>,
    vitals: Arc<Vitals>,
    began: Instant,
}

struct Built {
    stream: cpal::Stream,
    /// The worker is handed over last, so that a refused configuration does not drop it.
    worker: Producer<Worker>,
    losses: Receiver<cpal::Error>,
}

pub(crate) fn serve(run: &mut Run, flow: Flow) {
    hush();
    let vitals = Arc::new(Vitals { most_errors: MOST_ERRORS.into(), ..Vitals::default() });
    let (host, mut built, wiring) = match open(&run.port, &flow, &vitals) {
        Ok(opened) => opened,
        Err(cause) => return run.fail(cause),
    };
    let (format, began) = (run.port.format, Instant::now());
    let block = vec![0.0; CHUNK * format.channels()];
    let _ =
        built.worker.push(Worker { flow, format, wiring, block, vitals: vitals.clone(), began });
    watch(run, &host, &built, &vitals).unwrap_or_else(|cause| run.fail(cause));
}

fn open(
    port: &Port,
    flow: &Flow,
    vitals: &Arc<Vitals>,
) -> Result<(Host, Built, Wiring), BackendError> {
    let (host, Port { target, format, entry, .. }) = (host()?, port);
    let device = device(&host, target, entry)?;
    let native = config(&device, target.direction)?;
    let wiring = Wiring::native(native.channels().into());
    if wiring.layout != format.layout {
        return Err("the device changed its layout while it was being opened".into());
    }
    let build = match native.sample_format() {
        SampleFormat::I8 => build::<i8>,
        SampleFormat::I16 => build::<i16>,
        SampleFormat::I24 => build::<I24>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::I64 => build::<i64>,
        SampleFormat::U8 => build::<u8>,
        SampleFormat::U16 => build::<u16>,
        SampleFormat::U24 => build::<U24>,
        SampleFormat::U32 => build::<u32>,
        SampleFormat::U64 => build::<u64>,
        SampleFormat::F32 => build::<f32>,
        SampleFormat::F64 => build::<f64>,
        other => return Err(format!("the device's samples are {other}, which is not PCM").into()),
    };
    let sized = |buffer_size| {
        let config =
            StreamConfig { channels: native.channels(), sample_rate: format.rate, buffer_size };
        build(&device, config, flow, wants_priority(port), vitals.clone())
    };
    // cpal keeps two periods in flight.
    let period = BufferSize::Fixed(format.frames_in(target.latency / 2) as u32);
    Ok((host, sized(period).or_else(|_| sized(BufferSize::Default))?, wiring))
}

/// An ALSA input that names no card may be the pulse plugin, where cpal polls without rest until a
/// period is full. At real-time priority that starves the server which is to fill it.
fn wants_priority(Port { target, entry, .. }: &Port) -> bool {
    let may_spin = target.direction == Direction::Input && !entry.id.contains("CARD=");
    (ALSA && !may_spin) || cfg!(windows)
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    flow: &Flow,
    urgent: bool,
    vitals: Arc<Vitals>,
) -> Result<Built, cpal::Error>
where
    f32: FromSample<T>,
{
    let ((lose, losses), (worker, mut handed)) = (mpsc::sync_channel(1), RingBuffer::new(1));
    let monitor = if let Flow::Play(renderer) = flow { Some(renderer.monitor()) } else { None };
    let on_error = move |error: cpal::Error| {
        let errors = vitals.errors.fetch_add(1, Relaxed);
        let gone = [ErrorKind::DeviceNotAvailable, ErrorKind::StreamInvalidated];
        if error.kind() == ErrorKind::Xrun && errors == 0 {
            monitor.iter().for_each(Monitor::report_underrun);
        } else if gone.contains(&error.kind()) || errors >= vitals.most_errors.load(Relaxed) {
            let _ = lose.try_send(error);
        }
        if errors > 0 {
            // No sound is moving, and cpal would try again at once.
            thread::sleep(Duration::from_millis(1));
        }
    };
    let mut held: Option<Worker> = None;
    let mut take_over = move || {
        hush();
        if urgent {
            ask_for_priority();
        }
        handed.pop().ok()
    };
    let stream = match flow {
        Flow::Play(_) => {
            let on_data = move |card: &mut [T], info: &cpal::OutputCallbackInfo| {
                held = held.take().or_else(&mut take_over);
                let Some(worker) = &mut held else { return card.fill(T::EQUILIBRIUM) };
                let time = info.timestamp();
                worker.play(card, time.playback.duration_since(time.callback));
            };
            device.build_output_stream(config, on_data, on_error, None)
        }
        Flow::Record(_) => {
            let on_data = move |card: &[T], _: &cpal::InputCallbackInfo| {
                held = held.take().or_else(&mut take_over);
                held.iter_mut().for_each(|worker| worker.record(card));
            };
            device.build_input_stream(config, on_data, on_error, None)
        }
    };
    Ok(Built { stream: stream?, worker, losses })
}

impl Worker {
    fn play<T: SizedSample + FromSample<f32>>(&mut self, card: &mut [T], queued: Duration) {
        let Flow::Play(renderer) = &mut self.flow else { return };
        let channels = self.wiring.channels();
        for card in card.chunks_mut(CHUNK * channels) {
            let block = &mut self.block[..card.len() / channels * self.format.channels()];
            renderer.render(block);
            self.wiring.write(block, card);
        }
        let latency = queued + self.format.duration_of((card.len() / channels) as u64);
        renderer.monitor().report_latency(latency);
        self.vitals.latency_micros.store(latency.as_micros() as u64, Relaxed);
        self.count(card.len() / channels);
    }

    fn record<T: SizedSample>(&mut self, card: &[T])
    where
        f32: FromSample<T>,
    {
        let Flow::Record(recorder) = &mut self.flow else { return };
        let channels = self.wiring.channels();
        for card in card.chunks(CHUNK * channels) {
            let block = &mut self.block[..card.len() / channels * self.format.channels()];
            self.wiring.read(card, block);
            recorder(block);
        }
        self.count(card.len() / channels);
    }

    fn count(&self, frames: usize) {
        let done = self.vitals.frames.fetch_add(frames as u64, Relaxed);
        self.vitals.errors.store(0, Relaxed);
        // A device with no clock, such as ALSA's null, would otherwise take a whole core. One with
        // a clock never gets this far ahead.
        let allowed = self.began.elapsed().mul_f64(1.01) + Duration::from_secs(2);
        if let Some(ahead) = self.format.duration_of(done).checked_sub(allowed) {
            thread::sleep(ahead);
        }
    }
}

/// Returns when the stream is stopped or lost.
fn watch(run: &mut Run, host: &Host, built: &Built, vitals: &Vitals) -> Result<(), BackendError> {
    built.stream.play()?;
    run.announce();
    // Filling the buffer does not yet show that the device has woken.
    let primed = run.port.format.frames_in(2 * run.port.target.latency);
    let (mut seen, mut ticks) = (0, 0);
    while !run.is_stopped() {
        thread::park_timeout(TICK);
        if let Ok(error) = built.losses.try_recv() {
            return Err(error.into());
        }
        let frames = vitals.frames.load(Relaxed);
        let phase = if frames > primed { Phase::Running } else { Phase::Starting };
        match std::mem::replace(&mut seen, frames) == frames {
            true => run.note_quiet(phase)?,
            false => run.note_progress(),
        }
        if phase == Phase::Running && run.port.target.is_default() {
            vitals.most_errors.store(FEW_ERRORS, Relaxed);
        }
        ticks += 1;
        let due = run.port.target.is_default() && ticks % TICKS_BETWEEN_DEFAULT_CHECKS == 0;
        if due && has_new_default(host, run.port.target.direction, &run.port.entry.id) {
            return Err(format!("the default {} changed", run.port.target.direction).into());
        }
    }
    // cpal throws away what it has queued.
    let queued = Duration::from_micros(vitals.latency_micros.load(Relaxed));
    thread::sleep(queued.min(Duration::from_secs(2)));
    Ok(())
}

/// ALSA's default never changes, but a sound server may turn up.
#[cfg(target_os = "linux")]
fn has_new_default(_: &Host, _: Direction, _: &str) -> bool {
    crate::pulse::Server::connect().is_ok()
}

#[cfg(not(target_os = "linux"))]
fn has_new_default(host: &Host, direction: Direction, playing: &str) -> bool {
    super::default(host, direction).as_ref().and_then(super::id).is_some_and(|id| id != playing)
}

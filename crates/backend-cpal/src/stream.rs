//! A cpal stream and its callbacks.

mod supervisor;

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
        mpsc::{self, Receiver},
    },
    thread,
    time::{Duration, Instant},
};

use aloud_backend_common::{
    AudioThread, CHUNK_FRAMES, DeviceInfo, DeviceRequest, PauseTimer, StreamContext, Transfer,
};
use aloud_core::{BackendError, Format, Monitor};
use cpal::{
    BufferSize, Device, ErrorKind, FromSample, Host, I24, SampleFormat, SizedSample, StreamConfig,
    U24, traits::DeviceTrait,
};
use rtrb::{Consumer, Producer, RingBuffer};

use self::supervisor::Supervisor;
use crate::{
    channel_map::ChannelMap,
    devices::{config, device, host, silence_alsa},
    system::System,
};

/// Errors of no known meaning, with no sound between them, that amount to a loss. ALSA's pulse
/// plugin gives some while it starts, and endless ones once its stream is dead.
const MOST_ERRORS: u32 = 1_000;

/// What the callbacks tell the supervisor.
#[derive(Default)]
struct Shared {
    frames: AtomicU64,
    errors: AtomicU32,
    most_errors: AtomicU32,
    latency_micros: AtomicU64,
    thread: OnceLock<AudioThread>,
}

/// What the data callback owns.
struct Worker {
    transfer: Transfer,
    format: Format,
    map: ChannelMap,
    block: Vec<f32>,
    shared: Arc<Shared>,
    began: Instant,
    /// The most frames that one callback has asked for.
    largest_request: usize,
}

/// Lends the worker to the data callback. WASAPI drops that by itself after an error, and dropping
/// the worker with it would report a loss before its cause is known.
struct Loan {
    worker: Option<Worker>,
    handed: Consumer<Worker>,
    returned: Producer<Worker>,
    shared: Arc<Shared>,
}

impl Loan {
    fn worker(&mut self) -> Option<&mut Worker> {
        if self.worker.is_none() {
            silence_alsa();
            self.shared.thread.get_or_init(AudioThread::current);
            self.worker = self.handed.pop().ok();
        }
        self.worker.as_mut()
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        // After a panic the worker's own report is the only one.
        if let Some(worker) = self.worker.take_if(|_| !thread::panicking()) {
            let _ = self.returned.push(worker);
        }
    }
}

struct CpalStream {
    stream: cpal::Stream,
    /// The worker is handed over last, so that a refused configuration does not drop it.
    worker: Producer<Worker>,
    _returned: Consumer<Worker>,
    losses: Receiver<cpal::Error>,
}

pub fn run(info: DeviceInfo, format: Format, context: &mut StreamContext) {
    silence_alsa();
    let Some(transfer) = context.opened(info.clone(), format) else { return };
    let shared = Arc::new(Shared { most_errors: MOST_ERRORS.into(), ..Shared::default() });
    let (host, mut built, map) = match open(context.request(), &info, format, &transfer, &shared) {
        Ok(opened) => opened,
        Err(cause) => return context.fail(cause),
    };
    if let Transfer::Playback(renderer) = &transfer {
        // It stands until the first callback has measured it.
        renderer.monitor().report_latency(context.request().latency());
    }
    let (pause, began) = (PauseTimer::new(context, &transfer), Instant::now());
    let block = vec![0.0; CHUNK_FRAMES * format.channels()];
    let worker =
        Worker { transfer, format, map, block, shared: shared.clone(), began, largest_request: 0 };
    let _ = built.worker.push(worker);
    let supervisor = Supervisor { host, info, format, stream: &built, shared: &shared };
    supervisor.run(context, pause).unwrap_or_else(|cause| context.fail(cause));
}

fn open(
    request: &DeviceRequest,
    info: &DeviceInfo,
    format: Format,
    transfer: &Transfer,
    shared: &Arc<Shared>,
) -> Result<(Host, CpalStream, ChannelMap), BackendError> {
    let host = host()?;
    let device = device(&host, request, info)?;
    let native = config(&device, request.direction())?;
    let map = ChannelMap::native(native.channels().into());
    if map.layout != format.layout {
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
        build(&device, config, transfer, shared.clone())
    };
    let size = System::CURRENT.buffer_size(request, format, native.buffer_size());
    Ok((host, sized(BufferSize::Fixed(size)).or_else(|_| sized(BufferSize::Default))?, map))
}

fn build<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    transfer: &Transfer,
    shared: Arc<Shared>,
) -> Result<CpalStream, cpal::Error>
where
    f32: FromSample<T>,
{
    let [(worker, handed), (returned, _returned)] = [1; 2].map(RingBuffer::new);
    let mut loan = Loan { worker: None, handed, returned, shared: shared.clone() };
    let ((lose, losses), supervisor) = (mpsc::sync_channel(1), thread::current());
    let monitor =
        if let Transfer::Playback(renderer) = transfer { Some(renderer.monitor()) } else { None };
    let on_error = move |error: cpal::Error| {
        let errors = shared.errors.fetch_add(1, Relaxed);
        let is_final = System::CURRENT.ends_stream(error.kind());
        if error.kind() == ErrorKind::Xrun && errors == 0 {
            monitor.iter().for_each(Monitor::report_underrun);
        } else if is_final || errors >= shared.most_errors.load(Relaxed) {
            let _ = lose.try_send(error);
            supervisor.unpark();
        }
        if errors > 0 && crate::ALSA {
            // No sound is moving, and cpal would try again at once.
            thread::sleep(Duration::from_millis(1));
        }
    };
    let stream = match transfer {
        Transfer::Playback(_) => {
            let on_data = move |data: &mut [T], info: &cpal::OutputCallbackInfo| {
                let Some(worker) = loan.worker() else { return data.fill(T::EQUILIBRIUM) };
                let time = info.timestamp();
                worker.play(data, time.playback.duration_since(time.callback));
            };
            device.build_output_stream(config, on_data, on_error, None)
        }
        Transfer::Capture(_) => {
            let on_data = move |data: &[T], _: &cpal::InputCallbackInfo| {
                loan.worker().into_iter().for_each(|worker| worker.record(data));
            };
            device.build_input_stream(config, on_data, on_error, None)
        }
    };
    Ok(CpalStream { stream: stream?, worker, _returned, losses })
}

impl Worker {
    fn play<T: SizedSample + FromSample<f32>>(&mut self, data: &mut [T], queued: Duration) {
        let Transfer::Playback(renderer) = &mut self.transfer else { return };
        let channels = self.map.channels();
        // cpal reports no underruns on WASAPI, which asks for all the room in its buffer. The first
        // request is for the whole of it, and another that large means that it has run dry.
        if System::CURRENT == System::Wasapi && data.len() / channels == self.largest_request {
            renderer.monitor().report_underrun();
        }
        self.largest_request = self.largest_request.max(data.len() / channels);
        for data in data.chunks_mut(CHUNK_FRAMES * channels) {
            let block = &mut self.block[..data.len() / channels * self.format.channels()];
            renderer.render(block);
            self.map.write(block, data);
        }
        let latency = queued + self.format.duration_of((data.len() / channels) as u64);
        renderer.monitor().report_latency(latency);
        self.shared.latency_micros.store(latency.as_micros() as u64, Relaxed);
        self.count(data.len() / channels);
    }

    fn record<T: SizedSample>(&mut self, data: &[T])
    where
        f32: FromSample<T>,
    {
        let Transfer::Capture(sink) = &mut self.transfer else { return };
        let channels = self.map.channels();
        for data in data.chunks(CHUNK_FRAMES * channels) {
            let block = &mut self.block[..data.len() / channels * self.format.channels()];
            self.map.read(data, block);
            sink(block);
        }
        self.count(data.len() / channels);
    }

    fn count(&self, frames: usize) {
        let done = self.shared.frames.fetch_add(frames as u64, Relaxed);
        self.shared.errors.store(0, Relaxed);
        // A device with no clock, such as ALSA's null, would otherwise take a whole core. One with
        // a clock never gets this far ahead.
        let allowed = self.began.elapsed().mul_f64(1.01) + Duration::from_secs(2);
        if let Some(ahead) = self.format.duration_of(done).checked_sub(allowed) {
            thread::sleep(ahead);
        }
    }
}

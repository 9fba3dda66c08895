//! A playback or record stream of float samples.

use std::{
    cell::Cell,
    ffi::{CStr, CString, c_void},
    ptr,
    rc::Rc,
    slice,
    time::Duration,
};

use aloud_backend_common::{Direction, Result};
use aloud_core::Format;

use super::{Context, Operation, SERVER_TIMEOUT, context::text, sys};
use crate::channel_map;

/// What to ask the server for.
pub struct StreamConfig {
    pub direction: Direction,
    pub format: Format,
    pub latency: Duration,
    pub is_movable: bool,
}

/// A stream that was ready. It begins corked.
pub struct RawStream<'a> {
    context: &'a Context,
    raw: *mut sys::Stream,
    format: Format,
    counters: Rc<Counters>,
}

/// What the callbacks count. It is shared with them, so it cannot be in a `Box`.
#[derive(Default)]
struct Counters {
    starts: Cell<u32>,
    underruns: Cell<u32>,
}

unsafe extern "C" fn count(_: *mut sys::Stream, counter: *mut c_void) {
    // SAFETY: this is one of the stream's counters, which outlive its callbacks.
    unsafe { &*counter.cast::<Cell<u32>>() }.update(|it| it.saturating_add(1));
}

impl<'a> RawStream<'a> {
    /// With no `device`, libpulse's settings and the server's rules choose one.
    pub fn connect(
        context: &'a Context,
        config: &StreamConfig,
        device: Option<&CStr>,
    ) -> Result<Self> {
        let StreamConfig { direction, format, latency, is_movable } = *config;
        let (library, name) = (context.library, CString::new(format!("Sound {direction}"))?);
        let map = channel_map::for_layout(format.layout);
        let spec = sys::SampleSpec {
            format: sys::SAMPLE_FLOAT32,
            rate: format.rate,
            channels: map.channels,
        };
        let bytes = |time| (format.frames_in(time) as usize * frame_size(format)) as u32;
        // The period decides how often the thread wakes. At 40 ms this one is 512 frames of 48 kHz,
        // which suits PipeWire's powers of two, and comes less than 100 times a second.
        let (tlength, period, any) = (bytes(latency), bytes(latency * 267 / 1000), u32::MAX);
        let sizes = sys::BufferAttr {
            maxlength: any,
            tlength,
            prebuf: any,
            minreq: period,
            fragsize: period,
        };
        let pinned = if is_movable { 0 } else { sys::STREAM_DONT_MOVE };
        let flags = sys::STREAM_START_CORKED | sys::STREAM_ADJUST_LATENCY | pinned;
        let device = device.map_or(ptr::null(), CStr::as_ptr);
        // SAFETY: the arguments are copied, apart from the counters, which outlive the callbacks.
        let stream = unsafe {
            let raw = (library.pa_stream_new)(context.raw, name.as_ptr(), &spec, &map);
            if raw.is_null() {
                return Err(context.error());
            }
            let stream = Self { context, raw, format, counters: Rc::default() };
            let Counters { starts, underruns } = &*stream.counters;
            (library.pa_stream_set_started_callback)(raw, Some(count), starts.as_ptr().cast());
            (library.pa_stream_set_underflow_callback)(raw, Some(count), underruns.as_ptr().cast());
            context.check(match direction {
                Direction::Output => {
                    let connect = library.pa_stream_connect_playback;
                    connect(raw, device, &sizes, flags, ptr::null(), ptr::null_mut())
                }
                Direction::Input => (library.pa_stream_connect_record)(raw, device, &sizes, flags),
            })?;
            stream
        };
        context.wait_until(SERVER_TIMEOUT, || stream.is_ready())?;
        Ok(stream)
    }

    /// Fails once the server has refused or ended the stream.
    pub fn is_ready(&self) -> Result<bool> {
        // SAFETY: the stream is alive.
        match unsafe { (self.context.library.pa_stream_get_state)(self.raw) } {
            state if state > sys::STREAM_READY => Err(self.context.error()),
            state => Ok(state == sys::STREAM_READY),
        }
    }

    /// A number that changes when the stream is moved.
    pub fn device_index(&self) -> u32 {
        // SAFETY: the stream is alive.
        unsafe { (self.context.library.pa_stream_get_device_index)(self.raw) }
    }

    pub fn device_id(&self) -> Option<String> {
        // SAFETY: the stream is alive, and the name is copied before it can change.
        unsafe { text((self.context.library.pa_stream_get_device_name)(self.raw)) }
    }

    pub fn is_suspended(&self) -> bool {
        // SAFETY: the stream is alive.
        unsafe { (self.context.library.pa_stream_is_suspended)(self.raw) == 1 }
    }

    /// Whether the server has begun to play since this was last asked.
    pub fn take_started(&self) -> bool {
        self.counters.starts.take() > 0
    }

    /// How often the server has run dry since this was last asked.
    pub fn take_underruns(&self) -> u32 {
        self.counters.underruns.take()
    }

    /// How many frames the server has asked for.
    pub fn writable_frames(&self) -> usize {
        // SAFETY: the stream is alive.
        match unsafe { (self.context.library.pa_stream_writable_size)(self.raw) } {
            usize::MAX => 0,
            bytes => bytes / frame_size(self.format),
        }
    }

    pub fn write(&self, samples: &[f32]) -> Result {
        let (write, data) = (self.context.library.pa_stream_write, samples.as_ptr().cast());
        // SAFETY: with no function to free them, the samples are copied at once.
        let status =
            unsafe { write(self.raw, data, size_of_val(samples), None, 0, sys::SEEK_RELATIVE) };
        self.context.check(status)
    }

    /// Passes the next recorded frames to `sink` by way of `block`. False if none were waiting.
    pub fn read(&self, block: &mut [f32], sink: &mut dyn FnMut(&[f32])) -> Result<bool> {
        let (library, mut data, mut size) = (self.context.library, ptr::null(), 0);
        // SAFETY: the stream is alive.
        self.context.check(unsafe { (library.pa_stream_peek)(self.raw, &mut data, &mut size) })?;
        if size == 0 {
            return Ok(false);
        }
        // SAFETY: unless they are a hole, the bytes stay valid until they are dropped below.
        let bytes =
            (!data.is_null()).then(|| unsafe { slice::from_raw_parts(data.cast::<u8>(), size) });
        let chunk = size_of_val(block);
        for start in (0..size).step_by(chunk) {
            let block = &mut block[..chunk.min(size - start) / size_of::<f32>()];
            let out: &mut [u8] = bytemuck::cast_slice_mut(block);
            match bytes {
                Some(bytes) => out.copy_from_slice(&bytes[start..][..out.len()]),
                None => out.fill(0),
            }
            sink(block);
        }
        // SAFETY: the stream is alive, and `bytes` is not used again.
        self.context.check(unsafe { (library.pa_stream_drop)(self.raw) }).map(|()| true)
    }

    /// Stops or starts the stream, at the next poll.
    pub fn set_corked(&self, corked: bool) -> Result<Operation<'a>> {
        let cork = self.context.library.pa_stream_cork;
        // SAFETY: the stream is alive, and there is no callback.
        unsafe { self.context.operation(cork(self.raw, corked.into(), None, ptr::null_mut())) }
    }

    /// Done when all that was written has been played.
    pub fn drain(&self) -> Result<Operation<'a>> {
        let drain = self.context.library.pa_stream_drain;
        // SAFETY: the stream is alive, and there is no callback.
        unsafe { self.context.operation(drain(self.raw, None, ptr::null_mut())) }
    }

    /// Done when [`latency`](Self::latency) is fresh.
    pub fn measure(&self) -> Result<Operation<'a>> {
        let update = self.context.library.pa_stream_update_timing_info;
        // SAFETY: the stream is alive, and there is no callback.
        unsafe { self.context.operation(update(self.raw, None, ptr::null_mut())) }
    }

    /// The time until the last frame that was written is heard.
    pub fn latency(&self) -> Option<Duration> {
        // SAFETY: the figures are null, or valid until the next poll.
        let timing =
            unsafe { (self.context.library.pa_stream_get_timing_info)(self.raw).as_ref() }?;
        let queued = timing.write_index.saturating_sub(timing.read_index).max(0) as u64;
        let queued = self.format.duration_of(queued / frame_size(self.format) as u64);
        Some(queued + Duration::from_micros(timing.sink_usec))
    }
}

impl Drop for RawStream<'_> {
    fn drop(&mut self) {
        let library = self.context.library;
        // SAFETY: the stream is alive until its reference is given up, which comes last.
        unsafe {
            (library.pa_stream_set_started_callback)(self.raw, None, ptr::null_mut());
            (library.pa_stream_set_underflow_callback)(self.raw, None, ptr::null_mut());
            // Closing the socket would not end the stream while a forked child holds a copy.
            if (library.pa_stream_disconnect)(self.raw) == 0 {
                let _ = self.context.wait_until(SERVER_TIMEOUT / 10, || Ok(!self.is_ready()?));
            }
            (library.pa_stream_unref)(self.raw);
        }
    }
}

fn frame_size(format: Format) -> usize {
    format.channels() * size_of::<f32>()
}

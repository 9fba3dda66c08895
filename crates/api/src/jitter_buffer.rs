//! Live sound that arrives in packets, such as voice chat.

mod playout;

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Release},
    },
    time::Duration,
};

use aloud_core::{Error, Format, Result, limits::OUTPUT_RATES, raw::within_limit};
use parking_lot::Mutex;
use playout::Playout;

use crate::{Buffer, Device};

const LONGEST_DELAY: Duration = Duration::from_secs(1);
/// How much may wait beyond the delay.
const LONGEST_BACKLOG: Duration = Duration::from_secs(2);

/// Plays packets of live sound, such as voice chat, smoothly although they arrive unevenly.
///
/// Sound starts a fixed delay after its first packet, so later ones may be that late. When packets
/// stop for longer, it fades out and waits. It then works off the lag by playing up to a quarter
/// faster at the same pitch, and much faster through silence.
///
/// Play its [`buffer`](Self::buffer) on a source. When this is dropped, that source plays what is
/// left and ends.
pub struct JitterBuffer {
    buffer: Buffer,
    format: Format,
    ring: Mutex<rtrb::Producer<f32>>,
    flags: Arc<Flags>,
}

/// What the audio thread is told besides samples.
#[derive(Default)]
struct Flags {
    /// A packet found no room, so all that waits is too old to play.
    overflowed: AtomicBool,
    /// No packet will follow.
    closed: AtomicBool,
}

impl Device {
    /// Makes a jitter buffer for packets that may be up to `delay` late: 60 ms suits most networks.
    /// The delay can be up to a second, and the rate from 8,000 to 384,000 Hz.
    pub fn create_jitter_buffer(&self, format: Format, delay: Duration) -> Result<JitterBuffer> {
        if !OUTPUT_RATES.contains(&format.rate) {
            let what = "the jitter buffer's rate";
            return Err(Error::out_of_range(what, format.rate, "from 8000 to 384000"));
        }
        if delay > LONGEST_DELAY {
            let what = "the jitter buffer's delay in seconds";
            return Err(Error::out_of_range(what, delay.as_secs_f64(), "at most 1"));
        }
        let capacity = format.frames_in(delay + LONGEST_BACKLOG) as usize * format.channels();
        let ((producer, consumer), flags) = (rtrb::RingBuffer::new(capacity), Arc::default());
        let mut playout = Playout::new(consumer, Arc::clone(&flags), format, delay);
        let buffer = self.create_buffer()?;
        buffer.fill_with(format, move |out| playout.read(out))?;
        Ok(JitterBuffer { buffer, format, ring: producer.into(), flags })
    }
}

impl JitterBuffer {
    /// What a source plays to make this heard. As any buffer that is
    /// [filled by a callback](Buffer::fill_with), it suits one source at a time.
    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    /// Adds a packet of whole, interleaved frames. NaN and infinite samples become silence.
    ///
    /// If that would put it more than two seconds behind, as when its source is paused, the packet
    /// and all that waits are dropped.
    pub fn push(&self, samples: &[f32]) -> Result<()> {
        if !samples.len().is_multiple_of(self.format.channels()) {
            let (what, expected) = ("the packet's number of samples", "a whole number of frames");
            return Err(Error::out_of_range(what, samples.len() as f64, expected));
        }
        let mut ring = self.ring.lock();
        within_limit("samples in a packet", samples.len() as u64, ring.buffer().capacity() as u64)?;
        match ring.write_chunk_uninit(samples.len()) {
            Ok(chunk) => {
                let clean = |&sample: &f32| if sample.is_normal() { sample } else { 0.0 };
                chunk.fill_from_iter(samples.iter().map(clean));
            }
            Err(_) => self.flags.overflowed.store(true, Release),
        }
        Ok(())
    }

    /// How much sound waits to be played.
    pub fn backlog(&self) -> Duration {
        let ring = self.ring.lock();
        let samples = ring.buffer().capacity() - ring.slots();
        self.format.duration_of((samples / self.format.channels()) as u64)
    }
}

impl Drop for JitterBuffer {
    fn drop(&mut self) {
        self.flags.closed.store(true, Release);
    }
}

impl fmt::Debug for JitterBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "JitterBuffer({}, {:?})", self.buffer.id(), self.backlog())
    }
}

//! Recorded sound on its way from the hardware's format to the program's, and waiting to be read.

use std::{collections::VecDeque, time::Instant};

use aloud_core::Format;

#[cfg(system_devices)]
use super::resample::Converter;

/// Where new frames come from.
pub(super) enum FrameSource {
    /// Silence, as time passes.
    Clock { since: Instant, done: u64 },
    /// The audio thread.
    #[cfg(system_devices)]
    Ring { format: Format, ring: rtrb::Consumer<f32>, converter: Option<Converter> },
}

impl FrameSource {
    /// A source with room for two seconds, and the end that fills it.
    #[cfg(system_devices)]
    pub fn ring(format: Format) -> (rtrb::Producer<f32>, Self) {
        let (producer, ring) = rtrb::RingBuffer::new(2 * format.rate as usize * format.channels());
        (producer, Self::Ring { format, ring, converter: None })
    }
}

pub(super) struct CaptureBuffer {
    format: Format,
    /// In samples.
    capacity: usize,
    samples: VecDeque<f32>,
    source: Option<FrameSource>,
}

impl CaptureBuffer {
    pub fn new(format: Format, frames: usize) -> Self {
        Self {
            format,
            capacity: frames * format.channels(),
            samples: VecDeque::new(),
            source: None,
        }
    }

    pub fn set_source(&mut self, source: Option<FrameSource>) {
        self.collect();
        self.source = source;
    }

    /// Takes in what the source has, as far as there is room.
    pub fn collect(&mut self) {
        match &mut self.source {
            None => {}
            Some(FrameSource::Clock { since, done }) => {
                let due = self.format.frames_in(since.elapsed());
                let new = (due - std::mem::replace(done, due)) as usize * self.format.channels();
                self.samples.resize(self.samples.len().saturating_add(new).min(self.capacity), 0.0);
            }
            #[cfg(system_devices)]
            Some(FrameSource::Ring { format, ring, converter }) => {
                let converter =
                    converter.get_or_insert_with(|| Converter::new(*format, self.format));
                if let Ok(chunk) = ring.read_chunk(ring.slots()) {
                    // The ring holds a whole number of frames, so it never wraps within one.
                    let (first, second) = chunk.as_slices();
                    converter.push(first, &mut self.samples);
                    converter.push(second, &mut self.samples);
                    chunk.commit_all();
                }
                self.samples.truncate(self.capacity);
            }
        }
    }

    pub fn available(&mut self) -> usize {
        self.collect();
        self.samples.len() / self.format.channels()
    }

    pub fn read(&mut self, out: &mut [f32]) -> usize {
        let frames = self.available().min(out.len() / self.format.channels());
        let taken = self.samples.drain(..frames * self.format.channels());
        out.iter_mut().zip(taken).for_each(|(out, sample)| *out = sample);
        frames
    }
}

#[cfg(all(test, system_devices))]
mod tests {
    use super::*;

    #[test]
    fn the_clock_gives_as_much_silence_as_time_has_passed_and_there_is_room_for() {
        let since = Instant::now() - std::time::Duration::from_secs(1);
        let [mut small, mut large] =
            [100, 1 << 20].map(|it| CaptureBuffer::new(Format::stereo(8_000), it));
        small.set_source(Some(FrameSource::Clock { since, done: 0 }));
        large.set_source(Some(FrameSource::Clock { since, done: 0 }));
        let mut out = [1.0; 300];
        assert_eq!((small.read(&mut out), &out[..200]), (100, &[0.0; 200][..]));
        let frames = large.available() as u64;
        assert!((8_000..=large.format.frames_in(since.elapsed())).contains(&frames));
    }

    #[test]
    fn a_full_buffer_keeps_its_oldest_frames_and_reads_whole_ones() {
        let (mut buffer, (mut ring, source)) =
            (CaptureBuffer::new(Format::stereo(8_000), 3), FrameSource::ring(Format::mono(8_000)));
        buffer.set_source(Some(source));
        ring.push_entire_slice(&[0.1, 0.2, 0.3, 0.4, 0.5]).unwrap();
        let mut out = [9.0; 5];
        assert_eq!((buffer.available(), buffer.read(&mut out)), (3, 2));
        assert_eq!(out, [0.1, 0.1, 0.2, 0.2, 9.0]);
        assert_eq!((buffer.read(&mut out), out[0], buffer.available()), (1, 0.3, 0));
    }
}

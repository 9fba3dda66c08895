//! The latest samples of a bus, which the renderer writes and any thread reads.

use std::{
    fmt,
    sync::atomic::{AtomicU32, AtomicU64, Ordering::*, fence},
};

use aloud_dsp::BLOCK;

use crate::{Result, error::within_limit, limits::MAX_TAP_FRAMES};

/// The renderer can get this far ahead of a reader, less what is read, before it overwrites that.
const LENGTH: usize = 2 * MAX_TAP_FRAMES;

#[doc(hidden)]
pub struct TapRing {
    samples: Box<[AtomicU32]>,
    written: AtomicU64,
}

impl Default for TapRing {
    fn default() -> Self {
        let samples = (0..LENGTH).map(|_| AtomicU32::new(0)).collect();
        Self { samples, written: AtomicU64::new(0) }
    }
}

impl TapRing {
    fn at(&self, frame: u64) -> &AtomicU32 {
        &self.samples[frame as usize % LENGTH]
    }

    /// Appends at most a block.
    pub(crate) fn write(&self, samples: impl Iterator<Item = f32>) {
        let mut frame = self.written.load(Relaxed);
        // A reader that sees any of these samples then sees the count before them.
        fence(Release);
        for sample in samples {
            self.at(frame).store(sample.to_bits(), Relaxed);
            frame += 1;
        }
        self.written.store(frame, Release);
    }

    /// Fills `out` with the latest samples, and tells how many there have been in all.
    pub fn read(&self, out: &mut [f32]) -> Result<u64> {
        within_limit("frames from a tap", out.len() as u64, MAX_TAP_FRAMES as u64)?;
        loop {
            let end = self.written.load(Acquire);
            let start = end + (LENGTH - out.len()) as u64;
            for (frame, sample) in (start..).zip(&mut *out) {
                *sample = f32::from_bits(self.at(frame).load(Relaxed));
            }
            fence(Acquire);
            if self.written.load(Relaxed) + BLOCK as u64 <= start {
                return Ok(end);
            }
        }
    }
}

impl fmt::Debug for TapRing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TapRing").field("written", &self.written).finish_non_exhaustive()
    }
}

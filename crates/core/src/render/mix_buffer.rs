//! The accumulators that voices add themselves to.

use aloud_dsp::{BLOCK, MAX_RING};

use super::RAMP;

/// A fade-out is rendered whole when it begins, so a bus reaches that far past the block.
const LENGTH: usize = if BLOCK > RAMP + MAX_RING { BLOCK } else { RAMP + MAX_RING };

/// Samples of one channel, aligned for the widest vectors.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Plane<const N: usize = BLOCK>(pub [f32; N]);

impl<const N: usize> Plane<N> {
    pub const SILENT: Self = Self([0.0; N]);
}

pub(super) struct MixBuffer<const N: usize> {
    /// Planes a whole number of pages apart would make loads wait for unrelated stores.
    planes: [Plane<{ LENGTH + 80 }>; N],
    /// Frames from here on are silent.
    filled: usize,
}

impl<const N: usize> MixBuffer<N> {
    pub fn new() -> Self {
        Self { planes: [Plane::SILENT; N], filled: 0 }
    }

    pub fn is_silent(&self) -> bool {
        self.filled == 0
    }

    #[inline]
    pub fn plane(&mut self, channel: usize, at: usize, frames: usize) -> &mut [f32] {
        self.filled = self.filled.max(at + frames);
        &mut self.planes[channel].0[at..at + frames]
    }

    /// The first two planes.
    #[inline]
    pub fn pair(&mut self, at: usize, frames: usize) -> [&mut [f32]; 2] {
        self.filled = self.filled.max(at + frames);
        let (left, right) = self.planes.split_at_mut(1);
        [&mut left[0].0[at..at + frames], &mut right[0].0[at..at + frames]]
    }

    pub fn front(&self, frames: usize) -> [&[f32]; N] {
        self.planes.each_ref().map(|plane| &plane.0[..frames])
    }

    /// Drops `frames` from the front of the first `channels` planes.
    pub fn advance(&mut self, channels: usize, frames: usize) {
        let left = self.filled.saturating_sub(frames);
        for Plane(samples) in &mut self.planes[..channels] {
            samples.copy_within(self.filled - left..self.filled, 0);
            samples[left..self.filled].fill(0.0);
        }
        self.filled = left;
    }

    pub fn clear(&mut self) {
        self.advance(N, self.filled);
    }
}

//! The samples of a bus, which voices and other buses add to.

use aloud_dsp::{self as dsp, BLOCK, Isa, MAX_TAIL, Ramp};

use super::{MAX_CHANNELS, RAMP};

/// A fade-out is rendered whole when it begins, so a bus reaches that far past the block.
const LENGTH: usize = if BLOCK > RAMP + MAX_TAIL { BLOCK } else { RAMP + MAX_TAIL };

/// Samples of one channel, aligned for the widest vectors.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Plane<const N: usize = BLOCK>(pub [f32; N]);

impl<const N: usize> Plane<N> {
    pub const SILENT: Self = Self([0.0; N]);
}

/// A range of a bus's frames, and how many frames the gain ramps have left when it starts.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub at: usize,
    pub frames: usize,
    pub remaining: u32,
}

pub(super) struct MixBuffer {
    /// Planes a whole number of pages apart would make loads wait for unrelated stores.
    planes: Box<[Plane<{ LENGTH + 80 }>]>,
    /// Frames from here on are silent.
    filled: usize,
}

impl MixBuffer {
    pub fn new(channels: usize) -> Self {
        Self { planes: vec![Plane::SILENT; channels].into(), filled: 0 }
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
        let [left, right, ..] = &mut *self.planes else { unreachable!("the bus has a pair") };
        [&mut left.0[at..at + frames], &mut right.0[at..at + frames]]
    }

    /// Adds `signal` to the first `gains.len()` channels, each at its gain.
    pub fn add(&mut self, isa: Isa, signal: &[f32], gains: &[Ramp], span: Span) {
        let Span { at, frames, remaining } = span;
        if let &[left, right] = gains {
            return dsp::mix_pair(isa, signal, [left, right], remaining, self.pair(at, frames));
        }
        let planes = gains.iter().zip(&mut self.planes);
        let heard = planes.filter(|(gain, _)| gain.is_heard(remaining)).map(|(&gain, plane)| {
            self.filled = self.filled.max(at + frames);
            (gain, &mut plane.0[at..at + frames])
        });
        dsp::mix_each(isa, signal, remaining, heard);
    }

    /// The first `frames` of each channel, and then empty slices.
    pub fn front(&self, frames: usize) -> [&[f32]; MAX_CHANNELS] {
        std::array::from_fn(|channel| {
            self.planes.get(channel).map_or(&[][..], |it| &it.0[..frames])
        })
    }

    /// The same, to write to.
    pub fn front_mut(&mut self, frames: usize) -> [&mut [f32]; MAX_CHANNELS] {
        self.filled = self.filled.max(frames);
        let mut planes = self.planes.iter_mut().map(|plane| &mut plane.0[..frames]);
        std::array::from_fn(|_| planes.next().unwrap_or_default())
    }

    pub fn clear(&mut self) {
        self.advance(self.filled);
    }

    /// Drops `frames` from the front.
    pub fn advance(&mut self, frames: usize) {
        let left = self.filled.saturating_sub(frames);
        for Plane(samples) in &mut self.planes {
            samples.copy_within(self.filled - left..self.filled, 0);
            samples[left..self.filled].fill(0.0);
        }
        self.filled = left;
    }
}

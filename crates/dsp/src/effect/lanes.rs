//! Puts a plane in each lane of a vector, for effects that have to go frame by frame.

use fearless_simd::{f32x4, prelude::*};

use super::signal::{MAX_PLANES, Signal};
use crate::BLOCK;

/// Planes side by side in a vector.
pub(super) const LANES: usize = 4;

/// Up to [`LANES`] planes of a block, interleaved.
#[derive(Clone, Debug)]
pub(super) struct Lanes {
    planes: [usize; LANES],
    count: usize,
    pub frames: [[f32; LANES]; BLOCK],
}

impl Lanes {
    /// Takes the indices of the planes.
    pub fn new(indices: impl Iterator<Item = usize>) -> Self {
        let mut lanes = Self { planes: [0; LANES], count: 0, frames: [[0.0; LANES]; BLOCK] };
        for (lane, plane) in lanes.planes.iter_mut().zip(indices) {
            *lane = plane;
            lanes.count += 1;
        }
        lanes
    }

    /// Fills `frames` from the planes. Spare lanes repeat the first.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, planes: &[&mut [f32]]) {
        let source = |lane: usize| &*planes[self.planes[if lane < self.count { lane } else { 0 }]];
        let sources = [source(0), source(1), source(2), source(3)];
        let (whole, rest) = self.frames[..sources[0].len()].as_chunks_mut::<LANES>();
        let done = whole.len() * LANES;
        for (index, frames) in whole.iter_mut().enumerate() {
            let mut rows = [f32x4::splat(simd, 0.0); LANES];
            for (row, source) in rows.iter_mut().zip(sources) {
                *row = f32x4::from_slice(simd, &source[index * LANES..][..LANES]);
            }
            f32x4::store_four_interleaved(rows, frames.as_flattened_mut());
        }
        for (index, frame) in rest.iter_mut().enumerate() {
            *frame = sources.map(|source| source[done + index]);
        }
    }

    /// Writes `frames` back to the planes.
    #[inline(always)]
    pub fn store<S: Simd>(&self, simd: S, planes: &mut [&mut [f32]]) {
        let (whole, rest) = self.frames[..planes[0].len()].as_chunks::<LANES>();
        let targets = &self.planes[..self.count];
        for (index, frames) in whole.iter().enumerate() {
            let rows = f32x4::load_four_interleaved(simd, frames.as_flattened());
            for (row, &plane) in rows.iter().zip(targets) {
                row.store_slice(&mut planes[plane][index * LANES..][..LANES]);
            }
        }
        for (index, frame) in rest.iter().enumerate() {
            for (&sample, &plane) in frame.iter().zip(targets) {
                planes[plane][whole.len() * LANES + index] = sample;
            }
        }
    }
}

/// The left and right halves of a signal, for effects that treat the two differently.
///
/// A field becomes W + Y and Z + X on the left, and W - Y and Z - X on the right. So a sound at
/// one side is wholly in that half, and any sound keeps its direction if the halves fare alike.
#[derive(Debug)]
pub(super) struct Halves {
    is_field: bool,
    pub sides: [Lanes; 2],
}

impl Halves {
    pub fn new(signal: &Signal) -> Self {
        // Planes that are on neither side take turns.
        let mut sides: [usize; MAX_PLANES] = std::array::from_fn(|plane| plane % 2);
        let speakers = signal.speakers();
        for (side, azimuth) in sides.iter_mut().zip(speakers.iter().flat_map(|it| it.azimuths())) {
            let right = azimuth.map_or(0.0, libm::sinf);
            if right.abs() > 0.01 {
                *side = usize::from(right > 0.0);
            }
        }
        let half = |side| Lanes::new((0..signal.channels()).filter(|&plane| sides[plane] == side));
        Self { is_field: speakers.is_none(), sides: [half(0), half(1)] }
    }

    #[inline(always)]
    pub fn split<S: Simd>(&mut self, simd: S, planes: &mut [&mut [f32]]) {
        self.sum_and_difference(planes, 1.0);
        for side in &mut self.sides {
            side.load(simd, planes);
        }
    }

    #[inline(always)]
    pub fn join<S: Simd>(&self, simd: S, planes: &mut [&mut [f32]]) {
        for side in &self.sides {
            side.store(simd, planes);
        }
        self.sum_and_difference(planes, 0.5);
    }

    /// Its own inverse, but for a factor of 2.
    #[inline(always)]
    fn sum_and_difference(&self, planes: &mut [&mut [f32]], gain: f32) {
        if !self.is_field {
            return;
        }
        for [first, second] in planes.as_chunks_mut().0 {
            for (a, b) in first.iter_mut().zip(second.iter_mut()) {
                (*a, *b) = ((*a + *b) * gain, (*a - *b) * gain);
            }
        }
    }
}

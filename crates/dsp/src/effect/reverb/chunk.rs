//! The pieces of signal that the reverb works on.

use fearless_simd::{f32x16, prelude::*};

/// Frames in a chunk. The reverb's output does not depend on anything coarser.
pub(super) const CHUNK: usize = 16;

/// The most chunks that pass through one stage before the next stage has its turn. Each stage is
/// then a small loop, and what they pass on stays in the first-level cache.
pub(super) const RUN: usize = 8;

/// [`CHUNK`] frames of one signal, in registers.
pub(super) type Chunk<S> = f32x16<S>;

/// The same in memory.
pub(super) type Frames = [f32; CHUNK];

/// A run of one signal. A short run leaves the last chunks unused.
pub(super) type Run = [Frames; RUN];

/// Starts on a cache line, so that no chunk straddles two.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Aligned<T>(pub T);

#[inline(always)]
pub(super) fn flush<S: Simd>(chunk: Chunk<S>) -> Chunk<S> {
    crate::effect::flush(chunk.simd, chunk)
}

/// Takes four signals as coming from the corners of a tetrahedron, and gives W, Y, Z and X of them,
/// unscaled. The first and third are on the left, and the first two in front.
#[inline(always)]
pub(super) fn tetrahedron<S: Simd>([a, b, c, d]: [Chunk<S>; 4]) -> [Chunk<S>; 4] {
    [(a + b) + (c + d), (a - b) + (c - d), (a - b) - (c - d), (a + b) - (c + d)]
}

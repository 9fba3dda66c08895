//! Arithmetic on one chunk of every line.

use fearless_simd::{f32x16, prelude::*};

use super::LINES;
use crate::biquad::TINY;

/// [`CHUNK`](super::CHUNK) frames of one signal.
pub(super) type Chunk<S> = f32x16<S>;

/// Zeroes the lanes that are on their way to being denormal.
#[inline(always)]
pub(super) fn flush<S: Simd>(chunk: Chunk<S>) -> Chunk<S> {
    chunk.abs().simd_ge(TINY).select(chunk, Chunk::splat(chunk.simd, 0.0))
}

/// Turns pairs of lines into each other, four times over, keeping their energy. `turn` is the
/// angle's tangent: 0 changes nothing, and 1 spreads every line evenly over all.
#[inline(always)]
pub(super) fn mix<S: Simd>(lines: &mut [Chunk<S>; LINES], turn: Chunk<S>) {
    turn_pairs::<S, 1>(lines, turn);
    turn_pairs::<S, 2>(lines, turn);
    turn_pairs::<S, 4>(lines, turn);
    turn_pairs::<S, 8>(lines, turn);
    let growth = turn * turn + 1.0;
    let scale = (growth * growth).recip();
    for line in lines {
        *line *= scale;
    }
}

#[inline(always)]
fn turn_pairs<S: Simd, const GAP: usize>(lines: &mut [Chunk<S>; LINES], turn: Chunk<S>) {
    for pair in 0..LINES / 2 {
        let index = pair / GAP * 2 * GAP + pair % GAP;
        let (a, b) = (lines[index], lines[index + GAP]);
        (lines[index], lines[index + GAP]) = (a + b * turn, b - a * turn);
    }
}

/// Four sums of all the lines, with signs that make them uncorrelated.
#[inline(always)]
pub(super) fn outputs<S: Simd>(lines: &[Chunk<S>; LINES]) -> [Chunk<S>; 4] {
    let mut groups = [lines[0]; 4];
    for (index, group) in groups.iter_mut().enumerate() {
        *group = (lines[index] + lines[index + 4]) + (lines[index + 8] - lines[index + 12]);
    }
    let [a, b, c, d] = groups;
    [(a + b) + (c - d), (a + b) - (c - d), (a - b) + (c + d), (b - a) + (c + d)]
}

/// Swaps lines for frames.
#[inline(always)]
pub(super) fn transpose<S: Simd>(rows: &mut [Chunk<S>; LINES]) {
    for _ in 0..4 {
        let before = *rows;
        for row in 0..LINES / 2 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + LINES / 2]);
        }
    }
}

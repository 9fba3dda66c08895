//! Arithmetic on one chunk of every line.

use fearless_simd::{f32x16, prelude::*};

use super::LINES;

/// [`CHUNK`](super::CHUNK) frames of one signal.
pub(super) type Chunk<S> = f32x16<S>;

#[inline(always)]
pub(super) fn flush<S: Simd>(chunk: Chunk<S>) -> Chunk<S> {
    crate::effect::flush(chunk.simd, chunk)
}

/// Rotates pairs of lines into each other, four times over, keeping their energy. `tangent` is the
/// angle's: 0 changes nothing, and 1 spreads every line evenly over all.
#[inline(always)]
pub(super) fn mix<S: Simd>(lines: &mut [Chunk<S>; LINES], tangent: Chunk<S>) {
    rotate_pairs::<S, 1>(lines, tangent);
    rotate_pairs::<S, 2>(lines, tangent);
    rotate_pairs::<S, 4>(lines, tangent);
    rotate_pairs::<S, 8>(lines, tangent);
    let growth = tangent * tangent + 1.0;
    let scale = (growth * growth).recip();
    for line in lines {
        *line *= scale;
    }
}

#[inline(always)]
fn rotate_pairs<S: Simd, const GAP: usize>(lines: &mut [Chunk<S>; LINES], tangent: Chunk<S>) {
    for pair in 0..LINES / 2 {
        let index = pair / GAP * 2 * GAP + pair % GAP;
        let (a, b) = (lines[index], lines[index + GAP]);
        (lines[index], lines[index + GAP]) = (a + b * tangent, b - a * tangent);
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

/// Takes four signals as coming from the corners of a tetrahedron, and gives W, Y, Z and X of them,
/// unscaled. The first and third are on the left, and the first two in front.
#[inline(always)]
pub(super) fn tetrahedron<S: Simd>([a, b, c, d]: [Chunk<S>; 4]) -> [Chunk<S>; 4] {
    [(a + b) + (c + d), (a - b) + (c - d), (a - b) - (c - d), (a + b) - (c + d)]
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

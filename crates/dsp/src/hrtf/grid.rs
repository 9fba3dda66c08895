//! The directions at which a set holds filters, and the weights that blend between directions.
//!
//! The grid is rings of equal elevation, 5° apart from below to above. Each runs clockwise from
//! ahead, and has fewer points nearer a pole, so that every point stands for about the same area.

use std::f32::consts::{PI, TAU};

/// The points on each ring, from the horizon to a pole: 72 cos(elevation), to a multiple of 4.
const POINTS_FROM_HORIZON: [usize; 19] =
    [72, 72, 72, 72, 72, 64, 64, 60, 56, 52, 48, 40, 36, 32, 24, 20, 12, 8, 1];
const HORIZON: usize = POINTS_FROM_HORIZON.len() - 1;
const RINGS: usize = 2 * HORIZON + 1;

const fn points_on(ring: usize) -> usize {
    POINTS_FROM_HORIZON[ring.abs_diff(HORIZON)]
}

/// The index of the first point of each ring, then the number of points.
const STARTS: [usize; RINGS + 1] = {
    let mut starts = [0; RINGS + 1];
    let mut ring = 0;
    while ring < RINGS {
        starts[ring + 1] = starts[ring] + points_on(ring);
        ring += 1;
    }
    starts
};

/// The number of directions in the grid.
pub const POINTS: usize = STARTS[RINGS];

/// The unit vector of every point, in order.
pub fn directions() -> impl Iterator<Item = [f32; 3]> {
    (0..RINGS).flat_map(|ring| {
        let (up, level) = libm::sincosf((ring as f32 / (RINGS - 1) as f32 - 0.5) * PI);
        (0..points_on(ring)).map(move |point| {
            let (right, ahead) = libm::sincosf(TAU * point as f32 / points_on(ring) as f32);
            [right * level, up, -ahead * level]
        })
    })
}

/// The four points around a finite direction, with weights that add up to 1.
pub fn corners([x, y, z]: [f32; 3]) -> [(usize, f32); 4] {
    let height = (libm::atan2f(y, (x * x + z * z).sqrt()) / PI + 0.5) * (RINGS - 1) as f32;
    let below = (height as usize).min(RINGS - 2);
    let rise = height - below as f32;
    let turn = libm::atan2f(x, -z) / TAU + 1.0;
    let [[a, b], [c, d]] = [(below, 1.0 - rise), (below + 1, rise)].map(|(ring, weight)| {
        let place = turn * points_on(ring) as f32;
        let before = place as usize;
        let past = place - before as f32;
        let point = |index: usize| STARTS[ring] + index % points_on(ring);
        [(point(before), weight * (1.0 - past)), (point(before + 1), weight * past)]
    });
    [a, b, c, d]
}

/// The indices of the `scattered` unit vectors that surround `target`, with weights that add up
/// to 1. Of several in one direction, the first is taken.
///
/// Each neighbour hides whatever lies beyond it. So a dense patch counts once, the far side of a
/// gap counts too, and weighting by inverse distance is linear between two neighbours.
pub fn neighbours(target: [f32; 3], scattered: &[[f32; 3]]) -> Vec<(usize, f32)> {
    /// Directions that are closer than this, in radians, are the same.
    const SAME: f32 = 1e-3;
    /// The cosine of the least angle, at a neighbour, between the target and a hidden point.
    const HIDES: f32 = 0.15;

    let mut visible: Vec<_> =
        scattered.iter().map(|&point| length(between(point, target))).enumerate().collect();
    let mut found = Vec::new();
    while let Some((index, distance)) = visible
        .iter()
        .copied()
        .reduce(|best, next| if next.1 < best.1 - SAME { next } else { best })
    {
        if distance < SAME {
            return vec![(index, 1.0)];
        }
        found.push((index, 1.0 / distance));
        let back = between(scattered[index], target);
        visible.retain(|&(other, _)| {
            let onward = between(scattered[index], scattered[other]);
            length(onward) > SAME && dot(onward, back) > HIDES * length(onward) * distance
        });
    }
    let total: f32 = found.iter().map(|(_, weight)| weight).sum();
    found.into_iter().map(|(index, weight)| (index, weight / total)).collect()
}

fn between(from: [f32; 3], to: [f32; 3]) -> [f32; 3] {
    [to[0] - from[0], to[1] - from[1], to[2] - from[2]]
}

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn length(vector: [f32; 3]) -> f32 {
    dot(vector, vector).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level(degrees: f32) -> [f32; 3] {
        [degrees.to_radians().sin(), 0.0, -degrees.to_radians().cos()]
    }

    #[test]
    fn a_grid_direction_selects_its_own_point() {
        for (point, direction) in directions().enumerate() {
            let own: f32 = corners(direction).iter().filter(|c| c.0 == point).map(|c| c.1).sum();
            assert!((own - 1.0).abs() < 1e-3, "point {point} has weight {own}");
        }
    }

    #[test]
    fn a_sparse_ring_is_blended_linearly() {
        let ring: Vec<_> = (0..12).map(|step| level(30.0 * step as f32)).collect();
        let found = neighbours(level(40.0), &ring);
        assert_eq!(found.iter().map(|found| found.0).collect::<Vec<_>>(), [1, 2]);
        assert!((found[0].1 - 2.0 / 3.0).abs() < 0.01, "{found:?}");
    }

    #[test]
    fn a_repeated_direction_counts_once() {
        let found = neighbours(level(10.0), &[level(0.0), level(0.0), level(20.0)]);
        assert_eq!(found.iter().map(|found| found.0).collect::<Vec<_>>(), [0, 2]);
    }
}

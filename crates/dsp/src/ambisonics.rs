//! Spherical harmonics up to third order, in ACN order and SN3D scaling (AmbiX).
//!
//! Directions are unit vectors in the listener's axes: +x is right, +y up and -z ahead.

/// The highest order.
pub const MAX_ORDER: usize = 3;
/// The channels of a field of that order.
pub const CHANNELS: usize = channels(MAX_ORDER);

/// One gain for each channel of a field.
pub type Field = [f32; CHANNELS];

/// The channels of a field of `order`.
pub const fn channels(order: usize) -> usize {
    (order + 1) * (order + 1)
}

/// The lowest order that has channel number `acn`.
pub const fn degree(acn: usize) -> usize {
    acn.isqrt()
}

/// The field of a plane wave that comes from `direction`.
#[inline(always)]
pub fn harmonics([right, up, back]: [f32; 3]) -> Field {
    const ROOT_3: f32 = 1.732_050_8;
    const ROOT_15: f32 = 3.872_983_4;
    const ROOT_3_8: f32 = 0.612_372_46;
    const ROOT_5_8: f32 = 0.790_569_4;
    let (x, y, z) = (-back, -right, up);
    let (xx, yy, zz) = (x * x, y * y, z * z);
    [
        1.0,
        y,
        z,
        x,
        ROOT_3 * x * y,
        ROOT_3 * y * z,
        1.5 * zz - 0.5,
        ROOT_3 * x * z,
        0.5 * ROOT_3 * (xx - yy),
        ROOT_5_8 * y * (3.0 * xx - yy),
        ROOT_15 * x * y * z,
        ROOT_3_8 * y * (5.0 * zz - 1.0),
        z * (2.5 * zz - 1.5),
        ROOT_3_8 * x * (5.0 * zz - 1.0),
        0.5 * ROOT_15 * z * (xx - yy),
        ROOT_5_8 * x * (xx - 3.0 * yy),
    ]
}

/// What is left of each degree when a sound is spread evenly over a spherical cap, whose half
/// angle has this cosine.
#[inline]
pub fn cap_weights(cos: f32) -> [f32; MAX_ORDER + 1] {
    let first = 0.5 * (1.0 + cos);
    [1.0, first, first * cos, first * (1.25 * cos * cos - 0.25)]
}

/// For each channel of a field of `order`, what it becomes when every direction goes through `turn`.
pub fn rotation(order: usize, turn: impl Fn([f32; 3]) -> [f32; 3]) -> [Field; CHANNELS] {
    // Lebedev's 26 points integrate the product of two harmonics exactly: they are the directions
    // of a cube's faces, edges and corners. Opposite points add the same, so half of them do.
    const WEIGHTS: [f32; 3] = [2.0 / 21.0, 8.0 / 105.0, 9.0 / 140.0];
    let mut rows = [[0.0; CHANNELS]; CHANNELS];
    for point in 0..13 {
        let steps = [point % 3 - 1, point / 3 % 3 - 1, point / 9 - 1];
        let axes = steps.iter().filter(|&&step| step != 0).count();
        let direction = steps.map(|step: i32| step as f32 / (axes as f32).sqrt());
        let (before, after) = (harmonics(direction), harmonics(turn(direction)));
        for (from, row) in rows[..channels(order)].iter_mut().enumerate() {
            let degree = degree(from);
            let weight = (2 * degree + 1) as f32 * WEIGHTS[axes - 1] * before[from];
            (degree * degree..channels(degree)).for_each(|to| row[to] += weight * after[to]);
        }
    }
    // What is only rounding would cost a pass over a bus.
    rows.map(|row| row.map(|gain| if gain.abs() < 1e-6 { 0.0 } else { gain }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotated_field_is_that_of_the_rotated_direction() {
        let turn = |[x, y, z]: [f32; 3]| [0.6 * y - 0.8 * z, 0.8 * y + 0.6 * z, x];
        let (rows, direction) = (rotation(MAX_ORDER, turn), [0.36, 0.48, -0.8]);
        for (to, want) in harmonics(turn(direction)).into_iter().enumerate() {
            let got: f32 =
                rows.iter().zip(harmonics(direction)).map(|(row, it)| row[to] * it).sum();
            assert!((got - want).abs() < 1e-5, "channel {to} is {got}, not {want}");
        }
    }
}

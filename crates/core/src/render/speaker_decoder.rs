//! The matrices that play an ambisonic field on speakers.

use std::f32::consts::{PI, SQRT_2, TAU};

use aloud_dsp::ambisonics::{Field, MAX_ORDER, channels, harmonics};

use super::{
    MAX_CHANNELS,
    panning::{AHEAD, FRONT_BIAS, Gains, only, pair, ring, surround},
};
use crate::Layout;

/// For each order of field, the gains of its channels on those of one layout.
pub(super) struct SpeakerDecoder([Vec<Gains>; MAX_ORDER]);

impl SpeakerDecoder {
    /// On an ambisonic layout, each channel stays what it is.
    pub fn new(layout: Layout) -> Self {
        Self(std::array::from_fn(|below| match layout {
            Layout::Mono => vec![only(0, 1.0)],
            Layout::Stereo => [[0.5; 2], [0.5, -0.5], [0.0; 2], [FRONT_BIAS; 2]].map(pair).into(),
            _ if layout.ambisonic_order().is_some() => identity(layout.count()),
            _ => for_ring(layout, below + 1),
        }))
    }

    /// It may leave out the last channels, which are not heard.
    pub fn matrix(&self, order: usize) -> &[Gains] {
        &self.0[order - 1]
    }

    pub fn decode(&self, order: usize, field: &Field) -> Gains {
        weighted_sum(self.matrix(order), field)
    }
}

/// A matrix that passes `channels` through.
pub(super) fn identity(channels: usize) -> Vec<Gains> {
    (0..channels).map(|channel| only(channel, 1.0)).collect()
}

pub(super) fn weighted_sum(rows: &[Gains], weights: &[f32]) -> Gains {
    let mut sum = [0.0; MAX_CHANNELS];
    for (row, weight) in rows.iter().zip(weights) {
        sum.iter_mut().zip(row).for_each(|(sum, gain)| *sum += weight * gain);
    }
    sum
}

fn dot(a: &Gains, b: &Gains) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Decodes to an even circle of virtual speakers with max-rE weights, and pans those to the real
/// ones (AllRAD). A sound on the horizon has a power of 1 on average. The centre speaker is left
/// out, as it would make the front louder.
fn for_ring(layout: Layout, order: usize) -> Vec<Gains> {
    const VIRTUAL: usize = 72;
    let speakers = ring(layout).map(|azimuth| if azimuth == 0.0 { f32::NAN } else { azimuth });
    let azimuths = (0..VIRTUAL).map(|step| TAU * (step as f32 + 0.5) / VIRTUAL as f32);
    let panned: Vec<_> = azimuths.clone().map(|it| surround(speakers, it, 0.0)).collect();
    // Only W and the outermost channels of each degree vary round the horizon alone. Each is taken
    // with its degree, and with the phase at which it is a cosine of the azimuth.
    let outermost = |n: usize| [(n * n, n, PI / 2.0), (channels(n) - 1, n, 0.0)];
    let used: Vec<_> = [(0, 0, 0.0)].into_iter().chain((1..=order).flat_map(outermost)).collect();
    let peak = |degree| if degree == 0 { 1.0 } else { SQRT_2 };
    let row = |&(_, degree, phase): &(usize, usize, f32)| {
        let weight = |azimuth| peak(degree) * libm::cosf(degree as f32 * azimuth + phase);
        weighted_sum(&panned, &azimuths.clone().map(weight).collect::<Vec<_>>())
    };
    let mut rows: Vec<_> = used.iter().map(row).collect();
    if order == 1 {
        // Effects are first-order, and must keep their level as the listener turns. Higher orders
        // have too few speakers for that, and would lose their direction.
        orthonormalise(&mut rows);
    }
    let max_re = |degree| libm::cosf(degree as f32 * PI / (2 * order + 2) as f32);
    let power: f32 =
        rows.iter().zip(&used).map(|(row, it)| max_re(it.1).powi(2) * dot(row, row)).sum();
    let mut matrix = vec![[0.0; MAX_CHANNELS]; channels(order)];
    for (row, (acn, degree, _)) in rows.iter().zip(used) {
        let on_horizon = harmonics(AHEAD)[channels(degree) - 1];
        let scale = max_re(degree) * peak(degree) / on_horizon / power.sqrt();
        matrix[acn] = row.map(|gain| if (gain * scale).abs() < 1e-4 { 0.0 } else { gain * scale });
    }
    matrix
}

/// Replaces `rows` by the nearest orthonormal ones, by the Newton-Schulz iteration.
fn orthonormalise(rows: &mut Vec<Gains>) {
    let size = rows.iter().map(|row| dot(row, row)).sum::<f32>().sqrt();
    rows.iter_mut().flatten().for_each(|gain| *gain /= size);
    for _ in 0..16 {
        let next = |row: &Gains| {
            let overlaps: Vec<_> = rows.iter().map(|other| dot(row, other)).collect();
            weighted_sum(&[*row, weighted_sum(rows, &overlaps)], &[1.5, -0.5])
        };
        *rows = rows.iter().map(next).collect();
    }
}

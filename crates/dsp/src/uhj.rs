//! UHJ, which folds a first-order field into stereo by shifting phases, and its inverse.
//!
//! The equations are Michael Gerzon's, with the field in SN3D scaling.

use crate::Isa;
use crate::biquad::{Biquad, Shape, warp};

/// A gain in phase, and one that leads by 90 degrees.
pub type ComplexGain = [f32; 2];

/// What one channel adds to W, Y, Z and X.
pub type Decoding = [ComplexGain; 4];

/// What channel number `channel` of UHJ (left, right, T, Q) adds to the field.
pub fn decoding(channel: usize) -> Decoding {
    let side = if channel == 0 { 1.0 } else { -1.0 };
    match channel {
        0 | 1 => {
            [[0.9815, 0.1636 * side], [0.5628 * side, 0.1320], [0.0; 2], [0.2959, -0.5857 * side]]
        }
        2 => [[0.0, 0.1516], [-0.4783, 0.0], [0.0; 2], [0.0, -0.5429]],
        _ => [[0.0; 2], [0.0; 2], [0.7236, 0.0], [0.0; 2]],
    }
}

/// The same for the left or right channel of plain stereo, wrapped round the listener by `width`.
pub fn super_stereo(channel: usize, width: f32) -> Decoding {
    // Any wider, and the sides would meet behind.
    let side = width.min(0.7) * if channel == 0 { 1.0 } else { -1.0 };
    [[0.6099, 0.6897 * side], [1.1895 * side, 0.1525], [0.0; 2], [0.6099, -0.5393 * side]]
}

/// One of two all-pass filters whose outputs are 90 degrees apart, within half a degree, from 20 Hz
/// to 20 kHz. Neither delays the sound's onset.
#[derive(Clone, Debug)]
pub struct PhaseShifter([Biquad; 3]);

impl PhaseShifter {
    /// The poles of an equiripple design, as multiples of the band's lower edge. The two filters
    /// take them in turn.
    const POLES: [f32; 12] = [
        0.40143, 1.463, 3.4677, 7.7075, 16.916, 37.028, 81.019, 177.35, 389.23, 865.13, 2050.5,
        7473.3,
    ];

    /// The filter that `leads` by 90 degrees, or the one that it leads.
    pub fn new(leads: bool, rate: u32) -> Self {
        Self(std::array::from_fn(|section| {
            let [low, high] = [0, 2].map(|it| Self::POLES[4 * section + it + usize::from(leads)]);
            let centre = (low * high).sqrt();
            let shape =
                Shape::new(centre * warp(20.0, rate), (low + high) / centre, [1.0, -1.0, 1.0]);
            let mut filter = Biquad::default();
            filter.ramp_to(shape, rate);
            filter.reset();
            filter
        }))
    }

    /// Forgets the past.
    pub fn reset(&mut self) {
        self.0.iter_mut().for_each(Biquad::reset);
    }

    /// Filters `samples` in place.
    pub fn process(&mut self, isa: Isa, samples: &mut [f32]) {
        self.0.iter_mut().for_each(|filter| filter.process(isa, samples));
    }
}

/// Turns a first-order field into two-channel UHJ.
#[derive(Clone, Debug)]
pub struct UhjEncoder([PhaseShifter; 3]);

impl UhjEncoder {
    /// A silent encoder.
    pub fn new(rate: u32) -> Self {
        Self([false, false, true].map(|leads| PhaseShifter::new(leads, rate)))
    }

    /// Replaces W and Y by left and right, and leaves X undefined.
    pub fn process(&mut self, isa: Isa, [w, y, _, x]: [&mut [f32]; 4]) {
        // These become half the sum, and the two parts of half the difference.
        for (w, x) in w.iter_mut().zip(x.iter_mut()) {
            (*w, *x) = (0.4699 * *w + 0.1312 * *x, 0.3605 * *x - 0.1710 * *w);
        }
        for (filter, samples) in self.0.iter_mut().zip([&mut *w, &mut *y, &mut *x]) {
            filter.process(isa, samples);
        }
        for ((w, y), x) in w.iter_mut().zip(y).zip(x) {
            let difference = 0.4635 * *y + *x;
            (*w, *y) = (*w + difference, *w - difference);
        }
    }
}

//! A pair of all-pass filters whose outputs are 90 degrees apart.
//!
//! They are the two branches of an elliptic half-band filter, turned by a quarter of the rate.

use std::f64::consts::{FRAC_PI_4, PI};

use fearless_simd::{f32x4, f32x8, prelude::*};

use crate::Isa;
use crate::biquad::level;
use crate::effect::flush;
use crate::isa::dispatch;

/// Second-order sections in each branch.
const SECTIONS: usize = 7;

/// The outputs are in quadrature from here to as far below half the rate.
const LOWEST_HZ: f64 = 20.0;

/// An all-pass keeps this offset for ever, so its state never turns denormal.
const OFFSET: f32 = 1e-18;

/// Gives each of four signals in two forms, of which the second lags the first by 90 degrees.
///
/// Neither has the input's phase, so pass everything that must stay in step through the first.
#[derive(Clone, Debug)]
pub(super) struct Hilbert {
    /// Four lanes for the leading branch, then four for the lagging one.
    coefficients: [[f32; 8]; SECTIONS],
    /// The input and each section's output, two frames ago and one.
    past: [[[f32; 8]; SECTIONS + 1]; 2],
    last_input: [f32; 4],
}

impl Hilbert {
    /// A filter at rest.
    pub fn new(rate: u32) -> Self {
        let transition = 2.0 * LOWEST_HZ / f64::from(rate);
        let coefficients = std::array::from_fn(|section| {
            let pair = [1, 2].map(|branch| coefficient(2 * section + branch, transition) as f32);
            std::array::from_fn(|lane| pair[lane / 4])
        });
        Self { coefficients, past: Default::default(), last_input: [0.0; 4] }
    }

    /// Forgets the past.
    pub fn reset(&mut self) {
        (self.past, self.last_input) = Default::default();
    }

    /// Replaces `frames` with the leading form, and writes the lagging one to `lagging`.
    pub fn process(&mut self, isa: Isa, frames: &mut [[f32; 4]], lagging: &mut [[f32; 4]]) {
        dispatch!(level(isa), simd => self.run(simd, frames, lagging));
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, frames: &mut [[f32; 4]], lagging: &mut [[f32; 4]]) {
        let mut last = f32x4::load_array(simd, self.last_input);
        for (index, (frame, lagging)) in frames.iter_mut().zip(lagging).enumerate() {
            let input = f32x4::load_array(simd, *frame);
            let mut sample: f32x8<S> = input.combine(last) + OFFSET;
            last = input;
            let past = &mut self.past[index % 2];
            for (section, coefficient) in self.coefficients.iter().enumerate() {
                let old_input = f32x8::load_array(simd, past[section]);
                let old_output = f32x8::load_array(simd, past[section + 1]);
                past[section] = sample.to_array();
                sample = (sample + old_output) * f32x8::load_array(simd, *coefficient) - old_input;
            }
            past[SECTIONS] = sample.to_array();
            let (lead, lag) = flush(simd, sample).split();
            (*frame, *lagging) = (lead.to_array(), lag.to_array());
        }
        self.last_input = last.to_array();
        if frames.len() % 2 == 1 {
            self.past.swap(0, 1);
        }
    }
}

/// Coefficient `index`, from 1, of the half-band filter whose transition is that share of the rate.
/// The formulas are Valenzuela and Constantinides'.
fn coefficient(index: usize, transition: f64) -> f64 {
    let tangent = libm::tan((1.0 - 2.0 * transition) * FRAC_PI_4);
    let modulus = tangent * tangent;
    let arithmetic_geometric_mean = |low: f64| {
        (0..12).fold((1.0, low), |(a, b): (f64, f64), _| (0.5 * (a + b), (a * b).sqrt())).0
    };
    let complement = (1.0 - modulus * modulus).sqrt();
    let nome =
        libm::exp(-PI * arithmetic_geometric_mean(complement) / arithmetic_geometric_mean(modulus));
    let angle = index as f64 * PI / (4 * SECTIONS + 1) as f64;
    let (mut above, mut below) = (0.0, -0.5);
    for term in 0..12 {
        let (sign, term) = (if term % 2 == 0 { 1.0 } else { -1.0 }, f64::from(term));
        above +=
            sign * libm::pow(nome, term * (term + 1.0)) * libm::sin((2.0 * term + 1.0) * angle);
        below += sign * libm::pow(nome, term * term) * libm::cos(2.0 * term * angle);
    }
    let root = nome.sqrt().sqrt() * above / below;
    let square = root * root;
    let x = ((1.0 - square * modulus) * (1.0 - square / modulus)).sqrt() / (1.0 + square);
    (1.0 - x) / (1.0 + x)
}

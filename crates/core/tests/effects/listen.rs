//! Signals to play into an effect, and measurements of what comes out.

use std::f64::consts::{PI, TAU};

use aloud_core::effect::{Effect, EffectRunner};
use aloud_dsp::{BLOCK, Isa};

pub const RATE: usize = 48_000;

/// The gain in each channel of a source straight ahead.
pub const CENTRE: f32 = 0.5957;

pub fn every_effect() -> impl Iterator<Item = Effect> {
    (0..=0x8000).filter_map(Effect::of_type)
}

pub struct Random(pub u32);

impl Random {
    /// From 0 to 1.
    pub fn next(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 8) as f32 / (1 << 24) as f32
    }

    pub fn noise(&mut self, frames: usize) -> Vec<f32> {
        (0..frames).map(|_| self.next() - 0.5).collect()
    }
}

pub fn sine(hz: f64, level: f32, frames: usize) -> Vec<f32> {
    (0..frames).map(|n| level * (TAU * hz * n as f64 / RATE as f64).sin() as f32).collect()
}

pub fn click(frames: usize) -> Vec<f32> {
    (0..frames).map(|n| f32::from(n == 0)).collect()
}

/// The four outputs, rendered in blocks of `block` frames.
pub fn run(runner: &mut EffectRunner, isa: Isa, block: usize, input: [&[f32]; 2]) -> [Vec<f32>; 4] {
    let mut output = [(); 4].map(|()| vec![9.0; input[0].len()]);
    for start in (0..input[0].len()).step_by(block) {
        let range = start..input[0].len().min(start + block);
        let input = input.map(|side| &side[range.clone()]);
        // Silence is passed both ways, depending on the block size.
        let silent = block % 2 == 1 && input.iter().all(|side| peak(side) == 0.0);
        let sides = output.each_mut().map(|side| &mut side[range.clone()]);
        if !runner.process(isa, (!silent).then_some(input), sides) {
            output.iter_mut().for_each(|side| side[range.clone()].fill(0.0));
        }
    }
    output
}

/// The four outputs for a source straight ahead.
pub fn surround(effect: impl Into<Effect>, mono: &[f32]) -> [Vec<f32>; 4] {
    let effect = effect.into();
    effect.check().unwrap();
    let side: Vec<f32> = mono.iter().map(|sample| sample * CENTRE).collect();
    run(&mut EffectRunner::new(&effect, RATE as u32), Isa::best(), BLOCK, [&side, &side])
}

/// Left and right for a source straight ahead.
pub fn stereo(effect: impl Into<Effect>, mono: &[f32]) -> [Vec<f32>; 2] {
    let output = surround(effect, mono);
    [0, 1].map(|side| output[side].iter().zip(&output[side + 2]).map(|(a, b)| a + b).collect())
}

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |most, sample| most.max(sample.abs()))
}

pub fn energy(samples: &[f32]) -> f32 {
    samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() as f32
}

pub fn decibels(energy_ratio: f32) -> f32 {
    10.0 * energy_ratio.log10()
}

/// The amplitude at `hz` over the last quarter of a second.
pub fn amplitude(samples: &[f32], hz: f64) -> f32 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (n, &sample) in samples[samples.len() - RATE / 4..].iter().enumerate() {
        let (sin, cos) = (TAU * hz * n as f64 / RATE as f64).sin_cos();
        (real, imaginary) = (real + cos * f64::from(sample), imaginary + sin * f64::from(sample));
    }
    (real.hypot(imaginary) * 8.0 / RATE as f64) as f32
}

/// What passes two resonators at `hz`, each `hz / q` wide.
pub fn band(samples: &[f32], hz: f64, q: f64) -> Vec<f32> {
    let width = (PI * hz / RATE as f64 / q).tan();
    let cos = (TAU * hz / RATE as f64).cos();
    let mut output = samples.to_vec();
    for _ in 0..2 {
        let (mut x, mut y) = ([0.0; 3], [0.0; 2]);
        for sample in &mut output {
            x = [f64::from(*sample), x[0], x[1]];
            let sum = width * (x[0] - x[2]) + 2.0 * cos * y[0] + (width - 1.0) * y[1];
            y = [sum / (1.0 + width), y[0]];
            *sample = y[0] as f32;
        }
    }
    output
}

#[track_caller]
pub fn assert_near(got: f32, want: f32, within: f32) {
    assert!((got - want).abs() <= within, "got {got}, want {want} within {within}");
}

//! Signals to play into an effect, and measurements of what comes out.

use std::f64::consts::{PI, TAU};

use aloud_core::effect::{Effect, EffectRunner, ImpulseResponse, Kind, Signal, Speakers, Value};
use aloud_dsp::{BLOCK, Input, Isa};

pub const RATE: usize = 48_000;

/// The W, Y, Z and X of sources in some directions.
pub const AHEAD: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
pub const RIGHT: [f32; 4] = [1.0, -1.0, 0.0, 0.0];
pub const BEHIND: [f32; 4] = [1.0, 0.0, 0.0, -1.0];
pub const ASKEW: [f32; 4] = [1.0, 0.48, 0.6, -0.64];

/// The gain in each stereo channel of a source straight ahead.
pub const CENTRE: f32 = 0.5957;

pub fn every_effect() -> impl Iterator<Item = Effect> {
    (0..=0xA000).filter_map(Effect::of_type)
}

/// Random settings, half of them at an end of their range.
pub fn scramble(mut effect: Effect, random: &mut Random) -> Effect {
    for parameter in effect.parameters() {
        let share = (2.0 * random.next() - 0.5).clamp(0.0, 1.0);
        let value = match parameter.kind {
            Kind::Float { min, max } => Value::Float((min + (max - min) * share).min(max)),
            Kind::Int { min, max } => Value::Int(min + ((max - min) as f32 * share + 0.5) as i32),
            Kind::Vector => Value::Vector([share * f32::MAX, random.next(), random.next() - 0.5]),
        };
        effect.set(parameter.id, value).unwrap();
    }
    effect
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

/// Speakers at these azimuths in degrees, and for six or more a subwoofer as the fourth.
pub fn speakers(count: usize) -> Signal {
    let degrees: &[f32] = match count {
        1 => &[0.0],
        _ => &[-30.0, 30.0, 0.0, f32::NAN, -150.0, 150.0, -90.0, 90.0][..count],
    };
    Signal::Speakers(Speakers::new(
        degrees.iter().map(|at| (!at.is_nan()).then(|| at.to_radians())),
    ))
}

/// A convolution gets a response that is long enough for partitions of every size.
pub fn runner(effect: impl Into<Effect>, rate: usize, signal: Signal) -> EffectRunner {
    let effect = effect.into();
    effect.check().unwrap();
    let taps: Vec<f32> = Random(11).noise(13_000).iter().map(|tap| tap * 0.03).collect();
    let channels = [(Input::F32(&taps[..9000]), AHEAD), (Input::F32(&taps[4000..]), RIGHT)];
    let response = ImpulseResponse { channels: &channels, rate: rate as u32, is_field: true };
    EffectRunner::with_response(&effect, rate as u32, signal, Some(&response)).unwrap()
}

/// Every plane of the output, rendered in blocks of `block` frames.
pub fn run(
    runner: &mut EffectRunner,
    isa: Isa,
    block: usize,
    signal: Signal,
    input: &[Vec<f32>],
) -> Vec<Vec<f32>> {
    let (mut output, frames) = (input.to_vec(), input[0].len());
    output.resize(signal.planes(), vec![9.0; frames]);
    for start in (0..frames).step_by(block) {
        let range = start..frames.min(start + block);
        let mut planes: Vec<_> = output.iter_mut().map(|it| &mut it[range.clone()]).collect();
        // Silence is passed both ways, depending on the block size.
        let silent = block % 2 == 1 && planes[..input.len()].iter().all(|it| peak(it) == 0.0);
        if silent {
            planes.iter_mut().for_each(|plane| plane.fill(9.0));
        }
        if !runner.process(isa, &mut planes, !silent) {
            planes.iter_mut().for_each(|plane| plane.fill(0.0));
        }
    }
    output
}

/// The field that `runner` makes of a source in `direction`.
pub fn play(runner: &mut EffectRunner, direction: [f32; 4], mono: &[f32]) -> [Vec<f32>; 4] {
    let input = direction.map(|gain| mono.iter().map(|sample| sample * gain).collect());
    run(runner, Isa::best(), BLOCK, Signal::Field, &input).try_into().unwrap()
}

/// The same for an effect that has just been made.
pub fn field(effect: impl Into<Effect>, direction: [f32; 4], mono: &[f32]) -> [Vec<f32>; 4] {
    play(&mut runner(effect, RATE, Signal::Field), direction, mono)
}

/// The W plane for a source straight ahead.
pub fn omni(effect: impl Into<Effect>, mono: &[f32]) -> Vec<f32> {
    let [w, ..] = field(effect, AHEAD, mono);
    w
}

/// Left and right for a source straight ahead.
pub fn stereo(effect: impl Into<Effect>, mono: &[f32]) -> [Vec<f32>; 2] {
    let [w, y, _, x] = field(effect, AHEAD, mono);
    [0.5, -0.5].map(|left| {
        (0..w.len()).map(|n| 0.5 * w[n] + left * y[n] + (CENTRE - 0.5) * x[n]).collect()
    })
}

/// How much of W is in each plane: for one source, its direction.
pub fn direction_of(field: &[Vec<f32>; 4]) -> [f32; 4] {
    let shared = |plane: &Vec<f32>| plane.iter().zip(&field[0]).map(|(a, b)| a * b).sum::<f32>();
    field.each_ref().map(|plane| shared(plane) / energy(&field[0]))
}

#[track_caller]
pub fn assert_direction(field: &[Vec<f32>; 4], want: [f32; 4], within: f32) {
    let got = direction_of(field);
    let near = got.iter().zip(want).all(|(got, want)| (got - want).abs() <= within);
    assert!(near, "got {got:?}, want {want:?}");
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

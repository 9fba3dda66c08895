//! The sounds and voices that all benchmarks mix. They are the same on every run.

use std::f32::consts::TAU;

use fastrand::Rng;

/// Distinct sounds. Together they are about 8 MB, so they do not fit a core's own cache.
pub const CLIPS: usize = 64;

/// One to two seconds of noise each, dull enough that every resampler keeps its level.
pub fn clips() -> Vec<Vec<i16>> {
    let mut rng = Rng::with_seed(1);
    let clip = |_| {
        let mut level = 0.0;
        let frames = rng.usize(44_100..88_200);
        let sample = |_| {
            level += 0.3 * ((rng.f32() - 0.5) * 60_000.0 - level);
            level as i16
        };
        (0..frames).map(sample).collect()
    };
    (0..CLIPS).map(clip).collect()
}

/// How one source plays.
pub struct Voice {
    /// The index of its sound.
    pub clip: usize,
    /// How far into the sound it starts, from 0 to 1.
    pub start: f32,
    /// From 0.8 to 1.25.
    pub pitch: f32,
    /// About a tenth.
    pub gain: f32,
    /// 3 to 5 units from the listener.
    pub position: [f32; 3],
}

/// Voices all round the listener.
pub fn voices(count: usize) -> Vec<Voice> {
    let mut rng = Rng::with_seed(2);
    let voice = |index| {
        let ((sin, cos), distance) = ((TAU * rng.f32()).sin_cos(), 3.0 + 2.0 * rng.f32());
        Voice {
            clip: index % CLIPS,
            start: rng.f32(),
            pitch: 0.8 + 0.45 * rng.f32(),
            gain: 0.08 + 0.04 * rng.f32(),
            position: [distance * cos, 0.0, distance * sin],
        }
    };
    (0..count).map(voice).collect()
}

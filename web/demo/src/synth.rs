//! The demo's loops, made of sines and noise so that the page has no file to fetch.

use std::f32::consts::TAU;

pub const RATE: u32 = 32_000;
/// An eighth note, in seconds.
const STEP: f32 = 0.3;
const STEPS: usize = 32;
const FRAMES: usize = RATE as usize * STEPS * 3 / 10;

/// A partial: its frequency over the note's, its level, and the seconds in which it falls to 1/e.
type Partial = (f32, f32, f32);

pub fn named(name: &str) -> Option<Vec<f32>> {
    let mut sound = Loop { samples: vec![0.0; FRAMES], seed: 1 };
    match name {
        "kalimba" => sound.kalimba(),
        "bass" => sound.bass(),
        "drums" => sound.drums(),
        "campfire" => sound.campfire(),
        "brook" => sound.brook(),
        _ => return None,
    }
    Some(sound.samples)
}

/// What rings past its end goes on at its start.
struct Loop {
    samples: Vec<f32>,
    seed: u32,
}

impl Loop {
    /// From 0 to 1.
    fn random(&mut self) -> f32 {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.seed >> 8) as f32 / (1 << 24) as f32
    }

    /// Adds `wave` from the time `at` on, with a short attack and a decay.
    fn strike(&mut self, at: f32, level: f32, decay: f32, mut wave: impl FnMut(&mut Self) -> f32) {
        let (start, frames) = ((at * RATE as f32) as usize, decay * RATE as f32);
        let (mut level, fall, attack) = (level, (-1.0 / frames).exp(), (frames / 8.0).min(64.0));
        for frame in 0..(7.0 * frames) as usize {
            let sample = wave(self) * level * (frame as f32 / attack).min(1.0);
            self.samples[(start + frame) % FRAMES] += sample;
            level *= fall;
        }
    }

    /// A sine whose frequency glides to `bend` times its first.
    fn chirp(&mut self, at: f32, level: f32, decay: f32, hertz: f32, bend: f32) {
        let (mut sin, mut cos, mut turn) = (0.0, 1.0, TAU * hertz / RATE as f32);
        let (last, glide) = (turn * bend, 1.0 / (decay * RATE as f32));
        self.strike(at, level, decay, |_| {
            // This recurrence turns by the angle whose chord it is given.
            let chord = turn - turn * turn * turn / 24.0;
            cos -= chord * sin;
            sin += chord * cos;
            turn += (last - turn) * glide;
            sin
        });
    }

    /// Noise whose tone is from dull at 0 to a hiss at 1.
    fn burst(&mut self, at: f32, level: f32, decay: f32, tone: f32) {
        let (mut low, mut lower) = (0.0, 0.0);
        self.strike(at, level, decay, |this| {
            low += (2.0 * this.random() - 1.0 - low) * tone;
            lower += (low - lower) * tone * 0.4;
            low - lower
        });
    }

    /// Plays MIDI notes, one to a step, where 0 is a rest.
    fn melody(&mut self, notes: [u8; STEPS], partials: &[Partial]) {
        for (step, note) in notes.into_iter().enumerate().filter(|&(_, note)| note > 0) {
            let hertz = 440.0 * ((f32::from(note) - 69.0) / 12.0).exp2();
            for &(ratio, level, decay) in partials {
                self.chirp(step as f32 * STEP, level, decay, hertz * ratio, 1.0);
            }
        }
    }

    fn kalimba(&mut self) {
        let notes = [
            69, 76, 72, 76, 0, 74, 72, 0, 69, 77, 72, 77, 0, 76, 72, 0, 67, 76, 72, 79, 0, 76, 74,
            72, 71, 74, 67, 74, 0, 71, 67, 0,
        ];
        self.melody(notes, &[(1.0, 0.24, 0.35), (2.0, 0.05, 0.2), (5.9, 0.07, 0.04)]);
    }

    fn bass(&mut self) {
        let notes = [
            45, 0, 0, 45, 0, 0, 52, 0, 41, 0, 0, 41, 0, 0, 48, 0, 48, 0, 0, 48, 0, 0, 43, 0, 43, 0,
            0, 50, 0, 0, 47, 0,
        ];
        self.melody(
            notes,
            &[(1.0, 0.26, 0.4), (2.0, 0.17, 0.3), (3.0, 0.1, 0.2), (5.0, 0.04, 0.1)],
        );
    }

    fn drums(&mut self) {
        for step in 0..STEPS {
            let at = step as f32 * STEP;
            match step % 8 {
                0 | 5 => self.chirp(at, 0.4, 0.07, 130.0, 0.4),
                2 | 6 => {
                    self.chirp(at, 0.2, 0.04, 330.0, 0.85);
                    self.burst(at, 0.6, 0.035, 0.5);
                }
                _ => {}
            }
            self.burst(at, 0.2, 0.02, 1.0);
            self.burst(at + 0.56 * STEP, 0.1, 0.015, 1.0);
        }
    }

    fn campfire(&mut self) {
        for index in 0..500 {
            let (at, size, tone) =
                (self.random() * STEPS as f32 * STEP, self.random(), self.random());
            self.burst(at, 0.05 + 0.9 * size.powi(9), 0.001 + 0.005 * size, 0.3 + 0.7 * tone);
            if index % 10 == 0 {
                self.burst(at, 0.25, 0.3, 0.03);
            }
        }
    }

    fn brook(&mut self) {
        for _ in 0..1_400 {
            let (at, size, level) =
                (self.random() * STEPS as f32 * STEP, self.random(), self.random());
            let hertz = 2_600.0 - 2_100.0 * size;
            self.chirp(at, 0.01 + 0.1 * level.powi(4), 0.003 + 0.012 * size * size, hertz, 1.5);
        }
    }
}

//! The demo's instruments, made of sines and noise. With libm they are the same on every system.

use std::f32::consts::{PI, TAU};

use libm::{cosf, exp2f, expf, sinf};

pub const RATE: u32 = 48_000;

#[derive(Clone, Copy)]
pub enum Instrument {
    Marimba,
    Bell,
    Horn,
    Shaker,
}

/// A partial: its frequency over the note's, its level, and how fast it decays each second.
type Partial = (f32, f32, f32);

struct Voicing {
    seconds: f32,
    attack: f32,
    release: f32,
    partials: &'static [Partial],
    noise: f32,
}

impl Instrument {
    fn voicing(self) -> Voicing {
        let struck =
            Voicing { seconds: 0.8, attack: 0.004, release: 0.2, partials: &[], noise: 0.0 };
        match self {
            Self::Marimba => Voicing {
                partials: &[
                    (1.0, 0.3, 6.0),
                    (2.0, 0.03, 9.0),
                    (4.0, 0.08, 18.0),
                    (9.2, 0.02, 45.0),
                ],
                ..struck
            },
            Self::Bell => Voicing {
                seconds: 2.5,
                release: 1.0,
                partials: &[
                    (1.0, 0.11, 1.8),
                    (2.0, 0.04, 2.5),
                    (3.01, 0.02, 4.0),
                    (5.4, 0.01, 7.0),
                ],
                ..struck
            },
            Self::Horn => Voicing {
                seconds: 3.8,
                attack: 0.4,
                release: 0.5,
                partials: &[(1.0, 0.1, 0.0), (2.0, 0.06, 0.0), (3.0, 0.03, 0.0), (4.0, 0.012, 0.0)],
                ..struck
            },
            Self::Shaker => {
                Voicing { seconds: 0.1, attack: 0.015, release: 0.085, noise: 0.05, ..struck }
            }
        }
    }
}

/// Notes, by MIDI number, added up into one mono sound.
#[derive(Default)]
pub struct Score {
    samples: Vec<f32>,
    seed: u32,
}

impl Score {
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// Adds notes one after another from the start, `beat` seconds apart.
    pub fn run(self, instrument: Instrument, beat: f32, notes: &[u8]) -> Self {
        let timed = notes.iter().enumerate().map(|(index, &note)| (index as f32 * beat, note));
        timed.fold(self, |score, (at, note)| score.note(instrument, at, note))
    }

    /// Adds notes that begin together.
    pub fn chord(self, instrument: Instrument, at: f32, notes: &[u8]) -> Self {
        notes.iter().fold(self, |score, &note| score.note(instrument, at, note))
    }

    fn note(mut self, instrument: Instrument, at: f32, note: u8) -> Self {
        let Voicing { seconds, attack, release, partials, noise } = instrument.voicing();
        let hertz = 440.0 * exp2f((f32::from(note) - 69.0) / 12.0);
        let [start, frames] = [at, seconds].map(|time| (time * RATE as f32) as usize);
        self.samples.resize(self.samples.len().max(start + frames), 0.0);
        let ease = |share: f32| if share < 1.0 { 0.5 - 0.5 * cosf(PI * share) } else { 1.0 };
        for (frame, sample) in self.samples[start..][..frames].iter_mut().enumerate() {
            let t = frame as f32 / RATE as f32;
            let partial = |&(ratio, level, decay): &Partial| {
                // Single precision would make the phase of a long note audibly rough.
                let turns = (frame as f64 * f64::from(hertz * ratio) / f64::from(RATE)).fract();
                level * expf(-decay * t) * sinf(TAU * turns as f32)
            };
            self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let hiss = noise * (self.seed as i32 as f32 / i32::MAX as f32);
            let tone: f32 = partials.iter().map(partial).sum();
            *sample += (tone + hiss) * ease(t / attack) * ease((seconds - t) / release);
        }
        self
    }
}

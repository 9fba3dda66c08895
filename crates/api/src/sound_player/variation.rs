//! The seeded choice of a variant, a gain and a pitch.

use aloud_core::{Decibels, Semitones};

use super::SoundDefinition;

/// What one play is to sound like.
pub(super) struct Variation {
    pub variant: usize,
    pub gain: f32,
    pub pitch: f32,
}

#[derive(Clone)]
pub(super) struct Chooser {
    /// The state of SplitMix64. It is written out here as users' stored takes depend on its values.
    random: u64,
    /// The variants, with the one that was played last at the end.
    order: Vec<usize>,
    /// How many at the end of `order` may not be chosen.
    barred: usize,
}

impl Chooser {
    pub fn new(variants: usize, seed: u64) -> Self {
        Self { random: seed, order: (0..variants).collect(), barred: 0 }
    }

    pub fn choose(&mut self, definition: &SoundDefinition) -> Variation {
        let last = self.order.len() - 1;
        let place = (self.fraction() * (self.order.len() - self.barred) as f64) as usize;
        self.order[place..].rotate_left(1);
        self.barred = (self.barred + 1).min(definition.avoid_repeats).min(last);
        Variation {
            variant: self.order[last],
            gain: Decibels(self.between(definition.gain_db)).gain(),
            pitch: Semitones(self.between(definition.pitch_semitones)).pitch(),
        }
    }

    fn between(&mut self, [least, most]: [f32; 2]) -> f32 {
        least + (most - least) * self.fraction() as f32
    }

    /// From 0 up to, but not including, 1.
    fn fraction(&mut self) -> f64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.random ^ (self.random >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ (bits >> 31)) >> 32) as f64 / (1u64 << 32) as f64
    }
}

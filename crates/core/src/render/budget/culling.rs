//! Culling: a virtual voice that is far from being mixed is not placed again as the listener moves.
//!
//! It gets a ceiling on its loudness, which holds until the listener has gone a certain way. The
//! budget places it again when that ceiling might win it a place. So culling saves time, and never
//! changes which voices are heard.

use std::cmp::Reverse;

use super::{Rank, for_each_bank, view};
use crate::{
    id::{BANK_SIZE, set_bits},
    render::{scene::Scene, voice::Audibility},
};

/// The shares of a voice's distance that the listener may be allowed to go.
const APPROACHES: [f32; 4] = [0.75, 0.5, 0.25, 0.1];

/// The culled voices of a bank. Their own `loudness` is out of date.
pub(in crate::render) struct Culled {
    bits: u64,
    /// The voices for which nothing but the listener's pose changed in the latest scene. One that
    /// changes by itself would be restored before culling had paid off.
    pub candidates: u64,
    /// The length of the listener's way so far, and the length up to which each ceiling holds.
    travelled: f64,
    valid_until: [f64; BANK_SIZE],
    /// Each voice's priority, and the most that its loudness can be.
    ceilings: [(i32, f32); BANK_SIZE],
}

impl Culled {
    pub fn new() -> Self {
        let (valid_until, ceilings) = ([0.0; _], [(0, 0.0); _]);
        Self { bits: 0, candidates: 0, travelled: 0.0, valid_until, ceilings }
    }

    #[inline]
    pub fn bits(&self) -> u64 {
        self.bits
    }

    /// The caller updates the targets of these voices, unless they have stopped.
    #[inline]
    pub fn restore(&mut self, bits: u64) {
        self.bits &= !bits;
    }

    /// Restores the voices whose ceilings end as the listener moves by `distance`.
    pub fn follow_listener(&mut self, distance: f64) {
        self.travelled += distance;
        self.restore(bits_where(&self.valid_until, |until| until <= self.travelled));
    }

    /// The voices that might rank before `limit`, which is all of them if there is none.
    pub(super) fn contenders(&self, limit: Option<Rank>, bank: usize) -> u64 {
        let Some(limit) = limit else { return self.bits };
        let Rank(Reverse(priority), Reverse(loudness), _) = limit;
        let reaching =
            bits_where(&self.ceilings, |it| (it.0 > priority) | (it.1.to_bits() >= loudness));
        let contends = |&index: &usize| {
            Rank::new(self.ceilings[index], bank, index).is_some_and(|it| it < limit)
        };
        set_bits(self.bits & reaching).filter(contends).fold(0, |bits, index| bits | 1 << index)
    }
}

/// A bit for each of `values` that passes `test`. It has no branch, as nearly all voices are culled.
#[inline(always)]
fn bits_where<T: Copy>(values: &[T; BANK_SIZE], test: impl Fn(T) -> bool) -> u64 {
    // The tests vectorise when each gives a byte. A product then packs eight of those into one.
    let passed: [u8; BANK_SIZE] = std::array::from_fn(|index| test(values[index]).into());
    let pack = |bytes| u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    passed.as_chunks().0.iter().rfold(0, |bits, &bytes| bits << 8 | pack(bytes))
}

/// Culls the candidates whose ceilings rank after `first_virtual`.
pub(in crate::render) fn cull(scene: &Scene, first_virtual: Rank) {
    for_each_bank(scene, |order, bank, voices| {
        let culled = &mut voices.culled;
        for index in
            set_bits(std::mem::take(&mut culled.candidates) & voices.running & !culled.bits)
        {
            let voice = &voices.states[index];
            if !voice.is_virtual || voice.audibility != Audibility::Silent || voice.is_waiting {
                continue;
            }
            let loses = |loudness| {
                Rank::new((voice.priority, loudness), order, index)
                    .is_none_or(|it| it > first_virtual)
            };
            // A longer way has a higher ceiling. The usual distance model tells which is worth a try.
            let mut worthwhile =
                APPROACHES.into_iter().filter(|it| loses(voice.loudness / (1.0 - it)));
            let ceiling = worthwhile.find_map(|approach| {
                view(scene, bank, index)?.loudness_ceiling(approach.into()).filter(|it| loses(it.0))
            });
            if let Some((ceiling, range)) = ceiling {
                culled.bits |= 1 << index;
                culled.valid_until[index] = culled.travelled + range;
                culled.ceilings[index] = (voice.priority, ceiling);
            }
        }
    });
}

//! The voice budget: which voices are mixed when there are too many.

use std::cmp::Reverse;

use aloud_dsp::Isa;

use super::voice::{Onset, Voice, VoiceView};
use crate::{
    id::{BANK_SIZE, set_bits},
    render::scene::Scene,
};

/// Frames between the moments at which the budget is shared out again after a voice has ended or faded.
pub(super) const RANKING_INTERVAL: u64 = 512;

/// A voice must be this much louder than a mixed one to take its place, or two that are about as
/// loud would take turns.
const HYSTERESIS: f32 = 1.5;

/// Priority first, then loudness, then the order of mixing. The least is the most important.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(Reverse<i32>, Reverse<u32>, u32);

impl Rank {
    fn of(voice: &Voice, bank: usize, index: usize) -> Option<Self> {
        let is_mixed = !voice.is_virtual && voice.onset == Onset::Running;
        let loudness = voice.loudness * if is_mixed { HYSTERESIS } else { 1.0 };
        let place = (bank * BANK_SIZE + index) as u32;
        (loudness > 0.0 && !voice.is_waiting).then_some(Self(
            Reverse(voice.priority),
            Reverse(loudness.to_bits()),
            place,
        ))
    }
}

/// Makes the voices beyond the budget virtual, so that they play on unheard, and mixes the rest.
pub(super) fn enforce(scene: &Scene, isa: Isa) {
    let first_virtual = scene.setup.voice_budget.and_then(|budget| {
        let mut ranks = scene.ranking.as_ref()?.borrow()?;
        ranks.clear();
        for (order, bank) in scene.banks.iter().enumerate() {
            let voices = bank.voices.borrow()?;
            let running = set_bits(voices.running);
            ranks.extend(running.filter_map(|index| Rank::of(&voices.states[index], order, index)));
        }
        (ranks.len() > budget).then(|| *ranks.select_nth_unstable(budget).1)
    });
    for (order, bank) in scene.banks.iter().enumerate() {
        let (Some(mut voices), Some(context)) =
            (bank.voices.borrow(), scene.context(bank.snapshot.context))
        else {
            continue;
        };
        for index in set_bits(voices.running) {
            let voice = &mut voices.states[index];
            // A silent voice counts as virtual, so that it has no head start when it gets louder.
            let is_virtual = first_virtual
                .is_some_and(|limit| Rank::of(voice, order, index).is_none_or(|it| it >= limit));
            if is_virtual != voice.is_virtual
                && let Some(view) = VoiceView::of(scene, context, bank, index)
            {
                voice.is_virtual = is_virtual;
                voice.update_targets(
                    &view,
                    view.dsp.and_then(|dsp| dsp.borrow()).as_deref_mut(),
                    isa,
                );
            }
        }
    }
}

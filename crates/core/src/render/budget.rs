//! The voice budget: which voices are mixed when there are too many.

mod culling;

use std::cmp::Reverse;

use aloud_dsp::Isa;
pub(super) use culling::{Culled, cull};

use super::voice::{Onset, Voice, VoiceView, Voices};
use crate::{
    id::{BANK_SIZE, set_bits},
    render::scene::{Scene, SceneBank},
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
    #[inline]
    fn new((priority, loudness): (i32, f32), bank: usize, index: usize) -> Option<Self> {
        let place = (bank * BANK_SIZE + index) as u32;
        (loudness > 0.0).then_some(Self(Reverse(priority), Reverse(loudness.to_bits()), place))
    }

    #[inline]
    fn of(voice: &Voice, bank: usize, index: usize) -> Option<Self> {
        let is_mixed = !voice.is_virtual && voice.onset == Onset::Running;
        let loudness = voice.loudness * if is_mixed { HYSTERESIS } else { 1.0 };
        Self::new((voice.priority, loudness), bank, index).filter(|_| !voice.is_waiting)
    }
}

/// Makes the voices beyond the budget virtual, so that they play on unheard, and mixes the rest.
/// Returns the rank of the first that is virtual.
pub(super) fn enforce(scene: &Scene, isa: Isa) -> Option<Rank> {
    let first_virtual = scene.setup.voice_budget.and_then(|budget| rank(scene, budget, isa));
    for_each_bank(scene, |order, bank, voices| {
        if first_virtual.is_none() {
            voices.culled.restore(u64::MAX);
        }
        for index in set_bits(voices.running & !voices.culled.bits()) {
            let voice = &mut voices.states[index];
            // A silent voice counts as virtual, so that it has no head start when it gets louder.
            let is_virtual = first_virtual
                .is_some_and(|limit| Rank::of(voice, order, index).is_none_or(|it| it >= limit));
            if is_virtual != voice.is_virtual {
                voice.is_virtual = is_virtual;
                update(voice, scene, bank, index, isa);
            }
        }
    });
    first_virtual
}

/// The first rank beyond the budget, if there are that many voices.
fn rank(scene: &Scene, budget: usize, isa: Isa) -> Option<Rank> {
    let mut ranks = scene.ranking.as_ref()?.borrow()?;
    let first_beyond = |ranks: &mut Vec<Rank>| {
        (ranks.len() > budget).then(|| *ranks.select_nth_unstable(budget).1)
    };
    ranks.clear();
    let mut any_culled = false;
    for_each_bank(scene, |order, _, voices| {
        any_culled |= voices.culled.bits() != 0;
        let placed = set_bits(voices.running & !voices.culled.bits());
        ranks.extend(placed.filter_map(|index| Rank::of(&voices.states[index], order, index)));
    });
    let (limit, count) = (first_beyond(&mut ranks), ranks.len());
    if any_culled {
        for_each_bank(scene, |order, bank, voices| {
            let contenders = voices.culled.contenders(limit, order) & voices.running;
            voices.culled.restore(contenders);
            for index in set_bits(contenders) {
                update(&mut voices.states[index], scene, bank, index, isa);
                ranks.extend(Rank::of(&voices.states[index], order, index));
            }
        });
    }
    if ranks.len() > count { first_beyond(&mut ranks) } else { limit }
}

#[inline]
fn for_each_bank(scene: &Scene, mut visit: impl FnMut(usize, &SceneBank, &mut Voices)) {
    for (order, bank) in scene.banks.iter().enumerate() {
        if let Some(mut voices) = bank.voices.borrow() {
            visit(order, bank, &mut voices);
        }
    }
}

fn view<'a>(scene: &'a Scene, bank: &'a SceneBank, index: usize) -> Option<VoiceView<'a>> {
    VoiceView::of(scene, scene.context(bank.snapshot.context)?, bank, index)
}

fn update(voice: &mut Voice, scene: &Scene, bank: &SceneBank, index: usize, isa: Isa) {
    if let Some(view) = view(scene, bank, index) {
        voice.update_targets(&view, view.dsp.and_then(|dsp| dsp.borrow()).as_deref_mut(), isa);
    }
}

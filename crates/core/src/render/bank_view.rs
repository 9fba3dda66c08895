//! One bank within one scene, and how it differs from the same bank in another.

use std::sync::Arc;

use super::voice::VoiceView;
use crate::{
    id::set_bits,
    limits::MAX_SENDS,
    model::{
        context::Listener,
        source::{Params, SourceState},
        vector::Vector,
    },
    render::scene::{Scene, SceneBank, SceneContext, plan::BusKey},
};

#[derive(Clone, Copy)]
pub(super) struct BankView<'a> {
    pub scene: &'a Scene,
    pub context: &'a Arc<SceneContext>,
    pub bank: &'a Arc<SceneBank>,
}

/// Bits for some of a bank's voices.
#[derive(Clone, Copy, Default)]
pub(super) struct Undisturbed {
    /// Those that play on along the same way, so that at most their targets change.
    pub voices: u64,
    /// Those of them whose own properties have changed.
    pub revised: u64,
}

impl<'a> BankView<'a> {
    pub fn of(scene: &'a Scene, bank: &'a Arc<SceneBank>) -> Option<Self> {
        Some(Self { scene, context: scene.context(bank.snapshot.context)?, bank })
    }

    /// The same voices in another scene. They are mostly at the same `place` among its banks.
    pub fn within(self, other: &'a Scene, place: usize) -> Option<Self> {
        let has_voices = |bank: &&Arc<SceneBank>| Arc::ptr_eq(&bank.voices, &self.bank.voices);
        let bank = other.banks.get(place).filter(has_voices);
        Self::of(other, bank.or_else(|| other.bank(self.bank.snapshot.serial).filter(has_voices))?)
    }

    /// Whether the buses and the output are unchanged. A change to a bus comes with a new plan.
    pub fn same_routing(self, other: Self) -> bool {
        let generations =
            |it: Self| (it.scene.setup.format_generation, it.scene.setup.hrtf_generation);
        Arc::ptr_eq(&self.scene.plan, &other.scene.plan) && generations(self) == generations(other)
    }

    /// Whether all that a voice depends on outside its own snapshot is unchanged.
    pub fn same_surroundings(self, other: Self) -> bool {
        Arc::ptr_eq(self.context, other.context) && self.same_routing(other)
    }

    /// Whether the voices' own snapshots and their routing are unchanged. The context may differ.
    pub fn same_voices(self, other: Self) -> bool {
        Arc::ptr_eq(self.bank, other.bank) && self.same_routing(other)
    }

    pub fn same_as(self, other: Self) -> bool {
        Arc::ptr_eq(self.bank, other.bank) && self.same_surroundings(other)
    }

    /// How far the one listener moves, if its pose is all of the surroundings that may change.
    pub fn listener_move(self, next: Self) -> Option<f64> {
        let (old, new) = (&self.context.snapshot, &next.context.snapshot);
        let scales = |it: &Listener| (it.gain, it.metres_per_unit);
        let is_pose_only = self.same_routing(next)
            && Arc::ptr_eq(&old.acoustics, &new.acoustics)
            && old.added_listeners.is_empty()
            && new.added_listeners.is_empty()
            && scales(&old.listener) == scales(&new.listener);
        let way = Vector::from(new.listener.position) - old.listener.position.into();
        is_pose_only.then(|| way.length())
    }

    #[inline]
    pub fn view(self, index: usize) -> Option<VoiceView<'a>> {
        VoiceView::of(self.scene, self.context, self.bank, index)
    }

    /// A quick test that most of the `running` voices pass in most scenes.
    #[inline]
    pub fn undisturbed(self, next: Self, running: u64) -> Undisturbed {
        let mut found = Undisturbed::default();
        if !self.same_routing(next) {
            return found;
        }
        for index in set_bits(running) {
            let dsp = |it: Self| it.bank.dsp(index).map(|(_, dsp)| Arc::as_ptr(dsp));
            if let (Some(old), Some(new)) = (self.bank.voice(index), next.bank.voice(index))
                && Arc::ptr_eq(&old.playback, &new.playback)
                && old.fades.as_ref().map(Arc::as_ptr) == new.fades.as_ref().map(Arc::as_ptr)
                && dsp(self) == dsp(next)
                && same_course(&old.params, &new.params)
            {
                found.voices |= 1 << index;
                found.revised |= u64::from(old.revision != new.revision) << index;
            }
        }
        found
    }

    /// Whether the voice at `index` plays on into `next` with the same routing and filters. One
    /// for which they change is cross-faded with itself.
    #[inline]
    pub fn continues_into(self, next: Self, index: usize) -> bool {
        let (Some(old), Some(new)) = (self.view(index), next.view(index)) else { return false };
        let continues = |bus| old.scene.plan.continues(bus, &new.scene.plan);
        let same_send = |send| match (old.send_id(send), new.send_id(send)) {
            (None, None) => true,
            (Some(old), Some(new)) if old == new => continues(old),
            _ => old.send_target(send).is_none() && new.send_target(send).is_none(),
        };
        let target = old.target_key();
        let (was, is) = (&old.source.playback, &new.source.playback);
        (was.state, is.state, was.epoch) == (SourceState::Playing, SourceState::Playing, is.epoch)
            && !new.bus().is_held
            && old.scene.setup.format_generation == new.scene.setup.format_generation
            && target == new.target_key()
            && (target == BusKey::Master || continues(target))
            && ((old.dsp.is_none() && new.dsp.is_none())
                || (old.dsp_layout == new.dsp_layout && (0..MAX_SENDS).all(same_send)))
    }
}

/// Whether both read the same samples and go to the same buses.
#[inline]
fn same_course(old: &Params, new: &Params) -> bool {
    let slot = |it: &Params, send: usize| it.extras().sends[send].map(|send| send.slot);
    (old.bus, old.looping) == (new.bus, new.looping)
        && (std::ptr::eq(old.extras(), new.extras())
            || (0..MAX_SENDS).all(|send| slot(old, send) == slot(new, send)))
}

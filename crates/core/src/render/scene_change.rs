//! The step from one scene to the next: what ends fades out, and what is new starts.
//!
//! Any number of scenes may have been skipped in between, so only the two at hand are compared.

use std::sync::Arc;

use super::{
    DspLayout, RAMP,
    mixer::Mixer,
    sample_reader::{Cursor, Loop},
    voice::{Onset, Voice, VoiceView},
};
use crate::{
    id::set_bits,
    limits::MAX_SENDS,
    model::source::{SourceState, SourceType},
    render::scene::{Scene, SceneBank, SceneContext},
};

/// One bank within one scene.
#[derive(Clone, Copy)]
struct BankView<'a> {
    scene: &'a Scene,
    context: &'a Arc<SceneContext>,
    bank: &'a Arc<SceneBank>,
}

impl<'a> BankView<'a> {
    fn of(scene: &'a Scene, bank: &'a Arc<SceneBank>) -> Option<Self> {
        Some(Self { scene, context: scene.context(bank.snapshot.context)?, bank })
    }

    /// The same voices in another scene.
    fn within(self, other: &'a Scene) -> Option<Self> {
        let bank = other.bank(self.bank.snapshot.serial)?;
        Self::of(other, bank).filter(|_| Arc::ptr_eq(&bank.voices, &self.bank.voices))
    }

    fn same_surroundings(self, other: Self) -> bool {
        let generations =
            |it: Self| (it.scene.setup.format_generation, it.scene.setup.hrtf_generation);
        Arc::ptr_eq(self.context, other.context) && generations(self) == generations(other)
    }

    fn same_as(self, other: Self) -> bool {
        Arc::ptr_eq(self.bank, other.bank) && self.same_surroundings(other)
    }

    #[inline]
    fn view(self, index: usize) -> Option<VoiceView<'a>> {
        VoiceView::of(self.scene, self.context, self.bank, index)
    }

    #[inline]
    fn shape(self, index: usize) -> DspLayout {
        self.bank.dsp(index).map_or(DspLayout::PLAIN, |(shape, _)| *shape)
    }

    /// Whether the voice in `index` plays on into `next` along the same signal path. One whose
    /// path changes is cross-faded with itself.
    #[inline]
    fn flows_into(self, next: Self, index: usize) -> bool {
        let (Some(old), Some(new)) = (self.view(index), next.view(index)) else { return false };
        let room =
            |view: &VoiceView, send| view.room(send).map(|(slot, _)| (slot.id, slot.generation));
        let (was, is) = (&old.source.playback, &new.source.playback);
        (was.state, is.state, was.epoch) == (SourceState::Playing, SourceState::Playing, is.epoch)
            && old.scene.setup.format_generation == new.scene.setup.format_generation
            && ((old.dsp.is_none() && new.dsp.is_none())
                || (self.shape(index) == next.shape(index)
                    && (0..MAX_SENDS).all(|send| room(&old, send) == room(&new, send))))
    }
}

impl Mixer {
    pub(super) fn adopt(&mut self, old: Option<&Scene>, new: &Scene) {
        if let Some(old) = old {
            self.fade_out_what_ends(old, new);
        }
        if old.is_none_or(|old| old.setup.format_generation != new.setup.format_generation) {
            self.reformat(new.setup.format);
        }
        for (slot, room) in new.contexts.iter().flat_map(|context| &context.rooms) {
            if let Some(mut room) = room.borrow() {
                room.follow(slot);
            }
        }
        let mut contested = old.is_none_or(|old| old.setup.voice_budget != new.setup.voice_budget);
        for now in new.banks.iter().filter_map(|bank| BankView::of(new, bank)) {
            let before = old.and_then(|old| now.within(old));
            if !before.is_some_and(|before| before.same_as(now)) {
                contested |= self.follow_bank(before, now) && new.setup.voice_budget.is_some();
            }
        }
        if contested {
            super::budget::enforce(new, self.scratch.isa);
        }
    }

    pub(super) fn fade_out_what_ends(&mut self, old: &Scene, new: &Scene) {
        for now in old.banks.iter().filter_map(|bank| BankView::of(old, bank)) {
            let next = now.within(new);
            if next.is_some_and(|next| next.same_as(now)) {
                continue;
            }
            let Some(mut voices) = now.bank.voices.borrow() else { continue };
            for index in set_bits(voices.running) {
                if !next.is_some_and(|next| now.flows_into(next, index))
                    && let Some(view) = now.view(index)
                {
                    voices.states[index].fade_out(&view, &mut self.scratch, &mut self.splice);
                    voices.halt(index);
                    self.rank_again = true;
                }
            }
        }
        for context in &old.contexts {
            let next = new.context(context.snapshot.id);
            for (slot, room) in &context.rooms {
                let stays = next.and_then(|next| next.room(slot.id));
                if !stays.is_some_and(|(_, next)| Arc::ptr_eq(next, room))
                    && let Some(mut room) = room.borrow()
                {
                    room.fade_out(&old.speakers, &mut self.corners, &mut self.scratch);
                }
            }
        }
    }

    /// Updates a bank's voices, and tells whether any claim on the budget changed.
    fn follow_bank(&mut self, before: Option<BankView>, now: BankView) -> bool {
        let Some(mut voices) = now.bank.voices.borrow() else { return false };
        let (format, isa) = (now.scene.setup.format, self.scratch.isa);
        let unmoved = before.is_some_and(|before| before.same_surroundings(now));
        let reformatted = before.is_some_and(|it| {
            it.scene.setup.format_generation != now.scene.setup.format_generation
        });
        let flowing = voices.running;
        let (mut running, mut contested) = (0, false);
        for source in &now.bank.snapshot.voices {
            let (index, playback) = (source.id.index(), &source.playback);
            let (Some(view), old) = (now.view(index), before.and_then(|it| it.view(index))) else {
                continue;
            };
            let (voice, progress) =
                (&mut voices.states[index], &now.bank.snapshot.progress.sources[index]);
            let flows = flowing & (1 << index) != 0;
            let mut dsp = view.dsp.and_then(|dsp| dsp.borrow());
            let mut new_fades = old.is_some_and(|old| old.source.fades.is_some()) && dsp.is_none();
            if let Some(dsp) = &mut dsp {
                match old.and_then(|old| old.dsp).map(|dsp| dsp.borrow()) {
                    Some(Some(mut old)) if flows => std::mem::swap(&mut **dsp, &mut *old),
                    Some(Some(old)) => dsp.tweens = old.tweens,
                    Some(None) => {}
                    None => dsp.tweens = Default::default(),
                }
                if let Some(old) = old.filter(|_| reformatted) {
                    dsp.tweens.change_rate(old.scene.setup.format, format);
                }
                new_fades = dsp.tweens.follow(source.fades.as_deref(), format);
            }

            let starts = old.is_none_or(|old| old.source.playback.epoch != playback.epoch);
            if starts {
                // A start that is long past falls within the sound, not on its attack.
                let late = |time| self.frames_until(time) < -(RAMP as i64);
                let attack = playback.attack && !playback.start_at.is_some_and(late);
                let onset = if attack { Onset::Attack } else { Onset::FadeIn };
                let (cursor, epoch) = (Cursor::at(playback.start), playback.epoch);
                let delay = if playback.start_at.is_some() { u64::MAX } else { 0 };
                *voice = Voice { cursor, epoch, onset, delay, ..Voice::default() };
            } else if progress.has_ended(playback.epoch) {
                continue;
            } else if !flows && voice.onset == Onset::Running {
                voice.onset = Onset::FadeIn;
            }
            voice.is_virtual &= flows;
            voice.follow_loop(&view);
            if playback.state != SourceState::Playing {
                continue;
            }
            running |= 1 << index;
            // A fade's own updates, which are never far off, pick up any other change.
            let revised = !unmoved || old.is_some_and(|old| old.source.revision != source.revision);
            if !flows || new_fades || (revised && voice.stride == 0) {
                let claim = (voice.loudness, voice.priority);
                voice.update_targets(&view, dsp.as_deref_mut(), isa);
                contested |= !flows || claim != (voice.loudness, voice.priority);
            }
            // The start goes by the clock, also after a pause or at another rate.
            if let Some(time) = playback.start_at.filter(|_| voice.delay > 0) {
                voice.schedule(self.frames_until(time), &view);
            }
            // Where nothing but the gains changed, the way ahead is as clear as it was.
            let same_way = old.is_some_and(|old| {
                Arc::ptr_eq(&old.source.playback, playback)
                    && old.source.params.looping == source.params.looping
            });
            if !(flows && same_way && dsp.is_none()) {
                voice.look_ahead(&view);
            }
        }
        voices.running = running;
        contested
    }
}

impl Voice {
    #[inline]
    pub(super) fn follow_loop(&mut self, view: &VoiceView) {
        let playback = &view.source.playback;
        let range = playback.loop_range();
        let frame = self.repeat.wrap(self.cursor.frame);
        // A static source that is already past its loop points plays to its end.
        let repeats = view.source.params.looping
            && (frame < range.end || playback.kind != SourceType::Static);
        let repeat = if repeats { Loop(range) } else { Loop::default() };
        if repeat != self.repeat {
            (self.cursor.frame, self.repeat) = (frame, repeat);
        }
        // The loop may have come round into entries that were unqueued meanwhile.
        if playback.queue.frames.start > playback.floor {
            self.cursor.frame = self.cursor.frame.max(playback.queue.frames.start);
        }
    }

    /// Delays the start by `frames`, or skips what should already have been played.
    fn schedule(&mut self, frames: i64, view: &VoiceView) {
        self.delay = frames.max(0) as u64;
        if frames < 0 && view.source.playback.callback_stream.is_none() {
            let late = u128::from(frames.unsigned_abs()) * u128::from(self.cursor.step);
            let skipped = (late >> aloud_dsp::FRAC_BITS).min(1 << 37) as i64;
            self.cursor.frame = self.repeat.fold(self.cursor.frame + skipped);
        }
    }
}

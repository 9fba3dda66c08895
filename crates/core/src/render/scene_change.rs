//! The step from one scene to the next: what ends fades out, and what is new starts.
//!
//! Any number of scenes may have been skipped in between, so only the two at hand are compared.

use std::sync::Arc;

use super::{
    RAMP,
    mixer::Mixer,
    sample_reader::{Cursor, Loop},
    voice::{Delay, Onset, Voice, VoiceView},
    voice_path::VoicePath,
};
use crate::{
    id::set_bits,
    limits::MAX_SENDS,
    model::source::{SourceState, SourceType},
    render::scene::{Scene, SceneBank, SceneContext, plan::BusKey},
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

    /// Whether all that a voice depends on outside its own snapshot is unchanged. A change to a bus
    /// comes with a new plan.
    fn same_surroundings(self, other: Self) -> bool {
        let generations =
            |it: Self| (it.scene.setup.format_generation, it.scene.setup.hrtf_generation);
        Arc::ptr_eq(self.context, other.context)
            && Arc::ptr_eq(&self.scene.plan, &other.scene.plan)
            && generations(self) == generations(other)
    }

    fn same_as(self, other: Self) -> bool {
        Arc::ptr_eq(self.bank, other.bank) && self.same_surroundings(other)
    }

    #[inline]
    fn view(self, index: usize) -> Option<VoiceView<'a>> {
        VoiceView::of(self.scene, self.context, self.bank, index)
    }

    /// Whether the voice at `index` plays on into `next` with the same routing and filters. One
    /// for which they change is cross-faded with itself.
    #[inline]
    fn continues_into(self, next: Self, index: usize) -> bool {
        let (Some(old), Some(new)) = (self.view(index), next.view(index)) else { return false };
        let continues = |bus| old.scene.plan.continues(bus, &new.scene.plan);
        let same_send = |send| match (old.send_id(send), new.send_id(send)) {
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

impl Mixer {
    pub(super) fn adopt(&mut self, old: Option<&Scene>, new: &Scene) {
        if let Some(old) = old {
            self.fade_out_what_ends(old, new);
        }
        if old.is_none_or(|old| old.setup.format_generation != new.setup.format_generation) {
            self.set_format(new.setup.format);
        }
        self.scratch.buses.set_plan(new);
        let mut ranks_changed =
            old.is_none_or(|old| old.setup.voice_budget != new.setup.voice_budget);
        for now in new.banks.iter().filter_map(|bank| BankView::of(new, bank)) {
            let before = old.and_then(|old| now.within(old));
            if !before.is_some_and(|before| before.same_as(now)) {
                ranks_changed |= self.update_bank(before, now) && new.setup.voice_budget.is_some();
            }
        }
        if ranks_changed {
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
                if !next.is_some_and(|next| now.continues_into(next, index))
                    && let Some(view) = now.view(index)
                {
                    let next = new.bank(now.bank.snapshot.serial).and_then(|it| it.voice(index));
                    voices.states[index].supply_fade_out(&view, next, &mut self.scratch.observer);
                    voices.states[index].fade_out(&view, &mut self.scratch, &mut self.seam_buffer);
                    voices.halt(index);
                    self.rank_again = true;
                }
            }
        }
        if !Arc::ptr_eq(&old.plan, &new.plan) {
            self.scratch.buses.fade_out_what_ends(
                &old.plan,
                &new.plan,
                (self.scratch.isa, self.frames),
                &mut self.scratch.observer,
            );
        }
    }

    /// Updates a bank's voices, and tells whether the rank of any in the budget may have changed.
    fn update_bank(&mut self, before: Option<BankView>, now: BankView) -> bool {
        let Some(mut voices) = now.bank.voices.borrow() else { return false };
        let (format, isa) = (now.scene.setup.format, self.scratch.isa);
        let unmoved = before.is_some_and(|before| before.same_surroundings(now));
        let reformatted = before.is_some_and(|it| {
            it.scene.setup.format_generation != now.scene.setup.format_generation
        });
        let were_running = voices.running;
        let (mut running, mut ranks_changed) = (0, false);
        for source in &now.bank.snapshot.voices {
            let (index, playback) = (source.id.index(), &source.playback);
            let (Some(view), old) = (now.view(index), before.and_then(|it| it.view(index))) else {
                continue;
            };
            let (voice, progress) =
                (&mut voices.states[index], &now.bank.snapshot.progress.sources[index]);
            let waits = playback.cues.hold();
            let continues = were_running & (1 << index) != 0 && (waits || !voice.is_waiting);
            let mut dsp = view.dsp.and_then(|dsp| dsp.borrow());
            let mut new_fades = old.is_some_and(|old| old.source.fades.is_some()) && dsp.is_none();
            if let Some(dsp) = &mut dsp {
                match old.and_then(|old| old.dsp).map(|dsp| dsp.borrow()) {
                    Some(Some(mut old)) if continues => std::mem::swap(&mut **dsp, &mut *old),
                    Some(Some(old)) => dsp.tweens = old.tweens,
                    Some(None) => {}
                    None => dsp.tweens = Default::default(),
                }
                if let Some(old) = old.filter(|_| reformatted) {
                    dsp.tweens.change_rate(old.scene.setup.format, format);
                }
                new_fades = dsp.tweens.follow(source.fades.as_deref(), format);
            }
            new_fades |=
                old.is_some_and(|old| !old.source.playback.tweens.is_same_as(&playback.tweens));

            let starts = old.is_none_or(|old| old.source.playback.epoch != playback.epoch);
            if starts {
                // A start that is long past falls within the sound, not on its attack.
                let late = |time| self.frames_until(time) < -(RAMP as i64);
                let attack = playback.attack && !playback.start_at.is_some_and(late);
                let onset = if attack { Onset::Attack } else { Onset::FadeIn };
                let (cursor, epoch) = (Cursor::at(playback.start), playback.epoch);
                let delay =
                    if playback.start_at.is_some() { Delay::Unscheduled } else { Delay::Over };
                *voice = Voice { cursor, epoch, onset, delay, ..Voice::default() };
            } else if progress.has_ended(playback.epoch) {
                continue;
            } else if !continues && voice.onset == Onset::Running {
                voice.onset = Onset::FadeIn;
            }
            voice.is_virtual &= continues;
            if !continues {
                voice.is_waiting = waits;
            }
            voice.follow_loop(&view);
            if let Some(old) = old.filter(|_| reformatted && voice.is_postponed) {
                let left = old.scene.setup.format.duration_of(voice.delay.frames());
                voice.delay = Delay::of(format.frames_in(left));
            }
            if playback.state != SourceState::Playing {
                continue;
            }
            let start_at =
                playback.start_at.filter(|_| voice.delay != Delay::Over && !voice.is_postponed);
            if view.bus().is_held {
                if let Some(time) = start_at {
                    voice.delay = Delay::of(self.frames_until(time).max(0) as u64);
                    voice.is_postponed = true;
                }
                continue;
            }
            running |= 1 << index;
            // A fade's own updates, which are never far off, pick up any other change.
            let revised = !unmoved || old.is_some_and(|old| old.source.revision != source.revision);
            if !continues || new_fades || (revised && voice.fade_step.is_none()) {
                let rank = (voice.loudness, voice.priority);
                voice.update_targets(&view, dsp.as_deref_mut(), isa);
                ranks_changed |= !continues || rank != (voice.loudness, voice.priority);
            }
            if !continues && source.params.bus.is_of_source() {
                self.scratch.buses.start_source(now.scene, source.params.bus);
            }
            // The start goes by the clock, also after a pause of the source or at another rate.
            if let Some(time) = start_at {
                voice.schedule(self.frames_until(time), &view);
            }
            // Where nothing but the gains changed, a fast path still holds.
            let same_course = old.is_some_and(|old| {
                Arc::ptr_eq(&old.source.playback, playback)
                    && old.source.params.looping == source.params.looping
                    && old.target() == view.target()
            });
            if !(continues && same_course && dsp.is_none())
                || matches!(voice.path, VoicePath::General)
            {
                voice.choose_path(&view);
            }
        }
        voices.running = running;
        ranks_changed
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
    pub(super) fn schedule(&mut self, frames: i64, view: &VoiceView) {
        self.delay = Delay::of(frames.max(0) as u64);
        if frames < 0 && view.source.playback.callback_stream.is_none() {
            let late = u128::from(frames.unsigned_abs()) * u128::from(self.cursor.step);
            let skipped = (late >> aloud_dsp::FRAC_BITS).min(1 << 37) as i64;
            self.cursor.frame = self.repeat.fold(self.cursor.frame + skipped);
        }
    }
}

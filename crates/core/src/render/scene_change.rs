//! The step from one scene to the next: what ends fades out, and what is new starts.
//!
//! Any number of scenes may have been skipped in between, so only the two at hand are compared.

use std::sync::Arc;

use aloud_dsp::{Isa, prefetch};

use super::{
    RAMP, VoiceDsp,
    bank_view::{BankView, Undisturbed},
    budget,
    mixer::Mixer,
    sample_reader::{Cursor, Loop},
    voice::{Delay, Onset, Voice, VoiceView, Voices},
    voice_path::VoicePath,
};
use crate::{
    id::set_bits,
    model::source::{SourceState, SourceType},
    render::scene::Scene,
};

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
        for (place, bank) in new.banks.iter().enumerate() {
            let Some(now) = BankView::of(new, bank) else { continue };
            let before = old.and_then(|old| now.within(old, place));
            if !before.is_some_and(|before| before.same_as(now)) {
                ranks_changed |= self.update_bank(before, now) && new.setup.voice_budget.is_some();
            }
        }
        if ranks_changed
            && let Some(first_virtual) = budget::enforce(new, self.scratch.isa)
            && !(new.setup.version_1 || self.scratch.general_path_only)
        {
            budget::cull(new, first_virtual);
        }
    }

    pub(super) fn fade_out_what_ends(&mut self, old: &Scene, new: &Scene) {
        for (place, bank) in old.banks.iter().enumerate() {
            let Some(now) = BankView::of(old, bank) else { continue };
            let next = now.within(new, place);
            if next.is_some_and(|next| now.same_voices(next)) {
                continue;
            }
            let Some(mut voices) = now.bank.voices.borrow() else { continue };
            voices.undisturbed = next.map(|next| now.undisturbed(next, voices.running));
            let undisturbed = voices.undisturbed.unwrap_or_default().voices;
            for index in set_bits(voices.running & !undisturbed) {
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
        let voices = &mut *voices;
        let Some(before) = before else {
            return self.update_disturbed(voices, None, now, (0, 0));
        };
        let Undisturbed { voices: undisturbed, revised } =
            voices.undisturbed.take().unwrap_or(Undisturbed { voices: voices.running, revised: 0 });
        let were_culled = voices.culled.bits();
        let mut due = revised;
        match before.listener_move(now) {
            _ if before.same_surroundings(now) => {}
            Some(distance) => {
                voices.culled.follow_listener(distance);
                voices.culled.candidates = undisturbed & !revised;
                due |= !voices.culled.bits();
            }
            None => due = u64::MAX,
        }
        voices.culled.restore(due | !undisturbed);
        // A culled voice cannot tell whether the listener has changed its rank.
        let mut ranks_changed = !now.scene.setup.version_1
            && before.context.snapshot.listener != now.context.snapshot.listener;
        if were_culled != 0 {
            prefetch_voices(voices, now, due & undisturbed);
        }
        for index in set_bits(due & undisturbed) {
            let voice = &mut voices.states[index];
            // A fade's own updates, which are never far off, pick up any other change.
            if let Some(view) = now.view(index).filter(|_| voice.fade_step.is_none()) {
                let is_stale = were_culled & (1 << index) != 0 && !ranks_changed;
                let stale_in = is_stale.then(|| before.view(index)).flatten();
                let mut dsp = view.dsp.and_then(|dsp| dsp.borrow());
                ranks_changed |=
                    voice.follow(&view, dsp.as_deref_mut(), stale_in, self.scratch.isa);
            }
        }
        if before.same_voices(now) {
            return ranks_changed;
        }
        self.update_disturbed(voices, Some(before), now, (undisturbed, were_culled))
            || ranks_changed
    }

    /// The same for the voices that start, stop, pause or take another way.
    fn update_disturbed(
        &mut self,
        voices: &mut Voices,
        before: Option<BankView>,
        now: BankView,
        (undisturbed, were_culled): (u64, u64),
    ) -> bool {
        let (format, isa) = (now.scene.setup.format, self.scratch.isa);
        let unmoved = before.is_some_and(|before| before.same_surroundings(now));
        let reformatted = before.is_some_and(|it| {
            it.scene.setup.format_generation != now.scene.setup.format_generation
        });
        let were_running = voices.running;
        let (mut running, mut ranks_changed) = (undisturbed, false);
        for source in &now.bank.snapshot.voices {
            let (index, playback) = (source.id.index(), &source.playback);
            if undisturbed & (1 << index) != 0 {
                continue;
            }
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
            let stale_in = old.filter(|_| continues && were_culled & (1 << index) != 0);
            let revised = !unmoved
                || stale_in.is_some()
                || old.is_some_and(|old| old.source.revision != source.revision);
            if !continues || new_fades || (revised && voice.fade_step.is_none()) {
                ranks_changed |=
                    voice.follow(&view, dsp.as_deref_mut(), stale_in, isa) || !continues;
            }
            if !continues && source.params.bus.is_of_source() {
                self.scratch.buses.start_source(now.scene, source.params.bus);
            }
            // The start goes by the clock, also after a pause of the source or at another rate.
            if let Some(time) = start_at {
                voice.schedule(self.frames_until(time), &view);
            }
            // The general path chooses for itself after each block.
            if !matches!(voice.path, VoicePath::General) {
                voice.choose_path(&view, dsp.as_deref_mut(), 1);
            }
        }
        voices.running = running;
        ranks_changed
    }
}

/// The few voices that are placed among thousands have left the cache. Asking for all their memory
/// at once lets the misses overlap.
fn prefetch_voices(voices: &Voices, bank: BankView, bits: u64) {
    let sources = || set_bits(bits).filter_map(|index| bank.bank.voice(index));
    set_bits(bits).for_each(|index| prefetch(&voices.states[index]));
    sources().for_each(|source| prefetch(source));
    sources().for_each(|source| prefetch(Arc::as_ptr(&source.playback)));
}

impl Voice {
    /// Updates its targets, and tells whether its rank changed. One that was culled comes with its
    /// view in the scene before.
    #[inline]
    fn follow(
        &mut self,
        view: &VoiceView,
        dsp: Option<&mut VoiceDsp>,
        stale_in: Option<VoiceView>,
        isa: Isa,
    ) -> bool {
        let rank = (stale_in.map_or(self.loudness, |old| old.loudness()), self.priority);
        self.update_targets(view, dsp, isa);
        rank != (self.loudness, self.priority)
    }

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

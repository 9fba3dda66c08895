//! Renders one block of a bank: its 64 voices in order, each along its path.

use aloud_dsp::{GROUP, Prefetch, prefetch};

use super::{
    mixer::{Mixer, Report},
    scene::{Scene, SceneBank},
    voice::{Audibility, VoiceView, Voices},
    voice_path::VoicePath,
};
use crate::{
    handoff::Progress,
    id::{BANK_SIZE, set_bits},
    model::source::{Position, SourceType},
};

/// How many voices ahead their state is fetched from memory. Thousands outgrow the cache.
const PREFETCH_DISTANCE: usize = 12;

impl Mixer {
    pub(super) fn render_bank(
        &mut self,
        scene: &Scene,
        bank: &SceneBank,
        frames: usize,
        watch_queues: bool,
        report: &mut Report,
    ) {
        let (Some(mut voices), Some(context)) =
            (bank.voices.borrow(), scene.context(bank.snapshot.context))
        else {
            return;
        };
        let (voices, progress) = (&mut *voices, &bank.snapshot.progress.sources);
        report.playing += voices.running.count_ones();
        if self.scratch.general_path_only {
            voices.states.iter_mut().for_each(|voice| voice.path = VoicePath::General);
        }
        // The silent voices go first, which leaves a list of the others and of what they will read.
        let (mut others, mut count) = ([0; BANK_SIZE], 0);
        let mut samples = [Prefetch::default(); BANK_SIZE + GROUP];
        for index in set_bits(voices.running) {
            let later = voices.states.as_ptr().wrapping_add(index + PREFETCH_DISTANCE);
            let voice = &mut voices.states[index];
            if voice.advance_silently(frames, &progress[index]) {
                // Its neighbours are probably silent too, and need only their first fields.
                prefetch(later.cast::<u8>());
            } else {
                prefetch(later);
                report.mixed += u32::from(voice.audibility != Audibility::Silent);
                others[count] = index as u8;
                samples[count] = voice.next_samples(bank, index, frames);
                if count < GROUP {
                    samples[count].fetch_now(frames);
                }
                count += 1;
            }
        }
        // Each group fetches the next one's samples from memory as it goes.
        let mut to_notify = 0;
        for (group, next) in others[..count].chunks(GROUP).zip(samples[GROUP..].chunks(GROUP)) {
            if voices.mix_direct_group(group, next, frames, progress, &mut self.scratch) {
                continue;
            }
            for (index, &next) in group.iter().copied().map(usize::from).zip(next) {
                let progress = &progress[index];
                self.scratch.prefetch = next;
                let (voice, scratch) = (&mut voices.states[index], &mut self.scratch);
                if !voice.mix_direct(frames, progress, scratch)
                    && voice.mix_strips((bank, index), frames, progress, scratch).is_none()
                    && let Some(view) = VoiceView::of(scene, context, bank, index)
                    && self.run(voices, index, &view, progress, frames, watch_queues)
                {
                    to_notify |= 1 << index;
                    report.notify |=
                        watch_queues || view.source.playback.kind != SourceType::Static;
                }
            }
        }
        if to_notify != 0 {
            bank.snapshot.progress.announce(to_notify);
            report.notify_later = true;
        }
    }

    /// Takes a voice along the general path, and tells whether its actor should be notified.
    #[inline(always)]
    fn run(
        &mut self,
        voices: &mut Voices,
        index: usize,
        view: &VoiceView,
        progress: &Progress,
        frames: usize,
        watch_queues: bool,
    ) -> bool {
        let (voice, playback) = (&mut voices.states[index], &view.source.playback);
        let before = voice.repeat.wrap(voice.cursor.frame);
        // A fade changes a voice's loudness, and with it its rank in the budget.
        self.rank_again |= voice.fade_step.is_some();
        let goes_on = voice.run(view, frames, &mut self.scratch, &mut self.seam_buffer);
        let frame = voice.repeat.wrap(voice.cursor.frame);
        progress.report(voice.epoch, Position { frame, ..voice.cursor.position() });
        if !goes_on {
            progress.report_end();
            voices.halt(index);
            self.rank_again = true;
        }
        let queue = &playback.queue;
        let watched = watch_queues && playback.kind == SourceType::Streaming;
        !goes_on || (watched && queue.count_before(before) != queue.count_before(frame))
    }
}

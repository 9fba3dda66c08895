//! The voices of one bank through one block, in order of index and each by its cheapest way.

use aloud_dsp::{GROUP, Upcoming, prefetch};

use super::{
    mixer::{Mixer, Report},
    voice::{VoiceView, Voices},
};
use crate::{
    handoff::Progress,
    id::{BANK_SIZE, set_bits},
    model::source::{Position, SourceType},
    render::scene::{Scene, SceneBank},
};

/// How many seats ahead the voices themselves are fetched from memory. Thousands outgrow the cache.
const LEAD: usize = 12;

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
        let (voices, progress) = (&mut *voices, &*bank.snapshot.progress);
        report.playing += voices.running.count_ones();
        let (mut busy, mut count) = ([0; BANK_SIZE], 0);
        let mut upcoming = [Upcoming::default(); BANK_SIZE + GROUP];
        for index in set_bits(voices.running) {
            let later = voices.states.as_ptr().wrapping_add(index + LEAD);
            let voice = &mut voices.states[index];
            if voice.advance_silently(frames, &progress.sources[index]) {
                // Its neighbours probably advance_silently too, and need only their first fields.
                prefetch(later.cast::<u8>());
            } else {
                prefetch(later);
                report.mixed += u32::from(voice.audible_for > 0);
                (busy[count], upcoming[count]) = (index as u8, voice.upcoming(bank, index, frames));
                if count < GROUP {
                    upcoming[count].fetch_now(frames);
                }
                count += 1;
            }
        }
        // Each group fetches the next one's samples from memory as it goes.
        let mut news = 0;
        for (group, upcoming) in busy[..count].chunks(GROUP).zip(upcoming[GROUP..].chunks(GROUP)) {
            if voices.mix_direct_group(group, upcoming, frames, &mut self.scratch) {
                for index in group.iter().copied().map(usize::from) {
                    voices.states[index].report(&progress.sources[index]);
                }
                continue;
            }
            for (index, &upcoming) in group.iter().copied().map(usize::from).zip(upcoming) {
                self.scratch.upcoming = upcoming;
                if voices.states[index].mix_direct(frames, &mut self.scratch) {
                    voices.states[index].report(&progress.sources[index]);
                } else if let Some(view) = VoiceView::of(scene, context, bank, index) {
                    let progress = &progress.sources[index];
                    let eventful = self.run(voices, index, &view, progress, frames, watch_queues);
                    news |= u64::from(eventful) << index;
                }
            }
        }
        if news != 0 {
            progress.announce(news);
            report.news = true;
        }
    }

    /// Takes a voice through the block the long way. Tells whether its actor should hear of it.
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
        // A fade changes a voice's loudness, and with it who deserves a index.
        self.rank_again |= voice.stride > 0;
        let goes_on = voice.run(view, frames, &mut self.scratch, &mut self.splice);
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

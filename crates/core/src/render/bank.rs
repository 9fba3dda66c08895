//! The voices of one bank through one block, in order of seat and each by its cheapest way.

use aloud_dsp::{GROUP, Upcoming, prefetch};

use super::{
    mix::{Mix, Report},
    voice::{Part, Voices},
};
use crate::{
    handoff::Progress,
    id::{BANK, seats},
    scene::{Scene, SceneBank},
    source::{Position, SourceType},
};

/// How many seats ahead the voices themselves are fetched from memory. Thousands outgrow the cache.
const LEAD: usize = 12;

impl Mix {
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
        let (mut busy, mut count) = ([0; BANK], 0);
        let mut upcoming = [Upcoming::default(); BANK + GROUP];
        for seat in seats(voices.running) {
            let later = voices.seats.as_ptr().wrapping_add(seat + LEAD);
            let voice = &mut voices.seats[seat];
            if voice.coast(frames, &progress.seats[seat]) {
                // Its neighbours probably coast too, and need only their first fields.
                prefetch(later.cast::<u8>());
            } else {
                prefetch(later);
                report.mixed += u32::from(voice.audible_for > 0);
                (busy[count], upcoming[count]) = (seat as u8, voice.upcoming(bank, seat, frames));
                if count < GROUP {
                    upcoming[count].fetch_now(frames);
                }
                count += 1;
            }
        }
        // Each group fetches the next one's samples from memory as it goes.
        let mut news = 0;
        for (group, upcoming) in busy[..count].chunks(GROUP).zip(upcoming[GROUP..].chunks(GROUP)) {
            if voices.cruise_together(group, upcoming, frames, &mut self.desk) {
                for seat in group.iter().copied().map(usize::from) {
                    voices.seats[seat].report(&progress.seats[seat]);
                }
                continue;
            }
            for (seat, &upcoming) in group.iter().copied().map(usize::from).zip(upcoming) {
                self.desk.upcoming = upcoming;
                if voices.seats[seat].cruise(frames, &mut self.desk) {
                    voices.seats[seat].report(&progress.seats[seat]);
                } else if let Some(part) = Part::of(scene, context, bank, seat) {
                    let progress = &progress.seats[seat];
                    let eventful = self.run(voices, seat, &part, progress, frames, watch_queues);
                    news |= u64::from(eventful) << seat;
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
        seat: usize,
        part: &Part,
        progress: &Progress,
        frames: usize,
        watch_queues: bool,
    ) -> bool {
        let (voice, playback) = (&mut voices.seats[seat], &part.source.playback);
        let before = voice.repeat.wrap(voice.cursor.frame);
        // A fade changes a voice's loudness, and with it who deserves a seat.
        self.rank_again |= voice.stride > 0;
        let goes_on = voice.run(part, frames, &mut self.desk, &mut self.splice);
        let frame = voice.repeat.wrap(voice.cursor.frame);
        progress.report(voice.epoch, Position { frame, ..voice.cursor.position() });
        if !goes_on {
            progress.report_end();
            voices.halt(seat);
            self.rank_again = true;
        }
        let queue = &playback.queue;
        let watched = watch_queues && playback.kind == SourceType::Streaming;
        !goes_on || (watched && queue.count_before(before) != queue.count_before(frame))
    }
}

//! The short cuts that most voices take through most blocks. They give the same bits as
//! [`Voice::run`], which takes over wherever anything happens.

use std::{ops::Range, sync::Arc};

use aloud_dsp::{Ramp, Read, Steady, Upcoming, reach, resample_mix, resample_mix_group};

use super::{
    channel_strip::{MixScratch, SpeakerRamps},
    sample_reader::{Cursor, SampleReader},
    voice::{ALWAYS, Onset, Voice, VoiceView, Voices},
};
use crate::{
    handoff::Progress,
    model::buffer::Samples,
    model::source::{Faded, Position, SourceType},
    render::scene::SceneBank,
};

/// A direct_span of one mono buffer that goes straight to two speakers.
///
/// The scene holds the samples too. A direct_span is dropped before its scene is, so never frees them.
pub(super) struct DirectSpan {
    samples: Arc<Samples>,
    /// The frame of the reader at which the samples begin.
    origin: i64,
    /// The samples that may be read, up to the next seam.
    clear: Range<u32>,
}

impl Voice {
    /// Notes how far the short cuts may go.
    #[inline]
    pub(super) fn look_ahead(&mut self, view: &VoiceView) {
        let (playback, fades) = (&view.source.playback, &view.source.fades);
        let stopping = fades.as_ref().is_some_and(|it| it[Faded::Out as usize].is_some());
        let eventful = stopping || self.stride > 0 || self.delay > 0 || self.starved > 0;
        let entry = playback.queue.entry_at(self.cursor.frame);
        let Some(entry) = entry.filter(|_| !eventful && playback.callback_stream.is_none()) else {
            (self.calm_until, self.direct_span) = (i64::MIN, None);
            return;
        };
        let seam = if self.repeat.repeats() { self.repeat.0.end } else { i64::MAX };
        let (origin, end) = (entry.frames.start, entry.frames.end.min(seam));
        self.calm_until = if self.audible_for == 0 { end } else { i64::MIN };
        self.laps = self.repeat.repeats() && playback.kind == SourceType::Static;
        let plain = view.dsp.is_none() && view.speakers == 2;
        let clear = (playback.floor - origin).max(0) as u32..(end - origin).max(0) as u32;
        self.direct_span = match (self.direct_span.take(), entry.samples.as_ref().filter(|_| plain))
        {
            (Some(old), Some(new)) if Arc::ptr_eq(&old.samples, new) => {
                Some(DirectSpan { origin, clear, ..old })
            }
            (_, new) => new.map(|samples| DirectSpan { samples: samples.clone(), origin, clear }),
        };
    }

    /// Moves an unmixed voice on, if that is all there is to do.
    #[inline(always)]
    pub(super) fn advance_silently(&mut self, frames: usize, progress: &Progress) -> bool {
        let mut cursor = self.cursor.after(frames);
        let mut frame = cursor.frame;
        if frame >= self.calm_until {
            if self.calm_until == i64::MIN || !self.laps {
                return false;
            }
            (cursor.frame, frame) = (self.repeat.fold(frame), self.repeat.wrap(frame));
        }
        (self.cursor, self.onset) = (cursor, Onset::Running);
        progress.report(self.epoch, Position { frame, ..cursor.position() });
        true
    }

    /// All that the next `frames` read, if that lies within the direct_span.
    #[inline(always)]
    fn clear_read(&self, frames: usize) -> Option<Read<'_>> {
        let (direct_span, cursor) = (self.direct_span.as_ref()?, self.cursor);
        let reach = reach(self.resampler, cursor.step);
        let from = cursor.frame - direct_span.origin - reach.before as i64;
        let to = cursor.after(frames).frame - direct_span.origin + 1 + reach.after as i64;
        (from >= direct_span.clear.start.into() && to <= direct_span.clear.end.into()).then(|| {
            let input = direct_span.samples.channel(0, from as usize..to as usize);
            let Cursor { frac, step, .. } = cursor;
            Read { input, resampler: self.resampler, frac, step, upcoming: Upcoming::default() }
        })
    }

    /// What a plain voice reads and its gains, if mixing that is all there is to do.
    #[inline(always)]
    fn plain(&self, frames: usize) -> Option<(Read<'_>, [Ramp; 2])> {
        match (&self.strip.gains, self.audible_for) {
            (&SpeakerRamps::Pair(gains), ALWAYS) => Some((self.clear_read(frames)?, gains)),
            _ => None,
        }
    }

    #[inline(always)]
    fn steady(&self, frames: usize, upcoming: Upcoming) -> Option<Steady<'_>> {
        let (read, gains) = self.plain(frames).filter(|_| self.remaining == 0)?;
        Some(Steady { read: Read { upcoming, ..read }, gains: gains.map(|gain| gain.target) })
    }

    #[inline(always)]
    fn move_on(&mut self, frames: usize) {
        self.remaining = self.remaining.saturating_sub(frames as u32);
        (self.cursor, self.onset) = (self.cursor.after(frames), Onset::Running);
    }

    /// Mixes a plain voice, if that is all there is to do.
    #[inline(always)]
    pub(super) fn mix_direct(&mut self, frames: usize, scratch: &mut MixScratch) -> bool {
        let Some((read, gains)) = self.plain(frames) else { return false };
        let read = scratch.with_upcoming(read);
        resample_mix(scratch.isa, read, gains, self.remaining, scratch.bus.pair(0, frames));
        self.move_on(frames);
        true
    }

    /// Tells where a voice is after cruising, which crosses no loop seam.
    #[inline(always)]
    pub(super) fn report(&self, progress: &Progress) {
        progress.report(self.epoch, self.cursor.position());
    }

    /// What the next `frames` will read, as far as it is in one piece.
    #[inline(always)]
    pub(super) fn upcoming(&self, bank: &SceneBank, index: usize, frames: usize) -> Upcoming {
        match (self.audible_for, self.clear_read(frames)) {
            (0, _) => Upcoming::default(),
            (_, Some(read)) => Upcoming::new(read.input, frames),
            (_, None) => self.upcoming_from_queue(bank, index, frames),
        }
    }

    #[inline(never)]
    fn upcoming_from_queue(&self, bank: &SceneBank, index: usize, frames: usize) -> Upcoming {
        let input = bank.voice(index).and_then(|source| {
            let reader =
                SampleReader { playback: &source.playback, repeat: &self.repeat, ring: None };
            reader.next_input(self.cursor, frames)
        });
        input.map_or_else(Upcoming::default, |input| Upcoming::new(input, frames))
    }
}

impl Voices {
    /// Mixes a whole `group` of seats in one pass, if they are plain, steady and alike.
    #[inline(always)]
    pub(super) fn mix_direct_group(
        &mut self,
        group: &[u8],
        upcoming: &[Upcoming],
        frames: usize,
        scratch: &mut MixScratch,
    ) -> bool {
        let (&[a, b, c, d], &[after_a, after_b, after_c, after_d]) = (group, upcoming) else {
            return false;
        };
        let [a, b, c, d] = [a, b, c, d].map(|index| &self.states[usize::from(index)]);
        let Some(a) = a.steady(frames, after_a) else { return false };
        let Some(b) = b.steady(frames, after_b) else { return false };
        let Some(c) = c.steady(frames, after_c) else { return false };
        let Some(d) = d.steady(frames, after_d) else { return false };
        let mixed = resample_mix_group(scratch.isa, &[a, b, c, d], scratch.bus.pair(0, frames));
        if mixed {
            group.iter().for_each(|&index| self.states[usize::from(index)].move_on(frames));
        }
        mixed
    }
}

//! The three paths that a voice can take through a block, and the two fast ones themselves.
//!
//! The fast paths give the same bits as the general one, [`Voice::run`]. Each holds only up to the
//! next point at which something happens, such as a loop seam. The general path takes that block,
//! and then chooses again.

use std::{ops::Range, sync::Arc};

use aloud_dsp::{Prefetch, Read, SteadyVoice, reach, resample_mix, resample_mix_group};

use super::{
    channel_strip::MixScratch,
    sample_reader::{Cursor, SampleReader},
    scene::{SceneBank, plan::BusIndex},
    voice::{Audibility, Delay, Onset, Voice, VoiceView, Voices},
};
use crate::{
    handoff::Progress,
    model::buffer::Samples,
    model::source::{Faded, Position, SourceType},
};

#[derive(Default)]
pub(super) enum VoicePath {
    /// Handles any voice in any state.
    #[default]
    General,
    /// Nothing is mixed, and only the cursor moves.
    Silent {
        /// The frame at which the buffer or the loop ends.
        until: i64,
        /// Whether the voice loops within one buffer, so that its actor need not hear of a wrap.
        wraps: bool,
    },
    /// One kernel resamples one mono buffer and adds it to two channels of a bus.
    Direct(DirectSpan),
}

/// The part of a buffer that a voice may read on the direct path.
///
/// The scene holds the samples too. A span is dropped before its scene is, so it never frees them.
pub(super) struct DirectSpan {
    samples: Arc<Samples>,
    /// The cursor's frame at the first sample.
    origin: i64,
    /// The samples up to the next seam.
    readable: Range<u32>,
    target: BusIndex,
}

impl Voice {
    /// Chooses the cheapest path that is valid until the next seam, or change to the voice.
    #[inline]
    pub(super) fn choose_path(&mut self, view: &VoiceView) {
        let (playback, fades) = (&view.source.playback, &view.source.fades);
        let is_steady = self.fade_step.is_none()
            && fades.as_ref().is_none_or(|fades| fades[Faded::Out as usize].is_none())
            && self.delay == Delay::Over
            && !self.is_waiting
            && self.starved == 0
            && playback.callback_stream.is_none();
        let previous = std::mem::take(&mut self.path);
        let Some(entry) = playback.queue.entry_at(self.cursor.frame).filter(|_| is_steady) else {
            return;
        };
        let (origin, end) = (entry.frames.start, self.repeat.cut(entry.frames.end));
        self.path = match (self.audibility, &entry.samples) {
            (Audibility::Silent, _) => {
                let wraps = self.repeat.repeats() && playback.kind == SourceType::Static;
                VoicePath::Silent { until: end, wraps }
            }
            (Audibility::Audible, Some(samples))
                if view.is_bare() && samples.writable().is_none() =>
            {
                let samples = match previous {
                    // Keeping the reference saves two atomic operations.
                    VoicePath::Direct(old) if Arc::ptr_eq(&old.samples, samples) => old.samples,
                    _ => samples.clone(),
                };
                let readable =
                    (playback.floor - origin).max(0) as u32..(end - origin).max(0) as u32;
                VoicePath::Direct(DirectSpan { samples, origin, readable, target: view.target() })
            }
            _ => VoicePath::General,
        };
    }

    /// Takes the voice through the block on the silent path, if that holds for all of it.
    #[inline(always)]
    pub(super) fn advance_silently(&mut self, frames: usize, progress: &Progress) -> bool {
        let VoicePath::Silent { until, wraps } = self.path else { return false };
        let mut cursor = self.cursor.after(frames);
        let mut frame = cursor.frame;
        if frame >= until {
            if !wraps {
                return false;
            }
            (cursor.frame, frame) = (self.repeat.fold(frame), self.repeat.wrap(frame));
        }
        (self.cursor, self.onset) = (cursor, Onset::Running);
        progress.report(self.epoch, Position { frame, ..cursor.position() });
        true
    }

    /// What the next `frames` read and the bus they go to, if the direct path holds for all of them.
    #[inline(always)]
    fn direct_read(&self, frames: usize) -> Option<(Read<'_>, BusIndex)> {
        let VoicePath::Direct(span) = &self.path else { return None };
        let (cursor @ Cursor { frac, step, .. }, resampler) = (self.cursor, self.resampler);
        let reach = reach(resampler, step);
        let from = cursor.frame - span.origin - reach.before as i64;
        let to = cursor.after(frames).frame - span.origin + 1 + reach.after as i64;
        (from >= span.readable.start.into() && to <= span.readable.end.into()).then(|| {
            let input = span.samples.channel(0, from as usize..to as usize);
            (Read { input, resampler, frac, step, prefetch: Prefetch::default() }, span.target)
        })
    }

    /// The same for a voice whose gains are not ramping.
    #[inline(always)]
    fn steady_read(
        &self,
        frames: usize,
        prefetch: Prefetch,
    ) -> Option<(SteadyVoice<'_>, BusIndex)> {
        let (read, target) = self.direct_read(frames).filter(|_| self.remaining == 0)?;
        let gains = self.strip.bare_gains()?.map(|gain| gain.target);
        Some((SteadyVoice { read: Read { prefetch, ..read }, gains }, target))
    }

    /// Moves past a block that was mixed on the direct path, and so crossed no seam.
    #[inline(always)]
    fn advance_direct(&mut self, frames: usize, progress: &Progress) {
        self.remaining = self.remaining.saturating_sub(frames as u32);
        (self.cursor, self.onset) = (self.cursor.after(frames), Onset::Running);
        progress.report(self.epoch, self.cursor.position());
    }

    /// Takes the voice through the block on the direct path, if that holds for all of it.
    #[inline(always)]
    pub(super) fn mix_direct(
        &mut self,
        frames: usize,
        progress: &Progress,
        scratch: &mut MixScratch,
    ) -> bool {
        let (Some((read, target)), Some(gains)) =
            (self.direct_read(frames), self.strip.bare_gains())
        else {
            return false;
        };
        let read = scratch.with_prefetch(read);
        let out = scratch.buses[target].pair(0, frames);
        resample_mix(scratch.isa, read, gains, self.remaining, out);
        self.advance_direct(frames, progress);
        true
    }

    /// The samples that the next `frames` will read, as far as they are contiguous.
    #[inline(always)]
    pub(super) fn next_samples(&self, bank: &SceneBank, index: usize, frames: usize) -> Prefetch {
        match self.direct_read(frames) {
            Some((read, _)) => Prefetch::new(read.input, frames),
            None if self.audibility == Audibility::Silent => Prefetch::default(),
            None => self.next_samples_in_queue(bank, index, frames),
        }
    }

    #[inline(never)]
    fn next_samples_in_queue(&self, bank: &SceneBank, index: usize, frames: usize) -> Prefetch {
        let input = bank.voice(index).and_then(|source| {
            let reader =
                SampleReader { playback: &source.playback, repeat: &self.repeat, ring: None };
            reader.next_input(self.cursor, frames)
        });
        input.map_or_else(Prefetch::default, |input| Prefetch::new(input, frames))
    }
}

impl Voices {
    /// Takes a whole `group` along the direct path in one pass over their bus, if they share one,
    /// have steady gains and suit one kernel.
    #[inline(always)]
    pub(super) fn mix_direct_group(
        &mut self,
        group: &[u8],
        prefetches: &[Prefetch],
        frames: usize,
        progress: &[Progress],
        scratch: &mut MixScratch,
    ) -> bool {
        let (&[a, b, c, d], &[after_a, after_b, after_c, after_d]) = (group, prefetches) else {
            return false;
        };
        let [a, b, c, d] = [a, b, c, d].map(|index| &self.states[usize::from(index)]);
        let Some((a, target)) = a.steady_read(frames, after_a) else { return false };
        let on_target = |(voice, bus)| (bus == target).then_some(voice);
        let Some(b) = b.steady_read(frames, after_b).and_then(on_target) else { return false };
        let Some(c) = c.steady_read(frames, after_c).and_then(on_target) else { return false };
        let Some(d) = d.steady_read(frames, after_d).and_then(on_target) else { return false };
        let out = scratch.buses[target].pair(0, frames);
        let mixed = resample_mix_group(scratch.isa, &[a, b, c, d], out);
        if mixed {
            for index in group.iter().copied().map(usize::from) {
                self.states[index].advance_direct(frames, &progress[index]);
            }
        }
        mixed
    }
}

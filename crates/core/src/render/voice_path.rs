//! The four paths that a voice can take through a block, and the three fast ones themselves.
//!
//! The fast paths give the same bits as the general one, [`Voice::run`]. Each holds only up to the
//! next point at which something happens, such as a loop seam. The general path takes that block,
//! and then chooses again.

use std::{ops::Range, sync::Arc};

use aloud_dsp::{Prefetch, Read, Resampler, SteadyVoice, reach, resample_mix, resample_mix_group};

use super::{
    VoiceDsp,
    channel_strip::MixScratch,
    mix_buffer::Span,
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
    /// Each channel of one buffer goes through its strip, to buses that are already looked up.
    Strips(DirectSpan),
}

/// The part of a buffer that a voice may read on a fast path.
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

impl DirectSpan {
    /// The samples that the next `frames` need, if they are all readable.
    #[inline(always)]
    fn window(&self, cursor: Cursor, resampler: Resampler, frames: usize) -> Option<Range<usize>> {
        let reach = reach(resampler, cursor.step);
        let from = cursor.frame - self.origin - reach.before as i64;
        let to = cursor.after(frames).frame - self.origin + 1 + reach.after as i64;
        (from >= self.readable.start.into() && to <= self.readable.end.into())
            .then_some(from as usize..to as usize)
    }

    #[inline(always)]
    fn read(
        &self,
        channel: usize,
        window: Range<usize>,
        at: Cursor,
        resampler: Resampler,
    ) -> Read<'_> {
        let (input, prefetch) = (self.samples.channel(channel, window), Prefetch::default());
        Read { input, resampler, frac: at.frac, step: at.step, prefetch }
    }
}

impl Voice {
    /// Chooses the cheapest path that is valid until the next seam, or change to the voice. One that
    /// would not last for another block of `frames` is not worth setting up.
    #[inline]
    pub(super) fn choose_path(
        &mut self,
        view: &VoiceView,
        dsp: Option<&mut VoiceDsp>,
        frames: usize,
    ) {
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
                if self.cursor.after(frames).frame
                    + (reach(self.resampler, self.cursor.step).after as i64)
                    < end
                    && samples.writable().is_none() =>
            {
                let samples = match previous {
                    // Keeping the reference saves two atomic operations.
                    VoicePath::Direct(old) | VoicePath::Strips(old)
                        if Arc::ptr_eq(&old.samples, samples) =>
                    {
                        old.samples
                    }
                    _ => samples.clone(),
                };
                let readable =
                    (playback.floor - origin).max(0) as u32..(end - origin).max(0) as u32;
                let span = DirectSpan { samples, origin, readable, target: view.target() };
                match dsp {
                    _ if view.is_bare() => VoicePath::Direct(span),
                    Some(dsp) => {
                        dsp.routes = Some(view.routes());
                        VoicePath::Strips(span)
                    }
                    None => VoicePath::General,
                }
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

    /// What the next `frames` read of one channel, if they stay within `span`.
    #[inline(always)]
    fn read_within<'a>(
        &self,
        span: &'a DirectSpan,
        channel: usize,
        frames: usize,
    ) -> Option<Read<'a>> {
        let window = span.window(self.cursor, self.resampler, frames)?;
        Some(span.read(channel, window, self.cursor, self.resampler))
    }

    /// What the next `frames` read and the bus they go to, if the direct path holds for all of them.
    #[inline(always)]
    fn direct_read(&self, frames: usize) -> Option<(Read<'_>, BusIndex)> {
        let VoicePath::Direct(span) = &self.path else { return None };
        Some((self.read_within(span, 0, frames)?, span.target))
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

    /// Moves past a block that was mixed on a fast path, and so crossed no seam.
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

    /// The same for the path through the strips.
    #[inline]
    pub(super) fn mix_strips(
        &mut self,
        (bank, index): (&SceneBank, usize),
        frames: usize,
        progress: &Progress,
        scratch: &mut MixScratch,
    ) -> Option<()> {
        let VoicePath::Strips(span) = &self.path else { return None };
        let window = span.window(self.cursor, self.resampler, frames)?;
        let (layout, dsp) = bank.dsp(index)?;
        let mut dsp = dsp.borrow()?;
        let VoiceDsp { strips, routes, .. } = &mut *dsp;
        let (routes, whole) = (routes.as_ref()?, Span { at: 0, frames, remaining: self.remaining });
        for (index, strip) in strips.iter_mut().enumerate() {
            let (channel, _) = layout.decoding.input_of(index);
            let read = span.read(channel, window.clone(), self.cursor, self.resampler);
            strip.mix(Some(read), whole, routes, scratch);
        }
        self.advance_direct(frames, progress);
        Some(())
    }

    /// The samples that the next `frames` will read, as far as they are contiguous.
    #[inline(always)]
    pub(super) fn next_samples(&self, bank: &SceneBank, index: usize, frames: usize) -> Prefetch {
        let read = match &self.path {
            VoicePath::Direct(span) | VoicePath::Strips(span) => self.read_within(span, 0, frames),
            _ => None,
        };
        match read {
            Some(read) => Prefetch::new(read.input, frames),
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

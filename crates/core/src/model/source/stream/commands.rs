//! What a program can do to a stream alone: prepare it, and give it more sounds.

use std::sync::Arc;

use super::{End, REACTION_TIME, StreamedSound};
use crate::{
    Error, Format, Result,
    handoff::Progress,
    model::source::{DeviceState, Source, SourceView},
};

impl SourceView<'_> {
    /// Whether it has decoded what it needs to play at once. Any source but a stream has.
    pub fn is_prepared(&self) -> bool {
        let stream = self.playback.stream.as_ref();
        stream.is_none_or(|it| it.is_ready && (it.prepared.is_some() || self.is_active()))
    }

    /// How many sounds wait behind the streamed one that is playing, or would play.
    pub fn sounds_queued(&self) -> usize {
        self.playback.stream.as_ref().map_or(0, |it| it.sounds.count_after(self.place_in(it)))
    }
}

impl Source {
    /// Has a stream that is not active decode from where it would start.
    pub(in crate::model::source) fn prepare(&mut self, device: &DeviceState) {
        if self.playback.is_active() || self.playback.stream.is_none() {
            return;
        }
        let next_start = self.rare.as_ref().and_then(|rare| rare.next_start);
        let offset = next_start.and_then(|it| self.locate(it).ok()).unwrap_or_default();
        self.jump(offset, None, device);
        if let Some((stream, _)) = self.edit_stream() {
            stream.prepared = Some(offset);
        }
    }

    pub(in crate::model::source) fn queue_sound(
        &mut self,
        sound: StreamedSound,
        format: Format,
        progress: &Progress,
        device: &DeviceState,
    ) -> Result<()> {
        let streamed = self.playback.queue.spec.filter(|_| self.playback.stream.is_some());
        let streamed = streamed.ok_or(Error::SourceIsNotStreamed)?.format;
        if format != streamed {
            return Err(Error::SoundFormatMismatch { found: format, streamed });
        }
        let fallback = self.rare.as_mut().and_then(|rare| rare.fallback.as_mut());
        for playback in
            [Some(&mut self.playback), fallback.map(|it| &mut it.playback)].into_iter().flatten()
        {
            if let Some(stream) = &mut Arc::make_mut(playback).stream {
                Arc::make_mut(stream).sounds.push(sound.clone());
            }
        }
        self.revise();
        self.reroute_stream(progress, device);
        Ok(())
    }

    /// Lets go of the sounds that have been played, so that a seek or a play means the present one.
    pub(in crate::model::source) fn drop_played_sounds(&mut self, progress: &Progress) {
        let Some(stream) = self.playback.stream.as_ref().filter(|_| self.playback.is_active())
        else {
            return;
        };
        let place = self.view(progress).queue_place(stream);
        if stream.sounds.index_of(place) > 0
            && let Some((stream, _)) = self.edit_stream()
        {
            stream.sounds.drop_before(place);
        }
    }

    /// Follows a change of looping or of the next sound: what was decoded ahead, from the first
    /// seam that now leads elsewhere, must not be played.
    pub(in crate::model::source) fn reroute_stream(
        &mut self,
        progress: &Progress,
        device: &DeviceState,
    ) {
        let (Some(stream), queue) = (&self.playback.stream, &self.playback.queue) else { return };
        let reaction = queue.spec.filter(|_| device.is_real_time && self.playback.is_active());
        let reaction = reaction.map_or(0, |spec| spec.format.frames_in(REACTION_TIME)) as i64;
        let reached = self.view(progress).frame_needed(device) + reaction;
        let (sounds, looping) = (&stream.sounds, self.params.looping);
        let wrong = (1..queue.len()).find_map(|count| {
            let (before, after) = (queue.get(count - 1)?, queue.get(count)?);
            let place = before.place.after((before.frames.end - before.frames.start) as u64);
            let is_end = sounds.is_end(place, after.place);
            let is_wrong = sounds.follow(place, is_end, looping) != Some(after.place);
            (after.frames.start > reached && is_wrong).then_some((count, place, is_end))
        });
        let Some((count, next, is_end)) = wrong else { return };
        let serial = self.next_epoch();
        let Some((stream, queue)) = self.edit_stream() else { return };
        queue.truncate(count);
        let end = if is_end { End::Reached } else { End::NotReached };
        (stream.serial, stream.next, stream.end) = (serial, next, end);
        if stream.demand(looping).is_none() {
            stream.is_ready = true;
            self.take_fallback();
        }
    }
}

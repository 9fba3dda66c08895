//! The sounds of a stream, and which frame follows which.

use std::{
    ops::Range,
    sync::{Arc, Weak},
};

/// A frame of one of a stream's sounds.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Place {
    pub sound: u32,
    pub frame: u64,
}

impl Place {
    pub fn after(self, frames: u64) -> Self {
        Self { frame: self.frame + frames, ..self }
    }
}

/// What a source knows of a sound that its supplier decodes.
#[derive(Clone)]
pub(crate) struct StreamedSound {
    /// The supplier keeps the decoder of this number while any copy of it lives.
    id: Arc<u32>,
    pub length: Option<u64>,
    /// `None` stands for all of it.
    pub loop_points: Option<Range<u64>>,
}

impl StreamedSound {
    pub fn new(id: u32, length: Option<u64>, loop_points: Option<Range<u64>>) -> (Self, Weak<u32>) {
        let id = Arc::new(id);
        let in_use = Arc::downgrade(&id);
        (Self { id, length, loop_points }, in_use)
    }

    pub fn start(&self) -> Place {
        Place { sound: *self.id, frame: 0 }
    }

    fn repeated(&self) -> Range<u64> {
        self.loop_points.clone().unwrap_or(0..u64::MAX)
    }
}

/// The sound that is playing, and those that follow it. Only the last one loops.
#[derive(Clone)]
pub(crate) struct Playlist {
    sounds: Vec<StreamedSound>,
    /// The sound that was started at or past its loop's end. As a buffer does, it plays to its end.
    past_loop: Option<u32>,
}

impl Playlist {
    pub fn new(first: StreamedSound) -> Self {
        Self { sounds: vec![first], past_loop: None }
    }

    pub fn push(&mut self, sound: StreamedSound) {
        self.sounds.push(sound);
    }

    /// How many sounds come before the one that `place` is in.
    pub fn index_of(&self, place: Place) -> usize {
        self.sounds.iter().position(|it| *it.id == place.sound).unwrap_or(0)
    }

    pub fn first(&self) -> &StreamedSound {
        &self.sounds[0]
    }

    pub fn sound_at(&self, place: Place) -> &StreamedSound {
        &self.sounds[self.index_of(place)]
    }

    /// How many sounds come after the one that `place` is in.
    pub fn count_after(&self, place: Place) -> usize {
        self.sounds.len() - 1 - self.index_of(place)
    }

    pub fn drop_before(&mut self, place: Place) {
        self.sounds.drain(..self.index_of(place));
    }

    /// Where to go on from `place`, which is the end of its sound if `is_end`.
    pub fn follow(&self, place: Place, is_end: bool, looping: bool) -> Option<Place> {
        let index = self.index_of(place);
        let (Range { start, end }, next) =
            (self.sounds[index].repeated(), self.sounds.get(index + 1));
        let is_seam = place.frame == end || is_end && (start + 1..end).contains(&place.frame);
        if is_seam && looping && next.is_none() && self.past_loop != Some(place.sound) {
            return Some(Place { frame: start, ..place });
        }
        if is_end { next.map(StreamedSound::start) } else { Some(place) }
    }

    /// Whether a queue that goes on from `place` to `next` shows that the sound ends at `place`.
    pub fn is_end(&self, place: Place, next: Place) -> bool {
        let sound = self.sound_at(place);
        let is_loop_seam = place.frame == sound.repeated().end && next.sound == place.sound;
        sound.length == Some(place.frame) || next != place && !is_loop_seam
    }

    /// Starts `missed` frames of playing after the first sound's `frame`, and says where that is.
    pub fn start(&mut self, frame: u64, missed: u64, looping: bool) -> Place {
        let (mut from, mut frame) = (frame, frame.saturating_add(missed));
        while let [StreamedSound { length: Some(length), .. }, _, ..] = self.sounds[..]
            && frame >= length
        {
            (from, frame) = (0, frame - length);
            self.sounds.remove(0);
        }
        let (sound, is_last) = (self.first(), self.sounds.len() == 1);
        let Range { start, end } = sound.repeated();
        let end = end.min(sound.length.unwrap_or(u64::MAX));
        if looping && is_last && from < end && frame >= end && start < end {
            frame = start + (frame - start) % (end - start);
        }
        let place = sound.start().after(frame);
        self.past_loop = (frame >= sound.repeated().end).then_some(place.sound);
        place
    }
}

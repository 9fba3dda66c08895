//! Lets the engine stream a sound.

use std::{ops::Range, sync::Arc};

use aloud_core::{Format, Result, raw::Decoder};

use crate::{Sound, Source};

pub(crate) struct SoundDecoder(pub Sound);

impl Decoder for SoundDecoder {
    fn format(&self) -> Format {
        self.0.format()
    }

    fn length(&self) -> Option<u64> {
        self.0.length()
    }

    fn loop_points(&self) -> Option<Range<u32>> {
        self.0.loop_points.clone()
    }

    fn name(&self) -> Option<Arc<str>> {
        self.0.name.clone()
    }

    fn read(&mut self, frames: usize, out: &mut Vec<f32>) -> Result<usize> {
        Ok(self.0.frames.read(frames, out)?)
    }

    fn seek(&mut self, frame: u64) -> Result<()> {
        self.0.seek(frame)
    }
}

impl Source {
    /// Has `sound` follow the sounds that this source streams, with no gap. It must have their
    /// format.
    ///
    /// Only the last sound loops. So an intro can lead into a loop from another file, and a sound
    /// that is looping plays on to its end when one is queued behind it. The source's offset and
    /// length, a seek and a second play all mean the sound that it has got to.
    pub fn queue_sound(&self, sound: Sound) -> Result<()> {
        let context = self.context();
        context.engine().queue_sound(context.id(), self.id(), Box::new(SoundDecoder(sound)))
    }

    /// How many [queued sounds](Self::queue_sound) have yet to begin.
    pub fn sounds_queued(&self) -> usize {
        self.read(|it| it.sounds_queued())
    }

    /// Has a stream that is neither playing nor paused decode its start, so that a later
    /// [`play`](Self::play) is heard as soon as a buffer's. It does not wait, and lasts until a
    /// stop or rewind. Other sources need no preparing, and ignore it.
    pub fn prepare(&self) -> Result<()> {
        self.context().engine().prepare_stream(self.context().id(), self.id())
    }

    /// Whether it has decoded enough to play at once.
    pub fn is_prepared(&self) -> bool {
        self.read(|it| it.is_prepared())
    }
}

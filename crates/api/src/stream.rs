//! Streaming: keeps a source's queue topped up from a decoder, off the audio thread.

mod streams;

use std::{collections::VecDeque, ops::Range, time::Duration};

use aloud_core::{
    BufferId, ContextId, Encoding, Error, Format, Result, SourceId, SourceState, Underrun,
    raw::{Command, Content, Engine, Offset, SourceSetting, SourceView, Spec, contain},
};
pub(crate) use streams::Streams;

use crate::{Sound, decode::Frames};

/// Frames decoded at a time.
const CHUNK: usize = 8_192;
/// How far ahead the queue reaches. The frames cover a block at the highest pitch.
const AHEAD: Duration = Duration::from_millis(500);
const AHEAD_FRAMES: u64 = 4 * CHUNK as u64;

pub(crate) struct Stream {
    sound: Box<dyn Frames>,
    format: Format,
    context: ContextId,
    source: SourceId,
    /// Each queued buffer, with the frames of the sound that it holds.
    queued: VecDeque<(BufferId, Range<u64>)>,
    /// The frame that the decoder gives next.
    next: u64,
    /// Where the next play starts.
    cue: u64,
    looping: bool,
    finished: bool,
    /// Whether the source is fading out to stop.
    pub stopping: bool,
    /// Whether the handle is gone, so that the stream is to be deleted when it ends.
    orphan: bool,
}

impl Stream {
    pub fn new(sound: Sound, context: ContextId, source: SourceId) -> Self {
        let (queued, next, cue, looping, finished, stopping, orphan) = Default::default();
        let (format, sound) = (sound.format(), sound.0);
        Self {
            sound,
            format,
            context,
            source,
            queued,
            next,
            cue,
            looping,
            finished,
            stopping,
            orphan,
        }
    }

    fn read<T>(&self, engine: &Engine, read: impl FnOnce(SourceView) -> T) -> Result<T> {
        engine.read_source(self.context, self.source, read)
    }

    fn is_active(&self, engine: &Engine) -> bool {
        let state = self.read(engine, |it| it.state());
        matches!(state, Ok(SourceState::Playing | SourceState::Paused))
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn length(&self) -> Option<u64> {
        self.sound.duration().map(|length| self.format.frames_in(length))
    }

    pub fn is_looping(&self) -> bool {
        self.looping
    }

    /// The play position within the sound.
    pub fn offset(&self, engine: &Engine) -> u64 {
        if !self.is_active(engine) {
            return 0;
        }
        let mut into = self.read(engine, |it| it.offset().frame.max(0) as u64).unwrap_or(0);
        for (_, frames) in &self.queued {
            match into.checked_sub(frames.end - frames.start) {
                Some(beyond) => into = beyond,
                None => return frames.start + into,
            }
        }
        self.next
    }

    pub fn command(&mut self, engine: &Engine, command: Command) -> Result<()> {
        let state = self.read(engine, |it| it.state())?;
        match command {
            Command::Play | Command::PlayAt(_) if state == SourceState::Playing => {
                // Stopping first would announce an end, and complete the fades.
                let stale = self.queued.len();
                self.jump(engine, 0)?;
                self.discard(engine, stale)?;
                engine.seek(self.context, self.source, Offset::Frames(0.0))?;
                self.stopping = false;
            }
            Command::Play | Command::PlayAt(_) if state != SourceState::Paused => {
                let from = std::mem::take(&mut self.cue);
                engine.attach(self.context, self.source, None)?;
                self.queued.drain(..).for_each(|(buffer, _)| engine.release_buffer(buffer));
                self.stopping = false;
                if from > 0 {
                    // A start that is not the queue's first frame is faded in.
                    self.append(engine, &vec![0.0; self.format.channels()], from - 1)?;
                }
                self.jump(engine, from)?;
            }
            Command::Stop | Command::Rewind => self.cue = 0,
            _ => {}
        }
        engine.command(self.context, &[self.source], command)
    }

    pub fn seek(&mut self, engine: &Engine, frame: u64) -> Result<()> {
        if let Some(length) = self.length().filter(|&length| frame >= length && frame > 0) {
            return Err(Error::past_end(frame, length));
        }
        // The resampler looks back into the end of the queue, which must not depend on block sizes.
        self.tend(engine);
        if self.is_active(engine) {
            return self.jump(engine, frame);
        }
        self.cue = frame;
        Ok(())
    }

    /// Queues the sound from `frame` on behind what is there, and moves the source to it.
    fn jump(&mut self, engine: &Engine, frame: u64) -> Result<()> {
        self.move_decoder(frame)?;
        self.set_finished(engine, false)?;
        let seam = self.read(engine, |it| it.length())?;
        self.fill_from(engine, seam)?;
        match self.read(engine, |it| it.length())? {
            length if length > seam => {
                engine.seek(self.context, self.source, Offset::Frames(seam as f64))
            }
            _ => engine.command(self.context, &[self.source], Command::Stop),
        }
    }

    fn move_decoder(&mut self, frame: u64) -> Result<()> {
        if frame != self.next {
            contain("a sound's decoder", || self.sound.seek(self.format.duration_of(frame)))??;
            self.next = frame;
        }
        Ok(())
    }

    pub fn set_looping(&mut self, engine: &Engine, looping: bool) -> Result<()> {
        if looping == self.looping {
            return Ok(());
        }
        // What is queued must follow from the position alone, not from when it was last tended.
        self.tend(engine);
        self.looping = looping;
        if looping {
            return self.set_finished(engine, false);
        }
        // Rounds that were decoded ahead must not be played.
        let mut ahead = self.queued.iter().skip(self.read(engine, |it| it.processed())? + 1);
        if self.is_active(engine) && ahead.any(|(_, frames)| frames.start == 0) {
            self.jump(engine, self.offset(engine))?;
        }
        Ok(())
    }

    /// Until the decoder is finished, a queue that runs dry waits for it.
    fn set_finished(&mut self, engine: &Engine, finished: bool) -> Result<()> {
        self.finished = finished;
        let underrun = if finished { Underrun::Stop } else { Underrun::Wait };
        engine.set_source(self.context, self.source, SourceSetting::Underrun(underrun))
    }

    /// Frees what was played and decodes more. Tells whether the stream is still wanted.
    fn tend(&mut self, engine: &Engine) -> bool {
        if !self.is_active(engine) {
            if self.orphan {
                self.delete(engine);
            }
            return !self.orphan;
        }
        if let Err(fault) = self.top_up(engine) {
            let _ = self.set_finished(engine, true);
            if self.is_active(engine) {
                engine.report_fault(fault);
            }
        }
        true
    }

    fn top_up(&mut self, engine: &Engine) -> Result<()> {
        self.discard(engine, self.read(engine, |it| it.processed())?)?;
        self.fill_from(engine, self.read(engine, |it| it.offset().frame.max(0) as u64)?)
    }

    /// Frees the oldest buffers, which must be processed.
    fn discard(&mut self, engine: &Engine, count: usize) -> Result<()> {
        if count > 0 {
            engine.unqueue(self.context, self.source, count)?;
            self.queued.drain(..count).for_each(|(buffer, _)| engine.release_buffer(buffer));
        }
        Ok(())
    }

    /// Decodes until the queue reaches well past its frame `position`.
    fn fill_from(&mut self, engine: &Engine, position: u64) -> Result<()> {
        let goal = position + self.format.frames_in(AHEAD).max(AHEAD_FRAMES);
        let mut samples = Vec::new();
        while !self.finished && self.read(engine, |it| it.length())? < goal {
            samples.clear();
            match contain("a sound's decoder", || self.sound.read(CHUNK, &mut samples))?? {
                0 if self.looping && self.next > 0 => self.move_decoder(0)?,
                0 => self.set_finished(engine, true)?,
                _ => self.next = self.append(engine, &samples, self.next)?,
            }
        }
        Ok(())
    }

    /// Queues the samples that begin at frame `start` of the sound, and returns where they end.
    fn append(&mut self, engine: &Engine, samples: &[f32], start: u64) -> Result<u64> {
        let spec = Spec { format: self.format, encoding: Encoding::F32 };
        let content = Content::decode(spec, bytemuck::cast_slice(samples))?;
        let buffer = engine.create_buffers(1)?[0];
        let filled = engine.fill_buffer(buffer, content);
        let queued = filled.and_then(|()| engine.queue(self.context, self.source, &[buffer]));
        queued.inspect_err(|_| engine.release_buffer(buffer))?;
        let end = start + (samples.len() / self.format.channels()) as u64;
        self.queued.push_back((buffer, start..end));
        Ok(end)
    }

    /// The handle is gone. A sound that will end by itself plays out, and any other stops.
    pub fn release(&mut self, engine: &Engine) {
        self.orphan = true;
        let playing = self.read(engine, |it| it.state()).is_ok_and(|it| it == SourceState::Playing);
        if !playing || (self.looping && !self.stopping) {
            self.delete(engine);
        }
    }

    fn delete(&mut self, engine: &Engine) {
        // The name must not be used again, as it may come to mean another source.
        let source = std::mem::replace(&mut self.source, SourceId(0));
        let _ = engine.delete_sources(self.context, &[source]);
        self.queued.drain(..).for_each(|(buffer, _)| engine.release_buffer(buffer));
    }
}

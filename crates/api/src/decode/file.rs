//! Decodes a surveyed file with rodio, and holds it to what the survey counted.

use super::{
    DecodeError, DecodeErrorKind, Frames,
    bytes::Bytes,
    codec::{self, Codec, Samples},
    remix::speakers,
    survey::{Mark, Survey},
};
use crate::remix::Remix;
use aloud_core::Format;
use std::{
    fs::{self, File},
    io::ErrorKind,
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

pub(crate) fn open(path: &Path) -> Result<Box<dyn Frames>, DecodeError> {
    let open = || {
        // Asked first, because opening a pipe can wait for ever.
        let metadata = fs::metadata(path).map_err(DecodeError::io)?;
        let refuse = |kind, cause| Err(DecodeError::new(DecodeErrorKind::Io(kind), cause));
        if metadata.is_dir() {
            return refuse(ErrorKind::IsADirectory, "it is a directory");
        } else if !metadata.is_file() {
            return refuse(ErrorKind::NotSeekable, "it is a pipe or a device; save it as a file");
        }
        let file = File::open(path).map_err(DecodeError::io)?;
        Sound::boxed(Bytes::in_file(file, metadata.len()), Some(path.into()))
    };
    open().map_err(|error| error.in_file(Some(path)))
}

pub(crate) fn from_bytes(bytes: Arc<[u8]>) -> Result<Box<dyn Frames>, DecodeError> {
    Sound::boxed(Bytes::in_memory(bytes), None)
}

struct Sound {
    path: Option<PathBuf>,
    bytes: Bytes,
    survey: Survey,
    format: Format,
    /// Needed only if the file's channels are not just those of its layout.
    remix: Option<Remix>,
    /// The frame that is read next, counted as the survey's marks are.
    position: u64,
    /// `None` after an error, so that the next read does not go on from the wrong place.
    decoder: Option<Samples>,
}

impl Sound {
    fn boxed(bytes: Bytes, path: Option<PathBuf>) -> Result<Box<dyn Frames>, DecodeError> {
        let survey = Survey::of(&bytes)?;
        let (channels, layout) = speakers(survey.channels, survey.speaker_mask)?;
        let mut sound = Self {
            path,
            bytes,
            format: Format::new(layout, survey.rate),
            remix: (channels != layout.channels()).then(|| Remix::new(&channels, layout)),
            position: 0,
            decoder: None,
            survey,
        };
        sound.guarded(Self::start)?;
        Ok(Box::new(sound))
    }

    fn start(&mut self) -> Result<(), DecodeError> {
        if let Some(mark) = self.survey.anchor {
            // A recording that joins a broadcast does not start counting at zero.
            let start = mark.frame.saturating_sub(self.count(0..mark.byte)?);
            self.survey.frames.start = start;
        }
        if self.survey.frames.is_empty() {
            return Err(DecodeError::new(DecodeErrorKind::Empty, "the file holds no sound"));
        }
        self.position = self.survey.frames.start;
        self.decoder = Some(self.decoder_at(self.position)?);
        Ok(())
    }

    /// Runs the codecs, which can panic on data that they do not expect.
    fn guarded<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, DecodeError>,
    ) -> Result<T, DecodeError> {
        catch_unwind(AssertUnwindSafe(|| work(self)))
            .unwrap_or_else(|_| Err(self.corrupt()))
            .map_err(|error| self.bytes.take_failure().unwrap_or(error))
            .map_err(|error| error.in_file(self.path.as_deref()))
    }

    fn corrupt(&self) -> DecodeError {
        DecodeError::damaged("part of its sound cannot be decoded")
    }

    fn decoder(&self, range: Range<u64>) -> Result<Samples, DecodeError> {
        let view = self.survey.view(&self.bytes, range);
        codec::decode(&self.survey, view).ok_or_else(|| self.corrupt())
    }

    /// How many frames a range of the file decodes to.
    fn count(&self, range: Range<u64>) -> Result<u64, DecodeError> {
        Ok((self.decoder(range)?.count() / self.survey.channels) as u64)
    }

    /// A decoder whose next frame is exactly `frame`.
    ///
    /// A lossy codec that starts in mid-stream loses frames and garbles others. So it starts a
    /// whole mark early, and a trial run counts what comes out before the mark that matters.
    fn decoder_at(&self, frame: u64) -> Result<Samples, DecodeError> {
        let marks = &self.survey.marks;
        let trial = |from: u64, mark: Mark| {
            let skip = (self.count(from..mark.byte)? + frame).checked_sub(mark.frame);
            Ok((from, skip.ok_or_else(|| self.corrupt())?))
        };
        let (from, skip) = match marks[..marks.partition_point(|mark| mark.frame <= frame)] {
            [.., mark] if self.survey.codec == Codec::Independent => {
                (mark.byte, frame - mark.frame)
            }
            [.., earlier, mark] => trial(earlier.byte, mark)?,
            _ => self.survey.anchor.map_or(Ok((0, frame)), |anchor| trial(0, anchor))?,
        };
        let mut decoder = self.decoder(from..self.bytes.len)?;
        decoder.by_ref().take(skip as usize * self.survey.channels).for_each(drop);
        Ok(decoder)
    }

    fn decode(&mut self, frames: usize) -> Result<Vec<f32>, DecodeError> {
        let mut decoder = self.decoder.take().map_or_else(|| self.decoder_at(self.position), Ok)?;
        let count = frames * self.survey.channels;
        let samples: Vec<f32> = decoder.by_ref().take(count).collect();
        if samples.len() < count {
            return Err(self.corrupt());
        } else if !samples.iter().all(|sample| sample.is_finite()) {
            return Err(DecodeError::damaged("it holds a sample that is not a finite number"));
        }
        self.position += frames as u64;
        self.decoder = Some(decoder);
        Ok(samples)
    }
}

impl Frames for Sound {
    fn format(&self) -> Format {
        self.format
    }

    fn duration(&self) -> Option<Duration> {
        Some(self.format.duration_of(self.survey.frames.end - self.survey.frames.start))
    }

    fn read(&mut self, frames: usize, out: &mut Vec<f32>) -> Result<usize, DecodeError> {
        let frames = (self.survey.frames.end - self.position).min(frames as u64) as usize;
        if frames > 0 {
            let samples = self.guarded(|sound| sound.decode(frames))?;
            match &self.remix {
                Some(remix) => remix.append(&samples, out),
                None => out.extend(samples),
            }
        }
        Ok(frames)
    }

    fn seek(&mut self, to: Duration) -> Result<(), DecodeError> {
        let Range { start, end } = self.survey.frames;
        let position = start.saturating_add(self.format.frames_in(to)).min(end);
        if position != self.position {
            (self.position, self.decoder) = (position, None);
        }
        Ok(())
    }
}

//! Sounds that have yet to be decoded: files, bytes and rodio sources.

#[cfg(feature = "decode")]
mod asset;

use std::{fmt, mem, ops::Range, sync::Arc, time::Duration};

use aloud_core::{
    Error, Format, Result,
    raw::{check_loop_points, within_limit},
};
#[cfg(feature = "decode")]
pub use asset::SoundAsset;

use crate::{
    Buffer, DecodeError, Device,
    decode::{self, Frames},
};

/// The most samples that are decoded into one buffer, which is 1 GiB of floats.
const MOST_SAMPLES: u64 = 1 << 28;
/// Frames decoded at a time.
const CHUNK: usize = 1 << 14;

/// A sound to be [decoded into a buffer](Device::decode) or
/// [streamed](crate::SourceBuilder::stream).
///
/// Files may be WAV (integer, float, A-law, mu-law or ADPCM), AIFF, FLAC, Ogg Vorbis, Opus or MP3,
/// and are known by their content, not their name. A sound is used up by being played: to play a
/// file many times, keep a `SoundAsset`.
pub struct Sound {
    pub(crate) frames: Box<dyn Frames>,
    pub(crate) loop_points: Option<Range<u32>>,
    pub(crate) name: Option<Arc<str>>,
    depth: Depth,
}

/// How a buffer keeps the samples.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Lossless,
    Sixteen,
}

impl From<DecodeError> for Error {
    fn from(error: DecodeError) -> Self {
        Self::file(error)
    }
}

impl Sound {
    fn new(frames: Box<dyn Frames>) -> Self {
        Self { frames, loop_points: None, name: None, depth: Depth::Lossless }
    }

    /// Opens a file. A compressed one is read through once, to find its length and any damage.
    #[cfg(feature = "decode")]
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self> {
        Ok(SoundAsset::open(path)?.sound())
    }

    /// Opens an ambisonic file. See [`SoundAsset::open_ambix`].
    #[cfg(feature = "decode")]
    pub fn open_ambix(path: impl AsRef<std::path::Path>) -> Result<Self> {
        Ok(SoundAsset::open_ambix(path)?.sound())
    }

    /// Takes a file's content from memory.
    #[cfg(feature = "decode")]
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>) -> Result<Self> {
        Ok(SoundAsset::from_bytes(bytes.into())?.sound())
    }

    /// Takes any rodio source, which may be endless. If its format changes, it is converted to the
    /// one it began with. Looping, seeking and playing again need a source that can seek.
    pub fn from_source(source: impl rodio::Source + Send + 'static) -> Result<Self> {
        Ok(Self::new(decode::from_source(source)?))
    }

    /// Mixes the channels down to one, so that the sound can be placed in 3D.
    #[must_use]
    pub fn mono(self) -> Self {
        Self { frames: decode::mono(self.frames), ..self }
    }

    /// Sets what recordings call it. An opened file has its name at first, without the folder. An
    /// empty name is none.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: (!name.is_empty()).then(|| name.into()), ..self }
    }

    /// The layout and rate.
    pub fn format(&self) -> Format {
        self.frames.format()
    }

    /// The length, which is always known for a file.
    pub fn duration(&self) -> Option<Duration> {
        self.frames.duration()
    }

    /// The frames that the file's tags say to repeat: `LOOPSTART` with `LOOPLENGTH` or `LOOPEND` in
    /// Ogg and FLAC, or `smpl` in WAV. They have no effect until they are passed to
    /// [`set_loop_points`](Self::set_loop_points).
    pub fn loop_tags(&self) -> Option<Range<u32>> {
        self.frames.loop_tags()
    }

    /// Has a looping source play up to `frames.end` and then repeat `frames`, whether the sound is
    /// streamed or decoded into a buffer. Once looping is turned off it plays on to the end.
    pub fn set_loop_points(&mut self, frames: Range<u32>) -> Result<()> {
        check_loop_points(&frames, self.length().unwrap_or(u64::MAX))?;
        self.loop_points = Some(frames);
        Ok(())
    }

    /// Has [`Device::decode`] keep 16-bit samples, in half the memory of floats. They are rounded,
    /// and clipped at full scale. Sound that was 16-bit is kept so in any case.
    #[must_use]
    pub fn into_16_bit(self) -> Self {
        Self { depth: Depth::Sixteen, ..self }
    }

    /// Decodes the next whole frames into `samples`, interleaved, and says how many samples that
    /// was. They fall short of what fits only at the end.
    pub fn read(&mut self, samples: &mut [f32]) -> Result<usize> {
        let (channels, mut decoded) = (self.format().channels(), Vec::new());
        self.frames.read(samples.len() / channels, &mut decoded)?;
        samples[..decoded.len()].copy_from_slice(&decoded);
        Ok(decoded.len())
    }

    /// Has the next [`read`](Self::read) start at a frame. In a file that is exact, and a frame
    /// past the end means the end.
    pub fn seek(&mut self, frame: u64) -> Result<()> {
        Ok(self.frames.seek(self.format().duration_of(frame))?)
    }

    pub(crate) fn length(&self) -> Option<u64> {
        self.duration().map(|length| self.format().frames_in(length))
    }

    /// How many samples it holds, or 0 if that is not known.
    fn expected_samples(&self) -> Result<usize> {
        let samples = self.length().unwrap_or(0).saturating_mul(self.format().channels() as u64);
        check_samples(samples).map(|()| samples as usize)
    }

    /// Decodes to the end, and hands the samples to `take` a few at a time.
    fn drain(&mut self, mut take: impl FnMut(&[f32]) -> Result<()>) -> Result<()> {
        let (mut chunk, mut total) = (Vec::new(), 0);
        while self.frames.read(CHUNK, &mut chunk)? > 0 {
            total += chunk.len() as u64;
            check_samples(total)?;
            take(&chunk)?;
            chunk.clear();
        }
        Ok(())
    }

    #[cfg(feature = "decode")]
    fn into_floats(mut self) -> Result<Vec<f32>> {
        let (mut floats, expected) = (Vec::new(), self.expected_samples()?);
        self.drain(|chunk| append(&mut floats, chunk.iter().copied(), expected))?;
        Ok(floats)
    }

    pub(crate) fn into_buffer(mut self, device: &Device) -> Result<Buffer> {
        let (format, depth, expected) = (self.format(), self.depth, self.expected_samples()?);
        let narrow = |&sample: &f32| (sample * 32_768.0).round_ties_even() as i16;
        let widen = |sample: i16| f32::from(sample) / 32_768.0;
        // Samples are kept in 16 bits until one does not fit.
        let (mut integers, mut floats) = (Vec::new(), Vec::new());
        self.drain(|chunk| {
            let fits = |sample: &f32| widen(narrow(sample)) == *sample;
            if depth == Depth::Sixteen || floats.is_empty() && chunk.iter().all(fits) {
                return append(&mut integers, chunk.iter().map(narrow), expected);
            }
            append(&mut floats, mem::take(&mut integers).into_iter().map(widen), expected)?;
            append(&mut floats, chunk.iter().copied(), expected)
        })?;
        let buffer = if floats.is_empty() {
            device.buffer(format, &integers)
        } else {
            device.buffer(format, &floats)
        }?;
        self.loop_points.map_or(Ok(()), |points| buffer.set_loop_points(points))?;
        self.name.map_or(Ok(()), |name| buffer.set_name(&name))?;
        Ok(buffer)
    }
}

fn check_samples(samples: u64) -> Result<()> {
    within_limit("decoded samples in one buffer", samples, MOST_SAMPLES)
}

/// Extends `all`, which is given room for the `expected` count at once.
fn append<T>(
    all: &mut Vec<T>,
    more: impl ExactSizeIterator<Item = T>,
    expected: usize,
) -> Result<()> {
    let room = more.len().max(expected.saturating_sub(all.len()));
    all.try_reserve(room).map_err(|_| Error::out_of_memory(room * size_of::<T>()))?;
    all.extend(more);
    Ok(())
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sound = f.debug_struct("Sound");
        sound.field("format", &self.format()).field("duration", &self.duration()).finish()
    }
}

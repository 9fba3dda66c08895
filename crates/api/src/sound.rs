//! Sounds that have yet to be decoded: files, bytes and rodio sources.

use std::{fmt, time::Duration};

use aloud_core::{Error, Format, Result, raw::within_limit};

use crate::{
    Buffer, DecodeError, Device,
    decode::{self, Frames},
};

/// The most samples that are decoded into one buffer, which is 1 GiB of floats.
const MOST_SAMPLES: u64 = 1 << 28;

/// A sound to be [decoded into a buffer](Device::decode) or
/// [streamed](crate::SourceBuilder::stream).
///
/// Files may be WAV (integer, float, A-law, mu-law or ADPCM), AIFF, FLAC, Ogg Vorbis or MP3, and
/// are known by their content, not their name.
pub struct Sound(pub(crate) Box<dyn Frames>);

impl From<DecodeError> for Error {
    fn from(error: DecodeError) -> Self {
        Self::file(error)
    }
}

impl Sound {
    /// Opens a file. A compressed one is read through once, to find its length and any damage.
    #[cfg(feature = "decode")]
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self> {
        Ok(Self(decode::open(path.as_ref())?))
    }

    /// Takes a file's content from memory.
    #[cfg(feature = "decode")]
    pub fn from_bytes(bytes: impl Into<std::sync::Arc<[u8]>>) -> Result<Self> {
        Ok(Self(decode::from_bytes(bytes.into())?))
    }

    /// Takes any rodio source, which may be endless. If its format changes, it is converted to the
    /// one it began with. Looping, seeking and playing again need a source that can seek.
    pub fn from_source(source: impl rodio::Source + Send + 'static) -> Result<Self> {
        Ok(Self(decode::from_source(source)?))
    }

    /// Mixes the channels down to one, so that the sound can be placed in 3D.
    #[must_use]
    pub fn mono(self) -> Self {
        Self(decode::mono(self.0))
    }

    /// The layout and rate.
    pub fn format(&self) -> Format {
        self.0.format()
    }

    /// The length, which is always known for a file.
    pub fn duration(&self) -> Option<Duration> {
        self.0.duration()
    }

    pub(crate) fn into_buffer(mut self, device: &Device) -> Result<Buffer> {
        let format = self.format();
        let check = |samples| within_limit("decoded samples in one buffer", samples, MOST_SAMPLES);
        let frames = self.duration().map_or(0, |length| format.frames_in(length));
        check(frames.saturating_mul(format.channels() as u64))?;
        let mut samples = Vec::new();
        let mut wanted = frames as usize + 1;
        loop {
            let room = wanted * format.channels();
            samples.try_reserve(room).map_err(|_| Error::out_of_memory(room * size_of::<f32>()))?;
            if self.0.read(wanted, &mut samples)? == 0 {
                break;
            }
            check(samples.len() as u64)?;
            wanted =
                (samples.capacity() - samples.len()).div_ceil(format.channels()).clamp(1, 1 << 16);
        }
        // Sound that was 16-bit is stored as that again, in half the memory.
        let narrow = |&sample: &f32| (sample * 32_768.0) as i16;
        if samples.iter().all(|sample| f32::from(narrow(sample)) / 32_768.0 == *sample) {
            return device.buffer(format, &samples.iter().map(narrow).collect::<Vec<_>>());
        }
        device.buffer(format, &samples)
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sound = f.debug_struct("Sound");
        sound.field("format", &self.format()).field("duration", &self.duration()).finish()
    }
}

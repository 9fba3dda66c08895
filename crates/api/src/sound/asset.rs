//! Sound files that are probed once and then shared.

use std::{
    fmt,
    io::{Read, Seek},
    ops::Range,
    path::Path,
    sync::Arc,
    time::Duration,
};

use aloud_core::{Format, Result};

use crate::{
    Sound,
    decode::{Bytes, Channels, Reader, SoundFile},
};

/// A sound file that has been checked and measured, and can be played any number of times.
///
/// It needs no device, is `Send + Sync`, and is cheap to clone. It stays compressed: each
/// [`Sound`] that it gives decodes by itself, from a position of its own.
///
/// ```no_run
/// use aloud::{Device, SoundAsset};
///
/// let theme = SoundAsset::open("theme.ogg")?;
///
/// let context = Device::open_default()?.create_context()?;
/// context.source().stream(theme.sound()).play()?;
/// # Ok::<(), aloud::Error>(())
/// ```
#[derive(Clone)]
pub struct SoundAsset {
    file: Arc<SoundFile>,
    is_mono: bool,
}

impl SoundAsset {
    /// Opens a file. One of up to 256 KiB is read into memory, and a larger one is kept open.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { file: SoundFile::open(path.as_ref(), Channels::Speakers)?, is_mono: false })
    }

    /// Takes a file's content without copying it: a `Vec<u8>`, a `&'static [u8]`, an `Arc<[u8]>`
    /// or a memory map.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        Self::of(Bytes::in_memory(bytes), Channels::Speakers)
    }

    /// Takes a file from where `reader` stands to its end, such as one in an archive. The reader is
    /// kept, and read as the sound plays.
    pub fn from_reader(reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        Self::of(Bytes::in_reader(reader)?, Channels::Speakers)
    }

    /// As [`open`](Self::open), for an ambisonic field of 4, 9 or 16 channels in AmbiX's order and
    /// scaling. Whatever speakers the file names are ignored.
    pub fn open_ambix(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { file: SoundFile::open(path.as_ref(), Channels::AmbiX)?, is_mono: false })
    }

    /// The same for a file in an archive, or in memory behind a [`Cursor`](std::io::Cursor).
    pub fn ambix_from_reader(reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        Self::of(Bytes::in_reader(reader)?, Channels::AmbiX)
    }

    fn of(bytes: Bytes, channels: Channels) -> Result<Self> {
        Ok(Self { file: SoundFile::new(bytes, None, channels)?, is_mono: false })
    }

    /// The same file with its channels mixed down to one, so that it can be placed in 3D.
    #[must_use]
    pub fn mono(self) -> Self {
        Self { is_mono: true, ..self }
    }

    /// The layout and rate.
    pub fn format(&self) -> Format {
        let format = self.file.format();
        if self.is_mono { Format::mono(format.rate) } else { format }
    }

    /// The exact length.
    pub fn frames(&self) -> u64 {
        self.file.frames()
    }

    /// The length as a time.
    pub fn duration(&self) -> Duration {
        self.format().duration_of(self.frames())
    }

    /// The frames that the file's tags say to repeat; see [`Sound::loop_tags`].
    pub fn loop_tags(&self) -> Option<Range<u32>> {
        self.file.loop_tags()
    }

    /// The sound from its start, to stream, decode or read. This reads nothing of the file.
    pub fn sound(&self) -> Sound {
        let sound = Sound::new(Reader::boxed(self.file.clone())).named(&self.file.name());
        if self.is_mono { sound.mono() } else { sound }
    }

    /// Decodes all of it to interleaved samples, up to 2^28. [`Sound::read`] takes a part.
    pub fn samples(&self) -> Result<Vec<f32>> {
        self.sound().into_floats()
    }
}

impl From<SoundAsset> for Sound {
    fn from(asset: SoundAsset) -> Self {
        asset.sound()
    }
}

impl From<&SoundAsset> for Sound {
    fn from(asset: &SoundAsset) -> Self {
        asset.sound()
    }
}

impl fmt::Debug for SoundAsset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut asset = f.debug_struct("SoundAsset");
        asset.field("format", &self.format()).field("frames", &self.frames()).finish()
    }
}

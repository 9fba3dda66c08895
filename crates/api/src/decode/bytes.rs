//! Random access to a sound file's bytes, and a view stitched from parts of them.

use super::{DecodeError, DecodeErrorKind};
use parking_lot::Mutex;
use std::{
    fs::{self, File},
    io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
    sync::Arc,
};

/// A file up to this size is read at once, so that a game's many effects hold no files open.
const SMALL_FILE: u64 = 256 << 10;

/// Fills a buffer from a position.
type ReadAt = dyn Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync;

/// The bytes of a sound file. Clones share them.
#[derive(Clone)]
pub(crate) struct Bytes {
    read_at: Arc<ReadAt>,
    /// The last failure to read a view, which a library may take for the end of the sound.
    pub(super) failure: Arc<Mutex<Option<DecodeError>>>,
    pub(super) len: u64,
}

impl Bytes {
    pub(super) fn open(path: &Path) -> Result<Self, DecodeError> {
        // Asked first, because opening a pipe can wait for ever.
        let metadata = fs::metadata(path).map_err(DecodeError::io)?;
        let refuse = |kind, cause| Err(DecodeError::new(DecodeErrorKind::Io(kind), cause));
        if metadata.is_dir() {
            refuse(ErrorKind::IsADirectory, "it is a directory")
        } else if !metadata.is_file() {
            refuse(ErrorKind::NotSeekable, "it is a pipe or a device; save it as a file")
        } else if metadata.len() <= SMALL_FILE {
            Ok(Self::in_memory(fs::read(path).map_err(DecodeError::io)?))
        } else {
            Self::in_reader(File::open(path).map_err(DecodeError::io)?)
        }
    }

    pub(crate) fn in_memory(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self::new(bytes.as_ref().len() as u64, move |at, buffer| {
            bytes.as_ref().get(at as usize..).unwrap_or_default().read_exact(buffer)
        })
    }

    /// What `reader` holds from its present position on.
    pub(crate) fn in_reader(
        mut reader: impl Read + Seek + Send + 'static,
    ) -> Result<Self, DecodeError> {
        let start = reader.stream_position().map_err(DecodeError::io)?;
        let end = reader.seek(SeekFrom::End(0)).map_err(DecodeError::io)?;
        // The position is unknown after a failure.
        let state = Mutex::new((BufReader::with_capacity(1 << 16, reader), None::<u64>));
        Ok(Self::new(end.saturating_sub(start), move |at, buffer| {
            let (reader, position) = &mut *state.lock();
            match position.take() {
                Some(position) => reader.seek_relative(at.wrapping_sub(position).cast_signed())?,
                None => _ = reader.seek(SeekFrom::Start(start + at))?,
            }
            reader.read_exact(buffer)?;
            *position = Some(at + buffer.len() as u64);
            Ok(())
        }))
    }

    fn new(
        len: u64,
        read_at: impl Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { read_at: Arc::new(read_at), failure: Arc::default(), len }
    }

    /// The same bytes, for a reader whose failures are its own.
    pub(super) fn share(&self) -> Self {
        Self { failure: Arc::default(), ..self.clone() }
    }

    /// Up to `count` bytes from `at`: fewer only at the end.
    pub(super) fn up_to(&self, at: u64, count: usize) -> Result<Vec<u8>, DecodeError> {
        let mut bytes = vec![0; self.len.saturating_sub(at).min(count as u64) as usize];
        (self.read_at)(at.min(self.len), &mut bytes).map_err(DecodeError::io)?;
        Ok(bytes)
    }

    pub(super) fn exactly(&self, at: u64, count: usize) -> Result<Vec<u8>, DecodeError> {
        let bytes = self.up_to(at, count)?;
        if bytes.len() == count { Ok(bytes) } else { Err(DecodeError::cut_short()) }
    }

    /// Where `name` first begins within a range.
    pub(super) fn find(
        &self,
        name: &[u8; 4],
        within: Range<u64>,
    ) -> Result<Option<u64>, DecodeError> {
        const STEP: usize = 1024;
        for at in (within.start..within.end.min(self.len)).step_by(STEP) {
            if let Some(offset) = self.up_to(at, STEP + 3)?.windows(4).position(|it| it == name) {
                return Ok(Some(at + offset as u64));
            }
        }
        Ok(None)
    }
}

/// What a library is given in place of the file: ranges of it, and bytes of our own.
#[derive(Default)]
pub(super) struct Parts {
    /// Each part, with the position in the view at which it ends.
    parts: Vec<(u64, Part)>,
}

enum Part {
    /// The bytes of the file before this position.
    File(u64),
    Own(Vec<u8>),
}

impl Parts {
    pub(super) fn len(&self) -> u64 {
        self.parts.last().map_or(0, |(end, _)| *end)
    }

    pub(super) fn push_range(&mut self, range: Range<u64>) {
        let end = self.len() + range.end.saturating_sub(range.start);
        self.parts.pop_if(|(_, last)| matches!(last, Part::File(end) if *end == range.start));
        self.parts.push((end, Part::File(range.end)));
    }

    pub(super) fn push_own(&mut self, bytes: Vec<u8>) {
        self.parts.push((self.len() + bytes.len() as u64, Part::Own(bytes)));
    }

    pub(super) fn of(header: Vec<u8>, range: Range<u64>) -> Arc<Self> {
        let mut parts = Self::default();
        parts.push_own(header);
        parts.push_range(range);
        Arc::new(parts)
    }
}

/// Reads [`Parts`] as one file.
pub(super) struct View {
    bytes: Bytes,
    parts: Arc<Parts>,
    position: u64,
}

impl View {
    pub(super) fn new(bytes: &Bytes, parts: Arc<Parts>) -> Self {
        Self { bytes: bytes.clone(), parts, position: 0 }
    }
}

impl Read for View {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let parts = &self.parts.parts;
        let next = parts.get(parts.partition_point(|(end, _)| *end <= self.position));
        let Some((end, part)) = next else { return Ok(0) };
        let left = end - self.position;
        let count = left.min(buffer.len() as u64) as usize;
        let buffer = &mut buffer[..count];
        match part {
            Part::Own(own) => buffer.copy_from_slice(&own[own.len() - left as usize..][..count]),
            Part::File(end) => (self.bytes.read_at)(end - left, buffer).map_err(|error| {
                *self.bytes.failure.lock() = Some(DecodeError::io(error));
                ErrorKind::Other
            })?,
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for View {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(by) => self.position.saturating_add_signed(by),
            SeekFrom::End(by) => self.parts.len().saturating_add_signed(by),
        };
        Ok(self.position)
    }
}

pub(super) fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

pub(super) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

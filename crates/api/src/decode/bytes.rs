//! Random access to a file or to memory, and a stream stitched from parts of it.

use super::DecodeError;
use std::{
    collections::VecDeque,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// How much of a file is read at a time.
pub(super) const WINDOW: usize = 1 << 16;

enum Store {
    Memory(Arc<[u8]>),
    File { file: File, start: u64, window: Vec<u8> },
}

struct Shared {
    store: Store,
    /// The last failure to read a view, which rodio would take for the end of the sound.
    failure: Option<DecodeError>,
}

/// The bytes of a sound file. Clones share one open file.
#[derive(Clone)]
pub(super) struct Bytes {
    shared: Arc<Mutex<Shared>>,
    pub(super) len: u64,
}

impl Bytes {
    pub(super) fn in_memory(bytes: Arc<[u8]>) -> Self {
        Self::new(bytes.len() as u64, Store::Memory(bytes))
    }

    pub(super) fn in_file(file: File, len: u64) -> Self {
        Self::new(len, Store::File { file, start: 0, window: Vec::new() })
    }

    fn new(len: u64, store: Store) -> Self {
        Self { shared: Arc::new(Mutex::new(Shared { store, failure: None })), len }
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Up to `count` bytes from `at`: fewer only at the end.
    pub(super) fn up_to(&self, at: u64, count: usize) -> Result<Vec<u8>, DecodeError> {
        let at = at.min(self.len);
        let count = (self.len - at).min(count as u64) as usize;
        match &mut self.lock().store {
            Store::Memory(bytes) => Ok(bytes[at as usize..][..count].to_vec()),
            Store::File { file, start, window } => {
                if at < *start || at + count as u64 > *start + window.len() as u64 {
                    *start = at;
                    window.clear();
                    file.seek(SeekFrom::Start(at)).map_err(DecodeError::io)?;
                    let mut part = file.take(count.max(WINDOW) as u64);
                    part.read_to_end(window).map_err(DecodeError::io)?;
                }
                let part = window[(at - *start) as usize..].get(..count);
                part.map(<[u8]>::to_vec).ok_or_else(DecodeError::cut_short)
            }
        }
    }

    pub(super) fn exactly(&self, at: u64, count: usize) -> Result<Vec<u8>, DecodeError> {
        let bytes = self.up_to(at, count)?;
        if bytes.len() == count { Ok(bytes) } else { Err(DecodeError::cut_short()) }
    }

    pub(super) fn take_failure(&self) -> Option<DecodeError> {
        self.lock().failure.take()
    }
}

/// A header, then ranges of a file, then zeros. It cannot seek.
pub(super) struct View {
    pub(super) bytes: Bytes,
    pub(super) header: VecDeque<u8>,
    pub(super) ranges: VecDeque<Range<u64>>,
    pub(super) padding: io::Take<io::Repeat>,
}

impl Read for View {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.header.is_empty() {
            return self.header.read(buffer);
        }
        while self.ranges.pop_front_if(|range| range.is_empty()).is_some() {}
        let Some(range) = self.ranges.front_mut() else { return self.padding.read(buffer) };
        let count = (range.end - range.start).min(buffer.len() as u64) as usize;
        let part = self.bytes.exactly(range.start, count).map_err(|error| {
            self.bytes.lock().failure = Some(error.clone());
            io::Error::other(error)
        })?;
        buffer[..count].copy_from_slice(&part);
        range.start += count as u64;
        Ok(count)
    }
}

impl Seek for View {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::NotSeekable.into())
    }
}

pub(super) fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

pub(super) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

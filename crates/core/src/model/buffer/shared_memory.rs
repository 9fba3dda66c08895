//! Encoded sound that a program may write while the audio thread reads it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Access;
use crate::{Error, Result};

const WORD: usize = size_of::<u64>();

/// Memory that is read and written by atomic words, so that no sample is seen half written.
///
/// Every range that it is given lies within its size.
pub trait SharedMemory: Send + Sync {
    /// Its size in bytes.
    fn size(&self) -> usize;

    /// Copies the bytes from `at` on, unless it was released. This must not lock or wait.
    fn read(&self, at: usize, out: &mut [u8]) -> Option<()>;

    /// Replaces the bytes from `at` on.
    fn write(&self, at: usize, bytes: &[u8]);

    /// Where it starts and what it may be mapped for, if it may be.
    fn mapping(&self) -> Option<(*mut u8, Access)> {
        None
    }

    /// Its buffer is done with it. Memory that belongs to a program is not touched after this.
    fn release(&self) {}
}

/// The kind that the library allocates.
pub(super) struct OwnedMemory {
    words: Box<[AtomicU64]>,
    size: usize,
    access: Access,
}

impl OwnedMemory {
    pub fn new(bytes: &[u8], access: Access) -> Result<Self> {
        let (mut words, count) = (Vec::new(), bytes.len().div_ceil(WORD));
        let refused = |_| Error::OutOfMemory { bytes: bytes.len() as u64 };
        words.try_reserve_exact(count).map_err(refused)?;
        words.resize_with(count, AtomicU64::default);
        let memory = Self { words: words.into(), size: bytes.len(), access };
        memory.write(0, bytes);
        Ok(memory)
    }
}

/// Splits `length` bytes from `at` on at the borders of words. Each part is the index of its word,
/// where it starts in that word, and where among the bytes.
fn parts(at: usize, length: usize) -> impl Iterator<Item = (usize, usize, std::ops::Range<usize>)> {
    (at / WORD..(at + length).div_ceil(WORD)).map(move |word| {
        let (start, end) = ((word * WORD).max(at), ((word + 1) * WORD).min(at + length));
        (word, start % WORD, start - at..end - at)
    })
}

impl SharedMemory for OwnedMemory {
    fn size(&self) -> usize {
        self.size
    }

    fn read(&self, at: usize, out: &mut [u8]) -> Option<()> {
        for (word, skip, part) in parts(at, out.len()) {
            let word = self.words[word].load(Relaxed).to_ne_bytes();
            match <&mut [u8; WORD]>::try_from(&mut out[part.clone()]) {
                Ok(whole) => *whole = word,
                Err(_) => out[part.clone()].copy_from_slice(&word[skip..][..part.len()]),
            }
        }
        Some(())
    }

    fn write(&self, at: usize, bytes: &[u8]) {
        for (word, skip, part) in parts(at, bytes.len()) {
            let (word, part) = (&self.words[word], &bytes[part]);
            match part.try_into() {
                Ok(whole) => word.store(u64::from_ne_bytes(whole), Relaxed),
                Err(_) => {
                    _ = word.update(Relaxed, Relaxed, |old| {
                        let mut new = old.to_ne_bytes();
                        new[skip..][..part.len()].copy_from_slice(part);
                        u64::from_ne_bytes(new)
                    })
                }
            }
        }
    }

    fn mapping(&self) -> Option<(*mut u8, Access)> {
        Some((self.words.as_ptr().cast_mut().cast(), self.access))
    }
}

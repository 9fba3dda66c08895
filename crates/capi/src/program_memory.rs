//! The memory that a program lends to a buffer through `AL_EXT_STATIC_BUFFER`.

use std::{
    ops::Range,
    sync::atomic::{AtomicBool, AtomicU8, AtomicU16, AtomicU32, AtomicUsize, Ordering::*},
};

use aloud::raw::SharedMemory;

use crate::Address;

const WORD: usize = size_of::<usize>();

/// The program may write it at any time, so it is only touched through atomics. It may free it once
/// the buffer is deleted or filled again, while a sound that is fading out still reads.
pub(crate) struct ProgramMemory {
    start: Address,
    size: usize,
    is_released: AtomicBool,
    /// The reads and writes in progress.
    users: AtomicUsize,
}

/// The widest aligned access that fits, so that no sample is seen half written.
enum Unit<'a> {
    Word(&'a AtomicUsize),
    U32(&'a AtomicU32),
    U16(&'a AtomicU16),
    Byte(&'a AtomicU8),
}

impl ProgramMemory {
    /// # Safety
    ///
    /// `start` must lead to `size` bytes until this is released.
    pub unsafe fn new(start: Address, size: usize) -> Self {
        Self { start, size, is_released: false.into(), users: 0.into() }
    }

    /// Calls `access` for each unit of `length` bytes from `at` on, with its place among them.
    fn visit(
        &self,
        at: usize,
        length: usize,
        mut access: impl FnMut(Unit, Range<usize>),
    ) -> Option<()> {
        at.checked_add(length).filter(|&end| end <= self.size)?;
        self.users.fetch_add(1, SeqCst);
        let is_valid = !self.is_released.load(SeqCst);
        let mut done = 0;
        while is_valid && done < length {
            let pointer = self.start.0.cast::<u8>().wrapping_add(at + done);
            let size = 1 << (pointer.addr() | WORD).trailing_zeros().min((length - done).ilog2());
            // SAFETY: it is aligned and within the memory, and `release` waits for this user. A
            // relaxed load of at most a word is sound on read-only pages too.
            let unit = unsafe {
                match size {
                    1 => Unit::Byte(AtomicU8::from_ptr(pointer)),
                    2 => Unit::U16(AtomicU16::from_ptr(pointer.cast())),
                    WORD => Unit::Word(AtomicUsize::from_ptr(pointer.cast())),
                    _ => Unit::U32(AtomicU32::from_ptr(pointer.cast())),
                }
            };
            access(unit, done..done + size);
            done += size;
        }
        self.users.fetch_sub(1, SeqCst);
        is_valid.then_some(())
    }
}

impl SharedMemory for ProgramMemory {
    fn size(&self) -> usize {
        self.size
    }

    fn read(&self, at: usize, out: &mut [u8]) -> Option<()> {
        self.visit(at, out.len(), |unit, place| match unit {
            Unit::Word(word) => out[place].copy_from_slice(&word.load(Relaxed).to_ne_bytes()),
            Unit::U32(it) => out[place].copy_from_slice(&it.load(Relaxed).to_ne_bytes()),
            Unit::U16(it) => out[place].copy_from_slice(&it.load(Relaxed).to_ne_bytes()),
            Unit::Byte(byte) => out[place.start] = byte.load(Relaxed),
        })
    }

    fn write(&self, at: usize, bytes: &[u8]) {
        self.visit(at, bytes.len(), |unit, place| match unit {
            Unit::Word(word) => word.store(bytemuck::pod_read_unaligned(&bytes[place]), Relaxed),
            Unit::U32(it) => it.store(bytemuck::pod_read_unaligned(&bytes[place]), Relaxed),
            Unit::U16(it) => it.store(bytemuck::pod_read_unaligned(&bytes[place]), Relaxed),
            Unit::Byte(byte) => byte.store(bytes[place.start], Relaxed),
        });
    }

    fn release(&self) {
        self.is_released.store(true, SeqCst);
        while self.users.load(SeqCst) > 0 {
            std::thread::yield_now();
        }
    }
}

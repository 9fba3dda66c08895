//! What the events of a context and those of the system have in common.

use std::{
    cell::Cell,
    ffi::c_char,
    sync::atomic::{AtomicU8, Ordering::Relaxed},
};

use parking_lot::{Mutex, ReentrantMutex};

use crate::{
    AL_INVALID_ENUM, Address,
    error::{Result, unknown},
};

/// A program's callback, and the kinds of event that it wants.
pub(crate) struct EventSubscriber<F> {
    /// Held during a call, so that the old callback is not running once it is replaced.
    callback: ReentrantMutex<Cell<(Option<F>, Address)>>,
    /// A bit for each of `kinds`.
    wanted: AtomicU8,
    kinds: [i32; 3],
}

impl<F: Copy> EventSubscriber<F> {
    pub const fn new(kinds: [i32; 3]) -> Self {
        let unset = Cell::new((None, Address(std::ptr::null_mut())));
        Self { callback: ReentrantMutex::new(unset), wanted: AtomicU8::new(0), kinds }
    }

    pub fn set_callback(&self, callback: Option<F>, user: Address) {
        self.callback.lock().set((callback, user));
    }

    pub fn callback(&self) -> (Option<F>, Address) {
        self.callback.lock().get()
    }

    pub fn bit(&self, kind: i32) -> Result<u8> {
        match self.kinds.iter().position(|&it| it == kind) {
            Some(index) => Ok(1 << index),
            None => unknown(AL_INVALID_ENUM, "a type of event", kind),
        }
    }

    /// Switches all of `kinds` or none, and keeps `source` running while any kind is wanted.
    pub fn control<S>(
        &self,
        (kinds, enable): (&[i32], bool),
        source: &Mutex<Option<S>>,
        start: impl FnOnce() -> aloud::Result<S>,
    ) -> Result<()> {
        let bits = kinds.iter().try_fold(0, |bits, &kind| self.bit(kind).map(|bit| bits | bit))?;
        let mut source = source.lock();
        let before = self.wanted.load(Relaxed);
        let wanted = if enable { before | bits } else { before & !bits };
        self.wanted.store(wanted, Relaxed);
        if wanted != 0 && source.is_none() {
            *source = Some(start().inspect_err(|_| self.wanted.store(before, Relaxed))?);
        }
        // Ending the source waits for the callback, which may itself be waiting for the lock.
        let ended = source.take_if(|_| wanted == 0);
        drop(source);
        drop(ended);
        Ok(())
    }

    /// Has `call` pass an event on, with the length and address of its message, if it is wanted.
    pub fn deliver(
        &self,
        kind: i32,
        message: &str,
        call: impl FnOnce(F, i32, *const c_char, Address),
    ) {
        let held = self.callback.lock();
        if let (Some(callback), user) = held.get()
            && self.bit(kind).is_ok_and(|bit| self.wanted.load(Relaxed) & bit != 0)
        {
            let terminated = format!("{message}\0");
            call(callback, message.len() as i32, terminated.as_ptr().cast(), user);
        }
    }
}

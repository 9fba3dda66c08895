//! The lock of the front, which setters and getters hold for a few nanoseconds.
//!
//! A lock that wakes its waiters needs two atomic updates, which would be most of a getter's time.
//! This one is released by a plain store, and its waiters spin, yield and then nap. The audio
//! thread never takes it.

use std::{thread, time::Duration};

use crossbeam::utils::Backoff;
use spin::mutex::{SpinMutex, SpinMutexGuard};

const NAP: Duration = Duration::from_micros(50);

pub(super) struct BriefLock<T>(SpinMutex<T>);

impl<T> BriefLock<T> {
    pub fn new(value: T) -> Self {
        Self(SpinMutex::new(value))
    }

    #[inline(always)]
    pub fn lock(&self) -> SpinMutexGuard<'_, T> {
        self.0.try_lock().unwrap_or_else(|| self.wait())
    }

    #[cold]
    fn wait(&self) -> SpinMutexGuard<'_, T> {
        let backoff = Backoff::new();
        loop {
            // Napping lets a holder of lower priority finish.
            if backoff.is_completed() {
                thread::sleep(NAP);
                backoff.reset();
            }
            backoff.snooze();
            if let Some(guard) = self.0.try_lock() {
                return guard;
            }
        }
    }
}

//! A lock for state that every call needs, and that is never held over more than a bank's work.
//!
//! A lock that wakes its waiters needs two atomic updates, which would be most of a getter's time.
//! This one is released by a plain store, and its waiters spin, yield and then sleep.

use std::{thread, time::Duration};

use crossbeam::utils::Backoff;
use spin::mutex::{SpinMutex, SpinMutexGuard};

const SLEEP: Duration = Duration::from_micros(50);

pub(crate) struct SpinLock<T>(SpinMutex<T>);

impl<T> SpinLock<T> {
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
            // Sleeping lets a holder of lower priority finish.
            if backoff.is_completed() {
                thread::sleep(SLEEP);
                backoff.reset();
            }
            backoff.snooze();
            if let Some(guard) = self.0.try_lock() {
                return guard;
            }
        }
    }
}

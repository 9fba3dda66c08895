//! What runs a device's control steps: threads of its own, or the host where there are none.
//!
//! A step takes the time as an argument and returns when it is next due, so it is the same either
//! way.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread::{self, Thread},
    time::{Duration, Instant},
};

use parking_lot::Mutex;

use crate::{
    Result,
    worker::{Worker, join, spawn},
};

pub(super) enum Driver {
    Threads {
        epoch: Instant,
        workers: Mutex<Vec<Worker>>,
    },
    /// Holds the time that the host gave last.
    Host {
        nanos: AtomicU64,
    },
}

impl Driver {
    pub fn threads() -> Self {
        Self::Threads { epoch: Instant::now(), workers: Mutex::default() }
    }

    pub fn host() -> Self {
        Self::Host { nanos: 0.into() }
    }

    pub fn has_threads(&self) -> bool {
        matches!(self, Self::Threads { .. })
    }

    pub fn now(&self) -> Duration {
        match self {
            Self::Threads { epoch, .. } => epoch.elapsed(),
            Self::Host { nanos } => Duration::from_nanos(nanos.load(Relaxed)),
        }
    }

    pub fn set_time(&self, now: Duration) {
        if let Self::Host { nanos } = self {
            nanos.store(now.as_nanos() as u64, Relaxed);
        }
    }

    /// Runs `body` on a thread that [`join_all`](Self::join_all) waits for, if there are threads.
    pub fn spawn(
        &self,
        name: &str,
        body: impl FnOnce() + Send + 'static,
    ) -> Result<Option<Thread>> {
        let Self::Threads { workers, .. } = self else { return Ok(None) };
        let (worker, mut workers) = (spawn(name, body)?, workers.lock());
        let thread = worker.thread().clone();
        workers.retain(|it| !it.is_finished());
        workers.push(worker);
        Ok(Some(thread))
    }

    /// Sleeps until `due`, or until the thread is woken.
    pub fn sleep_until(&self, due: Option<Duration>) {
        match due.map(|due| due.saturating_sub(self.now())) {
            // Windows rounds a park up to its 15.6 ms tick, and would delay each flush by that.
            Some(wait) if cfg!(windows) && wait <= Duration::from_millis(2) => thread::sleep(wait),
            Some(wait) => thread::park_timeout(wait),
            None => thread::park(),
        }
    }

    /// One thread may start another meanwhile, so they are taken one by one.
    pub fn join_all(&self) {
        let Self::Threads { workers, .. } = self else { return };
        std::iter::from_fn(|| workers.lock().pop()).for_each(|worker| join(Some(worker)));
    }
}

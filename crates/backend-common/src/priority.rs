//! Real-time priority for an audio thread. A refusal is usual, and changes nothing.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod rtkit;

/// A thread that renders or records.
#[derive(Clone, Copy, Debug)]
pub struct AudioThread {
    #[cfg(target_os = "linux")]
    id: linux::ThreadId,
}

/// Watches over a promoted thread. Keep it for as long as that runs.
#[derive(Debug)]
#[must_use]
pub struct Promotion {
    #[cfg(target_os = "linux")]
    _registration: Option<std::sync::Arc<linux::Registration>>,
}

impl AudioThread {
    /// Does what the thread must do itself, which neither waits nor allocates.
    pub fn current() -> Self {
        #[cfg(windows)]
        {
            use thread_priority::{ThreadPriority, WinAPIThreadPriority::TimeCritical};
            let _ = ThreadPriority::Os(TimeCritical.into()).set_for_current();
        }
        Self {
            #[cfg(target_os = "linux")]
            id: linux::prepare_current_thread(),
        }
    }

    /// Does the rest, on any thread. It may start one, so it is not for an audio callback.
    pub fn promote(self) -> Promotion {
        Promotion {
            #[cfg(target_os = "linux")]
            _registration: linux::promote(self.id),
        }
    }
}

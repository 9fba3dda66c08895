//! What the renderer tells the control side about a bus, apart from its level.

use std::{
    fmt,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::*},
};

use crate::{Error, atomic::AtomicCell};

#[derive(Default)]
pub(crate) struct BusStatus {
    /// Whether the source that the bus belongs to has ever started.
    has_played: AtomicBool,
    /// The frames that the bus has run for unpaused, and whether it sounded at the last of them.
    frames: AtomicU64,
    is_ringing: AtomicBool,
    /// The faults of its custom effects.
    panic: AtomicCell<Option<Box<Error>>>,
    had_bad_sample: AtomicBool,
}

impl BusStatus {
    pub fn report_play(&self) {
        self.has_played.store(true, Relaxed);
    }

    pub fn has_played(&self) -> bool {
        self.has_played.load(Relaxed)
    }

    /// `frames` more have passed.
    pub fn report_progress(&self, frames: u64, is_ringing: bool) {
        self.is_ringing.store(is_ringing, Relaxed);
        self.frames.fetch_add(frames, Release);
    }

    pub fn progress(&self) -> (u64, bool) {
        (self.frames.load(Acquire), self.is_ringing.load(Relaxed))
    }

    /// This allocates, as the panic did.
    pub fn report_panic(&self, panic: Error) {
        self.panic.store(Some(Box::new(panic)));
    }

    pub fn report_bad_sample(&self) {
        self.had_bad_sample.store(true, Relaxed);
    }

    pub fn take_faults(&self) -> impl Iterator<Item = Error> {
        let bad_sample =
            || Error::out_of_range("a sample from a custom effect", f32::NAN, "finite");
        let bad_sample = self.had_bad_sample.swap(false, Relaxed).then(bad_sample);
        bad_sample.into_iter().chain(self.panic.take().map(|panic| *panic))
    }
}

impl fmt::Debug for BusStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BusStatus").field("frames", &self.frames).finish_non_exhaustive()
    }
}

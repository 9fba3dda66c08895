//! Changes that take effect together.

use aloud_core::raw::Deferral;

use crate::Context;

/// Holds back a context's changes until it is dropped. [`Context::begin_batch`] makes one.
#[derive(Debug)]
#[must_use = "the batch ends when this is dropped"]
pub struct Batch(Context);

impl Context {
    /// Lets every change to this context that is made during `changes`, on any thread, take
    /// effect on the same frame. Getters show each change at once. Streams that play go on being
    /// supplied, and in real time the changes wait up to 200 ms for a stream that they start.
    pub fn batch<T>(&self, changes: impl FnOnce() -> T) -> T {
        let _batch = self.begin_batch();
        changes()
    }

    /// As [`batch`](Self::batch), until the guard is dropped, which may be on another thread.
    /// Batches that overlap take effect when the last one ends.
    pub fn begin_batch(&self) -> Batch {
        let _ = self.engine().defer(self.id(), Deferral::Everything);
        Batch(self.clone())
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let _ = self.0.engine().defer(self.0.id(), Deferral::Off);
    }
}

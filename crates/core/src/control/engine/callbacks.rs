//! The promise that a buffer's callback is over when the call that ends its play returns.

use std::{cell::Cell, sync::Arc};

use super::Engine;
use crate::model::buffer::Callback;

thread_local! {
    /// The address of the engine whose callback this thread is in, or 0.
    static CALLING_BACK: Cell<usize> = const { Cell::new(0) };
}

struct Restore(usize);

impl Drop for Restore {
    fn drop(&mut self) {
        CALLING_BACK.set(self.0);
    }
}

impl Engine {
    fn address(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// Wraps `callback`, so that a call from within it is known not to wait for itself.
    pub(super) fn marked(&self, callback: Callback) -> Callback {
        let address = self.address();
        Arc::new(move |out| {
            let _restore = Restore(CALLING_BACK.replace(address));
            callback(out)
        })
    }

    /// Returns once no callback runs that the latest scene lacks, however long that takes: the
    /// program may free the callback's memory next.
    pub(super) fn wait_for_callbacks(&self) {
        if CALLING_BACK.get() != self.address() && !self.is_inherited() {
            self.shared.block_fence.wait_for_block_without_limit();
        }
    }
}

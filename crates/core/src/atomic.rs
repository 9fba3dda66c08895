//! What the hand-off is built from. Its model check puts loom's types in place of these.

pub(crate) use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, fence};
use std::{thread, time::Duration};

pub(crate) use crossbeam::atomic::AtomicCell;

/// Lets the audio thread get on, as it cannot wake a waiter. The longer the wait has been, the
/// longer this sleeps.
pub(crate) fn snooze(waited: Duration) {
    match waited < Duration::from_micros(200) {
        true => thread::yield_now(),
        false => thread::sleep((waited / 4).min(Duration::from_millis(5))),
    }
}

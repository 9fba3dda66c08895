//! What the hand-off is built from. Its model check puts loom's types in place of these.

pub(crate) use std::{
    sync::atomic::{AtomicBool, AtomicU32, AtomicU64, fence},
    thread::yield_now,
};

pub(crate) use crossbeam::atomic::AtomicCell;

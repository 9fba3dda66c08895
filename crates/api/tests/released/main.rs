//! A program that uses every documented item of release 0.1.0, with its exact type, its traits and
//! the features that it needs. If this no longer compiles, neither does some user's program.
//!
//! Nothing runs. Add the items of each later release, and never change or remove a line.

#![allow(unused, clippy::all, reason = "a listing, which only has to compile")]

use std::{
    borrow::Cow, fmt::Debug, fmt::Display, hash::Hash, ops::Range, ops::RangeBounds,
    ops::RangeInclusive, panic::RefUnwindSafe, panic::UnwindSafe, path::Path, path::PathBuf,
    sync::Arc, time::Duration,
};

use aloud::*;

#[rustfmt::skip]
mod backend_items;
#[rustfmt::skip]
mod effect_items;
#[rustfmt::skip]
mod errors_and_events_items;
#[rustfmt::skip]
mod handles_items;
#[rustfmt::skip]
mod replay_items;
#[rustfmt::skip]
mod test_kit_items;
#[rustfmt::skip]
mod values_items;

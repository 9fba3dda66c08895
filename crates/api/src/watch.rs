//! News of outputs and inputs that come and go.

use std::{sync::Arc, thread::JoinHandle};

use aloud_core::{Result, raw::join};

use crate::environment::has_stand_in;

/// Which way sound goes through a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeviceKind {
    /// It plays.
    Output,
    /// It records.
    Input,
}

/// What happened to a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceChange {
    /// It can now be opened.
    Added,
    /// It has gone.
    Removed,
    /// It is now the system's default.
    DefaultChanged,
}

/// A change in the list of outputs or inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceEvent {
    /// Which list changed.
    pub kind: DeviceKind,
    /// How.
    pub change: DeviceChange,
    /// The device's name in the list.
    pub name: String,
}

/// Keeps [`watch_devices`] going. Dropping it waits for a call in progress, and none follows.
#[derive(Debug)]
#[must_use = "the watch ends when this is dropped"]
pub struct DeviceWatch {
    owner: Option<Arc<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for DeviceWatch {
    fn drop(&mut self) {
        self.owner = None;
        join(self.thread.take());
    }
}

/// Calls `handler`, on a thread of its own, when an output or input is added, is removed or becomes
/// the default. It may call into aloud, and after a panic it is called again for the next event.
///
/// A change is noticed within 0.2 s under a sound server, and within a second elsewhere. Nothing
/// ever changes where `ALOUD_BACKEND` replaces the sound card.
pub fn watch_devices(handler: impl FnMut(DeviceEvent) + Send + 'static) -> Result<DeviceWatch> {
    let owner = Arc::new(());
    let thread = match has_stand_in()? {
        #[cfg(feature = "cpal")]
        false => Some(poll::start(Arc::downgrade(&owner), handler)?),
        _ => {
            drop(handler);
            None
        }
    };
    Ok(DeviceWatch { owner: Some(owner), thread })
}

#[cfg(feature = "cpal")]
mod poll {
    use std::{sync::Weak, thread};

    use aloud_backend_cpal::raw::{Direction, Entry, Lister};
    use aloud_core::raw::{contain, spawn};

    use super::*;

    const KINDS: [(DeviceKind, Direction); 2] =
        [(DeviceKind::Output, Direction::Output), (DeviceKind::Input, Direction::Input)];

    pub fn start(
        wanted: Weak<()>,
        mut handler: impl FnMut(DeviceEvent) + Send + 'static,
    ) -> Result<JoinHandle<()>> {
        let mut lister = Lister::default();
        // The first lists are made before this returns, so that no later change is missed.
        let mut lists = KINDS.map(|(_, direction)| lister.list(direction));
        spawn("aloud-devices", move || {
            loop {
                thread::park_timeout(lister.pause());
                if wanted.strong_count() == 0 {
                    return;
                }
                for ((kind, direction), old) in KINDS.into_iter().zip(&mut lists) {
                    let new = lister.list(direction);
                    for (change, entry) in changes(old, &new).filter(|_| wanted.strong_count() > 0)
                    {
                        let event = DeviceEvent { kind, change, name: entry.name.clone() };
                        let _ = contain("a device handler", || handler(event));
                    }
                    *old = new;
                }
            }
        })
    }

    fn changes<'a>(
        old: &'a [Entry],
        new: &'a [Entry],
    ) -> impl Iterator<Item = (DeviceChange, &'a Entry)> {
        let only = |change, these: &'a [Entry], those: &'a [Entry]| {
            let missing = move |entry: &&Entry| those.iter().all(|other| other.id != entry.id);
            these.iter().filter(missing).map(move |entry| (change, entry))
        };
        let default = |list: &'a [Entry]| list.iter().find(|entry| entry.is_default);
        let promoted = default(new).filter(|new| default(old).is_none_or(|old| old.id != new.id));
        only(DeviceChange::Removed, old, new)
            .chain(only(DeviceChange::Added, new, old))
            .chain(promoted.map(|entry| (DeviceChange::DefaultChanged, entry)))
    }
}

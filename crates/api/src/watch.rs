//! Watching for outputs and inputs that come and go.

use std::sync::Arc;

use aloud_core::{
    Result,
    raw::{Worker, join},
};

use crate::environment::has_virtual_devices;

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
    thread: Option<Worker>,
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
/// ever changes where `ALOUD_BACKEND` replaces the sound card. On the web this is an error.
pub fn watch_devices(handler: impl FnMut(DeviceEvent) + Send + 'static) -> Result<DeviceWatch> {
    let owner = Arc::new(());
    let thread = match has_virtual_devices()? {
        #[cfg(system_devices)]
        false => Some(poll::start(Arc::downgrade(&owner), handler)?),
        #[cfg(not(system_devices))]
        false if aloud_core::raw::IS_WEB => {
            return Err(aloud_core::Error::backend("the devices", crate::environment::NO_DEVICES));
        }
        _ => {
            drop(handler);
            None
        }
    };
    Ok(DeviceWatch { owner: Some(owner), thread })
}

#[cfg(system_devices)]
mod poll {
    use std::{sync::Weak, thread};

    use aloud_backend_common::{DeviceInfo, DeviceLister, Direction};
    use aloud_core::raw::{Worker, contain, spawn};

    use super::*;

    const KINDS: [(DeviceKind, Direction); 2] =
        [(DeviceKind::Output, Direction::Output), (DeviceKind::Input, Direction::Input)];

    pub fn start(
        wanted: Weak<()>,
        mut handler: impl FnMut(DeviceEvent) + Send + 'static,
    ) -> Result<Worker> {
        let hosts = crate::environment::hosts()?;
        let mut listers = KINDS.map(|(_, direction)| DeviceLister::new(hosts, direction));
        // The first lists are made before this returns, so that no later change is missed.
        let mut lists = listers.each_mut().map(DeviceLister::list);
        spawn("aloud-devices", move || {
            loop {
                let [outputs, inputs] = listers.each_ref().map(DeviceLister::poll_interval);
                thread::park_timeout(outputs.max(inputs));
                if wanted.strong_count() == 0 {
                    return;
                }
                for (((kind, _), lister), old) in
                    KINDS.into_iter().zip(&mut listers).zip(&mut lists)
                {
                    let new = lister.list();
                    for (change, device) in changes(old, &new).filter(|_| wanted.strong_count() > 0)
                    {
                        let event = DeviceEvent { kind, change, name: device.name.clone() };
                        let _ = contain("a device handler", || handler(event));
                    }
                    *old = new;
                }
            }
        })
    }

    fn changes<'a>(
        old: &'a [DeviceInfo],
        new: &'a [DeviceInfo],
    ) -> impl Iterator<Item = (DeviceChange, &'a DeviceInfo)> {
        let only = |change, these: &'a [DeviceInfo], those: &'a [DeviceInfo]| {
            let missing =
                move |device: &&DeviceInfo| those.iter().all(|other| other.id != device.id);
            these.iter().filter(missing).map(move |device| (change, device))
        };
        let default = |list: &'a [DeviceInfo]| list.iter().find(|device| device.is_default);
        let promoted = default(new).filter(|new| default(old).is_none_or(|old| old.id != new.id));
        only(DeviceChange::Removed, old, new)
            .chain(only(DeviceChange::Added, new, old))
            .chain(promoted.map(|device| (DeviceChange::DefaultChanged, device)))
    }
}

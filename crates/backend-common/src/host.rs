//! What a sound system implements, and listing the devices of the first one that has any.

use std::{fmt::Debug, time::Duration};

use aloud_core::Format;

use crate::{DeviceInfo, DeviceRequest, Direction, Result, StreamContext};

/// A sound system, such as a sound server or one of cpal's hosts.
pub trait Host: Debug + Sync {
    /// Fails if the system is not there.
    fn connect(&self) -> Result<Box<dyn Session>>;

    /// How long to leave between lists when watching for changes.
    fn poll_interval(&self) -> Duration;
}

/// A connection to a [`Host`].
pub trait Session: Send {
    /// The devices, as [`arrange`](crate::arrange) leaves them.
    fn list(&mut self, direction: Direction) -> Result<Vec<DeviceInfo>>;

    /// The device that `request` means, and the format that it prefers.
    fn find(&mut self, request: &DeviceRequest) -> Result<(DeviceInfo, Format)>;

    /// Runs a stream on a device that was just found, until it is stopped or lost.
    ///
    /// An error before [`StreamContext::opened`] passes the request on to the next host. A later
    /// one goes to [`StreamContext::fail`].
    fn stream(&mut self, device: DeviceInfo, format: Format, context: &mut StreamContext)
    -> Result;
}

/// Hosts in order of preference.
pub type Hosts = &'static [&'static dyn Host];

/// Names the hosts of a [`DeviceBackend`](crate::DeviceBackend).
pub trait HostList: Send + 'static {
    /// The hosts.
    const HOSTS: Hosts;
}

/// Lists devices again and again, over connections that it keeps.
pub struct DeviceLister {
    direction: Direction,
    hosts: Hosts,
    sessions: Vec<Option<Box<dyn Session>>>,
    poll_interval: Duration,
}

impl DeviceLister {
    /// A lister that has not connected yet.
    pub fn new(hosts: Hosts, direction: Direction) -> Self {
        let sessions = hosts.iter().map(|_| None).collect();
        Self { direction, hosts, sessions, poll_interval: Duration::ZERO }
    }

    /// The devices of the first host that has any, the default first.
    pub fn list(&mut self) -> Vec<DeviceInfo> {
        for (host, kept) in self.hosts.iter().zip(&mut self.sessions) {
            self.poll_interval = host.poll_interval();
            let ask = |mut it: Box<dyn Session>| Some((it.list(self.direction).ok()?, it));
            // A connection that was kept may be to a server that has since restarted.
            let answer = kept.take().and_then(ask).or_else(|| ask(host.connect().ok()?));
            let Some((devices, session)) = answer else { continue };
            *kept = Some(session);
            if !devices.is_empty() {
                return devices;
            }
        }
        Vec::new()
    }

    /// The names in the [`list`](Self::list).
    pub fn names(mut self) -> Vec<String> {
        self.list().into_iter().map(|device| device.name).collect()
    }

    /// How long to leave until the next list.
    pub fn poll_interval(&self) -> Duration {
        self.poll_interval
    }
}

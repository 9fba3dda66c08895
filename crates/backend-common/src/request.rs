//! The device that a program asked for, and the search for it from host to host.

use std::{
    fmt,
    time::{Duration, Instant},
};

use aloud_core::{BackendError, Format, Layout, raw::contain};

use crate::{DeviceInfo, Direction, Hosts, Result, Session};

/// How long a host that has failed gets to come back before the next is tried. Taking the sound
/// card at once would lock out a server that is restarting.
const GRACE: Duration = Duration::from_secs(3);

/// The device that a program asked for, whether or not it is there.
#[derive(Clone, Debug)]
pub struct DeviceRequest {
    hosts: Hosts,
    direction: Direction,
    name: Option<String>,
    latency: Duration,
    pub(crate) layout: Option<Layout>,
    /// The index of the host that last had the device.
    last_host: Option<usize>,
    /// How many of the hosts before that one did not find it.
    absent_hosts: usize,
    failing_since: Option<Instant>,
}

impl DeviceRequest {
    /// The device of that name, or the default one.
    pub fn new(hosts: Hosts, direction: Direction, name: Option<&str>) -> Self {
        Self {
            hosts,
            direction,
            name: name.map(str::to_owned),
            latency: Duration::from_millis(40),
            layout: None,
            last_host: None,
            absent_hosts: 0,
            failing_since: None,
        }
    }

    /// Whether it is an output or an input.
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// The name that the program gave.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Whether it is whichever device the system prefers.
    pub fn is_default(&self) -> bool {
        self.name.is_none()
    }

    /// The latency to ask the system for.
    pub fn latency(&self) -> Duration {
        self.latency
    }

    /// The layout to use in place of the device's own, on a host that remixes.
    pub fn layout(&self) -> Option<Layout> {
        self.layout
    }

    pub(crate) fn set_latency(&mut self, latency: Duration) {
        self.latency = latency.clamp(Duration::from_millis(2), Duration::from_secs(1));
    }

    /// Looks for the device now, without opening it.
    pub fn find(&mut self) -> Result<DeviceInfo> {
        self.search(|_, _, device, _| Ok(device))
    }

    /// Calls `open` for each host that has the device, until that succeeds. `open` gets the request
    /// as it stands if it does. The error is that of the first host that could be reached.
    pub(crate) fn search<T>(
        &mut self,
        mut open: impl FnMut(&Self, &mut dyn Session, DeviceInfo, Format) -> Result<T>,
    ) -> Result<T> {
        let in_grace = self.failing_since.get_or_insert_with(Instant::now).elapsed() < GRACE;
        let count = self.last_host.filter(|_| in_grace).map_or(self.hosts.len(), |it| it + 1);
        let (mut refusal, mut absent_hosts) = (None, 0);
        for (index, host) in self.hosts[..count].iter().enumerate() {
            let (last_host, failing_since) = (Some(index), None);
            let next = Self { last_host, absent_hosts, failing_since, ..self.clone() };
            let mut was_found = false;
            let attempt = contain("the sound system", || {
                let Ok(mut session) = host.connect() else { return Ok(None) };
                let (device, format) = session.find(self)?;
                was_found = true;
                open(&next, &mut *session, device, format).map(Some)
            });
            match attempt.unwrap_or_else(|panic| Err(panic.into())) {
                Ok(Some(opened)) => {
                    *self = next;
                    return Ok(opened);
                }
                Ok(None) => {}
                Err(cause) => refusal = refusal.or(Some(cause)),
            }
            absent_hosts += usize::from(!was_found && absent_hosts == index);
        }
        Err(refusal.unwrap_or_else(|| self.no_devices()))
    }

    /// Whether a host that is preferred to the one in use has got the device since. One that had it
    /// and could not open it does not count, or the stream would be reopened for ever.
    pub fn has_better_host(&self) -> bool {
        let hosts = &self.hosts[..self.absent_hosts];
        hosts.iter().any(|host| host.connect().and_then(|mut it| it.find(self)).is_ok())
    }

    /// Picks the device from an [arranged](crate::arrange) list.
    pub fn choose(&self, devices: &[DeviceInfo]) -> Result<DeviceInfo> {
        let found = match &self.name {
            Some(name) => (devices.iter().find(|it| it.name == *name))
                .or_else(|| devices.iter().find(|it| it.answers_to(name))),
            None => devices.first(),
        };
        found.cloned().ok_or_else(|| match devices {
            [] => self.no_devices(),
            _ => {
                let names: Vec<_> = devices.iter().map(|it| format!("{:?}", it.name)).collect();
                format!("there is no such {}, only {}", self.direction, names.join(", ")).into()
            }
        })
    }

    /// The error for a machine with no device in this direction.
    pub fn no_devices(&self) -> BackendError {
        format!("this machine has no sound {}", self.direction).into()
    }
}

impl fmt::Display for DeviceRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => f.write_str(name),
            None => write!(f, "the default {}", self.direction),
        }
    }
}

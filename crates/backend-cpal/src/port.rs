//! Listing outputs and inputs, and finding the one that a program asked for.

use std::{collections::HashSet, fmt, time::Duration};

use aloud_core::{BackendError, Format, limits::OUTPUT_RATES};

use crate::card;
#[cfg(target_os = "linux")]
use crate::pulse;

/// Which way sound goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// To speakers.
    Output,
    /// From a microphone.
    Input,
}

impl Direction {
    /// `native` if the mixer, or the resampler of an input, can work at that rate.
    pub(crate) fn usable_rate(self, native: u32) -> u32 {
        let too_fast = self == Self::Input && native > 192_000;
        if OUTPUT_RATES.contains(&native) && !too_fast { native } else { Format::default().rate }
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Output { "output" } else { "input" })
    }
}

/// An output or input in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// What the system knows it by.
    pub id: String,
    /// What people know it by.
    pub name: String,
    /// Whether the system uses it unless told otherwise.
    pub is_default: bool,
}

impl Entry {
    pub(crate) fn new(id: String, label: &str, is_default: bool) -> Self {
        Self { id, name: label.trim().replace(char::is_control, " "), is_default }
    }

    /// The long form stays good after the twin that made it necessary has gone.
    fn answers_to(&self, name: &str) -> bool {
        name == self.name || name == self.id || name == self.long_name()
    }

    fn long_name(&self) -> String {
        format!("{} ({})", self.name, self.id)
    }
}

/// Tells twins apart and puts the default first. The earlier twin keeps the plain name, so plugging
/// in a second renames nothing.
pub(crate) fn arrange(mut entries: Vec<Entry>) -> Vec<Entry> {
    let mut taken = HashSet::new();
    for entry in &mut entries {
        while entry.name.is_empty() || !taken.insert(entry.name.clone()) {
            entry.name = entry.long_name().trim_start().to_owned();
        }
    }
    entries.sort_by_key(|entry| !entry.is_default);
    entries
}

/// Lists devices, again and again over one connection to the sound server.
#[derive(Default)]
pub struct Lister {
    #[cfg(target_os = "linux")]
    server: Option<pulse::Server>,
}

impl Lister {
    /// The devices that are there, the default first.
    pub fn list(&mut self, direction: Direction) -> Vec<Entry> {
        #[cfg(target_os = "linux")]
        for _ in 0..2 {
            // A connection that was kept may be to a server that has since restarted.
            let Some(mut server) = self.server.take().or_else(|| pulse::Server::connect().ok())
            else {
                break;
            };
            if let Ok(entries) = server.list(direction) {
                self.server = Some(server);
                return entries;
            }
        }
        card::list(direction)
    }

    /// How long to leave between lists. Asking a server is cheap, and probing cards is not.
    pub fn pause(&self) -> Duration {
        #[cfg(target_os = "linux")]
        if self.server.is_some() {
            return Duration::from_millis(200);
        }
        Duration::from_secs(1)
    }
}

/// The device that a program asked for, whether or not it is there.
#[derive(Clone, Debug)]
pub struct Target {
    pub(crate) direction: Direction,
    name: Option<String>,
    pub(crate) latency: Duration,
    /// How often it has been found.
    pub(crate) finds: u64,
    #[cfg(target_os = "linux")]
    grace: pulse::Grace,
}

impl Target {
    /// The device of that name, or the default one.
    pub fn new(direction: Direction, name: Option<&str>) -> Self {
        Self {
            direction,
            name: name.map(str::to_owned),
            latency: Duration::from_millis(40),
            finds: 0,
            #[cfg(target_os = "linux")]
            grace: pulse::Grace::default(),
        }
    }

    /// Whether it is whichever device the system prefers.
    pub fn is_default(&self) -> bool {
        self.name.is_none()
    }

    pub(crate) fn set_latency(&mut self, latency: Duration) {
        self.latency = latency.clamp(Duration::from_millis(2), Duration::from_secs(1));
    }

    /// Looks for the device now.
    pub fn find(&mut self) -> Result<Port, BackendError> {
        let (system, entry, format) = self.search()?;
        self.finds += 1;
        Ok(Port { target: self.clone(), system, entry, format })
    }

    fn search(&mut self) -> Result<(System, Entry, Format), BackendError> {
        #[cfg(target_os = "linux")]
        if let Some(mut server) = self.grace.connect()? {
            return server.find(self).map(|(entry, format)| (System::Pulse, entry, format));
        }
        card::find(self).map(|(entry, format)| (System::Card, entry, format))
    }

    pub(crate) fn choose(&self, entries: &[Entry]) -> Result<Entry, BackendError> {
        let found = match &self.name {
            Some(name) => (entries.iter().find(|it| it.name == *name))
                .or_else(|| entries.iter().find(|it| it.answers_to(name))),
            None => entries.first(),
        };
        found.cloned().ok_or_else(|| match entries {
            [] => self.none_there(),
            _ => {
                let names: Vec<_> = entries.iter().map(|it| format!("{:?}", it.name)).collect();
                format!("there is no such {}, only {}", self.direction, names.join(", ")).into()
            }
        })
    }

    pub(crate) fn none_there(&self) -> BackendError {
        format!("this machine has no sound {}", self.direction).into()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => f.write_str(name),
            None => write!(f, "the default {}", self.direction),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum System {
    #[cfg(target_os = "linux")]
    Pulse,
    Card,
}

/// A device that was found.
#[derive(Clone, Debug)]
pub struct Port {
    pub(crate) target: Target,
    pub(crate) system: System,
    pub(crate) entry: Entry,
    pub(crate) format: Format,
}

impl Port {
    /// Its name in the list.
    pub fn name(&self) -> &str {
        &self.entry.name
    }

    /// What it gives or takes.
    pub fn format(&self) -> Format {
        self.format
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn twins() -> [Entry; 2] {
        [Entry::new("usb-1".into(), "Headset", false), Entry::new("usb-2".into(), "Headset", true)]
    }

    #[test]
    fn twins_get_different_names_and_the_default_comes_first() {
        let names: Vec<_> = arrange(twins().into()).into_iter().map(|it| it.name).collect();
        assert_eq!(names, ["Headset (usb-2)", "Headset"]);
    }

    #[test]
    fn a_twins_name_still_finds_it_once_it_is_alone() {
        let target = Target::new(Direction::Output, Some("Headset (usb-2)"));
        assert_eq!(target.choose(&arrange(twins()[1..].into())).unwrap().id, "usb-2");
        let refusal = target.choose(&arrange(twins()[..1].into())).unwrap_err();
        assert_eq!(refusal.to_string(), "there is no such output, only \"Headset\"");
    }
}

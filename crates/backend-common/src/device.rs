//! The description of an output or input, and the names that it is listed under.

use std::{collections::HashSet, fmt};

use aloud_core::{Format, limits::OUTPUT_RATES};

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
    pub fn usable_rate(self, native: u32) -> u32 {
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
pub struct DeviceInfo {
    /// What the system knows it by.
    pub id: String,
    /// What people know it by.
    pub name: String,
    /// Whether the system uses it unless told otherwise.
    pub is_default: bool,
}

impl DeviceInfo {
    /// A device whose name is its `label`, on one line.
    pub fn new(id: String, label: &str, is_default: bool) -> Self {
        Self { id, name: label.trim().replace(char::is_control, " "), is_default }
    }

    /// The long name stays good after the namesake that made it necessary has gone.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        name == self.name || name == self.id || name == self.long_name()
    }

    fn long_name(&self) -> String {
        format!("{} ({})", self.name, self.id)
    }
}

/// Makes the names unique and puts the default first. Of two namesakes the earlier keeps the plain
/// name, so plugging in a second renames nothing.
pub fn arrange(mut devices: Vec<DeviceInfo>) -> Vec<DeviceInfo> {
    let mut taken = HashSet::new();
    for device in &mut devices {
        while device.name.is_empty() || !taken.insert(device.name.clone()) {
            device.name = device.long_name().trim_start().to_owned();
        }
    }
    devices.sort_by_key(|device| !device.is_default);
    devices
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::DeviceRequest;

    fn headsets() -> [DeviceInfo; 2] {
        [("usb-1", false), ("usb-2", true)].map(|it| DeviceInfo::new(it.0.into(), "Headset", it.1))
    }

    #[test]
    fn namesakes_get_different_names_and_the_default_comes_first() {
        let names: Vec<_> = arrange(headsets().into()).into_iter().map(|it| it.name).collect();
        assert_eq!(names, ["Headset (usb-2)", "Headset"]);
    }

    #[test]
    fn a_long_name_still_finds_its_device_once_that_is_alone() {
        let request = DeviceRequest::new(&[], Direction::Output, Some("Headset (usb-2)"));
        assert_eq!(request.choose(&arrange(headsets()[1..].into())).unwrap().id, "usb-2");
        let refusal = request.choose(&arrange(headsets()[..1].into())).unwrap_err();
        assert_eq!(refusal.to_string(), "there is no such output, only \"Headset\"");
    }
}

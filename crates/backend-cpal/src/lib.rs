//! Outputs and inputs through cpal for [aloud](https://docs.rs/aloud): ALSA, WASAPI, CoreAudio
//! or AAudio.

mod channel_map;
mod devices;
mod stream;
mod system;

use std::time::Duration;

use aloud_backend_common::{DeviceBackend, Host, HostList, Hosts, Result, Session};

use crate::system::System;

const ALSA: bool = matches!(System::CURRENT, System::Alsa);

/// Plays on a real output: on Linux through PulseAudio or PipeWire if that works, and otherwise
/// through cpal.
pub type CpalBackend = DeviceBackend<SystemHosts>;

/// The sound systems of this platform, in the order in which they are tried.
#[doc(hidden)]
#[derive(Debug)]
pub struct SystemHosts;

impl HostList for SystemHosts {
    const HOSTS: Hosts = &[
        #[cfg(target_os = "linux")]
        &aloud_backend_pulse::PulseHost,
        &CpalHost,
    ];
}

/// cpal's host for this operating system.
#[doc(hidden)]
#[derive(Debug)]
pub struct CpalHost;

impl Host for CpalHost {
    fn connect(&self) -> Result<Box<dyn Session>> {
        Ok(Box::new(devices::CpalSession))
    }

    /// Probing sound cards is slow.
    fn poll_interval(&self) -> Duration {
        Duration::from_secs(1)
    }
}

impl HostList for CpalHost {
    const HOSTS: Hosts = &[&Self];
}

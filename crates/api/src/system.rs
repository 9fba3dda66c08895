//! The sound systems of this platform, in the order in which they are tried.

use aloud_backend_common::{DeviceBackend, HostList, Hosts};
use aloud_backend_cpal::CpalHost;

/// Plays on a real output: on Linux through PulseAudio or PipeWire if that works, and otherwise
/// through cpal.
pub type CpalBackend = DeviceBackend<SystemHosts>;

#[derive(Debug)]
pub struct SystemHosts;

impl HostList for SystemHosts {
    const HOSTS: Hosts = &[
        #[cfg(target_os = "linux")]
        &aloud_backend_pulse::PulseHost,
        &CpalHost,
    ];
}

//! Outputs and inputs of PulseAudio and PipeWire for [aloud](https://docs.rs/aloud).
//!
//! The system's libpulse is loaded at run time, so nothing is needed to build, and a program still
//! starts where there is none. The crate is empty on other systems than Linux.
#![cfg(target_os = "linux")]

mod channel_map;
mod libpulse;
mod session;
mod stream;

use std::time::Duration;

use aloud_backend_common::{DeviceBackend, Host, HostList, Hosts, Result, Session};

/// Plays through the sound server, and through nothing else.
pub type PulseBackend = DeviceBackend<PulseHost>;

/// The sound server that libpulse is set up to reach.
#[doc(hidden)]
#[derive(Debug)]
pub struct PulseHost;

impl Host for PulseHost {
    fn connect(&self) -> Result<Box<dyn Session>> {
        Ok(Box::new(session::PulseSession::connect()?))
    }

    fn poll_interval(&self) -> Duration {
        Duration::from_millis(200)
    }
}

impl HostList for PulseHost {
    const HOSTS: Hosts = &[&Self];
}

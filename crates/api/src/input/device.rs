//! Where an input's sound comes from: real hardware, or the clock.

#[cfg(system_devices)]
use std::sync::{Arc, OnceLock};
use std::time::Instant;

#[cfg(system_devices)]
use aloud_backend_common::{DeviceLister, DeviceRequest, Direction, Stream, Transfer};
use aloud_core::{Error, Result};

use super::buffer::FrameSource;
use crate::environment::has_virtual_devices;
#[cfg(system_devices)]
use crate::environment::hosts;

const SILENT: &str = "No input";

pub(super) enum InputDevice {
    Silent,
    #[cfg(system_devices)]
    Real {
        request: Box<DeviceRequest>,
        running: Option<(Stream, Arc<OnceLock<String>>)>,
    },
}

pub(super) fn names() -> Result<Vec<String>> {
    if has_virtual_devices()? {
        return Ok(vec![SILENT.to_owned()]);
    }
    #[cfg(system_devices)]
    return Ok(DeviceLister::new(hosts()?, Direction::Input).names());
    #[cfg(not(system_devices))]
    Ok(Vec::new())
}

impl InputDevice {
    /// An input that is there, and its name.
    pub fn find(name: Option<&str>) -> Result<(Self, String)> {
        match name {
            _ if !has_virtual_devices()? => Self::real(name),
            None | Some(SILENT) => Ok((Self::Silent, SILENT.to_owned())),
            Some(name) => Err(Error::backend(
                name,
                format!("the environment offers only the input {SILENT:?}"),
            )),
        }
    }

    #[cfg(system_devices)]
    fn real(name: Option<&str>) -> Result<(Self, String)> {
        let mut request = Box::new(DeviceRequest::new(hosts()?, Direction::Input, name));
        let device = request.find().map_err(|cause| Error::backend(&request, cause))?;
        Ok((Self::Real { request, running: None }, device.name))
    }

    #[cfg(not(system_devices))]
    fn real(name: Option<&str>) -> Result<(Self, String)> {
        Err(Error::backend(name.unwrap_or("the default input"), crate::environment::NO_DEVICES))
    }

    /// Begins to record, and tells from what.
    pub fn start(&mut self) -> Result<(String, FrameSource)> {
        match self {
            Self::Silent => {
                Ok((SILENT.to_owned(), FrameSource::Clock { since: Instant::now(), done: 0 }))
            }
            #[cfg(system_devices)]
            Self::Real { request, running } => {
                let mut stream =
                    Stream::open(request).map_err(|cause| Error::backend(&request, cause))?;
                let (mut ring, source) = FrameSource::ring(stream.format());
                let loss = Arc::new(OnceLock::new());
                let noted = loss.clone();
                // A full ring drops whole blocks, so frames stay in step.
                let transfer = Transfer::Capture(Box::new(move |block| {
                    let _ = ring.push_entire_slice(block);
                }));
                let name = stream.device_name().to_owned();
                let started = stream.start(transfer, move |cause| drop(noted.set(cause)));
                started.map_err(|cause| Error::backend(&name, cause))?;
                *running = Some((stream, loss));
                Ok((name, source))
            }
        }
    }

    pub fn stop(&mut self) {
        #[cfg(system_devices)]
        if let Self::Real { running, .. } = self {
            *running = None;
        }
    }

    /// Why the recording ended by itself, if it has.
    pub fn loss(&self) -> Option<String> {
        match self {
            Self::Silent => None,
            #[cfg(system_devices)]
            Self::Real { running, .. } => running.as_ref()?.1.get().cloned(),
        }
    }

    pub fn is_default(&self) -> bool {
        match self {
            Self::Silent => true,
            #[cfg(system_devices)]
            Self::Real { request, .. } => request.is_default(),
        }
    }
}

//! Listing the server's devices, and opening a stream on the right one.

use std::{
    env,
    ffi::{CStr, CString},
};

use aloud_backend_common::{
    DeviceInfo, DeviceRequest, Direction, Result, Session, StreamContext, arrange,
};
use aloud_core::Format;

use crate::{
    libpulse::{Context, RawStream, ServerDevice, StreamConfig},
    stream,
};

pub struct PulseSession {
    server: Context,
    /// The devices as last listed, and their formats.
    known: Vec<(DeviceInfo, Format)>,
}

impl PulseSession {
    pub fn connect() -> Result<Self> {
        Ok(Self { server: Context::connect()?, known: Vec::new() })
    }

    fn remember(&mut self, direction: Direction, devices: &[ServerDevice], default: Option<&str>) {
        let describe = |ServerDevice { id, description, .. }: &ServerDevice| {
            DeviceInfo::new(id.clone(), description.as_ref().unwrap_or(id), default == Some(id))
        };
        let with_format = |info: DeviceInfo| {
            let device = devices.iter().find(|device| device.id == info.id)?;
            Some((info, Format::new(device.layout, direction.usable_rate(device.rate))))
        };
        let arranged = arrange(devices.iter().map(describe).collect());
        self.known = arranged.into_iter().filter_map(with_format).collect();
    }

    fn known(&self, id: &str) -> Option<(DeviceInfo, Format)> {
        self.known.iter().find(|(device, _)| device.id == id).cloned()
    }

    /// Asks about one device alone. libpulse ends the connection over a list in which it cannot
    /// read one entry, and that entry may be of a device that nobody wants.
    fn find_unlisted(&mut self, request: &DeviceRequest) -> Result<(DeviceInfo, Format)> {
        *self = Self::connect()?;
        let direction = request.direction();
        let id = request.name().map(CString::new).transpose()?;
        let devices = self
            .server
            .devices(direction, Some(id.as_deref().unwrap_or(default_alias(direction))))?;
        self.remember(direction, &devices, None);
        self.known.first().cloned().ok_or_else(|| "the sound server's list cannot be read".into())
    }

    fn open(
        &self,
        request: &DeviceRequest,
        device: &DeviceInfo,
        format: Format,
    ) -> Result<RawStream<'_>> {
        let (direction, latency) = (request.direction(), request.latency());
        // The sound of a named device must never come out of another.
        let config = StreamConfig { direction, format, latency, is_movable: request.is_default() };
        let connect = |device| RawStream::connect(&self.server, &config, device);
        if !request.is_default() {
            return connect(Some(&CString::new(device.id.as_str())?));
        }
        // libpulse's settings may name a device that has been unplugged.
        connect(None).or_else(|cause| connect(Some(default_alias(direction))).map_err(|_| cause))
    }
}

impl Session for PulseSession {
    fn list(&mut self, direction: Direction) -> Result<Vec<DeviceInfo>> {
        let default = self.server.default_device(direction)?;
        let devices = self.server.devices(direction, None)?;
        let chosen = users_choice(direction).filter(|id| devices.iter().any(|it| it.id == *id));
        self.remember(direction, &devices, chosen.or(default).as_deref());
        Ok(self.known.iter().map(|(device, _)| device.clone()).collect())
    }

    fn find(&mut self, request: &DeviceRequest) -> Result<(DeviceInfo, Format)> {
        match self.list(request.direction()) {
            Ok(devices) => {
                self.known(&request.choose(&devices)?.id).ok_or_else(|| request.no_devices())
            }
            Err(_) => self.find_unlisted(request),
        }
    }

    fn stream(
        &mut self,
        device: DeviceInfo,
        format: Format,
        context: &mut StreamContext,
    ) -> Result {
        let request = context.request();
        let in_layout = |it: Format| Format::new(request.layout().unwrap_or(it.layout), it.rate);
        let format = in_layout(format);
        let mut stream = self.open(request, &device, format)?;
        // The user or a routing tool may have a rule that sends this program to another device.
        let actual = stream.device_id().and_then(|id| self.known(&id));
        let (device, preferred) = actual.map_or((device, format), |it| (it.0, in_layout(it.1)));
        if preferred != format {
            drop(stream);
            stream = self.open(request, &device, preferred)?;
        }
        let follows_default = request.is_default() && users_choice(request.direction()).is_none();
        let default = follows_default.then(|| self.server.default_device(request.direction()));
        let default = default.transpose()?.flatten();
        if let Some(mut transfer) = context.opened(device, preferred) {
            let driver = stream::Driver::new(&self.server, &stream, preferred, default);
            driver.run(context, &mut transfer).unwrap_or_else(|cause| context.fail(cause));
        }
        Ok(())
    }
}

/// The device that the user has put in place of the server's default. libpulse applies it to
/// streams, but does not tell it.
fn users_choice(direction: Direction) -> Option<String> {
    let variable = if direction == Direction::Output { "PULSE_SINK" } else { "PULSE_SOURCE" };
    env::var(variable).ok().filter(|id| !id.is_empty())
}

fn default_alias(direction: Direction) -> &'static CStr {
    if direction == Direction::Output { c"@DEFAULT_SINK@" } else { c"@DEFAULT_SOURCE@" }
}

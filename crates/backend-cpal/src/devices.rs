//! Listing and finding cpal's devices.

use std::thread;

use aloud_backend_common::{
    DeviceInfo, DeviceRequest, Direction, Result, Session, StreamContext, arrange,
};
use aloud_core::{Format, raw::contain};
use cpal::{
    Device, ErrorKind, Host, SupportedStreamConfig,
    traits::{DeviceTrait, HostTrait},
};

use crate::{ALSA, channel_map::ChannelMap, stream, system::System};

/// ALSA lists these beside its devices, but they only convert or discard sound. JACK's library
/// cannot be probed without printing to stderr.
const ALSA_HELPERS: [&str; 9] = [
    "jack",
    "null",
    "lavrate",
    "samplerate",
    "speexrate",
    "speex",
    "upmix",
    "vdownmix",
    "usbstream",
];

/// cpal needs no connection, so this holds nothing.
pub struct CpalSession;

impl Session for CpalSession {
    fn list(&mut self, direction: Direction) -> Result<Vec<DeviceInfo>> {
        on_probe_thread(|| Ok(probe(&host()?, direction)))
    }

    fn find(&mut self, request: &DeviceRequest) -> Result<(DeviceInfo, Format)> {
        on_probe_thread(|| find(request))
    }

    fn stream(
        &mut self,
        device: DeviceInfo,
        format: Format,
        context: &mut StreamContext,
    ) -> Result {
        stream::run(device, format, context);
        Ok(())
    }
}

fn find(request: &DeviceRequest) -> Result<(DeviceInfo, Format)> {
    let (host, direction) = (host().map_err(|_| request.no_devices())?, request.direction());
    // Probing every other device would slow each attempt to reopen. Only macOS has namesakes, whose
    // names depend on the list.
    let is_direct = request.is_default() && System::CURRENT != System::MacOs;
    let info = match default(&host, direction).filter(|_| is_direct) {
        Some(device) => describe(&device, Some(&device)).ok_or_else(|| request.no_devices())?,
        None => request.choose(&probe(&host, direction))?,
    };
    let config = config(&device(&host, request, &info)?, direction).map_err(|error| {
        let absent = error.kind() == ErrorKind::DeviceNotAvailable && request.is_default();
        if absent { request.no_devices() } else { error.into() }
    })?;
    let layout = ChannelMap::native(config.channels().into()).layout;
    Ok((info, Format::new(layout, direction.usable_rate(config.sample_rate()))))
}

/// Keeps ALSA from printing to stderr on this thread, for good.
pub fn silence_alsa() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}

/// Runs `work` on a new thread, so that none of the application's has ALSA silenced, joins a COM
/// apartment or is attached to Java.
fn on_probe_thread<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let probe = thread::Builder::new().name("aloud-probe".into()).spawn_scoped(scope, || {
            silence_alsa();
            contain("looking for devices", work)
        });
        probe?.join().map_err(|_| "looking for devices panicked")??
    })
}

#[cfg(target_os = "linux")]
pub fn host() -> Result<Host> {
    Ok(cpal::host_from_id(cpal::HostId::Alsa)?)
}

#[cfg(not(target_os = "linux"))]
pub fn host() -> Result<Host> {
    #[cfg(windows)]
    keep_com_loaded()?;
    Ok(cpal::default_host())
}

/// cpal keeps one COM object for good, which dies with the thread that first looks for a device.
/// So that thread is one that never ends.
#[cfg(windows)]
fn keep_com_loaded() -> aloud_core::Result<()> {
    use std::sync::{LazyLock, mpsc};
    static KEEPER: LazyLock<aloud_core::Result<()>> = LazyLock::new(|| {
        let (reply, outcome) = mpsc::channel();
        aloud_core::raw::spawn("aloud-com", move || {
            let look = || drop(cpal::default_host().default_output_device());
            let _ = reply.send(contain("starting WASAPI", look));
            loop {
                thread::park();
            }
        })?;
        outcome.recv().unwrap_or(Ok(()))
    });
    KEEPER.clone()
}

pub fn default(host: &Host, direction: Direction) -> Option<Device> {
    match direction {
        Direction::Output => host.default_output_device(),
        Direction::Input => host.default_input_device(),
    }
}

pub fn config(
    device: &Device,
    direction: Direction,
) -> std::result::Result<SupportedStreamConfig, cpal::Error> {
    let config = match direction {
        Direction::Output => device.default_output_config(),
        Direction::Input => device.default_input_config(),
    }?;
    // The input of iOS is like that until the app's audio session may record.
    if config.channels() == 0 { Err(ErrorKind::DeviceNotAvailable.into()) } else { Ok(config) }
}

pub fn id(device: &Device) -> Option<String> {
    device.id().ok().map(|id| id.id().to_owned())
}

/// The default device, then the others.
fn devices(host: &Host, direction: Direction) -> impl Iterator<Item = Device> {
    let default = default(host, direction);
    let default_id = default.as_ref().and_then(id);
    let others = std::iter::once_with(|| host.devices()).flatten().flatten();
    let others = others.filter(move |device| match direction {
        Direction::Output => device.supports_output(),
        Direction::Input => device.supports_input(),
    });
    default.into_iter().chain(others.filter(move |device| id(device) != default_id))
}

pub fn device(host: &Host, request: &DeviceRequest, info: &DeviceInfo) -> Result<Device> {
    let is_it = |device: &Device| id(device).as_ref() == Some(&info.id);
    let found = match ALSA || request.is_default() {
        true => devices(host, request.direction()).find(is_it),
        // On Windows and macOS the default's handle follows the default, as a named one must not.
        false => host.devices()?.find(is_it),
    };
    found.ok_or_else(|| format!("the {} has gone", request.direction()).into())
}

fn describe(device: &Device, default: Option<&Device>) -> Option<DeviceInfo> {
    let (id, label) = (id(device)?, device.description().ok()?.name().to_owned());
    let is_default = default == Some(device);
    // ALSA offers each card in several ways under one description.
    let label = if ALSA && !is_default && label != id { format!("{label} ({id})") } else { label };
    Some(DeviceInfo::new(id, &label, is_default))
}

fn probe(host: &Host, direction: Direction) -> Vec<DeviceInfo> {
    let default = default(host, direction);
    let real = devices(host, direction).filter(|device| !ALSA || is_real(device, direction));
    let mut found: Vec<_> = real.filter_map(|it| describe(&it, default.as_ref())).collect();
    // Which of two namesakes keeps the plain name must not depend on which is the default.
    found.sort_by(|a, b| a.id.cmp(&b.id));
    arrange(found)
}

/// Whether an entry of ALSA's list leads to a device, under a name that outlasts a restart.
fn is_real(device: &Device, direction: Direction) -> bool {
    let id = id(device).unwrap_or_default();
    let (plugin, arguments) = id.split_once(':').unwrap_or((&id, ""));
    match arguments.strip_prefix("CARD=") {
        _ if ALSA_HELPERS.contains(&plugin) => false,
        Some(card) => !card.starts_with(|first: char| first.is_ascii_digit()),
        None => config(device, direction).err().is_none_or(|it| it.kind() == ErrorKind::DeviceBusy),
    }
}

//! Devices that cpal reaches: ALSA's, and those of other operating systems.

mod stream;
mod wiring;

use std::thread;

use aloud_core::{BackendError, Format};
use cpal::{
    Device, ErrorKind, Host, SupportedStreamConfig,
    traits::{DeviceTrait, HostTrait},
};

pub(crate) use self::stream::serve;
use self::wiring::Wiring;
use crate::port::{Direction, Entry, Target, arrange};

const ALSA: bool = cfg!(target_os = "linux");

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

pub(crate) fn list(direction: Direction) -> Vec<Entry> {
    aside(|| Ok(survey(&host()?, direction))).unwrap_or_default()
}

pub(crate) fn find(target: &Target) -> Result<(Entry, Format), BackendError> {
    aside(|| {
        let (host, direction) = (host().map_err(|_| target.none_there())?, target.direction);
        let entry = match default(&host, direction).filter(|_| ALSA && target.is_default()) {
            // Probing every other device would slow each attempt to reopen.
            Some(device) => describe(&device, Some(&device)).ok_or_else(|| target.none_there())?,
            None => target.choose(&survey(&host, direction))?,
        };
        let config = config(&device(&host, target, &entry)?, direction).map_err(|error| {
            let absent = error.kind() == ErrorKind::DeviceNotAvailable && target.is_default();
            if absent { target.none_there() } else { error.into() }
        })?;
        let layout = Wiring::native(config.channels().into()).layout;
        Ok((entry, Format::new(layout, direction.usable_rate(config.sample_rate()))))
    })
}

/// Keeps ALSA from printing to stderr on this thread, for good.
fn hush() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}

/// Runs `work` on a hushed thread, which leaves the application's own threads as they were.
fn aside<T: Send>(
    work: impl FnOnce() -> Result<T, BackendError> + Send,
) -> Result<T, BackendError> {
    thread::scope(|scope| {
        let probe = thread::Builder::new().name("aloud-probe".into()).spawn_scoped(scope, || {
            hush();
            work()
        });
        probe?.join().map_err(|_| "looking for devices panicked")?
    })
}

#[cfg(target_os = "linux")]
fn host() -> Result<Host, cpal::Error> {
    cpal::host_from_id(cpal::HostId::Alsa)
}

#[cfg(not(target_os = "linux"))]
fn host() -> Result<Host, cpal::Error> {
    Ok(cpal::default_host())
}

fn default(host: &Host, direction: Direction) -> Option<Device> {
    match direction {
        Direction::Output => host.default_output_device(),
        Direction::Input => host.default_input_device(),
    }
}

fn config(device: &Device, direction: Direction) -> Result<SupportedStreamConfig, cpal::Error> {
    match direction {
        Direction::Output => device.default_output_config(),
        Direction::Input => device.default_input_config(),
    }
}

fn id(device: &Device) -> Option<String> {
    device.id().ok().map(|id| id.id().to_owned())
}

/// The default device, then the others.
fn devices(host: &Host, direction: Direction) -> impl Iterator<Item = Device> {
    let default = default(host, direction);
    let default_id = default.as_ref().and_then(id);
    let others = std::iter::once_with(|| host.devices()).flatten().flatten();
    default.into_iter().chain(others.filter(move |device| match direction {
        _ if id(device) == default_id => false,
        Direction::Output => device.supports_output(),
        Direction::Input => device.supports_input(),
    }))
}

fn device(host: &Host, target: &Target, entry: &Entry) -> Result<Device, BackendError> {
    let is_it = |device: &Device| id(device).as_ref() == Some(&entry.id);
    let found = match ALSA || target.is_default() {
        true => devices(host, target.direction).find(is_it),
        // On Windows and macOS the default's handle follows the default, as a named one must not.
        false => host.devices()?.find(is_it),
    };
    found.ok_or_else(|| format!("the {} has gone", target.direction).into())
}

fn describe(device: &Device, default: Option<&Device>) -> Option<Entry> {
    let (id, label) = (id(device)?, device.description().ok()?.name().to_owned());
    let is_default = default == Some(device);
    // ALSA offers each card in several ways under one description.
    let label = if ALSA && !is_default && label != id { format!("{label} ({id})") } else { label };
    Some(Entry::new(id, &label, is_default))
}

fn survey(host: &Host, direction: Direction) -> Vec<Entry> {
    let default = default(host, direction);
    let real = devices(host, direction).filter(|device| !ALSA || is_real(device, direction));
    let mut entries: Vec<_> = real.filter_map(|it| describe(&it, default.as_ref())).collect();
    // Which of two twins keeps the plain name must not depend on which is the default.
    entries.sort_by(|a, b| a.id.cmp(&b.id));
    arrange(entries)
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

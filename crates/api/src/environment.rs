//! The environment variables through which a user overrides what a program chose.

use std::{
    env,
    ffi::OsString,
    sync::{Arc, OnceLock},
    time::Duration,
};

#[cfg(system_devices)]
use aloud_backend_common::{DeviceBackend, DeviceLister, Direction, HostList, Hosts};
#[cfg(system_devices)]
use aloud_backend_cpal::{CpalHost, SystemHosts};
use aloud_backend_null::{CaptureBackend, NullBackend};
#[cfg(web_audio)]
use aloud_backend_web::WebBackend;
use aloud_core::{
    Backend, Error, Format, Hrtf, Layout, Result,
    raw::{Engine, IS_WEB, Isa, MixSetting},
};

/// A variable's value. An empty one counts as unset.
#[inline(always)]
fn variable(name: &str) -> Option<OsString> {
    // This keeps what only the variables lead to, such as the SOFA reader, out of a wasm module.
    if IS_WEB {
        return None;
    }
    env::var_os(name).filter(|value| !value.is_empty())
}

/// Reads a variable through `parse`, and refuses what that does not know.
fn choice<T>(
    name: &'static str,
    expected: &'static str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>> {
    let Some(value) = variable(name) else { return Ok(None) };
    let value = value.to_string_lossy().into_owned();
    match parse(&value.trim().to_ascii_lowercase()) {
        Some(choice) => Ok(Some(choice)),
        None => Err(Error::environment(name, value, expected)),
    }
}

/// The instruction set that `ALOUD_SIMD` allows.
pub(crate) fn isa() -> Result<Isa> {
    let expected = "scalar, baseline, neon, avx2 or avx512";
    let isa = choice("ALOUD_SIMD", expected, |name| Isa::capped(name).ok())?;
    Ok(isa.unwrap_or_else(Isa::best))
}

/// A device with no backend yet, as `ALOUD_SIMD` and `ALOUD_RECORD` ask.
pub fn new_engine() -> Result<Arc<Engine>> {
    let engine = Engine::new(isa()?);
    if let Some(path) = variable("ALOUD_RECORD") {
        crate::recording::record_from_environment(&engine, path.as_ref());
    }
    Ok(engine)
}

/// What the user asked for through `ALOUD_HRTF` and `ALOUD_VOICES`.
#[derive(Clone, Debug, Default)]
pub struct Preferences {
    /// The set to use or none, if the user chose.
    pub hrtf: Option<Option<Hrtf>>,
    /// The voice budget.
    pub voices: Option<usize>,
}

impl Preferences {
    /// Reads the environment, and the SOFA file that it may name.
    pub fn read() -> Result<Self> {
        let hrtf = match variable("ALOUD_HRTF") {
            None => None,
            Some(value) if value.eq_ignore_ascii_case("off") => Some(None),
            Some(value) if value.eq_ignore_ascii_case("on") => Some(Some(Hrtf::built_in())),
            Some(path) => Some(Some(Hrtf::load(path)?)),
        };
        let count = |text: &str| text.parse().ok().filter(|&voices| voices > 0);
        Ok(Self { hrtf, voices: choice("ALOUD_VOICES", "a whole number above 0", count)? })
    }

    /// Sets up a new device accordingly.
    pub fn apply(&self, engine: &Engine) {
        engine.configure(MixSetting::Hrtf(self.hrtf.clone().flatten()));
        engine.configure(MixSetting::VoiceBudget(self.voices));
    }
}

/// What the C library found in OpenAL Soft's settings. The variables here override it.
#[derive(Clone, Copy, Debug, Default)]
pub struct OutputDefaults {
    /// Whether to play to nowhere.
    pub null: bool,
    /// The layout to mix in, rather than the output's own.
    pub layout: Option<Layout>,
    /// The latency to ask a real output for.
    pub latency: Option<Duration>,
}

static OUTPUT_DEFAULTS: OnceLock<OutputDefaults> = OnceLock::new();

/// Sets them for the process. Only the first call counts.
pub fn set_output_defaults(defaults: OutputDefaults) {
    OUTPUT_DEFAULTS.get_or_init(|| defaults);
}

fn output_defaults() -> OutputDefaults {
    OUTPUT_DEFAULTS.get().copied().unwrap_or_default()
}

/// The value of `ALOUD_BACKEND`.
fn backend_name() -> Result<Option<&'static str>> {
    let known =
        |name: &str| ["cpal", "cpal-only", "null", "capture"].into_iter().find(|&it| it == name);
    choice("ALOUD_BACKEND", "cpal, null or capture, or cpal-only to bypass a sound server", known)
}

/// The backend that `ALOUD_BACKEND` and `ALOUD_CAPTURE_FILE` put in place of a real output.
fn virtual_output(layout: Option<Layout>) -> Result<Option<Box<dyn Backend>>> {
    let (defaults, usual) = (output_defaults(), Format::default());
    let format = Format::new(layout.unwrap_or(usual.layout), usual.rate);
    match (backend_name()?, variable("ALOUD_CAPTURE_FILE")) {
        (Some("null"), _) => Ok(Some(Box::new(NullBackend::paced(format)))),
        (None, None) if defaults.null => Ok(Some(Box::new(NullBackend::paced(format)))),
        (Some("capture") | None, Some(path)) => {
            Ok(Some(Box::new(CaptureBackend::paced_to_wav(format, path))))
        }
        (Some("capture"), None) => Err(Error::environment(
            "ALOUD_CAPTURE_FILE",
            String::new(),
            "the WAV file to write when ALOUD_BACKEND is capture",
        )),
        _ => Ok(None),
    }
}

/// The backend for the output of that name, or for the default one.
///
/// It mixes in `layout` where the output allows that, unless the user has chosen another.
pub fn output_backend(name: Option<&str>, layout: Option<Layout>) -> Result<Box<dyn Backend>> {
    let layout = output_defaults().layout.or(layout);
    match (virtual_output(layout)?, name) {
        (Some(backend), Some(name)) if !backend.name().eq_ignore_ascii_case(name) => {
            Err(Error::backend(
                name,
                format!("the environment offers only the output {:?}", backend.name()),
            ))
        }
        (Some(backend), _) => Ok(backend),
        (None, name) => real_output(name, layout),
    }
}

/// The names that [`output_backend`] takes, the default output's first.
pub fn output_names() -> Result<Vec<String>> {
    match virtual_output(None)? {
        #[cfg(system_devices)]
        None => Ok(DeviceLister::new(hosts()?, Direction::Output).names()),
        #[cfg(web_audio)]
        None => Ok(vec![WebBackend::new().name()]),
        backend => Ok(backend.iter().map(|backend| backend.name()).collect()),
    }
}

/// Whether the environment puts something in place of real devices.
pub(crate) fn has_virtual_devices() -> Result<bool> {
    Ok(virtual_output(None)?.is_some())
}

/// The sound systems that real devices are reached through.
#[cfg(system_devices)]
pub(crate) fn hosts() -> Result<Hosts> {
    Ok(if is_cpal_only()? { CpalHost::HOSTS } else { SystemHosts::HOSTS })
}

#[cfg(system_devices)]
fn is_cpal_only() -> Result<bool> {
    Ok(backend_name()? == Some("cpal-only"))
}

#[cfg(system_devices)]
fn real_output(name: Option<&str>, layout: Option<Layout>) -> Result<Box<dyn Backend>> {
    if is_cpal_only()? {
        output_on::<CpalHost>(name, layout)
    } else {
        output_on::<SystemHosts>(name, layout)
    }
}

#[cfg(system_devices)]
fn output_on<H: HostList>(name: Option<&str>, layout: Option<Layout>) -> Result<Box<dyn Backend>> {
    let mut backend = name.map_or_else(DeviceBackend::<H>::default_output, DeviceBackend::named);
    let millis = |text: &str| text.parse().ok().filter(|millis| (2..=1000).contains(millis));
    let millis = choice("ALOUD_LATENCY_MS", "a whole number from 2 to 1000", millis)?;
    if let Some(latency) = millis.map(Duration::from_millis).or(output_defaults().latency) {
        backend = backend.with_latency(latency);
    }
    if let Some(layout) = layout {
        backend = backend.with_layout(layout);
    }
    Ok(Box::new(backend))
}

#[cfg(web_audio)]
fn real_output(name: Option<&str>, layout: Option<Layout>) -> Result<Box<dyn Backend>> {
    let backend = WebBackend::new().with_layout(layout.unwrap_or(Layout::Stereo));
    match name.filter(|name| !backend.name().eq_ignore_ascii_case(name)) {
        Some(name) => {
            Err(Error::backend(name, format!("a page has only the output {:?}", backend.name())))
        }
        None => Ok(Box::new(backend)),
    }
}

/// Why the system's devices cannot be listed or opened.
#[cfg(not(system_devices))]
pub(crate) const NO_DEVICES: &str = match IS_WEB {
    true => "on the web aloud has no inputs, and only the one output of its web feature",
    false => "aloud was built without its cpal feature",
};

#[cfg(not(any(system_devices, web_audio)))]
fn real_output(name: Option<&str>, _: Option<Layout>) -> Result<Box<dyn Backend>> {
    Err(Error::backend(name.unwrap_or("the default output"), NO_DEVICES))
}

//! A device that plays: its engine, what the program asked of it, and the objects that only C has.

use std::sync::{Arc, OnceLock, atomic::AtomicBool};

use aloud::{
    BufferId, Connection, Event, Layout, Output, Subscription,
    limits::{DEFAULT_SOURCES, MAX_SENDS, MAX_SOURCES},
    raw::{Capacity, Engine, MixSetting, Preferences, new_engine, output_backend},
};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Attributes, BAD_DEVICE, LAYOUTS, Loopback, RenderFormat, hrtf_sets::HrtfSets};
use crate::{
    Address, Text,
    config::config,
    debug::Labels,
    efx::{Effects, Filters},
    error::{Result, is_logging, refuse, warn},
    tokens::*,
};

/// Opens the default device, and follows it.
pub(crate) const LIBRARY_NAME: &str = "aloud";

/// What Creative's libraries and OpenAL Soft call the default device on Windows. They list an output
/// as "Generic Software on Speakers", and so on.
const WINDOWS_DRIVERS: &[&str] = match cfg!(windows) {
    true => &[
        "DirectSound3D",
        "DirectSound",
        "MMSYSTEM",
        "Generic Hardware",
        "Generic Software",
        "OpenAL Soft",
    ],
    false => &[],
};

/// The device that a program names, or none for the default. Its code or saved settings may hold
/// another library's name for that, and old Linux programs pass a list of options.
pub(crate) fn chosen_name(name: Text) -> Option<String> {
    let name = name.read()?;
    let defaults = ["", LIBRARY_NAME, "OpenAL Soft", "openal-soft"];
    let default = defaults.iter().chain(WINDOWS_DRIVERS).any(|it| it.eq_ignore_ascii_case(&name));
    let output = name.split_once(" on ").filter(|it| WINDOWS_DRIVERS.contains(&it.0));
    (!default && !name.starts_with("'(")).then(|| output.map_or(&*name, |it| it.1).to_owned())
}

pub(crate) struct Playback {
    pub engine: Arc<Engine>,
    pub loopback: Option<Loopback>,
    pub filters: Filters,
    pub effects: Effects,
    /// Those of buffers, filters and effects.
    pub labels: Labels,
    /// The function and user data that callback buffers were given.
    pub callbacks: Mutex<FxHashMap<BufferId, [Address; 2]>>,
    /// Whether any buffer was given a block alignment. Until then a fill need not ask for it.
    pub has_alignments: AtomicBool,
    preferences: Preferences,
    hrtf_sets: OnceLock<HrtfSets>,
    requests: Mutex<Requests>,
    _log: Option<Subscription>,
}

#[derive(Default)]
struct Requests {
    output: Option<String>,
    layout: Option<Layout>,
    mono_sources: usize,
    stereo_sources: usize,
    hrtf: bool,
}

impl Playback {
    pub fn open(output: Option<String>) -> Result<Self> {
        let backend = output_backend(output.as_deref(), None)?;
        let playback =
            Self::new(output, |engine| Ok(engine.set_backend(backend).map(|()| None)?))?;
        playback.configure(&Attributes::default()).inspect_err(|_| playback.engine.close())?;
        Ok(playback)
    }

    pub fn open_loopback() -> Result<Self> {
        Self::new(None, |engine| Loopback::new(engine).map(Some))
    }

    fn new(
        output: Option<String>,
        connect: impl FnOnce(&Engine) -> Result<Option<Loopback>>,
    ) -> Result<Self> {
        let (preferences, engine) = (Preferences::read()?, new_engine()?);
        preferences.apply(&engine);
        let _log = is_logging().then(|| engine.subscribe(log).ok()).flatten();
        let loopback = connect(&engine).inspect_err(|_| engine.close())?;
        let requests = Mutex::new(Requests { output, stereo_sources: 1, ..Requests::default() });
        let (filters, effects, labels, callbacks, has_alignments) = Default::default();
        Ok(Self {
            engine,
            loopback,
            filters,
            effects,
            labels,
            callbacks,
            has_alignments,
            preferences,
            hrtf_sets: OnceLock::new(),
            requests,
            _log,
        })
    }

    pub fn output(&self) -> Result<Output> {
        self.engine.output().map_or_else(|| refuse!(BAD_DEVICE, "the device was closed"), Ok)
    }

    /// An output that is being reopened counts, as the program need do nothing about it.
    pub fn is_connected(&self) -> bool {
        self.engine.output().is_some_and(|output| output.connection != Connection::Lost)
    }

    /// Moves the sound to another output. If that fails, the old one plays on.
    pub fn reopen(&self, output: Option<String>) -> Result<()> {
        let layout = self.requests.lock().layout;
        self.engine.set_backend(output_backend(output.as_deref(), layout)?)?;
        self.requests.lock().output = output;
        Ok(())
    }

    /// Tries the same output again if it was lost.
    pub fn reconnect(&self) -> Result<()> {
        if self.is_connected() {
            return Ok(());
        }
        let output = self.requests.lock().output.clone();
        self.reopen(output).map_err(|error| error.with_code(BAD_DEVICE))
    }

    /// Numbers that the list leaves out stay as they are, and switches return to their defaults.
    pub fn configure(&self, attributes: &Attributes) -> Result<()> {
        let (engine, mut requests) = (&*self.engine, self.requests.lock());
        let mode = attributes.get(ALC_OUTPUT_MODE_SOFT);
        if let Some(loopback) = &self.loopback {
            loopback.set_format(engine, RenderFormat::asked_by(attributes)?)?;
        } else {
            self.ask_for_layout(&mut requests, mode.and_then(layout_of))?;
        }
        let mono = attributes.amount(ALC_MONO_SOURCES).unwrap_or(requests.mono_sources);
        let stereo = attributes.amount(ALC_STEREO_SOURCES).unwrap_or(requests.stereo_sources);
        let most = config().sources.unwrap_or(MAX_SOURCES).min(MAX_SOURCES);
        requests.mono_sources = mono.min(MAX_SOURCES);
        requests.stereo_sources = stereo.min(MAX_SOURCES - requests.mono_sources).min(most);
        let asked = (requests.mono_sources + requests.stereo_sources).max(DEFAULT_SOURCES);
        let sends = attributes.amount(ALC_MAX_AUXILIARY_SENDS).unwrap_or(engine.capacity().sends);
        engine.set_capacity(Capacity {
            sources: if config().sources.is_some() { most } else { asked },
            sends: sends.min(MAX_SENDS).min(config().max_sends.unwrap_or(MAX_SENDS)),
        })?;
        let usual = if self.loopback.is_some() { config().loopback_hrtf } else { config().hrtf };
        let (hrtf, uhj) = match mode {
            Some(ALC_STEREO_BASIC_SOFT) => (false, false),
            Some(ALC_STEREO_HRTF_SOFT) => (true, false),
            Some(ALC_STEREO_UHJ_SOFT) => (false, true),
            _ => (attributes.switch(ALC_HRTF_SOFT).unwrap_or(usual), config().uhj),
        };
        requests.hrtf = hrtf;
        engine.configure(MixSetting::Uhj(uhj));
        if self.preferences.hrtf.is_none() {
            let id = attributes.get(ALC_HRTF_ID_SOFT).and_then(|id| id.try_into().ok());
            let set = requests.hrtf.then(|| self.hrtf_sets().choose(id));
            engine.configure(MixSetting::Hrtf(set.flatten()));
        }
        let limiter = attributes.switch(ALC_OUTPUT_LIMITER_SOFT).or(config().limiter);
        engine.configure(MixSetting::Limiter(limiter));
        Ok(())
    }

    /// A layout is only a wish. An output that cannot be opened in it plays on as it was.
    fn ask_for_layout(&self, requests: &mut Requests, layout: Option<Layout>) -> Result<()> {
        let is_new = std::mem::replace(&mut requests.layout, layout) != layout;
        if is_new && layout != Some(self.output()?.format.layout) {
            let backend = output_backend(requests.output.as_deref(), layout);
            if let Err(error) = backend.and_then(|backend| self.engine.set_backend(backend)) {
                warn(format_args!("keeping the output's layout: {error}"));
            }
        }
        Ok(())
    }

    /// How the sources are said to divide into mono and stereo. Any source plays either.
    pub fn sources(&self) -> (usize, usize) {
        let requests = self.requests.lock();
        (self.engine.capacity().sources - requests.stereo_sources, requests.stereo_sources)
    }

    pub fn hrtf_sets(&self) -> &HrtfSets {
        self.hrtf_sets.get_or_init(|| HrtfSets::find(self.preferences.hrtf.clone().flatten()))
    }

    pub fn hrtf_status(&self) -> Result<i32> {
        let mix = self.engine.mix_info()?;
        Ok(match (mix.hrtf, mix.wanted_hrtf) {
            (Some(_), _) if self.preferences.hrtf.is_some() => ALC_HRTF_REQUIRED_SOFT,
            (Some(_), _) => ALC_HRTF_ENABLED_SOFT,
            (None, Some(_)) => ALC_HRTF_UNSUPPORTED_FORMAT_SOFT,
            (None, None) if self.requests.lock().hrtf => ALC_HRTF_DENIED_SOFT,
            (None, None) => ALC_HRTF_DISABLED_SOFT,
        })
    }
}

/// The layout that an `ALC_OUTPUT_MODE_SOFT` asks for, if any.
fn layout_of(mode: i32) -> Option<Layout> {
    match mode {
        ALC_STEREO_BASIC_SOFT | ALC_STEREO_UHJ_SOFT | ALC_STEREO_HRTF_SOFT => Some(Layout::Stereo),
        _ => LAYOUTS.meaning(mode).ok().filter(|layout| layout.is_speakers()),
    }
}

/// Explains the trouble that no call reports.
fn log(event: Event) {
    match event {
        Event::Interrupted { cause, .. } => warn(format_args!("reopening the output: {cause}")),
        Event::Reconnected { name, .. } => warn(format_args!("playing again on {name}")),
        Event::Disconnected { cause, .. } => warn(format_args!("the output was lost: {cause}")),
        Event::Fault(fault) => warn(format_args!("{fault}")),
        _ => {}
    }
}

//! The settings that users keep for OpenAL Soft, in `alsoft.conf` and `ALSOFT_` variables.
//!
//! They are read once in a process. One that aloud lacks or cannot understand is named in the log
//! and ignored, as the files are shared with another library.

mod files;
mod paths;

use std::{env, ops::RangeInclusive, path::PathBuf, str::FromStr, sync::LazyLock, time::Duration};

use aloud::{
    Format, Layout, Resampler,
    raw::{OutputDefaults, set_output_defaults},
};

use self::files::Settings;
pub(crate) use self::paths::HrtfFolders;
use crate::error::warn;

const SUB_DATA: &str = "__ALSOFT_ENABLE_SUB_DATA_EXT";

pub(crate) struct Config {
    /// Whether real outputs use HRTF when the program does not say.
    pub hrtf: bool,
    /// The same for loopback devices, which only `stereo-encoding` reaches.
    pub loopback_hrtf: bool,
    /// Whether stereo is UHJ when the program does not say.
    pub uhj: bool,
    /// The name of the set to prefer.
    pub default_hrtf: Option<String>,
    pub hrtf_folders: HrtfFolders,
    /// Whether to limit the output when the program does not say.
    pub limiter: Option<bool>,
    /// That of new sources.
    pub resampler: Resampler,
    /// The number of sources, whatever the program asks for.
    pub sources: Option<usize>,
    pub max_sends: Option<usize>,
    /// Frames in one period of the output.
    pub period_size: Option<u32>,
    /// A gain on all sound.
    pub volume: f32,
    /// A further gain on reverb.
    pub reverb_boost: f32,
    /// Whether to offer `AL_SOFT_buffer_sub_data`, in place of `AL_EXT_SOURCE_RADIUS`.
    pub sub_data: bool,
}

/// The first call reads the files, and must come before any device is listed or opened.
#[inline]
pub(crate) fn config() -> &'static Config {
    static CONFIG: LazyLock<Config> = LazyLock::new(Config::read);
    &CONFIG
}

impl Config {
    fn read() -> Self {
        let mut settings = Settings::read(paths::config_files());
        let period_size = settings.take("period_size", within(64..=8_192));
        set_output_defaults(OutputDefaults {
            null: wants_null_driver(&mut settings),
            layout: settings.take("channels", layout),
            latency: latency(period_size, settings.take("periods", within(2..=16))),
        });
        let encoding = settings.take("stereo-encoding", |value| {
            ["hrtf", "uhj", "basic", "panpot"].into_iter().find(|it| *it == value)
        });
        let hrtf = settings
            .take("hrtf", |it| if it == "auto" { Some(None) } else { switch(it).map(Some) });
        let headphones = settings.take("stereo-mode", |value| {
            ["auto", "speakers", "headphones"].contains(&value).then(|| value == "headphones")
        });
        let sub_data = settings.take("game_compat/enable-sub-data-ext", switch);
        let asked = env::var(SUB_DATA).ok().and_then(|it| switch(&it.to_ascii_lowercase()));
        let config = Self {
            hrtf: encoding.map(|it| it == "hrtf").or(hrtf.flatten()).or(headphones) == Some(true),
            loopback_hrtf: encoding == Some("hrtf"),
            uhj: encoding == Some("uhj"),
            sub_data: asked.or(sub_data) == Some(true),
            default_hrtf: settings.take_text("default-hrtf"),
            hrtf_folders: paths::hrtf_folders(settings.take_text("hrtf-paths").as_deref()),
            limiter: settings.take("output-limiter", switch),
            resampler: settings.take("resampler", resampler).unwrap_or_default(),
            sources: settings.take("sources", within(1..=usize::MAX)),
            max_sends: settings.take("sends", within(0..=usize::MAX)),
            period_size,
            volume: settings.take("volume-adjust", gain).unwrap_or(1.0),
            reverb_boost: settings.take("reverb/boost", gain).unwrap_or(1.0),
        };
        settings.warn_of_the_rest();
        warn_of_other_variables();
        config
    }
}

/// A variable that holds a path. An empty one counts as unset.
fn path_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Whether the list of drivers starts with `null`. aloud chooses among real ones by itself.
fn wants_null_driver(settings: &mut Settings) -> bool {
    let is_null_first = |list: &str| {
        let mut wanted = list.split(',').map(str::trim).filter(|name| !name.starts_with('-'));
        wanted.next().is_some_and(|name| name.eq_ignore_ascii_case("null"))
    };
    let in_files = settings.take("drivers", |list| is_null_first(list).then_some(())).is_some();
    match env::var("ALSOFT_DRIVERS").ok().filter(|list| !list.is_empty()) {
        Some(list) if is_null_first(&list) => true,
        Some(list) => {
            warn(format_args!("ignoring ALSOFT_DRIVERS={list}: only null can be chosen"));
            false
        }
        None => in_files,
    }
}

fn warn_of_other_variables() {
    for (name, _) in env::vars_os() {
        let name = name.to_string_lossy();
        let is_read = ["ALSOFT_CONF", "ALSOFT_DRIVERS", SUB_DATA].contains(&&*name);
        if name.trim_start_matches('_').starts_with("ALSOFT_") && !is_read {
            warn(format_args!("ignoring {name}: aloud has no such setting"));
        }
    }
}

/// How long the periods last together, at the usual rate.
fn latency(period_size: Option<u32>, periods: Option<u32>) -> Option<Duration> {
    let frames = period_size.unwrap_or(512) * periods.unwrap_or(3);
    period_size.or(periods).map(|_| Format::default().duration_of(frames.into()))
}

fn within<T: FromStr + PartialOrd>(range: RangeInclusive<T>) -> impl Fn(&str) -> Option<T> {
    move |value| value.parse().ok().filter(|number| range.contains(number))
}

fn gain(decibels: &str) -> Option<f32> {
    within(-200.0..=60.0)(decibels).map(|decibels: f32| libm::powf(10.0, decibels / 20.0))
}

fn switch(value: &str) -> Option<bool> {
    match value {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

fn layout(value: &str) -> Option<Layout> {
    Some(match value {
        "mono" => Layout::Mono,
        "stereo" => Layout::Stereo,
        "quad" => Layout::Quad,
        "surround51" | "surround51rear" => Layout::Surround51,
        "surround61" => Layout::Surround61,
        "surround71" => Layout::Surround71,
        _ => return None,
    })
}

/// Ours of the same kind. Files written for older versions have further names.
fn resampler(value: &str) -> Option<Resampler> {
    Some(match value.trim_start_matches("fast_") {
        "point" | "none" => Resampler::Nearest,
        "linear" => Resampler::Linear,
        "spline" | "cubic" | "gaussian" | "sinc4" | "sinc8" => Resampler::Cubic,
        "bsinc" | "bsinc12" | "bsinc24" | "bsinc48" => Resampler::Sinc,
        _ => return None,
    })
}

//! Tells tests whether the outside programs and files that they need are there.

use std::{env, fs, io::Write, path::Path, process::Command};

/// The MIT KEMAR measurements as a SOFA file.
pub const KEMAR: &str = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa";

/// Something that `make test` installs.
#[derive(Clone, Copy, Debug)]
pub enum Tool {
    /// sox, able to write MP3.
    Sox,
    /// ffmpeg.
    Ffmpeg,
    /// The file at [`KEMAR`].
    Kemar,
    /// The PulseAudio server and its utilities.
    Pulse,
    /// PipeWire, with its session manager and its PulseAudio server.
    PipeWire,
    /// ALSA's plugin for PulseAudio.
    AlsaPlugin,
    /// A C++ compiler.
    Cxx,
}

impl Tool {
    fn packages(self) -> &'static str {
        match self {
            Self::Sox => "sox libsox-fmt-mp3",
            Self::Ffmpeg => "ffmpeg",
            Self::Kemar => "libmysofa1",
            Self::Pulse => "pulseaudio pulseaudio-utils",
            Self::PipeWire => "pipewire pipewire-pulse wireplumber dbus-daemon",
            Self::AlsaPlugin => "libasound2-plugins",
            Self::Cxx => "g++",
        }
    }

    fn is_there(self) -> bool {
        let says = |program, argument, text| {
            let output = Command::new(program).arg(argument).output();
            output.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).contains(text))
        };
        match self {
            Self::Sox => says("sox", "-h", " mp3"),
            Self::Ffmpeg => says("ffmpeg", "-version", "ffmpeg"),
            Self::Cxx => Command::new("c++").arg("--version").output().is_ok(),
            Self::Kemar => Path::new(KEMAR).exists(),
            Self::Pulse => ["pulseaudio", "pactl"].iter().all(|&it| says(it, "--version", it)),
            Self::PipeWire => ["pipewire-pulse", "wireplumber", "dbus-daemon"]
                .iter()
                .all(|it| Command::new(it).arg("--version").output().is_ok()),
            Self::AlsaPlugin => {
                let by_machine = fs::read_dir("/usr/lib").into_iter().flatten().flatten();
                let folders = by_machine.map(|it| it.path());
                let mut folders = folders.chain(["/usr/lib".into(), "/usr/lib64".into()]);
                folders.any(|it| it.join("alsa-lib/libasound_module_pcm_pulse.so").exists())
            }
        }
    }
}

/// Whether all `tools` are there. If not, it says so, or panics if `CI` or `ALOUD_TEST_TOOLS` is set.
/// A Windows build never has them.
#[track_caller]
pub fn have(tools: &[Tool]) -> bool {
    if cfg!(windows) {
        return false;
    }
    let Some(missing) = tools.iter().find(|tool| !tool.is_there()) else { return true };
    let advice = format!("install {}, or run `make test`", missing.packages());
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    assert!(!is_set("CI") && !is_set("ALOUD_TEST_TOOLS"), "a tool is missing: {advice}");
    // `eprintln!` would be captured, and so never shown for a test that passes.
    let place = std::panic::Location::caller();
    let _ = writeln!(std::io::stderr(), "passed over the test at {place}: {advice}");
    false
}

/// Returns from a test unless it [has](have) these [`Tool`]s.
#[macro_export]
macro_rules! need {
    ($($tool:ident),+) => {
        if !$crate::have(&[$($crate::Tool::$tool),+]) {
            return;
        }
    };
}

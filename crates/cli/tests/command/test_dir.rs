//! A folder to run the command in, cut off from this machine's sound devices.

use std::{
    env,
    f64::consts::TAU,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use aloud::{Format, Take};

pub const ALOUD: &str = env!("CARGO_BIN_EXE_aloud");
pub const HERTZ: f32 = 440.0;
pub const PEAK: f32 = 0.25;

/// Holds `tone.wav`, which is a second of mono.
pub struct TestDir(tempfile::TempDir);

impl TestDir {
    pub fn new() -> Self {
        let dir = Self(tempfile::tempdir().unwrap());
        tone(1).save(dir.path("tone.wav")).unwrap();
        dir.write("alsa.conf", "");
        dir
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let (mut command, folder) = (Command::new(program.as_ref()), self.0.path());
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("PULSE_") || text.starts_with("ALOUD_") {
                command.env_remove(name);
            }
        }
        let homes = ["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"].map(|name| (name, folder));
        command.current_dir(folder).envs(homes).env("ALSA_CONFIG_PATH", self.path("alsa.conf"));
        for (variable, prefix, socket) in [
            ("PULSE_SERVER", "unix:", "no-server"),
            ("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=", "system-bus"),
        ] {
            command.env(variable, format!("{prefix}{}", self.path(socket).display()));
        }
        command
    }

    /// The command, with arguments that hold no spaces.
    pub fn aloud(&self, arguments: &str) -> Command {
        let mut command = self.command(ALOUD);
        command.args(arguments.split_whitespace());
        command
    }

    /// What `aloud play ARGUMENTS --out` writes.
    #[track_caller]
    pub fn render(&self, arguments: &str) -> Take {
        succeeds(&mut self.aloud(&format!("play {arguments} --out out.wav")));
        Take::load(self.path("out.wav")).unwrap()
    }

    /// How much louder `tone.wav` is with these options than with none.
    #[track_caller]
    pub fn gain(&self, options: &str) -> f32 {
        self.render(&format!("tone.wav {options}")).level() / self.render("tone.wav").level()
    }

    /// Checks that the command fails with one line that holds all of `words`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let Output { status, stderr, .. } = self.aloud(arguments).output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        assert!(matches!(status.code(), Some(1 | 2)), "{arguments}: {status}: {message}");
        assert_eq!(message.lines().count(), 1, "{arguments}: {message}");
        assert!(words.iter().all(|word| message.contains(word)), "{arguments}: {message}");
    }
}

/// Checks that a command succeeds with nothing on stderr, and returns its stdout.
#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let [said, complaint] = [stdout, stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(status.success() && complaint.is_empty(), "{command:?}: {status}: {said}{complaint}");
    said
}

pub fn tone(seconds: usize) -> Take {
    let wave = |n| PEAK * (TAU * f64::from(HERTZ) * n as f64 / 48_000.0).sin() as f32;
    Take::new(Format::mono(48_000), (0..seconds * 48_000).map(wave).collect())
}

#[track_caller]
pub fn assert_near(found: f32, wanted: f32) {
    assert!((found - wanted).abs() <= 0.01 * wanted.abs() + 1e-4, "{found} is not near {wanted}");
}

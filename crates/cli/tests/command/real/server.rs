//! A private sound server, and a process that can reach no other.

use std::{
    env,
    fs::{self, File},
    io::Write,
    os::unix::net::UnixStream,
    process::Command,
    thread,
    time::{Duration, Instant},
};

use aloud::{Format, Take};
use aloud_test_tools::{Tool, have};

use super::daemon::{self, Process, SOCKET, absolute};
use crate::test_dir::{TestDir, succeeds};

pub const TIMEOUT: Duration = Duration::from_secs(30);
const INSIDE: &str = "ALOUD_TEST_INSIDE";

/// Which server runs, and how aloud reaches it.
#[derive(Clone, Copy, PartialEq)]
pub enum Setup {
    PulseAudio,
    PipeWire,
    /// PulseAudio, through cpal and ALSA's plugin.
    Cpal,
}

/// Runs the calling test again in a process of its own, where it calls `test` with a new server.
pub fn run(setup: Setup, variables: &[(&str, &str)], test: impl FnOnce(&mut Server)) {
    if env::var_os(INSIDE).is_some() {
        return test(&mut Server::start(setup));
    }
    if !have(match setup {
        Setup::PulseAudio => &[Tool::Pulse],
        Setup::PipeWire => &[Tool::Pulse, Tool::PipeWire],
        Setup::Cpal => &[Tool::Pulse, Tool::AlsaPlugin],
    }) {
        return;
    }
    let name = thread::current().name().unwrap().to_owned();
    let dir = TestDir::new();
    let address = format!("unix:{}", dir.path(SOCKET).display());
    let mut command = dir.command(env::current_exe().unwrap());
    if setup == Setup::Cpal {
        dir.write("alsa.conf", format!("pcm.default {{ type pulse server {address:?} }}"));
        command.env("ALOUD_BACKEND", "cpal-only");
    }
    // A long buffer rides out a busy machine.
    command.env(INSIDE, "1").env("PULSE_SERVER", address).env("ALOUD_LATENCY_MS", "600");
    command.envs(variables.iter().copied());
    let report = succeeds(command.args(["--include-ignored", "--exact", &name]));
    assert!(report.contains(" 1 passed"), "{report}");
}

#[track_caller]
pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !done() {
        assert!(began.elapsed() < TIMEOUT, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// A stream and its connection, by the server's numbers for them.
#[derive(Debug, PartialEq)]
pub struct Stream {
    pub number: String,
    client: String,
}

/// It has the sink `first`, whose monitor is the default input.
pub struct Server {
    pub setup: Setup,
    daemons: Vec<Process>,
}

impl Server {
    fn start(setup: Setup) -> Self {
        let daemons =
            if setup == Setup::PipeWire { daemon::pipewire() } else { daemon::pulseaudio() };
        let server = Self { setup, daemons };
        wait_until("the server answers", || try_pactl("info"));
        server.add_sink("first", "");
        server.set_default("sink", "first");
        server.set_default("source", "first.monitor");
        server
    }

    pub fn kill(&mut self) {
        self.daemons.clear();
    }

    pub fn revive(&mut self) {
        *self = Self::start(self.setup);
    }

    pub fn pactl(&self, arguments: &str) -> String {
        succeeds(client("pactl").args(arguments.split_whitespace()))
    }

    /// Adds a sink that is described by its name, and returns its module's number.
    pub fn add_sink(&self, name: &str, options: &str) -> String {
        let format = if options.is_empty() { "rate=48000 channels=2" } else { options };
        let module = self.pactl(&format!(
            "load-module module-null-sink sink_name={name} sink_properties=device.description={name} \
            format=float32le norewinds=1 {format}"
        ));
        wait_until("the sink is there", || self.pactl("list short sinks").contains(name));
        module
    }

    /// Makes a device the default `sink` or `source`.
    pub fn set_default(&self, kind: &str, name: &str) {
        wait_until("the default changes", || {
            try_pactl(&format!("set-default-{kind} {name}"))
                && self.pactl(&format!("get-default-{kind}")).trim() == name
        });
    }

    fn table(&self, kind: &str) -> Vec<Vec<String>> {
        let fields = |line: &str| line.split('\t').map(str::to_owned).collect();
        self.pactl(&format!("list short {kind}s")).lines().map(fields).collect()
    }

    /// The streams of a `kind`: `sink-input` or `source-output`.
    pub fn streams(&self, kind: &str) -> Vec<Stream> {
        let parse = |row: Vec<String>| Stream { number: row[0].clone(), client: row[2].clone() };
        self.table(kind).into_iter().map(parse).collect()
    }

    /// Whether there is a stream of a kind on that device, and no other.
    pub fn is_stream_on(&self, kind: &str, device: &str) -> bool {
        let devices = self.table(kind.split('-').next().unwrap());
        let number = devices.iter().find(|row| row[1] == device).map(|row| &row[0]);
        matches!(&self.table(kind)[..], [only] if Some(&only[1]) == number)
    }

    pub fn only_stream(&self, kind: &str) -> Stream {
        let mut streams = Vec::new();
        wait_until("there is a stream", || {
            streams = self.streams(kind);
            !streams.is_empty()
        });
        assert_eq!(streams.len(), 1);
        streams.remove(0)
    }

    /// Moves the one stream of a kind. PipeWire now and then ignores that, so it insists.
    pub fn move_stream(&self, kind: &str, device: &str) {
        let number = self.only_stream(kind).number;
        wait_until("the stream has moved", || {
            try_pactl(&format!("move-{kind} {number} {device}")) && self.is_stream_on(kind, device)
        });
    }

    /// Kills the one stream of a kind, which pactl cannot do.
    pub fn kill_stream(&self, kind: &str) -> Stream {
        let stream = self.only_stream(kind);
        let _console = if self.setup == Setup::PipeWire {
            let details = self.pactl(&format!("list {kind}s"));
            let id = details.split_once("object.id = \"").unwrap().1.split('"').next().unwrap();
            Command::new("pw-cli")
                .args(["-r", &absolute("pipewire-0"), "destroy", id])
                .output()
                .unwrap();
            None
        } else {
            let mut console = UnixStream::connect("cli").unwrap();
            writeln!(console, "kill-{kind} {}", stream.number).unwrap();
            Some(console)
        };
        wait_until("the stream is killed", || !self.streams(kind).contains(&stream));
        stream
    }

    /// Kills the one stream of a kind until its owner connects anew. A kill alone may be no loss:
    /// ALSA's plugin can take it for an underrun, and replace the stream on the same connection.
    pub fn force_reconnection(&self, kind: &str) {
        wait_until("the stream's owner connects anew", || {
            self.kill_stream(kind).client != self.only_stream(kind).client
        });
    }

    /// Begins to record what a sink plays.
    pub fn listen(&self, sink: &str) -> SinkRecording {
        let parec = Process::spawn(
            client("parec")
                .args(["-d", &format!("{sink}.monitor"), "--format=float32le", "--latency-msec=50"])
                .args(["--rate=48000", "--channels=2"])
                .stdout(File::create("heard").unwrap()),
        );
        let recording = SinkRecording { _parec: parec };
        wait_until("the recording begins", || recording.take().frames() > 0);
        recording
    }
}

fn client(program: &str) -> Command {
    let mut command = Command::new(program);
    command.arg(format!("--server=unix:{}", absolute(SOCKET))).env("LC_ALL", "C");
    command
}

fn try_pactl(arguments: &str) -> bool {
    client("pactl").args(arguments.split(' ')).output().unwrap().status.success()
}

pub struct SinkRecording {
    _parec: Process,
}

impl SinkRecording {
    pub fn take(&self) -> Take {
        let bytes = fs::read("heard").unwrap();
        let samples = bytes[..bytes.len() / 8 * 8].as_chunks().0.iter();
        Take::new(Format::stereo(48_000), samples.map(|&it| f32::from_le_bytes(it)).collect())
    }

    /// Waits for half a second more of the recording, and returns all of it.
    pub fn take_later(&self) -> Take {
        let goal = self.take().frames() + 24_000;
        wait_until("the recording goes on", || self.take().frames() > goal);
        self.take()
    }

    #[track_caller]
    pub fn wait_for_sound(&self) {
        wait_until("there is sound", || {
            let take = self.take();
            take.slice(take.frames().saturating_sub(4_800)..).level() > 0.05
        });
    }
}

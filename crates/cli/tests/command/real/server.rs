//! A private sound server, and a process that can reach no other.

use std::{
    env,
    fs::{self, File},
    io::Write,
    os::unix::net::UnixStream,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use aloud::{Format, Take};

use crate::desk::{Desk, succeeds};

pub const PATIENCE: Duration = Duration::from_secs(30);
const INSIDE: &str = "ALOUD_TEST_INSIDE";

/// How aloud reaches the server.
#[derive(Clone, Copy)]
pub enum Route {
    Direct,
    Alsa,
}

/// Runs the calling test again in a process of its own, where it calls `test` with a new server.
pub fn with_server(route: Route, test: impl FnOnce(&mut Server)) {
    if env::var_os(INSIDE).is_some() {
        return test(&mut Server::start());
    }
    let name = thread::current().name().unwrap().to_owned();
    let desk = Desk::new();
    let address = format!("unix:{}", desk.path("socket").display());
    let mut command = desk.command(env::current_exe().unwrap());
    match route {
        Route::Direct => drop(command.env("PULSE_SERVER", address)),
        Route::Alsa => {
            desk.write("alsa.conf", format!("pcm.default {{ type pulse server {address:?} }}"));
        }
    }
    // A long buffer rides out a busy machine.
    command.env(INSIDE, "1").env("ALOUD_LATENCY_MS", "600");
    let report = succeeds(command.args(["--exact", &name]));
    assert!(report.contains(" 1 passed"), "{report}");
}

#[track_caller]
pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !done() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// A process that ends with the test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A stream and its connection, by the server's numbers for them.
#[derive(PartialEq)]
pub struct Stream {
    number: String,
    client: String,
}

/// It has the sink `first`, whose monitor is the default input.
pub struct Server(Option<Process>);

impl Server {
    fn start() -> Self {
        let folder = env::current_dir().unwrap().display().to_string();
        let daemon = Command::new("pulseaudio")
            .args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"])
            .args(["--realtime=no", "--high-priority=no", "--disable-shm"])
            .args(["-L", &format!("module-cli-protocol-unix socket={folder}/cli")])
            .args(["-L", &format!("module-null-sink {}", sink("first", ""))])
            .args(["-L", &format!("module-native-protocol-unix socket={folder}/socket")])
            .envs(
                ["DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"].map(|it| (it, "disabled:")),
            )
            .stderr(Stdio::null())
            .spawn();
        let server = Self(Some(Process(daemon.unwrap())));
        wait_until("the server answers", || {
            client("pactl").arg("info").output().unwrap().status.success()
        });
        server
    }

    pub fn kill(&mut self) {
        self.0 = None;
    }

    pub fn revive(&mut self) {
        *self = Self::start();
    }

    pub fn pactl(&self, arguments: &str) -> String {
        succeeds(client("pactl").args(arguments.split_whitespace()))
    }

    /// Adds a sink that is described by its name, and returns its module's number.
    pub fn add_sink(&self, name: &str, options: &str) -> String {
        self.pactl(&format!("load-module module-null-sink {}", sink(name, options)))
    }

    /// The streams of a `kind`: `sink-input` or `source-output`.
    pub fn streams(&self, kind: &str) -> Vec<Stream> {
        let parse = |line: &str| {
            let fields: Vec<_> = line.split('\t').collect();
            Stream { number: fields[0].to_owned(), client: fields[2].to_owned() }
        };
        self.pactl(&format!("list short {kind}s")).lines().map(parse).collect()
    }

    fn only_stream(&self, kind: &str) -> Stream {
        let mut streams = Vec::new();
        wait_until("there is a stream", || {
            streams = self.streams(kind);
            !streams.is_empty()
        });
        assert_eq!(streams.len(), 1);
        streams.remove(0)
    }

    /// Kills the one stream of a kind, which pactl cannot do.
    pub fn kill_stream(&self, kind: &str) -> Stream {
        let stream = self.only_stream(kind);
        let mut console = UnixStream::connect("cli").unwrap();
        writeln!(console, "kill-{kind} {}", stream.number).unwrap();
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
    pub fn listen(&self, sink: &str) -> Ear {
        let parec = client("parec")
            .args(["-d", &format!("{sink}.monitor"), "--format=float32le", "--latency-msec=20"])
            .args(["--rate=48000", "--channels=2"])
            .stdout(File::create("heard").unwrap())
            .stderr(Stdio::null())
            .spawn();
        let ear = Ear { _parec: Process(parec.unwrap()) };
        wait_until("the recording begins", || ear.take().frames() > 0);
        ear
    }
}

fn sink(name: &str, options: &str) -> String {
    let format = if options.is_empty() { "rate=48000 channels=2" } else { options };
    let label = format!("sink_properties=device.description={name}");
    format!("sink_name={name} {label} format=float32le norewinds=1 {format}")
}

fn client(program: &str) -> Command {
    let (mut command, socket) = (Command::new(program), env::current_dir().unwrap().join("socket"));
    command.arg(format!("--server=unix:{}", socket.display()));
    command
}

pub struct Ear {
    _parec: Process,
}

impl Ear {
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

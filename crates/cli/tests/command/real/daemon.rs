//! Starting PulseAudio or PipeWire in the current folder, away from this machine's devices.

use std::{
    env, fs,
    path::Path,
    process::{Child, Command, Stdio},
};

use super::server::wait_until;

/// Where both servers listen. It is also where libpulse looks under `XDG_RUNTIME_DIR`.
pub const SOCKET: &str = "pulse/native";

/// A process that ends with the test.
pub struct Process(pub Child);

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        Self(command.stderr(Stdio::null()).spawn().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn absolute(name: &str) -> String {
    env::current_dir().unwrap().join(name).display().to_string()
}

pub fn write(path: &str, content: &str) {
    fs::create_dir_all(Path::new(path).parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn daemon(program: &str, arguments: &[&str]) -> Process {
    let mut command = Command::new(program);
    command.args(arguments).env("XDG_STATE_HOME", absolute("state"));
    command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", absolute("session-bus")));
    command.env("DBUS_SYSTEM_BUS_ADDRESS", "disabled:");
    Process::spawn(command.env_remove("PIPEWIRE_REMOTE").env_remove("PIPEWIRE_RUNTIME_DIR"))
}

pub fn pulseaudio() -> Vec<Process> {
    fs::create_dir_all("pulse").unwrap();
    let console = format!("module-cli-protocol-unix socket={}", absolute("cli"));
    let native = format!("module-native-protocol-unix socket={}", absolute(SOCKET));
    let options = "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --realtime=no \
        --high-priority=no";
    let modules = ["-L", &console, "-L", &native];
    vec![daemon("pulseaudio", &options.split(' ').chain(modules).collect::<Vec<_>>())]
}

pub fn pipewire() -> Vec<Process> {
    let bus = format!(
        "<busconfig><type>session</type><listen>unix:path={}</listen><policy context='default'>\
        <allow send_destination='*'/><allow receive_sender='*'/><allow own='*'/></policy></busconfig>",
        absolute("session-bus")
    );
    write("./bus.conf", &bus);
    // A long period rides out a busy machine.
    let period = "context.properties = { vm.overrides = { } default.clock.min-quantum = 2048 }";
    write("pipewire/pipewire.conf.d/test.conf", period);
    // No sound cards, cameras or Bluetooth: first for WirePlumber 0.4, and then for 0.5.
    if let Ok(script) = fs::read_to_string("/usr/share/wireplumber/main.lua.d/90-enable-all.lua") {
        let lines: Vec<_> = script.lines().filter(|it| !it.contains("_monitor.enable")).collect();
        write("wireplumber/main.lua.d/90-enable-all.lua", &lines.join("\n"));
        write("wireplumber/bluetooth.lua.d/90-enable-all.lua", "");
    } else {
        let profile = "wireplumber.profiles = { main = { hardware.audio = disabled \
            hardware.bluetooth = disabled hardware.video-capture = disabled } }";
        write("wireplumber/wireplumber.conf.d/test.conf", profile);
    }
    let listening = |socket, program, arguments: &[&str]| {
        let _ = fs::remove_file(socket);
        let process = daemon(program, arguments);
        wait_until("a daemon listens", || Path::new(socket).exists());
        process
    };
    vec![
        listening("session-bus", "dbus-daemon", &["--config-file=bus.conf", "--nofork"]),
        listening("pipewire-0", "pipewire", &[]),
        daemon("wireplumber", &[]),
        listening(SOCKET, "pipewire-pulse", &[]),
    ]
}

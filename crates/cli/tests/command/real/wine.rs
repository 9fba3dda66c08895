//! The Windows build under Wine, beside this build. `scripts/test-windows` lays it out with the
//! programs of `tests/windows`, and runs these tests one at a time.

use std::{
    env, fs,
    io::Read,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use aloud::{
    Channel, Take,
    replay::{Ending, Replay},
};

use super::{
    daemon::Process,
    server::{self, Server, Setup, wait_until},
};
use crate::test_dir::{TestDir, succeeds, tone};

const NULL_OUTPUT: [(&str, &str); 1] = [("ALOUD_BACKEND", "null")];

fn built(name: &str) -> PathBuf {
    Path::new(&env::var_os("WINDOWS_BUILD").expect("run `make test-windows`")).join(name)
}

/// Makes `timeout` run a program of the Windows build, so that a hang fails its test.
fn wine(mut timeout: Command, line: &str) -> Command {
    let mut words = line.split(' ');
    timeout.args(["120", "wine"]).arg(built(words.next().unwrap())).args(words);
    timeout
}

fn in_dir(dir: &TestDir, line: &str) -> Command {
    wine(dir.command("timeout"), line)
}

fn on_server(line: &str) -> Command {
    wine(Command::new("timeout"), line)
}

/// Under Wine, a process that exits with threads running has hung once in some hundreds of runs.
/// So a hang after "done" gets a second try, and nothing else does.
#[track_caller]
fn ends_well(command: &mut Command) {
    const TIMED_OUT: i32 = 124;
    let mut output = command.output().unwrap();
    if output.status.code() == Some(TIMED_OUT) && output.stdout.trim_ascii() == b"done" {
        output = command.output().unwrap();
    }
    let is_done = output.stdout.trim_ascii() == b"done" && output.stderr.is_empty();
    assert!(output.status.success() && is_done, "{command:?}: {output:?}");
}

/// These are not on WASAPI, as Wine's own driver sometimes crashes if a process ends while it plays.
#[test]
#[ignore = "needs Wine"]
fn a_program_can_end_in_any_way() {
    let dir = TestDir::new();
    let with_any_link = [
        "clean",
        "left-open",
        "atexit",
        "exit-process",
        "busy-exit",
        "opener-ends",
        "plugin",
        "busy-plugin",
        "old-names",
        "record-silence",
    ];
    let unloading = ["free-closed", "free-open", "reload", "free-then-thread-ends"];
    for case in with_any_link {
        ends_well(in_dir(&dir, &format!("linked.exe {case}")).envs(NULL_OUTPUT));
    }
    for case in with_any_link.iter().chain(&unloading) {
        ends_well(in_dir(&dir, &format!("game.exe {case} soft_oal.dll")).envs(NULL_OUTPUT));
    }
}

#[test]
#[ignore = "needs Wine"]
fn the_hosts_floating_point_mode_changes_no_bit_and_is_kept() {
    ends_well(in_dir(&TestDir::new(), "linked.exe float-modes").envs(NULL_OUTPUT));
}

#[test]
#[ignore = "needs Wine"]
fn a_recording_is_completed_though_its_device_is_left_open() {
    let dir = TestDir::new();
    for case in ["left-open", "exit-process", "plugin"] {
        // Now and then Windows ends the writer in the middle of a write.
        wait_until("the recording is complete", || {
            let mut game = in_dir(&dir, &format!("linked.exe {case}"));
            ends_well(game.envs(NULL_OUTPUT).env("ALOUD_RECORD", "run.aloud"));
            let Ok(mut replay) = Replay::open(dir.path("run.aloud")) else { return false };
            let takes = replay.segments().unwrap();
            matches!(replay.ending(), Some(Ending::Complete)) && !takes[0].is_silent()
        });
    }
}

#[test]
#[ignore = "needs Wine"]
fn alsoft_ini_beside_the_program_is_read() {
    let dir = TestDir::new();
    for name in ["linked.exe", "OpenAL32.dll"] {
        fs::copy(built(name), dir.path(name)).unwrap();
    }
    dir.write("alsoft.ini", "[general]\r\ndrivers = null\r\nsources = 33\r\n");
    let line = format!("{} sources", dir.path("linked.exe").display());
    assert_eq!(succeeds(&mut in_dir(&dir, &line)).trim_end(), "32 done");
}

#[test]
#[ignore = "needs Wine"]
fn the_example_runs() {
    let said = succeeds(in_dir(&TestDir::new(), "attenuation_table.exe").envs(NULL_OUTPUT));
    assert!(said.contains("distance 1200: gain 0.00"), "{said}");
}

#[test]
#[ignore = "needs Wine"]
fn the_demo_has_the_bits_that_it_has_on_linux() {
    let dir = TestDir::new();
    succeeds(&mut dir.aloud("demo --out linux.wav"));
    succeeds(&mut in_dir(&dir, "aloud.exe demo --out windows.wav"));
    assert!(dir.read("windows.wav") == dir.read("linux.wav"));
}

#[test]
#[ignore = "needs Wine"]
fn a_recording_from_either_system_replays_to_the_same_bits_on_both() {
    let dir = TestDir::new();
    let play = "play tone.wav --orbit --pitch 1.1 --hrtf --reverb hall --out played.wav";
    for mut player in [dir.aloud(play), in_dir(&dir, &format!("aloud.exe {play}"))] {
        succeeds(player.env("ALOUD_RECORD", "run.aloud"));
        succeeds(&mut dir.aloud("replay run.aloud --out linux.wav"));
        let [played, replayed] =
            ["played.wav", "linux.wav"].map(|name| Take::load(dir.path(name)).unwrap());
        assert!(!played.is_silent() && replayed.samples().starts_with(played.samples()));
        for set in ["avx512", "scalar"] {
            let mut replay = in_dir(&dir, "aloud.exe replay run.aloud --out windows.wav");
            succeeds(replay.env("ALOUD_SIMD", set));
            assert!(dir.read("windows.wav") == dir.read("linux.wav"), "{set}");
        }
    }
}

/// Wine's WASAPI plays to the test's own PulseAudio.
mod wasapi {
    use super::*;

    const DRIVER: &str = r"HKCU\Software\Wine\Drivers\winepulse.drv";

    fn run(test: impl FnOnce(&mut Server)) {
        // Wine's own buffer would be too short for a busy machine.
        server::run(Setup::PulseAudio, &[("PULSE_LATENCY_MSEC", "200")], |server| {
            choose_default_output("");
            test(server);
        });
    }

    /// Sets a value of Wine's sound driver. Its key is `DRIVER` and then `subkey`.
    fn set_in_registry(subkey: &str, name: &str, kind: &str, data: &str) {
        let key = format!("{DRIVER}{subkey}");
        succeeds(
            Command::new("wine")
                .args(["reg", "add", &key, "/f", "/v", name, "/t", kind, "/d", data]),
        );
    }

    /// With no such device, Wine's default is the server's.
    fn choose_default_output(id: &str) {
        set_in_registry("", "DefaultOutput", "REG_SZ", id);
    }

    /// Has a game play for as long as `body` runs, and returns its log.
    fn while_playing(body: impl FnOnce()) -> String {
        let mut game = on_server("linked.exe until-input-ends");
        game.env("ALOUD_LOG", "warn").stdin(Stdio::piped()).stdout(Stdio::null());
        let mut game = Process(game.stderr(Stdio::piped()).spawn().unwrap());
        body();
        let (Process(game), mut log) = (&mut game, String::new());
        game.stdin = None;
        game.stderr.take().unwrap().read_to_string(&mut log).unwrap();
        assert!(game.wait().unwrap().success(), "{log}");
        log
    }

    #[test]
    #[ignore = "needs Wine"]
    fn a_tone_comes_back_whole_and_on_the_right() {
        run(|server| {
            let sent = tone(1);
            // A busy machine may break any one of them.
            wait_until("the tone is whole", || {
                let recording = server.listen("first");
                succeeds(&mut on_server("aloud.exe play tone.wav --at 1,0,0"));
                let take = recording.take_later();
                // The tone's first sample is 0.
                let start = take.first_audible().unwrap() - 1;
                let end = take.frames().min(start + sent.frames());
                let (sound, after) = (take.slice(start..end), take.slice(end..));
                let heard = sound.channel(Channel::Right);
                assert!(sound.balance() > 0.9);
                heard.len() == sent.frames()
                    && heard.iter().zip(sent.samples()).all(|(a, b)| (a - b).abs() < 1e-3)
                    && after.is_silent()
            });
        });
    }

    #[test]
    #[ignore = "needs Wine"]
    fn a_game_records_what_it_plays_and_gets_the_latency_that_was_asked_for() {
        run(|_| {
            for case in ["record-tone", "latency", "reload", "opener-ends"] {
                ends_well(&mut on_server(&format!("game.exe {case}")));
            }
        });
    }

    #[test]
    #[ignore = "needs Wine"]
    fn an_output_is_listed_and_opened_by_name() {
        run(|server| {
            server.add_sink("headset", "rate=44100 channels=1");
            assert!(succeeds(&mut on_server("aloud.exe devices")).contains("\n  headset"));
            let recording = server.listen("headset");
            succeeds(&mut on_server("aloud.exe play tone.wav --device headset"));
            assert!(!recording.take_later().is_silent());
        });
    }

    #[test]
    #[ignore = "needs Wine"]
    fn the_sound_returns_after_a_loss_and_follows_the_default() {
        run(|server| {
            server.add_sink("headset", "");
            set_in_registry(r"\devices\0,headset", "guid", "REG_BINARY", &"1".repeat(32));
            let log = while_playing(|| {
                server.listen("first").wait_for_sound();
                server.kill_stream("sink-input");
                server.listen("first").wait_for_sound();

                server.kill();
                server.revive();
                server.listen("first").wait_for_sound();

                server.add_sink("headset", "");
                choose_default_output("{0.0.0.00000000}.{11111111-1111-1111-1111-111111111111}");
                server.listen("headset").wait_for_sound();
            });
            assert!(log.contains("the default output changed"), "{log}");
            assert!(log.ends_with("playing again on headset\n"), "{log}");
        });
    }
}

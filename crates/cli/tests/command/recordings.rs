//! `aloud replay` and `aloud inspect`.

use aloud::{Device, Format, Take, backend::CaptureBackend};

use crate::test_dir::{TestDir, succeeds};

/// Records `aloud play` to `run.aloud`, and returns what it played.
fn record(dir: &TestDir) -> Take {
    succeeds(dir.aloud("play tone.wav --out played.wav").env("ALOUD_RECORD", "run.aloud"));
    Take::load(dir.path("played.wav")).unwrap()
}

fn replay(dir: &TestDir, arguments: &str) -> Take {
    succeeds(&mut dir.aloud(&format!("replay {arguments} --out again.wav")));
    Take::load(dir.path("again.wav")).unwrap()
}

#[test]
fn a_live_run_replays_to_the_file_that_was_captured() {
    let dir = TestDir::new();
    let variables = [("ALOUD_RECORD", "run.aloud"), ("ALOUD_CAPTURE_FILE", "live.wav")];
    succeeds(dir.aloud("play tone.wav").envs(variables));
    let live = Take::load(dir.path("live.wav")).unwrap();
    assert!(!live.is_silent() && replay(&dir, "run.aloud").samples() == live.samples());
}

#[test]
fn a_replay_for_headphones_is_what_playing_for_them_gives() {
    let dir = TestDir::new();
    let played = record(&dir);
    let (replayed, wanted) = (replay(&dir, "run.aloud --hrtf"), dir.render("tone.wav --hrtf"));
    assert_ne!(replayed.samples(), played.samples());
    assert!(replayed.slice(..48_000).samples() == wanted.slice(..48_000).samples());
}

#[test]
fn a_replay_without_a_file_to_write_is_played() {
    let dir = TestDir::new();
    let played = record(&dir);
    succeeds(dir.aloud("replay run.aloud").env("ALOUD_CAPTURE_FILE", "heard.wav"));
    let heard = Take::load(dir.path("heard.wav")).unwrap();
    let energy = |take: &Take| take.level().powi(2) * take.frames() as f32;
    crate::test_dir::assert_near(energy(&heard), energy(&played));
}

#[test]
fn each_format_gets_a_file() {
    let (dir, formats) = (TestDir::new(), [Format::stereo(48_000), Format::mono(8_000)]);
    let (device, mut capture) = Device::offline(formats[0]);
    device.record(dir.path("run.aloud")).unwrap();
    capture.render(100);
    let (backend, mut capture) = CaptureBackend::stepped(formats[1]);
    device.set_backend(backend).unwrap();
    capture.render(200);
    drop(device);
    let takes = [replay(&dir, "run.aloud"), Take::load(dir.path("again-2.wav")).unwrap()];
    assert_eq!(takes.map(|it| (it.format(), it.frames())), [(formats[0], 100), (formats[1], 200)]);
}

#[test]
fn a_cut_file_is_replayed_with_a_note_and_a_damaged_one_changes_no_file() {
    let dir = TestDir::new();
    let (played, mut bytes) = (record(&dir), dir.read("run.aloud"));
    dir.write("cut.aloud", &bytes[..bytes.len() - 5]);
    let output = dir.aloud("replay cut.aloud --out cut.wav").output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("cut short")
    );
    assert!(Take::load(dir.path("cut.wav")).unwrap().samples().starts_with(played.samples()));

    *bytes.last_mut().unwrap() ^= 1;
    dir.write("bad.aloud", bytes);
    let before = dir.read("played.wav");
    dir.refuses("replay bad.aloud --out played.wav", &["bad.aloud", "damaged at byte"]);
    dir.refuses("inspect played.wav", &["played.wav", "not an aloud recording"]);
    dir.refuses("replay run.aloud --out run.aloud", &["also an input"]);
    dir.refuses("inspect run.aloud --plot run.aloud", &["also an input"]);
    assert_eq!(dir.read("played.wav"), before);
}

#[test]
fn an_inspection_lists_what_played_and_draws_it() {
    let dir = TestDir::new();
    record(&dir);
    let said = succeeds(&mut dir.aloud("inspect run.aloud --plot run.svg"));
    let play = said.lines().find(|line| line.contains("mono at 48000 Hz")).unwrap();
    assert_eq!(play.split_whitespace().take(3).collect::<Vec<_>>(), ["0.000", "1.000", "1"]);
    assert!(String::from_utf8(dir.read("run.svg")).unwrap().contains(">source 1<"));
}

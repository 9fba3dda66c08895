//! `aloud replay` and `aloud inspect`.

use aloud::{Device, Format, Take, backend::CaptureBackend};

use crate::desk::{Desk, succeeds};

/// Records `aloud play` to `run.aloud`, and returns what it played.
fn record(desk: &Desk) -> Take {
    succeeds(desk.aloud("play tone.wav --out played.wav").env("ALOUD_RECORD", "run.aloud"));
    Take::load(desk.path("played.wav")).unwrap()
}

fn replay(desk: &Desk, arguments: &str) -> Take {
    succeeds(&mut desk.aloud(&format!("replay {arguments} --out again.wav")));
    Take::load(desk.path("again.wav")).unwrap()
}

#[test]
fn a_live_run_replays_to_the_file_that_was_captured() {
    let desk = Desk::new();
    let variables = [("ALOUD_RECORD", "run.aloud"), ("ALOUD_CAPTURE_FILE", "live.wav")];
    succeeds(desk.aloud("play tone.wav").envs(variables));
    let live = Take::load(desk.path("live.wav")).unwrap();
    assert!(!live.is_silent() && replay(&desk, "run.aloud").samples() == live.samples());
}

#[test]
fn a_replay_for_headphones_is_what_playing_for_them_gives() {
    let desk = Desk::new();
    let played = record(&desk);
    let (replayed, wanted) = (replay(&desk, "run.aloud --hrtf"), desk.render("tone.wav --hrtf"));
    assert_ne!(replayed.samples(), played.samples());
    assert!(replayed.slice(..48_000).samples() == wanted.slice(..48_000).samples());
}

#[test]
fn a_replay_without_a_file_to_write_is_played() {
    let desk = Desk::new();
    let played = record(&desk);
    succeeds(desk.aloud("replay run.aloud").env("ALOUD_CAPTURE_FILE", "heard.wav"));
    let heard = Take::load(desk.path("heard.wav")).unwrap();
    let energy = |take: &Take| take.level().powi(2) * take.frames() as f32;
    crate::desk::assert_near(energy(&heard), energy(&played));
}

#[test]
fn each_format_gets_a_file() {
    let (desk, formats) = (Desk::new(), [Format::stereo(48_000), Format::mono(8_000)]);
    let (device, mut capture) = Device::offline(formats[0]);
    device.record(desk.path("run.aloud")).unwrap();
    capture.render(100);
    let (backend, mut capture) = CaptureBackend::stepped(formats[1]);
    device.set_backend(backend).unwrap();
    capture.render(200);
    drop(device);
    let takes = [replay(&desk, "run.aloud"), Take::load(desk.path("again-2.wav")).unwrap()];
    assert_eq!(takes.map(|it| (it.format(), it.frames())), [(formats[0], 100), (formats[1], 200)]);
}

#[test]
fn a_cut_file_is_replayed_with_a_note_and_a_damaged_one_changes_no_file() {
    let desk = Desk::new();
    let (played, mut bytes) = (record(&desk), desk.read("run.aloud"));
    desk.write("cut.aloud", &bytes[..bytes.len() - 5]);
    let output = desk.aloud("replay cut.aloud --out cut.wav").output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("cut short")
    );
    assert!(Take::load(desk.path("cut.wav")).unwrap().samples().starts_with(played.samples()));

    *bytes.last_mut().unwrap() ^= 1;
    desk.write("bad.aloud", bytes);
    let before = desk.read("played.wav");
    desk.refuses("replay bad.aloud --out played.wav", &["bad.aloud", "damaged at byte"]);
    desk.refuses("inspect played.wav", &["played.wav", "not an aloud recording"]);
    desk.refuses("replay run.aloud --out run.aloud", &["also an input"]);
    desk.refuses("inspect run.aloud --plot run.aloud", &["also an input"]);
    assert_eq!(desk.read("played.wav"), before);
}

#[test]
fn an_inspection_lists_what_played_and_draws_it() {
    let desk = Desk::new();
    record(&desk);
    let said = succeeds(&mut desk.aloud("inspect run.aloud --plot run.svg"));
    let play = said.lines().find(|line| line.contains("mono at 48000 Hz")).unwrap();
    assert_eq!(play.split_whitespace().take(3).collect::<Vec<_>>(), ["0.000", "1.000", "1"]);
    assert!(String::from_utf8(desk.read("run.svg")).unwrap().contains(">source 1<"));
}

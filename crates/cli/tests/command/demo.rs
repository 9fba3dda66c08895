//! `aloud demo` and `aloud devices`.

use aloud::{Channel, Take};

use crate::test_dir::{TestDir, succeeds};

#[test]
fn the_demo_does_what_it_narrates_and_neither_clips_nor_clicks() {
    let dir = TestDir::new();
    let story = succeeds(&mut dir.aloud("demo --out demo.wav"));
    let take = Take::load(dir.path("demo.wav")).unwrap();
    let act = |word: &str, from: f32, to: f32| {
        let line = story.lines().find(|line| line.contains(word)).unwrap();
        let start: f32 = line.split_whitespace().next().unwrap().parse().unwrap();
        let frame = |time: f32| ((start + time) * 48_000.0) as usize;
        take.slice(frame(from)..frame(to))
    };
    let rate = |take: Take| {
        let mono: Vec<_> = take.samples().chunks(2).map(|frame| frame[0] + frame[1]).collect();
        let slopes: f32 = mono.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
        (slopes / mono.iter().map(|sample| sample * sample).sum::<f32>()).sqrt()
    };

    assert!(act("Movement", 0.0, 0.5).balance() < -0.8);
    assert!(act("Movement", 3.0, 3.5).balance() > 0.8);
    assert!(rate(act("Doppler", 0.5, 1.0)) > 1.08 * rate(act("Doppler", 2.8, 3.3)));
    assert!(act("Table", 2.05, 2.45).level() > 5.0 * act("Table", 1.55, 1.95).level());
    assert!(act("HRTF", 0.8, 1.2).balance() > 0.1 && act("HRTF", 2.8, 3.2).balance() < -0.1);
    assert!(!act("Reverb", 4.5, 5.0).is_silent());
    assert!(take.peak(Channel::Left).max(take.peak(Channel::Right)) < 0.9);
    assert_eq!(take.clicks(), []);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_sound_device_each_command_says_so() {
    let dir = TestDir::new();
    assert!(succeeds(&mut dir.aloud("devices")).starts_with("No sound devices"));
    dir.refuses("play tone.wav", &["no sound output", "--out"]);
    let story = succeeds(&mut dir.aloud("demo"));
    let (_, path) = story.trim_end().rsplit_once(" s to ").unwrap();
    assert!(Take::load(path).unwrap().duration().as_secs() >= 5);
}

#[test]
fn a_stand_in_is_the_only_output_and_input() {
    let list = succeeds(TestDir::new().aloud("devices").env("ALOUD_BACKEND", "null"));
    assert!(list.starts_with("Outputs:\n* No output\nInputs:\n* No input\n"), "{list}");
}

#[test]
fn an_unknown_backend_is_an_error_and_not_a_missing_device() {
    let output = TestDir::new().aloud("demo").env("ALOUD_BACKEND", "alsa").output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("cpal, null or capture"));
}

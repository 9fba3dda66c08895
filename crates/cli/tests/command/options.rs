//! What each option of `aloud play` does to the sound.

use aloud::{Channel, Format, Take};
use aloud_test_tools::{KEMAR, need};

use crate::test_dir::{HERTZ, TestDir, assert_near, tone};

#[test]
fn at_places_the_sound_and_takes_negative_numbers() {
    let dir = TestDir::new();
    assert!(dir.render("tone.wav --at -1,0,0").balance() < -0.9);
    assert!(dir.render("--at=1,0,0 tone.wav").balance() > 0.9);
    assert_near(dir.gain("--at 0,0,-4"), 0.25);
    assert_near(dir.gain("--at 0,0,-4 --reference 2"), 0.5);
    assert_near(dir.gain("--at 0,0,-40 --max 5"), 0.2);
}

#[test]
fn stereo_is_mixed_to_mono_only_when_it_is_placed() {
    let dir = TestDir::new();
    let left = tone(1).samples().iter().flat_map(|&sample| [sample, 0.0]).collect();
    let left = Take::new(Format::stereo(48_000), left);
    left.save(dir.path("left.wav")).unwrap();
    let plain = dir.render("left.wav");
    assert!(plain.samples().iter().zip(left.samples()).all(|(a, b)| (a - b).abs() < 1e-6));
    assert!(dir.render("left.wav --at 1,0,0").balance() > 0.9);
}

#[test]
fn a_gain_above_one_is_louder() {
    assert_near(TestDir::new().gain("--gain 2"), 2.0);
}

#[test]
fn pitch_changes_the_note_and_the_length() {
    let dir = TestDir::new();
    for (pitch, frames) in [(2.0, 24_000), (0.75, 64_000)] {
        let take = dir.render(&format!("tone.wav --pitch {pitch}"));
        assert_eq!(take.frames(), frames);
        assert_near(take.pitch().unwrap(), HERTZ * pitch);
        assert!(take.slice(frames - 100..).level() > 0.05);
    }
}

#[test]
fn an_orbit_goes_right_and_then_left_without_a_click() {
    let dir = TestDir::new();
    tone(4).save(dir.path("long.wav")).unwrap();
    let take = dir.render("long.wav --orbit");
    assert!(take.slice(43_000..53_000).balance() > 0.9);
    assert!(take.slice(139_000..149_000).balance() < -0.9);
    assert_eq!(take.clicks(), []);
}

#[test]
fn hrtf_leaves_the_file_after_it_alone_and_reaches_the_far_ear() {
    let take = TestDir::new().render("--at 1,0,0 --hrtf tone.wav");
    let (far, near) = (take.rms(Channel::Left), take.rms(Channel::Right));
    assert!(far > 0.2 * near && far < 0.9 * near, "{far} and {near}");
    assert!((48_000..48_500).contains(&take.frames()));
}

#[test]
fn hrtf_takes_a_sofa_file() {
    need!(Kemar);
    let dir = TestDir::new();
    let loaded = dir.render(&format!("tone.wav --at 1,0,0 --hrtf={KEMAR}"));
    assert!(loaded.samples() == dir.render("tone.wav --at 1,0,0 --hrtf").samples());
}

#[test]
fn a_reverb_rings_until_its_tail_has_died() {
    let dir = TestDir::new();
    let (hall, closet) =
        (dir.render("tone.wav --reverb Hall"), dir.render("tone.wav --reverb closet"));
    assert!(hall.frames() > closet.frames() + 48_000 && closet.frames() > 50_000);
    assert!(hall.slice(50_000..60_000).level() > 1e-3);
    let end = hall.slice(hall.frames() - 2_400..);
    assert!(end.level() < 1e-4 && !end.is_silent());
}

#[test]
fn a_bad_argument_gets_one_line_with_its_value() {
    let dir = TestDir::new();
    for (arguments, words) in [
        ("--pitch 0", ["--pitch", "'0'"]),
        ("--pitch 1e-9", ["--pitch", "1e-9"]),
        ("--gain -1", ["--gain", "-1"]),
        ("--gain nan", ["--gain", "nan"]),
        ("--at 1,0", ["--at", "1,0"]),
        ("--at 0,5,0,1", ["--at", "0,5,0,1"]),
        ("--orbit --at 0,1,0", ["--orbit", "radius"]),
        ("--reference 9 --max 3", ["--max is 3", "9"]),
        ("--reverb attic", ["attic", "cathedral"]),
        ("--hrtf=alsa.conf", ["alsa.conf", "HRTF"]),
        ("--table a --table-lump b", ["--table ", "--table-lump"]),
        ("--gian 2", ["--gian", "--gain"]),
    ] {
        dir.refuses(&format!("play tone.wav {arguments} --out out.wav"), &words);
    }
    assert!(!dir.path("out.wav").exists());
}

//! Listens to each part of the example of a game's audio.

#[path = "../../../crates/api/examples/game.rs"]
#[expect(dead_code, reason = "its main function needs a device")]
mod example;

use aloud::replay::{Inspection, Replay};
use aloud_tests::*;
use example::Audio;

/// The frames in a bar of the example's clock.
const BAR: usize = 96_000;
const THEME: f32 = 2_000.0;

/// The example's audio on one speaker, with a steady tone for its theme.
fn game() -> (Rig, Audio) {
    let rig = Rig::mono();
    let audio = Audio::new(&rig.device, &rig.note(THEME)).unwrap();
    (rig, audio)
}

/// A tone that lasts for a second.
fn long_note(rig: &Rig, hz: f32) -> aloud::Buffer {
    rig.buffer(&tone(hz, RATE as usize))
}

/// As `assert_samples`, but for the zero crossings that a buffer rounds to 0.
#[track_caller]
fn assert_plays(take: &aloud::Take, want: &[f32]) {
    let want: Vec<_> = want.iter().map(|&it| if it.abs() < 1e-15 { 0.0 } else { it }).collect();
    assert_samples(take, &want);
}

#[test]
fn it_is_under_150_lines() {
    assert!(include_str!("../../../crates/api/examples/game.rs").lines().count() < 150);
}

#[test]
fn each_slider_turns_down_its_own_sounds() {
    let levels = |slider: Option<usize>| {
        let (mut rig, audio) = game();
        slider.inspect(|&index| audio.sliders[index].set_gain(0.5).unwrap());
        audio.footstep([0.0; 3]).and(audio.say(&long_note(&rig, 5_000.0), false)).unwrap();
        rig.render(2_400);
        let take = rig.render(WINDOW / 2);
        let step = (80..130).map(|hz| amplitude(take.samples(), hz as f32)).fold(0.0, f32::max);
        rig.render(WINDOW);
        let [music, dialogue] = rig.gains([THEME, 5_000.0]);
        [music, step, dialogue]
    };
    let full = levels(None);
    let wanted = [[0.5, 0.5, 0.5], [0.5, 1.0, 1.0], [1.0, 0.5, 1.0], [1.0, 1.0, 0.5]];
    for (slider, wanted) in wanted.into_iter().enumerate() {
        let got = levels(Some(slider));
        let is_near = |it: usize| (got[it] / full[it] - wanted[it]).abs() < 0.03;
        assert!((0..3).all(is_near), "slider {slider} turns {full:?} into {got:?}");
    }
}

#[test]
fn a_pause_holds_dropped_sounds_and_spares_the_menu() {
    let (mut rig, audio) = game();
    audio.say(&rig.buffer(&tone(700.0, 3 * WINDOW)), false).unwrap();
    rig.render(WINDOW);
    audio.set_paused(true).and(audio.click(&long_note(&rig, 300.0))).unwrap();
    assert_all_near(rig.gains([THEME, 700.0, 300.0]), [0.0, 0.0, 1.0]);
    rig.render(RATE as usize);
    audio.set_paused(false).unwrap();
    assert_all_near(rig.gains([THEME, 700.0, 300.0]), [0.25, 1.0, 0.0]);
}

#[test]
fn under_water_the_game_is_muffled_and_the_menu_is_not() {
    let (mut rig, audio) = game();
    audio.set_under_water(true).and(audio.click(&long_note(&rig, 3_000.0))).unwrap();
    assert!(!rig.render(3 * WINDOW).has_clicks());
    let [theme, menu] = rig.gains([THEME, 3_000.0]);
    assert!((0.03..0.05).contains(&theme), "two octaves and a third above the cutoff: {theme}");
    assert_near(menu, 1.0);
    audio.set_under_water(false).unwrap();
    rig.render(3 * WINDOW);
    assert_all_near(rig.gains([THEME]), [1.0]);
}

#[test]
fn slow_motion_lowers_the_game_and_keeps_the_stinger_on_the_music_s_bar() {
    let mut rig = Rig::mono();
    // A tone that ends with its first bar.
    let theme = rig.buffer(&[tone(THEME, BAR), vec![0.0; BAR]].concat());
    let mut audio = Audio::new(&rig.device, &theme).unwrap();
    audio.set_speed(0.5).unwrap();
    rig.render(3 * WINDOW);
    assert_near(rig.listen().pitch().unwrap(), THEME / 2.0);
    audio.change_music(&rig.buffer(&[0.0; 100]), &rig.buffer(&[0.9; 100])).unwrap();
    let take = rig.render(2 * BAR);
    let stinger = take.samples().iter().position(|&it| it > 0.5).unwrap();
    assert!(stinger > BAR && take.slice(stinger - 50..stinger - 2).level() > 0.15);
    assert!(take.slice(stinger + 210..).is_silent());
}

#[test]
fn the_intro_plays_once_and_the_loop_repeats_with_no_gap() {
    let mut rig = Rig::mono();
    let theme = rig.buffer(&[300.0, 400.0, 500.0].map(|hz| tone(hz, WINDOW)).concat());
    theme.set_loop_points(WINDOW as u32..3 * WINDOW as u32).unwrap();
    let _audio = Audio::new(&rig.device, &theme).unwrap();
    let wanted = [300.0, 400.0, 500.0, 400.0, 500.0, 400.0].map(|hz| tone(hz, WINDOW));
    assert_plays(&rig.render(6 * WINDOW), &wanted.concat());
}

#[test]
fn the_stinger_and_an_equal_power_cross_fade_begin_on_the_frame_of_the_bar() {
    let (mut rig, mut audio) = game();
    rig.render(1_234);
    audio.change_music(&rig.note(500.0), &rig.buffer(&[0.5])).unwrap();
    assert_plays(&rig.render(BAR - 1_234), &tone(THEME, WINDOW).repeat(BAR / WINDOW)[1_234..]);
    assert_near(rig.render(WINDOW).samples()[0], 0.5);
    for window in 1..10 {
        let take = rig.render(WINDOW);
        let (rising, falling) = ((window as f32 + 0.5) * 9.0).to_radians().sin_cos();
        assert_all_near(
            [500.0, THEME].map(|hz| amplitude(take.samples(), hz) / 0.25),
            [rising, falling],
        );
    }
    assert_all_near(rig.gains([500.0, THEME]), [1.0, 0.0]);
}

#[test]
fn the_music_ducks_under_dialogue_and_the_meter_follows_the_voice() {
    let (mut rig, audio) = game();
    assert_all_near(rig.gains([THEME]), [1.0]);
    assert_eq!(audio.meter.rms(), 0.0);
    audio.say(&rig.buffer(&tone(1_500.0, 3 * WINDOW)), false).unwrap();
    rig.render(WINDOW);
    assert_all_near(rig.gains([THEME, 1_500.0]), [0.25, 1.0]);
    assert_all_near([audio.meter.peak(), audio.meter.rms()], [0.25, 0.25 / 2f32.sqrt()]);
    rig.render(7 * WINDOW);
    assert_all_near(rig.gains([THEME]), [1.0]);
    assert_eq!(audio.meter.peak(), 0.0);
}

#[test]
fn only_the_last_three_footsteps_sound() {
    let hear = |first_at: f32| {
        let (mut rig, audio) = game();
        audio.sliders[1].set_gain(0.0).unwrap();
        // The first step is the only one that may be near enough to be heard.
        let take =
            |x| audio.footstep([x, 0.0, 0.0]).map(|()| rig.render(600).slice(300..)).unwrap();
        [first_at, 1e9, 1e9, 1e9].map(take).map(|take| !take.is_silent())
    };
    assert_eq!(hear(1.0), [true, true, true, false]);
    assert_eq!(hear(1e9), [false; 4]);
}

#[test]
fn a_voice_on_the_radio_is_thin_and_distorted() {
    let hear = |hz: f32, on_radio| {
        let (mut rig, audio) = game();
        audio.sliders[1].set_gain(0.0).and(audio.say(&long_note(&rig, hz), on_radio)).unwrap();
        rig.render(WINDOW);
        rig.gains([hz, 3.0 * hz])
    };
    assert_all_near(hear(700.0, false), [1.0, 0.0]);
    let ([middle, overtone], [bass, _]) = (hear(700.0, true), hear(100.0, true));
    assert!(middle > 0.3 && overtone > 0.05 * middle, "{middle} and {overtone}");
    assert!(bass < 0.1 * middle, "{bass}");
}

#[test]
fn the_recording_of_its_scene_replays_bit_for_bit() {
    let folder = tempfile::tempdir().unwrap();
    let (path, Rig { device, mut capture, .. }) =
        (folder.path().join("game.aloud"), Rig::default());
    let (mut played, history) = (capture.render(0), device.keep_history(time_of(3 * BAR)).unwrap());
    device.record(&path).unwrap();
    example::scene(&device, |tick| played.append(&capture.render_for(tick))).unwrap();
    device.stop_recording().unwrap();
    assert!(played.level() > 0.01);
    assert_samples(&Replay::open(&path).unwrap().segments().unwrap()[0], played.samples());
    let plays = Inspection::of(&path).unwrap().to_string();
    assert!(plays.contains("stinger") && plays.contains("game/dialogue/radio"), "{plays}");

    history.save(&path).unwrap();
    let end = &Replay::open(&path).unwrap().segments().unwrap()[0];
    assert!(end.frames() >= 3 * BAR);
    assert_samples(end, played.slice(played.frames() - end.frames()..).samples());
}

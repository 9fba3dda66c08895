//! Fades of gain and pitch, and stopping after a fade.

use aloud::{Source, SourceState::*, Take};
use aloud_tests::*;

/// A source whose every sample is its gain.
fn steady(rig: &Rig) -> Source {
    rig.context.source().buffer(&rig.buffer(&[1.0; 100])).looping(true).build().unwrap()
}

#[track_caller]
fn assert_line(take: &Take, from: f32, to: f32) {
    for (frame, &got) in take.samples().iter().enumerate() {
        let want = from + (to - from) * frame as f32 / take.frames() as f32;
        assert!((got - want).abs() < 1e-5, "frame {frame} is {got}, not {want}");
    }
}

#[test]
fn a_fade_of_gain_is_a_straight_line_that_arrives_on_its_frame() {
    for frames in [1, 63, 129, 1_000, 4_801] {
        let mut rig = Rig::mono();
        let source = steady(&rig);
        source.play().unwrap();
        rig.render(77);
        source.fade_gain(0.25, time_of(frames)).unwrap();
        assert_eq!(source.gain(), 0.25);
        assert_line(&rig.render(frames), 1.0, 0.25);
        assert_samples(&rig.render(300), &[0.25; 300]);
    }
}

#[test]
fn a_fade_starts_with_the_sound_and_holds_during_a_pause() {
    let mut rig = Rig::mono();
    let source = steady(&rig);
    source.fade_gain(0.0, time_of(4_000)).unwrap();
    rig.render(500);
    source.play().unwrap();
    assert_line(&rig.render(1_000), 1.0, 0.75);
    source.pause().unwrap();
    rig.listen();
    source.play().unwrap();
    assert_line(&rig.render(3_000).slice(1_000..), 0.5, 0.0);
}

#[test]
fn a_new_fade_goes_on_from_where_the_last_had_got_and_a_setter_ends_it() {
    let mut rig = Rig::mono();
    let source = steady(&rig);
    source.play().unwrap();
    source.fade_gain(0.0, time_of(2_000)).unwrap();
    rig.render(1_000);
    source.fade_gain(1.0, time_of(4_000)).unwrap();
    assert_line(&rig.render(2_000), 0.5, 0.75);
    source.set_gain(0.25).unwrap();
    assert_samples(&rig.listen(), &[0.25; WINDOW]);
}

#[test]
fn a_fade_in_rises_from_silence_to_the_gain() {
    let mut rig = Rig::mono();
    let source = rig.context.source().buffer(&rig.buffer(&[1.0; WINDOW]));
    source.gain(0.5).fade_in(time_of(1_000)).play().unwrap();
    assert_line(&rig.render(1_000), 0.0, 0.5);
}

#[test]
fn a_fade_out_stops_on_its_last_frame_and_keeps_the_gain_for_the_next_play() {
    let mut rig = Rig::mono();
    let source = steady(&rig);
    source.play().unwrap();
    rig.render(10);
    source.fade_out(time_of(1_001)).unwrap();
    let mut take = rig.render(1_000);
    assert_eq!(source.state(), Playing);
    take.append(&rig.render(1));
    assert_line(&take, 1.0, 0.0);
    assert_eq!(source.state(), Stopped);
    assert_samples(&rig.render(500), &[0.0; 500]);
    source.play().unwrap();
    assert_samples(&rig.render(2_000), &[1.0; 2_000]);
    source.pause().unwrap();
    source.fade_out(time_of(1_000)).unwrap();
    assert_eq!(source.state(), Stopped);
}

#[test]
fn a_fade_of_pitch_uses_the_frames_of_a_straight_line() {
    let mut rig = Rig::mono();
    let source = rig.context.source().buffer(&rig.buffer(&tone(500.0, 40_000))).play().unwrap();
    source.fade_pitch(2.0, time_of(10_000)).unwrap();
    assert_eq!(rig.render(10_000).clicks(), []);
    assert!(source.offset_frames().abs_diff(15_000) <= 1, "{}", source.offset_frames());
    assert_near(rig.render(WINDOW).pitch().unwrap(), 1_000.0);
}

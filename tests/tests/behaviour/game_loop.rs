//! What a game's loop leans on: tags, dropped handles, batch guards, quaternions and units.

use aloud::{Decibels, ErrorKind, Event, OnDrop, Semitones, SourceState};
use aloud_tests::*;

fn stopped_tags(events: impl Iterator<Item = Event>) -> Vec<u64> {
    let tag = |event| match event {
        Event::SourceState { tag, state: SourceState::Stopped, .. } => Some(tag),
        _ => None,
    };
    events.filter_map(tag).collect()
}

#[test]
fn a_tag_outlives_its_handle_and_does_not_pass_to_the_next_source() {
    let mut rig = Rig::mono();
    let (events, note) = (rig.device.events(), rig.note(500.0));
    assert_eq!(rig.context.source().buffer(&note).tag(u64::MAX).play().unwrap().tag(), u64::MAX);
    rig.listen();
    rig.context.source().buffer(&note).play().unwrap();
    rig.listen();
    assert_eq!(stopped_tags(events), [u64::MAX, 0]);
}

#[test]
fn processed_buffers_are_announced_with_the_tag() {
    let mut rig = Rig::mono();
    let (mut events, (source, _notes)) = (rig.device.events(), rig.queue_of(&[300.0, 500.0]));
    source.set_tag(7).and(source.play()).unwrap();
    rig.listen();
    assert!(events.any(|it| matches!(it, Event::BuffersProcessed { tag: 7, count: 1, .. })));
}

#[test]
fn a_dropped_source_does_as_it_was_told_and_is_freed_when_it_ends() {
    let fade = OnDrop::FadeOut(time_of(3 * WINDOW));
    for (on_drop, looping, heard, stops) in [
        (OnDrop::PlayOut, false, [true, false], 1),
        (OnDrop::PlayOut, true, [false, false], 0),
        (OnDrop::Stop, false, [false, false], 1),
        (fade, true, [true, false], 1),
        (OnDrop::KeepPlaying, false, [true, false], 1),
        (OnDrop::KeepPlaying, true, [true, true], 0),
    ] {
        let mut rig = Rig::mono();
        rig.device.set_max_sources(1).unwrap();
        let (events, note) = (rig.device.events(), rig.note(500.0));
        let source = rig.context.source().buffer(&note).looping(looping).on_drop(on_drop).play();
        rig.render(SETTLE);
        drop(source);
        let soon = !rig.listen().is_silent();
        rig.render(2 * WINDOW);
        assert_eq!([soon, !rig.listen().is_silent()], heard, "{on_drop:?}");
        assert_eq!(stopped_tags(events).len(), stops, "{on_drop:?}");
        assert_eq!(rig.context.source().build().is_err(), heard[1], "{on_drop:?}");
    }
}

#[test]
fn a_paused_source_is_freed_whatever_it_was_told() {
    let rig = Rig::mono();
    rig.device.set_max_sources(1).unwrap();
    for on_drop in [OnDrop::KeepPlaying, OnDrop::FadeOut(time_of(WINDOW))] {
        let source = rig.drone(500.0);
        source.set_on_drop(on_drop);
        source.pause().unwrap();
    }
    assert!(rig.context.source().build().is_ok());
}

#[test]
fn changes_wait_for_the_last_batch_guard_on_whatever_thread_it_ends() {
    let mut rig = Rig::mono();
    let (first, second) = (rig.context.begin_batch(), rig.context.begin_batch());
    let _drone = rig.drone(500.0);
    drop(first);
    assert!(rig.listen().is_silent());
    std::thread::spawn(move || drop(second)).join().unwrap();
    assert_near(rig.gain(), 1.0);
}

#[test]
fn a_quaternion_of_any_length_turns_the_listener() {
    let mut rig = Rig::default();
    let (_ahead, listener) = (rig.drone(500.0), rig.context.listener());
    listener.set_rotation([0.0, 3.0, 0.0, 3.0]).unwrap();
    assert!(rig.listen().balance() > 0.5, "after a turn to the left it is on the right");
    // A third of a turn about the diagonal takes x to y, y to z and z to x.
    listener.set_rotation([0.5; 4]).unwrap();
    assert_refused(listener.set_rotation([0.0; 4]), ErrorKind::InvalidValue, "above 0");
    assert_refused(listener.set_rotation([f32::NAN; 4]), ErrorKind::InvalidValue, "finite");
    assert_eq!(listener.orientation(), ([-1.0, 0.0, 0.0], [0.0, 0.0, 1.0]));
}

#[test]
fn decibels_and_semitones_convert_both_ways() {
    assert_eq!([0.0, -20.0, f32::NEG_INFINITY].map(|it| Decibels(it).gain()), [1.0, 0.1, 0.0]);
    assert_eq!([10.0, 0.0].map(|it| Decibels::from_gain(it).0), [20.0, f32::NEG_INFINITY]);
    assert_eq!([0.0, 12.0, -24.0].map(|it| Semitones(it).pitch()), [1.0, 2.0, 0.25]);
    assert_eq!(Semitones::from_pitch(0.5), Semitones(-12.0));
}

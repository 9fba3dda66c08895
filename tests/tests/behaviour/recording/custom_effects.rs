//! A program's own effects replay without the program.

use std::{fs, time::Duration};

use aloud::{
    Format, Hrtf, Layout,
    replay::{Inspection, Replay},
};
use aloud_tests::{RATE, Rig, crackle, each_sample, time_of};

use super::{assert_same_bits, recorded_rig, replay, scratch};

#[test]
fn faults_replay_as_they_were_heard_and_silence_takes_no_room() {
    let ((mut rig, file), mut count) = (recorded_rig(), 0);
    let faulty = each_sample(Duration::ZERO, move |_, sample| {
        count += 1;
        assert!(count < 5_000);
        if count % 100 == 0 { f32::NAN } else { 0.5 * sample }
    });
    let game = rig.device.master().child("game").unwrap();
    let shot = rig.context.source().buffer(&rig.note(500.0)).bus(&game);
    let _shot = shot.effects(&[faulty.with_dry(0.2), crackle()]).play().unwrap();
    let played = [rig.render(2 * RATE as usize)];
    rig.device.stop_recording().unwrap();
    assert_same_bits(&replay(&file.0), &played, "with faults");
    // The sound takes 19 kB, and each effect's output for it about 45.
    assert!(fs::metadata(&file.0).unwrap().len() < 120_000);
    let inspection = Inspection::of(&file.0).unwrap();
    assert_eq!(inspection.plays()[0].bus.as_deref(), Some("game"));
}

#[test]
fn on_headphones_the_effect_is_left_out() {
    let (mut rig, file) = (Rig::with_format(Format::new(Layout::Surround51, RATE)), scratch());
    rig.device.record(&file.0).unwrap();
    let source = rig.drone(2_000.0);
    source.set_position([1.0, 0.0, 0.0]).unwrap();
    source.set_effects(&[each_sample(Duration::ZERO, |_, _| 0.0)]).unwrap();
    assert!(rig.render(3_000).is_silent());
    rig.device.stop_recording().unwrap();
    let takes = Replay::open_with_hrtf(&file.0, Hrtf::built_in()).unwrap().segments().unwrap();
    assert!(takes[0].level() > 0.05 && takes[0].balance() > 0.2);
}

#[test]
fn a_history_has_their_sound_and_is_no_larger_for_them() {
    let [one, eight] = [1, 8].map(|count| {
        let (mut rig, mut bytes) = (Rig::default(), Vec::new());
        let history = rig.device.keep_history(time_of(4_000)).unwrap();
        let _source = rig.drone(500.0);
        rig.device.master().set_effects(&vec![crackle(); count]).unwrap();
        let played = rig.render(20_000);
        history.save_to(&mut bytes).unwrap();
        let piece = Replay::from_bytes(&bytes[..]).unwrap().segments().unwrap();
        assert!((4_000..8_000).contains(&piece[0].frames()));
        assert_same_bits(&piece, &[played.slice(20_000 - piece[0].frames()..)], "a history");
        bytes.len()
    });
    assert!(eight < one + 1_000, "{eight} bytes against {one}");
}

#[test]
fn effects_that_move_between_buses_at_the_limit_replay() {
    let (mut rig, file) = recorded_rig();
    let (_source, chain) = (rig.drone(500.0), vec![crackle(); 200]);
    let buses = ["first", "second"].map(|name| rig.device.master().child(name).unwrap());
    buses[1].set_effects(&chain).unwrap();
    let mut played = rig.render(10);
    buses[1].set_effects(&[]).and(buses[0].set_effects(&chain)).unwrap();
    played.append(&rig.render(10));
    rig.device.stop_recording().unwrap();
    assert_same_bits(&replay(&file.0), &[played], "at the limit");
}

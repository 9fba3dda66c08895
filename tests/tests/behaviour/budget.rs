//! The voice budget.

use aloud::{Source, SourceState};
use aloud_tests::*;

const PITCHES: [f32; 3] = [500.0, 700.0, 900.0];

fn choir(budget: usize, gains: [f32; 3]) -> (Rig, [Source; 3]) {
    let rig = Rig::mono();
    rig.device.set_voice_budget(Some(budget));
    let sources = PITCHES.map(|hz| rig.drone(hz));
    sources.iter().zip(gains).for_each(|(source, gain)| source.set_gain(gain).unwrap());
    (rig, sources)
}

#[test]
fn the_budget_goes_by_priority_and_then_by_loudness() {
    let (mut rig, sources) = choir(2, [0.1, 1.0, 0.4]);
    assert_all_near(rig.gains(PITCHES), [0.0, 1.0, 0.4]);
    let stats = rig.device.stats();
    assert_eq!((stats.playing_voices, stats.mixed_voices), (3, 2));
    sources[0].set_priority(1).unwrap();
    assert_all_near(rig.gains(PITCHES), [0.1, 1.0, 0.0]);
    sources[1].set_position([0.0, 0.0, -10.0]).unwrap();
    assert_all_near(rig.gains(PITCHES), [0.1, 0.0, 0.4]);
    sources[0].set_gain(0.0).unwrap();
    assert_all_near(rig.gains(PITCHES), [0.0, 0.1, 0.4]);
    sources[0].set_gain(1.0).unwrap();
    rig.device.set_voice_budget(None);
    assert_all_near(rig.gains(PITCHES), [1.0, 0.1, 0.4]);
}

#[test]
fn a_voice_beyond_the_budget_keeps_its_place_and_fades_in_when_another_ends() {
    let (mut rig, samples) = (Rig::mono(), staircase(10_000));
    rig.device.set_voice_budget(Some(1));
    let play = |samples: &[f32], priority| {
        rig.context.source().buffer(&rig.buffer(samples)).priority(priority).play().unwrap()
    };
    let (_rival, _waiting, unheard) = (play(&[0.0; 3_000], 2), play(&samples, 1), play(&[1.0], 0));
    assert!(rig.render(3_000).is_silent());
    assert_eq!(unheard.state(), SourceState::Stopped);
    let back = rig.render(SETTLE);
    assert!(back.samples().windows(2).all(|pair| (pair[1] - pair[0]).abs() < 1e-4));
    assert_samples(&rig.render(100), &samples[3_000 + SETTLE..][..100]);
}

#[test]
fn voices_that_are_about_as_loud_do_not_take_turns() {
    let (mut rig, sources) = choir(1, [0.5, 0.49, 0.0]);
    for step in 0..6 {
        sources[1].set_gain([0.45, 0.55][step % 2]).unwrap();
        assert_all_near(rig.gains(PITCHES), [0.5, 0.0, 0.0]);
    }
}

#[test]
fn a_voice_that_fades_away_gives_up_its_seat() {
    let (mut rig, sources) = choir(1, [1.0, 0.3, 0.0]);
    rig.render(100);
    sources[0].fade_gain(0.05, time_of(WINDOW)).unwrap();
    rig.render(WINDOW);
    assert_all_near(rig.gains(PITCHES), [0.0, 0.3, 0.0]);
}

#[test]
fn an_unmixed_voice_goes_round_its_loop_in_step_with_a_mixed_one() {
    for loop_points in [0..3_000, 700..2_100, 40..47] {
        let mut twins = [1.0, 0.0].map(|gain| {
            let rig = Rig::mono();
            let buffer = rig.buffer(&staircase(3_000));
            buffer.set_loop_points(loop_points.clone()).unwrap();
            let source = rig.context.source().buffer(&buffer).looping(true).pitch(1.37).gain(gain);
            (source.play().unwrap(), rig)
        });
        for step in 0..40 {
            let [mixed, unmixed] = twins.each_mut().map(|(source, rig)| {
                rig.render(100 + 23 * step);
                source.offset()
            });
            assert_eq!(unmixed, mixed);
        }
        let [mixed, unmixed] = twins.map(|(source, mut rig)| {
            source.set_gain(1.0).unwrap();
            rig.render(SETTLE);
            rig.render(3_000)
        });
        assert_samples(&unmixed, mixed.samples());
    }
}

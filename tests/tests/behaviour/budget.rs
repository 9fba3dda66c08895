//! The voice budget.

use std::time::Duration;

use aloud::{
    AttenuationTable, DistanceModel, Filter, Format, Source, SourceState, Take,
    backend::CaptureBackend, effect::EaxReverb,
};
use aloud_tests::*;

use super::random_scenes::GeneralPathOnly;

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

/// A listener walks, turns and jumps through 300 sources of every kind, on a budget of 12.
fn walk_through_a_crowd(model: DistanceModel, places_every_voice: bool) -> Take {
    let format = Format::stereo(48_000);
    let mut rig = Rig::with_format(format);
    if places_every_voice {
        let backend;
        (backend, rig.capture) = CaptureBackend::stepped(format);
        rig.device.set_backend(GeneralPathOnly(backend)).unwrap();
    }
    rig.device.set_voice_budget(Some(12));
    rig.context.set_distance_model(model).unwrap();
    let sound = rig.buffer(&tone(430.0, 9_000));
    let room = rig.context.create_effect_slot(EaxReverb::GENERIC).unwrap();
    let bus = rig.device.master().child("crowd").unwrap();
    let tables = [[1.0, 0.5, 0.01], [0.0, 1.0, 0.0]].map(|it| AttenuationTable::new(&it).unwrap());
    let scatter = |seed: usize| (seed * 7_919 % 1_009) as f32 / 5.0 - 100.0;
    let play = |index: usize| {
        let source = rig.context.source().buffer(&sound).looping(!index.is_multiple_of(9));
        let source = source.position([scatter(index), 0.0, scatter(index * index + 3)]);
        let source = source.pitch(0.5 + index as f32 / 300.0).max_distance(70.0).play().unwrap();
        match index % 23 {
            0 | 1 => source.set_attenuation_table(Some(&tables[index % 23])),
            2 => source.set_direction([1.0, 0.0, 0.0]).and(source.set_cone_inner_angle(30.0)),
            3 => source.set_relative(true),
            4 if index < 100 => source.set_priority(1),
            5..=8 => source.set_send(0, &room, Filter::NONE),
            9..=12 => source.set_bus(&bus),
            _ => Ok(()),
        }
        .unwrap();
        source
    };
    let sources: Vec<Source> = (0..300).map(play).collect();
    let (listener, mut take) = (rig.context.listener(), rig.render(0));
    for step in 0..150 {
        let (along, source) = (step as f32, &sources[step * 37 % 300]);
        let jump = scatter(step / 50) / 2.0;
        if step % 10 < 7 {
            listener.set_position([jump + 0.8 * (along % 50.0), 0.0, 0.1 * along]).unwrap();
            listener.set_velocity([20.0, 0.0, along % 7.0]).unwrap();
        }
        match step % 10 {
            1 | 7 => source.set_gain(source.gain()),
            3 | 8 => source.set_position([jump + 0.8 * (along % 50.0), 1.0, 0.0]),
            5 => source.fade_gain(0.2, Duration::from_millis(20)),
            9 if step % 20 == 9 => bus.set_gain(1.0 + along / 30.0),
            _ => Ok(()),
        }
        .unwrap();
        take.append(&rig.render(100 + step * 53 % 200));
    }
    assert!(take.level() > 0.01);
    take
}

#[test]
fn not_placing_far_voices_as_the_listener_moves_changes_no_bit() {
    use DistanceModel::*;
    for model in [InverseClamped, LinearClamped, Exponent] {
        let placed = walk_through_a_crowd(model, true);
        assert!(walk_through_a_crowd(model, false).samples() == placed.samples(), "{model:?}");
    }
}

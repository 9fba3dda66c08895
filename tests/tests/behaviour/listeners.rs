//! Several listeners in one context, as for split screen.

use aloud::{
    Channel::*, ErrorKind, Format, Hrtf, Layout, Listener, SoundDefinition, SoundPlayer, Source,
    Spatialize, Take, effect::Echo, limits::MAX_LISTENERS, replay::Replay,
};
use aloud_tests::*;

/// Adds a listener that is `x` to the right of the first.
fn listener_at(rig: &Rig, x: f32) -> Listener {
    let listener = rig.context.create_listener().unwrap();
    listener.set_position([x, 0.0, 0.0]).unwrap();
    listener
}

/// Stereo, headphones, surround, ambisonics and one speaker.
fn every_output() -> impl Iterator<Item = (String, Rig)> {
    use Layout::*;
    let outputs =
        [(Stereo, false), (Stereo, true), (Surround51, false), (Ambisonic1, false), (Mono, false)];
    outputs.into_iter().map(|(layout, hrtf)| {
        let rig = Rig::with_format(Format::new(layout, RATE));
        rig.device.set_hrtf(hrtf.then(Hrtf::built_in));
        (format!("{layout:?}, HRTF {hrtf}"), rig)
    })
}

/// The level of each channel at 201 places on the line between listeners at 0 and 10.
fn levels_on_the_way(rig: &mut Rig, source: &Source) -> Vec<Vec<f32>> {
    let level = |step| {
        source.set_position([3.0 + step as f32 / 50.0, 0.0, 0.0]).unwrap();
        let take = rig.render(960).slice(480..);
        take.format().layout.channels().iter().map(|&channel| take.rms(channel)).collect()
    };
    (0..=200).map(level).collect()
}

/// The largest change of a channel from one place to the next, as a share of the largest level.
fn largest_step(levels: &[Vec<f32>]) -> f32 {
    let steps = levels.windows(2).flat_map(|it| it[0].iter().zip(&it[1]).map(|(a, b)| a - b));
    let loudest = levels.iter().flatten().copied().fold(0.0, f32::max);
    steps.map(f32::abs).fold(0.0, f32::max) / loudest
}

#[test]
fn a_sound_near_one_listener_is_just_what_that_one_would_hear_alone() {
    for ((_, mut split), (_, mut alone)) in every_output().zip(every_output()) {
        let hear = |rig: &mut Rig, listener: Listener| {
            listener.set_position([100.0, 0.0, 0.0]).and(listener.set_gain(0.5)).unwrap();
            listener.set_orientation([1.0, 0.0, 1.0], [0.0, 1.0, 0.0]).unwrap();
            listener.set_velocity([9.0, 0.0, 0.0]).and(listener.set_metres_per_unit(9.0)).unwrap();
            let (source, echo) =
                (rig.drone(500.0), rig.context.create_effect_slot(Echo::default()));
            source.set_position([103.0, 1.0, -2.0]).and(source.set_air_absorption(9.0)).unwrap();
            source.set_send(0, echo.as_ref().unwrap(), aloud::Filter::NONE).unwrap();
            rig.render(6_000)
        };
        let (second, only) = (split.context.create_listener().unwrap(), alone.context.listener());
        let want = hear(&mut alone, only);
        assert!(!want.is_silent());
        assert_samples(&hear(&mut split, second), want.samples());
    }
}

#[test]
fn a_sound_passes_from_the_right_of_one_to_the_left_of_another_with_no_jump() {
    for (output, mut rig) in every_output() {
        let (_second, source) = (listener_at(&rig, 10.0), rig.drone(500.0));
        source.set_rolloff_factor(0.0).unwrap();
        let levels = levels_on_the_way(&mut rig, &source);
        assert!(largest_step(&levels) < 0.06, "{output}: {}", largest_step(&levels));

        let power = |levels: &Vec<f32>| levels.iter().map(|it| it * it).sum::<f32>();
        for decibels in levels.iter().map(|it| 10.0 * (power(it) / power(&levels[0])).log10()) {
            assert!(decibels.abs() < 3.0, "{output}: {decibels} dB");
        }
        if output.starts_with("Stereo") {
            assert!(levels[0][1] > 1.2 * levels[0][0] && levels[200][0] > 1.2 * levels[200][1]);
            assert_near(levels[100][0], levels[100][1]);
        }
    }
}

#[test]
fn a_send_keeps_its_level_between_listeners() {
    let mut rig = Rig::default();
    let echo = Echo { delay: 0.001, lr_delay: 0.0, feedback: 0.0, ..Echo::default() };
    let slot = rig.context.create_effect_slot(echo).unwrap();
    let (_second, source) = (listener_at(&rig, 10.0), rig.drone(500.0));
    send_only_to(&source, &slot);
    let levels = levels_on_the_way(&mut rig, &source);
    assert!(levels[0][0] > 0.01);
    levels.iter().for_each(|level| assert_near(level[0], levels[0][0]));
}

#[test]
fn a_placed_field_passes_between_listeners_who_face_apart_with_no_jump() {
    let mut rig = Rig::default();
    let second = listener_at(&rig, 10.0);
    second.set_orientation([0.0, 0.0, 1.0], [0.0, 1.0, 0.0]).unwrap();
    let from_the_left: Vec<_> =
        tone(500.0, WINDOW).iter().flat_map(|&it| [it, it, 0.0, 0.0]).collect();
    let field = rig.device.buffer(Format::new(Layout::Ambisonic1, RATE), &from_the_left).unwrap();
    let source = rig.context.source().buffer(&field).spatialize(Spatialize::Always);
    let source = source.radius(1e4).rolloff_factor(0.0).looping(true).play().unwrap();
    let levels = levels_on_the_way(&mut rig, &source);
    assert!(levels[0][0] > 2.0 * levels[0][1] && levels[200][1] > 2.0 * levels[200][0]);
    assert!(largest_step(&levels) < 0.06, "{}", largest_step(&levels));
}

#[test]
fn the_gain_cone_and_doppler_shift_are_blended_and_the_sound_is_not_doubled() {
    let mut rig = Rig::mono();
    let (second, source) = (listener_at(&rig, 10.0), rig.drone(1_000.0));
    source.set_position([5.0, 0.0, 0.0]).unwrap();
    assert_near(rig.gain(), 0.2);
    second.set_gain(0.5).unwrap();
    assert_near(rig.gain(), 0.15);
    source.set_direction([1.0, 0.0, 0.0]).and(source.set_cone_inner_angle(90.0)).unwrap();
    source.set_cone_outer_angle(90.0).unwrap();
    assert_near(rig.gain(), 0.075);
    second.set_velocity([-34.33, 0.0, 0.0]).unwrap();
    assert_near(rig.listen().pitch().unwrap(), 1_050.0);
}

#[test]
fn a_relative_source_stays_with_the_first_listener() {
    let mut rig = Rig::default();
    let (second, source) = (listener_at(&rig, 10.0), rig.drone(500.0));
    second.set_gain(0.0).unwrap();
    source.set_relative(true).and(source.set_position([9.0, 0.0, 0.0])).unwrap();
    assert_eq!(speakers_heard(&rig.listen()), [Right]);
}

#[test]
fn listeners_come_and_go_with_no_click() {
    let mut rig = Rig::default();
    rig.context.listener().set_position([-8.0, 0.0, -1.0]).unwrap();
    let (_drone, far) = (rig.drone(500.0), rig.gain());
    let mut take = rig.render(1_000);
    let second = rig.context.create_listener().unwrap();
    assert_eq!(second.position(), [-8.0, 0.0, -1.0]);
    second.set_position([1.0, 0.0, -1.0]).unwrap();
    let clone = second.clone();
    drop(second);
    take.append(&rig.render(1_000));
    assert!(take.slice(1_500..).balance() < -0.9);
    drop(clone);
    take.append(&rig.render(1_000));
    assert!(!take.has_clicks());
    assert_near(rig.gain(), far);
}

#[test]
fn the_budget_counts_each_sound_once_and_as_its_nearest_listener_hears_it() {
    let mut rig = Rig::mono();
    rig.device.set_voice_budget(Some(2));
    let second = listener_at(&rig, 100.0);
    let _sources = [(400.0, 2.0), (500.0, 8.0), (600.0, 101.0)].map(|(hz, x)| {
        let source = rig.drone(hz);
        source.set_position([x, 0.0, 0.0]).map(|()| source).unwrap()
    });
    assert_all_near(rig.gains([400.0, 500.0, 600.0]), [0.5, 0.0, 1.0]);
    drop(second);
    assert_all_near(rig.gains([400.0, 500.0, 600.0]), [0.5, 0.125, 0.0]);
}

#[test]
fn a_sound_player_goes_by_the_nearest_listener() {
    let rig = Rig::mono();
    let mut step = SoundDefinition::new(["step"]);
    (step.cull_distance, step.max_instances) = (Some(10.0), Some(1));
    step.steal = aloud::Steal::Furthest;
    let player = SoundPlayer::new(&step, 0, |_| Ok(rig.note(500.0))).unwrap();
    let plays_at = |x| player.play(rig.context.source().position([x, 0.0, 0.0])).unwrap().is_some();
    assert!(!plays_at(101.0));
    let _second = listener_at(&rig, 100.0);
    assert!(plays_at(101.0) && !plays_at(5.0));
}

#[test]
fn each_listener_has_its_own_tweens() {
    let mut rig = Rig::mono();
    let (first, second) = (rig.context.listener(), listener_at(&rig, 100.0));
    let source = rig.drone(500.0);
    source.set_position([101.0, 0.0, 0.0]).unwrap();
    second.tween(Listener::GAIN, 0.0, time_of(48_000)).unwrap();
    first.set_gain(0.1).unwrap();
    rig.render(24_000 - SETTLE - WINDOW / 2);
    assert_near(rig.gain(), 0.5);
    assert_all_near([first, second].map(|it| it.current(Listener::GAIN)), [0.1, 0.45]);
}

#[test]
fn a_listener_beyond_the_limit_is_refused() {
    let rig = Rig::mono();
    let mut added: Vec<_> = (1..MAX_LISTENERS).map(|_| listener_at(&rig, 1.0)).collect();
    assert_refused(rig.context.create_listener(), ErrorKind::OutOfMemory, "listeners");
    assert_refused(added[0].set_gain(-1.0), ErrorKind::InvalidValue, "the listener's gain");
    added.pop();
    assert_eq!(rig.context.create_listener().unwrap().gain(), 1.0);
}

#[test]
fn split_screen_has_the_same_bits_at_any_block_size_and_in_a_replay() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("split.aloud");
    let play = |rig: &mut Rig, block: usize| -> Take {
        let (second, source) = (listener_at(rig, 10.0), rig.drone(500.0));
        second.tween(Listener::POSITION, [6.0, 1.0, 0.0], time_of(1_500)).unwrap();
        let (mut take, mut second) = (rig.render(0), Some(second));
        for tick in 0..8 {
            source.set_position([tick as f32, 0.0, -1.0]).unwrap();
            second.take_if(|_| tick == 6);
            (0..600 / block).for_each(|_| take.append(&rig.render(block)));
        }
        take
    };
    for ((_, mut whole), (_, mut split)) in every_output().zip(every_output()) {
        whole.device.record(&path).unwrap();
        let want = play(&mut whole, 600);
        whole.device.stop_recording().unwrap();
        assert_samples(&play(&mut split, 75), want.samples());
        assert_samples(&Replay::open(&path).unwrap().segments().unwrap()[0], want.samples());
    }
}

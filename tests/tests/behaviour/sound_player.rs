//! Sound definitions: variants, random gain and pitch, and limits.

use aloud::{
    Decibels, ErrorKind, Semitones, SoundDefinition, SoundPlayer, Source, SourceState, Steal,
};
use aloud_tests::*;

/// Each variant is a note whose name is its frequency.
fn player(rig: &Rig, seed: u64, change: impl FnOnce(&mut SoundDefinition)) -> SoundPlayer {
    let mut definition = SoundDefinition::new(["500"]);
    change(&mut definition);
    SoundPlayer::new(&definition, seed, |name| Ok(rig.note(name.parse().unwrap()))).unwrap()
}

fn melody(seed: u64, avoid_repeats: usize) -> Vec<u32> {
    let mut rig = Rig::mono();
    let player = player(&rig, seed, |it| {
        it.variants = ["300", "500", "700"].map(String::from).into();
        it.avoid_repeats = avoid_repeats;
    });
    let mut note = |_| {
        player.play(rig.context.source()).unwrap();
        rig.melody(1)[0]
    };
    (0..18).map(&mut note).collect()
}

fn loop_at(rig: &Rig, player: &SoundPlayer, distance: f32) -> Option<Source> {
    player.play(rig.context.source().position([0.0, 0.0, -distance]).looping(true)).unwrap()
}

fn are_playing<const N: usize>(sources: &[Option<Source>; N]) -> [bool; N] {
    sources.each_ref().map(|it| it.as_ref().is_some_and(|it| it.state() == SourceState::Playing))
}

#[test]
fn a_seed_decides_the_variants_and_none_comes_again_too_soon() {
    let notes = melody(1, 1);
    assert_eq!(notes, melody(1, 1));
    assert_ne!(notes, melody(2, 1));
    assert!(notes.windows(2).all(|it| it[0] != it[1]), "{notes:?}");
    assert!(notes.windows(3).any(|it| it[0] == it[2]), "{notes:?}");
    assert!(melody(1, 0).windows(2).any(|it| it[0] == it[1]));
    assert!(melody(1, 99).windows(3).all(|it| it.iter().sum::<u32>() == 1_500 && it[0] != it[1]));
}

#[test]
fn a_seed_keeps_its_choices_from_release_to_release() {
    // SplitMix64 from 0 begins 0xe220a839.., 0x6e789e6a.., 0x06c45d18..
    let mut rig = Rig::mono();
    let player = player(&rig, 0, |it| {
        it.variants = ["300", "500", "700"].map(String::from).into();
        (it.gain_db, it.pitch_semitones) = ([-10.0, 0.0], [0.0, 1.0]);
    });
    let source = player.play(rig.context.source()).unwrap().unwrap();
    assert_near(Decibels::from_gain(source.gain()).0, -5.685);
    assert_near(Semitones::from_pitch(source.pitch()).0, 0.026_43);
    assert_eq!(rig.melody(1), [700]);
}

#[test]
fn random_gain_and_pitch_fill_their_ranges_and_multiply_the_builders() {
    let mut rig = Rig::mono();
    let player =
        player(&rig, 3, |it| (it.gain_db, it.pitch_semitones) = ([-6.0, 6.0], [0.0, 12.0]));
    let mut heard = Vec::new();
    for _ in 0..24 {
        let source = rig.context.source().gain(0.9).pitch(2.0).looping(true).fade_in(time_of(99));
        let _source = player.play(source).unwrap();
        let take = rig.listen();
        let gain = Decibels::from_gain(take.level() * 2f32.sqrt() / 0.25 / 0.9);
        heard.push([gain.0 + 6.0, Semitones::from_pitch(take.pitch().unwrap() / 1_000.0).0]);
    }
    for part in 0..2 {
        assert!(heard.iter().all(|it| (-0.1..12.1).contains(&it[part])), "{heard:?}");
        assert!(heard.iter().any(|it| it[part] < 3.0) && heard.iter().any(|it| it[part] > 9.0));
    }
}

#[test]
fn dropped_instances_count_and_are_stolen_without_a_click() {
    let mut rig = Rig::mono();
    let player = player(&rig, 0, |it| it.max_instances = Some(2));
    let mut take = rig.render(0);
    for _ in 0..5 {
        player.play(rig.context.source().fade_in(time_of(256))).unwrap().unwrap();
        take.append(&rig.render(960));
    }
    assert_eq!(player.instances(), 2);
    assert_near(amplitude(rig.render(960).samples(), 500.0), 0.5);
    assert!(!take.has_clicks());
    rig.render(WINDOW);
    assert_eq!(player.instances(), 0);
}

#[test]
fn the_rule_for_stealing_decides_what_gives_way() {
    for (steal, want) in [
        (Steal::Oldest, [false, false, true, true]),
        (Steal::Furthest, [true, false, true, false]),
        (Steal::Never, [true, true, false, false]),
    ] {
        let rig = Rig::mono();
        let player = player(&rig, 0, |it| (it.max_instances, it.steal) = (Some(2), steal));
        let sources = [1.0, 5.0, 2.0, 9.0].map(|distance| loop_at(&rig, &player, distance));
        assert_eq!(are_playing(&sources), want, "{steal:?}");
    }
}

#[test]
fn an_instance_that_is_played_again_or_paused_counts() {
    let rig = Rig::mono();
    let player = player(&rig, 0, |it| it.max_instances = Some(1));
    let [first, second] = [1.0; 2].map(|it| loop_at(&rig, &player, it).unwrap());
    assert_eq!(player.instances(), 1);
    first.play().and(second.pause()).unwrap();
    assert_eq!(player.instances(), 2);
    let _third = loop_at(&rig, &player, 1.0);
    assert_eq!([first.state(), second.state()], [SourceState::Stopped; 2]);
}

#[test]
fn a_source_that_inherits_an_instances_id_is_not_stolen() {
    let rig = Rig::mono();
    let player = player(&rig, 0, |it| it.max_instances = Some(1));
    let id = loop_at(&rig, &player, 1.0).unwrap().id();
    let mut sources = (0..10_000).map(|_| rig.context.source().build().unwrap());
    let heir = sources.find(|it| it.id() == id).unwrap();
    heir.set_buffer(Some(&rig.note(300.0))).and(heir.play()).unwrap();
    let _next = loop_at(&rig, &player, 1.0);
    assert_eq!(heir.state(), SourceState::Playing);
}

#[test]
fn a_sound_beyond_its_distance_from_the_listener_is_not_played() {
    let mut rig = Rig::mono();
    let player = player(&rig, 0, |it| it.cull_distance = Some(10.0));
    rig.context.listener().set_position([0.0, 0.0, -100.0]).unwrap();
    assert!(loop_at(&rig, &player, 5.0).is_none() && rig.listen().is_silent());
    let _near = loop_at(&rig, &player, 110.0);
    assert_near(rig.gain(), 0.1);
    let relative = rig.context.source().relative(true).position([0.0, 0.0, -5.0]);
    assert!(player.play(relative).unwrap().is_some());
}

#[test]
fn a_refused_play_steals_nothing() {
    let (rig, other) = (Rig::mono(), Rig::mono());
    let player = player(&rig, 0, |it| it.max_instances = Some(1));
    let first = [loop_at(&rig, &player, 1.0)];
    let too_late = rig.context.source().offset(time_of(2 * WINDOW));
    assert_refused(player.play(too_late), ErrorKind::InvalidValue, "outside a sound");
    assert_refused(player.play(other.context.source()), ErrorKind::InvalidName, "another device");
    assert_eq!(are_playing(&first), [true]);
}

#[test]
fn a_bad_definition_is_refused_before_anything_is_loaded() {
    let refuses = |change: fn(&mut SoundDefinition), words| {
        let mut definition = SoundDefinition::new(["step"]);
        change(&mut definition);
        let player = SoundPlayer::new(&definition, 0, |_| unreachable!());
        assert_refused(player, ErrorKind::InvalidValue, words);
    };
    refuses(|it| it.variants.clear(), "variants is 0");
    refuses(|it| it.gain_db = [0.0, -6.0], "lower end first");
    refuses(|it| it.pitch_semitones[1] = f32::NAN, "pitch_semitones is NaN");
    refuses(|it| it.max_instances = Some(0), "max_instances is 0");
    refuses(|it| it.cull_distance = Some(-1.0), "cull_distance is -1");
}

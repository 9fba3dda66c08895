//! The tree of buses: gain, pitch, pausing and stopping.

use std::time::Duration;

use aloud::{
    Bus, EffectSlot, ErrorKind, Filter, Format, Hrtf, Layout, Source, SourceState,
    effect::{Echo, Equalizer},
    limits::{MAX_BUS_DEPTH, MAX_BUSES},
};
use aloud_tests::*;

const PITCHES: [f32; 3] = [500.0, 700.0, 900.0];

/// The buses `game`, `shots` below that, and `menu`.
pub fn tree(rig: &Rig) -> [Bus; 3] {
    let game = rig.device.master().child("game").unwrap();
    [game.clone(), game.child("shots").unwrap(), rig.device.master().child("menu").unwrap()]
}

pub fn drone_on(rig: &Rig, bus: &Bus, hz: f32) -> Source {
    let source = rig.drone(hz);
    source.set_bus(bus).map(|()| source).unwrap()
}

fn drones(rig: &Rig, buses: &[Bus; 3]) -> [Source; 3] {
    [0, 1, 2].map(|index| drone_on(rig, &buses[index], PITCHES[index]))
}

pub fn only_wet(source: &Source, slot: &EffectSlot) {
    source.set_filter(Filter::NONE.with_gain(0.0)).unwrap();
    source.set_send(0, slot, Filter::NONE).unwrap();
}

#[test]
fn gains_and_pitches_multiply_down_the_tree() {
    let mut rig = Rig::mono();
    let buses @ [game, shots, menu] = &tree(&rig);
    let sources = drones(&rig, buses);
    game.set_gain(0.5).and(shots.set_gain(0.4)).and(menu.set_gain(2.0)).unwrap();
    assert_all_near(rig.gains(PITCHES), [0.5, 0.2, 2.0]);
    rig.device.master().set_gain(0.5).and(sources[2].set_bus(shots)).unwrap();
    assert_all_near(rig.gains(PITCHES), [0.25, 0.1, 0.1]);
    game.set_pitch(0.5).and(shots.set_pitch(4.0)).unwrap();
    assert_all_near(rig.gains([250.0, 1_400.0, 1_800.0]), [0.25, 0.1, 0.1]);
    assert_eq!((shots.gain(), shots.pitch(), &*shots.name()), (0.4, 4.0, "shots"));
    assert_eq!((shots.parent(), &sources[2].bus()), (Some(game), shots));
}

#[test]
fn a_bus_spans_contexts_and_obeys_on_every_output() {
    for (layout, hrtf) in [(Layout::Stereo, true), (Layout::Surround51, false)] {
        let mut rig = Rig::with_format(Format::new(layout, RATE));
        rig.device.set_hrtf(hrtf.then(Hrtf::built_in));
        let [game, shots, _] = tree(&rig);
        let _first = drone_on(&rig, &shots, 500.0);
        rig.context = rig.device.create_context().unwrap();
        let _second = drone_on(&rig, &game, 700.0);
        let full = rig.gain();
        game.set_gain(0.25).unwrap();
        assert_near(rig.gain(), 0.25 * full);
        game.pause().unwrap();
        assert!(rig.listen().is_silent());
    }
}

#[test]
fn a_dropped_one_shot_on_a_dropped_bus_waits_out_a_pause_that_spares_the_menu() {
    let (mut rig, samples) = (Rig::mono(), staircase(6_000));
    let [game, shots, menu] = tree(&rig);
    shots.set_gain(0.5).unwrap();
    rig.context.source().buffer(&rig.buffer(&samples)).bus(&shots).play().unwrap();
    drop(shots);
    rig.render(1_000);
    game.pause().unwrap();
    let click = drone_on(&rig, &menu, 900.0);
    assert_near(rig.gain(), 1.0);
    drop(click);
    assert!(rig.listen().is_silent() && game.is_paused());
    game.resume().unwrap();
    rig.render(SETTLE);
    let rest: Vec<_> = samples[1_000 + SETTLE..].iter().map(|it| 0.5 * it).collect();
    assert_samples(&rig.render(rest.len()), &rest);
}

#[test]
fn resuming_leaves_paused_what_was_paused_by_itself() {
    let mut rig = Rig::mono();
    let [game, shots, _] = tree(&rig);
    let sources = drones(&rig, &[game.clone(), shots.clone(), game.clone()]);
    shots.pause().and(sources[2].pause()).and(game.pause()).unwrap();
    assert!(rig.listen().is_silent());
    assert_eq!(sources[0].state(), SourceState::Playing);
    game.resume().unwrap();
    assert_all_near(rig.gains(PITCHES), [1.0, 0.0, 0.0]);
}

#[test]
fn a_pause_holds_a_fade() {
    let mut rig = Rig::mono();
    let [game, shots, _] = tree(&rig);
    let source = rig.context.source().buffer(&rig.buffer(&[1.0; 20_000])).bus(&shots);
    let source = source.play().unwrap();
    source.fade_gain(0.0, time_of(10_000)).unwrap();
    rig.render(4_000);
    game.pause().unwrap();
    rig.render(20_000);
    game.resume().unwrap();
    assert_near(rig.render(1_001).samples()[1_000], 0.5);
}

#[test]
fn a_pause_puts_off_a_scheduled_start_by_its_length() {
    let (mut rig, samples) = (Rig::mono(), staircase(100));
    let [game, shots, _] = tree(&rig);
    let source = rig.context.source().buffer(&rig.buffer(&samples)).bus(&shots).build().unwrap();
    source.play_at(time_of(3_000)).unwrap();
    rig.render(1_000);
    game.pause().unwrap();
    assert!(rig.render(5_000).is_silent());
    game.resume().unwrap();
    assert!(rig.render(500).is_silent());
    source.set_priority(1).unwrap();
    assert!(rig.render(1_500).is_silent());
    assert_samples(&rig.render(100), &samples);
}

#[test]
fn a_pause_holds_the_tail_of_a_slot() {
    let [paused, unbroken] = [true, false].map(|pauses| {
        let mut rig = Rig::mono();
        let [game, ..] = tree(&rig);
        let cave = rig.context.create_effect_slot(Echo::default()).unwrap();
        cave.set_bus(&game).unwrap();
        rig.context.source().buffer(&rig.note(500.0)).send(&cave).play().unwrap();
        rig.render(6_000);
        if pauses {
            game.pause().unwrap();
            rig.render(256);
            assert!(rig.render(50_000).is_silent());
            game.resume().unwrap();
        } else {
            rig.render(256);
        }
        rig.listen()
    });
    assert!(!unbroken.is_silent());
    assert_samples(&paused, unbroken.samples());
}

#[test]
fn a_bus_above_both_a_source_and_its_slot_counts_once() {
    let mut rig = Rig::mono();
    let [game, shots, menu] = tree(&rig);
    let (source, slot) =
        (drone_on(&rig, &shots, 500.0), rig.context.create_effect_slot(Equalizer::default()));
    let slot = slot.unwrap();
    only_wet(&source, &slot);
    let full = rig.gain();
    game.set_gain(0.5).and(shots.set_gain(0.4)).and(menu.set_gain(0.1)).unwrap();
    for (bus, gain) in [(&rig.device.master(), 0.2), (&game, 0.2), (&shots, 0.2), (&menu, 0.02)] {
        slot.set_bus(bus).unwrap();
        assert_near(rig.gain(), gain * full);
        assert_eq!(&slot.bus(), bus);
    }
}

#[test]
fn stopping_a_bus_fades_out_all_below_it_and_nothing_else() {
    let mut rig = Rig::mono();
    let buses @ [game, shots, _] = &tree(&rig);
    let sources = drones(&rig, buses);
    rig.context.source().buffer(&rig.buffer(&[0.5; 50_000])).bus(shots).play().unwrap();
    rig.render(100);
    game.stop_all(time_of(2 * WINDOW)).unwrap();
    assert_near(rig.render(WINDOW).samples().iter().sum::<f32>() / WINDOW as f32, 0.375);
    rig.render(WINDOW);
    assert_eq!(
        sources.each_ref().map(|it| it.state() == SourceState::Playing),
        [false, false, true]
    );
    assert_near(rig.gain(), 1.0);
}

#[test]
fn nothing_is_heard_again_of_what_was_stopped_during_or_after_a_pause() {
    let mut rig = Rig::mono();
    let [game, shots, menu] = tree(&rig);
    let (_held, late) = (drone_on(&rig, &shots, 500.0), drone_on(&rig, &menu, 700.0));
    late.play_at(time_of(1_000)).unwrap();
    rig.render(100);
    rig.device.master().pause().unwrap();
    rig.render(WINDOW);
    game.stop_all(Duration::from_secs(1)).and(rig.device.master().resume()).unwrap();
    menu.stop_all(Duration::from_secs(1)).unwrap();
    assert!(rig.render(WINDOW).is_silent());
    assert_eq!(late.state(), SourceState::Stopped);
}

#[test]
fn the_voice_budget_goes_by_what_the_buses_let_through() {
    let mut rig = Rig::mono();
    let buses @ [game, shots, menu] = &tree(&rig);
    let _sources = drones(&rig, buses);
    rig.device.set_voice_budget(Some(1));
    game.set_gain(0.1).and(shots.set_gain(2.0)).unwrap();
    assert_all_near(rig.gains(PITCHES), [0.0, 0.0, 1.0]);
    menu.pause().unwrap();
    assert_all_near(rig.gains(PITCHES), [0.0, 0.2, 0.0]);
}

#[test]
fn buses_at_their_defaults_change_no_bit() {
    let [with, without] = [true, false].map(|uses_buses| {
        let mut rig = Rig::default();
        let buses = if uses_buses { tree(&rig) } else { [(); 3].map(|()| rig.device.master()) };
        let _sources = drones(&rig, &buses);
        rig.render(2_000)
    });
    assert_samples(&with, without.samples());
}

#[test]
fn wrong_values_foreign_buses_and_too_many_are_refused() {
    let (rig, other) = (Rig::mono(), Rig::mono());
    let master = rig.device.master();
    assert_refused(master.set_gain(f32::NAN), ErrorKind::InvalidValue, "the bus's gain");
    assert_refused(master.set_pitch(-1.0), ErrorKind::InvalidValue, "the bus's pitch");
    assert_refused(other.context.source().bus(&master).build(), ErrorKind::InvalidName, "bus");
    assert!(master.child(&"x".repeat(257)).unwrap_err().to_string().contains("name"));
    let deepest = (0..MAX_BUS_DEPTH).fold(master.clone(), |bus, _| bus.child("deep").unwrap());
    assert!(deepest.child("deeper").unwrap_err().to_string().contains("levels"));
    drop(deepest);
    let mut all: Vec<_> = (1..MAX_BUSES).map(|_| master.child("wide").unwrap()).collect();
    assert!(master.child("wider").unwrap_err().to_string().contains("buses"));
    all.pop();
    master.child("in its place").unwrap();
}

//! Buses as entities.

use std::f32::consts::FRAC_1_SQRT_2;

use aloud::{Bus, Ducking, Insert, effect::Equalizer};

use super::*;

impl Game {
    fn change(&mut self, bus: Entity, change: impl FnOnce(&mut AudioBus)) {
        change(&mut self.entity(bus).get_mut::<AudioBus>().unwrap());
    }

    /// The level, where that of one drone is 1.
    fn gain(&mut self) -> f32 {
        self.listen().level() / (0.25 * FRAC_1_SQRT_2 * 0.5957)
    }
}

#[test]
fn a_tree_that_is_spawned_in_any_order_is_obeyed_from_the_first_frame() {
    let mut game = Game::new();
    let (shots, all) = (game.spawn(()), game.spawn(()));
    game.entity(shots).insert((AudioBus { gain: 0.4, ..AudioBus::default() }, OnBus(all)));
    game.entity(all).insert(AudioBus { paused: true, ..AudioBus::default() });
    game.drone(500.0, OnBus(shots));
    assert!(game.run(2).is_silent());
    game.change(all, |it| (it.paused, it.gain) = (false, 0.5));
    assert_near(game.gain(), 0.2);
    game.change(all, |it| it.pitch = 2.0);
    assert_near(game.listen().pitch().unwrap(), 1_000.0);
    game.change(shots, |it| it.low_pass = Some(1_000.0));
    assert_near(game.gain(), 0.2 * FRAC_1_SQRT_2);
    game.change(shots, |it| (it.low_pass, it.high_pass) = (None, Some(1_000.0)));
    game.change(all, |it| it.effects = vec![Insert::new(Equalizer::default()).with_wet(0.5)]);
    assert_near(game.gain(), 0.1 * FRAC_1_SQRT_2);
}

#[test]
fn an_emitter_changes_buses_and_stays_under_one_that_is_despawned() {
    let mut game = Game::new();
    let buses = [0.5, 0.25].map(|gain| game.spawn(AudioBus { gain, ..AudioBus::default() }));
    let drone = game.drone(500.0, OnBus(buses[0]));
    assert_near(game.gain(), 0.5);
    game.entity(drone).insert(OnBus(buses[1]));
    assert_near(game.gain(), 0.25);
    game.entity(buses[1]).despawn();
    assert_near(game.gain(), 0.25);
    game.entity(drone).remove::<OnBus>();
    assert_near(game.gain(), 1.0);
}

#[test]
fn music_ducks_under_another_entity_whose_handle_has_a_meter() {
    let mut game = Game::new();
    let (all, key) = (AudioBus { gain: 0.0, ..AudioBus::default() }, AudioBus::default());
    let muted = game.spawn(all);
    let dialogue = game.spawn((key, OnBus(muted)));
    let ducking = Some((dialogue, Ducking::to(0.25)));
    let music = game.spawn(AudioBus { ducking, ..AudioBus::default() });
    game.drone(500.0, OnBus(music));
    assert_near(game.gain(), 1.0);
    let meter = game.entity(dialogue).get::<BusHandle>().unwrap().meter().unwrap();
    game.drone(900.0, OnBus(dialogue));
    game.run(3);
    assert_near(game.gain(), 0.25);
    assert_near(meter.peak(), 0.25 * 0.5957);
}

#[test]
fn a_change_of_one_field_leaves_a_tween_of_another_and_a_bad_one_spares_the_rest() {
    let mut game = Game::new();
    let bus = game.spawn(AudioBus::default());
    game.drone(500.0, OnBus(bus));
    game.run(1);
    let handle = game.entity(bus).get::<BusHandle>().unwrap().clone();
    handle.tween(Bus::GAIN, 0.5, Duration::from_millis(30)).unwrap();
    game.change(bus, |it| (it.pitch, it.low_pass) = (-1.0, Some(500.0)));
    game.run(1);
    assert_near(game.gain(), 0.5 * FRAC_1_SQRT_2);
}

#[test]
fn nothing_plays_on_an_entity_that_is_no_bus_or_on_a_ring_of_buses() {
    let mut game = Game::new();
    let (other, ring) = (game.spawn(()), game.spawn(AudioBus::default()));
    game.entity(ring).insert(OnBus(ring));
    for bus in [other, ring] {
        let emitter = Emitter::new(game.note(500.0)).despawn_when_finished();
        let emitter = game.spawn((emitter, OnBus(bus)));
        assert!(game.run(2).is_silent() && game.app.world().get_entity(emitter).is_err());
    }
}

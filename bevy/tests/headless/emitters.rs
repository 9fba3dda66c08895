//! An emitter's life.

use aloud::{Event, SourceState};
use bevy_aloud::AudioEvent;

use super::*;

#[derive(Resource, Default)]
struct Finished(Vec<Entity>);

fn finished(game: &Game) -> &[Entity] {
    &game.app.world().resource::<Finished>().0
}

#[test]
fn each_end_is_an_event_and_may_despawn_the_entity() {
    let mut game = Game::new();
    game.app.init_resource::<Finished>();
    game.app
        .add_observer(|end: On<SoundFinished>, mut all: ResMut<Finished>| all.0.push(end.entity));
    let note = Emitter::new(game.note(500.0));
    let shot = game.spawn(note.clone().despawn_when_finished());
    game.run(1);
    let bell = game.spawn(note);
    assert!(!game.run(3).is_silent() && finished(&game).is_empty());
    game.run(5);
    assert_eq!(finished(&game), [shot, bell]);
    assert!(game.app.world().get_entity(shot).is_err());
    game.entity(bell).get::<SourceHandle>().unwrap().play().unwrap();
    assert!(!game.run(8).is_silent());
    assert_eq!(finished(&game), [shot, bell, bell]);
}

#[test]
fn an_observer_can_play_the_next_sound_on_the_same_entity() {
    let mut game = Game::new();
    let (first, next) = (Emitter::new(game.note(500.0)), Emitter::new(game.note(900.0)).looping());
    let player = game.spawn(first.despawn_when_finished());
    game.entity(player).observe(move |end: On<SoundFinished>, mut commands: Commands| {
        commands.entity(end.entity).insert(next.clone());
    });
    assert_near(game.run(4).pitch().unwrap(), 500.0);
    game.run(2);
    assert_near(game.listen().pitch().unwrap(), 900.0);
}

#[test]
fn a_loop_stops_when_it_is_replaced_removed_or_despawned_and_a_shot_plays_out() {
    let mut game = Game::new();
    let (drone, other) = (game.drone(500.0, ()), Emitter::new(game.note(900.0)));
    let level = game.listen().level();
    game.entity(drone).insert(other.clone().looping());
    let replaced = game.listen();
    assert_near(replaced.pitch().unwrap(), 900.0);
    assert_near(replaced.level(), level);
    game.entity(drone).remove::<Emitter>();
    assert!(game.listen().is_silent());

    let both = [game.drone(500.0, ()), game.spawn(other)];
    game.run(1);
    both.into_iter().for_each(|entity| game.entity(entity).despawn());
    game.run(1);
    assert_near(game.run(2).pitch().unwrap(), 900.0);
    assert!(game.listen().is_silent());
}

#[test]
fn the_devices_events_are_messages_that_name_the_entity() {
    let mut game = Game::new();
    let drone = game.drone(500.0, ());
    game.run(2);
    let mut messages = game.app.world_mut().resource_mut::<Messages<AudioEvent>>();
    let started = messages.drain().filter_map(|AudioEvent(event)| match event {
        Event::SourceState { tag, state: SourceState::Playing, .. } => Entity::try_from_bits(tag),
        _ => None,
    });
    assert_eq!(started.collect::<Vec<_>>(), [drone]);
}

/// Without the feature there is no output to open.
#[cfg(not(feature = "cpal"))]
#[test]
fn with_no_output_the_game_runs_on() {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()));
    app.add_plugins(AloudPlugin::default());
    let hum = app.world().resource::<Audio>().device().buffer(Format::mono(RATE), &[0.5f32; 99]);
    let hum = app.world_mut().resource_mut::<Assets<AudioClip>>().add(hum.unwrap());
    let drone = app.world_mut().spawn(Emitter::new(hum).looping()).id();
    app.update();
    assert_eq!(app.world().get::<SourceHandle>(drone).unwrap().state(), SourceState::Playing);
}

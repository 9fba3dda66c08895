//! Emitters and listeners follow their transforms.

use std::f32::consts::PI;

use bevy_aloud::DopplerVelocity;
use bevy_app::{FixedUpdate, Update};
use bevy_math::{Quat, Vec3};
use bevy_time::Time;
use bevy_transform::components::Transform;

use super::*;

const SPEED_OF_SOUND: f32 = 343.3;

/// Moves along x, in units a second.
#[derive(Component)]
struct Drives(f32);

fn drive(mut cars: Query<(&mut Transform, &Drives)>, time: Res<Time>) {
    cars.iter_mut().for_each(|(mut car, speed)| car.translation.x += speed.0 * time.delta_secs());
}

#[track_caller]
fn assert_pitch(take: &Take, want: f32) {
    let got = take.pitch().unwrap();
    assert!((got - want).abs() < 0.005 * want, "got {got} Hz, want {want}");
}

#[test]
fn a_child_is_heard_where_its_parent_carries_it_from_its_first_frame() {
    let mut game = Game::new();
    let parent = game.spawn(Transform::from_xyz(3.0, 0.0, 0.0));
    game.drone(500.0, (Transform::from_xyz(-1.0, 0.0, 0.0), ChildOf(parent)));
    assert!(game.run(1).slice(..100).balance() > 0.9);
    let near = game.listen().level();
    game.entity(parent).insert(Transform::from_xyz(-7.0, 0.0, 0.0));
    let far = game.listen();
    assert!(far.balance() < -0.9);
    assert_near(far.level(), near / 4.0);
    // That was a teleport.
    assert_pitch(&far, 500.0);
}

#[test]
fn a_listener_turns_and_moves_and_sound_with_no_transform_stays_with_it() {
    let mut game = Game::new();
    let (ears, right) = (game.spawn(AudioListener), Transform::from_xyz(1.0, 0.0, 0.0));
    let placed = game.drone(500.0, right);
    assert!(game.listen().balance() > 0.9);
    game.entity(ears).insert(Transform::from_rotation(Quat::from_rotation_y(PI)));
    assert!(game.listen().balance() < -0.9);
    game.entity(placed).despawn();
    game.drone(500.0, ());
    let before = game.listen().level();
    game.entity(ears).insert(Transform::from_xyz(90.0, 0.0, 0.0));
    assert_near(game.listen().level(), before);
}

#[test]
fn a_cone_points_where_the_entity_faces() {
    let mut game = Game::new();
    let horn = Emitter::new(game.note(500.0)).looping().with(|it| it.cone(30.0, 60.0, 0.25));
    let behind = Transform::from_xyz(0.0, 0.0, 1.0);
    let horn = game.spawn((horn, behind));
    let facing = game.listen().level();
    game.entity(horn).insert(behind.looking_to(Vec3::X, Vec3::Y));
    assert_near(game.listen().level(), 0.25 * facing);
}

#[test]
fn movement_shifts_the_pitch_until_it_stops() {
    let mut game = Game::new();
    game.app.add_systems(Update, drive);
    let ears = game.spawn(AudioListener);
    let car = game.drone(1_000.0, (Transform::from_xyz(-150.0, 0.0, 0.0), Drives(30.0)));
    assert_pitch(&game.listen(), 1_000.0 * SPEED_OF_SOUND / (SPEED_OF_SOUND - 30.0));
    game.entity(ears).insert(Drives(30.0));
    game.run(25);
    assert_pitch(&game.listen(), 1_000.0);
    game.entity(car).remove::<Drives>();
    game.run(25);
    assert_pitch(&game.listen(), 1_000.0 * (SPEED_OF_SOUND - 30.0) / SPEED_OF_SOUND);
    game.entity(ears).despawn();
    assert_pitch(&game.listen(), 1_000.0);
    game.entity(car).insert(DopplerVelocity(Vec3::new(-50.0, 0.0, 0.0)));
    assert_pitch(&game.listen(), 1_000.0 * SPEED_OF_SOUND / (SPEED_OF_SOUND + 50.0));
}

#[test]
fn movement_in_fixed_steps_does_not_warble() {
    let mut game = Game::new();
    game.app.add_systems(FixedUpdate, drive);
    game.drone(2_000.0, (Transform::from_xyz(-150.0, 0.0, 0.0), Drives(30.0)));
    game.run(25);
    // The frames have one step or two, which would be shifts of 7% and 16%.
    for _ in 0..10 {
        assert_near(
            game.run(1).pitch().unwrap(),
            2_000.0 * SPEED_OF_SOUND / (SPEED_OF_SOUND - 30.0),
        );
    }
}

#[test]
fn the_nearer_of_two_listeners_hears_a_sound_and_either_may_go() {
    for gone in [0, 1] {
        let mut game = Game::new();
        let ears =
            [0.0, 100.0].map(|x| game.spawn((AudioListener, Transform::from_xyz(x, 0.0, 0.0))));
        let bell = game.drone(500.0, Transform::from_xyz(2.0, 0.0, 0.0));
        let first = game.listen();
        game.entity(bell).insert(Transform::from_xyz(98.0, 0.0, 0.0));
        let second = game.listen();
        assert!(first.balance() > 0.9 && second.balance() < -0.9);
        assert_near(second.level(), first.level());
        game.entity(ears[gone]).despawn();
        assert_near(game.listen().level(), first.level() / [1.0, 49.0][gone]);
    }
}

#[test]
fn a_transform_that_is_not_finite_or_has_no_size_does_no_harm() {
    let mut game = Game::new();
    let right = Transform::from_xyz(1.0, 0.0, 0.0);
    let (ears, bell) = (game.spawn(AudioListener), game.drone(500.0, right));
    let before = game.listen().level();
    game.entity(ears).insert(Transform::from_xyz(f32::NAN, 0.0, 0.0));
    game.entity(bell).insert(right.with_scale(Vec3::ZERO));
    assert_near(game.listen().level(), before);
}

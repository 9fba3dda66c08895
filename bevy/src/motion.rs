//! Where an entity is, which way it faces, and how fast it moves.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::components::GlobalTransform;

use crate::Audio;

/// Seconds over which a velocity is smoothed. An entity that moves in `FixedUpdate` takes no step
/// in some frames and two in others, which would make its pitch warble.
const SMOOTHING: f32 = 0.1;
/// A step at more than this share of the speed of sound is taken for a teleport.
const FASTEST: f32 = 0.5;
/// In units a second. Below this a velocity is 0, so that what stands still costs nothing.
const SLOWEST: f32 = 1e-3;

/// The velocity of an emitter or a listener for the Doppler shift, in units a second. Without this
/// it is worked out from the changes of the entity's `GlobalTransform`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct DopplerVelocity(pub Vec3);

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pose {
    pub position: Vec3,
    pub forward: Vec3,
    pub up: Vec3,
    /// None until the entity has been seen in two frames.
    velocity: Option<Vec3>,
}

impl Pose {
    pub fn velocity(&self) -> Vec3 {
        self.velocity.unwrap_or_default()
    }

    /// The velocity once it has moved to `position` in `seconds`.
    fn velocity_after(&self, position: Vec3, seconds: f32, fastest: f32) -> Option<Vec3> {
        let step = (position - self.position) / seconds;
        // Time stands still, or it was no movement through the air.
        if !step.is_finite() || step.length() > fastest {
            return self.velocity;
        }
        let share = 1.0 - (-seconds / SMOOTHING).exp();
        let velocity = self.velocity.map_or(step, |before| before.lerp(step, share));
        Some(if velocity.length() < SLOWEST { Vec3::ZERO } else { velocity })
    }
}

/// It has no pose while the entity has had no finite transform, and changes only with the pose.
#[derive(Component, Default, PartialEq)]
pub(crate) struct Motion(pub Option<Pose>);

pub(crate) fn track(
    mut entities: Query<(&mut Motion, &GlobalTransform, Option<&DopplerVelocity>)>,
    time: Res<Time>,
    audio: Res<Audio>,
) {
    let (seconds, fastest) = (time.delta_secs(), FASTEST * audio.context().speed_of_sound());
    for (mut motion, transform, given) in &mut entities {
        let transform = transform.affine();
        if !transform.is_finite() {
            continue;
        }
        let position = transform.translation.into();
        let [forward, up] = [Vec3::NEG_Z, Vec3::Y].map(|axis| transform.transform_vector3(axis));
        let given = given.map(|it| it.0).filter(|it| it.is_finite());
        let velocity = given.or_else(|| motion.0?.velocity_after(position, seconds, fastest));
        motion.set_if_neq(Motion(Some(Pose { position, forward, up, velocity })));
    }
}

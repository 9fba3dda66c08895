//! The entities that hear.

use aloud::{Context, Listener, Result, limits::MAX_LISTENERS};
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_math::Vec3;
use bevy_transform::components::Transform;

use crate::{
    motion::{Motion, Pose},
    or_log,
};

/// Hears the world from its entity, facing as a camera does. For split screen, give one to each of
/// up to eight cameras. With none, the listener stays where it last was, at first at the origin.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform, Motion)]
pub struct AudioListener;

#[derive(SystemParam)]
pub(crate) struct Listeners<'w, 's> {
    entities: Query<'w, 's, (Entity, &'static Motion), With<AudioListener>>,
    /// The context's listeners, each with the pose that it was given. A context cannot lose its
    /// first, so they belong to no entity, and are dealt out anew in each frame.
    in_use: Local<'s, Vec<(Listener, Pose)>>,
    had_too_many: Local<'s, bool>,
}

impl Listeners<'_, '_> {
    /// Calls `before_change` before it changes anything.
    pub fn follow(&mut self, context: &Context, before_change: &mut impl FnMut()) {
        let entities = self.entities.iter().sort::<Entity>();
        let mut poses: Vec<_> = entities.filter_map(|(entity, it)| Some((entity, it.0?))).collect();
        let has_too_many = poses.len() > MAX_LISTENERS;
        if !std::mem::replace(&mut *self.had_too_many, has_too_many) && has_too_many {
            log::error!("only {MAX_LISTENERS} of {} listeners can hear", poses.len());
        }
        poses.truncate(MAX_LISTENERS);
        if self.in_use.len() > poses.len() {
            before_change();
            self.in_use.truncate(poses.len());
            if poses.is_empty() {
                let _ = context.listener().set_velocity(Vec3::ZERO);
            }
        }
        for (index, (entity, pose)) in poses.into_iter().enumerate() {
            if self.in_use.get(index).is_none_or(|(_, given)| *given != pose) {
                before_change();
                or_log(entity, self.place(context, index, pose));
            }
        }
    }

    fn place(&mut self, context: &Context, index: usize, pose: Pose) -> Result<()> {
        if index >= self.in_use.len() {
            let new = if index == 0 { context.listener() } else { context.create_listener()? };
            self.in_use.push((new, pose));
        }
        let (listener, given) = &mut self.in_use[index];
        *given = pose;
        listener.set_position(pose.position)?;
        listener.set_velocity(pose.velocity())?;
        listener.set_orientation(pose.forward, pose.up)
    }
}

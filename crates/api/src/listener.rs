//! Listeners: where a context is heard from.

use std::sync::Arc;

use aloud_core::{
    Result,
    raw::{self, ListenerId, ListenerSetting},
};

use crate::Context;

/// A context's ears. The first starts at the origin, facing -z with +y up.
///
/// Clones are the same listener.
#[derive(Clone, Debug)]
pub struct Listener {
    pub(crate) context: Context,
    added: Option<Arc<Added>>,
}

#[derive(Debug)]
struct Added {
    context: Context,
    id: ListenerId,
}

impl Drop for Added {
    fn drop(&mut self) {
        let _ = self.context.engine().remove_listener(self.context.id(), self.id);
    }
}

impl Context {
    /// Adds a listener, as for split screen, until its last handle is dropped. It begins with the
    /// settings of the [first](Self::listener). A context has up to
    /// [`MAX_LISTENERS`](crate::limits::MAX_LISTENERS).
    ///
    /// Each sound is still one voice, as loud as the nearest listener hears it. Its direction, cone
    /// and Doppler shift blend those of the listeners that are less than twice as far away, so it
    /// passes between them with no jump. A source that is relative, or is not placed in 3D, belongs
    /// to the first listener.
    pub fn create_listener(&self) -> Result<Listener> {
        let added = Added { context: self.clone(), id: self.engine().create_listener(self.id())? };
        Ok(Listener { context: self.clone(), added: Some(Arc::new(added)) })
    }
}

impl Listener {
    pub(crate) fn first(context: &Context) -> Self {
        Self { context: context.clone(), added: None }
    }

    pub(crate) fn id(&self) -> ListenerId {
        self.added.as_ref().map_or(ListenerId::FIRST, |added| added.id)
    }

    fn set(&self, setting: ListenerSetting) -> Result<()> {
        self.context.engine().set_any_listener(self.context.id(), self.id(), setting)
    }

    pub(crate) fn read(&self) -> raw::Listener {
        let listener = self.context.read(|it| it.listener_with(self.id()).copied());
        listener.expect("a handle keeps its listener alive")
    }

    /// Scales all that it hears, which for a lone listener is everything in the context.
    pub fn set_gain(&self, gain: f32) -> Result<()> {
        self.set(ListenerSetting::Gain(gain))
    }

    /// The gain, at first 1.
    pub fn gain(&self) -> f32 {
        self.read().gain
    }

    /// Moves the listener.
    pub fn set_position(&self, position: impl Into<[f32; 3]>) -> Result<()> {
        self.set(ListenerSetting::Position(position.into()))
    }

    /// The position.
    pub fn position(&self) -> [f32; 3] {
        self.read().position
    }

    /// Sets the velocity for the Doppler shift, in units a second. It does not move the listener.
    pub fn set_velocity(&self, velocity: impl Into<[f32; 3]>) -> Result<()> {
        self.set(ListenerSetting::Velocity(velocity.into()))
    }

    /// The velocity.
    pub fn velocity(&self) -> [f32; 3] {
        self.read().velocity
    }

    /// Turns the listener. The vectors need be neither of length 1 nor at right angles.
    pub fn set_orientation(
        &self,
        forward: impl Into<[f32; 3]>,
        up: impl Into<[f32; 3]>,
    ) -> Result<()> {
        self.set(ListenerSetting::Orientation { forward: forward.into(), up: up.into() })
    }

    /// Sets the orientation from a quaternion `[x, y, z, w]` of any length but 0, such as a
    /// camera's. With no rotation the listener faces -z with +y up.
    pub fn set_rotation(&self, quaternion: impl Into<[f32; 4]>) -> Result<()> {
        self.set(ListenerSetting::rotation(quaternion.into())?)
    }

    /// The forward and up vectors, as they were set.
    pub fn orientation(&self) -> ([f32; 3], [f32; 3]) {
        let raw::Listener { forward, up, .. } = self.read();
        (forward, up)
    }

    /// Says how long a unit is, for air absorption and reverb.
    pub fn set_metres_per_unit(&self, metres: f32) -> Result<()> {
        self.set(ListenerSetting::MetresPerUnit(metres))
    }

    /// The length of a unit, at first 1.
    pub fn metres_per_unit(&self) -> f32 {
        self.read().metres_per_unit
    }
}

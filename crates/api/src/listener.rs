//! The listener: where a context is heard from.

use aloud_core::{Result, raw::ListenerSetting};

use crate::Context;

/// A context's ears. It starts at the origin, facing -z with +y up.
#[derive(Clone, Debug)]
pub struct Listener(pub(crate) Context);

impl Listener {
    fn set(&self, setting: ListenerSetting) -> Result<()> {
        self.0.engine().set_listener(self.0.id(), setting)
    }

    /// Scales everything in the context.
    pub fn set_gain(&self, gain: f32) -> Result<()> {
        self.set(ListenerSetting::Gain(gain))
    }

    /// The gain, at first 1.
    pub fn gain(&self) -> f32 {
        self.0.read(|it| it.listener.gain)
    }

    /// Moves the listener.
    pub fn set_position(&self, position: impl Into<[f32; 3]>) -> Result<()> {
        self.set(ListenerSetting::Position(position.into()))
    }

    /// The position.
    pub fn position(&self) -> [f32; 3] {
        self.0.read(|it| it.listener.position)
    }

    /// Sets the velocity for the Doppler shift, in units a second. It does not move the listener.
    pub fn set_velocity(&self, velocity: impl Into<[f32; 3]>) -> Result<()> {
        self.set(ListenerSetting::Velocity(velocity.into()))
    }

    /// The velocity.
    pub fn velocity(&self) -> [f32; 3] {
        self.0.read(|it| it.listener.velocity)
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
        self.0.read(|it| (it.listener.forward, it.listener.up))
    }

    /// Says how long a unit is, for air absorption and reverb.
    pub fn set_metres_per_unit(&self, metres: f32) -> Result<()> {
        self.set(ListenerSetting::MetresPerUnit(metres))
    }

    /// The length of a unit, at first 1.
    pub fn metres_per_unit(&self) -> f32 {
        self.0.read(|it| it.listener.metres_per_unit)
    }
}

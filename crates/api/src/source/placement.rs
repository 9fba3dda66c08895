//! Where a source is, and how that shapes what is heard of it.

use aloud_core::{AttenuationTable, DistanceModel, Result, Spatialize, raw::SourceSetting};

use super::Source;

impl Source {
    /// Moves the source.
    pub fn set_position(&self, position: impl Into<[f32; 3]>) -> Result<()> {
        self.set(SourceSetting::Position(position.into()))
    }

    /// The position, at first the origin.
    pub fn position(&self) -> [f32; 3] {
        self.read(|it| it.params.position)
    }

    /// Sets the velocity for the Doppler shift, in units a second. It does not move the source.
    pub fn set_velocity(&self, velocity: impl Into<[f32; 3]>) -> Result<()> {
        self.set(SourceSetting::Velocity(velocity.into()))
    }

    /// The velocity.
    pub fn velocity(&self) -> [f32; 3] {
        self.read(|it| it.params.velocity)
    }

    /// Scales the context's Doppler factor for this source, from 0 to 1.
    pub fn set_doppler_factor(&self, factor: f32) -> Result<()> {
        self.set(SourceSetting::DopplerFactor(factor))
    }

    /// The source's own Doppler factor, at first 1.
    pub fn doppler_factor(&self) -> f32 {
        self.read(|it| it.params.extras().doppler_factor)
    }

    /// Points the cone. With all zeros, as at first, the source sounds the same all round.
    pub fn set_direction(&self, direction: impl Into<[f32; 3]>) -> Result<()> {
        self.set(SourceSetting::Direction(direction.into()))
    }

    /// The direction of the cone.
    pub fn direction(&self) -> [f32; 3] {
        self.read(|it| it.params.direction)
    }

    /// Takes position, velocity and direction to be in the listener's own axes, so that the source
    /// moves and turns with the listener.
    pub fn set_relative(&self, relative: bool) -> Result<()> {
        self.set(SourceSetting::Relative(relative))
    }

    /// Whether it moves with the listener.
    pub fn is_relative(&self) -> bool {
        self.read(|it| it.params.relative)
    }

    /// Chooses whether the source is placed in 3D. At first only mono is.
    pub fn set_spatialize(&self, choice: Spatialize) -> Result<()> {
        self.set(SourceSetting::Spatialize(choice))
    }

    /// Whether it is placed in 3D.
    pub fn spatialize(&self) -> Spatialize {
        self.read(|it| it.params.spatialize)
    }

    /// Sets the distance at which the source has its plain gain.
    pub fn set_reference_distance(&self, units: f32) -> Result<()> {
        self.set(SourceSetting::ReferenceDistance(units))
    }

    /// The reference distance, at first 1.
    pub fn reference_distance(&self) -> f32 {
        self.read(|it| it.params.reference_distance)
    }

    /// Sets the distance beyond which the clamped models and tables attenuate no further.
    pub fn set_max_distance(&self, units: f32) -> Result<()> {
        self.set(SourceSetting::MaxDistance(units))
    }

    /// The maximum distance, at first `f32::MAX`.
    pub fn max_distance(&self) -> f32 {
        self.read(|it| it.params.max_distance)
    }

    /// Scales how fast gain falls with distance. With 0 it does not fall.
    pub fn set_rolloff_factor(&self, factor: f32) -> Result<()> {
        self.set(SourceSetting::RolloffFactor(factor))
    }

    /// The roll-off factor, at first 1.
    pub fn rolloff_factor(&self) -> f32 {
        self.read(|it| it.params.rolloff_factor)
    }

    /// Chooses the source's own distance model, which counts only after
    /// [`set_source_distance_models`](crate::Context::set_source_distance_models).
    pub fn set_distance_model(&self, model: DistanceModel) -> Result<()> {
        self.set(SourceSetting::DistanceModel(model))
    }

    /// The source's own distance model.
    pub fn distance_model(&self) -> DistanceModel {
        self.read(|it| it.params.distance_model)
    }

    /// Gives this source a curve of its own, in place of whatever model or table it would follow.
    /// The table is shared, not copied.
    pub fn set_attenuation_table(&self, table: Option<&AttenuationTable>) -> Result<()> {
        self.context.engine().set_source_table(self.context.id(), self.id, table.cloned())
    }

    /// The source's own attenuation table.
    pub fn attenuation_table(&self) -> Option<AttenuationTable> {
        self.read(|it| it.params.extras().table.clone())
    }

    /// Sets the full width, in degrees, of the cone within which the source has its whole gain.
    pub fn set_cone_inner_angle(&self, degrees: f32) -> Result<()> {
        self.set(SourceSetting::ConeInnerAngle(degrees))
    }

    /// The inner angle, at first 360.
    pub fn cone_inner_angle(&self) -> f32 {
        self.read(|it| it.params.cone_inner_angle)
    }

    /// Sets the full width, in degrees, of the cone outside which the source has its outer gain.
    pub fn set_cone_outer_angle(&self, degrees: f32) -> Result<()> {
        self.set(SourceSetting::ConeOuterAngle(degrees))
    }

    /// The outer angle, at first 360.
    pub fn cone_outer_angle(&self) -> f32 {
        self.read(|it| it.params.cone_outer_angle)
    }

    /// Sets the gain outside the outer cone, from 0 to 1.
    pub fn set_cone_outer_gain(&self, gain: f32) -> Result<()> {
        self.set(SourceSetting::ConeOuterGain(gain))
    }

    /// The outer gain, at first 0.
    pub fn cone_outer_gain(&self) -> f32 {
        self.read(|it| it.params.cone_outer_gain)
    }

    /// Pans the source from -1 for left to 1 for right, for 2D games. Position, distance and HRTF
    /// then have no effect. Mono keeps its power, and stereo has its far side turned down. `None`
    /// returns the source to 3D.
    pub fn set_pan(&self, pan: Option<f32>) -> Result<()> {
        self.set(SourceSetting::Pan(pan))
    }

    /// The pan.
    pub fn pan(&self) -> Option<f32> {
        self.read(|it| it.params.extras().pan)
    }

    /// Switches the [balance](Self::set_balance) on. Mono then plays as two equal channels, at full
    /// gain on each side, and like stereo is not placed in 3D. A [pan](Self::set_pan) outranks it.
    pub fn set_balance_enabled(&self, enabled: bool) -> Result<()> {
        self.set(SourceSetting::BalanceEnabled(enabled))
    }

    /// Whether the balance is on.
    pub fn is_balance_enabled(&self) -> bool {
        self.read(|it| it.params.balance_enabled())
    }

    /// Turns the far side down and leaves the near one, from -1 for left to 1 for right. Unlike a
    /// pan, it leaves channels their directions. It must be [enabled](Self::set_balance_enabled).
    pub fn set_balance(&self, balance: f32) -> Result<()> {
        self.set(SourceSetting::Balance(balance))
    }

    /// The balance, at first 0.
    pub fn balance(&self) -> f32 {
        self.read(|it| it.params.balance())
    }

    /// Places the left and right channel of stereo sound, in radians anticlockwise from ahead.
    pub fn set_stereo_angles(&self, radians: [f32; 2]) -> Result<()> {
        self.set(SourceSetting::StereoAngles(radians))
    }

    /// The stereo angles, at first 30 degrees to each side.
    pub fn stereo_angles(&self) -> [f32; 2] {
        self.read(|it| it.params.extras().stereo_angles)
    }
}

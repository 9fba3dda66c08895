//! Sources that surround the listener: large ones, ambisonic fields and super stereo.

use aloud_core::{Result, raw::SourceSetting};

use super::Source;

impl Source {
    /// Gives a source that is placed in 3D a size, in units. The more of the listener's view it
    /// fills, the less direction it has, and from its middle it sounds from all around.
    pub fn set_radius(&self, units: f32) -> Result<()> {
        self.set(SourceSetting::Radius(units))
    }

    /// The radius, at first 0.
    pub fn radius(&self) -> f32 {
        self.read(|it| it.params.radius())
    }

    /// Points the front of an ambisonic, UHJ or super stereo field. The field stays put as the
    /// listener turns, unless the source is [relative](Self::set_relative).
    pub fn set_forward(&self, forward: impl Into<[f32; 3]>) -> Result<()> {
        self.set(SourceSetting::Forward(forward.into()))
    }

    /// Where the front of its field is, at first towards -z.
    pub fn forward(&self) -> [f32; 3] {
        self.read(|it| it.params.forward())
    }

    /// Points the top of its field. It need not be at right angles to [`forward`](Self::forward).
    pub fn set_up(&self, up: impl Into<[f32; 3]>) -> Result<()> {
        self.set(SourceSetting::Up(up.into()))
    }

    /// Where the top of its field is, at first towards +y.
    pub fn up(&self) -> [f32; 3] {
        self.read(|it| it.params.up())
    }

    /// Plays stereo as a field that wraps round the listener. Other layouts are not affected.
    pub fn set_super_stereo(&self, enabled: bool) -> Result<()> {
        self.set(SourceSetting::SuperStereo(enabled))
    }

    /// Whether stereo plays as a field.
    pub fn is_super_stereo(&self) -> bool {
        self.read(|it| it.params.super_stereo())
    }

    /// Sets how far super stereo wraps round, from 0 for all ahead to 1. It is widest from 0.7 on.
    pub fn set_super_stereo_width(&self, width: f32) -> Result<()> {
        self.set(SourceSetting::SuperStereoWidth(width))
    }

    /// The width of super stereo, at first 0.46.
    pub fn super_stereo_width(&self) -> f32 {
        self.read(|it| it.params.super_stereo_width())
    }
}

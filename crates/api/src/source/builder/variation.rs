//! What a sound player needs of the builder that it is given.

use aloud_core::{
    Result,
    raw::{Params, SourceSetting},
};

use super::SourceBuilder;
use crate::Context;

impl SourceBuilder {
    /// The context and the properties that the source would have.
    pub(crate) fn preview(&self) -> Result<(&Context, Params)> {
        let mut params = Params::default();
        self.settings.iter().try_for_each(|&setting| params.apply(setting))?;
        Ok((&self.context, params))
    }

    /// Multiplies the gain and the pitch of its `params`. A gain that is raised takes the maximum
    /// gain along, which would otherwise undo that.
    pub(crate) fn varied(self, params: &Params, gain: f32, pitch: f32) -> Self {
        self.with(SourceSetting::Gain(params.gain * gain))
            .with(SourceSetting::MaxGain((params.max_gain * gain.max(1.0)).min(f32::MAX)))
            .with(SourceSetting::Pitch(params.pitch * pitch))
    }
}

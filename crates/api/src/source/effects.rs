//! A source's filters and its sends to effect slots.

use aloud_core::{
    Filter, Result,
    raw::{AuxSend, SourceSetting},
};

use super::Source;
use crate::EffectSlot;

impl Source {
    /// Filters the direct path. The sends are not affected, so a gain of 0 leaves only the effects.
    pub fn set_filter(&self, filter: Filter) -> Result<()> {
        self.set(SourceSetting::DirectFilter(filter))
    }

    /// The filter on the direct path.
    pub fn filter(&self) -> Filter {
        self.read(|it| it.params.direct_filter)
    }

    /// Sends the sound through `filter` to `slot`, as well as along the direct path. A source has
    /// sends 0 and 1, and [up to six](crate::Device::set_max_sends).
    pub fn set_send(&self, index: usize, slot: &EffectSlot, filter: Filter) -> Result<()> {
        self.set(SourceSetting::Send(
            index,
            Some(AuxSend { slot: slot.id_in(&self.context)?, filter }),
        ))
    }

    /// Disconnects a send.
    pub fn clear_send(&self, index: usize) -> Result<()> {
        self.set(SourceSetting::Send(index, None))
    }

    /// Dulls the treble with distance, from 0 to 10. With 1, as in real air, 5 kHz loses 0.05 dB
    /// a metre.
    pub fn set_air_absorption(&self, factor: f32) -> Result<()> {
        self.set(SourceSetting::AirAbsorption(factor))
    }

    /// The air absorption factor, at first 0.
    pub fn air_absorption(&self) -> f32 {
        self.read(|it| it.params.extras().air_absorption)
    }

    /// Scales how fast the sends fall with distance, from 0 to 10.
    pub fn set_room_rolloff_factor(&self, factor: f32) -> Result<()> {
        self.set(SourceSetting::RoomRolloffFactor(factor))
    }

    /// The room roll-off factor, at first 0.
    pub fn room_rolloff_factor(&self) -> f32 {
        self.read(|it| it.params.extras().room_rolloff_factor)
    }

    /// Sets the high-frequency gain outside the outer cone, from 0 to 1.
    pub fn set_cone_outer_gain_hf(&self, gain: f32) -> Result<()> {
        self.set(SourceSetting::ConeOuterGainHf(gain))
    }

    /// The outer high-frequency gain, at first 1.
    pub fn cone_outer_gain_hf(&self) -> f32 {
        self.read(|it| it.params.extras().cone_outer_gain_hf)
    }

    /// Lets the cone dull the direct path, as it does at first.
    pub fn set_auto_direct_hf(&self, enabled: bool) -> Result<()> {
        self.set(SourceSetting::AutoDirectHf(enabled))
    }

    /// Whether the cone dulls the direct path.
    pub fn has_auto_direct_hf(&self) -> bool {
        self.read(|it| it.params.extras().auto_direct_hf)
    }

    /// Lets distance and cone turn the sends down, as they do at first.
    pub fn set_auto_send_gain(&self, enabled: bool) -> Result<()> {
        self.set(SourceSetting::AutoSendGain(enabled))
    }

    /// Whether distance and cone turn the sends down.
    pub fn has_auto_send_gain(&self) -> bool {
        self.read(|it| it.params.extras().auto_send_gain)
    }

    /// Lets the cone dull the sends, as it does at first.
    pub fn set_auto_send_hf(&self, enabled: bool) -> Result<()> {
        self.set(SourceSetting::AutoSendHf(enabled))
    }

    /// Whether the cone dulls the sends.
    pub fn has_auto_send_hf(&self) -> bool {
        self.read(|it| it.params.extras().auto_send_hf)
    }
}

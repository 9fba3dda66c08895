//! What becomes of a source that has no handle left.

use std::time::Duration;

use super::{Command, DeviceState, Source, SourceState};
use crate::{Result, handoff::Progress};

/// What a playing source does when its handle is dropped. A paused one always stops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OnDrop {
    /// A sound that will end by itself plays out. One that loops or waits to be fed stops.
    #[default]
    PlayOut,
    /// It stops.
    Stop,
    /// It fades to silence over this time, and then stops.
    FadeOut(Duration),
    /// It plays on even if it loops, for as long as its context lives.
    KeepPlaying,
}

impl Source {
    pub(super) fn release(
        &mut self,
        on_drop: OnDrop,
        progress: &Progress,
        device: &DeviceState,
    ) -> Result<()> {
        match on_drop {
            OnDrop::PlayOut => {}
            OnDrop::Stop => self.command(Command::Stop, progress, device)?,
            OnDrop::FadeOut(duration) => self.fade_out(duration, device),
            OnDrop::KeepPlaying => self.rare.get_or_insert_default().keeps_playing = true,
        }
        Ok(())
    }

    /// Whether a source that was released is still needed.
    pub fn outlives_handle(&self) -> bool {
        let keeps_playing = self.rare.as_ref().is_some_and(|rare| rare.keeps_playing);
        self.ends_by_itself() || (keeps_playing && self.playback.state == SourceState::Playing)
    }
}

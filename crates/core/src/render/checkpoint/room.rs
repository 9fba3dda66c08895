//! Taking a checkpoint in passing, which leaves the sound as it is.

use std::sync::Arc;

use super::{Checkpoint, VoiceCheckpoint};
use crate::{
    model::buffer::BufferedFrames,
    render::{Mixer, scene::Scene},
};

/// The voices, timers and clocks that there is room for, beyond twice those that were seen.
const SPARE: usize = 1_024;

/// Memory for one checkpoint of a scene that is not known yet.
pub struct CheckpointRoom {
    /// It has no tail, as nothing is faded out.
    pub checkpoint: Checkpoint,
    callbacks: Vec<BufferedFrames>,
}

impl CheckpointRoom {
    /// Enough for twice the voices, timers, clocks and callback buffers of `scene`.
    pub fn like(scene: Option<&Scene>) -> Self {
        let banks = scene.into_iter().flat_map(|scene| &scene.banks);
        let sources = banks.flat_map(|bank| &bank.snapshot.voices);
        let voices = Vec::with_capacity(2 * sources.clone().count() + SPARE);
        let timers = Vec::with_capacity(2 * scene.map_or(0, |it| it.timers().count()) + SPARE);
        let clocks = Vec::with_capacity(2 * scene.map_or(0, |it| it.clocks().count()) + SPARE);
        let streams = sources.filter_map(|source| source.playback.callback_stream.as_deref());
        let mut callbacks: Vec<_> =
            streams.flat_map(|stream| [stream; 2]).map(BufferedFrames::room_for).collect();
        // Each stream then takes the smallest that is large enough.
        callbacks.sort_by_key(|room| room.bytes.capacity());
        Self {
            checkpoint: Checkpoint { voices, timers, clocks, ..Checkpoint::default() },
            callbacks,
        }
    }
}

impl Mixer {
    /// The scene that is playing, to hold on to.
    pub fn shared_scene(&self) -> Option<&Arc<Scene>> {
        self.scene.as_ref()
    }

    /// Notes how far every voice, timer and clock has got, unless `room` is too small. It changes
    /// nothing else.
    pub fn note_progress(&self, room: &mut CheckpointRoom) -> Option<()> {
        let CheckpointRoom { checkpoint, callbacks } = room;
        checkpoint.clock = self.clock();
        self.scene()?.note_time(checkpoint)?;
        for bank in &self.scene()?.banks {
            for source in &bank.snapshot.voices {
                if checkpoint.voices.len() == checkpoint.voices.capacity() {
                    return None;
                }
                let (serial, index) = (bank.snapshot.serial, source.id.index());
                let mut voice = VoiceCheckpoint { bank: serial, index, ..Default::default() };
                if let Some(stream) = &source.playback.callback_stream {
                    let fits = |it: &BufferedFrames| it.bytes.capacity() as u64 >= stream.size();
                    let smallest = callbacks.iter().position(fits)?;
                    voice.buffered = Some(callbacks.remove(smallest));
                }
                voice.note_progress(bank);
                voice.note_callback_data(bank);
                checkpoint.voices.push(voice);
            }
        }
        Some(())
    }
}

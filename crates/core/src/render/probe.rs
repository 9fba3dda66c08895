//! A look at one voice between two blocks, for the inspection of a recording.

use aloud_dsp::FRAC_BITS;

use super::sample_reader::Cursor;
use crate::{Cue, render::scene::SceneBank};

#[derive(Clone, Copy, Default)]
pub struct VoiceProbe {
    cursor: Cursor,
    /// Frames until it starts, and frames since its data ran out.
    pub delay: u64,
    pub starved: u32,
    pub faded_out: bool,
    /// Whether it waits for a cue, and whether one has stopped it.
    pub is_waiting: bool,
    pub was_stopped: bool,
}

impl VoiceProbe {
    pub fn at(bank: &SceneBank, index: usize) -> Self {
        let Some(voices) = bank.voices.borrow() else { return Self::default() };
        let (voice, dsp) = (&voices.states[index], bank.dsp(index).and_then(|(_, it)| it.borrow()));
        let faded_out = dsp.is_some_and(|dsp| dsp.tweens.faded_out());
        Self {
            cursor: voice.cursor,
            delay: voice.delay.frames(),
            starved: voice.starved,
            faded_out,
            is_waiting: voice.is_waiting,
            was_stopped: bank.voice(index).is_some_and(|it| it.playback.cues.has_come(Cue::Stop)),
        }
    }

    /// The frames of output for which it had data since `earlier`, if it went straight on at one
    /// speed.
    pub fn frames_since(self, earlier: Self) -> Option<u64> {
        let place = |it: Cursor| (i128::from(it.frame) << FRAC_BITS) + i128::from(it.frac);
        let way = u64::try_from(place(self.cursor) - place(earlier.cursor)).ok()?;
        way.checked_div(self.cursor.step).filter(|frames| frames * self.cursor.step == way)
    }
}

//! Lets the engine stream a sound.

use aloud_core::{Format, Result, raw::Decoder};

use crate::decode::Frames;

pub(crate) struct SoundDecoder(pub Box<dyn Frames>);

impl Decoder for SoundDecoder {
    fn format(&self) -> Format {
        self.0.format()
    }

    fn length(&self) -> Option<u64> {
        self.0.duration().map(|length| self.format().frames_in(length))
    }

    fn read(&mut self, frames: usize, out: &mut Vec<f32>) -> Result<usize> {
        Ok(self.0.read(frames, out)?)
    }

    fn seek(&mut self, frame: u64) -> Result<()> {
        Ok(self.0.seek(self.format().duration_of(frame))?)
    }
}

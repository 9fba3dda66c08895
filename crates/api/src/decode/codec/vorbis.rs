//! Vorbis, with lewton. Symphonia garbles channels that are not coupled with each other.

pub(in crate::decode) mod codebooks;

use super::VORBIS_ORDER;
use crate::decode::DecodeError;
use codebooks::check_codebooks;
use lewton::{
    audio::{PreviousWindowRight, read_audio_packet_generic},
    header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup},
};
use symphonia::core::codecs::audio::AudioCodecParameters;

const IDENTIFICATION_BYTES: usize = 30;

pub(in crate::decode) struct Vorbis {
    ident: IdentHeader,
    setup: SetupHeader,
    window: PreviousWindowRight,
    /// What lewton gave for the packet before, by channel.
    previous: Vec<Vec<f32>>,
}

impl Vorbis {
    pub(super) fn new(parameters: &AudioCodecParameters) -> Result<Self, DecodeError> {
        let headers = parameters.extra_data.as_deref().unwrap_or_default();
        let (ident, setup) =
            headers.split_at_checked(IDENTIFICATION_BYTES).ok_or_else(DecodeError::cut_short)?;
        check_codebooks(setup)?;
        let ident = read_header_ident(ident).map_err(DecodeError::damaged)?;
        let sizes = (ident.blocksize_0, ident.blocksize_1);
        let setup =
            read_header_setup(setup, ident.audio_channels, sizes).map_err(DecodeError::damaged)?;
        Ok(Self { ident, setup, window: PreviousWindowRight::new(), previous: Vec::new() })
    }

    /// The `frames` from the middle of the block before to the middle of this one.
    pub(super) fn decode(&mut self, packet: &[u8], frames: usize) -> Option<Vec<f32>> {
        let read = |window: &mut PreviousWindowRight| {
            read_audio_packet_generic::<Vec<Vec<f32>>>(&self.ident, &self.setup, packet, window)
                .ok()
        };
        let order = VORBIS_ORDER.get(usize::from(self.ident.audio_channels) - 1)?;
        let (planes, mut samples) = (read(&mut self.window)?, vec![0.0; frames * order.len()]);
        if planes[0].is_empty() {
            // lewton drops all of a first block, also what lies past its middle. It gives that
            // when the block follows itself.
            let mut window = PreviousWindowRight::new();
            self.previous = read(&mut window).and_then(|_| read(&mut window)).unwrap_or_default();
            return Some(samples);
        }
        // It gives the flat end of a long block early, when a short block follows.
        let early = frames.saturating_sub(planes[0].len());
        for (channel, &from) in order.iter().enumerate() {
            let before =
                self.previous.get(from).and_then(|it| it.get(it.len().checked_sub(early)?..));
            let slots = samples.iter_mut().skip(channel).step_by(order.len());
            let slots = slots.skip(if before.is_some() { 0 } else { early });
            let values = before.unwrap_or_default().iter().chain(&planes[from]);
            slots.zip(values).for_each(|(slot, value)| *slot = *value);
        }
        self.previous = planes;
        Some(samples)
    }
}

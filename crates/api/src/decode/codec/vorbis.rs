//! Vorbis, with lewton. Symphonia garbles channels that are not coupled with each other.

use super::VORBIS_ORDER;
use crate::decode::{DecodeError, bytes::little_endian};
use lewton::{
    audio::{PreviousWindowRight, read_audio_packet_generic},
    header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup},
};
use symphonia::{core::codecs::audio::AudioCodecParameters, default::codecs::VorbisDecoder};

const IDENTIFICATION_BYTES: usize = 30;
/// The most words of memory for all of a file's code books. Real ones need under a tenth of this.
const MOST_CODEBOOK_WORDS: u64 = 1 << 25;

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
        // lewton allocates whatever a code book states. A sync word may also occur by chance, and
        // then Symphonia, which reads the header properly and limits each book, has to agree.
        if codebook_words(setup, u64::MAX) > MOST_CODEBOOK_WORDS
            && (codebook_words(setup, 32) > MOST_CODEBOOK_WORDS
                || VorbisDecoder::try_new(parameters, &Default::default()).is_err())
        {
            return Err(DecodeError::damaged("its code books are too large"));
        }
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

/// The memory that the code books of up to `widest` dimensions expand to. A few bytes can state
/// gigabytes. Each book starts with a sync word, at any bit.
fn codebook_words(setup: &[u8], widest: u64) -> u64 {
    let words = setup.windows(9).flat_map(|window| {
        let word = u128::from(little_endian(&window[..8])) | u128::from(window[8]) << 64;
        (0..8).map(move |bit| (word >> bit) as u64)
    });
    let books = words.filter(|word| word & 0xff_ffff == 0x56_4342);
    let sizes = books.map(|word| (word >> 24 & 0xffff, word >> 40)).filter(|size| size.0 <= widest);
    sizes.fold(0, |sum, (width, entries)| sum.saturating_add(entries * (width + 16)))
}

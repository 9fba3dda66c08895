//! Decodes one packet at a time, with the library that does its codec right.

#[cfg(not(target_arch = "x86"))]
mod opus;
mod vorbis;

use super::{DecodeError, packets::frames_of};
#[cfg(not(target_arch = "x86"))]
use opus::Opus;
use symphonia::{
    core::{
        codecs::audio::{
            AudioCodecParameters, AudioDecoder, AudioDecoderOptions,
            well_known::{CODEC_ID_FLAC, CODEC_ID_OPUS, CODEC_ID_VORBIS},
        },
        packet::Packet,
    },
    default::codecs::FlacDecoder,
};
use vorbis::Vorbis;
pub(super) use vorbis::codebooks;

/// Any other rate in an Opus header is only a note.
const OPUS_RATE: u64 = 48_000;

/// For each count of channels, where those of WAV's order are in Vorbis's, which Opus shares.
const VORBIS_ORDER: [&[usize]; 8] = [
    &[0],
    &[0, 1],
    &[0, 2, 1],
    &[0, 1, 2, 3],
    &[0, 2, 1, 3, 4],
    &[0, 2, 1, 5, 3, 4],
    &[0, 2, 1, 6, 5, 3, 4],
    &[0, 2, 1, 7, 5, 6, 3, 4],
];

pub(super) enum Codec {
    Vorbis(Box<Vorbis>),
    Flac(Box<FlacDecoder>),
    /// Symphonia misreads the 33-bit side channel of 32-bit stereo FLAC.
    WideFlac,
    /// Symphonia misreads mixed blocks, and refuses a change of channels.
    Mpeg {
        decoder: Box<nanomp3::Decoder>,
        channels: usize,
    },
    #[cfg(not(target_arch = "x86"))]
    Opus(Opus),
}

/// How many frames before a seek's target decoding must start, in a stream that holds `packet`.
pub(super) fn pre_roll(parameters: &AudioCodecParameters, packet: &Packet) -> u64 {
    match (parameters.codec, packet.data.first()) {
        (CODEC_ID_FLAC, _) => 0,
        // The longest block.
        (CODEC_ID_VORBIS, _) => 1 << 13,
        // Opus predicts from all that came before, and forgets most slowly in its speech modes.
        (CODEC_ID_OPUS, Some(..0x80)) => 60 * OPUS_RATE,
        (CODEC_ID_OPUS, _) => 2 * OPUS_RATE,
        // The bit reservoir at the lowest bit rate.
        _ => 1 << 15,
    }
}

/// nanomp3 panics on such an MP3 frame, which on the web is fatal.
fn has_mixed_blocks_at_8_khz(frame: &[u8]) -> bool {
    let [_, kind, rate, mode, ..] = *frame else { return false };
    if kind & 0x1e != 0x02 || rate & 0x0c != 0x08 {
        return false;
    }
    let (channels, side_info) =
        (if mode >> 6 == 3 { 1 } else { 2 }, if kind & 1 == 0 { 48 } else { 32 });
    let bit = |at: usize| frame.get(at / 8).map_or(0, |byte| byte >> (7 - at % 8) & 1);
    // Of each channel's 63 bits, four say: a switch of window, to short blocks, which are mixed.
    let mut flags = (0..channels).map(|channel| side_info + 8 + channels + 63 * channel + 38);
    flags.any(|at| [0, 1, 2, 3].map(|offset| bit(at + offset)) == [1, 1, 0, 1])
}

impl Codec {
    pub(super) fn new(
        parameters: &AudioCodecParameters,
        channels: usize,
    ) -> Result<Self, DecodeError> {
        let options = AudioDecoderOptions::default();
        let refused = DecodeError::library;
        Ok(match parameters.codec {
            CODEC_ID_FLAC if channels == 2 && parameters.bits_per_sample == Some(32) => {
                Self::WideFlac
            }
            CODEC_ID_FLAC => {
                Self::Flac(Box::new(FlacDecoder::try_new(parameters, &options).map_err(refused)?))
            }
            CODEC_ID_VORBIS => Self::Vorbis(Box::new(Vorbis::new(parameters)?)),
            #[cfg(target_arch = "x86")]
            CODEC_ID_OPUS => return Err(DecodeError::unsupported("Opus on 32-bit x86")),
            #[cfg(not(target_arch = "x86"))]
            CODEC_ID_OPUS => {
                Opus::new(parameters.extra_data.as_deref().unwrap_or_default(), channels)
                    .map(Self::Opus)
                    .ok_or_else(|| DecodeError::damaged("its table of channels is wrong"))?
            }
            _ => Self::Mpeg { decoder: Box::default(), channels },
        })
    }

    /// Interleaved samples in WAV's channel order, or `None` if the packet is corrupt.
    pub(super) fn decode(&mut self, packet: &Packet) -> Option<Vec<f32>> {
        let (mut samples, frames) = (Vec::new(), frames_of(packet) as usize);
        match self {
            Self::Vorbis(decoder) => return decoder.decode(&packet.data, frames),
            Self::Flac(decoder) => {
                decoder.decode(packet).ok()?.copy_to_vec_interleaved(&mut samples);
            }
            Self::WideFlac => {
                let mut reader = flac_codec::decode::FlacStreamReader::new(&packet.data[..]);
                samples.extend(
                    reader.read().ok()?.samples.iter().map(|&it| it as f32 / 2f32.powi(31)),
                );
            }
            Self::Mpeg { .. } if has_mixed_blocks_at_8_khz(&packet.data) => return None,
            Self::Mpeg { decoder, channels } => {
                samples.resize(nanomp3::MAX_SAMPLES_PER_FRAME, 0.0);
                match decoder.decode(&packet.data, &mut samples).1 {
                    Ok(info) if usize::from(info.channels.num()) < *channels => {
                        samples = samples[..frames].iter().flat_map(|&it| [it; 2]).collect();
                    }
                    // A piece cut from a longer stream refers to frames that it lacks.
                    Ok(_) | Err(nanomp3::DecodeError::ReservoirUnavailable(_)) => {}
                    Err(_) => return None,
                }
                samples.truncate(frames * *channels);
            }
            #[cfg(not(target_arch = "x86"))]
            Self::Opus(decoder) => return decoder.decode(&packet.data, frames),
        }
        Some(samples)
    }
}

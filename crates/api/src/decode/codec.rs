//! Runs a codec over a view of a file.

use super::{bytes::View, survey::Survey};
use lewton::inside_ogg::OggStreamReader;
use std::iter;

/// Interleaved samples in WAV's channel order. They just end where decoding fails.
pub(super) type Samples = Box<dyn Iterator<Item = f32> + Send>;

// rodio's samples are `f64` if any crate in the program turns on its `64bit` feature.
#[allow(clippy::unnecessary_cast)]
pub(super) fn decode(survey: &Survey, view: View) -> Option<Samples> {
    if survey.codec == Codec::Vorbis && survey.channels > 2 {
        return surround_vorbis(view, survey.channels);
    }
    let builder = rodio::Decoder::builder().with_data(view).with_seekable(false);
    Some(Box::new(builder.with_gapless(false).build().ok()?.map(|sample| sample as f32)))
}

/// What decoding needs to know of a file's codec.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Codec {
    /// PCM, ADPCM and FLAC, which can start at any mark.
    #[default]
    Independent,
    Mp3,
    Vorbis,
}

/// rodio's Vorbis codec, Symphonia 0.5, loses channels that are not coupled with each other.
fn surround_vorbis(view: View, channels: usize) -> Option<Samples> {
    let order: &[usize] = match channels {
        3 => &[0, 2, 1],
        4 => &[0, 1, 2, 3],
        5 => &[0, 2, 1, 3, 4],
        6 => &[0, 2, 1, 5, 3, 4],
        7 => &[0, 2, 1, 6, 5, 3, 4],
        _ => &[0, 2, 1, 7, 5, 6, 3, 4],
    };
    let mut reader = OggStreamReader::new(view).ok()?;
    let packets = iter::from_fn(move || reader.read_dec_packet_generic::<Vec<Vec<f32>>>().ok()?);
    Some(Box::new(packets.flat_map(move |planes| {
        let (count, frames) = (order.len(), planes[0].len());
        (0..frames * count).map(move |at| planes[order[at % count]][at / count])
    })))
}

//! Opus, with opus-pure. Its own surround decoder knows only one way to pair up channels, and
//! ffmpeg writes others.

use super::{OPUS_RATE, VORBIS_ORDER};
use opus_pure::OpusDecoder;

pub(in crate::decode) struct Opus {
    /// The stereo streams, and then the mono ones.
    streams: Vec<OpusDecoder>,
    stereo_streams: usize,
    /// For each channel in WAV's order, which of all the streams' channels it is.
    mapping: Vec<usize>,
    gain: f32,
}

impl Opus {
    /// Reads the identification header (RFC 7845, 5.1).
    pub(super) fn new(head: &[u8], channels: usize) -> Option<Self> {
        let (&[low, high, family], table) = head.get(16..)?.split_first_chunk()?;
        let (streams, stereo_streams, mapping) = match table {
            _ if family == 0 => (1, channels - 1, &[0, 1][..]),
            [streams, stereo, mapping @ ..] => ((*streams).into(), (*stereo).into(), mapping),
            _ => return None,
        };
        let decoder =
            |index| OpusDecoder::new(OPUS_RATE as i32, 1 + usize::from(index < stereo_streams));
        let order = VORBIS_ORDER.get(channels - 1).filter(|_| (1..=8).contains(&streams))?;
        Some(Self {
            streams: (0..streams).map(decoder).collect::<Result<_, _>>().ok()?,
            stereo_streams,
            mapping: order
                .iter()
                .map(|&at| Some((*mapping.get(at)?).into()))
                .collect::<Option<_>>()?,
            gain: 10f32.powf(f32::from(i16::from_le_bytes([low, high])) / 256.0 / 20.0),
        })
    }

    pub(super) fn decode(&mut self, mut packet: &[u8], frames: usize) -> Option<Vec<f32>> {
        let (channels, last) = (self.mapping.len(), self.streams.len() - 1);
        let (mut samples, mut decoded, mut first) = (vec![0.0; frames * channels], Vec::new(), 0);
        for (index, stream) in self.streams.iter_mut().enumerate() {
            let own = if index == last { packet.into() } else { take_delimited(&mut packet)? };
            let width = 1 + usize::from(index < self.stereo_streams);
            decoded.resize(frames * width, 0.0);
            stream.decode(&own, frames, &mut decoded).ok().filter(|&count| count == frames)?;
            for (channel, &from) in self.mapping.iter().enumerate() {
                if (first..first + width).contains(&from) {
                    let pairs = samples.chunks_exact_mut(channels).zip(decoded.chunks_exact(width));
                    pairs.for_each(|(out, own)| out[channel] = own[from - first] * self.gain);
                }
            }
            first += width;
        }
        Some(samples)
    }
}

/// Takes off a packet that states its last frame's size, and gives it without that (RFC 6716, B).
fn take_delimited(data: &mut &[u8]) -> Option<Vec<u8>> {
    let byte = |data: &mut &[u8]| data.split_off_first().map(|&byte| usize::from(byte));
    let size = |data: &mut &[u8]| match byte(data)? {
        low @ 252.. => Some(low + 4 * byte(data)?),
        size => Some(size),
    };
    let (whole, mut body) = (*data, 0);
    let (count, is_even) = match byte(data)? & 3 {
        0 => (1, true),
        code @ (1 | 2) => (2, code == 1),
        _ => {
            let flags = byte(data)?;
            let mut is_padded = flags & 0x40 != 0;
            while is_padded {
                let padding = byte(data)?;
                (body, is_padded) = (body + padding.min(254), padding == 255);
            }
            (flags & 0x3f, flags & 0x80 == 0)
        }
    };
    for _ in 1..if is_even { 1 } else { count } {
        body += size(data)?;
    }
    let header = &whole[..whole.len() - data.len()];
    body += size(data)? * if is_even { count } else { 1 };
    Some([header, data.split_off(..body)?].concat())
}

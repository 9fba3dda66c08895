//! MP3: frames end to end, between tags. It has no signature, so it is tried last.

use super::{Survey, corrupt_at, id3_size};
use crate::decode::{
    DecodeError,
    bytes::{Bytes, WINDOW, big_endian, little_endian},
    codec::Codec,
};

/// Frames by which every layer III decoder lags.
const DECODER_DELAY: u64 = 529;
/// The most unknown bytes after the last frame that pass as a tag rather than as lost sound.
const MOST_TRAILING: u64 = 1024;

pub(super) fn survey(bytes: &Bytes, start: u64) -> Result<Survey, DecodeError> {
    let Some((mut at, first)) = find_frames(bytes, start)? else {
        return Err(match Header::parse(&bytes.up_to(start, 4)?) {
            Some(header) if header.layer == 3 && start + 3 * header.size > bytes.len => {
                DecodeError::cut_short()
            }
            _ => DecodeError::foreign("its format is unknown, so it"),
        });
    };
    if first.layer != 3 {
        return Err(DecodeError::foreign("MP2"));
    }
    let mut survey = Survey {
        codec: Codec::Mp3,
        rate: first.rate,
        channels: first.channels,
        ..Survey::default()
    };
    let mut summary = None;
    while at < bytes.len {
        let head = bytes.up_to(at, 32)?;
        let Some(header) = Header::parse(&head) else {
            if let Some(size) = tag_size(&head) {
                at += size;
                continue;
            }
            let is_complete =
                summary.as_ref().is_some_and(|s: &Summary| s.frames == survey.frames.end);
            let is_tag = head.starts_with(b"LYRICS") || bytes.len - at <= MOST_TRAILING;
            if (is_complete || is_tag) && find_frames(bytes, at)?.is_none() {
                break;
            }
            return Err(corrupt_at(at));
        };
        if !header.is_like(first) {
            return Err(match find_frames(bytes, at)? {
                Some((next, _)) if next == at => {
                    DecodeError::unsupported("an MP3 file whose rate or channels change")
                }
                _ => corrupt_at(at),
            });
        }
        match Summary::parse(&bytes.exactly(at, header.size as usize)?, header) {
            Some(found) => summary = summary.or(Some(found)),
            None => survey.add(at..at + header.size, header.frames),
        }
        at += header.size;
    }
    if let Some(Summary { frames, delay, padding }) = summary {
        // Some encoders count the summary's own frame.
        if survey.frames.end + first.frames < frames {
            return Err(DecodeError::cut_short());
        }
        let padding = if survey.frames.end == frames { padding } else { 0 };
        survey.frames = delay..survey.frames.end.saturating_sub(padding);
    }
    Ok(survey)
}

fn tag_size(head: &[u8]) -> Option<u64> {
    match head {
        [b'T', b'A', b'G', ..] => Some(128),
        _ if head.starts_with(b"APETAGEX") => Some(32 + little_endian(head.get(12..16)?)),
        _ => id3_size(head),
    }
}

/// The first header near `start` that others follow, which chance would not arrange.
fn find_frames(bytes: &Bytes, start: u64) -> Result<Option<(u64, Header)>, DecodeError> {
    let window = bytes.up_to(start, WINDOW)?;
    let at = |offset: u64| Header::parse(window.get(offset as usize..)?);
    let found = (0..window.len() as u64).find_map(|offset| {
        let (first, mut next) = (at(offset)?, offset);
        // After junk it takes more to be sure, and a file that ends so soon is no evidence.
        for _ in 0..if offset == 0 { 3 } else { 8 } {
            next += at(next).filter(|header| header.is_like(first))?.size;
            if offset == 0 && start + next == bytes.len {
                break;
            }
        }
        Some((start + offset, first))
    });
    Ok(found)
}

#[derive(Clone, Copy)]
struct Header {
    layer: u8,
    rate: u32,
    channels: usize,
    frames: u64,
    size: u64,
}

impl Header {
    /// Reads layer II as well, so as to name it.
    fn parse(head: &[u8]) -> Option<Self> {
        let &[0xff, kind @ 0xe0..=0xff, rates, mode, ..] = head else { return None };
        let halvings = [Some(2), None, Some(1), Some(0)][usize::from(kind >> 3 & 3)]?;
        let rate = [44_100u32, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? >> halvings;
        let layer = 4 - (kind >> 1 & 3);
        let kilobits: [u64; 14] = match (layer, halvings) {
            (2, 0) => [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
            (3, 0) => [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
            (2 | 3, _) => [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
            _ => return None,
        };
        let kilobits = kilobits.get(usize::from(rates >> 4).checked_sub(1)?)?;
        let frames = if layer == 3 && halvings > 0 { 576 } else { 1152 };
        let size = frames * kilobits * 125 / u64::from(rate) + u64::from(rates >> 1 & 1);
        Some(Self { layer, rate, channels: if mode >> 6 == 3 { 1 } else { 2 }, frames, size })
    }

    fn is_like(self, other: Self) -> bool {
        (self.layer, self.rate, self.channels) == (other.layer, other.rate, other.channels)
    }
}

/// What an encoder says of the whole file, in a first frame that holds no sound.
struct Summary {
    /// With the delay and padding, or 0 if it is not stated.
    frames: u64,
    delay: u64,
    padding: u64,
}

impl Summary {
    fn parse(frame: &[u8], header: Header) -> Option<Self> {
        if frame.get(36..40) == Some(b"VBRI") {
            let frames = big_endian(frame.get(50..54)?) * header.frames;
            return Some(Self { frames, delay: 0, padding: 0 });
        }
        let side_info = match (header.frames, header.channels) {
            (1152, 2) => 32,
            (576, 1) => 9,
            _ => 17,
        };
        let (head, rest) = frame.get(4 + side_info..)?.split_at_checked(8)?;
        if !matches!(&head[..4], b"Xing" | b"Info") {
            return None;
        }
        let has = |field: usize| head[7] >> field & 1 == 1;
        let frames = rest.get(..4).filter(|_| has(0)).map_or(0, big_endian) * header.frames;
        let fields: usize = (0..4).filter(|&field| has(field)).map(|f| [4, 4, 100, 4][f]).sum();
        let lame = rest.get(fields..fields + 24);
        let (delay, padding) = match lame {
            Some(lame) if matches!(&lame[..4], b"LAME" | b"Lavf" | b"Lavc") => {
                let both = big_endian(&lame[21..]);
                ((both >> 12) + DECODER_DELAY, (both & 0xfff).saturating_sub(DECODER_DELAY))
            }
            _ => (0, 0),
        };
        Some(Self { frames, delay, padding })
    }
}

//! Ogg (RFC 3533): numbered, checksummed pages. Those of the first Vorbis stream are kept.

use super::{Crc, Mark, Survey, corrupt_at, join};
use crate::decode::{
    DecodeError,
    bytes::{Bytes, little_endian},
    codec::Codec,
};
use std::ops::Range;

static CRC: Crc = Crc::new(0x04c1_1db7, 32);
const CONTINUED: u8 = 1;
const FIRST: u8 = 2;
const LAST: u8 = 4;
/// Identification, comments and code books.
const SETUP_PACKETS: usize = 3;
const FOREIGN: [(&[u8], &str); 3] =
    [(b"OpusHead", "Opus"), (b"\x7fFLAC", "FLAC in Ogg"), (b"Speex", "Speex")];

struct Page {
    range: Range<u64>,
    flags: u8,
    /// The count of frames at its end. It means nothing if no packet ends here.
    granule: u64,
    stream: u64,
    number: u64,
    packets: usize,
    body: Vec<u8>,
}

impl Page {
    fn at(bytes: &Bytes, at: u64) -> Result<Self, DecodeError> {
        let head = bytes.exactly(at, 27)?;
        if !head.starts_with(b"OggS") {
            return Err(corrupt_at(at));
        }
        let sizes = bytes.exactly(at + 27, head[26].into())?;
        let size: usize = sizes.iter().copied().map(usize::from).sum();
        let mut page = bytes.exactly(at, 27 + sizes.len() + size)?;
        page[22..26].fill(0);
        if u64::from(CRC.of(&page)) != little_endian(&head[22..26]) {
            return Err(corrupt_at(at));
        }
        Ok(Self {
            range: at..at + page.len() as u64,
            flags: head[5],
            granule: little_endian(&head[6..14]),
            stream: little_endian(&head[14..18]),
            number: little_endian(&head[18..22]),
            packets: sizes.iter().filter(|&&size| size < 255).count(),
            body: page.split_off(27 + sizes.len()),
        })
    }
}

pub(super) fn survey(bytes: &Bytes, start: u64) -> Result<Survey, DecodeError> {
    let first = find_vorbis(bytes, start)?;
    let mut survey = Survey {
        codec: Codec::Vorbis,
        channels: first.body[11].into(),
        rate: little_endian(&first.body[12..16]) as u32,
        ..Survey::default()
    };
    let (mut at, mut packets, mut previous) = (first.range.start, 0, None);
    loop {
        let page = Page::at(bytes, at)?;
        at = page.range.end;
        if page.stream != first.stream {
            continue;
        }
        // A recorded broadcast jumps from its set-up pages to wherever it had got to.
        if previous.is_some_and(|number| page.number != number + 1) && packets != SETUP_PACKETS {
            return Err(corrupt_at(page.range.start));
        }
        previous = Some(page.number);
        if packets < SETUP_PACKETS {
            join(&mut survey.setup, page.range);
        } else {
            // Decoding can start only where a packet does.
            if page.flags & CONTINUED == 0 {
                survey.add(page.range.clone(), 0);
            } else {
                join(&mut survey.sound, page.range.clone());
            }
            if page.packets > 0 && page.granule <= i64::MAX as u64 {
                if page.granule < survey.marks.last().map_or(0, |mark| mark.frame) {
                    return Err(corrupt_at(page.range.start));
                }
                survey.frames.end = page.granule;
                // The last page's count also cuts off the padding, so it cannot place the start.
                if page.flags & LAST == 0 && packets + page.packets > SETUP_PACKETS + 1 {
                    survey.anchor.get_or_insert(Mark { byte: at, frame: page.granule });
                }
            }
        }
        packets += page.packets;
        if page.flags & LAST != 0 {
            break;
        }
    }
    while let Ok(page) = Page::at(bytes, at) {
        if page.flags & FIRST != 0 {
            return Err(DecodeError::unsupported("a chain of several Ogg files in one"));
        }
        at = page.range.end;
    }
    Ok(survey)
}

/// Every stream's first page comes first. ffmpeg stores cover art as a stream of video.
fn find_vorbis(bytes: &Bytes, mut at: u64) -> Result<Page, DecodeError> {
    let mut name = "Ogg without Vorbis sound";
    loop {
        let page = Page::at(bytes, at)?;
        if page.body.starts_with(b"\x01vorbis") && page.body.len() >= 30 {
            return Ok(page);
        } else if page.flags & FIRST == 0 {
            return Err(DecodeError::foreign(name));
        }
        name = FOREIGN.iter().find(|(text, _)| page.body.starts_with(text)).map_or(name, |f| f.1);
        at = page.range.end;
    }
}

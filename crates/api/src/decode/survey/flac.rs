//! FLAC (RFC 9639). A frame does not state its size: it ends where its checksum comes right.

use super::{Crc, Survey};
use crate::decode::{
    DecodeError,
    bytes::{Bytes, WINDOW, big_endian},
};

static HEADER_CRC: Crc = Crc::new(0x07, 8);
static FRAME_CRC: Crc = Crc::new(0x8005, 16);
const STREAM_INFO: usize = 34;
const COMMENTS: u8 = 4;

pub(super) fn survey(bytes: &Bytes, start: u64) -> Result<Survey, DecodeError> {
    let info = bytes.exactly(start + 8, STREAM_INFO)?;
    let packed = big_endian(&info[10..18]);
    // It is 0 in a file that was written to a pipe.
    let stated = packed & ((1 << 36) - 1);
    let mut survey = Survey {
        rate: (packed >> 44) as u32,
        channels: (packed >> 41 & 7) as usize + 1,
        header: [&b"fLaC\x80\0\0\x22"[..], &info].concat(),
        ..Survey::default()
    };
    let mut at = start + 4;
    loop {
        let block = bytes.exactly(at, 4)?;
        let size = big_endian(&block[1..]);
        if block[0] & 0x7f == COMMENTS {
            let comments = bytes.up_to(at + 4, WINDOW.min(size as usize))?;
            survey.speaker_mask = speaker_mask(&comments).unwrap_or(0);
        }
        at += 4 + size;
        if block[0] & 0x80 != 0 {
            break;
        }
    }

    let broken = |at| DecodeError::damaged(format!("it is cut short or corrupt after byte {at}"));
    let mut next = Header::at(bytes, at)?;
    // A piece copied out of a longer file may keep that one's numbers, and its stated length.
    let is_whole = next.is_none_or(|first| first.number == 0);
    while let Some(header) = next {
        let is_last = stated > 0 && survey.frames.end + header.frames >= stated;
        let end;
        (end, next) = match frame_end(bytes, at, header)? {
            Some((end, None)) if !is_last && !is_trailer(bytes, end)? => return Err(broken(at)),
            found => found.ok_or_else(|| broken(at))?,
        };
        survey.add(at..end, header.frames);
        at = end;
    }
    let found = survey.frames.end;
    if found == 0 && at != bytes.len {
        return Err(broken(at));
    } else if is_whole && found < stated {
        return Err(DecodeError::damaged(format!("it is cut short, at frame {found} of {stated}")));
    }
    Ok(survey)
}

fn speaker_mask(comments: &[u8]) -> Option<u32> {
    let text = String::from_utf8_lossy(comments).to_ascii_lowercase();
    let (_, rest) = text.split_once("waveformatextensible_channel_mask=0x")?;
    u32::from_str_radix(rest.split(|c: char| !c.is_ascii_hexdigit()).next()?, 16).ok()
}

fn is_trailer(bytes: &Bytes, at: u64) -> Result<bool, DecodeError> {
    let rest = bytes.up_to(at, 3)?;
    Ok(matches!(&rest[..], b"" | b"TAG" | b"ID3" | b"APE"))
}

/// Where the frame at `start` ends, and the header after it if there is one.
fn frame_end(
    bytes: &Bytes,
    start: u64,
    header: Header,
) -> Result<Option<(u64, Option<Header>)>, DecodeError> {
    const STEP: usize = 4096;
    // Eight channels of 32 bits, stored as they are.
    let limit = bytes.len.min(start + 64 * header.frames + 64);
    let (mut crc, mut end) = (0, None);
    for from in (start..limit).step_by(STEP) {
        for (after, byte) in (from + 1..).zip(bytes.up_to(from, STEP)?) {
            crc = FRAME_CRC.step(crc, byte);
            if crc == 0 {
                match Header::at(bytes, after)? {
                    Some(next) if next.number == header.following => {
                        return Ok(Some((after, Some(next))));
                    }
                    _ if is_trailer(bytes, after)? => return Ok(Some((after, None))),
                    _ => end = Some((after, None)),
                }
            }
        }
    }
    Ok(end)
}

#[derive(Clone, Copy)]
struct Header {
    frames: u64,
    number: u64,
    /// The number that the next header must have.
    following: u64,
}

impl Header {
    fn at(bytes: &Bytes, at: u64) -> Result<Option<Self>, DecodeError> {
        Ok(Self::parse(&bytes.up_to(at, 16)?))
    }

    fn parse(head: &[u8]) -> Option<Self> {
        let &[0xff, sync @ (0xf8 | 0xf9), codes, _, lead, ..] = head else { return None };
        // The number is coded as UTF-8 is.
        let length = lead.leading_ones().min(7) as usize;
        let mut end = 4 + length.max(1);
        let more = head.get(5..end)?.iter();
        let number = more.fold(u64::from(lead & 0x7f >> length), |n, b| n << 6 | u64::from(b & 63));
        let frames = match usize::from(codes >> 4) {
            0 => return None,
            1 => 192,
            code @ 2..=5 => 144 << code,
            code @ 6..=7 => {
                let size = head.get(end..end + code - 5)?;
                end += size.len();
                big_endian(size) + 1
            }
            code => 1 << code,
        };
        end += match codes & 15 {
            12 => 1,
            13 | 14 => 2,
            _ => 0,
        };
        let following = number + if sync == 0xf8 { 1 } else { frames };
        (HEADER_CRC.of(head.get(..=end)?) == 0).then_some(Self { frames, number, following })
    }
}

//! FLAC (RFC 9639). The library gets the frames behind a header that cannot contradict them.

use super::{Segment, check_loss};
use crate::decode::{
    DecodeError,
    bytes::{Bytes, Parts, big_endian},
    packets::{Container, Packets, frames_of},
    tags::Tags,
};
use symphonia::{
    core::{
        checksum::Crc16Ansi,
        io::{BufReader, Monitor},
        meta::MetadataBuilder,
    },
    default::meta::embedded::flac::{FLAC_METADATA_INFO, read_flac_comment_block},
};

const STREAM_INFO: usize = 34;
const COMMENTS: u8 = 4;
/// Eight channels of 32 bits in the longest block, stored as they are.
const LONGEST_FRAME: usize = (32 << 16) + 64;

pub(super) fn probe(bytes: &Bytes, start: u64) -> Result<Segment, DecodeError> {
    let mut info = bytes.exactly(start + 8, STREAM_INFO)?;
    // It is 0 in a file that was written to a pipe.
    let stated = big_endian(&info[13..18]) & ((1 << 36) - 1);
    let (mut at, mut comments) = (start + 4, MetadataBuilder::new(FLAC_METADATA_INFO));
    while let [kind @ 0..=0xfe, size @ ..] = &bytes.up_to(at, 4)?[..] {
        let size = big_endian(size);
        if kind & 0x7f == COMMENTS {
            // Those before a malformed one still count.
            let block = bytes.up_to(at + 4, size as usize)?;
            let _ = read_flac_comment_block(&mut BufReader::new(&block), &mut comments);
        }
        at += 4 + size;
        if kind & 0x80 != 0 {
            break;
        }
    }
    let is_uneven = info[..2] != info[2..4];
    let (first, has_flag) = match bytes.up_to(at, 2)?[..] {
        [0xff, sync @ (0xf8 | 0xf9)] => (at, sync == 0xf9),
        [] if at == bytes.len && stated == 0 => return Err(DecodeError::no_sound()),
        _ => (start + 8 + STREAM_INFO as u64, is_uneven),
    };
    // The library skips frames that the stated sizes rule out, and wants the least block size to
    // differ from the greatest just when frames carry the flag. Old encoders did not set it.
    let least = if has_flag { 16 } else { u16::MAX };
    info[..10].copy_from_slice(&[&least.to_be_bytes()[..], &[0xff; 2], &[0; 6]].concat());
    info[13] &= 0xf0;
    info[14..18].fill(0);

    let scan = |end| {
        let parts = Parts::of([&b"fLaC\x80\0\0\x22"[..], &info].concat(), first..end);
        let mut count = Count { by_sample: has_flag || is_uneven, ..Count::default() };
        let (segment, _) = Packets::scan(Container::Flac, bytes, parts, |packet| {
            let number = packet.pts.get() as u64 / if has_flag { 1 } else { u64::from(least) };
            count.add(number, frames_of(packet), packet.data.len());
        })?;
        Ok((segment, count))
    };
    let (mut segment, mut count) = scan(bytes.len)?;
    if let Some(end) = last_frame_end(bytes, first + count.bytes)? {
        (segment, count) = scan(end)?;
    }
    // A piece copied out of a longer file may keep that one's numbers, and its stated length. And
    // among blocks of one size, a short one is the last, whatever is stated.
    let is_last_found = !count.by_sample && count.last.1 < count.longest;
    if count.first_number.unwrap_or(0) == 0 && !is_last_found {
        count.lost = count.lost.max(stated.saturating_sub(segment.frames.end));
    } else if count.first_number > Some(0) && stated == segment.frames.end + count.lost_before() {
        count.lost += count.lost_before();
    }
    check_loss(count.lost, segment.rate, count.longest)?;
    segment.tags = Tags::from_comments(&comments.build(), segment.rate);
    Ok(segment)
}

/// Follows the frames' numbers, which count either frames or samples.
#[derive(Default)]
struct Count {
    by_sample: bool,
    first_number: Option<u64>,
    /// The number and the length of the latest frame.
    last: (u64, u64),
    longest: u64,
    lost: u64,
    bytes: u64,
}

impl Count {
    fn add(&mut self, number: u64, length: u64, bytes: usize) {
        let step = number.saturating_sub(self.last.0);
        if self.first_number.is_some() && step > 1 && step != self.last.1 {
            let span = if self.by_sample { step } else { step * self.last.1 };
            self.lost += span.saturating_sub(self.last.1);
        }
        self.first_number.get_or_insert(number);
        (self.last, self.longest) = ((number, length), self.longest.max(length));
        self.bytes += bytes as u64;
    }

    fn lost_before(&self) -> u64 {
        self.first_number.unwrap_or(0) * if self.by_sample { 1 } else { self.longest }
    }
}

/// A frame does not state its size, so the library misses a last one that a tag or stray bytes
/// follow. It ends where its checksum comes right; taking too much does no harm.
fn last_frame_end(bytes: &Bytes, at: u64) -> Result<Option<u64>, DecodeError> {
    let rest = bytes.up_to(at, LONGEST_FRAME)?;
    if !matches!(rest[..], [0xff, 0xf8 | 0xf9, ..]) || at + (rest.len() as u64) < bytes.len {
        return Ok(None);
    }
    let mut crc = Crc16Ansi::new(0);
    let ends = (at + 1..).zip(rest).filter(|&(_, byte)| {
        crc.process_byte(byte);
        crc.crc() == 0
    });
    Ok(ends.last().map(|(end, _)| end))
}

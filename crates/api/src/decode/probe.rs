//! Recognises a file by its content, finds its sound and measures it, without decoding it.

mod flac;
mod mp3;
mod ogg;
mod riff;

use super::{
    DecodeError, DecodeErrorKind, blocks::Blocks, bytes::Bytes, packets::Packets, tags::Tags,
};
use std::ops::Range;

/// Higher rates come only from a damaged header.
const MAX_RATE: u32 = 3_072_000;

/// Formats that are only named: where their signature is, what it is, and the name.
const FOREIGN: [(usize, &[u8], &str); 17] = [
    (4, b"ftyp", "MP4 (AAC or ALAC)"),
    (0, b"\xff\xf1", "AAC"),
    (0, b"\xff\xf9", "AAC"),
    (0, b"\x0b\x77", "AC-3"),
    (0, b"\x1a\x45\xdf\xa3", "Matroska or WebM"),
    (0, b"\x30\x26\xb2\x75", "Windows Media"),
    (0, b"caff", "CAF"),
    (0, b".snd", "Sun AU"),
    (0, b"wvpk", "WavPack"),
    (0, b"MAC ", "Monkey's Audio"),
    (0, b"MThd", "MIDI"),
    (0, b"#!AMR", "AMR"),
    (0, b"riff", "Wave64"),
    (8, b"AVI ", "AVI"),
    (0, b"Creative Voice", "VOC"),
    (0, b"Extended Module", "XM"),
    (0, b"version https://git-lfs", "a Git LFS pointer in place of the sound"),
];

/// Sound of one codec and format. Chained Ogg and joined MP3 files have several.
pub(super) struct Segment {
    pub(super) rate: u32,
    pub(super) channels: usize,
    /// The frames to play, leaving out an encoder's delay and padding.
    pub(super) frames: Range<u64>,
    pub(super) tags: Tags,
    pub(super) data: Data,
}

pub(super) enum Data {
    Blocks(Blocks),
    Packets(Packets),
}

/// The file's segments, in order. There is at least one, and none is empty.
pub(super) fn probe(bytes: &Bytes) -> Result<Vec<Segment>, DecodeError> {
    if bytes.len == 0 {
        return Err(DecodeError::new(DecodeErrorKind::Empty, "the file is empty"));
    }
    let start = after_id3(bytes, 0)?;
    let head = bytes.up_to(start, 32)?;
    let has = |at: usize, text: &[u8]| head.get(at..at + text.len()) == Some(text);
    let is_riff = [b"RIFF", b"RIFX", b"RF64", b"BW64"].iter().any(|name| has(0, *name));
    let mut segments = if head.is_empty() || has(0, b"ID3") {
        return Err(DecodeError::cut_short());
    } else if let Some((.., name)) = FOREIGN.iter().find(|(at, text, _)| has(*at, text)) {
        return Err(DecodeError::foreign(name));
    } else if is_riff && (has(8, b"WAVE") || head.len() < 12) {
        riff::wav(bytes, start, has(0, b"RIFX"))?
    } else if has(0, b"FORM") && (has(8, b"AIF") || head.len() < 12) {
        vec![riff::aiff(bytes, start)?]
    } else if has(0, b"fLaC") {
        vec![flac::probe(bytes, start)?]
    } else if let Some(start) = ogg::first_page(bytes, start)? {
        ogg::probe(bytes, start)?
    } else {
        mp3::probe(bytes, start..bytes.len)?
    };
    if let Some(odd) = segments.iter().find(|it| !(1..=MAX_RATE).contains(&it.rate)) {
        return Err(DecodeError::damaged(format!("its sample rate is {} Hz", odd.rate)));
    }
    segments.retain(|segment| !segment.frames.is_empty());
    if segments.is_empty() { Err(DecodeError::no_sound()) } else { Ok(segments) }
}

/// Skips any ID3v2 tags.
fn after_id3(bytes: &Bytes, mut at: u64) -> Result<u64, DecodeError> {
    while let size @ 1.. = nanomp3::id3v2_len(&bytes.up_to(at, 10)?) {
        at += size as u64;
    }
    Ok(at)
}

/// A file may lose a tenth of a second, or one of its codec's `packet`s if that is longer.
pub(super) fn check_loss(lost: u64, rate: u32, packet: u64) -> Result<(), DecodeError> {
    if lost <= packet.max(u64::from(rate) / 10) {
        return Ok(());
    }
    let seconds = lost as f64 / f64::from(rate.max(1));
    Err(DecodeError::damaged(format!("it is cut short or corrupt, and has lost {seconds:.2} s")))
}

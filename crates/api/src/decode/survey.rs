//! Recognises a file by its content, checks its framing and measures it, without decoding it.

mod flac;
mod mp3;
mod ogg;
mod riff;

use super::{
    DecodeError, DecodeErrorKind,
    bytes::{Bytes, View, big_endian},
    codec::Codec,
};
use std::{
    io::{self, Read},
    ops::Range,
};

/// The fewest frames between marks: more than any codec needs to settle.
const MARK_SPACING: u64 = 1 << 15;
/// Higher rates come only from a damaged header.
const MAX_RATE: u32 = 3_072_000;

/// Formats that are only named: where their signature is, what it is, and the name.
const FOREIGN: [(usize, &[u8], &str); 18] = [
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
    (0, b"RIFX", "big-endian WAV"),
    (8, b"AVI ", "AVI"),
    (0, b"Creative Voice", "VOC"),
    (0, b"Extended Module", "XM"),
    (0, b"version https://git-lfs", "a Git LFS pointer in place of the sound"),
];

/// A place where decoding can start, and how many frames lie before it.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub(super) byte: u64,
    pub(super) frame: u64,
}

#[derive(Default)]
pub(super) struct Survey {
    pub(super) codec: Codec,
    pub(super) rate: u32,
    pub(super) channels: usize,
    /// As in WAV, or 0.
    pub(super) speaker_mask: u32,
    /// The frames to play, leaving out an encoder's delay and padding.
    pub(super) frames: Range<u64>,
    pub(super) marks: Vec<Mark>,
    /// The first mark, in a format whose count of frames need not start at zero.
    pub(super) anchor: Option<Mark>,
    /// A decoder is given these bytes, then the `setup` ranges, the sound, and `padding` zeros.
    header: Vec<u8>,
    setup: Vec<Range<u64>>,
    sound: Vec<Range<u64>>,
    padding: u64,
}

impl Survey {
    pub(super) fn of(bytes: &Bytes) -> Result<Self, DecodeError> {
        if bytes.len == 0 {
            return Err(DecodeError::new(DecodeErrorKind::Empty, "the file is empty"));
        }
        let mut start = 0;
        while let Some(size) = id3_size(&bytes.up_to(start, 10)?) {
            start += size;
        }
        if start > bytes.len || matches!(&bytes.up_to(start, 10)?[..], b"" | [b'I', b'D', b'3', ..])
        {
            return Err(DecodeError::cut_short());
        }
        let head = bytes.up_to(start, 32)?;
        let has = |at: usize, text: &[u8]| head.get(at..at + text.len()) == Some(text);
        let survey = if let Some((.., name)) = FOREIGN.iter().find(|(at, text, _)| has(*at, text)) {
            return Err(DecodeError::foreign(name));
        } else if (has(0, b"RIFF") || has(0, b"RF64")) && (has(8, b"WAVE") || head.len() < 12) {
            riff::wav(bytes, start)?
        } else if has(0, b"FORM") && (has(8, b"AIF") || head.len() < 12) {
            riff::aiff(bytes, start)?
        } else if has(0, b"fLaC") {
            flac::survey(bytes, start)?
        } else if has(0, b"OggS") {
            ogg::survey(bytes, start)?
        } else {
            mp3::survey(bytes, start)?
        };
        if !(1..=MAX_RATE).contains(&survey.rate) {
            return Err(DecodeError::damaged(format!("its sample rate is {} Hz", survey.rate)));
        }
        Ok(survey)
    }

    /// What a decoder needs for the sound within a range of the file.
    pub(super) fn view(&self, bytes: &Bytes, within: Range<u64>) -> View {
        let clip = |range: &Range<u64>| range.start.max(within.start)..range.end.min(within.end);
        View {
            bytes: bytes.clone(),
            header: self.header.clone().into(),
            ranges: self.setup.iter().cloned().chain(self.sound.iter().map(clip)).collect(),
            padding: io::repeat(0).take(self.padding),
        }
    }

    /// Notes a range of the file that decodes to the next `frames` frames.
    fn add(&mut self, range: Range<u64>, frames: u64) {
        let frame = self.frames.end;
        if self.marks.last().is_none_or(|last| frame - last.frame >= MARK_SPACING) {
            self.marks.push(Mark { byte: range.start, frame });
        }
        self.frames.end += frames;
        join(&mut self.sound, range);
    }
}

fn join(ranges: &mut Vec<Range<u64>>, range: Range<u64>) {
    match ranges.last_mut() {
        Some(last) if last.end == range.start => last.end = range.end,
        _ => ranges.push(range),
    }
}

/// The whole size of the ID3v2 tag that `head` starts, if it does.
fn id3_size(head: &[u8]) -> Option<u64> {
    let head = head.get(..10).filter(|head| head.starts_with(b"ID3"))?;
    let size = head[6..].iter().fold(0, |size, byte| size << 7 | big_endian(&[byte & 0x7f]));
    Some(size + if head[5] & 0x10 == 0 { 10 } else { 20 })
}

fn corrupt_at(byte: u64) -> DecodeError {
    DecodeError::damaged(format!("it is corrupt near byte {byte}"))
}

/// A cyclic redundancy check that shifts left, kept in the top bits of a word.
struct Crc([u32; 256]);

impl Crc {
    const fn new(polynomial: u32, bits: u32) -> Self {
        let mut table = [0; 256];
        let mut byte = 0;
        while byte < 256 {
            let (mut crc, mut bit) = ((byte as u32) << 24, 0);
            while bit < 8 {
                crc = (crc << 1) ^ ((crc >> 31) * (polynomial << (32 - bits)));
                bit += 1;
            }
            table[byte] = crc;
            byte += 1;
        }
        Self(table)
    }

    fn step(&self, crc: u32, byte: u8) -> u32 {
        crc << 8 ^ self.0[(crc >> 24) as usize ^ usize::from(byte)]
    }

    fn of(&self, bytes: &[u8]) -> u32 {
        bytes.iter().fold(0, |crc, &byte| self.step(crc, byte))
    }
}

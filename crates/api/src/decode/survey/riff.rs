//! WAV and AIFF: chunks around blocks of one size. The decoder gets a plain header in their place.

use super::{MARK_SPACING, Survey};
use crate::decode::{
    DecodeError,
    bytes::{Bytes, big_endian, little_endian},
};
use aloud_dsp::codec::{ima4_block_bytes, msadpcm_block_bytes};
use std::ops::Range;

const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const ALAW: u16 = 6;
const MULAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const EXTENSIBLE: u16 = 0xfffe;

/// Sizes that sox, ffmpeg and arecord write into a pipe, where they cannot go back to mend them.
const UNKNOWN_SIZES: [u64; 4] = [0x7f00_0008, 0x7fff_f000, 0x8000_0000, 0xffff_ffff];

struct Chunk {
    name: Vec<u8>,
    body: Range<u64>,
}

struct Chunks<'a> {
    bytes: &'a Bytes,
    start: u64,
    number: fn(&[u8]) -> u64,
}

impl Chunks<'_> {
    fn at(&self, at: u64) -> Result<Chunk, DecodeError> {
        let head = self.bytes.exactly(at, 8)?;
        Ok(Chunk { name: head[..4].into(), body: at + 8..at + 8 + (self.number)(&head[4..]) })
    }

    fn find(&self, name: &str) -> Result<Range<u64>, DecodeError> {
        let mut at = self.start + 12;
        while at < self.bytes.len {
            let Chunk { name: found, body } = self.at(at)?;
            if found == name.as_bytes() {
                return Ok(body);
            } else if !found.is_ascii() || found.contains(&0) {
                break;
            }
            at = body.end + (body.end - body.start) % 2;
        }
        Err(DecodeError::damaged(format!("it has no {:?} chunk", name.trim())))
    }

    /// The first 64 bytes of a chunk, filled up with zeros.
    fn read(&self, name: &str) -> Result<Vec<u8>, DecodeError> {
        let body = self.find(name)?;
        let mut fields =
            self.bytes.exactly(body.start, (body.end - body.start).min(64) as usize)?;
        fields.resize(64, 0);
        Ok(fields)
    }

    /// The chunk that holds the samples. One of unknown size runs to the end of the file.
    fn sound(&self, name: &str, block: u64) -> Result<Range<u64>, DecodeError> {
        let (body, len) = (self.find(name)?, self.bytes.len);
        let size = body.end - body.start;
        let unknown = if size == 0 {
            let is_chunk = |next: Chunk| {
                next.body.end <= len && next.name.iter().all(|byte| (b' '..=b'z').contains(byte))
            };
            !self.at(body.end).is_ok_and(is_chunk)
        } else {
            // sox rounds its stand-in down to whole blocks.
            let stand_in = UNKNOWN_SIZES.iter().any(|most| (most - block..=*most).contains(&size));
            size == u32::MAX.into() || stand_in && body.end > len
        };
        match body.end {
            _ if unknown => Ok(body.start..len),
            end if end > len => Err(DecodeError::damaged(format!(
                "it is cut short, with {} of its {size} bytes of sound",
                len - body.start
            ))),
            _ => Ok(body),
        }
    }
}

pub(super) fn wav(bytes: &Bytes, start: u64) -> Result<Survey, DecodeError> {
    let chunks = Chunks { bytes, start, number: little_endian };
    let format = chunks.read("fmt ")?;
    let field = |at: usize, size: usize| little_endian(&format[at..at + size]);
    let (mut tag, channels, block) = (field(0, 2) as u16, field(2, 2), field(12, 2));
    let mut survey =
        Survey { rate: field(4, 4) as u32, channels: channels as usize, ..Survey::default() };
    if tag == EXTENSIBLE {
        (survey.speaker_mask, tag) = (field(20, 4) as u32, field(24, 2) as u16);
    }
    let name = match tag {
        PCM | FLOAT | ALAW | MULAW => None,
        IMA_ADPCM | MS_ADPCM => (channels > 2).then(|| format!("{channels}-channel ADPCM")),
        0x31 => Some("GSM".into()),
        0x50 | 0x55 => Some("MPEG audio".into()),
        _ => Some(format!("encoding {tag:#06x}")),
    };
    if let Some(name) = name {
        return Err(DecodeError::unsupported(format!("{name} in a WAV file")));
    }
    let misfit = || DecodeError::damaged(format!("{channels} channels in blocks of {block} bytes"));
    if channels == 0 || block == 0 || block % channels != 0 {
        return Err(misfit());
    }
    let mut sound = chunks.sound("data", block)?;
    if let Ok(sizes) = chunks.read("ds64") {
        sound.end = match sound.start.saturating_add(little_endian(&sizes[8..16])) {
            end if end > bytes.len => return Err(DecodeError::cut_short()),
            end if end > sound.start => end,
            _ => sound.end,
        };
    }

    let width = block / channels;
    if !matches!(tag, IMA_ADPCM | MS_ADPCM) {
        if !matches!((tag, width), (PCM, 1..=4) | (FLOAT, 4 | 8) | (ALAW | MULAW, 1)) {
            return Err(DecodeError::unsupported(format!("a WAV sample of {} bits", 8 * width)));
        }
        survey.header = plain_wav_header(tag, width);
        return add_blocks(survey, sound, block, 1);
    }

    let frames_in = |size: u64| match tag {
        IMA_ADPCM => (size / channels).checked_sub(4).map_or(0, |rest| rest / 4 * 8 + 1),
        _ => (size / channels).checked_sub(7).map_or(0, |rest| rest * 2 + 2),
    };
    let block_bytes = if tag == IMA_ADPCM { ima4_block_bytes } else { msadpcm_block_bytes };
    let frames = frames_in(block);
    if block_bytes(frames as usize, survey.channels) != Some(block as usize) {
        return Err(misfit());
    }
    let extra = if tag == IMA_ADPCM { 2 } else { 32 };
    survey.header = wav_header([tag, channels as u16, block as u16, 4], extra);
    let rest = (sound.end - sound.start) % block;
    let mut survey = add_blocks(survey, sound.clone(), block, frames)?;
    if frames_in(rest) > 0 {
        survey.add(sound.end - rest..sound.end, frames_in(rest));
    }
    // The codec drops a packet unless all of it is there. Any more would hide a lost one.
    let size = sound.end - sound.start;
    survey.padding = size.next_multiple_of(blocks_per_packet(frames) * block) - size;
    // The last block is filled up, and only this chunk says where the sound ends within it.
    let stated = chunks.read("fact").map_or(0, |fact| little_endian(&fact[..4]));
    if stated > 0 && survey.frames.end.wrapping_sub(stated) < frames {
        survey.frames.end = stated;
    }
    Ok(survey)
}

pub(super) fn aiff(bytes: &Bytes, start: u64) -> Result<Survey, DecodeError> {
    let chunks = Chunks { bytes, start, number: big_endian };
    let common = chunks.read("COMM")?;
    let field = |at: usize, size: usize| big_endian(&common[at..at + size]);
    // The rate is an 80-bit float.
    let rate = field(10, 8) as f64 * 2f64.powi(field(8, 2) as i32 - 16_383 - 63);
    let (channels, width) = (field(0, 2), field(6, 2).div_ceil(8));
    let (width, header) = match (&common[18..22].to_ascii_lowercase()[..], width) {
        (b"\0\0\0\0" | b"none" | b"twos" | b"in24" | b"in32", 1..=4) | (b"sowt", 1) => {
            (width, aiff_header(b"NONE", width))
        }
        (b"sowt", 2..=4) | (b"raw ", 1) => (width, plain_wav_header(PCM, width)),
        (b"fl32", _) => (4, aiff_header(b"fl32", 4)),
        (b"fl64", _) => (8, aiff_header(b"fl64", 8)),
        (b"alaw", _) => (1, plain_wav_header(ALAW, 1)),
        (b"ulaw", _) => (1, plain_wav_header(MULAW, 1)),
        (name, _) => {
            let what = format!("{}-bit AIFF of type \"{}\"", field(6, 2), name.escape_ascii());
            return Err(DecodeError::unsupported(what));
        }
    };
    if channels == 0 {
        return Err(DecodeError::damaged("it has no channels"));
    }
    let block = channels * width;
    let mut sound = chunks.sound("SSND", block)?;
    sound.start = sound.end.min(sound.start + 8 + big_endian(&bytes.exactly(sound.start, 4)?));
    if field(2, 4) > 0 {
        sound.end = sound.end.min(sound.start + field(2, 4) * block);
    }
    let (rate, channels) = (rate.round() as u32, channels as usize);
    add_blocks(Survey { rate, channels, header, ..Survey::default() }, sound, block, 1)
}

/// The size that our headers claim. The decoder stops when the view does.
const MOST_BYTES: u32 = u32::MAX - 256;

/// How rodio's WAV reader groups blocks.
fn blocks_per_packet(frames_per_block: u64) -> u64 {
    (1152 / frames_per_block).max(1)
}

fn add_blocks(
    mut survey: Survey,
    sound: Range<u64>,
    block: u64,
    frames_per_block: u64,
) -> Result<Survey, DecodeError> {
    if sound.end - sound.start > u64::from(MOST_BYTES) - block {
        return Err(DecodeError::unsupported("a WAV or AIFF file of over 4 GiB"));
    }
    let blocks = (sound.end - sound.start) / block;
    let step = MARK_SPACING
        .div_ceil(frames_per_block)
        .next_multiple_of(blocks_per_packet(frames_per_block));
    for first in (0..blocks).step_by(step as usize) {
        let (start, count) = (sound.start + first * block, step.min(blocks - first));
        survey.add(start..start + count * block, count * frames_per_block);
    }
    Ok(survey)
}

/// Uncompressed samples decode alike whatever their channels and rate, so they all pass as mono.
fn plain_wav_header(tag: u16, width: u64) -> Vec<u8> {
    wav_header([tag, 1, width as u16, 8 * width as u16], 0)
}

fn wav_header(fields: [u16; 4], extra: u16) -> Vec<u8> {
    let [tag, channels, block, bits] = fields.map(u16::to_le_bytes);
    let (size, any_rate) = ((18 + u32::from(extra)).to_le_bytes(), 48_000u32.to_le_bytes());
    let format = [&size[..], &tag, &channels, &any_rate, &[0; 4], &block, &bits].concat();
    let extra = [&extra.to_le_bytes()[..], &vec![0; extra.into()]].concat();
    [&b"RIFF\xff\xff\xff\xffWAVEfmt "[..], &format, &extra, b"data", &MOST_BYTES.to_le_bytes()]
        .concat()
}

fn aiff_header(kind: &[u8; 4], width: u64) -> Vec<u8> {
    const ANY_RATE: &[u8] = b"\x40\x0e\xbb\x80\0\0\0\0\0\0";
    let common = [&[0, 0, 0, 24, 0, 1, 0, 0, 0, 0, 0, 8 * width as u8], ANY_RATE, kind, &[0; 2]];
    let sound = [&b"SSND"[..], &MOST_BYTES.to_be_bytes(), &[0; 8]];
    [&b"FORM\xff\xff\xff\xffAIFCCOMM"[..], &common.concat(), &sound.concat()].concat()
}

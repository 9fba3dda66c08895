//! WAV and AIFF. The libraries refuse many real headers, and read neither RF64 nor loops.

use super::{Data, Segment, check_loss, mp3};
use crate::decode::{
    DecodeError,
    blocks::{Blocks, Encoding},
    bytes::{Bytes, big_endian, little_endian},
    tags::Tags,
};
use aloud_dsp::codec::{ima4_block, msadpcm_block};
use std::ops::Range;

const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const ALAW: u16 = 6;
const MULAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const GSM: u16 = 0x31;
const MP2: u16 = 0x50;
const MP3: u16 = 0x55;
const EXTENSIBLE: u16 = 0xfffe;

/// Sizes that sox, ffmpeg and arecord write into a pipe, where they cannot go back to mend them.
/// Some take off the header, or round down to whole blocks.
const UNKNOWN_SIZES: [u64; 4] = [0x7f00_0008, 0x7fff_f000, 0x8000_0000, 0xffff_ffff];
/// How far a chunk is looked for when the sizes before it do not lead to it.
const MOST_SEARCHED: u64 = 1 << 20;

/// A name, and where the body is.
type Chunk = (Vec<u8>, Range<u64>);

struct Chunks<'a> {
    bytes: &'a Bytes,
    start: u64,
    number: fn(&[u8]) -> u64,
}

impl Chunks<'_> {
    /// The chunk at `at`, if there seems to be one.
    fn at(&self, at: u64) -> Result<Option<Chunk>, DecodeError> {
        let head = self.bytes.up_to(at, 8)?;
        let is_chunk = head.len() == 8 && head[..4].iter().all(|byte| (b' '..=b'z').contains(byte));
        Ok(is_chunk.then(|| (head[..4].into(), at + 8..at + 8 + (self.number)(&head[4..]))))
    }

    fn optional(&self, name: &[u8; 4]) -> Result<Option<Range<u64>>, DecodeError> {
        let mut next = self.at(self.start + 12)?;
        while let Some((found, body)) = next {
            if found == name {
                return Ok(Some(body));
            }
            // Some writers leave out the byte that pads an odd size.
            next = self.at(body.end)?;
            if next.is_none() && (body.end - body.start) % 2 == 1 {
                next = self.at(body.end + 1)?;
            }
        }
        Ok(None)
    }

    fn required(&self, name: &[u8; 4]) -> Result<Range<u64>, DecodeError> {
        if let Some(body) = self.optional(name)? {
            return Ok(body);
        }
        let found = self.bytes.find(name, self.start..self.start + MOST_SEARCHED)?;
        let body = found.map(|at| self.at(at)).transpose()?.flatten().map(|(_, body)| body);
        let name = name.trim_ascii().escape_ascii();
        body.ok_or_else(|| DecodeError::damaged(format!("it has no \"{name}\" chunk")))
    }

    /// The first 64 bytes of a chunk, filled up with zeros.
    fn fields(&self, body: Range<u64>) -> Result<Vec<u8>, DecodeError> {
        let mut fields = self.bytes.up_to(body.start, (body.end - body.start).min(64) as usize)?;
        fields.resize(64, 0);
        Ok(fields)
    }

    /// The part of the chunk of samples that is there, and how many bytes were cut off it.
    fn sound(&self, name: &[u8; 4]) -> Result<(Range<u64>, u64), DecodeError> {
        let (Range { start, mut end }, len) = (self.required(name)?, self.bytes.len);
        let is_unknown =
            |size| UNKNOWN_SIZES.iter().any(|most| (most - 0xffff..=*most).contains(&size));
        if let Some(sizes) = self.optional(b"ds64")? {
            let size = little_endian(&self.fields(sizes)?[8..16]);
            end = if size > 0 { start.saturating_add(size) } else { end };
        }
        // The size of the whole file is a second witness that nothing was cut off.
        let is_whole = self.at(self.start)?.is_some_and(|(_, file)| file.end == len);
        let runs_to_the_end = match end - start {
            0 => self.at(end)?.is_none_or(|(_, next)| next.end > len),
            size => size == u32::MAX.into() || end > len && (is_unknown(size) || is_whole),
        };
        Ok(if runs_to_the_end {
            (start..len, 0)
        } else {
            (start..end.min(len), end.saturating_sub(len))
        })
    }

    /// The first forward loop of a `smpl` chunk. Its end is the last frame that is played.
    fn sampler_loop(&self) -> Result<Option<Range<u64>>, DecodeError> {
        let Some(body) = self.optional(b"smpl")? else { return Ok(None) };
        let fields = self.fields(body)?;
        let [count, direction, start, end] =
            [28, 40, 44, 48].map(|at| (self.number)(&fields[at..at + 4]));
        Ok((count > 0 && direction == 0 && end > start).then(|| start..end + 1))
    }
}

pub(super) fn wav(bytes: &Bytes, start: u64, is_rifx: bool) -> Result<Vec<Segment>, DecodeError> {
    let chunks = Chunks { bytes, start, number: if is_rifx { big_endian } else { little_endian } };
    let format = chunks.fields(chunks.required(b"fmt ")?)?;
    let field = |at: usize, size: usize| (chunks.number)(&format[at..at + size]);
    let (mut tag, channels, rate, block) =
        (field(0, 2) as u16, field(2, 2), field(4, 4), field(12, 2));
    let mut tags = Tags { speaker_mask: 0, loop_points: chunks.sampler_loop()? };
    if tag == EXTENSIBLE {
        (tags.speaker_mask, tag) = (field(20, 4) as u32, field(24, 4) as u16);
    }
    let (range, missing) = chunks.sound(b"data")?;
    if matches!(tag, MP2 | MP3) {
        check_loss(missing.saturating_mul(rate) / field(8, 4).max(1), rate as u32, 0)?;
        let mut segments = mp3::probe(bytes, range)?;
        segments[0].tags = tags;
        return Ok(segments);
    } else if channels == 0 {
        return Err(DecodeError::damaged("it has no channels"));
    }
    // Block sizes are often wrong, so the bit depth decides. But 24 bits may be kept in 32.
    let width = match field(14, 2).div_ceil(8) {
        _ if matches!(tag, ALAW | MULAW) => 1,
        0 => block / channels,
        3 if block == 4 * channels && field(8, 4) == rate * block => 4,
        width => width,
    };
    let frames_in = |size: u64| match tag {
        IMA_ADPCM => (size / channels).checked_sub(4).map_or(0, |rest| rest / 4 * 8 + 1),
        MS_ADPCM => size.checked_sub(7 * channels).map_or(0, |rest| rest * 2 / channels + 2),
        _ => 0,
    };
    let encoding = match (tag, width) {
        (IMA_ADPCM, _) if matches!(field(14, 2), 2 | 3 | 5) => {
            return Err(DecodeError::unsupported(format!("ADPCM of {} bits", field(14, 2))));
        }
        (IMA_ADPCM | MS_ADPCM, _) if frames_in(block) == 0 => {
            return Err(DecodeError::damaged(format!(
                "{channels} channels in blocks of {block} bytes"
            )));
        }
        (IMA_ADPCM, _) => Encoding::Adpcm(ima4_block),
        (MS_ADPCM, _) => Encoding::Adpcm(msadpcm_block),
        (PCM, 2..=4) if is_rifx => Encoding::big_endian(b"NONE", width),
        (FLOAT, 4 | 8) if is_rifx => {
            Encoding::big_endian(if width == 4 { b"fl32" } else { b"fl64" }, width)
        }
        (PCM, 1..=4) | (FLOAT, 4 | 8) | (ALAW | MULAW, _) => Encoding::little_endian(tag, width),
        (PCM | FLOAT, _) => {
            return Err(DecodeError::unsupported(format!("a WAV sample of {} bits", 8 * width)));
        }
        (GSM, _) => return Err(DecodeError::unsupported("GSM in a WAV file")),
        _ => return Err(DecodeError::unsupported(format!("encoding {tag:#06x} in a WAV file"))),
    };
    let is_adpcm = matches!(encoding, Encoding::Adpcm(_));
    let (block_bytes, block_frames) =
        if is_adpcm { (block, frames_in(block)) } else { (channels * width, 1) };
    let in_last_block = frames_in((range.end - range.start) % block_bytes);
    let blocks = Blocks { encoding, range, block_bytes, block_frames };
    let mut segment = Segment { tags, ..segment(blocks, rate as u32, channels, missing)? };
    segment.frames.end += in_last_block;
    // The last block is filled up, and only this chunk says where the sound ends within it.
    if let Some(fact) = chunks.optional(b"fact")?.filter(|_| is_adpcm) {
        let stated = (chunks.number)(&chunks.fields(fact)?[..4]);
        if stated > 0 && segment.frames.end.wrapping_sub(stated) < block_frames {
            segment.frames.end = stated;
        }
    }
    Ok(vec![segment])
}

pub(super) fn aiff(bytes: &Bytes, start: u64) -> Result<Segment, DecodeError> {
    let chunks = Chunks { bytes, start, number: big_endian };
    let common = chunks.fields(chunks.required(b"COMM")?)?;
    let field = |at: usize, size: usize| big_endian(&common[at..at + size]);
    // The rate is an 80-bit float.
    let rate = field(10, 8) as f64 * 2f64.powi(field(8, 2) as i32 - 16_383 - 63);
    let (channels, width) = (field(0, 2), field(6, 2).div_ceil(8));
    let (width, encoding) = match (&common[18..22].to_ascii_lowercase()[..], width) {
        (b"\0\0\0\0" | b"none" | b"twos" | b"in24" | b"in32", 1..=4) | (b"sowt", 1) => {
            (width, Encoding::big_endian(b"NONE", width))
        }
        (b"sowt" | b"42ni" | b"42n1" | b"23ni", 2..=4) | (b"raw ", 1) => {
            (width, Encoding::little_endian(PCM, width))
        }
        (b"fl32", _) => (4, Encoding::big_endian(b"fl32", 4)),
        (b"fl64", _) => (8, Encoding::big_endian(b"fl64", 8)),
        (b"alaw", _) => (1, Encoding::little_endian(ALAW, 1)),
        (b"ulaw", _) => (1, Encoding::little_endian(MULAW, 1)),
        (name, _) => {
            let what = format!("{}-bit AIFF of type \"{}\"", field(6, 2), name.escape_ascii());
            return Err(DecodeError::unsupported(what));
        }
    };
    if channels == 0 {
        return Err(DecodeError::damaged("it has no channels"));
    }
    let ((mut range, mut missing), block_bytes) = (chunks.sound(b"SSND")?, channels * width);
    range.start = range.end.min(range.start + 8 + big_endian(&bytes.exactly(range.start, 4)?));
    if field(2, 4) > 0 {
        let end = range.start + field(2, 4) * block_bytes;
        (range.end, missing) = (range.end.min(end), missing.min(end.saturating_sub(range.end)));
    }
    let blocks = Blocks { encoding, range, block_bytes, block_frames: 1 };
    segment(blocks, rate.round() as u32, channels, missing)
}

/// The whole blocks, of a file whose last `missing` bytes were cut off.
fn segment(blocks: Blocks, rate: u32, channels: u64, missing: u64) -> Result<Segment, DecodeError> {
    let frames_in = |bytes: u64| (bytes / blocks.block_bytes).saturating_mul(blocks.block_frames);
    check_loss(frames_in(missing), rate, 0)?;
    let frames = 0..frames_in(blocks.range.end - blocks.range.start);
    let (channels, tags) = (channels as usize, Tags::default());
    Ok(Segment { rate, channels, frames, tags, data: Data::Blocks(blocks) })
}

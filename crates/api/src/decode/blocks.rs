//! Decodes sound that is stored in blocks of one size: PCM with rodio, and ADPCM.

use super::{
    bytes::{Bytes, Parts, View},
    reader::Chunks,
};
use std::{iter, ops::Range};

/// The size that our headers claim. rodio stops when the view does.
const MOST_BYTES: u32 = u32::MAX - 256;
/// How many blocks one rodio decoder is given, so that no file is too long for those headers.
const PIECE: u64 = 1 << 20;

#[derive(Clone)]
pub(super) enum Encoding {
    /// With a plain header for rodio, which is strict about the file's own.
    Pcm(Vec<u8>),
    /// With the function that decodes a block.
    Adpcm(fn(&[u8], usize, &mut [i16])),
}

#[derive(Clone)]
pub(super) struct Blocks {
    pub(super) encoding: Encoding,
    pub(super) range: Range<u64>,
    pub(super) block_bytes: u64,
    pub(super) block_frames: u64,
}

impl Blocks {
    /// Starts at the block that holds `frame`, and says with which frame that begins.
    // rodio's samples are `f64` if any crate in the program turns on its `64bit` feature.
    #[allow(clippy::unnecessary_cast)]
    pub(super) fn decode(&self, bytes: &Bytes, channels: usize, frame: u64) -> (u64, Chunks) {
        let Self { encoding, range, block_bytes, block_frames } = self.clone();
        let (bytes, first) = (bytes.clone(), frame / block_frames);
        let (mut at, end) = (range.start + first * block_bytes, range.end);
        let mut pcm: Option<rodio::Decoder<View>> = None;
        let chunks = iter::from_fn(move || match &encoding {
            Encoding::Pcm(header) => loop {
                let samples = pcm.iter_mut().flatten().take(1024 * channels);
                let chunk: Vec<_> = samples.map(|sample| sample as f32).collect();
                if !chunk.is_empty() {
                    return Some(chunk);
                } else if at == end || bytes.failure.lock().is_some() {
                    return None;
                }
                let piece = at..end.min(at + PIECE * block_bytes);
                at = piece.end;
                let view = View::new(&bytes, Parts::of(header.clone(), piece));
                pcm = Some(rodio::Decoder::builder().with_data(view).build().ok()?);
            },
            Encoding::Adpcm(decode_block) => {
                let size = (at < end).then(|| block_bytes.min(end - at))?;
                let block = bytes.exactly(at, size as usize);
                let mut block = block.map_err(|error| *bytes.failure.lock() = Some(error)).ok()?;
                let mut samples = vec![0; block_frames as usize * channels];
                block.resize(block_bytes as usize, 0);
                decode_block(&block, channels, &mut samples);
                at += size;
                Some(samples.iter().map(|&sample| f32::from(sample) / 32_768.0).collect())
            }
        });
        (first * block_frames, Box::new(chunks))
    }
}

impl Encoding {
    /// Samples of `width` bytes with a WAV format tag. They decode alike whatever their channels
    /// and rate, so they all pass as mono.
    pub(super) fn little_endian(tag: u16, width: u64) -> Self {
        let fields = [tag, 1, 48_000, 0, 0, 0, width as u16, 8 * width as u16, 0];
        let format = fields.map(u16::to_le_bytes).concat();
        let start = b"RIFF\xff\xff\xff\xffWAVEfmt \x12\0\0\0";
        Self::Pcm([&start[..], &format, b"data", &MOST_BYTES.to_le_bytes()].concat())
    }

    /// The same for signed integers or floats with the high byte first.
    pub(super) fn big_endian(kind: &[u8; 4], width: u64) -> Self {
        const ANY_RATE: &[u8] = b"\x40\x0e\xbb\x80\0\0\0\0\0\0";
        let common =
            [&[0, 0, 0, 24, 0, 1, 0, 0, 0, 0, 0, 8 * width as u8], ANY_RATE, kind, &[0; 2]];
        let sound = [&b"SSND"[..], &MOST_BYTES.to_be_bytes(), &[0; 8]];
        Self::Pcm(
            [&b"FORM\xff\xff\xff\xffAIFCCOMM"[..], &common.concat(), &sound.concat()].concat(),
        )
    }
}

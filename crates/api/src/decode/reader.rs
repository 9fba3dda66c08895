//! A probed file, and readers that decode it from any frame.

use super::{
    DecodeError, Frames,
    bytes::Bytes,
    probe::{Data, Segment, probe},
    remix::Channels,
};
use crate::remix::Remix;
use aloud_core::{Format, Layout};
use rodio::conversions::SampleRateConverter;
use std::{
    iter,
    num::NonZero,
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

/// The most by which the rates of a file's segments may differ.
const MOST_RATE_RATIO: u32 = 48;

/// Whole interleaved frames, a few at a time. They just end where decoding fails.
pub(super) type Chunks = Box<dyn Iterator<Item = Vec<f32>> + Send>;

/// A file that has been probed. It has the highest rate and the widest layout of its segments.
pub(crate) struct SoundFile {
    path: Option<PathBuf>,
    bytes: Bytes,
    channels: Channels,
    format: Format,
    /// Each segment, with the frames of the whole sound that it gives.
    segments: Vec<(Range<u64>, Segment)>,
}

impl SoundFile {
    pub(crate) fn open(path: &Path, channels: Channels) -> Result<Arc<Self>, DecodeError> {
        Self::new(
            Bytes::open(path).map_err(|error| error.in_file(Some(path)))?,
            Some(path),
            channels,
        )
    }

    pub(crate) fn new(
        bytes: Bytes,
        path: Option<&Path>,
        channels: Channels,
    ) -> Result<Arc<Self>, DecodeError> {
        guarded(&bytes, path, || {
            let (probed, mut format) = (probe(&bytes)?, Format::mono(1));
            for segment in &probed {
                let (_, layout) = channels.name(segment.channels, segment.tags.speaker_mask)?;
                let layout = std::cmp::max_by_key(format.layout, layout, |it: &Layout| it.count());
                format = Format::new(layout, format.rate.max(segment.rate));
            }
            let (mut segments, mut end) = (Vec::new(), 0);
            for segment in probed {
                if format.rate / segment.rate > MOST_RATE_RATIO {
                    let rates = format!("{} Hz joined to {} Hz", segment.rate, format.rate);
                    return Err(DecodeError::unsupported(format!("sound of {rates}")));
                }
                let start = end;
                end += at_rate(segment.frames.end - segment.frames.start, &segment, format);
                segments.push((start..end, segment));
            }
            Ok(Arc::new(Self {
                path: path.map(Into::into),
                bytes: bytes.clone(),
                channels,
                format,
                segments,
            }))
        })
    }

    pub(crate) fn format(&self) -> Format {
        self.format
    }

    /// Empty unless it was opened by a path.
    pub(crate) fn name(&self) -> String {
        self.path.as_deref().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into()
    }

    pub(crate) fn frames(&self) -> u64 {
        self.segments.last().map_or(0, |(frames, _)| frames.end)
    }

    pub(crate) fn loop_tags(&self) -> Option<Range<u32>> {
        let (_, first) = self.segments.first()?;
        let Range { start, end } = first.tags.loop_points.clone()?;
        let place =
            |frame| u32::try_from(at_rate(frame, first, self.format).min(self.frames())).ok();
        Some(place(start)?..place(end)?).filter(|points| !points.is_empty())
    }

    /// Decodes the segment that holds `frame`, in the file's format.
    fn decode(&self, bytes: &Bytes, frame: u64) -> Result<Decoder, DecodeError> {
        let (frames, segment) =
            &self.segments[self.segments.partition_point(|it| it.0.end <= frame)];
        // The converter's phase depends on where it starts, so it always starts at the beginning.
        let is_converted = segment.rate != self.format.rate;
        let offset = if is_converted { 0 } else { frame - frames.start };
        let wanted = segment.frames.start + offset;
        let (first, chunks) = match &segment.data {
            Data::Blocks(blocks) => blocks.decode(bytes, segment.channels, wanted),
            Data::Packets(packets) => packets.decode(bytes, segment, wanted)?,
        };
        let mut chunks = skip(chunks, (wanted - first) * segment.channels as u64);
        let ((channels, _), layout) =
            (self.channels.name(segment.channels, segment.tags.speaker_mask)?, self.format.layout);
        if channels != layout.channels() {
            let remix = Remix::new(&channels, layout);
            chunks = Box::new(chunks.map(move |chunk| {
                let mut mixed = Vec::new();
                remix.append(&chunk, &mut mixed);
                mixed
            }));
        }
        if is_converted {
            let converted = convert(chunks, segment.rate, self.format);
            let converted = converted.ok_or_else(DecodeError::undecodable)?;
            chunks = skip(converted, (frame - frames.start) * layout.count() as u64);
        }
        Ok(Decoder { chunks, chunk: Vec::new(), used: 0, end: frames.end })
    }
}

/// A count of a segment's frames, at the rate of the whole file.
fn at_rate(frames: u64, segment: &Segment, format: Format) -> u64 {
    let scaled = u128::from(frames) * u128::from(format.rate) / u128::from(segment.rate);
    scaled.try_into().unwrap_or(u64::MAX)
}

fn skip(chunks: Chunks, mut samples: u64) -> Chunks {
    Box::new(chunks.map(move |mut chunk| {
        let count = samples.min(chunk.len() as u64);
        samples -= count;
        chunk.drain(..count as usize);
        chunk
    }))
}

// rodio's samples are `f64` if any crate in the program turns on its `64bit` feature.
#[allow(clippy::unnecessary_cast)]
fn convert(chunks: Chunks, rate: u32, to: Format) -> Option<Chunks> {
    let count = to.channels();
    // The last frame needs one after it to be interpolated towards.
    let input = chunks.flatten().chain(vec![0.0; count]).map(|sample| sample as rodio::Sample);
    let (from, to) = (NonZero::new(rate)?, NonZero::new(to.rate)?);
    let mut output = SampleRateConverter::new(input, from, to, NonZero::new(count as u16)?);
    let next = move || output.by_ref().take(1024 * count).map(|sample| sample as f32).collect();
    Some(Box::new(iter::repeat_with(next).take_while(|chunk: &Vec<f32>| !chunk.is_empty())))
}

/// Runs the libraries, which can panic on data that they do not expect, and hide a failed read.
fn guarded<T>(
    bytes: &Bytes,
    path: Option<&Path>,
    work: impl FnOnce() -> Result<T, DecodeError>,
) -> Result<T, DecodeError> {
    let done =
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(DecodeError::undecodable()));
    bytes.failure.lock().take().map_or(done, Err).map_err(|error| error.in_file(path))
}

struct Decoder {
    chunks: Chunks,
    chunk: Vec<f32>,
    /// How many of the chunk's samples have been read.
    used: usize,
    /// The frame at which the segment ends.
    end: u64,
}

/// A position in a file. It decodes nothing until it is read.
pub(crate) struct Reader {
    file: Arc<SoundFile>,
    bytes: Bytes,
    position: u64,
    /// `None` after an error, so that the next read does not go on from the wrong place.
    decoder: Option<Decoder>,
}

impl Reader {
    pub(crate) fn boxed(file: Arc<SoundFile>) -> Box<dyn Frames> {
        Box::new(Self { bytes: file.bytes.share(), file, position: 0, decoder: None })
    }
}

impl Frames for Reader {
    fn format(&self) -> Format {
        self.file.format
    }

    fn duration(&self) -> Option<Duration> {
        Some(self.file.format.duration_of(self.file.frames()))
    }

    fn loop_tags(&self) -> Option<Range<u32>> {
        self.file.loop_tags()
    }

    fn read(&mut self, frames: usize, out: &mut Vec<f32>) -> Result<usize, DecodeError> {
        let (file, bytes, mut decoder) = (&self.file, &self.bytes, self.decoder.take());
        let (mut at, channels, kept) = (self.position, file.format.channels(), out.len());
        let frames = (file.frames() - at).min(frames as u64);
        let end = at + frames;
        let read = guarded(bytes, file.path.as_deref(), || {
            while at < end {
                let it = match &mut decoder {
                    Some(decoder) if at < decoder.end => decoder,
                    slot => slot.insert(file.decode(bytes, at)?),
                };
                if it.used == it.chunk.len() {
                    (it.chunk, it.used) =
                        (it.chunks.next().ok_or_else(DecodeError::undecodable)?, 0);
                }
                let ready = ((it.chunk.len() - it.used) / channels) as u64;
                let count = ready.min(end.min(it.end) - at);
                out.extend_from_slice(&it.chunk[it.used..][..count as usize * channels]);
                it.used =
                    if ready == 0 { it.chunk.len() } else { it.used + count as usize * channels };
                at += count;
            }
            if out[kept..].iter().all(|sample| sample.is_finite()) {
                return Ok(());
            }
            Err(DecodeError::damaged("it holds a sample that is not a finite number"))
        });
        read.inspect_err(|_| out.truncate(kept))?;
        (self.position, self.decoder) = (end, decoder);
        Ok(frames as usize)
    }

    fn seek(&mut self, to: Duration) -> Result<(), DecodeError> {
        let position = self.file.format.frames_in(to).min(self.file.frames());
        if position != self.position {
            (self.position, self.decoder) = (position, None);
        }
        Ok(())
    }
}

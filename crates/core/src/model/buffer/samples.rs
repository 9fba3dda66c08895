//! Decoded samples, stored the way the kernels read them.

use std::{
    ops::Range,
    sync::{Arc, Mutex, PoisonError},
};

use aloud_dsp::{Input, codec};
use dasp::Sample;

use super::{Content, Encoding, SharedMemory, Spec, Writable};
use crate::{Error, Result, error::within_limit, limits::MAX_BUFFER_FRAMES};

/// Floats are held within this, so that no sum of voices overflows.
const LOUDEST: f32 = 65_536.0;
/// Floats below this become 0, so that no product with a gain is denormal.
const FAINTEST: f32 = 1e-15;

/// The sound in a buffer.
pub struct Samples {
    spec: Spec,
    /// These never change. Of a writable sound they are how it began.
    planes: Planes,
    writable: Option<Box<Writable>>,
    /// It is kept here, as a sound may play on after its buffer is gone.
    name: Mutex<Option<Arc<str>>>,
}

impl Content {
    /// Copies and decodes interleaved data.
    pub fn decode(spec: Spec, bytes: &[u8]) -> Result<Self> {
        Ok(Samples::decode(spec, bytes)?.map_or(Self::Empty, |it| Self::Samples(it.into())))
    }
}

impl Samples {
    /// None, if there are no bytes.
    pub(super) fn decode(spec: Spec, bytes: &[u8]) -> Result<Option<Self>> {
        let unit = spec.checked()?.block_bytes();
        if !bytes.len().is_multiple_of(unit) {
            return Err(Error::PartialFrame { size: bytes.len(), unit });
        }
        if bytes.is_empty() {
            return Ok(None);
        }
        let frames = bytes.len() / unit * spec.block_frames();
        within_limit("frames in a buffer", frames as u64, MAX_BUFFER_FRAMES as u64)?;
        let planes = Planes::of(spec, bytes, frames)?;
        Ok(Some(Self { spec, planes, writable: None, name: Mutex::default() }))
    }

    /// The format that the samples were given in.
    pub fn spec(&self) -> Spec {
        self.spec
    }

    /// Has the same samples read as `spec`. They are copied only if a scene still holds them.
    pub(super) fn relabel(samples: &mut Arc<Self>, spec: Spec) -> Result<()> {
        if let Some(samples) = Arc::get_mut(samples) {
            samples.spec = spec;
        } else if samples.spec != spec {
            let mut copy = Self { spec, ..samples.try_clone()? };
            if let Some((memory, stored)) = samples.writable().and_then(Writable::memory) {
                copy = copy.following(stored, Some(memory.clone()))?;
            }
            *samples = Arc::new(copy);
        }
        Ok(())
    }

    /// The same sound, which from now on follows `memory`, encoded as `spec`.
    pub fn following(mut self, spec: Spec, memory: Option<Arc<dyn SharedMemory>>) -> Result<Self> {
        self.writable = Some(Box::new(Writable::new(&self.planes, spec, memory)?));
        Ok(self)
    }

    /// A copy of how it began.
    pub fn try_clone(&self) -> Result<Self> {
        let (planes, name) = (self.planes.try_clone()?, self.name().into());
        Ok(Self { spec: self.spec, planes, writable: None, name })
    }

    /// What recordings call it. This locks, so the audio thread must not ask.
    pub fn name(&self) -> Option<Arc<str>> {
        self.name.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn set_name(&self, name: Option<Arc<str>>) {
        *self.name.lock().unwrap_or_else(PoisonError::into_inner) = name;
    }

    /// What to play in place of the [channels](Self::channel), if the sound can change.
    #[inline]
    pub fn writable(&self) -> Option<&Writable> {
        self.writable.as_deref()
    }

    /// The length.
    pub fn frames(&self) -> u32 {
        self.planes.frames as u32
    }

    /// Some frames of one channel.
    #[inline]
    pub fn channel(&self, channel: usize, frames: Range<usize>) -> Input<'_> {
        self.planes.channel(channel, frames)
    }

    #[doc(hidden)]
    pub fn planes(&self) -> &Planes {
        &self.planes
    }
}

/// One run of samples for each channel. Anything of up to 16 bits stays at 16, which halves the
/// memory that mixing must read.
#[doc(hidden)]
pub struct Planes {
    frames: usize,
    data: Data,
    /// Room for one interleaved block of compressed data.
    block: Box<[i16]>,
}

enum Data {
    I16(Box<[i16]>),
    F32(Box<[f32]>),
}

impl Planes {
    /// Silence, with room for `frames` of `spec`.
    pub fn new(spec: Spec, frames: usize) -> Result<Self> {
        let channels = spec.format.channels();
        let data = match spec.encoding.is_float() {
            true => Data::F32(zeros(frames * channels)?),
            false => Data::I16(zeros(frames * channels)?),
        };
        let block = if spec.encoding.bits() == 4 { spec.block_frames() * channels } else { 0 };
        Ok(Self { frames, data, block: zeros(block)? })
    }

    /// All of `bytes`, decoded. The encodings that programs stream are spared a pass of zeros.
    #[inline]
    fn of(spec: Spec, bytes: &[u8], frames: usize) -> Result<Self> {
        let channels = spec.format.channels();
        let data = match spec.encoding {
            Encoding::I16 => Data::I16(deinterleave(bytes, channels, i16::from_ne_bytes)?),
            Encoding::F32 => {
                let mut samples = deinterleave(bytes, channels, f32::from_ne_bytes)?;
                // On its own, this pass vectorises for any number of channels.
                samples.iter_mut().for_each(|sample| *sample = sanitize(*sample));
                Data::F32(samples)
            }
            _ => {
                let mut planes = Self::new(spec, frames)?;
                planes.decode(spec, bytes, 0);
                return Ok(planes);
            }
        };
        Ok(Self { frames, data, block: Box::default() })
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        let data = match &self.data {
            Data::I16(data) => Data::I16(copy_of(data)?),
            Data::F32(data) => Data::F32(copy_of(data)?),
        };
        Ok(Self { frames: self.frames, data, block: self.block.clone() })
    }

    /// Replaces `frames` by the first ones of `new`, and tells whether any differed.
    pub(super) fn update(&mut self, frames: Range<usize>, new: &Self) -> bool {
        let (ours, width): (&mut [u8], _) = match &mut self.data {
            Data::I16(data) => (bytemuck::cast_slice_mut(data), 2),
            Data::F32(data) => (bytemuck::cast_slice_mut(data), 4),
        };
        let (theirs, mut changed) = (new.bytes().chunks(new.frames * width), false);
        for (ours, theirs) in ours.chunks_mut(self.frames * width).zip(theirs) {
            let ours = &mut ours[frames.start * width..frames.end * width];
            let theirs = &theirs[..ours.len()];
            if ours != theirs {
                ours.copy_from_slice(theirs);
                changed = true;
            }
        }
        changed
    }

    pub fn frames(&self) -> usize {
        self.frames
    }

    #[inline]
    pub fn channel(&self, channel: usize, frames: Range<usize>) -> Input<'_> {
        let base = channel * self.frames;
        let range = base + frames.start..base + frames.end;
        match &self.data {
            Data::I16(data) => Input::I16(&data[range]),
            Data::F32(data) => Input::F32(&data[range]),
        }
    }

    /// One sample, with full scale at 1.
    pub(super) fn sample(&self, channel: usize, frame: usize) -> f32 {
        match &self.data {
            Data::I16(data) => data[channel * self.frames + frame].to_sample(),
            Data::F32(data) => data[channel * self.frames + frame],
        }
    }

    pub(super) fn set_sample(&mut self, channel: usize, frame: usize, sample: f32) {
        match &mut self.data {
            Data::I16(data) => data[channel * self.frames + frame] = sample.to_sample(),
            Data::F32(data) => data[channel * self.frames + frame] = sanitize(sample),
        }
    }

    /// All samples, one channel after another.
    pub fn bytes(&self) -> &[u8] {
        match &self.data {
            Data::I16(data) => bytemuck::cast_slice(data),
            Data::F32(data) => bytemuck::cast_slice(data),
        }
    }

    /// Appends `frames` to `out` in the [decoded](Spec::decoded) encoding.
    pub fn interleave(&self, channels: usize, frames: Range<usize>, out: &mut Vec<u8>) {
        fn weave<const N: usize>(all: &Planes, count: usize, at: Range<usize>, out: &mut Vec<u8>) {
            let (samples, start) = (all.bytes().as_chunks::<N>().0, out.len());
            if count == 1 {
                return out.extend_from_slice(samples[at].as_flattened());
            }
            out.resize(start + at.len() * count * N, 0);
            let woven = out[start..].as_chunks_mut::<N>().0;
            for (channel, plane) in samples.chunks(all.frames).enumerate() {
                for (frame, sample) in plane[at.clone()].iter().enumerate() {
                    woven[frame * count + channel] = *sample;
                }
            }
        }
        match self.data {
            Data::I16(_) => weave::<2>(self, channels, frames, out),
            Data::F32(_) => weave::<4>(self, channels, frames, out),
        }
    }

    /// Decodes whole blocks to the frames from `at` on, without allocating.
    pub fn decode(&mut self, spec: Spec, bytes: &[u8], at: usize) {
        let (channels, stride) = (spec.format.channels(), self.frames);
        let shape = Shape { channels, stride, at };
        let decode_block = match (spec.encoding, &mut self.data) {
            (Encoding::Ima4 { .. }, _) => codec::ima4_block,
            (Encoding::MsAdpcm { .. }, _) => codec::msadpcm_block,
            (Encoding::F64, Data::F32(out)) => {
                return shape
                    .spread(bytes.as_chunks().0, out, |b| sanitize(f64::from_ne_bytes(b) as _));
            }
            (_, Data::F32(out)) => {
                return shape.spread(bytes.as_chunks().0, out, |b| sanitize(f32::from_ne_bytes(b)));
            }
            (Encoding::U8, Data::I16(out)) => return shape.spread(bytes, out, u8::to_sample),
            (Encoding::MuLaw, Data::I16(out)) => return shape.spread(bytes, out, codec::mulaw),
            (Encoding::ALaw, Data::I16(out)) => return shape.spread(bytes, out, codec::alaw),
            (_, Data::I16(out)) => {
                return shape.spread(bytes.as_chunks().0, out, i16::from_ne_bytes);
            }
        };
        let Data::I16(out) = &mut self.data else { return };
        for (index, block) in bytes.chunks_exact(spec.block_bytes()).enumerate() {
            decode_block(block, channels, &mut self.block);
            let at = at + index * spec.block_frames();
            Shape { at, ..shape }.spread(&self.block, out, |sample| sample);
        }
    }
}

#[derive(Clone, Copy)]
struct Shape {
    channels: usize,
    stride: usize,
    at: usize,
}

impl Shape {
    /// Converts interleaved samples into planes. Mono and stereo have loops that vectorise.
    fn spread<A: Copy, B>(self, from: &[A], to: &mut [B], convert: impl Fn(A) -> B) {
        for (channel, plane) in to.chunks_exact_mut(self.stride).enumerate() {
            let plane = plane[self.at..].iter_mut();
            match self.channels {
                1 => plane.zip(from).for_each(|(to, &from)| *to = convert(from)),
                2 => plane
                    .zip(from.as_chunks::<2>().0)
                    .for_each(|(to, frame)| *to = convert(frame[channel & 1])),
                channels => plane
                    .zip(from.chunks_exact(channels))
                    .for_each(|(to, frame)| *to = convert(frame[channel])),
            }
        }
    }
}

/// As [`Shape::spread`], into new planes.
#[inline]
fn deinterleave<const N: usize, T>(
    bytes: &[u8],
    channels: usize,
    convert: impl Fn([u8; N]) -> T,
) -> Result<Box<[T]>> {
    let samples = bytes.as_chunks::<N>().0;
    let mut planes = crate::error::try_with_capacity(samples.len())?;
    match channels {
        1 => planes.extend(samples.iter().map(|&sample| convert(sample))),
        2 => {
            planes.extend(samples.as_chunks().0.iter().map(|&[left, _]| convert(left)));
            planes.extend(samples.as_chunks().0.iter().map(|&[_, right]| convert(right)));
        }
        _ => (0..channels).for_each(|channel| {
            planes.extend(samples.chunks_exact(channels).map(|frame| convert(frame[channel])));
        }),
    }
    Ok(planes.into_boxed_slice())
}

/// NaN and infinity become silence here, once, so the kernels need not look for them.
fn sanitize(sample: f32) -> f32 {
    // Magnitudes sort as their bits do, which needs no branch and raises no exception.
    let (sign, magnitude) = (sample.to_bits() & 1 << 31, sample.abs().to_bits() as i32);
    let is_sound = (FAINTEST.to_bits() as i32..=f32::MAX.to_bits() as i32).contains(&magnitude);
    f32::from_bits(if is_sound { sign | magnitude.min(LOUDEST.to_bits() as i32) as u32 } else { 0 })
}

fn copy_of<T: Copy + Default>(data: &[T]) -> Result<Box<[T]>> {
    let mut copy = zeros(data.len())?;
    copy.copy_from_slice(data);
    Ok(copy)
}

pub(super) fn zeros<T: Clone + Default>(count: usize) -> Result<Box<[T]>> {
    let mut data = crate::error::try_with_capacity(count)?;
    data.resize(count, T::default());
    Ok(data.into_boxed_slice())
}

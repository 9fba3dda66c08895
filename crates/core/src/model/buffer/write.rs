//! Making a buffer's sound writable, and writing it.

use std::{borrow::Cow, sync::Arc};

use dasp::Sample;

use super::{
    Access, Content, Encoding, Planes, Samples, SharedMemory, Spec, samples::zeros,
    shared_memory::OwnedMemory,
};
use crate::{Error, Result};

impl Content {
    /// A copy of interleaved data, in memory that can be mapped.
    pub fn mappable(spec: Spec, bytes: &[u8], access: Access) -> Result<Self> {
        Self::following(spec, bytes, Arc::new(OwnedMemory::new(bytes, access)?))
    }

    /// Whatever `memory` holds at the moment that it is played.
    pub fn shared(spec: Spec, memory: Arc<dyn SharedMemory>) -> Result<Self> {
        Self::following(spec, &read_all(&*memory)?, memory)
    }

    fn following(spec: Spec, bytes: &[u8], memory: Arc<dyn SharedMemory>) -> Result<Self> {
        Ok(match Samples::decode(spec, bytes)? {
            Some(samples) => Self::Samples(samples.following(spec, Some(memory))?.into()),
            None => Self::Empty,
        })
    }

    pub(super) fn memory(&self) -> Option<&Arc<dyn SharedMemory>> {
        let Self::Samples(samples) = self else { return None };
        Some(samples.writable()?.memory()?.0)
    }

    /// Lets go of a program's memory, though the renderer may still hold the sound.
    pub(crate) fn release(&self) {
        self.memory().inspect(|memory| memory.release());
    }
}

impl Samples {
    /// A copy that can be written. What was given is no longer known, so its memory is decoded.
    pub(crate) fn to_writable(&self) -> Result<Self> {
        let spec = self.spec().decoded();
        let memory = OwnedMemory::new(&self.bytes(spec.encoding)?, Access::default())?;
        self.try_clone()?.following(spec, Some(Arc::new(memory)))
    }

    /// Checks that interleaved data would fit from `frame` on.
    pub(crate) fn check_write(&self, frame: u64, encoding: Encoding, size: usize) -> Result<()> {
        let given = Spec { encoding, ..self.spec() }.checked()?;
        let unit = given.block_bytes();
        if !size.is_multiple_of(unit) {
            return Err(Error::PartialFrame { size, unit });
        }
        match frame.saturating_add(given.frames_in(size as i64) as u64) {
            end if end <= self.frames().into() => Ok(()),
            end => {
                Err(Error::out_of_range("the end of the write", end as f64, "within the buffer"))
            }
        }
    }

    /// Replaces the sound from `frame` on, once that is checked and the sound is writable.
    pub(crate) fn write(&self, frame: u64, encoding: Encoding, bytes: &[u8]) -> Result<()> {
        if let Some((memory, spec)) = self.writable().and_then(|it| it.memory()) {
            let bytes = convert(Spec { encoding, ..spec }, bytes, spec.encoding)?;
            memory.write(spec.bytes_in(frame as i64) as usize, &bytes);
        }
        Ok(())
    }

    /// The sound as it is now, interleaved.
    pub fn bytes(&self, encoding: Encoding) -> Result<Vec<u8>> {
        match self.writable().and_then(|it| it.memory()) {
            Some((memory, spec)) => Ok(convert(spec, &read_all(&**memory)?, encoding)?.into()),
            None => encode(self.planes(), Spec { encoding, ..self.spec() }),
        }
    }
}

fn read_all(memory: &dyn SharedMemory) -> Result<Box<[u8]>> {
    let mut bytes = zeros(memory.size())?;
    memory.read(0, &mut bytes);
    Ok(bytes)
}

fn convert(from: Spec, bytes: &[u8], encoding: Encoding) -> Result<Cow<'_, [u8]>> {
    if from.encoding == encoding {
        return Ok(bytes.into());
    }
    let samples = Samples::decode(from, bytes)?;
    samples.map_or(Ok(Cow::default()), |it| Ok(it.bytes(encoding)?.into()))
}

fn encode(planes: &Planes, spec: Spec) -> Result<Vec<u8>> {
    let put: fn(f32, &mut [u8]) = match spec.encoding {
        Encoding::U8 => |sample, out| out[0] = sample.to_sample(),
        Encoding::I16 => |it, out| out.copy_from_slice(&it.to_sample::<i16>().to_ne_bytes()),
        Encoding::F32 => |it, out| out.copy_from_slice(&it.to_ne_bytes()),
        Encoding::F64 => |it, out| out.copy_from_slice(&f64::from(it).to_ne_bytes()),
        encoding => return Err(Error::CannotEncode { encoding: format!("{encoding:?}") }),
    };
    let (channels, width) = (spec.format.channels(), spec.encoding.bits() as usize / 8);
    let mut bytes = zeros(planes.frames() * channels * width)?;
    for (frame, out) in bytes.chunks_exact_mut(channels * width).enumerate() {
        for (channel, out) in out.chunks_exact_mut(width).enumerate() {
            put(planes.sample(channel, frame), out);
        }
    }
    Ok(bytes.into())
}

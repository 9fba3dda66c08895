//! Buffers: sound in memory.

use std::{fmt, ops::Range, sync::Arc};

use aloud_core::{
    BufferId, BufferInfo, BufferState, Encoding, Error, Format, Insert, Result,
    effect::Convolution,
    raw::{BufferSetting, Content, DropLater, InsertKind, RenderCell, Spec, contain},
};

use crate::Device;

/// A type that samples can be given in: `u8` with silence at 128, `i16`, or `f32` or `f64` with
/// full scale at 1.
pub trait Sample: sealed::Sealed {}

mod sealed {
    pub trait Sealed: Sized {
        const ENCODING: super::Encoding;

        fn bytes(samples: &[Self]) -> &[u8];
    }
}

macro_rules! sample_types {
    ($($sample:ty => $encoding:ident),*) => {$(
        impl Sample for $sample {}

        impl sealed::Sealed for $sample {
            const ENCODING: Encoding = Encoding::$encoding;

            fn bytes(samples: &[Self]) -> &[u8] {
                bytemuck::cast_slice(samples)
            }
        }
    )*};
}
sample_types!(u8 => U8, i16 => I16, f32 => F32, f64 => F64);

/// Sound that any number of sources, in any of the device's contexts, can play at once.
///
/// Clones are the same buffer. It may be dropped at any time: sources that hold it play on. Only
/// mono is placed in 3D, unless a source [asks for it](crate::Source::set_spatialize).
#[derive(Clone)]
pub struct Buffer(Arc<Named>);

struct Named {
    device: Device,
    id: BufferId,
}

impl Drop for Named {
    fn drop(&mut self) {
        self.device.engine().release_buffer(self.id);
    }
}

impl Buffer {
    pub(crate) fn new(device: &Device) -> Result<Self> {
        let id = device.engine().create_buffers(1)?[0];
        Ok(Self(Arc::new(Named { device: device.clone(), id })))
    }

    pub(crate) fn device(&self) -> &Device {
        &self.0.device
    }

    /// The buffer's name, if it belongs to `device`.
    pub(crate) fn id_on(&self, device: &Device) -> Result<BufferId> {
        let foreign = Error::foreign("buffer", "device");
        if self.0.device.is(device) { Ok(self.id()) } else { Err(foreign) }
    }

    /// The number that errors know this buffer by.
    pub fn id(&self) -> BufferId {
        self.0.id
    }

    /// Replaces the sound by a copy of these interleaved samples. No source may hold the buffer.
    ///
    /// With no samples nothing changes, except that a buffer which was unqueued and not filled
    /// since becomes empty. NaN and infinite samples become silence.
    pub fn fill<S: Sample>(&self, format: Format, samples: &[S]) -> Result<()> {
        self.fill_encoded(format, S::ENCODING, S::bytes(samples))
    }

    /// As [`fill`](Self::fill), from bytes in any [`Encoding`].
    pub fn fill_encoded(&self, format: Format, encoding: Encoding, bytes: &[u8]) -> Result<()> {
        self.set_content(Content::decode(Spec { format, encoding }, bytes)?)
    }

    /// Replaces the sound from `frame` on by these interleaved samples, which must end within it.
    ///
    /// Sources may hold the buffer, and hear the change when they get there: a looping buffer that
    /// is written ahead of [the offset](crate::Source::offset_frames) is a ring buffer. The first
    /// write copies the sound, which then takes three times the memory and costs more to mix.
    pub fn write<S: Sample>(&self, frame: u64, samples: &[S]) -> Result<()> {
        self.0.device.engine().write_buffer(self.id(), frame, S::ENCODING, S::bytes(samples))
    }

    /// Has the sound made as it plays. `supply` writes interleaved samples and returns how many;
    /// fewer than it was given room for ends the sound, and so does a panic.
    ///
    /// It runs on the audio thread, so it should not lock, wait or allocate. The buffer can be
    /// attached to one source at a time, and cannot be queued, looped or sought in.
    ///
    /// It is asked only for what the next block needs, so the number of samples varies. When the
    /// source is stopped or paused, the few milliseconds of its fade-out are extrapolated.
    pub fn fill_with(
        &self,
        format: Format,
        supply: impl FnMut(&mut [f32]) -> usize + Send + 'static,
    ) -> Result<()> {
        let engine = Arc::downgrade(self.0.device.engine());
        let state =
            RenderCell::new((DropLater::new(supply), vec![0.0f32; 256 * format.channels()]));
        let callback = move |bytes: &mut [u8]| {
            let Some(mut state) = state.borrow() else { return 0 };
            let (supply, samples) = &mut *state;
            let mut written = 0;
            for chunk in bytes.chunks_mut(size_of_val(&samples[..])) {
                let samples = &mut samples[..chunk.len() / size_of::<f32>()];
                let given =
                    contain("a buffer's callback", || supply(samples)).unwrap_or_else(|fault| {
                        engine.upgrade().inspect(|engine| engine.report_fault(fault));
                        0
                    });
                chunk.copy_from_slice(bytemuck::cast_slice(samples));
                written += size_of_val(&samples[..given.min(samples.len())]);
                if given < samples.len() {
                    break;
                }
            }
            written
        };
        let spec = Spec { format, encoding: Encoding::F32 };
        self.set_content(Content::Callback(spec, Arc::new(callback)))
    }

    fn set_content(&self, content: Content) -> Result<()> {
        self.0.device.engine().fill_buffer(self.id(), content)
    }

    /// Has a looping source play up to `frames.end` and then repeat `frames`. No source may hold
    /// the buffer. A fill resets this to the whole sound, and queues ignore it.
    pub fn set_loop_points(&self, frames: Range<u32>) -> Result<()> {
        self.0.device.engine().set_buffer(self.id(), BufferSetting::LoopPoints(frames))
    }

    /// An insert that plays the sound of a [bus](crate::Bus::set_effects) or a
    /// [source](crate::Source::set_effects) through this impulse response, of up to
    /// [`MAX_RESPONSE_SECONDS`](crate::limits::MAX_RESPONSE_SECONDS). It keeps the samples as they
    /// are now, and leaves the buffer free.
    ///
    /// Each channel passes through a mono response alone, so sounds keep their direction. A
    /// response of more channels places the sound by itself, as in an effect slot.
    pub fn convolution(&self, settings: Convolution) -> Result<Insert> {
        let response = self.0.device.engine().response_of(self.id())?;
        if response.samples().is_none() {
            return Err(Error::out_of_range("the length of an impulse response", 0, "1 or more"));
        }
        Ok(Insert::of(InsertKind::BuiltIn(settings.into(), Some(response))))
    }

    /// Its format and length. This fails only after [`delete`](Self::delete).
    pub fn info(&self) -> Result<BufferInfo> {
        self.0.device.engine().buffer_info(self.id())
    }

    /// Whether sources hold it, and whether they are done with it.
    pub fn state(&self) -> Result<BufferState> {
        self.0.device.engine().buffer_state(self.id())
    }

    /// Frees the sound now, for all clones, unless a source holds it.
    pub fn delete(&self) -> Result<()> {
        self.0.device.engine().delete_buffers(&[self.id()])
    }
}

impl PartialEq for Buffer {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Buffer {}

impl fmt::Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer({})", self.id())
    }
}

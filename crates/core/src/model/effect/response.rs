//! The impulse response that a slot or an insert holds for a convolution.

use std::{fmt, sync::Arc};

use crate::{
    BufferId, Error, Result,
    error::within_limit,
    limits::MAX_RESPONSE_SECONDS,
    model::buffer::{Content, Samples},
};

/// A buffer's sound as it was when it was taken.
#[derive(Clone)]
pub struct Response {
    buffer: BufferId,
    samples: Option<Arc<Samples>>,
}

impl Response {
    /// Refuses a callback, and a sound that is too long.
    pub fn new(buffer: BufferId, content: Content) -> Result<Self> {
        let samples = match content {
            Content::Empty => return Ok(Self { buffer, samples: None }),
            Content::Samples(samples) => samples,
            Content::Callback(..) => {
                return Err(Error::CallbackBuffer { buffer, refused: "be an impulse response" });
            }
        };
        let seconds = samples.frames().div_ceil(samples.spec().format.rate);
        within_limit(
            "seconds in an impulse response",
            seconds.into(),
            MAX_RESPONSE_SECONDS.into(),
        )?;
        if samples.writable().is_some() {
            let spec = samples.spec().decoded();
            return Self::new(buffer, Content::decode(spec, &samples.bytes(spec.encoding)?)?);
        }
        Ok(Self { buffer, samples: Some(samples) })
    }

    /// The buffer that it came from.
    pub fn buffer(&self) -> BufferId {
        self.buffer
    }

    /// `None` for an empty buffer.
    pub fn samples(&self) -> Option<&Arc<Samples>> {
        self.samples.as_ref()
    }

    /// How many more effects its memory counts as: one for each four seconds of each channel.
    pub fn memory_cost(&self) -> u64 {
        self.samples().map_or(0, |samples| {
            let format = samples.spec().format;
            u64::from(samples.frames() / format.rate) * format.channels() as u64 / 4
        })
    }
}

impl PartialEq for Response {
    fn eq(&self, other: &Self) -> bool {
        self.buffer == other.buffer
            && self.samples().map(Arc::as_ptr) == other.samples().map(Arc::as_ptr)
    }
}

impl fmt::Debug for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Response({})", self.buffer)
    }
}

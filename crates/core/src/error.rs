//! Everything that can go wrong, each with a sentence that names the cause.

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use crate::{BufferId, ContextId, HrtfError, SlotId, SourceId, effect::EffectError};

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum Error {
    #[error("{what} is {}, but must be {expected}", shortest(*value))]
    #[non_exhaustive]
    OutOfRange { what: &'static str, value: f64, expected: &'static str },
    #[error("entry {index} of the attenuation table is {gain}, but must be finite and 0 or more")]
    #[non_exhaustive]
    BadTableEntry { index: usize, gain: f32 },
    #[error("{wanted} {what} are more than the limit of {limit}")]
    #[non_exhaustive]
    Limit { what: &'static str, wanted: u64, limit: u64 },
    #[error("there is no memory for {bytes} bytes of samples")]
    #[non_exhaustive]
    OutOfMemory { bytes: u64 },

    #[error("source {id} does not exist in this context")]
    #[non_exhaustive]
    NoSuchSource { id: SourceId },
    #[error("buffer {buffer} was deleted or never existed")]
    #[non_exhaustive]
    NoSuchBuffer { buffer: BufferId },
    #[error("buffer {buffer} was never issued")]
    #[non_exhaustive]
    BufferNeverIssued { buffer: BufferId },
    #[error("effect slot {slot} does not exist in this context")]
    #[non_exhaustive]
    NoSuchSlot { slot: SlotId },
    #[error("context {context} was destroyed")]
    #[non_exhaustive]
    NoSuchContext { context: ContextId },
    #[error("the {what} belongs to another {owner}")]
    Foreign { what: &'static str, owner: &'static str },

    #[error("buffer {buffer} is still queued on a source; unqueue or detach it first")]
    #[non_exhaustive]
    BufferInUse { buffer: BufferId },
    #[error("effect slot {slot} still has a source sending to it")]
    #[non_exhaustive]
    SlotInUse { slot: SlotId },
    #[error("{size} bytes are not a whole number of {unit}-byte frames or blocks")]
    #[non_exhaustive]
    PartialFrame { size: usize, unit: usize },
    #[error("there is no attenuation table; set one before choosing the table model")]
    NoTable,
    #[error("the attenuation table is in use; choose another distance model first")]
    TableInUse,

    #[error("the source is playing or paused; stop it before changing its buffer")]
    SourceBusy,
    #[error("the source has a buffer attached; detach it before queueing")]
    SourceIsStatic,
    #[error("the source streams a sound, and keeps its queue for that")]
    SourceIsStreamed,
    #[error("buffer {buffer} is {found}, but the queue holds {queued}")]
    #[non_exhaustive]
    FormatMismatch { buffer: BufferId, found: String, queued: String },
    #[error("{wanted} buffers cannot be unqueued, as only {processed} are processed")]
    #[non_exhaustive]
    NotProcessed { wanted: usize, processed: usize },
    #[error("frame {frame} is outside a sound of {length} frames")]
    #[non_exhaustive]
    OffsetPastEnd { frame: i64, length: u64 },
    #[error("buffer {buffer} is filled by a callback, so it cannot {refused}")]
    #[non_exhaustive]
    CallbackBuffer { buffer: BufferId, refused: &'static str },
    #[error(transparent)]
    Effect(#[from] EffectError),

    #[error("{backend}: {cause}")]
    Backend { backend: String, cause: String },
    #[error("{variable} is {value:?}, but must be {expected}")]
    Environment { variable: &'static str, value: String, expected: &'static str },
    /// A file could not be read or written. The inner error names it and the cause.
    #[error(transparent)]
    File(Arc<dyn std::error::Error + Send + Sync>),
    #[error("{what} panicked: {cause}")]
    #[non_exhaustive]
    Panicked { what: &'static str, cause: String },
}

/// The class of an [`Error`]. The first four are OpenAL's error codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The object does not exist.
    InvalidName,
    /// An argument is out of range.
    InvalidValue,
    /// The object's state does not allow the call.
    InvalidOperation,
    /// Memory or a limit ran out.
    OutOfMemory,
    /// A backend could not be chosen, opened or kept.
    Device,
    /// A file could not be read or written.
    File,
    /// Code panicked.
    Panic,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        use Error::*;
        match self {
            NoSuchSource { .. } | NoSuchBuffer { .. } | NoSuchSlot { .. } | Foreign { .. } => {
                ErrorKind::InvalidName
            }
            OutOfRange { .. }
            | BadTableEntry { .. }
            | PartialFrame { .. }
            | NotProcessed { .. }
            | OffsetPastEnd { .. }
            | Effect(_) => ErrorKind::InvalidValue,
            BufferNeverIssued { .. }
            | NoSuchContext { .. }
            | BufferInUse { .. }
            | SlotInUse { .. }
            | NoTable
            | TableInUse
            | SourceBusy
            | SourceIsStatic
            | SourceIsStreamed
            | FormatMismatch { .. }
            | CallbackBuffer { .. } => ErrorKind::InvalidOperation,
            Limit { .. } | OutOfMemory { .. } => ErrorKind::OutOfMemory,
            Backend { .. } | Environment { .. } => ErrorKind::Device,
            File(_) => ErrorKind::File,
            Panicked { .. } => ErrorKind::Panic,
        }
    }

    #[doc(hidden)]
    #[cold]
    pub fn out_of_range(what: &'static str, value: impl Into<f64>, expected: &'static str) -> Self {
        Self::OutOfRange { what, value: value.into(), expected }
    }

    #[doc(hidden)]
    pub fn out_of_memory(bytes: usize) -> Self {
        Self::OutOfMemory { bytes: bytes as u64 }
    }

    #[doc(hidden)]
    pub fn past_end(frame: u64, length: u64) -> Self {
        Self::OffsetPastEnd { frame: frame.try_into().unwrap_or(i64::MAX), length }
    }

    #[doc(hidden)]
    pub fn file(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::File(Arc::new(cause))
    }

    #[doc(hidden)]
    pub fn panicked(what: &'static str, payload: &(dyn Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let cause = text.or_else(|| payload.downcast_ref::<&str>().copied());
        Self::Panicked { what, cause: cause.unwrap_or("no message").to_owned() }
    }
}

impl From<HrtfError> for Error {
    fn from(error: HrtfError) -> Self {
        Self::file(error)
    }
}

/// Most values were given as `f32`, and -0.1 should not be shown as -0.10000000149.
fn shortest(value: f64) -> String {
    let narrow = value as f32;
    if f64::from(narrow) == value { narrow.to_string() } else { value.to_string() }
}

/// Refuses a count above its limit.
pub fn within_limit(what: &'static str, wanted: u64, limit: u64) -> Result<()> {
    if wanted <= limit { Ok(()) } else { Err(Error::Limit { what, wanted, limit }) }
}

/// Runs an application's code, and turns its panic into an error that blames `what`.
#[inline(always)]
pub fn contain<T>(what: &'static str, code: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(code)).map_err(|payload| Error::panicked(what, &*payload))
}

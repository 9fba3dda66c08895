//! Everything that can go wrong, each with a sentence that names the cause.

mod effect;

use std::{
    any::Any,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

pub use effect::{EffectError, Value};

use crate::{BufferId, BusId, ContextId, SlotId, SourceId};

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. A refused call changes nothing.
///
/// Its message is one line for people, whose wording may change. So may the text in its fields.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is outside its range, or NaN.
    #[error("{what} is {}, but must be {expected}", shortest(*value))]
    #[non_exhaustive]
    OutOfRange {
        /// What was being set.
        what: &'static str,
        /// The value that was given.
        value: f64,
        /// The range, in words.
        expected: &'static str,
    },
    /// An attenuation table has a gain that is negative or not finite.
    #[error("entry {index} of the attenuation table is {gain}, but must be finite and 0 or more")]
    #[non_exhaustive]
    BadTableEntry {
        /// Its place, from 0.
        index: usize,
        /// Its value.
        gain: f32,
    },
    /// A request is beyond one of the [limits](crate::limits).
    #[error("{wanted} {what} are more than the limit of {limit}")]
    #[non_exhaustive]
    Limit {
        /// What is counted.
        what: &'static str,
        /// How many there would be.
        wanted: u64,
        /// How many there may be.
        limit: u64,
    },
    /// Memory could not be had.
    #[error("there is no memory for {bytes} bytes")]
    #[non_exhaustive]
    OutOfMemory {
        /// How much was needed.
        bytes: u64,
    },

    /// The source was deleted, or is not in this context.
    #[error("source {id} does not exist in this context")]
    #[non_exhaustive]
    NoSuchSource {
        /// The source.
        id: SourceId,
    },
    /// The buffer was deleted, or never existed.
    #[error("buffer {buffer} was deleted or never existed")]
    #[non_exhaustive]
    NoSuchBuffer {
        /// The buffer.
        buffer: BufferId,
    },
    /// A C program gave a source a buffer name that it never had.
    #[error("buffer {buffer} was never issued")]
    #[non_exhaustive]
    BufferNeverIssued {
        /// The buffer.
        buffer: BufferId,
    },
    /// The effect slot was deleted, or is not in this context.
    #[error("effect slot {slot} does not exist in this context")]
    #[non_exhaustive]
    NoSuchSlot {
        /// The slot.
        slot: SlotId,
    },
    /// The context was destroyed.
    #[error("context {context} was destroyed")]
    #[non_exhaustive]
    NoSuchContext {
        /// The context.
        context: ContextId,
    },
    /// An object was used with a device or context that it was not made from.
    #[error("the {what} belongs to another {owner}")]
    #[non_exhaustive]
    Foreign {
        /// The kind of object.
        what: &'static str,
        /// The kind of thing that it belongs to.
        owner: &'static str,
    },

    /// A buffer cannot be changed or deleted while a source holds it.
    #[error("buffer {buffer} is still queued on a source; unqueue or detach it first")]
    #[non_exhaustive]
    BufferInUse {
        /// The buffer.
        buffer: BufferId,
    },
    /// An effect slot cannot be deleted while a source or another slot sends to it.
    #[error("effect slot {slot} still has a source or a slot sending to it")]
    #[non_exhaustive]
    SlotInUse {
        /// The slot.
        slot: SlotId,
    },
    /// Samples end within a frame or a compressed block.
    #[error("{size} bytes are not a whole number of {unit}-byte frames or blocks")]
    #[non_exhaustive]
    PartialFrame {
        /// The bytes that were given.
        size: usize,
        /// The bytes in a frame or block.
        unit: usize,
    },
    /// The table model was chosen without a table.
    #[error("there is no attenuation table; set one before choosing the table model")]
    NoTable,
    /// A table cannot be removed while the table model is chosen.
    #[error("the attenuation table is in use; choose another distance model first")]
    TableInUse,

    /// A source's buffer cannot be changed while it plays or is paused.
    #[error("the source is playing or paused; stop it before changing its buffer")]
    SourceBusy,
    /// A source with an attached buffer has no queue.
    #[error("the source has a buffer attached; detach it before queueing")]
    SourceIsStatic,
    /// A source that streams a sound takes no buffers.
    #[error("the source streams a sound, and keeps its queue for that")]
    SourceIsStreamed,
    /// Only a source that streams a sound can have another follow it.
    #[error("the source does not stream a sound, so none can follow; queue a buffer instead")]
    SourceIsNotStreamed,
    /// The sounds of a stream must have one format.
    #[error("the next sound is {found}, but the source streams {streamed}")]
    #[non_exhaustive]
    SoundFormatMismatch {
        /// The next sound's format.
        found: crate::Format,
        /// That of the stream.
        streamed: crate::Format,
    },
    /// The buffers of a queue must have one format.
    #[error("buffer {buffer} is {found}, but the queue holds {queued}")]
    #[non_exhaustive]
    FormatMismatch {
        /// The buffer that differs.
        buffer: BufferId,
        /// Its format, in words.
        found: String,
        /// The queue's format, in words.
        queued: String,
    },
    /// Only processed buffers can be unqueued.
    #[error("{wanted} buffers cannot be unqueued, as only {processed} are processed")]
    #[non_exhaustive]
    NotProcessed {
        /// How many were asked for.
        wanted: usize,
        /// How many there are.
        processed: usize,
    },
    /// A seek leads outside the sound.
    #[error("frame {frame} is outside a sound of {length} frames")]
    #[non_exhaustive]
    OffsetPastEnd {
        /// Where it leads.
        frame: i64,
        /// The sound's length in frames.
        length: u64,
    },
    /// A buffer that is filled by a callback cannot be used in this way.
    #[error("buffer {buffer} is filled by a callback, so it cannot {refused}")]
    #[non_exhaustive]
    CallbackBuffer {
        /// The buffer.
        buffer: BufferId,
        /// What was tried.
        refused: &'static str,
    },
    #[doc(hidden)]
    #[error("buffer {buffer} {state}")]
    BufferMapping { buffer: BufferId, state: &'static str },
    #[doc(hidden)]
    #[error("buffer {buffer} was not stored for that access")]
    BufferAccess { buffer: BufferId },
    #[doc(hidden)]
    #[error("buffer {buffer} holds no samples to write over")]
    NoSamples { buffer: BufferId },
    #[doc(hidden)]
    #[error("samples cannot be converted to {encoding}")]
    CannotEncode { encoding: String },
    /// One of an effect's settings was refused.
    #[error(transparent)]
    Effect(#[from] EffectError),

    /// An output or input could not be opened or kept.
    #[error("{backend}: {cause}")]
    #[non_exhaustive]
    Backend {
        /// Its name.
        backend: String,
        /// What it reported.
        cause: String,
    },
    /// An environment variable has a value that aloud does not know.
    #[error("{variable} is {value:?}, but must be {expected}")]
    #[non_exhaustive]
    Environment {
        /// Its name.
        variable: &'static str,
        /// Its value.
        value: String,
        /// The choices, in words.
        expected: &'static str,
    },
    /// A file could not be read or written. [`Error::file_error`] gives the details.
    #[error(transparent)]
    File(Arc<dyn std::error::Error + Send + Sync>),
    /// Code panicked, and the panic was caught.
    #[error("{what} panicked: {cause}")]
    #[non_exhaustive]
    Panicked {
        /// Whose code it was.
        what: &'static str,
        /// The panic's message.
        cause: String,
    },
    /// An effect slot's output cannot come back to it.
    #[error("effect slot {slot} cannot feed slot {target}, as that would make a loop")]
    #[non_exhaustive]
    SlotLoop {
        /// The slot.
        slot: SlotId,
        /// The target that it was to get.
        target: SlotId,
    },
    /// The device has no such bus.
    #[error("bus {bus} does not exist on this device")]
    #[non_exhaustive]
    NoSuchBus {
        /// The bus.
        bus: BusId,
    },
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
            NoSuchSource { .. }
            | NoSuchBuffer { .. }
            | NoSuchSlot { .. }
            | NoSuchBus { .. }
            | Foreign { .. } => ErrorKind::InvalidName,
            OutOfRange { .. }
            | BadTableEntry { .. }
            | PartialFrame { .. }
            | BufferAccess { .. }
            | NoSamples { .. }
            | CannotEncode { .. }
            | NotProcessed { .. }
            | OffsetPastEnd { .. }
            | Effect(_) => ErrorKind::InvalidValue,
            BufferNeverIssued { .. }
            | NoSuchContext { .. }
            | BufferInUse { .. }
            | SlotInUse { .. }
            | SlotLoop { .. }
            | NoTable
            | TableInUse
            | SourceBusy
            | SourceIsStatic
            | SourceIsStreamed
            | SourceIsNotStreamed
            | SoundFormatMismatch { .. }
            | FormatMismatch { .. }
            | BufferMapping { .. }
            | CallbackBuffer { .. } => ErrorKind::InvalidOperation,
            Limit { .. } | OutOfMemory { .. } => ErrorKind::OutOfMemory,
            Backend { .. } | Environment { .. } => ErrorKind::Device,
            File(_) => ErrorKind::File,
            Panicked { .. } => ErrorKind::Panic,
        }
    }

    /// What is inside an [`Error::File`], if that is an `E`: a `DecodeError`, `HrtfError`,
    /// `TableFileError`, `TakeFileError`, `Mismatch` or `RecordingError`.
    pub fn file_error<E: std::error::Error + 'static>(&self) -> Option<&E> {
        if let Self::File(inner) = self { inner.downcast_ref() } else { None }
    }
}

/// How aloud's other crates make the variants that have room to grow.
#[doc(hidden)]
impl Error {
    pub fn backend(backend: impl ToString, cause: impl ToString) -> Self {
        Self::Backend { backend: backend.to_string(), cause: cause.to_string() }
    }

    pub fn environment(variable: &'static str, value: String, expected: &'static str) -> Self {
        Self::Environment { variable, value, expected }
    }

    pub fn foreign(what: &'static str, owner: &'static str) -> Self {
        Self::Foreign { what, owner }
    }

    #[cold]
    pub fn out_of_range(what: &'static str, value: impl Into<f64>, expected: &'static str) -> Self {
        Self::OutOfRange { what, value: value.into(), expected }
    }

    pub fn out_of_memory(bytes: usize) -> Self {
        Self::OutOfMemory { bytes: bytes as u64 }
    }

    pub fn past_end(frame: u64, length: u64) -> Self {
        Self::OffsetPastEnd { frame: frame.try_into().unwrap_or(i64::MAX), length }
    }

    pub fn file(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::File(Arc::new(cause))
    }

    pub fn panicked(what: &'static str, payload: &(dyn Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let cause = text.or_else(|| payload.downcast_ref::<&str>().copied());
        Self::Panicked { what, cause: cause.unwrap_or("no message").to_owned() }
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

/// An empty list with room for `count` items, if the memory can be had.
pub(crate) fn try_with_capacity<T>(count: usize) -> Result<Vec<T>> {
    let (mut list, bytes) = (Vec::new(), count.saturating_mul(size_of::<T>()));
    list.try_reserve_exact(count).map_or(Err(Error::out_of_memory(bytes)), |()| Ok(list))
}

/// A path for a message: in quotes and on one line, with Windows' backslashes left single.
pub fn quoted(path: &std::path::Path) -> String {
    let text = format!("{path:?}");
    if cfg!(windows) { text.replace(r"\\", r"\") } else { text }
}

/// Runs an application's code, and turns its panic into an error that blames `what`.
#[inline(always)]
pub fn contain<T>(what: &'static str, code: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(code)).map_err(|payload| Error::panicked(what, &*payload))
}

//! Why a set could not be loaded.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use aloud_dsp::HrtfSet;

#[cfg(feature = "sofa")]
use super::sofa::{MAX_BYTES, MAX_MEASUREMENTS, RATES};

/// An HRTF that could not be loaded. The message is one line that names the file and the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot load the HRTF {}: {cause}", crate::error::quoted(file))]
pub struct HrtfError {
    file: PathBuf,
    cause: Arc<Cause>,
}

impl HrtfError {
    pub(super) fn new(file: impl Into<PathBuf>, cause: Cause) -> Self {
        Self { file: file.into(), cause: Arc::new(cause) }
    }
}

impl From<HrtfError> for crate::Error {
    fn from(error: HrtfError) -> Self {
        Self::file(error)
    }
}

#[derive(Debug, thiserror::Error)]
#[cfg_attr(not(feature = "sofa"), expect(dead_code))]
pub(super) enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("the file is empty")]
    Empty,
    #[cfg(feature = "sofa")]
    #[error("{0} is {1} bytes long, and the limit is {MAX_BYTES}")]
    TooLarge(&'static str, u64),
    #[error("it is not a SOFA file: {0}")]
    NotSofa(&'static str),
    #[error("the file is cut short: it has {length} of its {whole} bytes")]
    Truncated { length: u64, whole: u64 },
    #[error("{0} is damaged or unreadable ({1})")]
    Damaged(&'static str, String),
    #[error("its {attribute} is {found:?}, but {wanted} is needed")]
    Attribute { attribute: String, found: String, wanted: &'static str },
    #[error("it holds the responses of a room, not those of a head alone: {0}")]
    Room(String),
    #[error("it is an .mhr file of version {0:?}, and only 0 to 3 are known")]
    MhrVersion(char),
    #[error("it has no {0}")]
    Missing(&'static str),
    #[error("{variable} has the shape {found:?}, but {wanted} is needed")]
    Shape { variable: &'static str, found: Vec<usize>, wanted: String },
    #[cfg(feature = "sofa")]
    #[error("it has {0} measurements, and the limit is {MAX_MEASUREMENTS}")]
    TooMany(usize),
    #[error("{0} holds {1}, which is not a usable number")]
    Number(&'static str, f32),
    #[cfg(feature = "sofa")]
    #[error("its rate is {0} Hz, not from {low} to {high}", low = RATES.start(), high = RATES.end())]
    Rate(f32),
    #[error("measurement {0} has no direction: check SourcePosition, ListenerView and ListenerUp")]
    NoDirection(usize),
    #[error("its impulse responses are silent")]
    Silent,
    #[error("the data is not a packed HRTF")]
    NotCompact,
    #[error("the data is packed in version {0}, and only version {v} is known", v = super::VERSION)]
    CompactVersion(u16),
    #[error("the packed filters are {0} bytes long instead of {n}", n = 2 * HrtfSet::WORDS)]
    CompactLength(usize),
}

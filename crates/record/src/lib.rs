//! Recording what decides the sound of an [aloud](https://docs.rs/aloud) device, and rendering it
//! again. Applications depend on `aloud`, which re-exports these types.
//!
//! The output follows from the scenes that the renderer adopted, the frames at which it did, and
//! what callbacks and custom effects gave.
//!
//! To record, `observer` passes those out of the audio thread, `diff` and `encode` turn them into
//! records, and `recorder` writes them. To replay, `player` reads the records, and `decode` and
//! `apply` make scenes of them for a renderer of its own, with no actors. `history` keeps the
//! latest records in memory.

mod apply;
mod blob_reader;
mod blob_writer;
mod buses;
mod callback_replay;
mod custom_effects;
mod decode;
mod diff;
mod encode;
mod feature;
mod file;
mod history;
mod inspection;
mod listeners;
mod names;
mod observer;
mod player;
mod recorder;
mod schema;
mod time;
mod version_1;
mod writable;
mod write_queue;

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use aloud_core::Error;
pub use history::History;
pub use inspection::{Inspection, Marker, Play, PlayEnd, RefusedCall, Starvation};
#[doc(hidden)]
pub use player::Player;
#[doc(hidden)]
pub use recorder::{Notice, WeakRecorder, record, record_to};

/// How a recording ends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The device was closed, or the recording was stopped.
    Complete,
    /// The file just stops, as after a crash or on a full disk.
    Cut,
    /// The recorder gave up for this reason, and the sound went on without it.
    Abandoned(String),
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Complete => f.write_str("complete"),
            Self::Cut => f.write_str(
                "cut short: the program did not close its device, or the file is truncated",
            ),
            Self::Abandoned(cause) => write!(f, "cut short: {cause}"),
        }
    }
}

/// Why a recording could not be written or read. It is the content of an [`Error::File`].
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct RecordingError {
    path: PathBuf,
    cause: Cause,
}

impl RecordingError {
    /// Whether another device or program is recording to the file.
    #[doc(hidden)]
    pub fn is_taken(&self) -> bool {
        matches!(self.cause, Cause::Taken)
    }
}

impl From<RecordingError> for Error {
    fn from(error: RecordingError) -> Self {
        Self::file(error)
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("cannot record to this file: {0}")]
    Create(io::Error),
    #[error("cannot record to this file, as another device is recording to it")]
    Taken,
    #[error("cannot record to this file, as the device is already being recorded to {}", .0.display())]
    Twice(PathBuf),
    #[error("the recording ends here, as it cannot be written: {0}")]
    Write(io::Error),
    #[error("the recording ends here, as {}", recorder::TOO_SLOW)]
    TooSlow,
    #[error("the device keeps a history already")]
    SecondHistory,
    #[error("the history has ended, as its thread did not keep up with the sound")]
    HistoryTooSlow,
    #[error("the history has ended with its device")]
    Closed,

    #[error("cannot read the recording: {0}")]
    Read(#[from] io::Error),
    #[error("this is not an aloud recording")]
    Foreign,
    #[error("the recording is empty, or was cut short within its header")]
    Empty,
    #[error(
        "the recording has version {0}, but this aloud reads up to version {known}; it needs a newer aloud",
        known = file::VERSION
    )]
    Newer(u32),
    #[error("the recording uses the feature {0:?}, which this aloud lacks; it needs a newer aloud")]
    Lacks(String),
    #[error("the recording is damaged at byte {0}: {1}")]
    Damaged(u64, String),
}

impl Cause {
    pub fn at(self, path: &Path) -> Error {
        Error::file(RecordingError { path: path.to_owned(), cause: self })
    }
}

/// What is wrong with a record.
#[derive(Debug)]
struct Damage(String);

impl<E: std::error::Error> From<E> for Damage {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

type Checked<T = ()> = Result<T, Damage>;

fn require(holds: bool, reason: &str) -> Checked {
    if holds { Ok(()) } else { Err(Damage(reason.to_owned())) }
}

fn present<T>(value: Option<T>, what: &str) -> Checked<T> {
    value.ok_or_else(|| Damage(format!("{what} is missing")))
}

/// Text from a file, made safe for a terminal.
fn printable(text: &str) -> String {
    let harmless = |c: char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    text.chars().take(500).map(|c| if harmless(c) { c } else { '\u{fffd}' }).collect()
}

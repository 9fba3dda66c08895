//! The last seconds of a device, kept in memory and saved on demand.
//!
//! A history is recorded like a file, but in segments, of which the oldest are dropped. Each has a
//! keyframe: the whole scene, and a checkpoint that the renderer took in passing. A recording
//! restarts the renderer so that its replay can agree with it. A history must not be heard, so it
//! keeps the samples that were played as well.

mod blobs;
mod piece;
mod window;

use std::{
    fmt,
    io::{BufWriter, Write},
    path::Path,
    sync::Arc,
    time::Duration,
};

use aloud_core::{
    Error, Result,
    raw::{Engine, Process, internal::Recording},
};
pub(crate) use blobs::KeptBlobs;
pub(crate) use piece::Piece;
pub(crate) use window::Window;

use super::{
    Cause,
    recorder::{Recorder, create},
};

const LONGEST: Duration = Duration::from_secs(600);

/// The last seconds of a device's sound, ready to be saved as a recording. `Device::keep_history`
/// makes one, and dropping it ends it.
pub struct History {
    recorder: Arc<Recorder>,
    process: Process,
    /// Keeps the device open.
    _owner: Box<dyn Send + Sync>,
}

impl History {
    #[doc(hidden)]
    pub fn start(engine: &Engine, length: Duration, owner: Box<dyn Send + Sync>) -> Result<Self> {
        if length.is_zero() || length > LONGEST {
            let expected = "more than 0 and at most 600 seconds";
            return Err(Error::out_of_range("a history's length", length.as_secs_f64(), expected));
        }
        let mut started = None;
        engine.start_history(|host| {
            let (recorder, observer) = Recorder::start_history(host, length)?;
            started = Some(recorder.clone());
            Ok((recorder, Box::new(observer)))
        })?;
        let recorder = started.expect("it has started");
        Ok(Self { recorder, process: Process::current(), _owner: owner })
    }

    /// Writes what it holds now to a file, which is replaced if it exists. Only the caller waits
    /// for the disk: the sound and the history go on.
    ///
    /// # Errors
    ///
    /// If the file cannot be written or is being recorded to, or the history has failed.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, piece) = (path.as_ref(), self.recorder.piece()?);
        let file = create(path).map_err(|cause| cause.at(path))?;
        piece.write_to(BufWriter::new(file)).map_err(|error| Cause::Write(error).at(path))
    }

    /// As [`save`](Self::save), to anything else, such as a `&mut Vec<u8>` or an archive.
    pub fn save_to(&self, writer: impl Write) -> Result<()> {
        let written = self.recorder.piece()?.write_to(writer);
        written.map_err(|error| Cause::Write(error).at(Path::new("<writer>")))
    }
}

impl Drop for History {
    fn drop(&mut self) {
        // A forked child lacks the thread. A failure has been reported as a fault.
        if self.process.is_current() {
            let _ = self.recorder.finish();
        }
    }
}

impl fmt::Debug for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("History").finish_non_exhaustive()
    }
}

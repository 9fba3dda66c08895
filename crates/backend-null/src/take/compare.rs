//! Compares a take with a stored one.

use super::{Take, TakeFileError};
use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

/// A take differs from the stored one. The message says where, and what to do next.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Mismatch {
    message: String,
    frame: Option<usize>,
}

impl Mismatch {
    /// The first frame that differs, or `None` if there was nothing of the same format to compare.
    pub fn frame(&self) -> Option<usize> {
        self.frame
    }
}

impl From<Mismatch> for aloud_core::Error {
    fn from(error: Mismatch) -> Self {
        Self::file(error)
    }
}

impl Take {
    /// Checks that this take has exactly the samples of the WAV file at `path`.
    ///
    /// If it differs, or there is no such file, this take is saved beside it as `NAME.new.wav`.
    /// With `ALOUD_ACCEPT=1` in the environment it replaces the stored file instead, and the
    /// comparison passes. A comparison that passes removes any `NAME.new.wav`.
    pub fn compare(&self, path: impl AsRef<Path>) -> Result<(), Mismatch> {
        let path = path.as_ref();
        let new = new_path(path);
        if let Some(Mismatch { message, frame }) = self.mismatch(path) {
            let fail = |next: String| Mismatch { message: format!("{message}; {next}"), frame };
            let accept = env::var_os("ALOUD_ACCEPT").is_some_and(|value| value == "1");
            self.store(if accept { path } else { &new })
                .map_err(|error| fail(error.to_string()))?;
            if !accept {
                let new = new.display();
                return Err(fail(format!("listen to {new}, and set ALOUD_ACCEPT=1 to accept it")));
            }
        }
        // There is usually none, and one that cannot be removed does not spoil the match.
        let _ = fs::remove_file(new);
        Ok(())
    }

    /// Does as [`compare`](Self::compare).
    ///
    /// # Panics
    /// On a mismatch, with its message.
    #[track_caller]
    pub fn assert_matches(&self, path: impl AsRef<Path>) {
        if let Err(mismatch) = self.compare(path) {
            panic!("{mismatch}");
        }
    }

    fn store(&self, path: &Path) -> Result<(), TakeFileError> {
        let folder = path.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder).map_err(|cause| TakeFileError::new("create", folder, cause))?;
        self.save(path)
    }

    fn mismatch(&self, path: &Path) -> Option<Mismatch> {
        let name = path.display();
        let (frame, message) = match Self::load(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                (None, format!("{name} does not exist yet"))
            }
            Err(error) => (None, error.to_string()),
            Ok(stored) if stored.format != self.format => {
                (None, format!("the take is {}, but {name} is {}", self.format, stored.format))
            }
            Ok(stored) => {
                let (frame, detail) = self.first_difference(&stored)?;
                let time = self.format.duration_of(frame as u64).as_secs_f64();
                let place = format!("the take differs from {name} at frame {frame} ({time:.3} s)");
                (Some(frame), format!("{place}{detail}"))
            }
        };
        Some(Mismatch { message, frame })
    }

    fn first_difference(&self, stored: &Self) -> Option<(usize, String)> {
        let (frames, stored_frames) = (self.frames(), stored.frames());
        let mut detail = String::new();
        let mut frame = frames.min(stored_frames);
        let differ = |(a, b): (&f32, &f32)| a != b && a.to_bits() != b.to_bits();
        if let Some(at) = self.samples.iter().zip(&stored.samples).position(differ) {
            let channels = self.format.layout.channels();
            let channel = channels[at % channels.len()];
            frame = at / channels.len();
            detail =
                format!(", channel {channel:?}: {}, not {}", self.samples[at], stored.samples[at]);
        }
        if frames != stored_frames {
            detail += &format!("; it has {frames} frames, not {stored_frames}");
        }
        (!detail.is_empty()).then_some((frame, detail))
    }
}

fn new_path(path: &Path) -> PathBuf {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wav")) {
        path.with_extension("new.wav")
    } else {
        path.with_added_extension("new.wav")
    }
}

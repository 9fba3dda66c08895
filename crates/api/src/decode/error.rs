//! Why a sound could not be decoded.

use std::{fmt, io, path::Path};

/// A sound could not be read. The message is one line that names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DecodeError {
    path: Option<Box<Path>>,
    kind: DecodeErrorKind,
    cause: String,
}

/// The kinds of [`DecodeError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeErrorKind {
    /// The file could not be opened or read.
    Io(io::ErrorKind),
    /// The file holds no sound.
    Empty,
    /// The file is cut short or corrupt.
    Damaged,
    /// The sound is in a format that aloud does not read, or is not sound at all.
    Unsupported,
    /// A rodio source refused to seek.
    Seek,
}

impl DecodeError {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> DecodeErrorKind {
        self.kind
    }

    /// The file, if the sound came from one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(super) fn new(kind: DecodeErrorKind, cause: impl fmt::Display) -> Self {
        Self { path: None, kind, cause: cause.to_string() }
    }

    pub(super) fn unsupported(what: impl fmt::Display) -> Self {
        Self::new(DecodeErrorKind::Unsupported, format!("{what} is not supported"))
    }
}

#[cfg(feature = "decode")]
impl DecodeError {
    pub(super) fn damaged(how: impl fmt::Display) -> Self {
        Self::new(DecodeErrorKind::Damaged, format!("the file is damaged: {how}"))
    }

    pub(super) fn cut_short() -> Self {
        Self::damaged("it is cut short")
    }

    pub(super) fn foreign(format: impl fmt::Display) -> Self {
        let mut error = Self::unsupported(format);
        error.cause += "; use WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3";
        error
    }

    pub(super) fn undecodable() -> Self {
        Self::damaged("part of its sound cannot be decoded")
    }

    pub(super) fn no_sound() -> Self {
        Self::new(DecodeErrorKind::Empty, "the file holds no sound")
    }

    pub(super) fn io(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::cut_short(),
            kind => Self::new(DecodeErrorKind::Io(kind), error),
        }
    }

    pub(super) fn library(error: symphonia::core::errors::Error) -> Self {
        use symphonia::core::errors::Error;
        match error {
            Error::IoError(error) => Self::io(error),
            Error::Unsupported(what) => Self::new(DecodeErrorKind::Unsupported, what),
            error => Self::damaged(error),
        }
    }

    pub(super) fn in_file(self, path: Option<&Path>) -> Self {
        Self { path: path.map(Into::into), ..self }
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.path {
            Some(path) => write!(f, "cannot read {}: {}", crate::raw::quoted(path), self.cause),
            None => write!(f, "cannot read the sound: {}", self.cause),
        }
    }
}

impl std::error::Error for DecodeError {}

//! Reads attenuation tables from text files and from Doom-engine lumps.
//!
//! A misread table still plays, only wrongly, so anything doubtful is an error.

mod columns;
#[cfg(test)]
mod tests;
mod text;

use std::{
    fmt,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use aloud_core::{AttenuationTable, Error, Result, limits::MAX_TABLE};

/// Room for the longest table at full precision in UTF-16.
const MAX_TEXT_BYTES: usize = 64 * MAX_TABLE;
/// The byte of a lump that means a gain of 1.
const FULL_GAIN: u8 = 127;

/// A table file could not be read. The message is one line that names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TableFileError {
    path: PathBuf,
    fault: Fault,
}

impl From<TableFileError> for Error {
    fn from(error: TableFileError) -> Self {
        Self::file(error)
    }
}

impl TableFileError {
    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line at fault, counted from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.fault.line
    }
}

impl fmt::Display for TableFileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot read the table {}: ", crate::raw::quoted(&self.path))?;
        if let Some(line) = self.fault.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.fault.cause)
    }
}

impl std::error::Error for TableFileError {}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Fault {
    line: Option<usize>,
    cause: String,
}

impl Fault {
    fn new(cause: impl fmt::Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    fn too_long() -> Self {
        Self::new(format!("it is too long; a table has at most {MAX_TABLE} entries"))
    }
}

/// Reads one gain a line, as an editor or a spreadsheet saves it.
///
/// There may be other columns, if a header calls one "gain".
/// Titles above the gains, blank lines, `# comments`, quotes, decimal commas and percentages with
/// a `%` are understood. A gain of 10 or more, or one that looks like a heading or a total, is
/// taken only with a `+` before it.
pub fn read_table(path: impl AsRef<Path>) -> Result<AttenuationTable> {
    AttenuationTable::new(&read_text(path)?)
}

/// Reads a SNDCURVE lump: one byte an entry, from 0 for silence to 127 for full gain.
///
/// The engines' volumes stop at 127, so a byte above it means that this is some other file, or a
/// curve on another scale. It is refused.
pub fn read_table_lump(path: impl AsRef<Path>) -> Result<AttenuationTable> {
    AttenuationTable::new(&read_lump(path)?)
}

fn read_text(path: impl AsRef<Path>) -> Result<Vec<f32>, TableFileError> {
    read(path.as_ref(), MAX_TEXT_BYTES, |bytes| {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        // One column comes first, since a title such as "Gain, by ear" looks like a header.
        text::parse(&text).or_else(|fault| columns::parse(&text).unwrap_or(Err(fault)))
    })
}

fn read_lump(path: impl AsRef<Path>) -> Result<Vec<f32>, TableFileError> {
    read(path.as_ref(), MAX_TABLE, |bytes| {
        if bytes.starts_with(b"IWAD") || bytes.starts_with(b"PWAD") {
            return Err(Fault::new("it is a whole WAD; extract its SNDCURVE lump"));
        }
        // Text is all under 128 too. A curve that gets down to a line break passes other codes.
        let is_text = |byte: &u8| matches!(byte, b'\t' | b'\n' | b'\r' | b' '..=b'~');
        if bytes.iter().all(is_text)
            && bytes.windows(2).any(|pair| matches!(pair, [b'0'..=b'9' | b'"', b'\n' | b'\r']))
            && !bytes.is_sorted_by(|a, b| a >= b)
        {
            return Err(Fault::new("it is text, not a lump; read it as a text table"));
        }
        if let Some(at) = bytes.iter().position(|&byte| byte > FULL_GAIN) {
            let byte = bytes[at];
            let cause = format!("byte {at} is {byte}, but a SNDCURVE lump holds 0 to {FULL_GAIN}");
            return Err(Fault::new(cause));
        }
        Ok(bytes.iter().map(|&byte| f32::from(byte) / f32::from(FULL_GAIN)).collect())
    })
}

fn read(
    path: &Path,
    limit: usize,
    parse: impl FnOnce(&[u8]) -> Result<Vec<f32>, Fault>,
) -> Result<Vec<f32>, TableFileError> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    match read {
        Err(error) => Err(Fault::new(error)),
        Ok(0) => Err(Fault::new("the file is empty")),
        Ok(size) if size > limit => Err(Fault::too_long()),
        Ok(_) => parse(&bytes),
    }
    .map_err(|fault| TableFileError { path: path.into(), fault })
}

//! Takes as WAV files.

use super::Take;
use crate::wav::{MASK_OFFSET, MOST_SAMPLES, name_speakers, speaker_mask, spec};
use aloud_core::{Format, Layout};
use hound::{SampleFormat, WavReader, WavWriter};
use std::{
    fs::{self, File},
    io::{self, Cursor, Write},
    path::{Path, PathBuf},
    process,
    sync::atomic::{AtomicU32, Ordering},
};

/// A take could not be saved or loaded.
#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} {}: {cause}", path.display())]
pub struct TakeFileError {
    verb: &'static str,
    path: PathBuf,
    cause: io::Error,
}

impl TakeFileError {
    pub(super) fn new(verb: &'static str, path: &Path, cause: io::Error) -> Self {
        Self { verb, path: path.into(), cause }
    }

    /// The kind of I/O error behind this one.
    pub fn kind(&self) -> io::ErrorKind {
        self.cause.kind()
    }
}

impl From<TakeFileError> for aloud_core::Error {
    fn from(error: TakeFileError) -> Self {
        Self::file(error)
    }
}

impl Take {
    /// Writes a 32-bit float WAV file. If that fails, an existing file stays as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), TakeFileError> {
        let path = path.as_ref();
        self.encode()
            .map_err(into_io)
            .and_then(|wav| replace(path, &wav))
            .map_err(|cause| TakeFileError::new("save", path, cause))
    }

    /// Reads a WAV file of float or integer samples.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, TakeFileError> {
        let path = path.as_ref();
        read(path).map_err(|cause| TakeFileError::new("load", path, into_io(cause)))
    }

    fn encode(&self) -> hound::Result<Vec<u8>> {
        let Format { layout, rate, .. } = self.format;
        let fits = |samples: u64| samples <= MOST_SAMPLES;
        if rate == 0 || !fits(u64::from(rate) * 8) || !fits(self.samples.len() as u64) {
            return Err(invalid(format!("a WAV file cannot hold {self:?}")));
        }
        let mut wav = Vec::new();
        let mut writer = WavWriter::new(Cursor::new(&mut wav), spec(self.format))?;
        self.samples.iter().try_for_each(|&sample| writer.write_sample(sample))?;
        writer.finalize()?;
        name_speakers(Cursor::new(&mut wav), layout)?;
        Ok(wav)
    }
}

fn read(path: &Path) -> hound::Result<Take> {
    let wav = fs::read(path)?;
    let mut reader = WavReader::new(wav.as_slice())?;
    let spec = reader.spec();
    let mask = wav.get(MASK_OFFSET..MASK_OFFSET + 4).filter(|_| wav[20..22] == [0xfe, 0xff]);
    let layout = match Layout::with_count(spec.channels.into()) {
        Some(Layout::Stereo) if mask == Some(&speaker_mask(Layout::Rear)) => Layout::Rear,
        Some(Layout::Quad) if mask == Some(&[0; 4]) => Layout::Ambisonic1,
        Some(layout) => layout,
        None if spec.channels == 9 => Layout::Ambisonic2,
        None if spec.channels == 16 => Layout::Ambisonic3,
        None => return Err(invalid(format!("no layout has {} channels", spec.channels))),
    };
    let samples: hound::Result<_> = match spec.sample_format {
        SampleFormat::Float => reader.samples().collect(),
        SampleFormat::Int => {
            let scale = 0.5f32.powi(i32::from(spec.bits_per_sample) - 1);
            reader.samples::<i32>().map(|sample| Ok(sample? as f32 * scale)).collect()
        }
    };
    Ok(Take::new(Format::new(layout, spec.sample_rate), samples?))
}

/// Writes beside `path` and renames, so that the file is never half written.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static TEMPORARY_FILES: AtomicU32 = AtomicU32::new(0);
    // A link is followed and a pipe is written to, rather than replaced.
    let path = &path.canonicalize().unwrap_or_else(|_| path.into());
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    let number = TEMPORARY_FILES.fetch_add(1, Ordering::Relaxed);
    let process = if aloud_core::raw::IS_WEB { 0 } else { process::id() };
    let temporary = path.with_file_name(format!(".aloud-{process}-{number}.part"));
    let result = File::create(&temporary)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
        .and_then(|()| fs::rename(&temporary, path));
    if result.is_err() {
        let _ = fs::remove_file(&temporary);
    }
    result
}

fn invalid(cause: String) -> hound::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause).into()
}

fn into_io(error: hound::Error) -> io::Error {
    match error {
        hound::Error::IoError(error) => error,
        other => io::Error::new(io::ErrorKind::InvalidData, other),
    }
}

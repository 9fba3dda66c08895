//! Writes a float WAV file that appears whole or not at all.

use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, BufWriter, Seek},
    path::{Path, PathBuf},
};

use aloud::{
    Format,
    raw::wav::{self, MOST_SAMPLES},
};
use hound::WavWriter;

use crate::Result;

/// A WAV file in the making. Its samples gather in a file with no name, so that nothing is changed
/// or left behind unless [`finish`](Self::finish) is reached.
pub struct WavOut {
    path: PathBuf,
    format: Format,
    temporary: File,
    writer: WavWriter<BufWriter<File>>,
}

impl WavOut {
    /// Refuses at once a `path` that cannot be written, or that is one of the command's `inputs`.
    pub fn create(path: &Path, format: Format, inputs: &[&Path]) -> Result<Self> {
        let begin = || -> Result<_> {
            if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
                return Err("it is a folder".into());
            }
            if path.is_file() {
                let same = |input: &&Path| same_file::is_same_file(path, input).unwrap_or(false);
                if inputs.iter().any(same) {
                    return Err("it is also an input; choose another name".into());
                }
                File::options().append(true).open(path)?;
            }
            let temporary = match replaceable(path) {
                Some(target) => tempfile::tempfile_in(folder(&target)),
                None => tempfile::tempfile(),
            };
            // tempfile's own message would name a file that the user never asked for.
            let temporary = temporary.map_err(plain)?;
            let writer = WavWriter::new(BufWriter::new(temporary.try_clone()?), wav::spec(format))?;
            Ok(Self { path: path.into(), format, temporary, writer })
        };
        begin().map_err(|cause| unwritable(path, cause))
    }

    /// Refuses to go on if `frames` more would not fit.
    pub fn check_room(&self, frames: u64) -> Result {
        let most = MOST_SAMPLES / self.format.channels() as u64;
        if frames <= most - self.frames() {
            return Ok(());
        }
        let minutes = |frames| self.format.duration_of(frames).as_secs() / 60;
        let (wanted, most) = (minutes(frames.saturating_add(self.frames())), minutes(most));
        let cause = format!("it would last {wanted} minutes, and a WAV file holds {most}");
        Err(unwritable(&self.path, cause))
    }

    /// The frames written so far.
    pub fn frames(&self) -> u64 {
        self.writer.duration().into()
    }

    /// Adds whole, interleaved frames.
    pub fn write(&mut self, samples: &[f32]) -> Result {
        self.check_room((samples.len() / self.format.channels()) as u64)?;
        let written = samples.iter().try_for_each(|&sample| self.writer.write_sample(sample));
        written.map_err(|cause| unwritable(&self.path, cause))
    }

    /// Puts the file in place.
    pub fn finish(self) -> Result {
        let Self { path, format, mut temporary, writer } = self;
        let complete = || -> Result {
            writer.finalize()?;
            wav::name_speakers(&temporary, format.layout)?;
            temporary.rewind()?;
            place(&path, &mut temporary)
        };
        complete().map_err(|cause| unwritable(&path, cause))
    }
}

/// Makes `content` the file at `path`, whole or not at all.
pub fn place(path: &Path, content: &mut impl io::Read) -> Result {
    let Some(target) = replaceable(path) else {
        io::copy(content, &mut File::create(path)?)?;
        return Ok(());
    };
    let mut named = tempfile::Builder::new()
        .make_in(folder(&target), |name| File::create_new(name))
        .map_err(plain)?;
    if let Ok(old) = fs::metadata(&target) {
        named.as_file().set_permissions(old.permissions())?;
    }
    io::copy(content, named.as_file_mut())?;
    named.as_file().sync_all()?;
    Ok(named.persist(target).map(drop).map_err(|failure| failure.error)?)
}

/// The file to replace, with links followed. A pipe or a device has none, and is written to.
fn replaceable(path: &Path) -> Option<PathBuf> {
    (path.is_file() || !path.exists()).then(|| path.canonicalize().unwrap_or_else(|_| path.into()))
}

fn folder(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn plain(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
        kind => kind.to_string(),
    }
}

pub fn unwritable(path: &Path, cause: impl Display) -> Box<dyn std::error::Error> {
    format!("cannot write {}: {cause}", aloud::raw::quoted(path)).into()
}

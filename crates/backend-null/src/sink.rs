//! The places that rendered sound can go.

use std::{
    fs::File,
    io::BufWriter,
    path::{Path, PathBuf},
    sync::Arc,
};

use aloud_core::{BackendError, Format};
use hound::WavWriter;
use parking_lot::Mutex;

use crate::wav::{self, MOST_SAMPLES};

#[derive(Clone, Debug)]
pub(crate) enum Destination {
    Nowhere,
    Memory(Arc<Mutex<Vec<f32>>>),
    Wav(PathBuf),
}

pub(crate) enum Sink {
    Nowhere,
    Memory(Arc<Mutex<Vec<f32>>>),
    Wav(PathBuf, WavWriter<BufWriter<File>>),
}

fn unwritable(path: &Path, cause: impl std::fmt::Display) -> BackendError {
    format!("cannot write {}: {cause}", path.display()).into()
}

fn create(path: &Path, format: Format) -> hound::Result<WavWriter<BufWriter<File>>> {
    let file = File::create(path)?;
    let mut writer = WavWriter::new(BufWriter::new(file.try_clone()?), wav::spec(format))?;
    writer.flush()?;
    wav::name_speakers(file, format.layout)?;
    Ok(writer)
}

impl Sink {
    pub fn open(destination: &Destination, format: Format) -> Result<Self, BackendError> {
        Ok(match destination {
            Destination::Nowhere => Self::Nowhere,
            Destination::Memory(samples) => Self::Memory(samples.clone()),
            Destination::Wav(path) => {
                let writer = create(path, format).map_err(|it| unwritable(path, it))?;
                Self::Wav(path.clone(), writer)
            }
        })
    }

    /// Adds whole frames. A file is a valid WAV after every call.
    pub fn write(&mut self, samples: &[f32]) -> Result<(), BackendError> {
        match self {
            Self::Nowhere => {}
            Self::Memory(kept) => kept.lock().extend_from_slice(samples),
            Self::Wav(path, writer) => {
                if u64::from(writer.len()) + samples.len() as u64 > MOST_SAMPLES {
                    return Err(unwritable(path, "a WAV file holds at most 4 GiB"));
                }
                let written = samples.iter().try_for_each(|&sample| writer.write_sample(sample));
                written.and_then(|()| writer.flush()).map_err(|it| unwritable(path, it))?;
            }
        }
        Ok(())
    }
}

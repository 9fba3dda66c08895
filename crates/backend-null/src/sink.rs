//! The places that rendered sound can go.

use std::{
    fs::File,
    io::BufWriter,
    path::{Path, PathBuf},
    sync::Arc,
};

use aloud_core::{BackendError, Format};
use hound::{SampleFormat, WavSpec, WavWriter};
use parking_lot::Mutex;

/// A WAV file's sizes are 32-bit.
const MOST_SAMPLES: u64 = (u32::MAX as u64 - 1_024) / 4;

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

impl Sink {
    pub fn open(destination: &Destination, format: Format) -> Result<Self, BackendError> {
        let mut sink = match destination {
            Destination::Nowhere => Self::Nowhere,
            Destination::Memory(samples) => Self::Memory(samples.clone()),
            Destination::Wav(path) => {
                let spec = WavSpec {
                    channels: format.channels() as u16,
                    sample_rate: format.rate,
                    bits_per_sample: 32,
                    sample_format: SampleFormat::Float,
                };
                let writer = WavWriter::create(path, spec).map_err(|it| unwritable(path, it))?;
                Self::Wav(path.clone(), writer)
            }
        };
        sink.write(&[])?;
        Ok(sink)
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

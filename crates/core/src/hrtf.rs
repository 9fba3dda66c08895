//! Sets of head-related transfer functions, which place sounds around a listener on headphones.

mod error;
#[cfg(feature = "sofa")]
mod mhr;
#[cfg(feature = "sofa")]
mod sofa;
#[cfg(all(test, feature = "sofa"))]
mod tests;

use std::fmt;
use std::sync::{Arc, LazyLock};

use aloud_dsp::{HrtfSet, HrtfTable};

use error::Cause;
pub use error::HrtfError;

/// The start of the compact form. Its version follows, then the set; all words are 16-bit and
/// little-endian.
const MAGIC: &[u8] = b"aloud HRTF";
const VERSION: u16 = 1;

static BUILT_IN: LazyLock<Hrtf> = LazyLock::new(|| {
    Hrtf::from_bytes("Built-In HRTF", include_bytes!("../data/kemar.hrtf"))
        .expect("the built-in set is in the current compact form")
});

/// How one head hears each direction. Cloning is cheap.
///
/// Two sets are equal if their names and filters are.
#[derive(Clone, PartialEq, Eq)]
pub struct Hrtf {
    name: Arc<str>,
    set: Arc<HrtfSet>,
}

impl Hrtf {
    /// The set named "Built-In HRTF". It is derived from the measurements of a KEMAR dummy head by
    /// Bill Gardner and Keith Martin, MIT Media Lab, 1994.
    pub fn built_in() -> Self {
        BUILT_IN.clone()
    }

    /// Reads a SOFA file of the SimpleFreeFieldHRIR convention or an `.mhr` file of OpenAL Soft's,
    /// and equalises it to the tone and loudness of the built-in set. The set is named after the
    /// file, without its extension.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is not such a file, is damaged or is too large.
    #[cfg(feature = "sofa")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, HrtfError> {
        let path = path.as_ref();
        let set = read(path).and_then(design).map_err(|cause| HrtfError::new(path, cause))?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self { name: name.into(), set: Arc::new(set) })
    }

    /// As [`load`](Self::load), from a file's content.
    ///
    /// # Errors
    ///
    /// If it is not such a file, is damaged or is too large.
    #[cfg(feature = "sofa")]
    pub fn load_bytes(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self, HrtfError> {
        let set = design(bytes.into()).map_err(|cause| HrtfError::new(name, cause))?;
        Ok(Self { name: name.into(), set: Arc::new(set) })
    }

    /// The name to show to users.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The filters for a device at `rate` Hz. It allocates, and takes milliseconds.
    #[doc(hidden)]
    pub fn at_rate(&self, rate: u32) -> Arc<HrtfTable> {
        Arc::new(HrtfTable::new(&self.set, rate))
    }

    /// Only for replaying recordings of version 1.
    pub(crate) fn at_rate_in_version_1(&self, rate: u32) -> Arc<HrtfTable> {
        Arc::new(HrtfTable::version_1(&self.set, rate))
    }

    #[doc(hidden)]
    pub fn is_built_in(&self) -> bool {
        *self == *BUILT_IN
    }

    /// The compact form, which holds everything but the name.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        let words = self.set.words().iter().flat_map(|word| word.to_le_bytes());
        MAGIC.iter().copied().chain(VERSION.to_le_bytes()).chain(words).collect()
    }

    /// Reads what [`Hrtf::to_bytes`] wrote. The bytes need not be trusted.
    #[doc(hidden)]
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, HrtfError> {
        let set = unpack(bytes).map_err(|cause| HrtfError::new(name, cause))?;
        Ok(Self { name: name.into(), set: Arc::new(set) })
    }
}

#[cfg(feature = "sofa")]
fn read(path: &std::path::Path) -> Result<Vec<u8>, Cause> {
    // Asking first keeps a pipe or a device from blocking for ever.
    let metadata = path.metadata()?;
    match metadata.len() {
        _ if !metadata.is_file() => Err(Cause::NotAFile),
        length if length > sofa::MAX_BYTES => Err(Cause::TooLarge("the file", length)),
        _ => Ok(std::fs::read(path)?),
    }
}

#[cfg(feature = "sofa")]
fn design(file: Vec<u8>) -> Result<HrtfSet, Cause> {
    match file.len() as u64 {
        0 => Err(Cause::Empty),
        length if length > sofa::MAX_BYTES => Err(Cause::TooLarge("the file", length)),
        _ if file.starts_with(mhr::MAGIC) => mhr::load(&file),
        _ => sofa::load(file),
    }
}

fn unpack(bytes: &[u8]) -> Result<HrtfSet, Cause> {
    let (version, body) =
        bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or(Cause::NotCompact)?;
    match (u16::from_le_bytes(*version), body.as_chunks()) {
        (VERSION, (words, [])) => HrtfSet::from_words(words.iter().map(|w| i16::from_le_bytes(*w))),
        (VERSION, _) => None,
        (version, _) => return Err(Cause::CompactVersion(version)),
    }
    .ok_or(Cause::CompactLength(body.len()))
}

impl fmt::Debug for Hrtf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Hrtf").field(&self.name).finish()
    }
}

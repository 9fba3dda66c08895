//! The HDF5 container of a SOFA file: its text attributes and numeric variables.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hdf5_reader::error::Error;
use hdf5_reader::{Attribute, Dataset, Datatype, H5Type, Hdf5File, OpenOptions};

use super::{Cause, MAX_BYTES};

const HEADER: &str = "the header";
/// No position, delay or sample is this large, and netCDF marks unwritten values with 1e37.
const LARGEST: f32 = 1e12;

/// The named parts of a file, each `None` if it is absent.
pub trait Contents {
    fn attribute(&self, name: &str) -> Result<Option<String>, Cause>;
    fn variable(&self, name: &'static str) -> Result<Option<Variable>, Cause>;
}

pub struct Container(Hdf5File);

/// An array of finite numbers, with as many as its shape says.
#[derive(Clone)]
pub struct Variable {
    pub name: &'static str,
    pub shape: Vec<usize>,
    pub values: Vec<f32>,
    /// The Type attribute, which names a coordinate system.
    pub kind: Option<String>,
}

impl Variable {
    pub fn wrong_shape(&self, wanted: String) -> Cause {
        Cause::Shape { variable: self.name, found: self.shape.clone(), wanted }
    }
}

impl Container {
    pub fn open(bytes: Vec<u8>) -> Result<Self, Cause> {
        let length = bytes.len() as u64;
        let options = OpenOptions::default()
            .with_chunk_cache_bytes(0)
            .with_max_chunk_bytes(MAX_BYTES as usize);
        let file = parse(HEADER, || Hdf5File::from_vec_with_options(bytes, options))?
            .ok_or(Cause::NotSofa("it has no HDF5 (netCDF-4) signature, nor that of .mhr"))?;
        match file.superblock().eof_address {
            whole if whole > length => Err(Cause::Truncated { length, whole }),
            _ => Ok(Self(file)),
        }
    }
}

impl Contents for Container {
    fn attribute(&self, name: &str) -> Result<Option<String>, Cause> {
        parse(HEADER, || text(self.0.root_group()?.attribute(name)?))
    }

    fn variable(&self, name: &'static str) -> Result<Option<Variable>, Cause> {
        let Some(data) = parse(name, || self.0.root_group()?.dataset(name))? else {
            return Ok(None);
        };
        let (width, read): (u64, fn(&Dataset) -> _) = match *data.dtype() {
            Datatype::FloatingPoint { size: 8, .. } => (8, |data| numbers(data, |n: f64| n as f32)),
            Datatype::FloatingPoint { size: 4, .. } => (4, |data| numbers(data, |n: f32| n)),
            Datatype::FixedPoint { size: 8, .. } => (8, |data| numbers(data, |n: i64| n as f32)),
            Datatype::FixedPoint { size: 4, .. } => (4, |data| numbers(data, |n: i32| n as f32)),
            Datatype::FixedPoint { size: 2, .. } => (4, |data| numbers(data, |n: i16| n.into())),
            _ => {
                return Err(Cause::Damaged(
                    name,
                    "it holds neither floats nor integers of 16 to 64 bits".into(),
                ));
            }
        };
        // A small file can declare any amount of compressed or unwritten data.
        let bytes = data.shape().iter().fold(width, |bytes, &size| bytes.saturating_mul(size));
        if bytes > MAX_BYTES {
            return Err(Cause::TooLarge(name, bytes));
        }
        let values = parse(name, || read(&data))?.ok_or(Cause::Missing(name))?;
        if let Some(&bad) = values.iter().find(|value| !(-LARGEST..LARGEST).contains(*value)) {
            return Err(Cause::Number(name, bad));
        }
        let shape = data.shape().iter().map(|&size| size as usize).collect();
        let kind = parse(name, || text(data.attribute("Type")?))?;
        Ok(Some(Variable { name, shape, values, kind }))
    }
}

/// Runs the parser on one `part` of the file, giving `None` if what it looks for is absent. A bug
/// that damage provokes in it is an error too.
fn parse<T>(
    part: &'static str,
    read: impl FnOnce() -> Result<T, Error>,
) -> Result<Option<T>, Cause> {
    let detail = match catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(value)) => return Ok(Some(value)),
        Ok(Err(Error::InvalidMagic | Error::DatasetNotFound(_) | Error::AttributeNotFound(_))) => {
            return Ok(None);
        }
        Ok(Err(error)) => error.to_string().replace(char::is_control, " "),
        Err(_) => "the HDF5 parser gave up".into(),
    };
    Err(Cause::Damaged(part, detail))
}

fn numbers<T: H5Type + Copy>(data: &Dataset, convert: fn(T) -> f32) -> Result<Vec<f32>, Error> {
    Ok(data.read_array::<T>()?.iter().copied().map(convert).collect())
}

fn text(attribute: Attribute) -> Result<String, Error> {
    Ok(attribute.read_string()?.trim().to_owned())
}

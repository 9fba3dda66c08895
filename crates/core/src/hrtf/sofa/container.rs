//! The HDF5 container of a SOFA file: its text attributes and numeric variables.

use std::panic::{AssertUnwindSafe, catch_unwind};

use sofar::hdf::{self, Attribute, ParsedHdf};

use super::Cause;

const SIGNATURE: &[u8] = b"\x89HDF\r\n\x1a\n";
/// No position, delay or sample is this large, and netCDF marks unwritten values with 1e37.
const LARGEST: f32 = 1e15;

pub struct Container<'a>(ParsedHdf<'a>);

/// An array of finite numbers, with as many as its shape says.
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

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Cause> {
        if !bytes.starts_with(SIGNATURE) {
            return Err(Cause::NotSofa("it does not start with the HDF5 signature"));
        }
        let parsed = catch_unwind(|| hdf::parse_with_children(bytes).ok());
        parsed.ok().flatten().map(Self).ok_or(Cause::Damaged("the file"))
    }

    pub fn attribute(&self, name: &str) -> Result<Option<String>, Cause> {
        Ok(text(&self.0.root.parsed_attributes, name))
    }

    pub fn variable(&self, name: &'static str) -> Result<Option<Variable>, Cause> {
        let object = match catch_unwind(AssertUnwindSafe(|| self.0.get_child(name))) {
            Ok(Some(Ok(object))) => object,
            Ok(None) => return Ok(None),
            _ => return Err(Cause::Damaged(name)),
        };
        let data = &object.data;
        let values: Vec<_> = match (object.dt.class_and_version & 0xf, object.dt.size) {
            (1, 8) => data.as_chunks().0.iter().map(|b| f64::from_le_bytes(*b) as f32).collect(),
            (1, 4) => data.as_chunks().0.iter().map(|b| f32::from_le_bytes(*b)).collect(),
            _ => return Err(Cause::Damaged(name)),
        };
        let shape: Vec<_> = object.ds.dimension_size.iter().map(|&size| size as usize).collect();
        if shape.iter().fold(1_usize, |count, &size| count.saturating_mul(size)) != values.len() {
            return Err(Cause::Damaged(name));
        }
        if let Some(&bad) = values.iter().find(|value| !(-LARGEST..LARGEST).contains(*value)) {
            return Err(Cause::Number(name, bad));
        }
        Ok(Some(Variable { name, shape, values, kind: text(&object.parsed_attributes, "Type") }))
    }
}

fn text(attributes: &[Attribute], name: &str) -> Option<String> {
    attributes.iter().find(|attribute| attribute.name == name)?.value.clone()
}

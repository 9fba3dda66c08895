//! Binaural rendering with head-related transfer functions.
//!
//! Measurements become an [`HrtfSet`] once, a set becomes an [`HrtfTable`] for each device rate,
//! and an [`HrtfFilter`] plays one channel through a table. A [`BinauralDecoder`] plays a field.

mod aligned;
mod delay_line;
mod design;
mod field_decoder;
mod field_design;
mod filter;
mod fir;
mod grid;
mod set;
mod spectrum;
mod table;
#[cfg(test)]
mod tests;

pub use design::HrtfMeasurement;
pub use field_decoder::BinauralDecoder;
pub use filter::HrtfFilter;
pub use set::HrtfSet;
pub use table::{HrtfTable, Incidence, MAX_TAIL};

//! Binaural rendering with head-related transfer functions.
//!
//! Measurements become an [`HrtfSet`] once, a set becomes an [`HrtfTable`] for each device rate,
//! and [`HrtfFilter`] play one channel through a table.

mod aligned;
mod design;
mod filter;
mod fir;
mod grid;
mod set;
mod spectrum;
mod table;
#[cfg(test)]
mod tests;

pub use design::HrtfMeasurement;
pub use filter::HrtfFilter;
pub use set::HrtfSet;
pub use table::{HrtfTable, MAX_TAIL};

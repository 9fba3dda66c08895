//! Signal processing on slices for [aloud](https://docs.rs/aloud). It knows nothing of OpenAL
//! or actors.
//!
//! This crate is a part of aloud's implementation: depend on `aloud` instead.

mod biquad;
pub mod codec;
pub mod effect;
mod hrtf;
mod isa;
mod limiter;
mod mix;
mod resample;
mod tone;

pub use hrtf::{Ears, HrtfMeasurement, HrtfSet, HrtfTable, MAX_RING};
pub use isa::{Isa, UnknownIsa};
pub use limiter::Limiter;
pub use mix::{Ramp, interleave, mix, mix_pair, scale};
pub use resample::{
    FRAC_BITS, Input, MAX_REACH, MAX_STEP, Reach, Read, Resampler, prefetch, reach, resample,
    resample_mix,
};
pub use tone::Tone;

/// The most frames that one call to a kernel processes.
pub const BLOCK: usize = 512;

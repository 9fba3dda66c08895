//! Signal processing on slices for [aloud](https://docs.rs/aloud). It knows nothing of OpenAL
//! or actors.
//!
//! This crate is a part of aloud's implementation: depend on `aloud` instead.

pub mod codec;
mod isa;
mod mix;
mod resample;

pub use isa::{Isa, UnknownIsa};
pub use mix::{Ramp, interleave, mix, mix_pair, scale};
pub use resample::{
    FRAC_BITS, Input, MAX_REACH, MAX_STEP, Reach, Read, Resampler, prefetch, reach, resample,
    resample_mix,
};

/// The most frames that one call to a kernel processes.
pub const BLOCK: usize = 512;

//! Signal processing on slices for [aloud](https://docs.rs/aloud). It knows nothing of OpenAL
//! or actors.
//!
//! This crate is a part of aloud's implementation: depend on `aloud` instead. Apart from the
//! types that `aloud` re-exports, anything here may change in any release.

#[doc(hidden)]
pub mod ambisonics;
mod biquad;
#[doc(hidden)]
pub mod codec;
mod cutoff_filter;
pub mod effect;
mod fft;
mod fused;
mod hrtf;
mod isa;
mod limiter;
mod mix;
mod mul_add;
mod predict;
mod prefetch;
mod resample;
mod shelf_filter;
mod transpose;
#[doc(hidden)]
pub mod uhj;
mod window;

#[cfg(target_arch = "x86")]
use std::arch::x86;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64 as x86;

#[doc(hidden)]
pub use cutoff_filter::CutoffFilter;
#[doc(hidden)]
pub use hrtf::{
    BinauralDecoder, HrtfFilter, HrtfMeasurement, HrtfSet, HrtfTable, Incidence, MAX_TAIL,
};
#[doc(hidden)]
pub use isa::{Isa, UnknownIsa};
#[doc(hidden)]
pub use limiter::Limiter;
#[doc(hidden)]
pub use mix::{Ramp, interleave, mix, mix_each, mix_pair, scale};
#[doc(hidden)]
pub use predict::Predictor;
#[doc(hidden)]
pub use prefetch::{Prefetch, prefetch};
pub use resample::Resampler;
#[doc(hidden)]
pub use resample::{
    FRAC_BITS, GROUP, Input, MAX_REACH, MAX_STEP, Reach, Read, SteadyVoice, reach, resample,
    resample_mix, resample_mix_group,
};
#[doc(hidden)]
pub use shelf_filter::ShelfFilter;

/// The most frames that one call to a kernel processes.
#[doc(hidden)]
pub const BLOCK: usize = 512;

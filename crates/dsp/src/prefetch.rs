//! Asking the processor to bring samples into its cache. It does nothing except on x86.

use crate::Input;
use crate::window::WIDEST;

const LINE: usize = 64;

/// Samples that a kernel fetches for a later one, a little with each vector that it makes. Asked
/// for all at once, they would hold the processor up. They are never read, so nothing is borrowed.
#[derive(Clone, Copy, Debug)]
pub struct Prefetch {
    address: usize,
    /// The bytes to fetch for every four frames.
    stride: usize,
}

/// Nothing new. It still has a real address, as a false one would cost a search of the page tables.
impl Default for Prefetch {
    #[inline(always)]
    fn default() -> Self {
        static NOTHING: u8 = 0;
        Self { address: (&raw const NOTHING).addr(), stride: 0 }
    }
}

impl Prefetch {
    /// `input`, to be fetched in the course of `frames`.
    #[inline(always)]
    pub fn new(input: Input, frames: usize) -> Self {
        let (address, bytes) = match input {
            Input::I16(samples) => (samples.as_ptr().addr(), size_of_val(samples)),
            Input::F32(samples) => (samples.as_ptr().addr(), size_of_val(samples)),
        };
        // Of a long input only the start is fetched, and the processor goes on by itself.
        let stride = ((4 * bytes) as u32).div_ceil(frames.max(1) as u32);
        Self { address, stride: (stride as usize).min(4 * LINE / WIDEST) }
    }

    /// Fetches the share of `frames` at once, for want of a kernel to do it.
    #[inline]
    pub fn fetch_now(self, frames: usize) {
        (0..self.stride * frames / 4).step_by(LINE).for_each(|at| fetch(self.address + at));
    }

    /// Fetches the share of a vector of `lanes` frames.
    #[inline(always)]
    pub(crate) fn advance(&mut self, lanes: usize) {
        fetch(self.address);
        self.address += self.stride * (lanes / 4);
    }
}

/// Starts to fetch all that `place` points to. It need not be valid.
#[inline(always)]
pub fn prefetch<T>(place: *const T) {
    (0..size_of::<T>().div_ceil(LINE)).for_each(|line| fetch(place.addr() + LINE * line));
}

#[inline(always)]
#[cfg_attr(not(any(target_arch = "x86", target_arch = "x86_64")), expect(unused_variables))]
fn fetch(address: usize) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        hint(sse2, std::ptr::without_provenance(address));
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
fearless_simd::kernel!(
    #[inline(always)]
    fn hint(_sse2: Sse2, address: *const i8) {
        use crate::x86::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address);
    }
);

//! The names of a device's objects, as the C API hands them out.

use std::fmt;

/// Sources in one bank: as many as a `u64` mask has bits.
pub const BANK_SIZE: usize = 64;

/// Identifies a buffer within its device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct BufferId(#[doc(hidden)] pub u32);

/// Identifies a source within its device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct SourceId(#[doc(hidden)] pub u32);

/// Identifies a context within its device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ContextId(#[doc(hidden)] pub u32);

/// Identifies an effect slot within its context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct SlotId(#[doc(hidden)] pub u32);

/// Identifies a bus within its device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BusId(#[doc(hidden)] pub u32);

impl BusId {
    #[doc(hidden)]
    pub const MASTER: Self = Self(0);
    /// Set in the id of a bus that one source has to itself. So it sorts after any possible parent.
    pub(crate) const OF_SOURCE: u32 = 1 << 31;

    #[doc(hidden)]
    #[inline(always)]
    pub fn is_of_source(self) -> bool {
        self.0 & Self::OF_SOURCE != 0
    }
}

/// A source's name is its address plus one, under a count of how often that address was reused.
/// So a lookup needs no search, and a stale name does not find the next source at that address.
impl SourceId {
    const ADDRESS_BITS: u32 = 20;
    pub(crate) const BANKS: usize = (1 << Self::ADDRESS_BITS) / BANK_SIZE - 1;

    pub(crate) fn new(bank: usize, index: usize, reuses: u32) -> Self {
        // Programs pass names through signed integers.
        Self(
            ((reuses << Self::ADDRESS_BITS) & i32::MAX as u32)
                | (bank * BANK_SIZE + index + 1) as u32,
        )
    }

    #[inline]
    fn address(self) -> usize {
        (self.0.wrapping_sub(1) & ((1 << Self::ADDRESS_BITS) - 1)) as usize
    }

    #[inline]
    pub(crate) fn bank(self) -> usize {
        self.address() / BANK_SIZE
    }

    #[inline]
    #[doc(hidden)]
    pub fn index(self) -> usize {
        self.address() % BANK_SIZE
    }
}

/// The numbers of the bits that are set, lowest first. Its length is known, so a `Vec` that is
/// collected from it builds each item in place.
#[inline]
pub fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    (0..mask.count_ones()).map(move |_| {
        let index = mask.trailing_zeros() as usize % 64;
        mask &= mask.wrapping_sub(1);
        index
    })
}

macro_rules! display_as_number {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}
display_as_number!(BufferId, SourceId, ContextId, SlotId, BusId);

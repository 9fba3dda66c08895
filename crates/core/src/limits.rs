//! The limits of one device. A request beyond one is refused before any work is done.
//!
//! A later release may raise them.

use std::ops::RangeInclusive;

/// Sources that a device offers unless it is asked for another number.
pub const DEFAULT_SOURCES: usize = 4_096;
/// The most sources that a device can be asked for.
pub const MAX_SOURCES: usize = 65_536;
/// Buffers alive at once.
pub const MAX_BUFFERS: usize = 1 << 22;
/// Frames in one buffer.
pub const MAX_BUFFER_FRAMES: usize = i32::MAX as usize;
/// Entries in one source's queue.
pub const MAX_QUEUE: usize = 1 << 20;
/// Frames in one source's queue, over all its entries.
pub const MAX_QUEUE_FRAMES: u64 = 1 << 37;
/// Entries in an attenuation table.
pub const MAX_TABLE: usize = 1 << 20;
/// Contexts alive at once.
pub const MAX_CONTEXTS: usize = 1_024;
/// Listeners in one context, with its first.
pub const MAX_LISTENERS: usize = 8;
/// Clocks in one context.
pub const MAX_CLOCKS: usize = 64;
/// Effect slots in one context.
pub const MAX_SLOTS: usize = 64;
/// Seconds in the impulse response of a convolution.
pub const MAX_RESPONSE_SECONDS: u32 = 60;
/// Buses on one device, with the master and one for each source that has processing of its own.
pub const MAX_BUSES: usize = 1_024;
/// Levels of buses below the master.
pub const MAX_BUS_DEPTH: usize = 16;
/// Effects on all the buses and sources of a device. Each four seconds of each channel of an
/// impulse response count as one more.
pub const MAX_BUS_EFFECTS: usize = 256;
/// Frames that one read of a tap gives.
pub const MAX_TAP_FRAMES: usize = 16_384;
/// Bytes in the name of a bus.
pub const MAX_BUS_NAME: usize = 256;
/// Sends that each source has unless the device is asked for another number.
pub const DEFAULT_SENDS: usize = 2;
/// The most sends that a source can have.
pub const MAX_SENDS: usize = 6;
/// The most that a source is amplified, whatever its own gains multiply to.
pub const MAX_GAIN: f32 = 1_000.0;
/// Sample rates of buffers, in Hz.
pub const BUFFER_RATES: RangeInclusive<u32> = 1..=768_000;
/// Sample rates of the output, in Hz.
pub const OUTPUT_RATES: RangeInclusive<u32> = 8_000..=384_000;

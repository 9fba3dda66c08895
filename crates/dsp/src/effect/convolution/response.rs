//! An impulse response as it is given, and at the device's rate.

use crate::effect::signal::FIELD_PLANES;
use crate::effect::{OutOfMemory, try_filled};
use crate::{BLOCK, FRAC_BITS, Input, Isa, MAX_STEP, Prefetch, Read, Resampler, reach, resample};

/// What a [`Convolution`](super::Convolution) convolves with.
#[derive(Clone, Copy, Debug)]
pub struct ImpulseResponse<'a> {
    /// Channels of one length, each with its gain to every plane of the field. Those beyond
    /// [`MAX_PLANES`](crate::effect::MAX_PLANES) are ignored.
    pub channels: &'a [(Input<'a>, [f32; FIELD_PLANES])],
    /// Their frames per second.
    pub rate: u32,
    /// Whether they are a field themselves, which the effect's orientation turns.
    pub is_field: bool,
}

/// Reads `samples` at another rate as a source would play them, so each tap keeps its height.
pub(super) fn at_rate(samples: Input, from: u32, to: u32) -> Result<Box<[f32]>, OutOfMemory> {
    let step = ((u64::from(from) << FRAC_BITS) / u64::from(to)).clamp(1, MAX_STEP);
    let margin = reach(Resampler::Sinc, step);
    let length = match samples {
        Input::I16(samples) => samples.len(),
        Input::F32(samples) => samples.len(),
    };
    let mut padded = try_filled(margin.before + length + 2 * margin.after, 0.0)?;
    let middle = &mut padded[margin.before..][..length];
    match samples {
        Input::I16(samples) => {
            middle.iter_mut().zip(samples).for_each(|(to, &from)| *to = f32::from(from) / 32_768.0);
        }
        Input::F32(samples) => middle.copy_from_slice(samples),
    }
    // The last taps ring on for half the resampler's kernel.
    let ring = if from == to { 0 } else { margin.before };
    let mut taps =
        try_filled((((length + ring) as u64) << FRAC_BITS).div_ceil(step) as usize, 0.0)?;
    let isa = Isa::best();
    for (block, taps) in taps.chunks_mut(BLOCK).enumerate() {
        let position = (block * BLOCK) as u64 * step;
        let input = Input::F32(&padded[(position >> FRAC_BITS) as usize..]);
        let (frac, prefetch) = (position % (1 << FRAC_BITS), Prefetch::default());
        resample(isa, Read { input, resampler: Resampler::Sinc, frac, step, prefetch }, taps);
    }
    Ok(taps)
}

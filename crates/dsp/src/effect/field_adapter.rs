//! Puts an effect that makes a field of its own, such as a reverb, on speaker channels.

use fearless_simd::dispatch;

use super::memory::{OutOfMemory, try_filled};
use super::signal::{FIELD_PLANES, MAX_PLANES, Speakers};
use crate::biquad::level;
use crate::{BLOCK, Isa};

/// Sums speakers to the W plane of a field, and decodes the field to them afterwards.
#[derive(Debug)]
pub struct FieldAdapter {
    mono_gains: [f32; MAX_PLANES],
    decoder: [[f32; FIELD_PLANES]; MAX_PLANES],
    channels: usize,
    field: Box<[[f32; BLOCK]]>,
}

impl FieldAdapter {
    /// An adapter for these speakers.
    pub fn new(speakers: &Speakers) -> Result<Self, OutOfMemory> {
        Ok(Self {
            mono_gains: speakers.mono_gains(),
            decoder: speakers.decoder(),
            channels: speakers.azimuths().len(),
            field: try_filled(FIELD_PLANES, [0.0; BLOCK])?,
        })
    }

    /// As [`IdleBypass::process`](super::IdleBypass::process), where `effect` does the same to a
    /// field and hears its W plane alone.
    pub fn process(
        &mut self,
        isa: Isa,
        planes: &mut [&mut [f32]],
        has_input: bool,
        effect: impl FnOnce(&mut [&mut [f32]]) -> bool,
    ) -> bool {
        let frames = planes[0].len();
        let [w, y, z, x] = &mut *self.field else { return false };
        let mut field = [w, y, z, x].map(|plane| &mut plane[..frames]);
        if has_input {
            let speakers = &planes[..self.channels];
            dispatch!(level(isa), _ => weighted_sum(speakers, &self.mono_gains, field[0]));
        }
        let audible = effect(&mut field);
        if audible {
            for (plane, gains) in planes.iter_mut().zip(&self.decoder) {
                dispatch!(level(isa), _ => weighted_sum(&field, gains, plane));
            }
        }
        audible
    }
}

#[inline(always)]
fn weighted_sum(planes: &[&mut [f32]], gains: &[f32], sum: &mut [f32]) {
    sum.fill(0.0);
    for (plane, &gain) in planes.iter().zip(gains).filter(|(_, gain)| **gain != 0.0) {
        for (sum, sample) in sum.iter_mut().zip(plane.iter()) {
            *sum += sample * gain;
        }
    }
}

//! Puts an effect that makes a field of its own, such as a reverb, on speaker channels.

use super::memory::{OutOfMemory, try_filled};
use super::signal::{FIELD_PLANES, MAX_PLANES, Speakers};
use super::weighted_sum;
use crate::{BLOCK, Isa};

/// Sums speakers to the W plane of a field, and decodes the field to them afterwards.
#[derive(Debug)]
pub struct FieldAdapter {
    mono_gains: [f32; MAX_PLANES],
    decoder: [[f32; FIELD_PLANES]; MAX_PLANES],
    field: Box<[[f32; BLOCK]]>,
}

impl FieldAdapter {
    /// An adapter for these speakers.
    pub fn new(speakers: &Speakers) -> Result<Self, OutOfMemory> {
        Ok(Self {
            mono_gains: speakers.mono_gains(),
            decoder: speakers.decoder(),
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
            weighted_sum(isa, planes, &self.mono_gains, field[0]);
        }
        let audible = effect(&mut field);
        if audible {
            for (plane, gains) in planes.iter_mut().zip(&self.decoder) {
                weighted_sum(isa, &field, gains, plane);
            }
        }
        audible
    }
}

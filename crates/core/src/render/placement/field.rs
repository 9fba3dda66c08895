//! How the listener hears a source that is a whole field: ambisonics, UHJ or super stereo.

use aloud_dsp::{
    ambisonics::{CHANNELS, Field, harmonics, rotation},
    uhj,
};

use super::Placement;
use crate::{
    Format, Layout,
    model::context::Head,
    render::{speaker_decoder::weighted_sum, voice_dsp::Decoding},
};

/// What each channel of the source's field becomes in the listener's.
pub(in crate::render) struct FieldTransform {
    rows: [Field; CHANNELS],
    width: f32,
}

impl Placement<'_> {
    /// The field is turned as the source and the listener are. If the source is placed in 3D, it
    /// also shrinks to a point as the listener leaves its radius.
    pub(in crate::render) fn field_transform(&self, order: usize) -> FieldTransform {
        if !self.has_several_listeners() {
            return self.field_heard_by(&self.context.head, order);
        }
        let mut rows = [[0.0; CHANNELS]; CHANNELS];
        for (share, heard, head) in self.shares() {
            let part = heard.field_heard_by(&head, order).rows;
            for (sum, gain) in rows.as_flattened_mut().iter_mut().zip(part.as_flattened()) {
                *sum += share as f32 * gain;
            }
        }
        FieldTransform { rows, width: self.params.extras().super_stereo_width }
    }

    fn field_heard_by(&self, listener: &Head, order: usize) -> FieldTransform {
        let extras = self.params.extras();
        let own = Head::facing(extras.forward, extras.up);
        let mut rows = rotation(order, |direction| {
            let turned = own.to_world(direction.into());
            if self.params.relative { turned } else { listener.sees(turned) }.into()
        });
        if self.distance > 0.0 {
            let spread = self.spread();
            rows[0] = harmonics(self.direction).map(|gain| gain * (1.0 - spread));
            rows[1..].iter_mut().flatten().for_each(|gain| *gain *= spread);
        }
        rows[0][0] = 1.0;
        FieldTransform { rows, width: extras.super_stereo_width }
    }
}

impl FieldTransform {
    /// The field that strip number `strip` of a source in `format` adds to.
    pub fn of_strip(&self, format: Format, decoding: Decoding, strip: usize) -> Field {
        if let Some((acn, scale)) = format.harmonic(strip) {
            return self.rows[acn].map(|gain| gain / scale);
        }
        let (channel, leads) = decoding.input_of(strip);
        let gains = match format.layout {
            Layout::Stereo => uhj::super_stereo(channel, self.width),
            _ => uhj::decoding(channel),
        };
        weighted_sum(&self.rows, &gains.map(|gain| gain[usize::from(leads)]))
    }
}

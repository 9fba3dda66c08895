//! Where each channel of a source is heard from.

use std::f64::consts::PI;

use aloud_dsp::Incidence;

use super::Placement;
use crate::{
    Channel, Layout,
    model::{source::Routing, vector::Vector},
    render::{
        downmix::name_on,
        panning::{AHEAD, PanPosition, azimuth, level_direction, pan_stereo},
    },
};

impl Placement<'_> {
    /// Where channel number `index` is heard from, and its share of the gain.
    #[inline(always)]
    pub fn pan_position(&self, layout: Layout, index: usize) -> (PanPosition, f32) {
        match (layout, &self.params.extras) {
            (Layout::Mono, None) if self.hearing.spread == 0.0 => {
                (PanPosition::Point(self.direction), 1.0)
            }
            (Layout::Mono, _) => self.mono_position(),
            _ => self.channel_position(layout, index),
        }
    }

    /// The gains of mono on stereo. Without extras, the position stays in registers.
    #[inline(always)]
    pub fn stereo_gains(&self) -> [f32; 2] {
        match self.params.extras {
            None if self.hearing.spread == 0.0 => pan_stereo(PanPosition::Point(self.direction)),
            _ => {
                let (position, share) = self.mono_position();
                pan_stereo(position).map(|gain| gain * share)
            }
        }
    }

    /// Half the angle that the source fills, from 0 for a point to 1 for all around.
    pub(super) fn spread(&self) -> f32 {
        let own = match f64::from(self.params.extras().radius) {
            radius if radius == 0.0 || self.curve.is_none() => 0.0,
            radius if radius > self.distance => (1.0 - 0.5 * self.distance / radius) as f32,
            radius => (libm::asin(radius / self.distance) / PI) as f32,
        };
        own + (1.0 - own) * self.hearing.spread
    }

    /// The gain of the left (-1) or right (1) `side`. Moving towards one turns the other down.
    fn side_gain(&self, side: f32) -> f32 {
        let extras = self.params.extras();
        let balance = extras.pan.or(extras.balance_enabled.then_some(extras.balance));
        (1.0 + balance.unwrap_or(0.0) * side).min(1.0)
    }

    #[inline]
    fn mono_position(&self) -> (PanPosition, f32) {
        let extras = self.params.extras();
        let sides = || [-1.0, 1.0].map(|side| self.side_gain(side));
        let position = match (extras.pan, self.spread()) {
            (Some(pan), _) => return (PanPosition::Pan(pan), 1.0),
            _ if extras.balance_enabled && self.curve.is_none() => {
                return (PanPosition::Pair(sides()), 1.0);
            }
            (_, 0.0) => PanPosition::Point(self.direction),
            (_, spread) => {
                let direction = if self.distance > 0.0 { self.direction } else { AHEAD };
                PanPosition::Sphere(Incidence { direction, spread })
            }
        };
        // With a balance, mono plays as two channels, which are both here.
        (position, if extras.balance_enabled { sides().iter().sum() } else { 1.0 })
    }

    fn channel_position(&self, layout: Layout, index: usize) -> (PanPosition, f32) {
        let (output, version_1) = (self.setup.format.layout, self.setup.version_1);
        let own = layout.channels()[index];
        let (channel, nominal) =
            (if version_1 { own } else { name_on(output, layout, own) }, azimuth(layout, own));
        let chosen = match layout {
            Layout::Stereo => Some(-self.params.extras().stereo_angles[index]),
            _ => nominal,
        };
        let position = match (self.params.routing, chosen) {
            (Routing::DirectOnly, _) if version_1 => PanPosition::Speaker(channel, None),
            (Routing::Direct, _) if version_1 => PanPosition::Speaker(channel, nominal),
            (routing @ (Routing::Direct | Routing::DirectOnly), _) => {
                // One speaker stands for all, so nothing is without a match there.
                let downmix = routing == Routing::Direct || output == Layout::Mono;
                PanPosition::Direct { channel, azimuth: nominal, downmix }
            }
            (_, Some(azimuth)) if self.distance > 0.0 => PanPosition::Point(self.towards(azimuth)),
            (_, Some(azimuth)) if chosen != nominal => PanPosition::Azimuth(azimuth),
            _ => PanPosition::Speaker(channel, nominal),
        };
        let side = match own {
            Channel::Centre | Channel::RearCentre => 0.0,
            _ => nominal.map_or(0.0, f32::signum),
        };
        (position, self.side_gain(side))
    }

    /// The source's direction, turned towards a channel's own `azimuth` as the source comes to
    /// surround the listener.
    fn towards(&self, azimuth: f32) -> [f32; 3] {
        match f64::from(self.spread()) {
            0.0 => self.direction,
            spread => {
                let (source, own) = (Vector::from(self.direction), level_direction(azimuth));
                (source * (1.0 - spread) + Vector::from(own) * spread)
                    .unit()
                    .map_or(own, Into::into)
            }
        }
    }
}

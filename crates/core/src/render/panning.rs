//! Panning: how much of a sound each speaker of a layout plays.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use super::MAX_CHANNELS;
use crate::{Channel, Layout};

/// One gain for each channel of a bus.
pub(super) type Gains = [f32; MAX_CHANNELS];

/// On stereo, a sound ahead is this much above half gain in each speaker, and one behind as far
/// below. With it, levels agree with OpenAL Soft's all the way round.
const FRONT_BIAS: f32 = 0.0957;

/// Where one channel of a source is heard from.
#[derive(Clone, Copy)]
pub(super) enum PanPosition {
    /// A unit vector in the listener's axes, or zeros for the listener's own place.
    Point([f32; 3]),
    /// The speaker of that name. Without one, an azimuth in radians, clockwise from ahead.
    Speaker(Channel, Option<f32>),
    /// An azimuth that the program chose for a channel.
    Azimuth(f32),
    /// From -1 for left to 1 for right, at constant power.
    Pan(f32),
}

impl PanPosition {
    /// The direction for HRTF, or `None` for a channel that has none.
    pub fn direction(self) -> Option<[f32; 3]> {
        match self {
            Self::Point(direction) => Some(direction),
            Self::Speaker(_, Some(azimuth)) | Self::Azimuth(azimuth) => {
                Some([libm::sinf(azimuth), 0.0, -libm::cosf(azimuth)])
            }
            Self::Speaker(_, None) | Self::Pan(_) => None,
        }
    }
}

/// Where a layout puts a channel, in radians clockwise from ahead.
pub(super) fn azimuth(layout: Layout, channel: Channel) -> Option<f32> {
    let (front, rear) = match layout {
        Layout::Quad => (45.0, 135.0),
        Layout::Surround51 => (30.0, 110.0),
        _ => (30.0, 150.0),
    };
    let degrees: f32 = match channel {
        Channel::Centre => 0.0,
        Channel::Left => -front,
        Channel::Right => front,
        Channel::SideLeft => -90.0,
        Channel::SideRight => 90.0,
        Channel::RearLeft => -rear,
        Channel::RearRight => rear,
        Channel::RearCentre => 180.0,
        Channel::Lfe => return None,
    };
    Some(degrees.to_radians())
}

/// The gains of an effect's four outputs, which are those of quad, on the speakers of `layout`.
pub(super) fn effect_matrix(layout: Layout) -> [Gains; 4] {
    std::array::from_fn(|output| {
        let channel = Layout::Quad.channels()[output];
        match layout {
            // A send holds a centred sound at about 0.6 a side, and here it is heard at 1.
            Layout::Mono => only(0, 0.84),
            Layout::Stereo => only(output % 2, 1.0),
            _ => pan(layout, PanPosition::Speaker(channel, azimuth(Layout::Quad, channel))),
        }
    })
}

fn only(speaker: usize, gain: f32) -> Gains {
    let mut gains = [0.0; MAX_CHANNELS];
    gains[speaker] = gain;
    gains
}

fn pair([left, right]: [f32; 2]) -> Gains {
    [left, right, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
}

/// As [`pan`] on stereo, without the detour through eight gains where that is common.
#[inline(always)]
pub(super) fn pan_stereo(position: PanPosition) -> [f32; 2] {
    if let PanPosition::Point(direction) = position {
        return stereo_point(direction);
    }
    let [left, right, ..] = pan(Layout::Stereo, position);
    [left, right]
}

pub(super) fn pan(layout: Layout, position: PanPosition) -> Gains {
    match (layout, position) {
        (Layout::Stereo, PanPosition::Point(direction)) => pair(stereo_point(direction)),
        (_, PanPosition::Speaker(channel, azimuth)) => match (layout.index_of(channel), azimuth) {
            (Some(speaker), _) => only(speaker, 1.0),
            (None, Some(azimuth)) => pan(layout, PanPosition::Azimuth(azimuth)),
            (None, None) => [0.0; MAX_CHANNELS],
        },
        (Layout::Mono, _) => only(0, 1.0),
        (_, PanPosition::Pan(pan)) => {
            pair([1.0 - pan, 1.0 + pan].map(|towards| libm::sinf(towards * FRAC_PI_4)))
        }
        (Layout::Stereo, PanPosition::Azimuth(azimuth)) => {
            // The speakers are 30 degrees out, so a channel placed there gets one to itself.
            let azimuth = libm::remainderf(azimuth, TAU);
            let widened = (3.0 * azimuth).clamp(-FRAC_PI_2, FRAC_PI_2);
            let azimuth = if azimuth.abs() < FRAC_PI_2 { widened } else { azimuth };
            pair(stereo(libm::sinf(azimuth), libm::cosf(azimuth)))
        }
        (_, PanPosition::Azimuth(azimuth)) => surround(layout, azimuth, 0.0),
        (_, PanPosition::Point([0.0, up, 0.0])) => surround(layout, 0.0, up),
        (_, PanPosition::Point([right, up, back])) => {
            surround(layout, libm::atan2f(right, -back), up)
        }
    }
}

#[inline]
fn stereo(right: f32, ahead: f32) -> [f32; 2] {
    let middle = 0.5 + FRONT_BIAS * ahead;
    [(middle - 0.5 * right).max(0.0), (middle + 0.5 * right).max(0.0)]
}

/// Azimuths in front count one and a half times, so 60 degrees is already all on one side.
#[inline(always)]
fn stereo_point(direction: [f32; 3]) -> [f32; 2] {
    let (right, ahead) = (direction[0], -direction[2]);
    if direction == [0.0; 3] {
        return stereo(0.0, 1.0);
    }
    let level = (right * right + ahead * ahead).sqrt();
    if ahead <= 0.0 || level < 1e-6 {
        return stereo(right, ahead);
    }
    if ahead <= 0.5 * level {
        return stereo(level.copysign(right), 0.0);
    }
    // Turns the direction by half of its own azimuth.
    let cos = (0.5 + 0.5 * ahead / level).sqrt();
    let sin = right / (2.0 * level * cos);
    stereo(right * cos + ahead * sin, ahead * cos - right * sin)
}

/// Constant power between the two nearest speakers, widening to all of them overhead.
fn surround(layout: Layout, towards: f32, up: f32) -> Gains {
    let ring = || {
        let channels = layout.channels().iter().enumerate();
        channels.filter_map(|(speaker, &channel)| Some((speaker, azimuth(layout, channel)?)))
    };
    let nearest = |turn: f32| {
        let gaps = ring().map(|(speaker, at)| (speaker, (turn * (at - towards)).rem_euclid(TAU)));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    };
    let ((before, behind), (after, beyond)) = (nearest(-1.0), nearest(1.0));
    let share = if before == after { 0.0 } else { behind / (behind + beyond) };
    let (height, moved) = ((up * up).min(1.0), libm::sinf(share * FRAC_PI_2));
    let (mut powers, each) = ([0.0; MAX_CHANNELS], height / ring().count() as f32);
    ring().for_each(|(speaker, _)| powers[speaker] = each);
    powers[before] += (1.0 - height) * (1.0 - moved * moved);
    powers[after] += (1.0 - height) * moved * moved;
    powers.map(f32::sqrt)
}

//! Panning: how much of a sound each channel of a bus gets.

use std::{
    array::from_fn,
    f32::consts::{FRAC_PI_2, FRAC_PI_4, FRAC_PI_6, PI, TAU},
};

use aloud_dsp::{
    Incidence,
    ambisonics::{Field, cap_weights, degree, harmonics},
};

use super::{MAX_CHANNELS, downmix::downmix};
use crate::{Channel, Layout};

/// One gain for each channel of a bus.
pub(super) type Gains = [f32; MAX_CHANNELS];

/// The most channels of a layout that is not ambisonic.
const MAX_SPEAKERS: usize = 8;

/// On stereo, a sound ahead is this much above half gain in each speaker, and one behind as far
/// below. With it, levels agree with OpenAL Soft's all the way round.
pub(super) const FRONT_BIAS: f32 = 0.0957;

pub(super) const AHEAD: [f32; 3] = [0.0, 0.0, -1.0];

/// Where one channel of a source is heard from. Azimuths are radians clockwise from ahead.
// With a one-byte tag it is copied in overlapping pieces, which stalls the loads that follow.
#[derive(Clone, Copy)]
#[repr(u32)]
pub(super) enum PanPosition {
    /// A unit vector in the listener's axes, or zeros for the listener's own place.
    Point([f32; 3]),
    /// A source with a radius, which fills a cone around its direction.
    Sphere(Incidence),
    /// The speaker of that name. Without one, the azimuth.
    Speaker(Channel, Option<f32>),
    /// The speaker of that name. Without one it is mixed into those nearby, or dropped.
    Direct { channel: Channel, azimuth: Option<f32>, downmix: bool },
    /// An azimuth that the program chose for a channel.
    Azimuth(f32),
    /// From -1 for left to 1 for right, at constant power.
    Pan(f32),
    /// The left and the right speaker, at these gains.
    Pair([f32; 2]),
}

impl PanPosition {
    /// Where it comes from, or `None` for the LFE channel.
    #[inline]
    pub fn incidence(self) -> Option<Incidence> {
        match self {
            Self::Point(direction) => Some(direction.into()),
            Self::Sphere(incidence) => Some(incidence),
            _ => self.azimuth().map(|azimuth| level_direction(azimuth).into()),
        }
    }

    fn azimuth(self) -> Option<f32> {
        match self {
            Self::Speaker(_, azimuth) | Self::Direct { azimuth, .. } => azimuth,
            Self::Azimuth(azimuth) => Some(azimuth),
            Self::Pan(pan) => Some(pan * FRAC_PI_6),
            Self::Point(_) | Self::Sphere(_) | Self::Pair(_) => None,
        }
    }
}

pub(super) fn level_direction(azimuth: f32) -> [f32; 3] {
    [libm::sinf(azimuth), 0.0, -libm::cosf(azimuth)]
}

/// Where a layout puts a speaker.
pub(super) const fn azimuth(layout: Layout, channel: Channel) -> Option<f32> {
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
        _ => return None,
    };
    Some(degrees.to_radians())
}

pub(super) fn only(channel: usize, gain: f32) -> Gains {
    let mut gains = [0.0; MAX_CHANNELS];
    gains[channel] = gain;
    gains
}

pub(super) fn pair([left, right]: [f32; 2]) -> Gains {
    let mut gains = only(0, left);
    gains[1] = right;
    gains
}

/// As [`pan`] on stereo, without the detour through all gains where that is common.
#[inline(always)]
pub(super) fn pan_stereo(position: PanPosition) -> [f32; 2] {
    if let PanPosition::Point(direction) = position {
        return stereo(widen(direction), 1.0);
    }
    let [left, right, ..] = pan(Layout::Stereo, position);
    [left, right]
}

pub(super) fn pan(layout: Layout, position: PanPosition) -> Gains {
    use PanPosition::*;
    match (layout, position) {
        (Layout::Stereo, Point(direction)) => pair(stereo(widen(direction), 1.0)),
        _ if layout.ambisonic_order().is_some() => encode(position, false),
        (_, Speaker(channel, _) | Direct { channel, .. }) => {
            match (layout.index_of(channel), position) {
                (Some(speaker), _) => only(speaker, 1.0),
                (None, Speaker(_, Some(azimuth))) => pan(layout, Azimuth(azimuth)),
                (None, Direct { downmix: true, .. }) => downmix(layout, channel),
                _ => [0.0; MAX_CHANNELS],
            }
        }
        (Layout::Mono, Pair([left, right])) => only(0, left + right),
        (Layout::Mono, Sphere(sphere)) => only(0, spread_gain(sphere.spread)),
        (Layout::Mono, _) => only(0, 1.0),
        (_, Pair(gains)) => pair(gains),
        (_, Pan(pan)) => pair([1.0 - pan, 1.0 + pan].map(|side| libm::sinf(side * FRAC_PI_4))),
        (Layout::Stereo, Azimuth(azimuth)) => pair(stereo(widen_channel(azimuth), 1.0)),
        (Layout::Stereo, Sphere(Incidence { direction, spread })) => {
            pair(stereo(widen(direction), focus(spread)).map(|gain| gain * spread_gain(spread)))
        }
        (_, Azimuth(azimuth)) => surround(ring(layout), azimuth, 0.0),
        (_, Point(direction)) => {
            surround(ring(layout), azimuth_of(direction), direction[1] * direction[1])
        }
        (_, Sphere(Incidence { direction, spread })) => {
            let diffuse = 1.0 - (1.0 - direction[1] * direction[1]) * focus(spread);
            surround(ring(layout), azimuth_of(direction), diffuse)
        }
    }
}

/// The field of a sound at `position`. One `for_stereo` is widened as [`pan`] widens stereo, so that
/// decoding it gives the same gains.
#[inline(always)]
pub(super) fn encode(position: PanPosition, for_stereo: bool) -> Field {
    let point = |direction: [f32; 3]| match direction {
        _ if for_stereo => harmonics(widen(direction)),
        [0.0, 0.0, 0.0] => harmonics(AHEAD),
        _ => harmonics(direction),
    };
    let channel = |azimuth| {
        harmonics(if for_stereo { widen_channel(azimuth) } else { level_direction(azimuth) })
    };
    match position {
        PanPosition::Point(direction) => point(direction),
        PanPosition::Sphere(Incidence { direction, spread }) => {
            let weights = cap_weights(libm::cosf(spread * PI)).map(|it| it * spread_gain(spread));
            let field = point(direction);
            from_fn(|acn| field[acn] * weights[degree(acn)])
        }
        PanPosition::Pair([left, right]) => {
            let sides = [channel(-FRAC_PI_6), channel(FRAC_PI_6)];
            from_fn(|acn| left * sides[0][acn] + right * sides[1][acn])
        }
        _ => position.azimuth().map_or([0.0; _], channel),
    }
}

/// The length of the mean of the directions that a spread sound comes from.
fn focus(spread: f32) -> f32 {
    cap_weights(libm::cosf(spread * PI))[1]
}

/// Makes up for the power that a field loses with its direction.
fn spread_gain(spread: f32) -> f32 {
    (1.0 + spread).sqrt()
}

#[inline(always)]
fn stereo([right, _, back]: [f32; 3], focus: f32) -> [f32; 2] {
    let (middle, side) = (0.5 + FRONT_BIAS * (-back * focus), 0.5 * (right * focus));
    [(middle - side).max(0.0), (middle + side).max(0.0)]
}

/// On stereo, azimuths in front count one and a half times, so 60 degrees is all on one side.
#[inline(always)]
fn widen(direction: [f32; 3]) -> [f32; 3] {
    let (right, up, ahead) = (direction[0], direction[1], -direction[2]);
    if direction == [0.0; 3] {
        return AHEAD;
    }
    let level = (right * right + ahead * ahead).sqrt();
    if ahead <= 0.0 || level < 1e-6 {
        return direction;
    }
    if ahead <= 0.5 * level {
        return [level.copysign(right), up, 0.0];
    }
    // Turns the direction by half of its own azimuth.
    let cos = (0.5 + 0.5 * ahead / level).sqrt();
    let sin = right / (2.0 * level * cos);
    [right * cos + ahead * sin, up, -(ahead * cos - right * sin)]
}

/// Stereo speakers are 30 degrees out, so a channel placed there gets one to itself.
fn widen_channel(azimuth: f32) -> [f32; 3] {
    let azimuth = libm::remainderf(azimuth, TAU);
    let widened = (3.0 * azimuth).clamp(-FRAC_PI_2, FRAC_PI_2);
    level_direction(if azimuth.abs() < FRAC_PI_2 { widened } else { azimuth })
}

fn azimuth_of([right, _, back]: [f32; 3]) -> f32 {
    if [right, back] == [0.0; 2] { 0.0 } else { libm::atan2f(right, -back) }
}

/// The azimuth of each speaker, or NaN for one that has no direction.
pub(super) type Ring = [f32; MAX_SPEAKERS];

#[inline]
pub(super) fn ring(layout: Layout) -> Ring {
    const fn azimuths(layout: Layout) -> Ring {
        let (mut ring, mut speaker) = ([f32::NAN; _], 0);
        while speaker < layout.channels().len() {
            if let Some(azimuth) = azimuth(layout, layout.channels()[speaker]) {
                ring[speaker] = azimuth;
            }
            speaker += 1;
        }
        ring
    }
    match layout {
        Layout::Quad => const { azimuths(Layout::Quad) },
        Layout::Surround51 => const { azimuths(Layout::Surround51) },
        Layout::Surround61 => const { azimuths(Layout::Surround61) },
        Layout::Surround71 => const { azimuths(Layout::Surround71) },
        _ => azimuths(layout),
    }
}

/// Constant power between the two speakers of `ring` that are nearest to an azimuth. The `diffuse`
/// share of the power goes to all alike.
pub(super) fn surround(ring: Ring, towards: f32, diffuse: f32) -> Gains {
    let (before, behind) = nearest(from_fn(|speaker| -(ring[speaker] - towards)));
    let (after, beyond) = nearest(from_fn(|speaker| ring[speaker] - towards));
    let share = if before == after { 0.0 } else { behind / (behind + beyond) };
    let (diffuse, moved) = (diffuse.clamp(0.0, 1.0), libm::sinf(share * FRAC_PI_2));
    let each = diffuse / ring.iter().filter(|at| !at.is_nan()).count() as f32;
    let [first, second] =
        [(1.0 - diffuse) * (1.0 - moved * moved), (1.0 - diffuse) * moved * moved];
    let mut gains = [0.0; MAX_CHANNELS];
    for (speaker, (gain, at)) in (0..).zip(gains.iter_mut().zip(ring)) {
        let only_for = |chosen, power| if speaker == chosen { power } else { 0.0 };
        let shared = if at.is_nan() { 0.0 } else { each };
        *gain = (shared + only_for(before, first) + only_for(after, second)).sqrt();
    }
    gains
}

/// The first of `angles` that is least once it is between 0 and a turn, and what it is then.
#[inline(always)]
fn nearest(mut angles: Ring) -> (u32, f32) {
    if angles.iter().fold(false, |is_wide, angle| is_wide | (angle.abs() >= TAU)) {
        angles = from_fn(|speaker| angles[speaker].rem_euclid(TAU));
    }
    // With no branch on the angles, which a moving listener makes hard to predict.
    let angles: Ring = from_fn(|it| angles[it] + if angles[it] < 0.0 { TAU } else { -0.0 });
    let least = angles.iter().fold(f32::MAX, |least, &it| if it < least { it } else { least });
    let bits = (0..).zip(angles).fold(0_u32, |bits, (n, it)| bits | u32::from(it == least) << n);
    (bits.trailing_zeros(), least)
}

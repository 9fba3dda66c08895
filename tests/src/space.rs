//! Where sounds are, and where they are heard from.

use aloud::{Channel, Channel::*, EffectSlot, Filter, Layout, Source, Take};

/// The level unit vector so many degrees clockwise from ahead.
pub fn direction(degrees: f32) -> [f32; 3] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [sin, 0.0, -cos]
}

/// The speakers that are not silent.
pub fn speakers_heard(take: &Take) -> Vec<Channel> {
    let channels = take.format().layout.channels().iter().copied();
    channels.filter(|&channel| take.rms(channel) > 1e-3).collect()
}

/// The mean direction of the power on surround speakers: degrees clockwise from ahead, and a length
/// from 0 for all around to 1 for a single speaker.
pub fn energy_vector(take: &Take) -> (f32, f32) {
    let layout = take.format().layout;
    let (front, rear) = match layout {
        Layout::Quad => (45.0, 135.0),
        Layout::Surround51 => (30.0, 110.0),
        _ => (30.0, 150.0),
    };
    let right_side = [(Centre, 0.0), (Right, front), (SideRight, 90.0), (RearRight, rear)];
    let left_side = [(Left, -front), (SideLeft, -90.0), (RearLeft, -rear), (RearCentre, -180.0)];
    let (mut right, mut ahead, mut total) = (0.0, 0.0, 0.0);
    for (speaker, degrees) in right_side.into_iter().chain(left_side) {
        let power = layout.index_of(speaker).map_or(0.0, |_| take.rms(speaker).powi(2));
        let [x, _, z] = direction(degrees);
        (right, ahead, total) = (right + power * x, ahead - power * z, total + power);
    }
    (right.atan2(ahead).to_degrees(), right.hypot(ahead) / total)
}

/// Mutes a source's direct sound, and sends it to `slot`.
pub fn send_only_to(source: &Source, slot: &EffectSlot) {
    source.set_filter(Filter::NONE.with_gain(0.0)).unwrap();
    source.set_send(0, slot, Filter::NONE).unwrap();
}

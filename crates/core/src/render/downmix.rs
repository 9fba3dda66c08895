//! Where a source's channel goes on an output with other speakers.

use std::f32::consts::FRAC_1_SQRT_2;

use super::{MAX_CHANNELS, panning::Gains};
use crate::{Channel, Channel::*, Layout};

/// What `output` calls a `channel` of `source`. The last pair of 5.1 are side channels, although
/// they go by the names of the rear ones.
pub(super) fn name_on(output: Layout, source: Layout, channel: Channel) -> Channel {
    let has_sides = output.index_of(SideLeft).is_some();
    match channel {
        RearLeft if source == Layout::Surround51 && has_sides => SideLeft,
        RearRight if source == Layout::Surround51 && has_sides => SideRight,
        SideLeft if output == Layout::Surround51 => RearLeft,
        SideRight if output == Layout::Surround51 => RearRight,
        _ => channel,
    }
}

/// The gains of a `channel` that `output` lacks. Surround channels lose 3 dB in the front pair, as
/// in ITU-R BS.775. The LFE channel is dropped.
pub(super) fn downmix(output: Layout, channel: Channel) -> Gains {
    const HALF_POWER: f32 = FRAC_1_SQRT_2;
    // The first choice that the output has is taken.
    let choices: &[(&[Channel], f32)] = match channel {
        Lfe => &[],
        _ if output == Layout::Mono => &[(&[Centre], 1.0)],
        Centre => &[(&[Left, Right], HALF_POWER)],
        SideLeft => &[(&[RearLeft], 1.0), (&[Left], HALF_POWER)],
        SideRight => &[(&[RearRight], 1.0), (&[Right], HALF_POWER)],
        RearLeft => &[(&[RearCentre], HALF_POWER), (&[Left], HALF_POWER)],
        RearRight => &[(&[RearCentre], HALF_POWER), (&[Right], HALF_POWER)],
        RearCentre => &[(&[RearLeft, RearRight], HALF_POWER), (&[Left, Right], 0.5)],
        _ => &[],
    };
    let mut gains = [0.0; MAX_CHANNELS];
    if let Some((speakers, gain)) = choices.iter().find(|(it, _)| output.index_of(it[0]).is_some())
    {
        speakers.iter().filter_map(|&it| output.index_of(it)).for_each(|it| gains[it] = *gain);
    }
    gains
}

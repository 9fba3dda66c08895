//! Between our layouts and the server's speaker positions. The server does the reordering.

use aloud_core::{Channel, Layout};

use crate::libpulse::sys::{ChannelMap, position::*};

pub fn for_layout(layout: Layout) -> ChannelMap {
    let mut map = ChannelMap { channels: layout.count() as u8, positions: [MONO; 32] };
    for (position, channel) in map.positions.iter_mut().zip(layout.channels()) {
        *position = match channel {
            _ if layout == Layout::Mono => MONO,
            Channel::Left => FRONT_LEFT,
            Channel::Right => FRONT_RIGHT,
            Channel::Lfe => LFE,
            Channel::RearLeft => REAR_LEFT,
            Channel::RearRight => REAR_RIGHT,
            Channel::RearCentre => REAR_CENTER,
            Channel::SideLeft => SIDE_LEFT,
            Channel::SideRight => SIDE_RIGHT,
            _ => FRONT_CENTER,
        };
    }
    map
}

/// The largest layout that a device has the speakers for.
pub fn largest_layout(map: &ChannelMap) -> Layout {
    let has = |position| map.positions.iter().take(map.channels.into()).any(|&it| it == position);
    match (has(FRONT_CENTER), has(SIDE_LEFT), has(REAR_LEFT)) {
        _ if map.channels == 1 => Layout::Mono,
        (true, true, true) => Layout::Surround71,
        (true, true, false) if has(REAR_CENTER) => Layout::Surround61,
        (_, false, false) => Layout::Stereo,
        (true, ..) => Layout::Surround51,
        (false, ..) => Layout::Quad,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_with_the_speakers_of_a_layout_gets_that_layout() {
        use Layout::*;
        for layout in [Mono, Stereo, Quad, Surround51, Surround61, Surround71] {
            assert_eq!(largest_layout(&for_layout(layout)), layout);
        }
    }
}

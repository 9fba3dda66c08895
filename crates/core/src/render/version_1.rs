//! Only for replaying recordings of version 1, whose effect slots took left and right, and gave the
//! four channels of quad. `Setup::version_1` selects this and a few other old rules.

use super::panning::{Gains, PanPosition, azimuth, only, pan, pan_stereo};
use crate::Layout;

pub(super) fn send_gains(position: PanPosition) -> [f32; 4] {
    let [left, right] = pan_stereo(position);
    [left, right, 0.0, 0.0]
}

pub(super) fn effect_matrix(layout: Layout) -> Vec<Gains> {
    let row = |(output, &channel)| match layout {
        Layout::Mono => only(0, 0.84),
        Layout::Stereo => only(output % 2, 1.0),
        _ => pan(layout, PanPosition::Speaker(channel, azimuth(Layout::Quad, channel))),
    };
    Layout::Quad.channels().iter().enumerate().map(row).collect()
}

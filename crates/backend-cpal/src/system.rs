//! Where cpal's hosts differ in what they make of the same request.

use std::time::Duration;

use aloud_backend_common::{DeviceRequest, Direction};
use aloud_core::Format;
use cpal::{ErrorKind, SupportedBufferSize};

/// The sound system under cpal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "a build is for one of them")]
pub enum System {
    Alsa,
    Wasapi,
    MacOs,
    Ios,
    /// AAudio, or one that has not been looked at.
    Other,
}

impl System {
    pub const CURRENT: Self = cfg_select! {
        target_os = "linux" => Self::Alsa,
        windows => Self::Wasapi,
        target_os = "macos" => Self::MacOs,
        target_vendor = "apple" => Self::Ios,
        _ => Self::Other,
    };

    /// The frames to pass as `BufferSize::Fixed`, to a device that has `offered` a range.
    pub fn buffer_size(
        self,
        request: &DeviceRequest,
        format: Format,
        offered: &SupportedBufferSize,
    ) -> u32 {
        let frames = |time| format.frames_in(time) as u32;
        // Most hosts take it for a period, and keep two in flight.
        let period = frames(request.latency() / 2);
        match (self, request.direction(), *offered) {
            // This takes it for the whole buffer. An input's is emptied every 10 ms at any size.
            (Self::Wasapi, Direction::Output, _) => frames(request.latency()),
            (Self::Wasapi, Direction::Input, _) => frames(Duration::from_millis(200)),
            // These refuse any other size.
            (Self::MacOs | Self::Ios, _, SupportedBufferSize::Range { min, max }) => {
                period.max(min).min(max)
            }
            _ => period,
        }
    }

    /// Whether a stream moves no more sound after such an error.
    pub fn ends_stream(self, error: ErrorKind) -> bool {
        match error {
            ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated => true,
            ErrorKind::Xrun | ErrorKind::RealtimeDenied | ErrorKind::DeviceChanged => false,
            _ => self == Self::Wasapi,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(system: System, direction: Direction, [min, max]: [u32; 2]) -> u32 {
        let request = DeviceRequest::new(&[], direction, None);
        system.buffer_size(
            &request,
            Format::stereo(48_000),
            &SupportedBufferSize::Range { min, max },
        )
    }

    #[test]
    fn each_system_is_asked_for_40_ms_in_its_own_terms() {
        assert_eq!(size(System::Alsa, Direction::Output, [16, 512]), 960);
        assert_eq!(size(System::Wasapi, Direction::Output, [480, 480]), 1_920);
        assert_eq!(size(System::Wasapi, Direction::Input, [480, 480]), 9_600);
        assert_eq!(size(System::Ios, Direction::Output, [256, 4_096]), 960);
        assert_eq!(size(System::MacOs, Direction::Output, [14, 512]), 512);
    }
}

//! Finds the speakers that a sound's channels feed, and mixes a sound down to mono.

use super::{DecodeError, Frames};
use crate::remix::Remix;
use aloud_backend_null::wav::SPEAKER_BITS;
use aloud_core::{Channel, Channel::*, Format, Layout};
use std::{ops::Range, time::Duration};

/// What a file's channels stand for. Few files say, so the program does.
#[cfg(feature = "decode")]
#[derive(Clone, Copy)]
pub(crate) enum Channels {
    Speakers,
    AmbiX,
}

#[cfg(feature = "decode")]
impl Channels {
    /// As [`speakers`], for either kind.
    pub(super) fn name(
        self,
        count: usize,
        mask: u32,
    ) -> Result<(Vec<Channel>, Layout), DecodeError> {
        let field = (1..=3).filter_map(Layout::ambisonic).find(|it| it.count() == count);
        let refuse = |what| Err(DecodeError::unsupported(what));
        match (self, field) {
            (Self::AmbiX, Some(layout)) => Ok((layout.channels().into(), layout)),
            (Self::AmbiX, None) => refuse(format!("AmbiX with {count} channels, not 4, 9 or 16,")),
            (Self::Speakers, Some(_)) if count > 8 => {
                refuse(format!("sound with {count} channels, unless it is opened as AmbiX,"))
            }
            (Self::Speakers, _) => speakers(count, mask),
        }
    }
}

/// The speakers that `count` channels feed, in order, and the smallest layout that holds them.
///
/// `mask` is a WAV speaker mask. One that does not fit is replaced by the usual one.
pub(super) fn speakers(count: usize, mask: u32) -> Result<(Vec<Channel>, Layout), DecodeError> {
    const USUAL: [u32; 8] = [0x4, 0x3, 0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f];
    let place = |mask: u32| {
        let named = SPEAKER_BITS.iter().filter(|(bit, _)| mask & bit != 0);
        let channels: Vec<_> = named.map(|&(_, channel)| channel).collect();
        let holds = |layout: &Layout| {
            channels.iter().all(|&channel| match channel {
                // 5.1 has one surround pair, which some files call side and others rear.
                SideLeft | SideRight if mask & 0x30 == 0 => layout.count() >= 4,
                _ => layout.index_of(channel).is_some(),
            })
        };
        let layout = (count..=8).filter_map(Layout::with_count).find(holds)?;
        (channels.len() == count).then_some((channels, layout))
    };
    place(if count > 2 { mask } else { 0 })
        .or_else(|| place(*USUAL.get(count.checked_sub(1)?)?))
        .ok_or_else(|| {
            DecodeError::unsupported(format!("sound with {count} channels, not 1 to 8,"))
        })
}

/// Mixes down to one channel. Stereo gives the mean of its two, and a field its pressure.
pub(crate) fn mono(frames: Box<dyn Frames>) -> Box<dyn Frames> {
    match frames.format().layout {
        Layout::Mono => frames,
        layout => {
            let remix = Remix::new(layout.channels(), Layout::Mono);
            Box::new(Mono { frames, remix, scratch: Vec::new() })
        }
    }
}

struct Mono {
    frames: Box<dyn Frames>,
    remix: Remix,
    scratch: Vec<f32>,
}

impl Frames for Mono {
    fn format(&self) -> Format {
        Format::mono(self.frames.format().rate)
    }

    fn duration(&self) -> Option<Duration> {
        self.frames.duration()
    }

    fn loop_tags(&self) -> Option<Range<u32>> {
        self.frames.loop_tags()
    }

    fn read(&mut self, frames: usize, out: &mut Vec<f32>) -> Result<usize, DecodeError> {
        self.scratch.clear();
        let count = self.frames.read(frames, &mut self.scratch)?;
        self.remix.append(&self.scratch, out);
        Ok(count)
    }

    fn seek(&mut self, to: Duration) -> Result<(), DecodeError> {
        self.frames.seek(to)
    }
}

//! Moves frames from one set of speakers to another.

use super::{DecodeError, Frames};
use aloud_core::{Channel, Channel::*, Format, Layout};
use std::{f32::consts::FRAC_1_SQRT_2, time::Duration};

pub(super) struct Remix {
    inputs: usize,
    /// For each output, the inputs that it takes and their gains.
    outputs: Vec<Vec<(usize, f32)>>,
}

impl Remix {
    pub(super) fn new(from: &[Channel], to: Layout) -> Self {
        let inputs = |output| {
            let gains = from.iter().map(|&input| match (from, to) {
                ([_], Layout::Mono) => 1.0,
                ([_, _], Layout::Mono) => 0.5,
                ([_], _) => f32::from(matches!(output, Left | Right)),
                _ => gain(input, output, to),
            });
            gains.enumerate().filter(|&(_, gain)| gain != 0.0).collect()
        };
        Self { inputs: from.len(), outputs: to.channels().iter().copied().map(inputs).collect() }
    }

    pub(super) fn append(&self, samples: &[f32], out: &mut Vec<f32>) {
        for frame in samples.chunks_exact(self.inputs) {
            let mix = |inputs: &Vec<(usize, f32)>| {
                inputs.iter().fold(0.0, |sum, &(input, gain)| sum + frame[input] * gain)
            };
            out.extend(self.outputs.iter().map(mix));
        }
    }
}

/// A channel that `layout` lacks folds into its neighbours at the same power. The LFE is dropped.
fn gain(input: Channel, output: Channel, layout: Layout) -> f32 {
    let has = |channel| layout.index_of(channel).is_some();
    let via = |channel| gain(channel, output, layout);
    match input {
        _ if has(input) => f32::from(input == output),
        Left | Right => 0.5,
        Centre => FRAC_1_SQRT_2 * (via(Left) + via(Right)),
        RearCentre => FRAC_1_SQRT_2 * (via(RearLeft) + via(RearRight)),
        SideLeft => via(RearLeft),
        SideRight => via(RearRight),
        RearLeft if has(SideLeft) => via(SideLeft),
        RearRight if has(SideRight) => via(SideRight),
        RearLeft => FRAC_1_SQRT_2 * via(Left),
        RearRight => FRAC_1_SQRT_2 * via(Right),
        _ => 0.0,
    }
}

/// The speakers that `count` channels feed, in order, and the smallest layout that holds them.
///
/// `mask` is a WAV speaker mask. One that does not fit is replaced by the usual one.
#[cfg(feature = "rodio")]
pub(super) fn speakers(count: usize, mask: u32) -> Result<(Vec<Channel>, Layout), DecodeError> {
    const BITS: [(u32, Channel); 9] = [
        (0x1, Left),
        (0x2, Right),
        (0x4, Centre),
        (0x8, Lfe),
        (0x10, RearLeft),
        (0x20, RearRight),
        (0x100, RearCentre),
        (0x200, SideLeft),
        (0x400, SideRight),
    ];
    const USUAL: [u32; 8] = [0x4, 0x3, 0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f];
    let place = |mask: u32| {
        let named = BITS.iter().filter(|(bit, _)| mask & bit != 0);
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

/// Mixes down to one channel. Stereo gives the mean of its two.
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

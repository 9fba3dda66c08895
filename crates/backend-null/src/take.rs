//! Captured sound, and the questions that a test asks of it.

mod clicks;
mod compare;
mod pitch;
mod wav;

pub use compare::Mismatch;
pub use wav::TakeFileError;

use aloud_core::{Channel, Format};
use std::{fmt, ops::RangeBounds, time::Duration};

/// The loudest sample that counts as silence: -100 dB, under the last bit of 16-bit sound.
const SILENCE: f32 = 1e-5;

/// A stretch of captured sound: interleaved frames of one [`Format`].
#[derive(Clone, PartialEq)]
pub struct Take {
    format: Format,
    samples: Vec<f32>,
}

impl Take {
    /// Wraps interleaved samples.
    ///
    /// # Panics
    /// If the samples are not a whole number of frames.
    #[track_caller]
    pub fn new(format: Format, samples: Vec<f32>) -> Self {
        let count = samples.len();
        assert!(
            count.is_multiple_of(format.channels()),
            "{count} samples are not whole frames of {format}"
        );
        Self { format, samples }
    }

    /// The layout and rate.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The length in frames.
    pub fn frames(&self) -> usize {
        self.samples.len() / self.format.channels()
    }

    /// The length in time.
    pub fn duration(&self) -> Duration {
        self.format.duration_of(self.frames() as u64)
    }

    /// Every sample, interleaved.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// The samples of one channel.
    ///
    /// # Panics
    /// If the layout has no such channel, so that a test cannot pass by listening to nothing.
    #[track_caller]
    pub fn channel(&self, channel: Channel) -> Vec<f32> {
        let layout = self.format.layout;
        let Some(index) = layout.index_of(channel) else {
            panic!("a {layout} take has no {channel:?} channel, only {:?}", layout.channels());
        };
        self.samples.iter().skip(index).step_by(layout.count()).copied().collect()
    }

    /// The root mean square of one channel. Panics as [`channel`](Self::channel) does.
    #[track_caller]
    pub fn rms(&self, channel: Channel) -> f32 {
        rms(&self.channel(channel))
    }

    /// The largest magnitude in one channel. Panics as [`channel`](Self::channel) does.
    #[track_caller]
    pub fn peak(&self, channel: Channel) -> f32 {
        // Unlike `f32::max`, the total order does not hide a NaN.
        self.channel(channel).into_iter().map(f32::abs).max_by(f32::total_cmp).unwrap_or(0.0)
    }

    /// The root mean square over all channels.
    pub fn level(&self) -> f32 {
        rms(&self.samples)
    }

    /// Whether no sample is above -100 dB.
    pub fn is_silent(&self) -> bool {
        self.first_audible().is_none()
    }

    /// The first frame with a sample above -100 dB.
    pub fn first_audible(&self) -> Option<usize> {
        self.samples.iter().position(is_audible).map(|sample| sample / self.format.channels())
    }

    /// The fundamental frequency in Hz, from 20 Hz up, or `None` for silence and noise.
    ///
    /// It listens to the loudest third of a second of the loudest channel, and needs a little over
    /// two cycles. A steady tone is measured to about 0.1%. To follow a pitch that changes,
    /// [`slice`](Self::slice) the take.
    pub fn pitch(&self) -> Option<f32> {
        let loudest = self.channels().max_by(|a, b| rms(a).total_cmp(&rms(b)))?;
        pitch::measure(&loudest, self.format.rate)
    }

    /// Where the sound sits, from -1 (all left) to 1 (all right).
    ///
    /// This is the right level less the left, over their sum. A centre channel counts for both
    /// sides and the LFE for neither. Silence gives 0.
    pub fn balance(&self) -> f32 {
        let (mut left, mut right) = (0.0, 0.0);
        for &channel in self.format.layout.channels() {
            let power = f64::from(self.rms(channel)).powi(2);
            let share = match channel {
                Channel::Left | Channel::RearLeft | Channel::SideLeft => 0.0,
                Channel::Right | Channel::RearRight | Channel::SideRight => 1.0,
                Channel::Lfe => continue,
                _ => 0.5,
            };
            left += power * (1.0 - share);
            right += power * share;
        }
        let (left, right) = (left.sqrt(), right.sqrt());
        if left + right == 0.0 { 0.0 } else { ((right - left) / (right + left)) as f32 }
    }

    /// The frames at which the waveform breaks, in any channel.
    ///
    /// A click is a step, a spike, a dropped or repeated sample, or a sample that is not finite.
    /// Fades, and sounds that start or end at a zero crossing, are not clicks. Test with smooth
    /// tones: noise hides clicks, and the edges of a low square or sawtooth wave are steps.
    ///
    /// Judging a frame takes 64 frames on each side, so the very ends of a take are not searched,
    /// and clicks closer than that count as one.
    pub fn clicks(&self) -> Vec<usize> {
        let mut frames: Vec<usize> = self.channels().flat_map(|c| clicks::find(&c)).collect();
        frames.sort_unstable();
        frames.dedup_by(|later, earlier| *later - *earlier < clicks::CONTEXT);
        frames
    }

    /// Whether [`clicks`](Self::clicks) finds any.
    pub fn has_clicks(&self) -> bool {
        !self.clicks().is_empty()
    }

    /// A copy of a range of frames.
    ///
    /// # Panics
    /// If the range is not within the take.
    #[track_caller]
    #[must_use]
    pub fn slice(&self, frames: impl RangeBounds<usize>) -> Self {
        let all: Vec<&[f32]> = self.samples.chunks(self.format.channels()).collect();
        let range = (frames.start_bound().cloned(), frames.end_bound().cloned());
        Self::new(self.format, all[range].concat())
    }

    /// Adds `other` to the end.
    ///
    /// # Panics
    /// If the formats differ.
    #[track_caller]
    pub fn append(&mut self, other: &Self) {
        assert!(self.format == other.format, "cannot append {} to {}", other.format, self.format);
        self.samples.extend_from_slice(&other.samples);
    }

    fn channels(&self) -> impl Iterator<Item = Vec<f32>> {
        self.format.layout.channels().iter().map(|&channel| self.channel(channel))
    }
}

impl fmt::Debug for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Take({} frames of {}, level {})", self.frames(), self.format, self.level())
    }
}

fn is_audible(sample: &f32) -> bool {
    sample.abs() > SILENCE || sample.is_nan()
}

fn rms<T: Copy + Into<f64>>(samples: &[T]) -> f32 {
    let energy: f64 = samples.iter().map(|&sample| sample.into().powi(2)).sum();
    if samples.is_empty() { 0.0 } else { (energy / samples.len() as f64).sqrt() as f32 }
}

/// The energy before each sample, and after the last.
fn running_energy(samples: impl Iterator<Item = f64>) -> Vec<f64> {
    let sums = samples.scan(0.0, |sum, sample| {
        *sum += sample * sample;
        Some(*sum)
    });
    std::iter::once(0.0).chain(sums).collect()
}

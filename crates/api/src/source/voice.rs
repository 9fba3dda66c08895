//! How loud and how fast a source plays, and how it is mixed.

use std::time::Duration;

use aloud_core::{Resampler, Result, Routing, raw::SourceSetting};

use super::Source;

impl Source {
    /// Scales the amplitude, and ends any fade of it. To go above 1, also raise the
    /// [maximum gain](Self::set_max_gain).
    pub fn set_gain(&self, gain: f32) -> Result<()> {
        self.set(SourceSetting::Gain(gain))
    }

    /// The gain, at first 1. During a fade it is the one that the fade ends on.
    pub fn gain(&self) -> f32 {
        self.read(|it| it.params.gain)
    }

    /// Takes the gain from where it is to `gain` in a straight line, exact to the frame.
    ///
    /// A fade advances only while the source plays, so one made before [`play`](Self::play) starts
    /// with the sound. Stopping completes it.
    pub fn fade_gain(&self, gain: f32, duration: Duration) -> Result<()> {
        self.tween(Self::GAIN, gain, duration)
    }

    /// Keeps the gain from falling below this through distance and cone. The listener's gain
    /// applies afterwards.
    pub fn set_min_gain(&self, gain: f32) -> Result<()> {
        self.set(SourceSetting::MinGain(gain))
    }

    /// The minimum gain, at first 0.
    pub fn min_gain(&self) -> f32 {
        self.read(|it| it.params.min_gain)
    }

    /// Caps the gain after distance and cone. The listener's gain applies afterwards.
    pub fn set_max_gain(&self, gain: f32) -> Result<()> {
        self.set(SourceSetting::MaxGain(gain))
    }

    /// The maximum gain, at first 1.
    pub fn max_gain(&self) -> f32 {
        self.read(|it| it.params.max_gain)
    }

    /// Scales the speed, so that 2 is an octave up, and ends any fade of it.
    pub fn set_pitch(&self, pitch: f32) -> Result<()> {
        self.set(SourceSetting::Pitch(pitch))
    }

    /// The pitch, at first 1. During a fade it is the one that the fade ends on.
    pub fn pitch(&self) -> f32 {
        self.read(|it| it.params.pitch)
    }

    /// As [`fade_gain`](Self::fade_gain), for the pitch. It moves in steps of about 64 frames.
    pub fn fade_pitch(&self, pitch: f32, duration: Duration) -> Result<()> {
        self.tween(Self::PITCH, pitch, duration)
    }

    /// Chooses how the sound is brought to the rate of the output.
    pub fn set_resampler(&self, resampler: Resampler) -> Result<()> {
        self.set(SourceSetting::Resampler(resampler))
    }

    /// The resampler, at first [`Resampler::Cubic`].
    pub fn resampler(&self) -> Resampler {
        self.read(|it| it.params.resampler)
    }

    /// Chooses how the channels reach the output. [`Routing::Direct`] bypasses HRTF.
    pub fn set_routing(&self, routing: Routing) -> Result<()> {
        self.set(SourceSetting::Routing(routing))
    }

    /// The routing.
    pub fn routing(&self) -> Routing {
        self.read(|it| it.params.routing)
    }

    /// Ranks the source for the [voice budget](crate::Device::set_voice_budget). A higher priority
    /// is mixed before any lower one, however quiet.
    pub fn set_priority(&self, priority: i32) -> Result<()> {
        self.set(SourceSetting::Priority(priority))
    }

    /// The priority, at first 0.
    pub fn priority(&self) -> i32 {
        self.read(|it| it.params.priority)
    }
}

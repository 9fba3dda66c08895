//! Custom effects for tests.

use std::time::Duration;

use aloud::{Insert, effect::CustomEffect};

/// A custom effect that replaces each sample by what a function makes of it and its channel.
pub struct EachSample<F> {
    /// The function.
    pub map: F,
    /// What [`CustomEffect::tail`] gives.
    pub tail: Duration,
}

impl<F: FnMut(usize, f32) -> f32 + Send + 'static> CustomEffect for EachSample<F> {
    fn process(&mut self, channels: &mut [&mut [f32]]) {
        for frame in 0..channels[0].len() {
            for (index, channel) in channels.iter_mut().enumerate() {
                channel[frame] = (self.map)(index, channel[frame]);
            }
        }
    }

    fn tail(&self) -> Duration {
        self.tail
    }
}

/// An insert of [`EachSample`], of which each instance starts with a clone of `map`.
pub fn each_sample(
    tail: Duration,
    map: impl FnMut(usize, f32) -> f32 + Clone + Send + Sync + 'static,
) -> Insert {
    Insert::custom(move |_| EachSample { map: map.clone(), tail })
}

/// Adds noise that depends on every sample that it has been given, for 700 frames after the last.
pub fn crackle() -> Insert {
    let mut state = 1u32;
    each_sample(crate::time_of(700), move |_, sample| {
        state = (state ^ sample.to_bits()).wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        sample + 0.01 * (state >> 16) as f32 / 65_536.0
    })
}

//! The recorded output of a program's own effects, which stands in for them.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use aloud_core::{Insert, effect::CustomEffect};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Checked, require, schema::EffectOutput};

/// The most samples that may wait for their frames: twice a block of the most channels, for as many
/// effects as a device can have.
const MOST_SAMPLES: usize = 1 << 22;

/// A bus, and a place in its chain.
type Place = (u32, u32);

#[derive(Clone, Default)]
pub(crate) struct EffectOutputs(Arc<Mutex<Waiting>>);

#[derive(Default)]
struct Waiting {
    /// Interleaved.
    samples: FxHashMap<Place, VecDeque<f32>>,
    count: usize,
}

impl EffectOutputs {
    /// The record for the `channels` of one block, which lie one after another in `bytes`.
    pub fn record((bus, index): Place, channels: usize, bytes: &[u8]) -> EffectOutput {
        let planar = bytes.as_chunks().0;
        let frames = planar.len() / channels;
        let sample = |at| f32::from_ne_bytes(planar[at % channels * frames + at / channels]);
        EffectOutput { bus, index, samples: (0..planar.len()).map(sample).collect() }
    }

    pub fn add(&self, record: EffectOutput) -> Checked {
        let waiting = &mut *self.0.lock();
        if !record.samples.is_empty() {
            waiting.count += record.samples.len();
            waiting.samples.entry((record.bus, record.index)).or_default().extend(record.samples);
        }
        require(waiting.count <= MOST_SAMPLES, "the output of an effect has no frames")
    }

    /// Gives what was recorded at `place`, and silence where nothing was.
    pub fn stand_in(&self, place: Place) -> Insert {
        let outputs = self.clone();
        Insert::custom(move |_| Recorded { outputs: outputs.clone(), place })
    }
}

struct Recorded {
    outputs: EffectOutputs,
    place: Place,
}

impl CustomEffect for Recorded {
    fn process(&mut self, channels: &mut [&mut [f32]]) {
        let waiting = &mut *self.outputs.0.lock();
        let mut samples = waiting.samples.remove(&self.place).unwrap_or_default();
        waiting.count -= samples.len().min(channels.len() * channels[0].len());
        for frame in 0..channels[0].len() {
            channels.iter_mut().for_each(|it| it[frame] = samples.pop_front().unwrap_or(0.0));
        }
        if !samples.is_empty() {
            waiting.samples.insert(self.place, samples);
        }
    }

    fn tail(&self) -> Duration {
        Duration::MAX
    }
}

/// Stands in where the recorded output is of no use, as it is for other speakers.
pub(crate) struct LeftOut;

impl CustomEffect for LeftOut {
    fn process(&mut self, _: &mut [&mut [f32]]) {}
}

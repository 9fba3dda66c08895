//! Sounds that change while they play. Two that began alike may part, so each has a number.

use std::sync::{Arc, Weak};

use aloud_core::raw::Samples;
use rustc_hash::FxHashMap;

use super::{
    Checked, present, require,
    schema::{Item, SoundChange},
    write_queue::WriteQueue,
};

/// The sound that all writable buffers of a replay may hold.
const MOST_BYTES: usize = 1 << 31;
/// What each takes besides.
const OVERHEAD: usize = 1 << 12;

/// The recorder's side.
#[derive(Default)]
pub(crate) struct WritableNumbers {
    /// By the address of their writable part, which is all that the audio thread reports.
    sounds: FxHashMap<usize, (Weak<Samples>, u64)>,
    count: u64,
    /// The bytes of those that were left at the last pruning, and of those added since.
    bytes: (usize, usize),
}

impl WritableNumbers {
    pub fn known(&self, address: usize) -> Option<u64> {
        self.sounds.get(&address).map(|sound| sound.1)
    }

    /// 0 stands for a sound that cannot change.
    pub fn number(&mut self, samples: &Arc<Samples>, out: &mut WriteQueue) -> u64 {
        let Some(writable) = samples.writable() else { return 0 };
        let address = std::ptr::from_ref(writable).addr();
        match self.sounds.get(&address) {
            Some((known, number)) if known.as_ptr() == Arc::as_ptr(samples) => return *number,
            Some((_, number)) => out.put(&Item::WritableGone(*number)),
            None => {}
        }
        self.count += 1;
        self.sounds.insert(address, (Arc::downgrade(samples), self.count));
        self.bytes.1 += footprint(samples);
        if self.bytes.1 > self.bytes.0 / 2 {
            self.prune(out);
        }
        self.count
    }

    /// Lets a replay drop the sounds that the program has dropped.
    fn prune(&mut self, out: &mut WriteQueue) {
        self.bytes = (0, 0);
        self.sounds.retain(|_, (samples, number)| {
            let samples = samples.upgrade();
            match &samples {
                Some(samples) => self.bytes.0 += footprint(samples),
                None => out.put(&Item::WritableGone(*number)),
            }
            samples.is_some()
        });
    }
}

/// The replay's side.
#[derive(Default)]
pub(crate) struct ReplayWritables {
    sounds: FxHashMap<u64, Arc<Samples>>,
    /// Those that are gone from the file, but that a queue still holds.
    leaving: Vec<Arc<Samples>>,
    bytes: usize,
}

impl ReplayWritables {
    /// The sound of that number. A new one begins as `first`.
    pub fn get(&mut self, number: u64, first: &Samples) -> Checked<Arc<Samples>> {
        if let Some(known) = self.sounds.get(&number) {
            require(known.spec() == first.spec(), "a writable sound changes its format")?;
            return Ok(known.clone());
        }
        let unused = self.leaving.extract_if(.., |it| Arc::strong_count(it) == 1);
        self.bytes -= unused.map(|it| footprint(&it)).sum::<usize>();
        self.bytes += footprint(first);
        require(self.bytes <= MOST_BYTES, "its writable buffers hold more than 2 GiB at once")?;
        let samples = Arc::new(first.try_clone()?.following(first.spec(), None)?);
        self.sounds.insert(number, samples.clone());
        Ok(samples)
    }

    pub fn change(&self, change: &SoundChange) -> Checked {
        let sound = self.sounds.get(&change.writable).and_then(|it| it.writable());
        let (sound, frame) = (present(sound, "a writable sound")?, change.frame.try_into().ok());
        let patched = frame.and_then(|frame| sound.patch(frame, &change.data));
        require(patched.is_some(), "a change does not fit its sound")
    }

    pub fn remove(&mut self, number: u64) {
        self.leaving.extend(self.sounds.remove(&number));
    }
}

fn footprint(samples: &Samples) -> usize {
    samples.planes().bytes().len() + OVERHEAD
}

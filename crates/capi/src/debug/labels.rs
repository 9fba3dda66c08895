//! The labels that a program gives its objects.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

/// Labels by the token of an object's kind, and its name.
#[derive(Default)]
pub(crate) struct Labels(Mutex<FxHashMap<(i32, u32), Vec<u8>>>);

impl Labels {
    pub fn set(&self, kind: i32, name: u32, label: &[u8]) {
        self.0.lock().insert((kind, name), label.to_vec());
    }

    /// An object that was never labelled has an empty one.
    pub fn get(&self, kind: i32, name: u32) -> Vec<u8> {
        self.0.lock().get(&(kind, name)).cloned().unwrap_or_default()
    }

    /// Drops the labels of deleted objects.
    pub fn remove(&self, kind: i32, names: impl IntoIterator<Item = u32>) {
        let mut labels = self.0.lock();
        for name in names {
            labels.remove(&(kind, name));
        }
    }
}

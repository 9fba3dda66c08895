//! The sounds, tables and HRTF sets that a history's segments refer to.

use std::{collections::BTreeMap, sync::Arc};

use aloud_core::raw::Samples;

#[derive(Clone)]
pub(super) enum Blob {
    /// It is shared with the device, not copied.
    Sound(Arc<Samples>),
    Bytes(Arc<[u8]>),
}

#[derive(Default)]
pub(crate) struct KeptBlobs {
    /// By number, each with the last segment that refers to it.
    blobs: BTreeMap<u64, (u64, Blob)>,
    /// The number of the segment that is being written.
    pub(super) segment: u64,
}

impl KeptBlobs {
    /// Keeps a blob for this segment too, and tells whether it was still there.
    pub fn renew(&mut self, number: u64) -> bool {
        self.blobs.get_mut(&number).map(|(last, _)| *last = self.segment).is_some()
    }

    pub fn keep_sound(&mut self, number: u64, samples: &Arc<Samples>) {
        self.keep(number, || Blob::Sound(samples.clone()));
    }

    pub fn keep_bytes(&mut self, number: u64, bytes: &[u8]) {
        self.keep(number, || Blob::Bytes(bytes.into()));
    }

    fn keep(&mut self, number: u64, blob: impl FnOnce() -> Blob) {
        if !self.renew(number) {
            self.blobs.insert(number, (self.segment, blob()));
        }
    }

    /// Drops those that only earlier segments refer to.
    pub(super) fn forget_before(&mut self, segment: u64) {
        self.blobs.retain(|_, (last, _)| *last >= segment);
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (u64, Blob)> {
        self.blobs.iter().map(|(&number, (_, blob))| (number, blob.clone()))
    }
}

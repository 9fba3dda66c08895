//! The recorded bytes of one play of a callback buffer, on their way to the replay's feed.

use std::{
    collections::VecDeque,
    io::Read,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;

use super::{Checked, require};
use crate::{model::buffer::Spec, render::CallbackStream};

/// The memory that all feeds of a replay may take.
const MOST_BYTES: u64 = 1 << 30;

#[derive(Default)]
pub(crate) struct Spool {
    /// The bytes, and whether the sound ends after them.
    state: Mutex<(VecDeque<u8>, bool)>,
    /// What this has added to `total`, which all spools share.
    charged: AtomicU64,
    total: Arc<AtomicU64>,
}

impl Spool {
    /// A feed that plays what is [added](Self::add) to its spool.
    pub(super) fn feed(spec: Spec, total: &Arc<AtomicU64>) -> Checked<CallbackStream> {
        let spool =
            Arc::new(Self { state: Mutex::default(), charged: 0.into(), total: total.clone() });
        let source = spool.clone();
        let mut feed = CallbackStream::new(spec, Arc::new(move |out| source.take(out)))?;
        spool.charge(feed.size())?;
        feed.spool = Some(spool);
        Ok(feed)
    }

    pub(super) fn add(&self, fed: &super::schema::Fed) -> Checked {
        self.charge(fed.data.len() as u64)?;
        let (bytes, last) = &mut *self.state.lock();
        bytes.extend(&fed.data);
        *last |= fed.last;
        Ok(())
    }

    pub fn can_fill(&self, size: usize) -> bool {
        let (bytes, last) = &*self.state.lock();
        *last || bytes.len() >= size
    }

    fn take(&self, out: &mut [u8]) -> usize {
        let (bytes, _) = &mut *self.state.lock();
        let size = out.len().min(bytes.len());
        self.charged.fetch_sub(size as u64, Relaxed);
        self.total.fetch_sub(size as u64, Relaxed);
        bytes.read_exact(&mut out[..size]).map_or(0, |()| size)
    }

    fn charge(&self, bytes: u64) -> Checked {
        self.charged.fetch_add(bytes, Relaxed);
        let total = self.total.fetch_add(bytes, Relaxed) + bytes;
        require(total <= MOST_BYTES, "its callback buffers need more than 1 GiB at once")
    }
}

impl Drop for Spool {
    fn drop(&mut self) {
        self.total.fetch_sub(self.charged.load(Relaxed), Relaxed);
    }
}

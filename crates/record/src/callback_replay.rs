//! The recorded bytes of one play of a callback buffer, which stand in for its callback.

use std::{
    collections::VecDeque,
    io::Read,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use aloud_core::raw::{
    Spec,
    internal::{CallbackStream, ReadAhead, Supplied, Supplier},
};
use parking_lot::Mutex;

use super::{Checked, require, schema::CallbackData};

/// The memory that all callback buffers of a replay may take.
const MOST_BYTES: u64 = 1 << 30;

pub(crate) struct CallbackReplay {
    /// The bytes, and whether the sound ends after them.
    state: Mutex<(VecDeque<u8>, bool)>,
    /// What this has added to `total`, which all of a replay's share.
    charged: AtomicU64,
    total: Arc<AtomicU64>,
}

impl CallbackReplay {
    /// One with no bytes, and the stream that plays what is [added](Self::add) to it.
    pub fn new(
        spec: Spec,
        read_ahead: ReadAhead,
        total: &Arc<AtomicU64>,
    ) -> Checked<(Arc<Self>, CallbackStream)> {
        let replay =
            Arc::new(Self { state: Mutex::default(), charged: 0.into(), total: total.clone() });
        let stream = CallbackStream::with_supplier(spec, replay.clone(), read_ahead)?;
        replay.charge(stream.size())?;
        Ok((replay, stream))
    }

    pub fn add(&self, record: &CallbackData) -> Checked {
        self.charge(record.data.len() as u64)?;
        let (bytes, last) = &mut *self.state.lock();
        bytes.extend(&record.data);
        *last |= record.last;
        Ok(())
    }

    fn charge(&self, bytes: u64) -> Checked {
        self.charged.fetch_add(bytes, Relaxed);
        let total = self.total.fetch_add(bytes, Relaxed) + bytes;
        require(total <= MOST_BYTES, "its callback buffers need more than 1 GiB at once")
    }
}

impl Supplier for CallbackReplay {
    fn supply(&self, out: &mut [u8]) -> Supplied {
        let (recorded, last) = &mut *self.state.lock();
        let size = out.len().min(recorded.len());
        self.charged.fetch_sub(size as u64, Relaxed);
        self.total.fetch_sub(size as u64, Relaxed);
        let bytes = recorded.read_exact(&mut out[..size]).map_or(0, |()| size);
        Supplied { bytes, last: *last && bytes < out.len() }
    }
}

impl Drop for CallbackReplay {
    fn drop(&mut self) {
        self.total.fetch_sub(self.charged.load(Relaxed), Relaxed);
    }
}

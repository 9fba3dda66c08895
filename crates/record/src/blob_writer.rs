//! Numbers each distinct sound, table and HRTF set, and has it written when it is first seen.
//! Features are declared at their first use in the same way.

use std::{
    collections::hash_map::Entry,
    sync::{Arc, Weak},
};

use aloud_core::{AttenuationTable, raw::Samples};
use rustc_hash::{FxHashMap, FxHashSet};
use twox_hash::XxHash3_128;

use super::{feature::Feature, history::KeptBlobs, schema::Item, write_queue::WriteQueue};

/// Contents that are remembered. Beyond this many, one may be stored again.
const MOST_CONTENTS: usize = 1 << 20;
const MOST_CONTENTS_OF_HISTORY: usize = 1 << 14;
const MOST_TABLES: usize = 32;

#[derive(Default)]
pub(crate) struct BlobWriter {
    pub out: WriteQueue,
    pub declared: FxHashSet<Feature>,
    /// A history has its blobs here, and none in `out`.
    pub kept: Option<KeptBlobs>,
    count: u64,
    by_content: FxHashMap<u128, u64>,
    /// Spares hashing a sound at every play. The reference keeps its address from being reused.
    by_address: FxHashMap<usize, (Weak<Samples>, u64)>,
    prune_at: usize,
    tables: Vec<(AttenuationTable, u64)>,
}

impl BlobWriter {
    /// Call this before putting a record that needs `feature`.
    pub fn require(&mut self, feature: Feature) {
        if self.declared.insert(feature) {
            self.out.put(&Item::Feature(feature.to_string()));
        }
    }

    pub fn sound(&mut self, samples: &Arc<Samples>) -> u64 {
        let number = self.number_sound(samples);
        if let Some(kept) = &mut self.kept {
            kept.keep_sound(number, samples);
        }
        number
    }

    fn number_sound(&mut self, samples: &Arc<Samples>) -> u64 {
        let address = Arc::as_ptr(samples).addr();
        if let Some(&(_, number)) = self.by_address.get(&address) {
            return number;
        }
        if self.by_address.len() >= self.prune_at {
            self.by_address.retain(|_, (samples, _)| samples.strong_count() > 0);
            self.prune_at = 2 * self.by_address.len() + 64;
        }
        // The same planes in another shape interleave to other bytes.
        let spec = samples.spec().decoded();
        let shape = (spec.block_bytes() << 8 | spec.format.channels()) as u64;
        let hash = XxHash3_128::oneshot_with_seed(shape, samples.planes().bytes());
        let number = self.number(hash, |out| out.put_sound(samples));
        self.by_address.insert(address, (Arc::downgrade(samples), number));
        number
    }

    /// 0 stands for none.
    pub fn table(&mut self, table: Option<&AttenuationTable>) -> u64 {
        let Some(table) = table else { return 0 };
        let known = self.tables.iter().find(|(it, _)| std::ptr::eq(it.gains(), table.gains()));
        if let Some(&(_, number)) = known
            && self.kept.as_mut().is_none_or(|kept| kept.renew(number))
        {
            return number;
        }
        let bytes: Vec<u8> = table.gains().iter().flat_map(|gain| gain.to_le_bytes()).collect();
        let number = self.bytes(&bytes);
        self.tables.truncate(MOST_TABLES - 1);
        self.tables.insert(0, (table.clone(), number));
        number
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> u64 {
        let number = self.number(XxHash3_128::oneshot(bytes), |out| out.put_blob(bytes));
        if let Some(kept) = &mut self.kept {
            kept.keep_bytes(number, bytes);
        }
        number
    }

    fn number(&mut self, hash: u128, store: impl FnOnce(&mut WriteQueue)) -> u64 {
        let most = if self.kept.is_some() { MOST_CONTENTS_OF_HISTORY } else { MOST_CONTENTS };
        if self.by_content.len() >= most {
            self.by_content.clear();
        }
        match self.by_content.entry(hash) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                if self.kept.is_none() {
                    store(&mut self.out);
                }
                self.count += 1;
                *new.insert(self.count)
            }
        }
    }
}

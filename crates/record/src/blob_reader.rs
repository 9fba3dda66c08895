//! A replay's sounds and tables. They are read from the file when needed, so a recording of hours
//! of streamed music does not have to fit in memory.

use std::{
    collections::VecDeque,
    sync::{Arc, Weak},
};

use aloud_core::{
    AttenuationTable,
    raw::{Content, Samples, Spec},
};
use rustc_hash::FxHashMap;

use super::{Checked, Damage, file::Reader, present, require, schema::Item};

/// The bytes of sounds that are kept in case they are played again.
const RECENT_BYTES: usize = 1 << 24;
const MOST_TABLES: usize = 32;

pub(crate) struct BlobReader {
    reader: Reader,
    /// Each blob's number, and where it begins.
    offsets: Vec<(u64, u64)>,
    /// The numbers that are used or left out.
    count: u64,
    within_blob: bool,
    sounds: FxHashMap<(u64, Spec), Weak<Samples>>,
    prune_at: usize,
    recent: VecDeque<Arc<Samples>>,
    recent_bytes: usize,
    tables: FxHashMap<u64, AttenuationTable>,
}

fn footprint(samples: &Samples) -> usize {
    samples.planes().bytes().len() + 256
}

impl BlobReader {
    pub fn new(reader: Reader) -> Self {
        let (offsets, sounds, recent, tables) = Default::default();
        let (count, within_blob, prune_at, recent_bytes) = Default::default();
        Self { reader, offsets, count, within_blob, sounds, prune_at, recent, recent_bytes, tables }
    }

    /// Notes that a part of a blob is at `offset`.
    pub fn note(&mut self, offset: u64, part: &super::schema::Blob) {
        if !std::mem::replace(&mut self.within_blob, part.continues) {
            self.count += 1;
            self.offsets.push((self.count, offset));
        }
    }

    /// Gives the next blob that number.
    pub fn skip_to(&mut self, number: u64) -> Checked {
        require((self.count + 1..1 << 62).contains(&number), "a blob's number is out of order")?;
        self.count = number - 1;
        Ok(())
    }

    pub fn bytes(&mut self, number: u64) -> Checked<Vec<u8>> {
        let whole = &self.offsets[..self.offsets.len() - usize::from(self.within_blob)];
        let index = whole.binary_search_by_key(&number, |blob| blob.0).ok();
        self.reader.seek(whole[present(index, "a blob")?].1)?;
        let mut bytes = Vec::new();
        while let Some(Item::Blob(part)) = self.reader.read()? {
            bytes.try_reserve(part.data.len())?;
            bytes.extend(part.data);
            if !part.continues {
                return Ok(bytes);
            }
        }
        Err(Damage("a blob is not whole".to_owned()))
    }

    pub fn sound(&mut self, number: u64, spec: Spec) -> Checked<Arc<Samples>> {
        if let Some(samples) = self.sounds.get(&(number, spec)).and_then(Weak::upgrade) {
            return Ok(samples);
        }
        let Content::Samples(samples) = Content::decode(spec, &self.bytes(number)?)? else {
            return Err(Damage("a sound is empty".to_owned()));
        };
        while self.recent_bytes > RECENT_BYTES {
            self.recent_bytes -= self.recent.pop_front().map_or(0, |old| footprint(&old));
        }
        if self.sounds.len() >= self.prune_at {
            self.sounds.retain(|_, samples| samples.strong_count() > 0);
            self.prune_at = 2 * self.sounds.len() + 64;
        }
        self.recent_bytes += footprint(&samples);
        self.recent.push_back(samples.clone());
        self.sounds.insert((number, spec), Arc::downgrade(&samples));
        Ok(samples)
    }

    /// 0 stands for none.
    pub fn table(&mut self, number: u64) -> Checked<Option<AttenuationTable>> {
        if number != 0 && !self.tables.contains_key(&number) {
            let bytes = self.bytes(number)?;
            let gains: Vec<_> =
                bytes.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)).collect();
            if self.tables.len() >= MOST_TABLES {
                self.tables.clear();
            }
            self.tables.insert(number, AttenuationTable::new(&gains)?);
        }
        Ok(self.tables.get(&number).cloned())
    }
}

//! Records on their way to the file. Sounds stay where they are until they are written.

use std::{
    io::{self, Write},
    sync::Arc,
};

use aloud_core::raw::Samples;

use super::{
    file,
    schema::{Blob, Item},
};

/// The bytes of a blob in one record.
const PART: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct WriteQueue {
    bytes: Vec<u8>,
    /// Each with the place in `bytes` at which it belongs.
    sounds: Vec<(usize, Arc<Samples>)>,
    sound_bytes: usize,
}

impl WriteQueue {
    pub fn put(&mut self, item: &Item) {
        file::put(item, &mut self.bytes);
    }

    pub fn put_blob(&mut self, data: &[u8]) {
        for start in (0..data.len().max(1)).step_by(PART) {
            let end = data.len().min(start + PART);
            let (data, continues) = (data[start..end].to_vec(), end < data.len());
            self.put(&Item::Blob(Blob { data, continues }));
        }
    }

    pub fn put_sound(&mut self, samples: &Arc<Samples>) {
        self.sounds.push((self.bytes.len(), samples.clone()));
        self.sound_bytes += samples.planes().bytes().len();
    }

    /// The memory that it has taken.
    pub fn own_size(&self) -> usize {
        self.bytes.len()
    }

    /// That, and the sounds that it keeps alive.
    pub fn size(&self) -> usize {
        self.bytes.len() + self.sound_bytes
    }

    /// Takes the records out of one that has no sounds.
    pub fn take_records(&mut self) -> Vec<u8> {
        debug_assert!(self.sounds.is_empty());
        std::mem::take(&mut self.bytes)
    }

    /// Empties it into `out`.
    pub fn write_to(&mut self, out: &mut impl Write) -> io::Result<()> {
        let (mut done, mut record) = (0, Vec::new());
        for (place, samples) in self.sounds.drain(..) {
            out.write_all(&self.bytes[done..place])?;
            done = place;
            let (spec, frames) = (samples.spec().decoded(), samples.frames() as usize);
            let step = PART / spec.block_bytes();
            for start in (0..frames).step_by(step) {
                let (end, mut data) = (frames.min(start + step), Vec::new());
                samples.planes().interleave(spec.format.channels(), start..end, &mut data);
                record.clear();
                file::put(&Item::Blob(Blob { data, continues: end < frames }), &mut record);
                out.write_all(&record)?;
            }
        }
        out.write_all(&self.bytes[done..])?;
        self.bytes.clear();
        self.sound_bytes = 0;
        Ok(())
    }
}

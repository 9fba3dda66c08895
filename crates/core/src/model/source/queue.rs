//! A source's queue of buffers, which is published in constant time however long it is.
//!
//! Entries sit in write-once cells of a shared array. A copy of the queue is a range of that
//! array, so appending behind it or unqueueing before it leaves older copies as they were.
//! Frames are counted along the whole queue, and unqueueing does not renumber them.

use std::{ops::Range, sync::Arc};

use aloud_dsp::MAX_REACH;
// Unlike `OnceLock`, it can be made full with no atomic operation. Only the actor writes, so
// nothing ever spins.
use spin::Once;

use super::Place;
use crate::{
    BufferId,
    model::buffer::{Samples, Spec},
};

/// One buffer's place in a queue.
#[derive(Clone)]
#[doc(hidden)]
pub struct Entry {
    pub buffer: BufferId,
    pub samples: Option<Arc<Samples>>,
    pub frames: Range<i64>,
    /// In a stream, where in its sounds the entry begins.
    pub(crate) place: Place,
}

#[derive(Clone, Default)]
#[doc(hidden)]
pub struct Queue {
    cells: Option<Arc<[Once<Entry>]>>,
    /// Cells from here to `first` were unqueued, but the resampler still looks back into them.
    kept: u32,
    first: u32,
    end: u32,
    /// Counts how often the sound of entries was replaced.
    pub revision: u32,
    /// The frames of the queued entries.
    pub frames: Range<i64>,
    /// The format of the last entry that had one.
    pub spec: Option<Spec>,
    /// Counts the times that entries were taken off its end. Otherwise it only grows there.
    pub truncations: u32,
}

impl Queue {
    /// An empty queue whose first entry will begin at `frame`.
    pub fn starting_at(frame: i64, spec: Option<Spec>) -> Self {
        Self { frames: frame..frame, spec, ..Self::default() }
    }

    #[inline]
    fn cells(&self, range: Range<u32>) -> &[Once<Entry>] {
        self.cells.as_ref().map_or(&[], |cells| &cells[range.start as usize..range.end as usize])
    }

    #[expect(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        (self.end - self.first) as usize
    }

    pub fn length(&self) -> u64 {
        (self.frames.end - self.frames.start) as u64
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.cells(self.first..self.end).iter().filter_map(Once::get)
    }

    pub fn get(&self, index: usize) -> Option<&Entry> {
        self.cells(self.first..self.end).get(index)?.get()
    }

    /// How many entries lie wholly before `frame`.
    pub fn count_before(&self, frame: i64) -> usize {
        count_before(self.cells(self.first..self.end), frame)
    }

    /// The first entry that ends after `frame`, among those queued or kept.
    #[inline]
    pub fn entry_at(&self, frame: i64) -> Option<&Entry> {
        let cells = self.cells(self.kept..self.end);
        cells.get(count_before(cells, frame))?.get()
    }

    /// The entries that end after `frame`, among those queued or kept.
    pub fn entries_after(&self, frame: i64) -> impl Iterator<Item = &Entry> {
        let cells = self.cells(self.kept..self.end);
        cells[count_before(cells, frame)..].iter().filter_map(Once::get)
    }

    /// Whether both are copies of one queue. Copies from far apart may not be known as such.
    #[inline]
    pub fn shares_cells(&self, other: &Self) -> bool {
        self.cells.as_ref().map(Arc::as_ptr) == other.cells.as_ref().map(Arc::as_ptr)
    }

    /// Whether both are copies of one queue at one moment.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.shares_cells(other)
            && (self.kept, self.first, self.end) == (other.kept, other.first, other.end)
    }

    /// Becomes `other`, which shares its cells. That takes no atomic operation.
    #[inline]
    pub(super) fn move_to(&mut self, other: &Self) {
        *self = Self { cells: self.cells.take(), frames: other.frames.clone(), ..*other };
    }

    /// Stops keeping the unqueued entries that lie wholly before `frame`.
    pub fn forget_before(&mut self, frame: i64) {
        self.kept += count_before(self.cells(self.kept..self.first), frame) as u32;
    }

    pub fn push(&mut self, buffer: BufferId, samples: Option<Arc<Samples>>) {
        self.push_entry(buffer, samples, Place::default());
    }

    pub(crate) fn push_streamed(&mut self, samples: Arc<Samples>, place: Place) {
        self.push_entry(BufferId(0), Some(samples), place);
    }

    fn push_entry(&mut self, buffer: BufferId, samples: Option<Arc<Samples>>, place: Place) {
        if let Some(spec) = samples.as_ref().map(|samples| samples.spec())
            && self.spec.replace(spec) != Some(spec)
        {
            self.kept = self.first;
        }
        if self.end as usize == self.cells.as_ref().map_or(0, |cells| cells.len()) {
            self.move_to_new_cells();
        }
        let start = self.frames.end;
        self.frames.end += samples.as_ref().map_or(0, |samples| i64::from(samples.frames()));
        let entry = Entry { buffer, samples, frames: start..self.frames.end, place };
        self.cells(self.end..self.end + 1)[0].call_once(|| entry);
        self.end += 1;
    }

    /// Has the entries of `buffer` play `samples`, if those are as long as what they had.
    pub fn replace(&mut self, buffer: BufferId, samples: &Arc<Samples>) {
        let mut cells = self.cells(0..self.end).iter().map(copy_of).collect::<Vec<_>>();
        for entry in cells[self.first as usize..].iter_mut().filter_map(Once::get_mut) {
            let length = entry.frames.end - entry.frames.start;
            if entry.buffer == buffer && length == i64::from(samples.frames()) {
                entry.samples = Some(samples.clone());
            }
        }
        (self.cells, self.revision) = (Some(cells.into()), self.revision.wrapping_add(1));
    }

    /// Removes the first `count` entries.
    pub fn pop(&mut self, count: usize) {
        self.first += count as u32;
        self.frames.start = self.get(0).map_or(self.frames.end, |entry| entry.frames.start);
        self.forget_before(self.frames.start - MAX_REACH.before as i64);
        if self.kept as usize > spare_cells((self.end - self.kept) as usize) + 1 {
            self.move_to_new_cells();
        }
    }

    /// Keeps only the first `count` entries.
    pub(crate) fn truncate(&mut self, count: usize) {
        self.frames.end = self.get(count).map_or(self.frames.end, |entry| entry.frames.start);
        self.end = self.end.min(self.first + count as u32);
        self.truncations = self.truncations.wrapping_add(1);
        self.move_to_new_cells();
    }

    /// A copy that lacks the first `count` entries.
    pub(crate) fn without_first(&self, count: usize) -> Self {
        Self { first: self.first + count as u32, ..self.clone() }
    }

    fn move_to_new_cells(&mut self) {
        let living = self.cells(self.kept..self.end);
        let worth_keeping = |(index, cell): &(usize, &Once<Entry>)| {
            *index as u32 + self.kept >= self.first
                || cell.get().is_some_and(|entry| entry.samples.is_some())
        };
        let kept = living.iter().enumerate().filter(worth_keeping).map(|(_, cell)| cell);
        let (end, mut kept) = (kept.clone().count(), kept.map(copy_of));
        let cells = (0..end + spare_cells(end)).map(|_| kept.next().unwrap_or_default()).collect();
        (self.kept, self.first, self.end) = (0, (end - self.len()) as u32, end as u32);
        self.cells = Some(cells);
    }
}

fn copy_of(cell: &Once<Entry>) -> Once<Entry> {
    cell.get().cloned().map_or_else(Once::new, Once::initialized)
}

/// The room for more entries beside `living` ones. Unqueued entries hold on to their samples until
/// it is used up, so with more a stream would miss the cache, and free its samples in bursts.
fn spare_cells(living: usize) -> usize {
    match living {
        0 => 1,
        _ => (living / 2).max(4),
    }
}

#[inline]
fn count_before(cells: &[Once<Entry>], frame: i64) -> usize {
    let is_before = |cell: &Once<Entry>| cell.get().is_some_and(|it| it.frames.end <= frame);
    // The play position is nearly always in one of the first few.
    const NEAR: usize = 4;
    match cells.iter().take(NEAR).take_while(|cell| is_before(cell)).count() {
        NEAR => NEAR + cells[NEAR..].partition_point(is_before),
        count => count,
    }
}

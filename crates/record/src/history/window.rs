//! A history's segments: when one begins, and when it is dropped.

use std::{collections::VecDeque, mem, sync::Arc, time::Duration};

use aloud_core::{
    Format,
    raw::internal::{Checkpoint, CheckpointRoom, Scene},
};
use rtrb::{Consumer, Producer, RingBuffer};

use super::{KeptBlobs, Piece};
use crate::{diff::SceneDiffer, feature::Feature, schema::End};

/// A segment lasts a quarter of the history, within these.
const SHORTEST_SEGMENT: Duration = Duration::from_millis(10);
const LONGEST_SEGMENT: Duration = Duration::from_secs(1);
/// The records of all segments. With more than this, the history gets shorter.
const MOST_BYTES: usize = 1 << 28;

#[derive(Clone, Default)]
pub(super) struct Segment {
    number: u64,
    /// Counted in what was played since the history began.
    start: Duration,
    /// What a file that begins with this segment needs first. Empty until the first checkpoint.
    pub keyframe: Vec<u8>,
    pub records: Vec<u8>,
    pub left_out: End,
}

impl Segment {
    fn size(&self) -> usize {
        self.keyframe.len() + self.records.len()
    }
}

pub(crate) struct Window {
    length: Duration,
    most_bytes: usize,
    now: Duration,
    /// Oldest first.
    finished: VecDeque<Arc<Segment>>,
    finished_bytes: usize,
    current: Segment,
    /// What errors and markers take of the current segment.
    pub note_bytes: usize,
    rooms: Producer<Box<CheckpointRoom>>,
    awaits_checkpoint: bool,
}

impl Window {
    /// One for the records of `differ`, and the end at which it asks for checkpoints.
    pub fn new(
        length: Duration,
        differ: &mut SceneDiffer,
    ) -> (Self, Consumer<Box<CheckpointRoom>>) {
        differ.blobs.kept = Some(KeptBlobs::default());
        differ.blobs.declared.insert(Feature::History);
        let (rooms, requests) = RingBuffer::new(1);
        let mut window = Self {
            length,
            most_bytes: MOST_BYTES,
            now: Duration::ZERO,
            finished: VecDeque::new(),
            finished_bytes: 0,
            current: Segment::default(),
            note_bytes: 0,
            rooms,
            awaits_checkpoint: false,
        };
        window.ask_for_checkpoint(None);
        (window, requests)
    }

    pub fn pass(&mut self, time: Duration) {
        self.now += time;
    }

    /// Gives the renderer room for one, of a scene like this.
    pub fn ask_for_checkpoint(&mut self, scene: Option<&Scene>) {
        // The ring is empty, as there is one request at a time.
        let _ = self.rooms.push(Box::new(CheckpointRoom::like(scene)));
        self.awaits_checkpoint = true;
    }

    /// `left_out` counts for the segment that ends, and starts again.
    pub fn begin_segment(
        &mut self,
        differ: &mut SceneDiffer,
        scene: Arc<Scene>,
        checkpoint: &Checkpoint,
        left_out: &mut End,
    ) {
        self.current.records.extend(differ.out().take_records());
        // What was noted before the first checkpoint stays, and follows it.
        if !self.current.keyframe.is_empty() {
            let (number, start) = (self.current.number + 1, self.now);
            let next = Segment { number, start, ..Segment::default() };
            let mut finished = mem::replace(&mut self.current, next);
            finished.left_out = mem::take(left_out);
            finished.keyframe.shrink_to_fit();
            finished.records.shrink_to_fit();
            (self.finished_bytes, self.note_bytes) = (self.finished_bytes + finished.size(), 0);
            self.finished.push_back(Arc::new(finished));
        }
        differ.blobs.kept.iter_mut().for_each(|kept| kept.segment = self.current.number);
        self.current.keyframe = differ.keyframe(scene, checkpoint).take_records();
        self.awaits_checkpoint = false;
    }

    /// Takes the latest records, drops what is too old, and asks for a checkpoint if one is due.
    pub fn take_in(&mut self, differ: &mut SceneDiffer) {
        self.current.records.extend(differ.out().take_records());
        while let Some(size) = self.finished.front().map(|oldest| oldest.size()) {
            let next = self.finished.get(1).map_or(&self.current, Arc::as_ref);
            let (is_enough, number) = (self.now - next.start >= self.length, next.number);
            if !is_enough && self.finished_bytes + self.current.size() <= self.most_bytes {
                break;
            }
            self.finished.pop_front();
            self.finished_bytes -= size;
            differ.blobs.kept.iter_mut().for_each(|kept| kept.forget_before(number));
        }
        let interval = (self.length / 4).clamp(SHORTEST_SEGMENT, LONGEST_SEGMENT);
        let is_due = self.now - self.current.start >= interval
            || self.current.records.len() > self.most_bytes / 8;
        if is_due && !self.awaits_checkpoint {
            self.ask_for_checkpoint(differ.scene());
        }
    }

    /// Before the first checkpoint, it is an empty scene in `format`.
    pub fn piece(&self, differ: &SceneDiffer, left_out: &End, format: Format) -> Piece {
        let mut current = Segment { left_out: left_out.clone(), ..self.current.clone() };
        if current.keyframe.is_empty() {
            let mut empty = SceneDiffer::default();
            empty.ensure_begun(format);
            current.keyframe = empty.out().take_records();
        }
        let mut features: Vec<_> = differ.blobs.declared.iter().map(Feature::to_string).collect();
        features.sort();
        Piece {
            features,
            blobs: differ.blobs.kept.iter().flat_map(KeptBlobs::all).collect(),
            segments: self.finished.iter().cloned().chain([Arc::new(current)]).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use aloud_core::raw::internal::SceneBuilder;

    use super::*;
    use crate::schema::Item;

    #[test]
    fn records_beyond_the_limit_of_bytes_shorten_the_history() {
        let (mut differ, scene) = (SceneDiffer::default(), SceneBuilder::default().compose());
        let (mut window, mut requests) = Window::new(Duration::from_secs(30), &mut differ);
        window.most_bytes = 80_000;
        for _ in 0..1_000 {
            if let Ok(room) = requests.pop() {
                window.begin_segment(
                    &mut differ,
                    scene.clone(),
                    &room.checkpoint,
                    &mut End::default(),
                );
            }
            differ.out().put(&Item::Marker("x".repeat(1_000)));
            window.take_in(&mut differ);
        }
        let mut file = Vec::new();
        window.piece(&differ, &End::default(), Format::default()).write_to(&mut file).unwrap();
        assert!((65_000..81_000).contains(&file.len()), "{} bytes", file.len());
    }
}

//! The audio thread's end of a recording: two preallocated rings that it only pushes to.

use std::{
    ops::ControlFlow,
    sync::{Arc, atomic::Ordering::*},
};

use rtrb::{Consumer, Producer, RingBuffer};

use super::Recorder;
use crate::{
    Format, Pacing,
    backend::OutputSession,
    render::scene::Scene,
    render::{CallbackStream, Checkpoint},
};

const EVENTS: usize = 1 << 15;
const FED_BYTES: usize = 1 << 23;
/// The most snapshots of banks, of up to 16 kB each, that waiting scenes may keep alive.
const MOST_PINNED: usize = 1 << 13;

pub(super) enum Event {
    Began(Arc<Scene>, Box<Checkpoint>),
    Adopted {
        scene: Arc<Scene>,
        weight: usize,
    },
    /// The bytes are in the other ring. A feed is known by its address.
    Fed {
        feed: usize,
        bytes: usize,
        last: bool,
    },
    Silence(u64, Format),
}

/// The other end. Each event comes with the number of frames rendered before it.
pub(super) struct Drain {
    pub events: Consumer<(u64, Event)>,
    pub bytes: Consumer<u8>,
}

pub(super) struct Rings(Producer<(u64, Event)>, Producer<u8>);

pub(super) fn rings() -> (Rings, Drain) {
    let (events, bytes) = (RingBuffer::new(EVENTS), RingBuffer::new(FED_BYTES));
    (Rings(events.0, bytes.0), Drain { events: events.1, bytes: bytes.1 })
}

pub(crate) struct Tap {
    recorder: Arc<Recorder>,
    events: Producer<(u64, Event)>,
    bytes: Producer<u8>,
    frames: u64,
    /// Whether the caller may lock and wait.
    stepped: bool,
    /// Whether there are events since the last block.
    fresh: bool,
    /// Whether this has ended the recording, and has yet to say so.
    alarm: bool,
}

impl Tap {
    pub(super) fn new(recorder: Arc<Recorder>, Rings(events, bytes): Rings) -> Self {
        Self { recorder, events, bytes, frames: 0, stepped: false, fresh: false, alarm: false }
    }

    pub fn began(&mut self, scene: Arc<Scene>, checkpoint: Checkpoint) {
        self.push(Event::Began(scene, Box::new(checkpoint)));
    }

    /// Notes whose turn it is, and the silence that it has given meanwhile.
    pub fn attend(&mut self, session: &OutputSession) {
        self.stepped = session.pacing == Pacing::Stepped;
        self.recorder.stepped.store(self.stepped, Relaxed);
        if session.silence.load(Relaxed) > 0 && self.has_room(0) {
            self.push(Event::Silence(session.silence.swap(0, Relaxed), session.format));
        }
    }

    pub fn adopted(&mut self, old: Option<&Scene>, scene: &Arc<Scene>) {
        if self.has_room(0) {
            let changed = scene.banks.iter().filter(|bank| {
                let before = old.and_then(|old| old.bank(bank.snapshot.serial));
                !before.is_some_and(|before| Arc::ptr_eq(before, bank))
            });
            let weight = 1 + changed.count();
            self.recorder.pinned.fetch_add(weight, Relaxed);
            self.push(Event::Adopted { scene: scene.clone(), weight });
        }
    }

    pub fn fed(&mut self, feed: &CallbackStream, bytes: &[u8], last: bool) {
        if self.has_room(bytes.len())
            && let Ok(chunk) = self.bytes.write_chunk_uninit(bytes.len())
        {
            chunk.fill_from_iter(bytes.iter().copied());
            self.push(Event::Fed {
                feed: std::ptr::from_ref(feed).addr(),
                bytes: bytes.len(),
                last,
            });
        }
    }

    /// Ends a block. Breaks, once, if the writer has fallen too far behind.
    pub fn rendered(&mut self, frames: usize) -> ControlFlow<()> {
        if !self.recorder.is_over() {
            self.frames += frames as u64;
            self.recorder.rendered.store(self.frames, Release);
            // The scene is in this thread's cache now, and would be in none later.
            if std::mem::take(&mut self.fresh) && self.stepped {
                self.recorder.catch_up();
            }
        }
        if std::mem::take(&mut self.alarm) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// Whether an event with `bytes` can be pushed. If not, the recording is over.
    fn has_room(&mut self, bytes: usize) -> bool {
        if self.recorder.is_over() {
            return false;
        }
        let full = self.events.is_full()
            || (bytes > 0 && self.bytes.slots() < bytes)
            || self.recorder.pinned.load(Relaxed) > MOST_PINNED;
        if full && self.stepped {
            self.recorder.catch_up();
        } else if full || (!self.stepped && self.recorder.has_stalled(self.frames)) {
            self.recorder.overrun();
            self.alarm = true;
        }
        !self.recorder.is_over()
    }

    fn push(&mut self, event: Event) {
        self.fresh = true;
        // There is room, and the stage holds every scene that the renderer does.
        let _ = self.events.push((self.frames, event));
    }
}

//! The audio thread's end of a recording: two preallocated rings that it only pushes to.

use std::{
    ops::ControlFlow,
    sync::{Arc, atomic::Ordering::*},
};

use aloud_core::{
    BusId, Format,
    raw::internal::{
        CallbackStream, Checkpoint, CheckpointRoom, Mixer, Recording, RenderObserver, Scene,
        Writable,
    },
};
use rtrb::{Consumer, Producer, RingBuffer};

use super::recorder::Recorder;

const EVENTS: usize = 1 << 15;
const CALLBACK_BYTES: usize = 1 << 23;
/// The most snapshots of banks, of up to 16 kB each, that waiting scenes may keep alive.
const MOST_RETAINED: usize = 1 << 13;

pub(crate) enum Event {
    Began(Arc<Scene>, Box<Checkpoint>),
    Adopted {
        scene: Arc<Scene>,
        weight: usize,
    },
    /// The bytes are in the other ring. A stream is known by its address.
    CallbackData {
        stream: usize,
        bytes: usize,
        last: bool,
    },
    /// So are these, and a sound is known in the same way.
    SoundChanged {
        sound: usize,
        frame: usize,
        bytes: usize,
    },
    /// So are these, one channel after another. An effect is known by its bus and its index.
    EffectOutput {
        place: (u32, u32),
        channels: usize,
        bytes: usize,
    },
    Silence(u64, Format),
    /// For a history: a block's samples, which are in the other ring too.
    Played {
        bytes: usize,
        format: Format,
    },
    /// For a history: the room that it gave, and whether that held a checkpoint of the scene.
    Checkpoint {
        scene: Arc<Scene>,
        room: Box<CheckpointRoom>,
        is_whole: bool,
    },
}

/// The other end. Each event comes with the number of frames rendered before it.
pub(crate) struct EventReceiver {
    pub events: Consumer<(u64, Event)>,
    bytes: Consumer<u8>,
}

impl EventReceiver {
    /// The bytes that go with the latest event.
    pub fn take_bytes(&mut self, count: usize) -> Vec<u8> {
        self.bytes.read_chunk(count).into_iter().flatten().collect()
    }
}

pub(crate) struct EventSender(Producer<(u64, Event)>, Producer<u8>);

pub(crate) fn event_channel() -> (EventSender, EventReceiver) {
    let (events, bytes) = (RingBuffer::new(EVENTS), RingBuffer::new(CALLBACK_BYTES));
    (EventSender(events.0, bytes.0), EventReceiver { events: events.1, bytes: bytes.1 })
}

pub(crate) struct Observer {
    recorder: Arc<Recorder>,
    events: Producer<(u64, Event)>,
    bytes: Producer<u8>,
    frames: u64,
    /// Whether the caller may lock and wait.
    stepped: bool,
    /// Whether there are events since the last block.
    has_events: bool,
    /// Whether this has ended the recording, and has yet to say so.
    overran: bool,
    /// A checkpoint that came after the end, which the audio thread must not free.
    unused_checkpoint: Option<Box<Checkpoint>>,
    /// Where a history asks for a checkpoint.
    rooms: Option<Consumer<Box<CheckpointRoom>>>,
    /// A history has no use for what comes before its first checkpoint.
    has_begun: bool,
}

impl RenderObserver for Observer {
    fn began(&mut self, scene: Arc<Scene>, checkpoint: Box<Checkpoint>) {
        match self.recorder.is_over() {
            true => self.unused_checkpoint = Some(checkpoint),
            false => self.push(Event::Began(scene, checkpoint)),
        }
    }

    fn set_may_wait(&mut self, may_wait: bool) {
        self.stepped = may_wait;
        self.recorder.stepped.store(may_wait, Relaxed);
    }

    fn silence(&mut self, frames: u64, format: Format) {
        if self.has_begun && self.has_room(0) {
            self.push(Event::Silence(frames, format));
        }
    }

    fn adopted(&mut self, old: Option<&Scene>, scene: &Arc<Scene>) {
        if self.has_begun && self.has_room(0) {
            let changed = scene.banks.iter().filter(|bank| {
                let before = old.and_then(|old| old.bank(bank.snapshot.serial));
                !before.is_some_and(|before| Arc::ptr_eq(before, bank))
            });
            let weight = 1 + changed.count();
            self.recorder.retained.fetch_add(weight, Relaxed);
            self.push(Event::Adopted { scene: scene.clone(), weight });
        }
    }

    fn callback_data(&mut self, stream: &CallbackStream, bytes: &[u8], last: bool) {
        let stream = std::ptr::from_ref(stream).addr();
        self.push_with_bytes(Event::CallbackData { stream, bytes: bytes.len(), last }, bytes);
    }

    fn sound_changed(&mut self, sound: &Writable, frame: usize, bytes: &[u8]) {
        let sound = std::ptr::from_ref(sound).addr();
        self.push_with_bytes(Event::SoundChanged { sound, frame, bytes: bytes.len() }, bytes);
    }

    /// A history has no need of it, as that keeps the samples that were played.
    fn effect_output(&mut self, bus: BusId, index: usize, planes: &[&mut [f32]]) {
        let (channels, bytes) = (planes.len(), planes.len() * size_of_val(planes[0]));
        if self.rooms.is_none() && self.has_room(bytes) {
            planes.iter().for_each(|plane| self.push_bytes(bytemuck::cast_slice(plane)));
            self.push(Event::EffectOutput { place: (bus.0, index as u32), channels, bytes });
        }
    }

    fn before_block(&mut self, mixer: &Mixer) -> bool {
        while let Some(scene) = mixer.shared_scene()
            && self.rooms.as_ref().is_some_and(|rooms| !rooms.is_empty())
            && self.has_room(0)
            && let Some(mut room) = self.rooms.as_mut().and_then(|rooms| rooms.pop().ok())
        {
            let is_whole = mixer.note_progress(&mut room).is_some();
            self.push(Event::Checkpoint { scene: scene.clone(), room, is_whole });
            self.has_begun |= is_whole;
            if is_whole || !self.stepped {
                return is_whole;
            }
            // That answers with more room.
            self.recorder.catch_up();
        }
        false
    }

    /// Breaks, once, if the writer has fallen too far behind.
    fn rendered(&mut self, samples: &[f32], format: Format) -> ControlFlow<()> {
        if self.rooms.is_some() {
            let bytes: &[u8] = bytemuck::cast_slice(samples);
            self.push_with_bytes(Event::Played { bytes: bytes.len(), format }, bytes);
        }
        if self.has_begun && !self.recorder.is_over() {
            self.frames += (samples.len() / format.channels()) as u64;
            self.recorder.rendered.store(self.frames, Release);
            // The scene is in this thread's cache now, and would be in none later.
            if std::mem::take(&mut self.has_events) && self.stepped {
                self.recorder.catch_up();
            }
        }
        if std::mem::take(&mut self.overran) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

impl Observer {
    pub fn new(
        recorder: Arc<Recorder>,
        EventSender(events, bytes): EventSender,
        rooms: Option<Consumer<Box<CheckpointRoom>>>,
    ) -> Self {
        let has_begun = rooms.is_none();
        let (frames, stepped, has_events, overran, unused_checkpoint) = Default::default();
        Self {
            recorder,
            events,
            bytes,
            frames,
            stepped,
            has_events,
            overran,
            unused_checkpoint,
            rooms,
            has_begun,
        }
    }

    /// Whether an event with `bytes` can be pushed. If not, the recording is over.
    fn has_room(&mut self, bytes: usize) -> bool {
        if self.recorder.is_over() {
            return false;
        }
        let full = self.events.is_full()
            || (bytes > 0 && self.bytes.slots() < bytes)
            || self.recorder.retained.load(Relaxed) > MOST_RETAINED;
        if full && self.stepped {
            self.recorder.catch_up();
        } else if full || (!self.stepped && self.recorder.has_stalled(self.frames)) {
            self.recorder.overrun();
            self.overran = true;
        }
        !self.recorder.is_over()
    }

    fn push_with_bytes(&mut self, event: Event, bytes: &[u8]) {
        if self.has_begun && self.has_room(bytes.len()) {
            self.push_bytes(bytes);
            self.push(event);
        }
    }

    /// There must be room.
    fn push_bytes(&mut self, bytes: &[u8]) {
        if let Ok(chunk) = self.bytes.write_chunk_uninit(bytes.len()) {
            chunk.fill_from_iter(bytes.iter().copied());
        }
    }

    fn push(&mut self, event: Event) {
        self.has_events = true;
        // There is room, and the scene builder holds every scene that the renderer does.
        let _ = self.events.push((self.frames, event));
    }
}

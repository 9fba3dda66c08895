//! Watching all that decides the renderer's sound, as a recording does.

use std::{ops::ControlFlow, sync::Arc};

use super::{Checkpoint, Mixer, scene::Scene};
use crate::{
    Format,
    atomic::AtomicCell,
    handoff::RenderCell,
    model::buffer::{CallbackRing, CallbackStream, Writable},
};

/// Told on the audio thread, in order, of everything that the samples follow from.
///
/// It must not lock, wait, allocate or free, unless it was told that it may wait.
pub trait RenderObserver: Send {
    /// The renderer has started afresh from `checkpoint`. This is the first call.
    fn began(&mut self, scene: Arc<Scene>, checkpoint: Box<Checkpoint>);

    /// Whether the calls that follow come from a stepped backend, which has no deadline.
    fn set_may_wait(&mut self, may_wait: bool);

    /// The backend was given `frames` of silence, for which the clock stood still.
    fn silence(&mut self, frames: u64, format: Format);

    /// `scene` has replaced `old`.
    fn adopted(&mut self, old: Option<&Scene>, scene: &Arc<Scene>);

    /// A buffer's callback gave `bytes`. With `last`, its sound ends after them.
    fn callback_data(&mut self, stream: &CallbackStream, bytes: &[u8], last: bool);

    /// From `frame` on, `sound` is now heard as these decoded `bytes`.
    fn sound_changed(&mut self, sound: &Writable, frame: usize, bytes: &[u8]);

    /// A block of `frames` is done. Breaking wakes the control thread, to poll the recording.
    fn rendered(&mut self, frames: usize) -> ControlFlow<()>;
}

/// Gives an observer a pointer of one word, which can be swapped atomically.
struct Boxed(Box<dyn RenderObserver>);

/// The renderer's observer, if it has one.
#[derive(Default)]
pub(super) struct ObserverSlot(Option<Box<Boxed>>);

impl ObserverSlot {
    pub fn get(&mut self) -> Option<&mut dyn RenderObserver> {
        Some(&mut *self.0.as_mut()?.0)
    }

    pub fn report_change(&mut self, sound: &Writable, frame: usize, bytes: &[u8]) {
        if let Some(observer) = self.get() {
            observer.sound_changed(sound, frame, bytes);
        }
    }

    /// Reads `stream` up to `frame`, and tells the observer what it gave.
    pub fn fill(&mut self, stream: &CallbackStream, ring: &mut CallbackRing, frame: i64) {
        stream.fill(ring, frame, |bytes, last| {
            if let Some(observer) = self.get() {
                observer.callback_data(stream, bytes, last);
            }
        });
    }
}

/// An observer on its way to the audio thread, with the memory for its first checkpoint.
///
/// The control side keeps a reference until the audio thread has dropped its own.
pub(crate) struct ObserverStart {
    observer: AtomicCell<Option<Box<Boxed>>>,
    restart: RenderCell<Option<Restart>>,
    /// The observer before this one, on its way back to be freed.
    replaced: RenderCell<ObserverSlot>,
}

struct Restart {
    scenes: [Arc<Scene>; 2],
    checkpoint: Box<Checkpoint>,
}

impl ObserverStart {
    /// `scenes` are the same snapshots, first with the old memory and then with new.
    pub fn new(observer: Box<dyn RenderObserver>, scenes: [Arc<Scene>; 2]) -> Self {
        let checkpoint = Box::new(Checkpoint::with_room_for(&scenes[0]));
        Self {
            observer: AtomicCell::new(Some(Box::new(Boxed(observer)))),
            restart: RenderCell::new(Some(Restart { scenes, checkpoint })),
            replaced: RenderCell::new(ObserverSlot::default()),
        }
    }

    /// Puts `observer` in the place of the one that waits, or gives it back if that has started.
    pub fn replace(&self, observer: Box<dyn RenderObserver>) -> Option<Box<dyn RenderObserver>> {
        match self.observer.swap(Some(Box::new(Boxed(observer)))) {
            Some(_never_started) => None,
            None => self.observer.take().map(|boxed| boxed.0),
        }
    }
}

impl Mixer {
    /// Starts afresh from a checkpoint, watched by the observer of `start`.
    pub(crate) fn start_observer(&mut self, start: &ObserverStart) -> Option<()> {
        let (mut restart, mut replaced) = (start.restart.borrow()?, start.replaced.borrow()?);
        let Restart { scenes: [before, renewed], mut checkpoint } = restart.take()?;
        std::mem::swap(&mut *replaced, &mut self.scratch.observer);
        self.set_scene(before);
        self.checkpoint(&renewed, &mut checkpoint);
        self.resume(renewed.clone(), &checkpoint);
        self.seam_buffer.pass.observed_from = self.seam_buffer.pass.number + 1;
        self.scratch.observer.0 = start.observer.take();
        self.observer()?.began(renewed, checkpoint);
        Some(())
    }
}

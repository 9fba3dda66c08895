//! Watching all that decides the renderer's sound, as a recording does.

use std::{ops::ControlFlow, sync::Arc};

use super::{Checkpoint, Mixer, scene::Scene};
use crate::{
    BusId, Format,
    atomic::AtomicCell,
    handoff::RenderCell,
    model::buffer::{CallbackRing, CallbackStream, Writable},
};

/// Told on the audio thread, in order, of everything that the samples follow from.
///
/// It must not lock, wait, allocate or free, unless it was told that it may wait.
pub trait RenderObserver: Send {
    /// The renderer has started afresh from `checkpoint`. This is a recording's first call, and a
    /// history never gets it.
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

    /// The custom effect at `index` in the chain of `bus` gave this result, its dry sound included.
    /// Any frames that this is not told of were silent.
    fn effect_output(&mut self, bus: BusId, index: usize, planes: &[&mut [f32]]);

    /// Gives a history the chance to [take a checkpoint](Mixer::note_progress), and tells whether
    /// it did.
    fn before_block(&mut self, _mixer: &Mixer) -> bool {
        false
    }

    /// A block is done, and gave `samples`. Breaking wakes the control thread, to poll the recording.
    fn rendered(&mut self, samples: &[f32], format: Format) -> ControlFlow<()>;
}

/// Gives an observer a pointer of one word, which can be swapped atomically.
struct Boxed(Box<dyn RenderObserver>);

/// The renderer's observers. As an observer itself, it passes each call on to both.
#[derive(Default)]
pub(super) struct ObserverSlot {
    recording: Option<Box<Boxed>>,
    history: Option<Box<Boxed>>,
}

impl RenderObserver for ObserverSlot {
    fn began(&mut self, scene: Arc<Scene>, checkpoint: Box<Checkpoint>) {
        if let Some(recording) = &mut self.recording {
            recording.0.began(scene, checkpoint);
        }
    }

    fn set_may_wait(&mut self, may_wait: bool) {
        self.each().for_each(|it| it.set_may_wait(may_wait));
    }

    fn silence(&mut self, frames: u64, format: Format) {
        self.each().for_each(|it| it.silence(frames, format));
    }

    fn adopted(&mut self, old: Option<&Scene>, scene: &Arc<Scene>) {
        self.each().for_each(|it| it.adopted(old, scene));
    }

    fn callback_data(&mut self, stream: &CallbackStream, bytes: &[u8], last: bool) {
        self.each().for_each(|it| it.callback_data(stream, bytes, last));
    }

    fn sound_changed(&mut self, sound: &Writable, frame: usize, bytes: &[u8]) {
        self.each().for_each(|it| it.sound_changed(sound, frame, bytes));
    }

    fn effect_output(&mut self, bus: BusId, index: usize, planes: &[&mut [f32]]) {
        self.each().for_each(|it| it.effect_output(bus, index, planes));
    }

    fn rendered(&mut self, samples: &[f32], format: Format) -> ControlFlow<()> {
        let breaks = self.each().map(|it| it.rendered(samples, format)).filter(|it| it.is_break());
        if breaks.count() > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl ObserverSlot {
    pub fn get(&mut self) -> Option<&mut dyn RenderObserver> {
        if self.recording.is_some() || self.history.is_some() { Some(self) } else { None }
    }

    fn each(&mut self) -> impl Iterator<Item = &mut Box<dyn RenderObserver>> {
        self.recording.iter_mut().chain(&mut self.history).map(|boxed| &mut boxed.0)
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
    replaced: RenderCell<Option<Box<Boxed>>>,
}

struct Restart {
    scenes: [Arc<Scene>; 2],
    checkpoint: Box<Checkpoint>,
}

impl ObserverStart {
    /// `scenes` are the same snapshots, first with the old memory and then with new.
    pub fn new(observer: Box<dyn RenderObserver>, scenes: [Arc<Scene>; 2]) -> Self {
        let checkpoint = Box::new(Checkpoint::with_room_for(&scenes[0]));
        let restart = RenderCell::new(Some(Restart { scenes, checkpoint }));
        Self { restart, ..Self::of_history(observer) }
    }

    /// A history joins in without a restart, so that the sound stays as it is.
    pub fn of_history(observer: Box<dyn RenderObserver>) -> Self {
        Self {
            observer: AtomicCell::new(Some(Box::new(Boxed(observer)))),
            restart: RenderCell::new(None),
            replaced: RenderCell::new(None),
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
        *replaced = self.scratch.observer.recording.take();
        self.set_scene(before);
        self.checkpoint(&renewed, &mut checkpoint);
        self.resume(renewed.clone(), &checkpoint);
        self.report_changes_again();
        self.scratch.observer.recording = start.observer.take();
        self.scratch.observer.began(renewed, checkpoint);
        Some(())
    }

    /// Goes on as it was, watched by the observer of `start` as well.
    pub(crate) fn start_history(&mut self, start: &ObserverStart) -> Option<()> {
        let (mut replaced, history) =
            (start.replaced.borrow()?, &mut self.scratch.observer.history);
        *replaced = std::mem::replace(history, start.observer.take());
        Some(())
    }

    /// Lets the history, if there is one, take a checkpoint.
    #[inline]
    pub(crate) fn offer_checkpoint(&mut self) {
        if let Some(mut history) = self.scratch.observer.history.take() {
            if history.0.before_block(self) {
                self.report_changes_again();
            }
            self.scratch.observer.history = Some(history);
        }
    }

    /// What begins at a checkpoint knows each writable sound only as it was at first.
    fn report_changes_again(&mut self) {
        self.seam_buffer.pass.observed_from = self.seam_buffer.pass.number + 1;
    }
}

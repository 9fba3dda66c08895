//! Starting and ending a device's recording and its history, which `aloud-record` makes.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    sync::{Arc, Weak, atomic::Ordering::Relaxed},
};

use parking_lot::Mutex;

use super::Engine;
use crate::{
    ContextId, Error, Format, Result, SourceId,
    backend::{OutputSession, RenderShared},
    control::actor::mixer::Renew,
    model::source::Action,
    render::{ObserverStart, RenderObserver},
};

/// A recording or a history, as its device sees it.
pub trait Recording: Send + Sync {
    /// The file that it is written to.
    fn path(&self) -> &Path;

    /// Whether it was finished, or has failed.
    fn is_over(&self) -> bool;

    /// Notes that a call was refused.
    fn note_error(&self, code: &str, message: &str);

    /// Notes a marker.
    fn mark(&self, text: &str);

    /// Ends it, waits until it is written, and tells whether all of it was.
    fn finish(&self) -> Result<()>;

    /// Reports a failure that the audio thread has found. With no threads, it also writes.
    fn poll(&self);
}

/// A device, as its recording sees it.
pub struct RecordingHost {
    shared: Weak<RenderShared>,
    /// The output's format when the recording was asked for.
    pub format: Format,
    /// The file of the recording, or of the history, that is under way already.
    pub recording_to: Option<PathBuf>,
}

impl RecordingHost {
    /// See [`Engine::report_fault`].
    pub fn report_fault(&self, fault: Error) {
        self.shared.upgrade().inspect(|shared| shared.event_bus.report_fault(fault));
    }

    /// Returns once a block that is being rendered is over.
    pub fn wait_for_block(&self) {
        self.shared.upgrade().inspect(|shared| _ = shared.block_fence.wait_for_block());
    }
}

#[derive(Default)]
pub(super) struct RecordingState {
    /// The starts that the audio thread may still hold, oldest first. It is locked before any
    /// actor, for the whole of a start.
    starts: Mutex<Vec<Arc<ObserverStart>>>,
    /// Never held while another lock is taken.
    current: Mutex<Option<Arc<dyn Recording>>>,
    /// The same two for the history.
    history_starts: Mutex<Vec<Arc<ObserverStart>>>,
    history: Mutex<Option<Arc<dyn Recording>>>,
}

impl RecordingState {
    fn both(&self) -> impl Iterator<Item = Arc<dyn Recording>> {
        [&self.current, &self.history].into_iter().filter_map(|it| it.lock().clone())
    }

    fn running(&self) -> impl Iterator<Item = Arc<dyn Recording>> {
        self.both().filter(|it| !it.is_over())
    }
}

impl Engine {
    /// Records from the next block on, through the two halves that `open` makes.
    pub fn start_recording(
        &self,
        open: impl FnOnce(RecordingHost) -> Result<(Arc<dyn Recording>, Box<dyn RenderObserver>)>,
    ) -> Result<()> {
        let (mut starts, session) = (self.recording.starts.lock(), self.session());
        let (recording, observer) = open(self.recording_host(&self.recording.current))?;
        session.inspect(|session| session.silence.store(0, Relaxed));
        *self.recording.current.lock() = Some(recording);
        // If no block has come since the last start, that serves for this recording too.
        let observer = match starts.last() {
            Some(waiting) => waiting.replace(observer),
            None => Some(observer),
        };
        let Some(observer) = observer else { return Ok(()) };
        starts.retain(is_lent);
        let mut mixer = self.mixer.lock();
        let garbage = self.flush_with(&mut mixer);
        let start = Arc::new(ObserverStart::new(observer, mixer.ask(Renew)?));
        starts.push(start.clone());
        self.shared.observer_start.put(start);
        drop((mixer, garbage));
        Ok(())
    }

    /// The same for a history, which leaves the sound as it is and may run beside a recording.
    pub fn start_history(
        &self,
        open: impl FnOnce(RecordingHost) -> Result<(Arc<dyn Recording>, Box<dyn RenderObserver>)>,
    ) -> Result<()> {
        let mut starts = self.recording.history_starts.lock();
        let (history, observer) = open(self.recording_host(&self.recording.history))?;
        *self.recording.history.lock() = Some(history);
        let start = Arc::new(ObserverStart::of_history(observer));
        self.shared.history_start.put(start.clone());
        starts.retain(is_lent);
        starts.push(start);
        Ok(())
    }

    fn recording_host(&self, place: &Mutex<Option<Arc<dyn Recording>>>) -> RecordingHost {
        let running = place.lock().clone().filter(|it| !it.is_over());
        RecordingHost {
            shared: Arc::downgrade(&self.shared),
            format: self.session().map_or_else(Format::default, |session| session.format),
            recording_to: running.map(|it| it.path().to_owned()),
        }
    }

    /// Completes the recording, if there is one, and tells whether all of it was written.
    pub fn stop_recording(&self) -> Result<()> {
        let recording = self.recording.current.lock().take();
        recording.map_or(Ok(()), |recording| recording.finish())
    }

    /// Whether a recording or a history is under way.
    pub fn is_recording(&self) -> bool {
        self.recording.running().next().is_some()
    }

    /// Notes in the recording and the history, if there are any, that a call was refused.
    pub fn note_error(&self, code: &str, message: impl Display) {
        self.recording.running().for_each(|it| it.note_error(code, &message.to_string()));
    }

    /// Puts a marker in them.
    pub fn mark(&self, text: &str) {
        self.recording.running().for_each(|it| it.mark(text));
    }

    /// Sets what recordings call a source. An empty name is none.
    pub fn name_source(&self, context: ContextId, id: SourceId, name: &str) -> Result<()> {
        self.act(context, id, Action::Rename(name.into())).map(drop)
    }

    /// Completes the recording after the backend of `session` has stopped.
    pub(super) fn close_recording(&self, session: Option<&OutputSession>) {
        if let (Some(session), Some(mut mixer)) = (session, self.shared.mixer.borrow()) {
            session.update_observer(&mut mixer);
        }
        // A failure has been reported as a fault.
        let _ = self.stop_recording();
        let history = self.recording.history.lock().take();
        history.inspect(|history| _ = history.finish());
        self.shared.observer_start.take();
        self.shared.history_start.take();
        self.free_observer_starts();
    }

    /// A writer that is stuck cannot say so itself.
    pub(super) fn poll_recording(&self) {
        self.recording.both().for_each(|it| it.poll());
        self.free_observer_starts();
    }

    fn free_observer_starts(&self) {
        for starts in [&self.recording.starts, &self.recording.history_starts] {
            if let Some(mut starts) = starts.try_lock() {
                starts.retain(is_lent);
            }
        }
    }
}

fn is_lent(start: &Arc<ObserverStart>) -> bool {
    Arc::strong_count(start) > 1
}

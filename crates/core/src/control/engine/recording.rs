//! Starting and ending a device's recording, which `aloud-record` makes.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    sync::{Arc, Weak, atomic::Ordering::Relaxed},
};

use parking_lot::Mutex;

use super::Engine;
use crate::{
    Error, Format, Result,
    backend::{OutputSession, RenderShared},
    control::actor::mixer::Renew,
    render::{ObserverStart, RenderObserver},
};

/// A recording, as its device sees it.
pub trait Recording: Send + Sync {
    /// The file that it is written to.
    fn path(&self) -> &Path;

    /// Whether it was finished, or has failed.
    fn is_over(&self) -> bool;

    /// Notes that a call was refused.
    fn note_error(&self, code: &str, message: &str);

    /// Ends it, waits until it is written, and tells whether all of it was.
    fn finish(&self) -> Result<()>;

    /// Reports a failure that the audio thread has found.
    fn poll(&self);
}

/// A device, as its recording sees it.
pub struct RecordingHost {
    shared: Weak<RenderShared>,
    /// The output's format when the recording was asked for.
    pub format: Format,
    /// The file of a recording that is under way already.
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
}

impl Engine {
    /// Records from the next block on, through the two halves that `open` makes.
    pub fn start_recording(
        &self,
        open: impl FnOnce(RecordingHost) -> Result<(Arc<dyn Recording>, Box<dyn RenderObserver>)>,
    ) -> Result<()> {
        let (mut starts, session) = (self.recording.starts.lock(), self.session());
        let (recording, observer) = open(RecordingHost {
            shared: Arc::downgrade(&self.shared),
            format: session.as_ref().map_or_else(Format::default, |session| session.format),
            recording_to: self.running_recording().map(|it| it.path().to_owned()),
        })?;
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

    /// Completes the recording, if there is one, and tells whether all of it was written.
    pub fn stop_recording(&self) -> Result<()> {
        let recording = self.recording.current.lock().take();
        recording.map_or(Ok(()), |recording| recording.finish())
    }

    /// Whether a recording is under way.
    pub fn is_recording(&self) -> bool {
        self.running_recording().is_some()
    }

    /// Notes in the recording, if there is one, that a call was refused.
    pub fn note_error(&self, code: &str, message: impl Display) {
        self.running_recording().inspect(|it| it.note_error(code, &message.to_string()));
    }

    /// Completes the recording after the backend of `session` has stopped.
    pub(super) fn close_recording(&self, session: Option<&OutputSession>) {
        if let (Some(session), Some(mut mixer)) = (session, self.shared.mixer.borrow()) {
            session.update_observer(&mut mixer);
        }
        // A failure has been reported as a fault.
        let _ = self.stop_recording();
        self.shared.observer_start.take();
        self.free_observer_starts();
    }

    /// A writer that is stuck cannot say so itself.
    pub(super) fn poll_recording(&self) {
        let recording = self.recording.current.lock().clone();
        recording.inspect(|recording| recording.poll());
        self.free_observer_starts();
    }

    fn running_recording(&self) -> Option<Arc<dyn Recording>> {
        self.recording.current.lock().clone().filter(|it| !it.is_over())
    }

    fn free_observer_starts(&self) {
        if let Some(mut starts) = self.recording.starts.try_lock() {
            starts.retain(is_lent);
        }
    }
}

fn is_lent(start: &Arc<ObserverStart>) -> bool {
    Arc::strong_count(start) > 1
}

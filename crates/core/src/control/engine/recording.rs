//! Starting and ending a device's recording.

use std::{
    fmt::Display,
    path::Path,
    sync::{Arc, atomic::Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use super::Engine;
use crate::{
    Result,
    backend::OutputSession,
    control::actor::mixer::Renew,
    handoff::Borrowed,
    record::{Cause, Notice, Recorder},
    render::Mixer,
};

/// A caller from within a block must not wait for its end for ever.
const PATIENCE: Duration = Duration::from_secs(2);

impl Engine {
    /// Records to `path` from the next frame on. `notify` is dropped when the recording ends.
    pub fn record(&self, path: &Path, notify: impl Fn(Notice) + Send + 'static) -> Result<()> {
        let mut actors = self.actors.lock();
        if let Some(recorder) = self.recorder().filter(|it| !it.is_over()) {
            return Err(Cause::Twice(recorder.path().to_owned()).at(path));
        }
        drop(self.borrow_mix().ok_or_else(|| Cause::MidBlock.at(path))?);
        let (recorder, mut tap) = Recorder::start(path, &self.shared, Box::new(notify))?;
        self.flush_with(&mut actors);
        let (scene, line) = (actors.mixer.ask(Renew)?, self.line());
        // The audio thread gives silence if it finds the mixer taken, so all else is ready first.
        let mut mix = loop {
            if let Some(mix) = self.borrow_mix() {
                break mix;
            }
        };
        let _retired = mix.tap().take();
        if let Some(latest) = self.shared.scenes.take() {
            mix.set_scene(latest);
        }
        let checkpoint = mix.checkpoint(&scene);
        mix.resume(scene.clone(), &checkpoint);
        line.inspect(|line| line.silence.store(0, Relaxed));
        tap.began(scene, checkpoint);
        *mix.tap() = Some(tap);
        drop(mix);
        *self.recorder.lock() = Some(recorder);
        Ok(())
    }

    /// Completes the recording, if there is one, and tells whether all of it was written.
    pub fn stop_recording(&self) -> Result<()> {
        let recorder = self.recorder.lock().take();
        recorder.map_or(Ok(()), |recorder| recorder.finish())
    }

    /// Whether a recording is under way.
    pub fn is_recording(&self) -> bool {
        self.recorder().is_some_and(|recorder| !recorder.is_over())
    }

    /// Notes in the recording, if there is one, that a call was refused.
    pub fn note_error(&self, code: &str, message: impl Display) {
        if let Some(recorder) = self.recorder().filter(|it| !it.is_over()) {
            recorder.note_error(code, message.to_string());
        }
    }

    /// Completes the recording after the backend of `line` has stopped.
    pub(super) fn close_recording(&self, line: Option<&OutputSession>) {
        if let (Some(line), Some(mut mix)) = (line, self.shared.mixer.borrow())
            && let Some(tap) = mix.tap()
        {
            tap.attend(line);
        }
        // A failure has been reported as a fault.
        let _ = self.stop_recording();
    }

    /// A writer that is stuck cannot say so itself.
    pub(super) fn watch_recording(&self) {
        self.recorder().inspect(|recorder| recorder.report_overrun());
    }

    pub(super) fn line(&self) -> Option<Arc<OutputSession>> {
        self.front.lock().route.as_ref().map(|route| route.line.clone())
    }

    fn recorder(&self) -> Option<Arc<Recorder>> {
        self.recorder.lock().clone()
    }

    fn borrow_mix(&self) -> Option<Borrowed<'_, Mixer>> {
        let began = Instant::now();
        loop {
            match self.shared.mixer.borrow() {
                None if began.elapsed() < PATIENCE => thread::yield_now(),
                mix => return mix,
            }
        }
    }
}

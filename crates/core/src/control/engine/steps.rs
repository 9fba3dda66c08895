//! The work that a device does between calls, as steps that need no thread.

use std::{
    sync::atomic::{
        Ordering::{Relaxed, SeqCst},
        fence,
    },
    time::Duration,
};

use super::{Engine, streams::HeldBatch};
use crate::{
    Result, backend::ControlSteps, model::source::Action, platform::HAS_THREADS, worker::drop_kept,
};

/// How long updates gather before a flush, so that a game's frame becomes few scenes.
const GATHER: Duration = Duration::from_millis(1);
/// How soon to look again for old scenes to free.
const SWEEP: Duration = Duration::from_millis(100);

/// What is waiting for a time.
#[derive(Default)]
pub(super) struct Schedule {
    flush_at: Option<Duration>,
    pub held_batches: Vec<HeldBatch>,
}

fn earliest<const N: usize>(times: [Option<Duration>; N]) -> Option<Duration> {
    times.into_iter().flatten().min()
}

impl Engine {
    /// Does all that is due at `now`, for a device [without threads](Self::without_threads). It is
    /// next due at the time returned, and after any call or block.
    pub fn step(&self, now: Duration) -> Option<Duration> {
        self.driver.set_time(now);
        self.step_streams();
        let due = earliest([self.step_control(now), self.step_backend(now)]);
        self.shared.event_bus.deliver();
        due
    }

    /// The part of [`step`](Self::step) that never waits for a disk, a backend or a handler.
    fn step_control(&self, now: Duration) -> Option<Duration> {
        self.shared.control_is_due.store(false, Relaxed);
        fence(SeqCst);
        self.check_output(now);
        self.poll_recording();
        let (standby_due, batches_due) = (self.keep_time(now), self.end_held_batches(now));
        self.handle_notifications();

        let gathered = self.calls.lock().flush_is_due().then_some(now + GATHER);
        let mut flush_at = earliest([self.schedule.lock().flush_at, gathered]);
        if flush_at.is_some_and(|due| due <= now) {
            // A paused renderer may keep its scene until it resumes, which flushes again.
            let has_old_scenes = self.flush() && !self.shared.paused.load(Relaxed);
            flush_at = has_old_scenes.then_some(now + SWEEP);
        }
        self.schedule.lock().flush_at = flush_at;
        // In a game, the ends of sounds then join the next frame's scene and wake no thread.
        let is_due = flush_at.is_some() && self.calls.lock().waiters.is_empty();
        self.shared.control_is_due.store(is_due, Relaxed);
        earliest([flush_at, standby_due, batches_due])
    }

    /// Starts the thread that takes the control steps whenever the backend runs in real time.
    pub(super) fn start_control_thread(&self) -> Result<()> {
        let Some(engine) = self.me.upgrade().filter(|_| self.shared.control_thread.get().is_none())
        else {
            return Ok(());
        };
        let thread = self.driver.spawn("aloud-control", move || {
            while !engine.is_closed() {
                let is_real_time = engine.calls.lock().is_real_time();
                let due = is_real_time.then(|| engine.step_control(engine.driver.now()));
                engine.driver.sleep_until(due.flatten());
            }
        })?;
        if let Some(thread) = thread {
            self.shared.control_thread.get_or_init(|| thread).unpark();
        }
        Ok(())
    }

    /// Has the actors catch up with the sources that the renderer has notified them of.
    fn handle_notifications(&self) {
        if self.shared.notifications.take() {
            self.for_sources(
                |bank| bank.progress.take_notifications(),
                |context, id| drop(self.act(context, id, Action::CatchUp)),
            );
            self.announce_beats();
            if self.shared.bus_upkeep.take() {
                self.tend_buses();
            }
        }
    }
}

impl ControlSteps for Engine {
    fn before_block(&self) {
        self.step_streams();
        self.end_held_batches(Duration::MAX);
        let is_due = self.calls.lock().flush_is_due();
        if is_due && self.flush() && !HAS_THREADS {
            // No control thread will come back to free them.
            self.calls.lock().request_flush();
        }
    }

    fn after_block(&self) {
        if !HAS_THREADS {
            self.poll_recording();
        }
        self.handle_notifications();
        self.shared.event_bus.deliver();
        drop_kept();
    }

    fn after_loss(&self) {
        self.check_output(self.driver.now());
    }
}

//! Carrying out what the mixer actor decides when an output is lost.

use std::time::Duration;

use super::Engine;
use crate::{
    Connection, Pacing,
    backend::PacedRenderer,
    control::actor::mixer::{BackendTask, CheckOutput, GiveBack, Loss, NextBackendTask},
    error::contain,
    model::source::Action,
};

impl Engine {
    /// Acts on a loss that the backend has reported, as far as that is quick.
    pub(super) fn check_output(&self, now: Duration) {
        if self.session().is_none_or(|session| session.loss.get().is_none()) {
            return;
        }
        let (mut clock, mut mixer) = (self.standby.lock(), self.mixer.lock());
        let Some(Loss { cause, standby }) = self.or_fault(mixer.ask(CheckOutput { now })).flatten()
        else {
            return;
        };
        let (session, connection) = (standby.session.clone(), standby.connection);
        self.calls.lock().output = Some(standby);
        *clock = (session.pacing == Pacing::RealTime)
            .then(|| PacedRenderer::new(self.renderer(&session), now));
        drop((mixer, clock));
        self.after_switch();
        if connection == Connection::Lost {
            self.revisit_sources();
            self.flush_now_after(|_| ());
            self.wait_for_callbacks();
        }
        self.shared.event_bus.announce(connection, cause);
        self.start_recovery_thread();
    }

    /// An actor stops or holds any source of a lost device that it is called on, and lets a held one
    /// go on once there is an output again.
    pub(super) fn revisit_sources(&self) {
        self.for_sources(|_| u64::MAX, |context, id| drop(self.act(context, id, Action::CatchUp)));
    }

    /// Renders, unheard, what is due while there is no backend.
    pub(super) fn keep_time(&self, now: Duration) -> Option<Duration> {
        let mut standby = self.standby.lock();
        standby.take_if(|it| !it.monitor.is_current());
        standby.as_mut()?.step_unheard(now)
    }

    /// A backend can take seconds to stop or open, so those steps have a thread of their own.
    fn start_recovery_thread(&self) {
        let Some(engine) = self.me.upgrade() else { return };
        self.or_fault(self.driver.spawn("aloud-recovery", move || {
            while let Some(due) = engine.step_backend(engine.driver.now()) {
                engine.driver.sleep_until(Some(due));
            }
        }));
    }

    /// Does the mixer actor's next task for a lost backend. Returns when to ask for another.
    pub(super) fn step_backend(&self, now: Duration) -> Option<Duration> {
        let _backend_calls = self.backend_calls.lock();
        let task = self.or_fault(self.mixer.lock().ask(NextBackendTask { now }))??;
        Some(self.run_backend_task(task).unwrap_or(now))
    }

    /// Returns the time to wait for, if that is the task.
    pub(super) fn run_backend_task(&self, task: BackendTask) -> Option<Duration> {
        let give_back =
            |backend| self.mixer.lock().tell(GiveBack { backend, now: self.driver.now() });
        match task {
            BackendTask::WaitUntil(due) => return Some(due),
            BackendTask::Discard { mut backend, is_running } => {
                self.or_fault(contain("the backend", || is_running.then(|| backend.stop())));
                self.or_fault(contain("the backend", || drop(backend)));
            }
            BackendTask::Stop(mut backend) => {
                self.or_fault(contain("the backend", || backend.stop()));
                give_back(backend);
            }
            BackendTask::Reopen(backend) => match self.start_backend(backend) {
                Ok(started) => {
                    let name = started.name.clone();
                    self.or_fault(self.connect(started))?;
                    self.shared.event_bus.announce(Connection::Connected, name);
                }
                Err((backend, _)) => give_back(backend),
            },
        }
        None
    }
}

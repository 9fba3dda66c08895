//! The life cycle of a device's backend: running, lost, being reopened, replaced and stopped.
//!
//! This only decides. A backend's methods can take seconds, so it hands them out as
//! [tasks](BackendTask), which run outside the actor and report back.

use std::{sync::Arc, time::Duration};

use crate::{Backend, Connection, Recovery, backend::OutputSession};

/// The shortest and longest pause between attempts to reopen a backend.
const FIRST_RETRY: Duration = Duration::from_millis(10);
const LAST_RETRY: Duration = Duration::from_millis(250);
/// A session that lasted this long was a success, and the next loss starts with a short pause.
const HEALTHY: Duration = Duration::from_secs(2);

/// Where the sound goes now.
#[derive(Clone)]
pub(crate) struct OutputState {
    pub session: Arc<OutputSession>,
    pub connection: Connection,
    pub name: Arc<str>,
}

/// A backend that has been opened and started.
pub(crate) struct Started {
    pub backend: Box<dyn Backend>,
    pub session: Arc<OutputSession>,
    pub name: String,
    pub recovery: Recovery,
}

pub(crate) enum BackendTask {
    /// Stop it if it is running, and drop it.
    Discard { backend: Box<dyn Backend>, is_running: bool },
    /// Stop it, and [give it back](BackendControl::give_back).
    Stop(Box<dyn Backend>),
    /// Open and start it, and then [connect](BackendControl::connect) it or give it back.
    Reopen(Box<dyn Backend>),
    /// Ask again at this time.
    WaitUntil(Duration),
}

/// A loss that has just been noticed.
pub(crate) struct Loss {
    pub cause: String,
    /// The session that keeps time until there is a backend again.
    pub standby: OutputState,
}

enum Phase {
    Running {
        since: Duration,
        recovery: Recovery,
    },
    /// It has reported a loss, and has yet to be stopped.
    Lost {
        recovery: Recovery,
    },
    Stopped {
        reopen_at: Duration,
    },
}

#[derive(Default)]
pub(super) struct BackendControl {
    pub output: Option<OutputState>,
    /// Absent while a task has it.
    backend: Option<(Box<dyn Backend>, Phase)>,
    retry: Duration,
}

impl BackendControl {
    /// Gives the sound to a backend that has started. Returns what is to become of the old one.
    pub fn connect(&mut self, started: Started, now: Duration) -> Option<BackendTask> {
        let Started { backend, session, name, recovery } = started;
        let old = self.disconnect();
        self.output =
            Some(OutputState { session, connection: Connection::Connected, name: name.into() });
        self.backend = Some((backend, Phase::Running { since: now, recovery }));
        old
    }

    pub fn disconnect(&mut self) -> Option<BackendTask> {
        self.output = None;
        let (backend, phase) = self.backend.take()?;
        Some(BackendTask::Discard { backend, is_running: !matches!(phase, Phase::Stopped { .. }) })
    }

    /// Moves to a standby session if the running backend has reported a loss.
    pub fn check(&mut self, now: Duration) -> Option<Loss> {
        let (output, (_, phase)) = (self.output.as_mut()?, self.backend.as_mut()?);
        let (&mut Phase::Running { since, recovery }, Some(cause)) =
            (&mut *phase, output.session.loss.get())
        else {
            return None;
        };
        let cause = cause.to_string();
        if now.saturating_sub(since) > HEALTHY {
            self.retry = Duration::ZERO;
        }
        *phase = Phase::Lost { recovery };
        output.session = OutputSession::new(output.session.format, output.session.pacing);
        output.connection = match recovery {
            Recovery::Reopen => Connection::Reopening,
            Recovery::Disconnect => Connection::Lost,
        };
        Some(Loss { cause, standby: output.clone() })
    }

    /// The next thing to do with a lost backend, if there is one.
    pub fn next_task(&mut self, now: Duration) -> Option<BackendTask> {
        let task = match self.backend.as_ref()?.1 {
            Phase::Running { .. } => return None,
            Phase::Stopped { reopen_at } if now < reopen_at => {
                return Some(BackendTask::WaitUntil(reopen_at));
            }
            Phase::Stopped { .. } => BackendTask::Reopen,
            Phase::Lost { recovery: Recovery::Reopen } => BackendTask::Stop,
            Phase::Lost { recovery: Recovery::Disconnect } => {
                |backend| BackendTask::Discard { backend, is_running: true }
            }
        };
        self.backend.take().map(|(backend, _)| task(backend))
    }

    /// Takes back a stopped backend, to be tried again after a pause that doubles each time.
    pub fn give_back(&mut self, backend: Box<dyn Backend>, now: Duration) {
        self.retry = (2 * self.retry).clamp(FIRST_RETRY, LAST_RETRY);
        self.backend = Some((backend, Phase::Stopped { reopen_at: now + self.retry }));
    }
}

//! What follows the loss of an output: reopening it, or stopping the sources.

use std::{sync::atomic::Ordering::Acquire, thread, time::Duration};

use super::{Connection, Engine};
use crate::{
    Event, Pacing, Recovery,
    backend::{OutputSession, Pacer},
    control::actor::source::Action,
    error::contain,
    model::source::Command,
};

/// The shortest and longest pause between attempts to reopen a backend.
const FIRST_RETRY: Duration = Duration::from_millis(10);
const LAST_RETRY: Duration = Duration::from_millis(250);
/// A stream that lasted this long was a success, and the next loss starts with a short pause.
const HEALTHY: Duration = Duration::from_secs(2);

impl Engine {
    /// Hands a lost output to a thread of its own, as opening a backend can take long.
    pub(in crate::control::engine) fn watch_output(&self) {
        let mut front = self.front.lock();
        let Some(route) = front.route.as_mut().filter(|it| it.line.loss.get().is_some()) else {
            return;
        };
        if route.connection == Connection::Connected
            && !std::mem::replace(&mut route.attended, true)
        {
            let (line, name, lasted) =
                (route.line.clone(), route.name.clone(), route.since.elapsed());
            drop(front);
            let recovery = self.detach("aloud-recovery", move |it| it.recover(&line, name, lasted));
            recovery.map_or_else(|fault| self.report_fault(fault), drop);
        }
    }

    fn is_routed(&self, line: &OutputSession) -> bool {
        !self.is_closed() && self.shared.output.load(Acquire) == line.token
    }

    fn recover(&self, lost: &OutputSession, name: String, lasted: Duration) {
        let mut switch = self.switch.lock();
        let Some(mut backend) = self.is_routed(lost).then(|| self.keep(None)).flatten() else {
            return;
        };
        let cause = lost.loss.get().map(|cause| cause.to_string()).unwrap_or_default();
        let reopens =
            contain("the backend", || backend.recovery()).is_ok_and(|it| it == Recovery::Reopen);
        let (standby, renderer) = self.new_line(&mut switch, lost.format, Pacing::RealTime);
        switch.standby = Pacer::start(renderer, |_| {}).map_err(|it| self.report_fault(it)).ok();
        self.route(
            standby.clone(),
            name,
            if reopens { Connection::Reopening } else { Connection::Lost },
        );
        if !reopens {
            self.dismiss(Some(backend), true);
            self.stop_all_sources();
            return self.shared.event_bus.send(|| Event::Disconnected { cause });
        }
        contain("the backend", || backend.stop()).unwrap_or_else(|fault| self.report_fault(fault));
        self.shared.event_bus.send(|| Event::Interrupted { cause });
        if lasted > HEALTHY {
            switch.retry = Duration::ZERO;
        }
        loop {
            let pause = (2 * switch.retry).clamp(FIRST_RETRY, LAST_RETRY);
            switch.retry = pause;
            parking_lot::MutexGuard::unlocked(&mut switch, || thread::park_timeout(pause));
            if !self.is_routed(&standby) {
                return self.dismiss(Some(backend), false);
            }
            if self.connect(&mut switch, &mut *backend).is_ok() {
                self.keep(Some(backend));
                let name = self.output().map(|output| output.name).unwrap_or_default();
                return self.shared.event_bus.send(|| Event::Reconnected { name });
            }
        }
    }

    fn stop_all_sources(&self) {
        let (mut actors, mut front) = (self.actors.lock(), self.front.lock());
        let active = front.readings().filter(|(.., source)| source.playback.is_active());
        for id in active.map(|(_, id, _)| id).collect::<Vec<_>>() {
            let _ = self.act(&mut actors, &mut front, id, Action::Command(Command::Stop));
        }
        drop(front);
        self.flush_with(&mut actors);
        drop(actors);
        self.shared.block_fence.wait_for_block();
    }
}

//! The thread that runs the actors of a real-time device when no caller does.

use std::{
    thread,
    time::{Duration, Instant},
};

use super::Engine;

/// How long changes gather before they are sent, so that a game's frame becomes few scenes.
const GATHER: Duration = Duration::from_millis(1);
/// How soon to look again for old scenes to free. With none, the pump sleeps until it is woken.
const SWEEP: Duration = Duration::from_millis(100);

impl Engine {
    pub(super) fn pump(&self) {
        let mut sweep_at = None;
        while !self.is_closed() {
            let (real_time, has_mail) = {
                let front = self.front.lock();
                (front.is_real_time(), front.has_mail())
            };
            if real_time {
                self.watch_output();
                self.poll_recording();
                self.hear_news();
                if has_mail || sweep_at.is_some_and(|due| Instant::now() >= due) {
                    thread::sleep(GATHER);
                    sweep_at = self.flush().then(|| Instant::now() + SWEEP);
                    continue;
                }
            }
            match sweep_at.filter(|_| real_time) {
                Some(due) => thread::park_timeout(due.saturating_duration_since(Instant::now())),
                None => thread::park(),
            }
        }
    }
}

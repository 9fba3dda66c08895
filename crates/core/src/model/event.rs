//! Things that happen without being asked for, and the way from the actors to whoever listens.

use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use crossbeam::channel::{self, Receiver, Sender};
use parking_lot::Mutex;

use crate::{
    ClockId, ContextId, Error, Result, SourceId, SourceState,
    error::contain,
    platform::HAS_THREADS,
    worker::{Worker, join, spawn},
};

/// Events that a listener may leave unread. Further ones are not delivered to it.
const BACKLOG: usize = 1 << 18;

/// Whether a device's sound is going anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Connection {
    /// The backend is running.
    Connected,
    /// The output was lost and is being reopened. Time runs on silently.
    Reopening,
    /// The output was lost, and only a new backend brings it back. Sources stop at once.
    Lost,
}

/// Something that happened on a device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A source changed state, by a call or by reaching its end.
    #[non_exhaustive]
    SourceState {
        /// The source's context.
        context: ContextId,
        /// The source.
        source: SourceId,
        /// The tag that the program gave it, or 0.
        tag: u64,
        /// Its new state.
        state: SourceState,
    },
    /// A streaming source finished some of its buffers.
    #[non_exhaustive]
    BuffersProcessed {
        /// The source's context.
        context: ContextId,
        /// The source.
        source: SourceId,
        /// The tag that the program gave it, or 0.
        tag: u64,
        /// How many it finished.
        count: usize,
    },
    /// A whole beat of a clock was rendered.
    #[non_exhaustive]
    Beat {
        /// The clock.
        clock: ClockId,
        /// The beat, counted from 0.
        beat: u64,
        /// The bar that it is in, counted from 0.
        bar: u64,
        /// Its place in that bar, counted from 0.
        beat_in_bar: u32,
    },
    /// The output or input was lost and is being reopened. Time runs on silently meanwhile.
    #[non_exhaustive]
    Interrupted {
        /// What the backend reported.
        cause: String,
    },
    /// The output or input is back after an interruption.
    #[non_exhaustive]
    Reconnected {
        /// The name of what plays or records now.
        name: String,
    },
    /// The output was lost for good and all sources were stopped or held. A new backend revives it.
    /// From an input, it means that recording has stopped.
    #[non_exhaustive]
    Disconnected {
        /// What the backend reported.
        cause: String,
    },
    /// Something failed where there was no caller to tell, such as a panic in an event handler.
    Fault(Error),
}

/// Passes events on to those who listen.
#[derive(Default)]
pub struct EventBus {
    listeners: Mutex<Vec<(Weak<()>, Sender<Event>)>>,
    watched: AtomicBool,
    fault: Mutex<Option<Error>>,
    /// The handlers of a device that has no threads.
    polled: Mutex<Vec<Weak<Mutex<Handler>>>>,
}

/// A subscriber, with the events that it has yet to be called with.
struct Handler {
    receiver: Receiver<Event>,
    wanted: Weak<()>,
    call: Box<dyn FnMut(Event) + Send>,
}

impl Handler {
    /// Delivers events for as long as `next` gives one.
    fn deliver(&mut self, bus: &EventBus, next: fn(&Receiver<Event>) -> Option<Event>) {
        while let Some(event) = next(&self.receiver).filter(|_| self.wanted.strong_count() > 0) {
            let about_a_fault = matches!(event, Event::Fault(_));
            match contain("an event handler", || (self.call)(event)) {
                // Telling a handler of its own panic must not go round for ever.
                Err(fault) if !about_a_fault => bus.report_fault(fault),
                _ => {}
            }
        }
    }
}

impl EventBus {
    #[inline]
    pub(crate) fn is_watched(&self) -> bool {
        self.watched.load(Relaxed)
    }

    #[inline]
    pub(crate) fn send(&self, event: impl FnOnce() -> Event) {
        if self.is_watched() {
            let event = event();
            self.keep(|sender| sender.len() >= BACKLOG || sender.send(event.clone()).is_ok());
        }
    }

    fn keep(&self, mut wanted: impl FnMut(&Sender<Event>) -> bool) {
        let mut listeners = self.listeners.lock();
        listeners.retain(|(owner, sender)| owner.strong_count() > 0 && wanted(sender));
        self.watched.store(!listeners.is_empty(), Relaxed);
    }

    pub(crate) fn report_fault(&self, fault: Error) {
        *self.fault.lock() = Some(fault.clone());
        self.send(|| Event::Fault(fault));
    }

    pub(crate) fn take_fault(&self) -> Option<Error> {
        self.fault.lock().take()
    }

    /// Tells that a connection has changed, with the name of what is connected or else the cause.
    pub fn announce(&self, connection: Connection, text: String) {
        self.send(|| match connection {
            Connection::Connected => Event::Reconnected { name: text },
            Connection::Reopening => Event::Interrupted { cause: text },
            Connection::Lost => Event::Disconnected { cause: text },
        });
    }

    /// Starts to collect events.
    pub fn listen(&self) -> Events {
        let ((sender, receiver), owner) = (channel::unbounded(), Arc::new(()));
        let mut listeners = self.listeners.lock();
        listeners.push((Arc::downgrade(&owner), sender));
        self.watched.store(true, Relaxed);
        Events { receiver, _owner: owner }
    }

    /// Calls `handler` with each event, on a thread of its own.
    pub fn subscribe(
        self: &Arc<Self>,
        handler: impl FnMut(Event) + Send + 'static,
    ) -> Result<Subscription> {
        let ((mut handler, mut subscription), bus) = (self.add_handler(handler), self.clone());
        let deliver = move || handler.deliver(&bus, |events| events.recv().ok());
        subscription.thread = Some(spawn("aloud-events", deliver)?);
        Ok(subscription)
    }

    /// Has [`deliver`](Self::deliver) call `handler` with each event.
    pub(crate) fn subscribe_polled(
        self: &Arc<Self>,
        handler: impl FnMut(Event) + Send + 'static,
    ) -> Subscription {
        let (handler, mut subscription) = self.add_handler(handler);
        let handler = subscription._polled.insert(Arc::new(Mutex::new(handler)));
        let mut polled = self.polled.lock();
        polled.retain(|it| it.strong_count() > 0);
        polled.push(Arc::downgrade(handler));
        subscription
    }

    fn add_handler(
        self: &Arc<Self>,
        call: impl FnMut(Event) + Send + 'static,
    ) -> (Handler, Subscription) {
        let Events { receiver, _owner: owner } = self.listen();
        let handler = Handler { receiver, wanted: Arc::downgrade(&owner), call: Box::new(call) };
        (
            handler,
            Subscription {
                event_bus: self.clone(),
                owner: Some(owner),
                thread: None,
                _polled: None,
            },
        )
    }

    /// The step that calls the polled handlers. One that is running already is left out.
    pub(crate) fn deliver(&self) {
        if self.is_watched() {
            let handlers: Vec<_> = self.polled.lock().iter().filter_map(Weak::upgrade).collect();
            for mut handler in handlers.iter().filter_map(|it| it.try_lock()) {
                handler.deliver(self, |events| events.try_recv().ok());
            }
        }
    }

    /// Lets all listeners go.
    pub fn close(&self) {
        self.keep(|_| false);
    }
}

/// A device's events from the moment this was made, in order.
///
/// As an iterator it yields those that have arrived, and never waits. Keep it, and in each frame
/// write `for event in &mut events`.
#[derive(Debug)]
pub struct Events {
    receiver: Receiver<Event>,
    _owner: Arc<()>,
}

impl Events {
    /// Waits for the next event. Gives `None` after `timeout`, or once the device is closed.
    /// On the web, where nothing can happen meanwhile, it does not wait.
    pub fn wait(&self, timeout: Duration) -> Option<Event> {
        match HAS_THREADS {
            true => self.receiver.recv_timeout(timeout).ok(),
            false => self.receiver.try_recv().ok(),
        }
    }
}

impl Iterator for Events {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        self.receiver.try_recv().ok()
    }
}

/// Keeps an event handler running. Dropping it waits for a call in progress, and none follows.
#[must_use = "the handler is removed when this is dropped"]
pub struct Subscription {
    event_bus: Arc<EventBus>,
    owner: Option<Arc<()>>,
    thread: Option<Worker>,
    _polled: Option<Arc<Mutex<Handler>>>,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        self.owner = None;
        self.event_bus.keep(|_| true);
        join(self.thread.take());
    }
}

impl std::fmt::Debug for Subscription {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Subscription").finish_non_exhaustive()
    }
}

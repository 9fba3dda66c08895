//! One device, addressed by names: the layer that both the Rust API and the C library call.
//!
//! There are two locks, always taken in this order. `actors` lets the caller run the actors.
//! `front` is held briefly, and is all that setters and getters need.

mod brief_lock;
mod buffers;
mod contexts;
mod front;
mod output;
mod pump;
mod recording;
mod sources;

use std::{
    sync::{
        Arc, OnceLock, Weak,
        atomic::{AtomicBool, Ordering::*},
    },
    thread::{self, JoinHandle},
};

use aloud_dsp::Isa;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use self::{brief_lock::BriefLock, buffers::Buffers, front::Front, output::Switch};
pub use self::{
    contexts::{ContextView, Deferral},
    front::Capacity,
    output::{Connection, Output, Stats},
    recording::{Recording, RecordingHost},
};
use crate::{
    ContextId, Error, Event, Events, Result, Subscription,
    backend::RenderShared,
    control::actor::{
        InlineActor,
        context::{self, ContextActor},
        mixer::{Commit, MixerActor},
        source::{self, Action, Bank},
    },
    id::set_bits,
};

/// A device. It makes no sound until it has a backend, and must be [closed](Self::close).
pub struct Engine {
    front: BriefLock<Front>,
    actors: Mutex<Actors>,
    shared: Arc<RenderShared>,
    /// BufferedFrames while backends are started and stopped, before any other lock.
    switch: Mutex<Switch>,
    threads: Mutex<Vec<JoinHandle<()>>>,
    step_hook: OnceLock<StepHook>,
    recording: recording::RecordingState,
    closed: AtomicBool,
    me: Weak<Engine>,
}

type StepHook = Box<dyn Fn(&Engine) + Send + Sync>;

struct Actors {
    buffers: Buffers,
    mixer: InlineActor<MixerActor>,
    contexts: FxHashMap<ContextId, InlineActor<ContextActor>>,
    /// By their number in the front.
    banks: FxHashMap<usize, InlineActor<Bank>>,
}

impl Engine {
    /// A device whose kernels use `isa`.
    pub fn new(isa: Isa) -> Arc<Self> {
        let shared = Arc::new(RenderShared::new(isa));
        let actors = Actors {
            buffers: Buffers::new(&shared.event_bus),
            mixer: InlineActor::new(MixerActor::new(shared.clone()), &shared.event_bus),
            contexts: FxHashMap::default(),
            banks: FxHashMap::default(),
        };
        Arc::new_cyclic(|me| Self {
            front: BriefLock::new(Front::new(shared.clone())),
            actors: Mutex::new(actors),
            shared,
            switch: Mutex::default(),
            threads: Mutex::default(),
            step_hook: OnceLock::new(),
            recording: Default::default(),
            closed: AtomicBool::new(false),
            me: me.clone(),
        })
    }

    /// Stops the backend and all threads, and destroys all contexts.
    pub fn close(&self) {
        if self.closed.swap(true, SeqCst) {
            return;
        }
        let line = self.line();
        self.disconnect();
        self.close_recording(line.as_deref());
        let threads = std::mem::take(&mut *self.threads.lock());
        threads.into_iter().for_each(|thread| join(Some(thread)));
        let contexts: Vec<_> = self.actors.lock().contexts.keys().copied().collect();
        contexts.into_iter().for_each(|context| self.destroy_context(context));
        self.shared.event_bus.close();
    }

    /// Whether [`close`](Self::close) was called.
    pub fn is_closed(&self) -> bool {
        self.closed.load(SeqCst)
    }

    /// Starts to collect events.
    pub fn events(&self) -> Events {
        self.shared.event_bus.listen()
    }

    /// Calls `handler` with each event, on a thread of its own.
    pub fn subscribe(&self, handler: impl FnMut(Event) + Send + 'static) -> Result<Subscription> {
        self.shared.event_bus.subscribe(handler)
    }

    /// Notes a failure that has no caller to go to.
    pub fn report_fault(&self, fault: Error) {
        self.shared.event_bus.report_fault(fault);
    }

    /// The latest such failure, once.
    pub fn take_fault(&self) -> Option<Error> {
        self.shared.event_bus.take_fault()
    }

    /// Has `hook` called before each block of a stepped backend. Only the first hook is kept.
    pub fn set_step_hook(&self, hook: impl Fn(&Engine) + Send + Sync + 'static) {
        self.step_hook.get_or_init(|| Box::new(hook));
    }

    /// Delivers all unsent changes and publishes them as one scene. Returns whether old scenes
    /// are still to be freed.
    pub fn flush(&self) -> bool {
        self.flush_with(&mut self.actors.lock())
    }

    /// Flushes the end of something, and has the pump free it once the renderer has let go.
    fn flush_ending(&self, actors: &mut Actors) {
        if self.flush_with(actors) {
            self.front.lock().post();
        }
    }

    fn flush_with(&self, actors: &mut Actors) -> bool {
        // The mail is taken under one lock, so a scene reflects a prefix of the calls.
        let mail = self.front.lock().take_mail();
        for (id, listener) in mail.listeners {
            if let Some(context) = actors.contexts.get_mut(&id) {
                context.tell(context::Publish { listener });
                context.run();
            }
        }
        for (number, changes) in mail.banks {
            if let Some(bank) = actors.banks.get_mut(&number) {
                if !changes.is_empty() {
                    bank.tell(source::Deliver { changes });
                }
                bank.tell(source::Publish);
                bank.run();
            }
        }
        actors.mixer.ask(Commit).unwrap_or_else(|fault| {
            self.report_fault(fault);
            false
        })
    }

    pub(crate) fn before_step(&self) {
        if let Some(hook) = self.step_hook.get() {
            hook(self);
        }
        if self.front.lock().has_mail() {
            self.flush();
        }
    }

    /// Has the actors catch up with the sources that the renderer has news of.
    pub(crate) fn hear_news(&self) {
        if !self.shared.news.take() {
            return;
        }
        let mut actors = self.actors.lock();
        let news = self.front.lock().take_notifications();
        for (bank, news) in news {
            let mut front = self.front.lock();
            for index in set_bits(news) {
                if let Some(id) = front.tenant(bank, index) {
                    let _ = self.act(&mut actors, &mut front, id, Action::Settle);
                }
            }
        }
    }
}

/// Starts a named thread.
pub fn spawn(name: &str, body: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    thread::Builder::new().name(name.to_owned()).spawn(body).map_err(|error| Error::Backend {
        backend: name.to_owned(),
        cause: format!("cannot start a thread: {error}"),
    })
}

/// Wakes a thread that was told to end, and waits for it unless it is the caller.
pub fn join(thread: Option<JoinHandle<()>>) {
    if let Some(handle) = thread.filter(|it| it.thread().id() != thread::current().id()) {
        handle.thread().unpark();
        let _ = handle.join();
    }
}

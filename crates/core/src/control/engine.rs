//! One device, addressed by names: the layer that both the Rust API and the C library call.
//!
//! Each actor has a lock, and whoever holds it runs the actor. The fields of [`Engine`] are in the
//! order in which locks are taken. Whatever can be large is allocated before and freed after.

mod buffers;
mod buses;
mod callbacks;
mod contexts;
mod flush;
mod listeners;
mod output;
mod properties;
mod recording;
mod recovery;
mod source_actors;
mod sources;
mod steps;
mod streams;
mod time;
mod weak_source;

use std::sync::{
    Arc, Weak,
    atomic::{AtomicBool, Ordering::*},
};

use aloud_dsp::Isa;
use kameo::actor::ActorRef;
use parking_lot::Mutex;

use self::{
    buffers::Buffers, recording::RecordingState, source_actors::SourceActors, steps::Schedule,
};
pub use self::{
    contexts::ContextView,
    output::{Output, Stats},
    recording::{Recording, RecordingHost},
    weak_source::WeakSource,
};
use super::{
    actor::{InlineActor, mixer::MixerActor},
    call_state::CallState,
    driver::Driver,
    spin_lock::SpinLock,
    stream::Stream,
};
use crate::{
    Error, Event, Events, Result, Subscription,
    backend::{PacedRenderer, RenderShared},
    platform::HAS_THREADS,
    worker::{Process, drop_kept},
};

/// A device. It makes no sound until it has a backend, and must be [closed](Self::close).
pub struct Engine {
    /// Keeps time while there is no backend.
    standby: Mutex<Option<PacedRenderer>>,
    /// Held while a backend's methods run, which only other such methods wait for.
    backend_calls: Mutex<()>,
    recording: RecordingState,
    /// The lock of a context actor comes after this one.
    mixer: Mutex<InlineActor<MixerActor>>,
    source_actors: SourceActors,
    // No lock is taken while one of the next four is held.
    buffers: Mutex<Buffers>,
    calls: SpinLock<CallState>,
    streams: Mutex<Vec<Arc<Stream>>>,
    schedule: Mutex<Schedule>,

    mixer_address: ActorRef<MixerActor>,
    shared: Arc<RenderShared>,
    driver: Driver,
    process: Process,
    closed: AtomicBool,
    me: Weak<Engine>,
}

impl Engine {
    /// A device whose kernels use `isa`.
    pub fn new(isa: Isa) -> Arc<Self> {
        Self::with_driver(isa, if HAS_THREADS { Driver::threads() } else { Driver::host() })
    }

    /// A device that starts no thread. Unless its backend is stepped and is never lost, the host
    /// must call [`step`](Self::step).
    pub fn without_threads(isa: Isa) -> Arc<Self> {
        Self::with_driver(isa, Driver::host())
    }

    fn with_driver(isa: Isa, driver: Driver) -> Arc<Self> {
        let shared = Arc::new(RenderShared::new(isa));
        let mixer = InlineActor::new(MixerActor::new(shared.clone()), &shared.event_bus);
        Arc::new_cyclic(|me| Self {
            backend_calls: Mutex::default(),
            standby: Mutex::default(),
            mixer_address: mixer.address(),
            mixer: Mutex::new(mixer),
            source_actors: SourceActors::new(),
            buffers: Mutex::new(Buffers::new(&shared.event_bus)),
            calls: SpinLock::new(CallState::new(shared.clone())),
            streams: Mutex::default(),
            schedule: Mutex::default(),
            recording: RecordingState::default(),
            shared,
            driver,
            process: Process::current(),
            closed: AtomicBool::new(false),
            me: me.clone(),
        })
    }

    /// Stops the backend and all threads, destroys all contexts, and frees all samples, also while
    /// something still holds the engine.
    pub fn close(&self) {
        if self.closed.swap(true, SeqCst) || self.is_inherited() {
            return;
        }
        let session = self.session();
        self.disconnect();
        self.close_recording(session.as_deref());
        self.driver.join_all();
        self.close_streams();
        drop(self.standby.try_lock().and_then(|mut standby| standby.take()));
        let contexts: Vec<_> = self.calls.lock().contexts.keys().copied().collect();
        contexts.into_iter().for_each(|context| self.destroy_context(context));
        drop((self.shared.mixer.take(), self.shared.scenes.take()));
        self.flush();
        let no_buffers = Buffers::new(&self.shared.event_bus);
        let buffers = std::mem::replace(&mut *self.buffers.lock(), no_buffers);
        drop(buffers);
        self.shared.event_bus.close();
        drop_kept();
    }

    /// Whether [`close`](Self::close) was called.
    pub fn is_closed(&self) -> bool {
        self.closed.load(SeqCst)
    }

    /// Whether this is a forked child's copy of a device that had threads. They may have held any
    /// lock, and the output is still the parent's, so closing it touches nothing.
    fn is_inherited(&self) -> bool {
        !self.process.is_current()
            && (self.shared.control_thread.get().is_some() || self.is_recording())
    }

    /// Starts to collect events.
    pub fn events(&self) -> Events {
        self.shared.event_bus.listen()
    }

    /// Calls `handler` with each event: on a thread of its own, or else within a step.
    pub fn subscribe(&self, handler: impl FnMut(Event) + Send + 'static) -> Result<Subscription> {
        match self.driver.has_threads() {
            true => self.shared.event_bus.subscribe(handler),
            false => Ok(self.shared.event_bus.subscribe_polled(handler)),
        }
    }

    /// Notes a failure that has no caller to go to.
    pub fn report_fault(&self, fault: Error) {
        self.shared.event_bus.report_fault(fault);
    }

    /// The latest such failure, once.
    pub fn take_fault(&self) -> Option<Error> {
        self.shared.event_bus.take_fault()
    }

    /// The answer of an actor that can only fail by a panic, which is then a fault.
    fn or_fault<T>(&self, answer: Result<T>) -> Option<T> {
        answer.map_err(|fault| self.report_fault(fault)).ok()
    }
}

//! Who tends a device's streams: a thread in real time, and each step otherwise.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use aloud_core::{
    Pacing, Result,
    raw::{Engine, join, spawn},
};
use parking_lot::Mutex;

use super::Stream;

const PERIOD: Duration = Duration::from_millis(20);

#[derive(Default)]
struct Shared {
    streams: Mutex<Vec<Arc<Mutex<Stream>>>>,
    closed: AtomicBool,
}

impl Shared {
    /// The list is not locked while decoding, so that a slow file holds up no other call.
    fn tend(&self, engine: &Engine) {
        let streams = self.streams.lock().clone();
        for stream in streams.iter().filter(|stream| !stream.lock().tend(engine)) {
            self.streams.lock().retain(|other| !Arc::ptr_eq(other, stream));
        }
    }
}

pub(crate) struct Streams {
    shared: Arc<Shared>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Streams {
    pub fn new(engine: &Engine) -> Self {
        let shared = Arc::new(Shared::default());
        let stepped = shared.clone();
        engine.set_step_hook(move |engine| stepped.tend(engine));
        Self { shared, thread: Mutex::new(None) }
    }

    pub fn add(&self, engine: &Arc<Engine>, stream: Stream) -> Result<Arc<Mutex<Stream>>> {
        let mut thread = self.thread.lock();
        if thread.is_none() {
            let (shared, engine) = (self.shared.clone(), engine.clone());
            *thread = Some(spawn("aloud-streams", move || {
                while !shared.closed.load(Relaxed) {
                    if engine.output().is_some_and(|output| output.pacing == Pacing::RealTime) {
                        shared.tend(&engine);
                    }
                    let idle = shared.streams.lock().is_empty();
                    if idle { thread::park() } else { thread::park_timeout(PERIOD) }
                }
            })?);
        }
        let stream = Arc::new(Mutex::new(stream));
        self.shared.streams.lock().push(stream.clone());
        thread.iter().for_each(|it| it.thread().unpark());
        Ok(stream)
    }

    pub fn close(&self) {
        self.shared.closed.store(true, Relaxed);
        join(self.thread.lock().take());
        self.shared.streams.lock().clear();
    }
}

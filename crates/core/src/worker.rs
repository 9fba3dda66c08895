//! The threads that aloud starts.

use std::{
    cell::RefCell,
    ops::{Deref, DerefMut},
    thread::{self, JoinHandle, Thread},
};

use crate::{Error, Result, platform::HAS_THREADS};

thread_local! {
    /// What [`DropLater`] keeps where there are no threads.
    static UNDROPPED: RefCell<Vec<Box<dyn Send>>> = const { RefCell::new(Vec::new()) };
}

/// A process, to tell it from its forked children. They have its memory but none of its threads.
#[derive(Clone, Copy, Debug)]
pub struct Process(u32);

impl Process {
    /// The one that calls.
    pub fn current() -> Self {
        Self(if cfg!(unix) { std::process::id() } else { 0 })
    }

    /// False in a forked child.
    pub fn is_current(self) -> bool {
        self.0 == Self::current().0
    }
}

/// A running thread. Dropping this detaches it.
#[derive(Debug)]
pub struct Worker {
    handle: JoinHandle<()>,
    process: Process,
}

impl Worker {
    /// The thread, for waking it.
    pub fn thread(&self) -> &Thread {
        self.handle.thread()
    }

    /// Whether its body has returned.
    pub fn is_finished(&self) -> bool {
        self.handle.is_finished()
    }
}

/// Starts a named thread.
pub fn spawn(name: &str, body: impl FnOnce() + Send + 'static) -> Result<Worker> {
    match thread::Builder::new().name(name.to_owned()).spawn(body) {
        Ok(handle) => Ok(Worker { handle, process: Process::current() }),
        Err(error) => Err(Error::backend(name, format!("cannot start a thread: {error}"))),
    }
}

/// Wakes a thread that was told to end, and waits for it unless it is the caller.
pub fn join(worker: Option<Worker>) {
    let Some(Worker { handle, process }) = worker else { return };
    if !process.is_current() {
        std::mem::forget(handle);
    } else if handle.thread().id() != thread::current().id() {
        handle.thread().unpark();
        let _ = handle.join();
    }
}

/// An application's closure or effect. The actors let go of it under their lock, which a handle in
/// it would wait for. So it is dropped on a thread of its own, or else after the next block.
pub struct DropLater<T: Send + 'static>(Option<T>);

impl<T: Send + 'static> DropLater<T> {
    /// Takes `value`.
    pub fn new(value: T) -> Self {
        Self(Some(value))
    }
}

impl<T: Send + 'static> Deref for DropLater<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("the value is here until the drop")
    }
}

impl<T: Send + 'static> DerefMut for DropLater<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("the value is here until the drop")
    }
}

impl<T: Send + 'static> Drop for DropLater<T> {
    fn drop(&mut self) {
        let Some(value) = self.0.take().filter(|_| std::mem::needs_drop::<T>()) else { return };
        match HAS_THREADS {
            true => drop(spawn("aloud-drop", move || drop(value))),
            false => UNDROPPED.with_borrow_mut(|values| values.push(Box::new(value))),
        }
    }
}

/// The step that drops what [`DropLater`] has kept.
pub(crate) fn drop_kept() {
    if !HAS_THREADS {
        drop(UNDROPPED.take());
    }
}

//! The open devices and contexts, and which context is current.
//!
//! Finding the current context takes no lock and no atomic write: each thread remembers its last
//! answer, which holds until `CHANGES` moves. That answer owns a share of the context, so another
//! thread may destroy it in the middle of a call.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicU64, AtomicUsize, Ordering::*},
    },
};

use parking_lot::RwLock;

use crate::{context::Context, device::Device, process};

/// What C takes for an `ALCdevice *` or `ALCcontext *`. It is a number that is looked up, never
/// followed and never issued twice, so a stale or wild one is harmless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Handle(pub usize);

impl Handle {
    pub const NULL: Self = Self(0);

    /// Spaced like real pointers, for bindings that keep tags in the low bits.
    pub(crate) fn issue() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0x0A10_0000);
        Self(NEXT.fetch_add(16, Relaxed))
    }
}

struct Open {
    devices: BTreeMap<Handle, Arc<Device>>,
    contexts: BTreeMap<Handle, Arc<Context>>,
    current: Handle,
}

static OPEN: RwLock<Open> = RwLock::new(Open {
    devices: BTreeMap::new(),
    contexts: BTreeMap::new(),
    current: Handle::NULL,
});

/// Counts whatever may alter a thread's current context.
static CHANGES: AtomicU64 = AtomicU64::new(1);

/// A thread's share of a context. The `Rc` makes lending it to a call free of atomics.
pub(crate) type Current = Rc<Arc<Context>>;

thread_local! {
    /// Has no destructor, so it lasts into `atexit` handlers and other destructors.
    static THREAD_CONTEXT: Cell<Handle> = const { Cell::new(Handle::NULL) };
    static LAST_ANSWER: RefCell<(u64, Option<Current>)> = const { RefCell::new((0, None)) };
    /// The same for the context that was last passed to a direct function.
    static LAST_DIRECT: RefCell<(u64, Option<Current>)> = const { RefCell::new((0, None)) };
}

/// The context that this thread's AL calls go to.
#[inline(always)]
pub(crate) fn current() -> Option<Current> {
    if process::is_ending() {
        return None;
    }
    // SAFETY: the reference ends with the clone, which runs no code that could replace the answer.
    let remembered = LAST_ANSWER.try_with(|last| match unsafe { last.try_borrow_unguarded() } {
        Ok((changes, context)) if *changes == CHANGES.load(Acquire) => context.clone(),
        _ => None,
    });
    remembered.ok().flatten().or_else(look_up_current)
}

#[cold]
fn look_up_current() -> Option<Current> {
    let (changes, open) = (CHANGES.load(Acquire), OPEN.read());
    let handle = Some(THREAD_CONTEXT.get()).filter(|&it| it != Handle::NULL);
    let context = open.contexts.get(&handle.unwrap_or(open.current)).cloned().map(Rc::new);
    drop(open);
    // In a thread's destructors there is nowhere to remember it, and every call comes here.
    let _ = LAST_ANSWER.try_with(|last| last.replace((changes, context.clone())));
    context
}

/// The context that a direct function was passed.
#[inline(never)]
pub(crate) fn direct(handle: Handle) -> Option<Current> {
    if process::is_ending() {
        return None;
    }
    let changes = CHANGES.load(Acquire);
    let remembered = LAST_DIRECT.try_with(|last| match &*last.borrow() {
        (then, Some(context)) if *then == changes && context.handle == handle => {
            Some(context.clone())
        }
        _ => None,
    });
    remembered.ok().flatten().or_else(|| {
        let context = context(handle).map(Rc::new);
        let _ = LAST_DIRECT.try_with(|last| last.replace((changes, context.clone())));
        context
    })
}

fn forget_last_answer() {
    let _ = LAST_DIRECT.try_with(RefCell::take);
    let _ = LAST_ANSWER.try_with(RefCell::take);
}

/// Makes a change that every thread must notice.
fn change<T>(edit: impl FnOnce(&mut Open) -> T) -> T {
    let result = edit(&mut OPEN.write());
    CHANGES.fetch_add(1, Release);
    forget_last_answer();
    result
}

pub(crate) fn device(handle: Handle) -> Option<Arc<Device>> {
    OPEN.read().devices.get(&handle).cloned()
}

pub(crate) fn context(handle: Handle) -> Option<Arc<Context>> {
    if process::is_ending() {
        return None;
    }
    OPEN.read().contexts.get(&handle).cloned()
}

pub(crate) fn add_device(device: Device) -> Handle {
    let handle = Handle::issue();
    OPEN.write().devices.insert(handle, Arc::new(device));
    handle
}

/// Adds a context, unless its device has just been closed.
pub(crate) fn add_context(context: Context) -> Option<Handle> {
    let (mut open, handle) = (OPEN.write(), context.handle);
    open.devices.get(&context.device)?;
    open.contexts.insert(handle, Arc::new(context));
    Some(handle)
}

/// Removes a device, and returns its contexts.
pub(crate) fn remove_device(handle: Handle) -> Option<Vec<Arc<Context>>> {
    change(|open| {
        open.devices.remove(&handle)?;
        let contexts = open.contexts.extract_if(.., |_, context| context.device == handle);
        Some(contexts.map(|(_, context)| context).inspect(|it| leave(it.handle)).collect())
    })
}

pub(crate) fn remove_context(handle: Handle) -> Option<Arc<Context>> {
    leave(handle);
    change(|open| open.contexts.remove(&handle))
}

/// Another thread that had chosen this context is left with none, rather than with the process's.
fn leave(context: Handle) {
    if THREAD_CONTEXT.get() == context {
        THREAD_CONTEXT.set(Handle::NULL);
    }
}

/// Chooses the context of the process, and of this thread with it.
pub(crate) fn make_current(context: Handle) {
    THREAD_CONTEXT.set(Handle::NULL);
    change(|open| open.current = context);
}

pub(crate) fn set_thread_context(context: Handle) {
    THREAD_CONTEXT.set(context);
    forget_last_answer();
}

pub(crate) fn thread_context() -> Handle {
    context(THREAD_CONTEXT.get()).map_or(Handle::NULL, |context| context.handle)
}

//! A context as C sees it, and the frame around every AL call.

use std::sync::{
    Arc,
    atomic::{AtomicI32, Ordering::Relaxed},
};

use aloud::{
    ContextId, SlotId,
    raw::{ContextSetting, ContextView, Deferral, Engine},
};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::{
    AL_NO_ERROR, Handle,
    al::Events,
    device::Playback,
    error::{Refusal, Result, describe, guarded, warn},
    handles,
};

pub(crate) struct Context {
    pub engine: Arc<Engine>,
    pub id: ContextId,
    error: AtomicI32,
    pub handle: Handle,
    pub device: Handle,
    pub playback: Arc<Playback>,
    pub events: Events,
    /// The name of the effect that was last loaded into each slot.
    pub slot_effects: Mutex<FxHashMap<SlotId, u32>>,
}

impl Context {
    pub fn new(device: Handle, playback: Arc<Playback>) -> Result<Self> {
        let engine = playback.engine.clone();
        let (id, handle) = (engine.create_context()?, Handle::issue());
        let (error, events, slot_effects) = Default::default();
        Ok(Self { engine, id, error, handle, device, playback, events, slot_effects })
    }

    /// No callback of this context is called after this.
    pub fn destroy(&self) {
        self.events.stop();
        self.engine.destroy_context(self.id);
    }

    pub fn read<T>(&self, read: impl FnOnce(ContextView) -> Result<T>) -> Result<T> {
        self.engine.read_context(self.id, read)?
    }

    pub fn set(&self, setting: ContextSetting) -> Result<()> {
        Ok(self.engine.set_context(self.id, setting).map(drop)?)
    }

    pub fn defer(&self, deferral: Deferral) -> Result<()> {
        Ok(self.engine.defer(self.id, deferral)?)
    }

    #[inline]
    pub fn take_error(&self) -> i32 {
        match self.error.load(Relaxed) {
            AL_NO_ERROR => AL_NO_ERROR,
            _ => self.error.swap(AL_NO_ERROR, Relaxed),
        }
    }

    /// The one path of all AL errors. The first sticks until it is read.
    #[cold]
    fn raise(&self, function: &str, refusal: Refusal) {
        let _ = self.error.compare_exchange(AL_NO_ERROR, refusal.code(), Relaxed, Relaxed);
        let code_name = describe(refusal.code()).map_or("an error", |it| it.0);
        self.engine.note_error(code_name, format_args!("{function}: {}", refusal.message()));
        warn(format_args!("{function}: {code_name}: {}", refusal.message()));
    }
}

/// Runs an AL function on the current context. If it is refused, the result is 0 or null.
#[inline(always)]
pub(crate) fn al<T: Default>(function: &str, body: impl FnOnce(&Context) -> Result<T>) -> T {
    let Some(context) = handles::current() else {
        warn_of_no_context(function);
        return T::default();
    };
    let outcome = guarded(
        #[inline(always)]
        || body(&context),
    );
    outcome.unwrap_or_else(|refusal| {
        context.raise(function, refusal);
        T::default()
    })
}

#[cold]
fn warn_of_no_context(function: &str) {
    warn(format_args!("{function}: AL_INVALID_OPERATION: no context is current"));
}

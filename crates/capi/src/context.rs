//! A context as C sees it, and the frame around every AL call.

use std::sync::{
    Arc,
    atomic::{AtomicI32, Ordering::Relaxed},
};

use aloud::{
    ContextId, SlotId,
    raw::{ContextSetting, ContextView, Deferral, Engine, ListenerSetting},
};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::{
    Handle,
    al::Events,
    config::config,
    debug::{DebugOutput, Labels},
    device::Playback,
    error::{Refusal, Result, describe, guarded, warn},
    float_traps,
    handles::{self, Current},
    tokens::*,
};

pub(crate) struct Context {
    pub engine: Arc<Engine>,
    pub id: ContextId,
    error: AtomicI32,
    pub handle: Handle,
    pub device: Handle,
    pub playback: Arc<Playback>,
    pub events: Events,
    pub debug: DebugOutput,
    /// Those of sources and slots.
    pub labels: Labels,
    /// What the program set. The engine has it times the user's volume.
    listener_gain: Mutex<f32>,
    /// The name of the effect that was last loaded into each slot.
    pub slot_effects: Mutex<FxHashMap<SlotId, u32>>,
}

impl Context {
    pub fn new(device: Handle, playback: Arc<Playback>, debug: DebugOutput) -> Result<Self> {
        let engine = playback.engine.clone();
        let (id, handle) = (engine.create_context()?, Handle::issue());
        let (error, events, labels, slot_effects) = Default::default();
        let listener_gain = Mutex::new(1.0);
        let context = Self {
            engine,
            id,
            error,
            handle,
            device,
            playback,
            events,
            debug,
            labels,
            listener_gain,
            slot_effects,
        };
        context.set(ContextSetting::RoutesMono(false))?;
        context.set_listener_gain(1.0).map(|()| context)
    }

    pub fn listener_gain(&self) -> f32 {
        *self.listener_gain.lock()
    }

    pub fn set_listener_gain(&self, gain: f32) -> Result<()> {
        let mut stored = self.listener_gain.lock();
        // A gain that is out of range goes to the engine as it is, to be refused there.
        let is_valid = gain.is_finite() && gain >= 0.0;
        let heard = if is_valid { (gain * config().volume).min(f32::MAX) } else { gain };
        self.engine.set_listener(self.id, ListenerSetting::Gain(heard))?;
        *stored = gain;
        Ok(())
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
    fn raise(&self, function: &str, error: Refusal) {
        let (code, message) = (error.code(), format!("{function}: {}", error.message()));
        let _ = self.error.compare_exchange(AL_NO_ERROR, code, Relaxed, Relaxed);
        let code_name = describe(code).map_or("an error", |it| it.0);
        self.engine.note_error(code_name, format_args!("{message}"));
        warn(format_args!("{function}: {code_name}: {}", error.message()));
        let (kind, severity) = (AL_DEBUG_TYPE_ERROR_EXT, AL_DEBUG_SEVERITY_HIGH_EXT);
        self.debug.report(kind, severity, code as u32, &message);
    }
}

/// The AL function that a program called, and the context that it passed to a direct form.
#[derive(Clone, Copy)]
pub(crate) struct Call {
    function: &'static str,
    context: Option<Handle>,
}

impl Call {
    #[inline(always)]
    pub fn current(function: &'static str) -> Self {
        Self { function, context: None }
    }

    #[inline(always)]
    pub fn direct(function: &'static str, context: Handle) -> Self {
        Self { function, context: Some(context) }
    }

    #[inline(always)]
    pub fn context(self) -> Option<Current> {
        match self.context {
            None => handles::current(),
            Some(handle) => handles::direct(handle),
        }
    }
}

/// Runs an AL function on its context. If it is refused, the result is 0 or null.
#[inline(always)]
pub(crate) fn al<T: Default>(call: Call, body: impl FnOnce(&Context) -> Result<T>) -> T {
    float_traps::masked(|| al_without_arithmetic(call, body))
}

/// As [`al`], for a body that cannot raise a floating-point exception. Looking at the caller's
/// traps would take a third of a getter's time.
#[inline(always)]
pub(crate) fn al_without_arithmetic<T: Default>(
    call: Call,
    body: impl FnOnce(&Context) -> Result<T>,
) -> T {
    match call.context {
        None => run::<false, T>(call, body),
        Some(_) => run::<true, T>(call, body),
    }
}

/// Each form of a function gets a copy, as the compiler does not inline a shared `catch_unwind`.
#[inline(always)]
fn run<const IS_DIRECT: bool, T: Default>(
    call: Call,
    body: impl FnOnce(&Context) -> Result<T>,
) -> T {
    let Some(context) = call.context() else {
        warn_of_no_context(call.function, call.context);
        return T::default();
    };
    let outcome = guarded(
        #[inline(always)]
        || body(&context),
    );
    outcome.unwrap_or_else(|error| {
        context.raise(call.function, error);
        T::default()
    })
}

#[cold]
fn warn_of_no_context(function: &str, passed: Option<Handle>) {
    let cause = if passed.is_some() { "that is not a context" } else { "no context is current" };
    warn(format_args!("{function}: AL_INVALID_OPERATION: {cause}"));
}

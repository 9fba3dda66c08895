//! `AL_SOFT_events`: a context's events, passed to the program's callback on a thread of their own.

use std::{ffi::c_char, sync::Arc};

use aloud::{ContextId, Event, Subscription};
use parking_lot::Mutex;

use super::source::state_token;
use crate::{
    Address, In, Out,
    audience::Audience,
    context::{Context, al},
    error::{Result, unknown},
    tokens::*,
};

/// `ALEVENTPROCSOFT`.
pub type EventCallback = unsafe extern "C" fn(
    kind: i32,
    object: u32,
    param: u32,
    length: i32,
    message: *const c_char,
    user: Address,
);

const KINDS: [i32; 3] = [
    AL_EVENT_TYPE_BUFFER_COMPLETED_SOFT,
    AL_EVENT_TYPE_SOURCE_STATE_CHANGED_SOFT,
    AL_EVENT_TYPE_DISCONNECTED_SOFT,
];

pub(crate) struct Events {
    audience: Arc<Audience<EventCallback>>,
    subscription: Mutex<Option<Subscription>>,
}

impl Default for Events {
    fn default() -> Self {
        Self { audience: Arc::new(Audience::new(KINDS)), subscription: Mutex::default() }
    }
}

impl Events {
    /// Waits for a call in progress. None follows.
    pub fn stop(&self) {
        let subscription = self.subscription.lock().take();
        drop(subscription);
    }
}

fn pass_on(audience: &Audience<EventCallback>, ours: ContextId, event: Event) {
    let (kind, object, param, message) = match event {
        Event::SourceState { context, source, state, .. } if context == ours => {
            let message = format!("source {source} is now {state:?}").to_lowercase();
            (AL_EVENT_TYPE_SOURCE_STATE_CHANGED_SOFT, source.0, state_token(state) as u32, message)
        }
        Event::BuffersProcessed { context, source, count, .. } if context == ours => {
            let message = format!("source {source} finished {count} of its buffers");
            (AL_EVENT_TYPE_BUFFER_COMPLETED_SOFT, source.0, count as u32, message)
        }
        Event::Disconnected { cause, .. } => (AL_EVENT_TYPE_DISCONNECTED_SOFT, 0, 0, cause),
        _ => return,
    };
    audience.tell(kind, &message, |callback, length, message, user| {
        // SAFETY: the program promised a function of this type, and the message outlives the call.
        unsafe { callback(kind, object, param, length, message, user) }
    });
}

fn pointer(context: &Context, param: i32) -> Result<Address> {
    let (callback, user) = context.events.audience.callback();
    match param {
        AL_EVENT_CALLBACK_FUNCTION_SOFT => {
            Ok(callback.map(|it| Address(it as _)).unwrap_or_default())
        }
        AL_EVENT_CALLBACK_USER_PARAM_SOFT => Ok(user),
        _ => unknown(AL_INVALID_ENUM, "a pointer of the context", param),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn alEventControlSOFT(count: i32, types: In<i32>, enable: u8) {
    al("alEventControlSOFT", |context| {
        let Events { audience, subscription } = &context.events;
        audience.control((types.list(count)?, enable != 0), subscription, || {
            let (audience, id) = (audience.clone(), context.id);
            context.engine.subscribe(move |event| pass_on(&audience, id, event))
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alEventCallbackSOFT(callback: Option<EventCallback>, user: Address) {
    al("alEventCallbackSOFT", |context| {
        context.events.audience.set_callback(callback, user);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetPointerSOFT(param: i32) -> Address {
    al("alGetPointerSOFT", |context| pointer(context, param))
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetPointervSOFT(param: i32, values: Out<Address>) {
    al("alGetPointervSOFT", |context| {
        values.check()?;
        pointer(context, param).map(|value| values.set(0, value))
    })
}

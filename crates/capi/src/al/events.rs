//! `AL_SOFT_events`: a context's events, passed to the program's callback on a thread of their own.

use std::{ffi::c_char, sync::Arc};

use aloud::{ContextId, Event, Subscription};
use parking_lot::Mutex;

use super::source::state_token;
use crate::{
    Address, In, Out,
    context::{Call, Context, al},
    error::{Result, unknown},
    event_callback::EventSubscriber,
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
    subscriber: Arc<EventSubscriber<EventCallback>>,
    subscription: Mutex<Option<Subscription>>,
}

impl Default for Events {
    fn default() -> Self {
        Self { subscriber: Arc::new(EventSubscriber::new(KINDS)), subscription: Mutex::default() }
    }
}

impl Events {
    /// Waits for a call in progress. None follows.
    pub fn stop(&self) {
        let subscription = self.subscription.lock().take();
        drop(subscription);
    }
}

fn forward(subscriber: &EventSubscriber<EventCallback>, ours: ContextId, event: Event) {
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
    subscriber.deliver(kind, &message, |callback, length, message, user| {
        // SAFETY: the program promised a function of this type, and the message outlives the call.
        unsafe { callback(kind, object, param, length, message, user) }
    });
}

fn pointer(context: &Context, param: i32) -> Result<Address> {
    let (events, debug) = (&context.events.subscriber, &context.debug);
    match param {
        AL_EVENT_CALLBACK_FUNCTION_SOFT => {
            Ok(events.callback().0.map(|it| Address(it as _)).unwrap_or_default())
        }
        AL_EVENT_CALLBACK_USER_PARAM_SOFT => Ok(events.callback().1),
        AL_DEBUG_CALLBACK_FUNCTION_EXT => {
            Ok(debug.callback().0.map(|it| Address(it as _)).unwrap_or_default())
        }
        AL_DEBUG_CALLBACK_USER_PARAM_EXT => Ok(debug.callback().1),
        _ => unknown(AL_INVALID_ENUM, "a pointer of the context", param),
    }
}

pub(crate) fn alEventControlSOFT(call: Call, count: i32, types: In<i32>, enable: u8) {
    al(call, |context| {
        let Events { subscriber, subscription } = &context.events;
        subscriber.control((types.list(count)?, enable != 0), subscription, || {
            let (subscriber, id) = (subscriber.clone(), context.id);
            context.engine.subscribe(move |event| forward(&subscriber, id, event))
        })
    })
}

pub(crate) fn alEventCallbackSOFT(call: Call, callback: Option<EventCallback>, user: Address) {
    al(call, |context| {
        context.events.subscriber.set_callback(callback, user);
        Ok(())
    })
}

pub(crate) fn alGetPointerSOFT(call: Call, param: i32) -> Address {
    al(call, |context| pointer(context, param))
}

pub(crate) fn alGetPointervSOFT(call: Call, param: i32, values: Out<Address>) {
    al(call, |context| {
        values.check()?;
        pointer(context, param).map(|value| values.set(0, value))
    })
}

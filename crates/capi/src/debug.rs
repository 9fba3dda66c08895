//! The debug output of a context, for `AL_EXT_debug`: its callback, log, groups and filters.

mod filter;
mod labels;

use std::{
    collections::VecDeque,
    ffi::c_char,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use parking_lot::Mutex;

use self::filter::MessageFilter;
pub(crate) use self::{
    filter::{Class, Selection},
    labels::Labels,
};
use crate::{
    Address,
    error::{Result, refuse},
    tokens::*,
};

/// Bytes in a message or label, with its terminator.
pub(crate) const MAX_LENGTH: usize = 1_024;
/// Messages that wait in the log. Later ones are dropped.
pub(crate) const MAX_LOGGED: usize = 64;
/// Nested groups, with the outermost one that is always there.
pub(crate) const MAX_GROUPS: usize = 64;

/// `ALDEBUGPROCEXT`.
pub type DebugCallback = unsafe extern "C" fn(
    source: i32,
    kind: i32,
    id: u32,
    severity: i32,
    length: i32,
    message: *const c_char,
    user: Address,
);

#[derive(Clone)]
pub(crate) struct Message {
    pub class: Class,
    pub id: u32,
    /// Ends with a 0.
    pub text: Vec<u8>,
}

impl Message {
    pub fn new(class: Class, id: u32, text: &[u8]) -> Self {
        Self { class, id, text: [text, &[0]].concat() }
    }
}

pub(crate) struct DebugOutput {
    /// Whether the program asked for a debug context.
    pub is_debug_context: bool,
    pub enabled: AtomicBool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    callback: (Option<DebugCallback>, Address),
    log: VecDeque<Message>,
    filter: MessageFilter,
    /// The message that opened each group, and the filter to restore when it closes.
    groups: Vec<(Message, MessageFilter)>,
}

impl DebugOutput {
    pub fn new(is_debug_context: bool) -> Self {
        Self { is_debug_context, enabled: is_debug_context.into(), state: Mutex::default() }
    }

    pub fn callback(&self) -> (Option<DebugCallback>, Address) {
        self.state.lock().callback
    }

    pub fn set_callback(&self, callback: Option<DebugCallback>, user: Address) {
        self.state.lock().callback = (callback, user);
    }

    pub fn control(&self, selection: Selection, ids: &[u32], enable: bool) -> Result<()> {
        self.state.lock().filter.control(selection, ids, enable)
    }

    /// Sends a message of the library's own, cut to the greatest length.
    pub fn report(&self, kind: i32, severity: i32, id: u32, text: &str) {
        let class = Class { source: AL_DEBUG_SOURCE_API_EXT, kind, severity };
        let text = &text[..text.floor_char_boundary(MAX_LENGTH - 1)];
        self.send(Message::new(class, id, text.as_bytes()));
    }

    /// Passes a message to the callback, or with none to the log, unless it is filtered out.
    pub fn send(&self, message: Message) {
        let mut state = self.state.lock();
        if !self.enabled.load(Relaxed) || !state.filter.passes(message.class, message.id) {
            return;
        }
        match state.callback {
            (Some(callback), user) => {
                // The callback may call OpenAL.
                drop(state);
                let Message { class: Class { source, kind, severity }, id, text } = message;
                let (length, text) = (text.len() as i32 - 1, text.as_ptr().cast());
                // SAFETY: the program promised a function of this type, and the text outlives it.
                unsafe { callback(source, kind, id, severity, length, text, user) }
            }
            (None, _) if state.log.len() < MAX_LOGGED => state.log.push_back(message),
            (None, _) => {}
        }
    }

    pub fn push_group(&self, message: Message) -> Result<()> {
        let mut state = self.state.lock();
        if state.groups.len() + 1 == MAX_GROUPS {
            return refuse!(AL_STACK_OVERFLOW_EXT, "debug groups nest at most {MAX_GROUPS} deep");
        }
        let outer = state.filter.clone();
        state.groups.push((message.clone(), outer));
        drop(state);
        self.send(message);
        Ok(())
    }

    pub fn pop_group(&self) -> Result<()> {
        let mut state = self.state.lock();
        let Some((mut message, outer)) = state.groups.pop() else {
            return refuse!(AL_STACK_UNDERFLOW_EXT, "no debug group is open");
        };
        state.filter = outer;
        drop(state);
        message.class.kind = AL_DEBUG_TYPE_POP_GROUP_EXT;
        self.send(message);
        Ok(())
    }

    /// Takes the oldest message from the log, if its text fits in `room` bytes.
    pub fn take_logged(&self, room: usize) -> Option<Message> {
        self.state.lock().log.pop_front_if(|message| message.text.len() <= room)
    }

    /// The answer to `alGetInteger`, if `param` belongs to the extension.
    pub fn number(&self, param: i32) -> Option<usize> {
        Some(match param {
            AL_CONTEXT_FLAGS_EXT => self.is_debug_context.into(),
            AL_DEBUG_LOGGED_MESSAGES_EXT => self.state.lock().log.len(),
            AL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH_EXT => {
                self.state.lock().log.front().map_or(0, |message| message.text.len())
            }
            AL_MAX_DEBUG_MESSAGE_LENGTH_EXT | AL_MAX_LABEL_LENGTH_EXT => MAX_LENGTH,
            AL_MAX_DEBUG_LOGGED_MESSAGES_EXT => MAX_LOGGED,
            AL_MAX_DEBUG_GROUP_STACK_DEPTH_EXT => MAX_GROUPS,
            _ => return None,
        })
    }
}

//! `AL_EXT_debug`: messages, groups and labels.

use aloud::{BufferId, SlotId, SourceId, raw::BufferSetting};

use crate::{
    Address, In, Out, Text,
    context::{Call, Context, al},
    debug::{Class, DebugCallback, Labels, MAX_LENGTH, Message, Selection},
    error::{Result, refuse, unknown},
    pointer,
    tokens::*,
};

pub(crate) use super::events::{
    alGetPointerSOFT as alGetPointerEXT, alGetPointervSOFT as alGetPointervEXT,
};

/// A message or label, which a negative length says is terminated.
fn limited(text: &Text, length: i32) -> Result<&[u8]> {
    match text.bytes(length)? {
        bytes if bytes.len() < MAX_LENGTH => Ok(bytes),
        bytes => {
            refuse!(AL_INVALID_VALUE, "the text has {} bytes, not under {MAX_LENGTH}", bytes.len())
        }
    }
}

/// Where the label of an object is kept: with its context, or with the device that shares it.
fn labels(context: &Context, kind: i32, name: u32) -> Result<&Labels> {
    let (own, shared) = (&context.labels, &context.playback.labels);
    match kind {
        AL_SOURCE_EXT => Ok(context.engine.read_source(context.id, SourceId(name), |_| own)?),
        AL_AUXILIARY_EFFECT_SLOT_EXT => {
            crate::efx::existing_slot(context, SlotId(name)).map(|_| own)
        }
        AL_BUFFER_EXT => super::buffer::existing(context, BufferId(name)).map(|_| shared),
        AL_FILTER_EXT => context.playback.filters.with(name, |_| Ok(shared)),
        AL_EFFECT_EXT => context.playback.effects.with(name, |_| Ok(shared)),
        _ => unknown(AL_INVALID_ENUM, "a kind of object", kind),
    }
}

pub(crate) fn alDebugMessageCallbackEXT(
    call: Call,
    callback: Option<DebugCallback>,
    user: Address,
) {
    al(call, |context| {
        context.debug.set_callback(callback, user);
        Ok(())
    })
}

pub(crate) fn alDebugMessageInsertEXT(
    call: Call,
    source: i32,
    kind: i32,
    id: u32,
    severity: i32,
    length: i32,
    message: Text,
) {
    al(call, |context| {
        let class = Class::of_program(source, kind, severity)?;
        let message = limited(&message, length)?;
        if kind == AL_DEBUG_TYPE_MARKER_EXT {
            context.engine.mark(&String::from_utf8_lossy(message));
        }
        context.debug.send(Message::new(class, id, message));
        Ok(())
    })
}

pub(crate) fn alDebugMessageControlEXT(
    call: Call,
    source: i32,
    kind: i32,
    severity: i32,
    count: i32,
    ids: In<u32>,
    enable: u8,
) {
    al(call, |context| {
        if enable > 1 {
            return unknown(AL_INVALID_ENUM, "AL_TRUE or AL_FALSE", enable.into());
        }
        context.debug.control(
            Selection::new(source, kind, severity)?,
            ids.list(count)?,
            enable == 1,
        )
    })
}

pub(crate) fn alPushDebugGroupEXT(call: Call, source: i32, id: u32, length: i32, message: Text) {
    al(call, |context| {
        let (kind, severity) = (AL_DEBUG_TYPE_PUSH_GROUP_EXT, AL_DEBUG_SEVERITY_NOTIFICATION_EXT);
        let class = Class::of_program(source, kind, severity)?;
        context.debug.push_group(Message::new(class, id, limited(&message, length)?))
    })
}

pub(crate) fn alPopDebugGroupEXT(call: Call) {
    al(call, |context| context.debug.pop_group())
}

/// Any of the lists may be null. With no room for texts, its size does not matter.
#[expect(clippy::too_many_arguments, reason = "the extension defines them")]
pub(crate) fn alGetDebugMessageLogEXT(
    call: Call,
    count: u32,
    size: i32,
    sources: Out<i32>,
    kinds: Out<i32>,
    ids: Out<u32>,
    severities: Out<i32>,
    lengths: Out<i32>,
    texts: Out<u8>,
) -> u32 {
    al(call, |context| {
        let room = if texts.is_null() { usize::MAX } else { pointer::count(size)? };
        let (mut taken, mut used) = (0, 0);
        while taken < count as usize
            && let Some(Message { class, id, text }) = context.debug.take_logged(room - used)
        {
            sources.set(taken, class.source);
            kinds.set(taken, class.kind);
            ids.set(taken, id);
            severities.set(taken, class.severity);
            lengths.set(taken, text.len() as i32);
            (used..).zip(&text).for_each(|(index, &byte)| texts.set(index, byte));
            (taken, used) = (taken + 1, used + text.len());
        }
        Ok(taken as u32)
    })
}

pub(crate) fn alObjectLabelEXT(call: Call, kind: i32, name: u32, length: i32, label: Text) {
    al(call, |context| {
        let (labels, label) = (labels(context, kind, name)?, limited(&label, length)?);
        labels.set(kind, name, label);
        let (engine, text) = (&context.engine, String::from_utf8_lossy(label));
        match kind {
            AL_BUFFER_EXT => engine.set_buffer(BufferId(name), BufferSetting::Name(text.into()))?,
            AL_SOURCE_EXT => engine.name_source(context.id, SourceId(name), &text)?,
            _ => {}
        }
        Ok(())
    })
}

/// With no room for the label, it gives the length of all of it.
pub(crate) fn alGetObjectLabelEXT(
    call: Call,
    kind: i32,
    name: u32,
    size: i32,
    length: Out<i32>,
    label: Out<u8>,
) {
    al(call, |context| {
        let mut text = labels(context, kind, name)?.get(kind, name);
        match (pointer::count(size)?, label.is_null()) {
            (_, true) => length.check()?,
            (0, false) => return refuse!(AL_INVALID_VALUE, "0 bytes cannot hold a label"),
            (size, false) => text.truncate(size - 1),
        }
        length.set(0, text.len() as i32);
        label.fill(text.into_iter().chain([0]));
        Ok(())
    })
}

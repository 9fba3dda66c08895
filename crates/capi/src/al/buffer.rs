//! Buffer names and attributes.

use std::sync::atomic::Ordering::Relaxed;

use aloud::{BufferId, BufferInfo, raw::BufferSetting};

use super::format::{CHANNEL_ORDERS, SCALINGS};
use crate::{
    In, Out,
    context::{Call, Context, al},
    error::{Refusal, Result, refuse, unknown},
    pointer,
    tokens::*,
    values::{Given, Number, Wanted, only_as},
};

/// A buffer's attributes, for calls to which a name never issued is just another bad name.
pub(super) fn existing(context: &Context, buffer: BufferId) -> Result<BufferInfo> {
    let info = context.engine.buffer_info(buffer);
    info.map_err(|error| Refusal::from(error).with_code(AL_INVALID_NAME))
}

/// Runs a call that changes a buffer. A bad name outranks the call's other faults.
pub(super) fn change(call: Call, buffer: BufferId, body: impl FnOnce(&Context) -> Result<()>) {
    al(call, |it| body(it).or_else(|error| existing(it, buffer).and(Err(error))))
}

fn set(call: Call, buffer: BufferId, param: i32, given: impl Given) {
    change(call, buffer, |context| {
        let frames = |value| pointer::count(value).map(|frames| frames as u32);
        let setting = match param {
            AL_UNPACK_BLOCK_ALIGNMENT_SOFT => {
                context.playback.has_alignments.store(true, Relaxed);
                BufferSetting::UnpackAlignment(frames(given.integer()?)?)
            }
            AL_PACK_BLOCK_ALIGNMENT_SOFT => BufferSetting::PackAlignment(frames(given.integer()?)?),
            AL_UNPACK_AMBISONIC_ORDER_SOFT => match given.integer()? {
                order @ 1..=3 => BufferSetting::UnpackOrder(order as u8),
                order => return refuse!(AL_INVALID_VALUE, "the order {order} is not from 1 to 3"),
            },
            AL_AMBISONIC_LAYOUT_SOFT => {
                BufferSetting::ChannelOrder(CHANNEL_ORDERS.meaning(given.integer()?)?)
            }
            AL_AMBISONIC_SCALING_SOFT => {
                BufferSetting::Scaling(SCALINGS.meaning(given.integer()?)?)
            }
            AL_LOOP_POINTS_SOFT => {
                let [start, end] = given.integers()?;
                BufferSetting::LoopPoints(frames(start)?..frames(end)?)
            }
            _ => return refuse!(AL_INVALID_ENUM, "{param:#x} cannot be set on a buffer"),
        };
        Ok(context.engine.set_buffer(buffer, setting)?)
    })
}

fn get<W: Wanted>(call: Call, buffer: BufferId, param: i32, out: W) {
    al(call, |context| {
        let info = context.engine.buffer_info(buffer)?;
        match param {
            AL_FREQUENCY => out.whole(info.rate()),
            AL_BITS => out.whole(info.bits()),
            AL_CHANNELS => out.whole(info.channels() as i64),
            AL_SIZE | AL_BYTE_LENGTH_SOFT => out.whole(info.size() as i64),
            AL_SAMPLE_LENGTH_SOFT => out.whole(info.frames() as i64),
            AL_SEC_LENGTH_SOFT => {
                only_as(!W::Number::IS_INTEGER, "a float")?;
                out.float(info.frames() as f64 / f64::from(info.rate().max(1)))
            }
            AL_UNPACK_BLOCK_ALIGNMENT_SOFT => out.whole(info.unpack_alignment),
            AL_PACK_BLOCK_ALIGNMENT_SOFT => out.whole(info.pack_alignment),
            AL_UNPACK_AMBISONIC_ORDER_SOFT => out.whole(info.ambisonics.unpack_order),
            AL_AMBISONIC_LAYOUT_SOFT => {
                out.whole(CHANNEL_ORDERS.token(info.ambisonics.convention.order))
            }
            AL_AMBISONIC_SCALING_SOFT => {
                out.whole(SCALINGS.token(info.ambisonics.convention.scaling))
            }
            AL_LOOP_POINTS_SOFT => {
                let points = info.loop_points();
                out.put([points.start, points.end].map(|frame| Number::from_whole(frame.into())))
            }
            _ => unknown(AL_INVALID_VALUE, "an attribute of a buffer", param),
        }
    })
}

pub(crate) fn alGenBuffers(call: Call, count: i32, buffers: Out<BufferId>) {
    al(call, |context| {
        buffers.fill(context.engine.create_buffers(buffers.room_for(count)?)?);
        Ok(())
    })
}

pub(crate) fn alDeleteBuffers(call: Call, count: i32, buffers: In<BufferId>) {
    al(call, |context| {
        let buffers = buffers.list(count)?;
        context.engine.delete_buffers(buffers)?;
        context.playback.labels.remove(AL_BUFFER_EXT, buffers.iter().map(|it| it.0));
        let mut callbacks = context.playback.callbacks.lock();
        for buffer in buffers {
            callbacks.remove(buffer);
        }
        Ok(())
    })
}

/// Name 0 counts, as it can be attached, queued and deleted.
pub(crate) fn alIsBuffer(call: Call, buffer: BufferId) -> bool {
    al(call, |context| Ok(buffer.0 == 0 || context.engine.buffer_info(buffer).is_ok()))
}

pub(crate) fn alBufferf(call: Call, buffer: BufferId, param: i32, value: f32) {
    set(call, buffer, param, [value])
}

pub(crate) fn alBuffer3f(call: Call, buffer: BufferId, param: i32, x: f32, y: f32, z: f32) {
    set(call, buffer, param, [x, y, z])
}

pub(crate) fn alBufferfv(call: Call, buffer: BufferId, param: i32, values: In<f32>) {
    set(call, buffer, param, values)
}

pub(crate) fn alBufferi(call: Call, buffer: BufferId, param: i32, value: i32) {
    set(call, buffer, param, [value])
}

pub(crate) fn alBuffer3i(call: Call, buffer: BufferId, param: i32, x: i32, y: i32, z: i32) {
    set(call, buffer, param, [x, y, z])
}

pub(crate) fn alBufferiv(call: Call, buffer: BufferId, param: i32, values: In<i32>) {
    set(call, buffer, param, values)
}

pub(crate) fn alGetBufferf(call: Call, buffer: BufferId, param: i32, value: Out<f32>) {
    get(call, buffer, param, [value])
}

pub(crate) fn alGetBuffer3f(
    call: Call,
    buffer: BufferId,
    param: i32,
    x: Out<f32>,
    y: Out<f32>,
    z: Out<f32>,
) {
    get(call, buffer, param, [x, y, z])
}

pub(crate) fn alGetBufferfv(call: Call, buffer: BufferId, param: i32, values: Out<f32>) {
    get(call, buffer, param, values)
}

pub(crate) fn alGetBufferi(call: Call, buffer: BufferId, param: i32, value: Out<i32>) {
    get(call, buffer, param, [value])
}

pub(crate) fn alGetBuffer3i(
    call: Call,
    buffer: BufferId,
    param: i32,
    x: Out<i32>,
    y: Out<i32>,
    z: Out<i32>,
) {
    get(call, buffer, param, [x, y, z])
}

pub(crate) fn alGetBufferiv(call: Call, buffer: BufferId, param: i32, values: Out<i32>) {
    get(call, buffer, param, values)
}

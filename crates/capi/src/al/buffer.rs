//! Buffer names and attributes.

use std::sync::atomic::Ordering::Relaxed;

use aloud::{BufferId, BufferInfo, raw::BufferSetting};

use crate::{
    In, Out,
    context::{Context, al},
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
pub(super) fn change(function: &str, buffer: BufferId, body: impl FnOnce(&Context) -> Result<()>) {
    al(function, |it| body(it).or_else(|refusal| existing(it, buffer).and(Err(refusal))))
}

fn set(function: &str, buffer: BufferId, param: i32, given: impl Given) {
    change(function, buffer, |context| {
        let frames = |value| pointer::count(value).map(|frames| frames as u32);
        let setting = match param {
            AL_UNPACK_BLOCK_ALIGNMENT_SOFT => {
                context.playback.has_alignments.store(true, Relaxed);
                BufferSetting::UnpackAlignment(frames(given.integer()?)?)
            }
            AL_PACK_BLOCK_ALIGNMENT_SOFT => BufferSetting::PackAlignment(frames(given.integer()?)?),
            AL_LOOP_POINTS_SOFT => {
                let [start, end] = given.integers()?;
                BufferSetting::LoopPoints(frames(start)?..frames(end)?)
            }
            _ => return refuse!(AL_INVALID_ENUM, "{param:#x} cannot be set on a buffer"),
        };
        Ok(context.engine.set_buffer(buffer, setting)?)
    })
}

fn get<W: Wanted>(function: &str, buffer: BufferId, param: i32, out: W) {
    al(function, |context| {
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
            AL_LOOP_POINTS_SOFT => {
                let points = info.loop_points();
                out.put([points.start, points.end].map(|frame| Number::from_whole(frame.into())))
            }
            _ => unknown(AL_INVALID_VALUE, "an attribute of a buffer", param),
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alGenBuffers(count: i32, buffers: Out<BufferId>) {
    al("alGenBuffers", |context| {
        buffers.fill(context.engine.create_buffers(buffers.room_for(count)?)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alDeleteBuffers(count: i32, buffers: In<BufferId>) {
    al("alDeleteBuffers", |context| {
        let buffers = buffers.list(count)?;
        context.engine.delete_buffers(buffers)?;
        let mut callbacks = context.playback.callbacks.lock();
        for buffer in buffers {
            callbacks.remove(buffer);
        }
        Ok(())
    })
}

/// Name 0 counts, as it can be attached, queued and deleted.
#[unsafe(no_mangle)]
pub extern "C" fn alIsBuffer(buffer: BufferId) -> bool {
    al("alIsBuffer", |context| Ok(buffer.0 == 0 || context.engine.buffer_info(buffer).is_ok()))
}

#[unsafe(no_mangle)]
pub extern "C" fn alBufferf(buffer: BufferId, param: i32, value: f32) {
    set("alBufferf", buffer, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alBuffer3f(buffer: BufferId, param: i32, x: f32, y: f32, z: f32) {
    set("alBuffer3f", buffer, param, [x, y, z])
}

#[unsafe(no_mangle)]
pub extern "C" fn alBufferfv(buffer: BufferId, param: i32, values: In<f32>) {
    set("alBufferfv", buffer, param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alBufferi(buffer: BufferId, param: i32, value: i32) {
    set("alBufferi", buffer, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alBuffer3i(buffer: BufferId, param: i32, x: i32, y: i32, z: i32) {
    set("alBuffer3i", buffer, param, [x, y, z])
}

#[unsafe(no_mangle)]
pub extern "C" fn alBufferiv(buffer: BufferId, param: i32, values: In<i32>) {
    set("alBufferiv", buffer, param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetBufferf(buffer: BufferId, param: i32, value: Out<f32>) {
    get("alGetBufferf", buffer, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetBuffer3f(
    buffer: BufferId,
    param: i32,
    x: Out<f32>,
    y: Out<f32>,
    z: Out<f32>,
) {
    get("alGetBuffer3f", buffer, param, [x, y, z])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetBufferfv(buffer: BufferId, param: i32, values: Out<f32>) {
    get("alGetBufferfv", buffer, param, values)
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetBufferi(buffer: BufferId, param: i32, value: Out<i32>) {
    get("alGetBufferi", buffer, param, [value])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetBuffer3i(
    buffer: BufferId,
    param: i32,
    x: Out<i32>,
    y: Out<i32>,
    z: Out<i32>,
) {
    get("alGetBuffer3i", buffer, param, [x, y, z])
}

#[unsafe(no_mangle)]
pub extern "C" fn alGetBufferiv(buffer: BufferId, param: i32, values: Out<i32>) {
    get("alGetBufferiv", buffer, param, values)
}

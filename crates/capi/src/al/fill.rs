//! Giving a buffer its sound: as data, or through `AL_SOFT_callback_buffer`.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use aloud::{
    BufferId, Format,
    raw::{Content, Spec},
};

use super::{
    buffer::{change, existing},
    format,
    storage::padded,
};
use crate::{
    Address, In, Out,
    config::config,
    context::{Call, Context, al},
    error::{Result, refuse, unknown},
    tokens::*,
};

/// `ALBUFFERCALLBACKTYPESOFT`.
pub type BufferCallback = unsafe extern "C" fn(user: Address, data: *mut u8, size: i32) -> i32;

/// How to read the data, and the frames that its length must be a multiple of, or 0.
fn spec(context: &Context, buffer: BufferId, format: i32, rate: i32) -> Result<(Spec, u32)> {
    let aligned = context.playback.has_alignments.load(Relaxed);
    let alignment = if aligned { existing(context, buffer)?.unpack_alignment } else { 0 };
    let (layout, encoding) = format::meaning(format, alignment)?;
    let Ok(rate) = u32::try_from(rate) else {
        return refuse!(AL_INVALID_VALUE, "the sample rate {rate} is negative");
    };
    let mut format = Format::new(layout, rate);
    if layout.ambisonic_order().is_some() {
        let settings = existing(context, buffer)?.ambisonics;
        let layout = format::at_order(layout, settings.unpack_order);
        format = Format::new(layout, rate).with_convention(settings.convention);
    }
    Ok((Spec { format, encoding }.checked()?, alignment))
}

/// How to read `size` bytes, which must be whole blocks of the buffer's alignment.
pub(super) fn spec_of_data(
    context: &Context,
    buffer: BufferId,
    format: i32,
    rate: i32,
    size: i32,
) -> Result<Spec> {
    let (spec, alignment) = spec(context, buffer, format, rate)?;
    if alignment > 0 && spec.frames_in(size.into()) % i64::from(alignment) != 0 {
        return refuse!(AL_INVALID_VALUE, "{size} bytes are not blocks of {alignment} frames");
    }
    Ok(spec)
}

fn get_pointer(call: Call, buffer: BufferId, param: i32, out: Out<Address>) {
    al(call, |context| {
        let has_callback = existing(context, buffer)?.has_callback();
        let pointers = context.playback.callbacks.lock().get(&buffer).copied();
        let [callback, user] = pointers.filter(|_| has_callback).unwrap_or_default();
        out.check()?;
        match param {
            AL_BUFFER_CALLBACK_FUNCTION_SOFT => out.set(0, callback),
            AL_BUFFER_CALLBACK_USER_PARAM_SOFT => out.set(0, user),
            _ => return unknown(AL_INVALID_ENUM, "a pointer of a buffer", param),
        }
        Ok(())
    })
}

pub(crate) fn alBufferData(
    call: Call,
    buffer: BufferId,
    format: i32,
    data: In<u8>,
    size: i32,
    rate: i32,
) {
    change(call, buffer, |context| {
        let spec = spec_of_data(context, buffer, format, rate, size)?;
        // A program that can write the data later may leave it out.
        let silence = (data.is_null() && config().sub_data).then(|| padded(Vec::new(), spec, size));
        let silence = silence.transpose()?;
        let bytes = silence.as_deref().map_or_else(|| data.list(size), Ok)?;
        Ok(context.engine.fill_buffer(buffer, Content::decode(spec, bytes)?)?)
    })
}

pub(crate) fn alBufferCallbackSOFT(
    call: Call,
    buffer: BufferId,
    format: i32,
    rate: i32,
    callback: Option<BufferCallback>,
    user: Address,
) {
    change(call, buffer, |context| {
        let (spec, _) = spec(context, buffer, format, rate)?;
        let Some(callback) = callback else {
            return refuse!(AL_INVALID_VALUE, "the callback is null");
        };
        let supply = move |room: &mut [u8]| {
            // SAFETY: the program promised a function that writes at most this many bytes.
            unsafe { callback(user, room.as_mut_ptr(), room.len() as i32) }.max(0) as usize
        };
        context.engine.fill_buffer(buffer, Content::Callback(spec, Arc::new(supply)))?;
        context.playback.callbacks.lock().insert(buffer, [Address(callback as _), user]);
        Ok(())
    })
}

pub(crate) fn alGetBufferPtrSOFT(call: Call, buffer: BufferId, param: i32, value: Out<Address>) {
    get_pointer(call, buffer, param, value)
}

pub(crate) fn alGetBufferPtrvSOFT(call: Call, buffer: BufferId, param: i32, values: Out<Address>) {
    get_pointer(call, buffer, param, values)
}

/// The extension defines this form, but no attribute for it.
pub(crate) fn alGetBuffer3PtrSOFT(
    call: Call,
    buffer: BufferId,
    param: i32,
    x: Out<Address>,
    y: Out<Address>,
    z: Out<Address>,
) {
    al(call, |context| {
        existing(context, buffer)?;
        [x, y, z].into_iter().try_for_each(Out::check)?;
        unknown(AL_INVALID_ENUM, "three pointers of a buffer", param)
    })
}

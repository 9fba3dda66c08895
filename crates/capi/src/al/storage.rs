//! Buffers that can be written after they are filled: `AL_EXT_STATIC_BUFFER`,
//! `AL_SOFT_buffer_sub_data` and `AL_SOFTX_map_buffer`.

use std::{ops::Range, sync::Arc};

use aloud::{
    BufferId, Encoding,
    raw::{Access, Content, MapAction, Spec},
};

use super::{
    buffer::{change, existing},
    fill::spec_of_data,
};
use crate::{
    Address, In,
    context::{Call, Context, al},
    error::{Result, refuse, unknown},
    pointer,
    program_memory::ProgramMemory,
    tokens::*,
};

/// What the bits of `flags` allow. Any but those and the ones in `others` are refused.
fn access(flags: u32, others: i32) -> Result<Access> {
    let has = |bit: i32| flags & bit as u32 != 0;
    let [read, write, persistent] =
        [AL_MAP_READ_BIT_SOFT, AL_MAP_WRITE_BIT_SOFT, AL_MAP_PERSISTENT_BIT_SOFT];
    if has(!(read | write | persistent | others)) || (has(persistent) && !has(read | write)) {
        return unknown(AL_INVALID_VALUE, "a set of flags for this call", flags as i32);
    }
    Ok(Access { read: has(read), write: has(write), persistent: has(persistent) })
}

fn range(offset: i32, size: i32) -> Result<Range<usize>> {
    let start = pointer::count(offset)?;
    Ok(start..start + pointer::count(size)?)
}

/// `kept`, cut or continued with silence to `size` bytes.
pub(super) fn padded(mut kept: Vec<u8>, spec: Spec, size: i32) -> Result<Vec<u8>> {
    let silence = match spec.encoding {
        Encoding::U8 => 0x80,
        Encoding::MuLaw => 0xFF,
        Encoding::ALaw => 0xD5,
        _ => 0,
    };
    let size = pointer::count(size)?;
    if kept.try_reserve_exact(size.saturating_sub(kept.len())).is_err() {
        return refuse!(AL_OUT_OF_MEMORY, "there is no memory for {size} bytes");
    }
    kept.resize(size, silence);
    Ok(kept)
}

/// Refuses a format other than the buffer's, if that has one. The rate may differ.
fn check_same_format(context: &Context, buffer: BufferId, mut spec: Spec, code: i32) -> Result<()> {
    let Some(own) = existing(context, buffer)?.spec() else { return Ok(()) };
    spec.format.rate = own.format.rate;
    if spec == own { Ok(()) } else { refuse!(code, "buffer {buffer} holds another format") }
}

pub(crate) fn alBufferDataStatic(
    call: Call,
    buffer: BufferId,
    format: i32,
    data: Address,
    size: i32,
    rate: i32,
) {
    change(call, buffer, |context| {
        let (spec, size) =
            (spec_of_data(context, buffer, format, rate, size)?, pointer::count(size)?);
        let width = (spec.encoding.bits() as usize / 8).max(1);
        if size > 0 && (data.0.is_null() || !data.0.addr().is_multiple_of(width)) {
            return refuse!(
                AL_INVALID_VALUE,
                "{:p} is null, or misaligned for its samples",
                data.0
            );
        }
        // SAFETY: the program promised this memory until the buffer is deleted or filled again, and
        // the engine releases it before those calls return.
        let memory = unsafe { ProgramMemory::new(data, size) };
        Ok(context.engine.fill_buffer(buffer, Content::shared(spec, Arc::new(memory))?)?)
    })
}

pub(crate) fn alBufferSubDataSOFT(
    call: Call,
    buffer: BufferId,
    format: i32,
    data: In<u8>,
    offset: i32,
    size: i32,
) {
    change(call, buffer, |context| {
        let spec = spec_of_data(context, buffer, format, 1, size)?;
        check_same_format(context, buffer, spec, AL_INVALID_ENUM)?;
        let unit = spec.block_bytes();
        if !pointer::count(offset)?.is_multiple_of(unit) {
            return refuse!(
                AL_INVALID_VALUE,
                "the offset {offset} is not a multiple of {unit} bytes"
            );
        }
        let frame = spec.frames_in(offset.into()) as u64;
        Ok(context.engine.write_buffer(buffer, frame, spec.encoding, data.list(size)?)?)
    })
}

/// With no data the storage is silent, or with `AL_PRESERVE_DATA_BIT_SOFT` starts as it was.
pub(crate) fn alBufferStorageSOFT(
    call: Call,
    buffer: BufferId,
    format: i32,
    data: In<u8>,
    size: i32,
    rate: i32,
    flags: u32,
) {
    change(call, buffer, |context| {
        let access = access(flags, AL_PRESERVE_DATA_BIT_SOFT)?;
        let spec = spec_of_data(context, buffer, format, rate, size)?;
        let preserves = flags & AL_PRESERVE_DATA_BIT_SOFT as u32 != 0;
        if preserves {
            check_same_format(context, buffer, spec, AL_INVALID_VALUE)?;
        }
        let content = if data.is_null() {
            let old = if preserves { context.engine.buffer_samples(buffer)? } else { None };
            let kept = old.map(|old| old.bytes(spec.encoding)).transpose()?;
            Content::mappable(spec, &padded(kept.unwrap_or_default(), spec, size)?, access)
        } else {
            Content::mappable(spec, data.list(size)?, access)
        };
        Ok(context.engine.fill_buffer(buffer, content?)?)
    })
}

pub(crate) fn alMapBufferSOFT(
    call: Call,
    buffer: BufferId,
    offset: i32,
    size: i32,
    flags: u32,
) -> Address {
    al(call, |context| {
        let action = MapAction::Map(access(flags, 0)?, range(offset, size)?);
        let mapping = context.engine.map_buffer(buffer, action)?.and_then(|it| it.mapping());
        Ok(mapping.map(|it| Address(it.0.wrapping_add(offset as usize).cast())).unwrap_or_default())
    })
}

pub(crate) fn alUnmapBufferSOFT(call: Call, buffer: BufferId) {
    al(call, |context| Ok(context.engine.map_buffer(buffer, MapAction::Unmap).map(drop)?))
}

pub(crate) fn alFlushMappedBufferSOFT(call: Call, buffer: BufferId, offset: i32, size: i32) {
    change(call, buffer, |context| {
        Ok(context.engine.map_buffer(buffer, MapAction::Flush(range(offset, size)?)).map(drop)?)
    })
}

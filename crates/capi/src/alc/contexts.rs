//! Creating, choosing, suspending and destroying contexts.

use std::sync::Arc;

use aloud::raw::Deferral;

use crate::{
    ALC_CONTEXT_DEBUG_BIT_EXT, ALC_CONTEXT_FLAGS_EXT, Handle, In,
    context::Context,
    debug::DebugOutput,
    device::{Attributes, BAD_CONTEXT, BAD_DEVICE, alc, not_open, on_device},
    error::{Result, refuse},
    handles, process,
};

fn existing(handle: Handle, found: Option<Arc<Context>>) -> Result<Arc<Context>> {
    found.map_or_else(|| refuse!(BAD_CONTEXT, "{:#x} is not a context", handle.0), Ok)
}

fn on_context<T: Default>(
    function: &str,
    handle: Handle,
    body: impl FnOnce(&Context) -> Result<T>,
) -> T {
    alc(function, Handle::NULL, |_| body(&*existing(handle, handles::context(handle))?))
}

fn choose(function: &str, context: Handle, choose: fn(Handle)) -> bool {
    process::is_ending()
        || alc(function, Handle::NULL, |_| {
            if context != Handle::NULL {
                existing(context, handles::context(context))?;
            }
            choose(context);
            Ok(true)
        })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcCreateContext(device: Handle, attributes: In<i32>) -> Handle {
    on_device("alcCreateContext", device, |open| {
        let (playback, attributes) = (open.playback()?, Attributes::read(attributes)?);
        if !playback.is_connected() {
            return refuse!(BAD_DEVICE, "the device is disconnected");
        }
        // A further context that asks for nothing must not undo what the first one asked for.
        if attributes.concern_the_device() || playback.loopback.is_some() {
            playback.configure(&attributes)?;
        }
        let flags = attributes.get(ALC_CONTEXT_FLAGS_EXT).unwrap_or(0);
        let debug = DebugOutput::new(flags & ALC_CONTEXT_DEBUG_BIT_EXT != 0);
        let context = Context::new(device, playback.clone(), debug)?;
        handles::add_context(context).map_or_else(|| not_open(device), Ok)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcDestroyContext(context: Handle) {
    alc("alcDestroyContext", Handle::NULL, |_| {
        existing(context, handles::remove_context(context)).map(|context| context.destroy())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn alcMakeContextCurrent(context: Handle) -> bool {
    choose("alcMakeContextCurrent", context, handles::make_current)
}

#[unsafe(no_mangle)]
pub extern "C" fn alcGetCurrentContext() -> Handle {
    handles::current().map_or(Handle::NULL, |context| context.handle)
}

#[unsafe(no_mangle)]
pub extern "C" fn alcSetThreadContext(context: Handle) -> bool {
    choose("alcSetThreadContext", context, handles::set_thread_context)
}

#[unsafe(no_mangle)]
pub extern "C" fn alcGetThreadContext() -> Handle {
    handles::thread_context()
}

#[unsafe(no_mangle)]
pub extern "C" fn alcGetContextsDevice(context: Handle) -> Handle {
    on_context("alcGetContextsDevice", context, |context| Ok(context.device))
}

#[unsafe(no_mangle)]
pub extern "C" fn alcSuspendContext(context: Handle) {
    on_context("alcSuspendContext", context, |context| context.defer(Deferral::Properties))
}

#[unsafe(no_mangle)]
pub extern "C" fn alcProcessContext(context: Handle) {
    on_context("alcProcessContext", context, |context| context.defer(Deferral::Off))
}

//! A connection to the server, and questions about its devices.

use std::{
    env,
    ffi::{CStr, CString, c_char, c_int, c_void},
    ptr,
    rc::Rc,
    time::Duration,
};

use aloud_backend_common::{Direction, Result, TICK, WaitTimer};
use aloud_core::{BackendError, Layout};

use super::{
    mainloop::Mainloop,
    sys::{self, LibPulse},
};
use crate::channel_map::largest_layout;

/// How long the server may take over an answer.
pub const SERVER_TIMEOUT: Duration = Duration::from_secs(3);

/// A connection that was ready, with its main loop.
pub struct Context {
    pub(super) library: &'static LibPulse,
    pub(super) raw: *mut sys::Context,
    mainloop: Rc<Mainloop>,
}

// SAFETY: libpulse's objects may be used by one thread at a time. This is not `Sync`, streams
// and operations borrow it, and no `Rc` of the main loop is cloned beyond a call.
unsafe impl Send for Context {}

/// A question that the server may not have answered yet. Dropping it cancels its callback.
pub struct Operation<'a> {
    context: &'a Context,
    raw: *mut sys::Operation,
}

/// A sink or a source.
pub struct ServerDevice {
    pub id: String,
    pub description: Option<String>,
    pub layout: Layout,
    pub rate: u32,
}

impl Context {
    /// Connects to the server that the environment and `client.conf` name. It never starts one.
    pub fn connect() -> Result<Self> {
        let (library, name) = (LibPulse::get()?, program_name());
        // SAFETY: the context is checked before it is used, its main loop outlives it,
        // and null asks for the defaults.
        let context = unsafe {
            let mainloop = Mainloop::new();
            let raw = (library.pa_context_new)(mainloop.api(), name.as_ptr());
            let context = Self { library, raw, mainloop };
            if raw.is_null() {
                return Err("libpulse cannot be used in a forked process".into());
            }
            let connect = library.pa_context_connect;
            context.check(connect(raw, ptr::null(), sys::CONTEXT_NOAUTOSPAWN, ptr::null()))?;
            context
        };
        context.wait_until(SERVER_TIMEOUT, || Ok(context.state() == sys::CONTEXT_READY))?;
        Ok(context)
    }

    /// Sends what is queued, and handles what the server says within `timeout`.
    pub fn poll(&self, timeout: Duration) -> Result {
        self.mainloop.iterate(timeout)?;
        if self.state() > sys::CONTEXT_READY { Err(self.error()) } else { Ok(()) }
    }

    pub fn wait_until(&self, limit: Duration, mut done: impl FnMut() -> Result<bool>) -> Result {
        let mut timer = WaitTimer::start();
        while !done()? {
            check_timeout(&mut timer, limit)?;
            self.poll(TICK)?;
        }
        Ok(())
    }

    /// The identifier of the server's default device.
    pub fn default_device(&self, direction: Direction) -> Result<Option<String>> {
        type Defaults = (Option<String>, Option<String>);
        unsafe extern "C" fn store(
            _: *mut sys::Context,
            info: *const sys::ServerInfo,
            out: *mut c_void,
        ) {
            // SAFETY: `info` is null or valid for this call, and `out` is `defaults` below.
            unsafe {
                let Some(info) = info.as_ref() else { return };
                *out.cast::<Defaults>() =
                    (text(info.default_sink_name), text(info.default_source_name));
            }
        }
        let mut defaults = Defaults::default();
        let out = (&raw mut defaults).cast();
        // SAFETY: the operation is dropped before `defaults` is read.
        unsafe { self.operation((self.library.pa_context_get_server_info)(self.raw, store, out)) }?
            .wait(SERVER_TIMEOUT)?;
        Ok(if direction == Direction::Output { defaults.0 } else { defaults.1 })
    }

    /// The device with that identifier, or all of them, oldest first.
    pub fn devices(&self, direction: Direction, id: Option<&CStr>) -> Result<Vec<ServerDevice>> {
        unsafe extern "C" fn push(
            _: *mut sys::Context,
            info: *const sys::DeviceInfo,
            _: c_int,
            out: *mut c_void,
        ) {
            // SAFETY: `info` is null or valid for this call, and `out` is `devices` below.
            unsafe {
                let Some(info) = info.as_ref() else { return };
                (*out.cast::<Vec<ServerDevice>>()).push(ServerDevice {
                    id: text(info.name).unwrap_or_default(),
                    description: text(info.description),
                    layout: largest_layout(&info.channel_map),
                    rate: info.sample_spec.rate,
                });
            }
        }
        let Self { library, raw, .. } = *self;
        let (all, one) = match direction {
            Direction::Output => {
                (library.pa_context_get_sink_info_list, library.pa_context_get_sink_info_by_name)
            }
            Direction::Input => (
                library.pa_context_get_source_info_list,
                library.pa_context_get_source_info_by_name,
            ),
        };
        let mut devices = Vec::<ServerDevice>::new();
        let out = (&raw mut devices).cast();
        // SAFETY: the operation is dropped before `devices` is read.
        unsafe {
            self.operation(match id {
                Some(id) => one(raw, id.as_ptr(), push, out),
                None => all(raw, push, out),
            })
        }?
        .wait(SERVER_TIMEOUT)?;
        Ok(devices)
    }

    /// # Safety
    ///
    /// `raw` is null, or a new operation of this context.
    pub(super) unsafe fn operation(&self, raw: *mut sys::Operation) -> Result<Operation<'_>> {
        if raw.is_null() { Err(self.error()) } else { Ok(Operation { context: self, raw }) }
    }

    pub(super) fn check(&self, status: c_int) -> Result {
        if status < 0 { Err(self.error()) } else { Ok(()) }
    }

    pub(super) fn error(&self) -> BackendError {
        // SAFETY: the context is alive, and the message is null or static.
        let cause =
            unsafe { text((self.library.pa_strerror)((self.library.pa_context_errno)(self.raw))) };
        format!("the sound server: {}", cause.unwrap_or_default().to_lowercase()).into()
    }

    fn state(&self) -> c_int {
        // SAFETY: the context is alive.
        unsafe { (self.library.pa_context_get_state)(self.raw) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: nothing borrows the context any more, and its main loop is still there.
        unsafe {
            if !self.raw.is_null() {
                (self.library.pa_context_disconnect)(self.raw);
                (self.library.pa_context_unref)(self.raw);
            }
        }
    }
}

impl Operation<'_> {
    pub fn is_done(&self) -> bool {
        // SAFETY: this holds a reference to the operation.
        unsafe { (self.context.library.pa_operation_get_state)(self.raw) != sys::OPERATION_RUNNING }
    }

    pub fn wait(self, limit: Duration) -> Result {
        self.context.wait_until(limit, || Ok(self.is_done()))
    }
}

impl Drop for Operation<'_> {
    fn drop(&mut self) {
        // SAFETY: this holds a reference to the operation, and gives it up last.
        unsafe {
            if !self.is_done() {
                (self.context.library.pa_operation_cancel)(self.raw);
            }
            (self.context.library.pa_operation_unref)(self.raw);
        }
    }
}

pub fn check_timeout(timer: &mut WaitTimer, limit: Duration) -> Result {
    if timer.elapsed() > limit { Err("the sound server does not answer".into()) } else { Ok(()) }
}

/// # Safety
///
/// `pointer` is null or a C string.
pub(super) unsafe fn text(pointer: *const c_char) -> Option<String> {
    // SAFETY: the caller promises it.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned())
}

/// The server shows this in its mixer, and remembers a volume and a device under it.
fn program_name() -> CString {
    let path = env::current_exe().unwrap_or_default();
    let name = path.file_name().map_or("aloud".into(), |name| name.to_string_lossy());
    CString::new(name.as_bytes()).unwrap_or_default()
}

//! The two calls to RealtimeKit, over the system bus, through libdbus if that is installed.
#![allow(unsafe_code)]

use std::{
    ffi::{CStr, c_char, c_int, c_void},
    ptr,
};

const SERVICE: &CStr = c"org.freedesktop.RealtimeKit1";
const OBJECT: &CStr = c"/org/freedesktop/RealtimeKit1";
const SYSTEM_BUS: c_int = 1;
const TIMEOUT_MILLIS: c_int = 5_000;

/// Room for a `DBusMessageIter`, which is opaque and at most 72 bytes.
type Iter = [u64; 16];

crate::dynamic_library! {
    struct LibDbus = "libdbus-1.so.3";
    fn dbus_bus_get_private(c_int, *mut c_void) -> *mut c_void;
    fn dbus_connection_set_exit_on_disconnect(*mut c_void, u32);
    fn dbus_connection_send_with_reply_and_block(*mut c_void, *mut c_void, c_int, *mut c_void)
        -> *mut c_void;
    fn dbus_connection_close(*mut c_void);
    fn dbus_connection_unref(*mut c_void);
    fn dbus_message_new_method_call(*const c_char, *const c_char, *const c_char, *const c_char)
        -> *mut c_void;
    fn dbus_message_unref(*mut c_void);
    fn dbus_message_iter_init_append(*mut c_void, *mut Iter);
    fn dbus_message_iter_append_basic(*mut Iter, c_int, *const c_void) -> u32;
    fn dbus_message_iter_init(*mut c_void, *mut Iter) -> u32;
    fn dbus_message_iter_get_arg_type(*mut Iter) -> c_int;
    fn dbus_message_iter_recurse(*mut Iter, *mut Iter);
    fn dbus_message_iter_get_basic(*mut Iter, *mut c_void);
}

enum Argument {
    Text(&'static CStr),
    U32(u32),
    U64(u64),
}

/// A connection of our own to the system bus.
pub struct RealtimeKit {
    library: &'static LibDbus,
    connection: *mut c_void,
}

struct Message(&'static LibDbus, *mut c_void);

impl RealtimeKit {
    pub fn connect() -> Option<Self> {
        let library = LibDbus::get().ok()?;
        // SAFETY: the error may be null, and the connection is used only if there is one.
        unsafe {
            let connection = (library.dbus_bus_get_private)(SYSTEM_BUS, ptr::null_mut());
            (!connection.is_null()).then(|| {
                (library.dbus_connection_set_exit_on_disconnect)(connection, 0);
                Self { library, connection }
            })
        }
    }

    /// The highest `RLIMIT_RTTIME` that the service accepts.
    pub fn longest_run_micros(&self) -> Option<i64> {
        let property = [Argument::Text(SERVICE), Argument::Text(c"RTTimeUSecMax")];
        let reply = self.call(c"org.freedesktop.DBus.Properties", c"Get", &property)?;
        let (library, mut outer, mut inner, mut value) = (self.library, [0; 16], [0; 16], 0i64);
        // SAFETY: the reply outlives the iterators, and each type is checked before it is read.
        unsafe {
            let is = |iter, code: u8| (library.dbus_message_iter_get_arg_type)(iter) == code.into();
            (library.dbus_message_iter_init)(reply.1, &mut outer);
            is(&raw mut outer, b'v').then_some(())?;
            (library.dbus_message_iter_recurse)(&mut outer, &mut inner);
            is(&raw mut inner, b'x').then_some(())?;
            (library.dbus_message_iter_get_basic)(&mut inner, (&raw mut value).cast());
        }
        Some(value)
    }

    pub fn make_real_time(&self, thread: u64, priority: u32) {
        self.call(
            SERVICE,
            c"MakeThreadRealtime",
            &[Argument::U64(thread), Argument::U32(priority)],
        );
    }

    fn call(&self, interface: &CStr, method: &CStr, arguments: &[Argument]) -> Option<Message> {
        let Self { library, connection } = *self;
        let owned = |message: *mut c_void| (!message.is_null()).then(|| Message(library, message));
        let [service, object, interface, method] =
            [SERVICE, OBJECT, interface, method].map(CStr::as_ptr);
        let mut iter = [0; 16];
        // SAFETY: the names are valid, each argument is passed under the code of its own type and
        // copied at once, and the error may be null.
        unsafe {
            let call =
                owned((library.dbus_message_new_method_call)(service, object, interface, method))?;
            (library.dbus_message_iter_init_append)(call.1, &mut iter);
            for argument in arguments {
                let text;
                let (code, value) = match argument {
                    Argument::Text(value) => {
                        text = value.as_ptr();
                        (b's', (&raw const text).cast())
                    }
                    Argument::U32(value) => (b'u', ptr::from_ref(value).cast()),
                    Argument::U64(value) => (b't', ptr::from_ref(value).cast()),
                };
                (library.dbus_message_iter_append_basic)(&mut iter, code.into(), value);
            }
            let send = library.dbus_connection_send_with_reply_and_block;
            owned(send(connection, call.1, TIMEOUT_MILLIS, ptr::null_mut()))
        }
    }
}

impl Drop for RealtimeKit {
    fn drop(&mut self) {
        // SAFETY: the connection is private, so it is ours to close, and this is its last use.
        unsafe {
            (self.library.dbus_connection_close)(self.connection);
            (self.library.dbus_connection_unref)(self.connection);
        }
    }
}

impl Drop for Message {
    fn drop(&mut self) {
        // SAFETY: this holds one reference to the message.
        unsafe { (self.0.dbus_message_unref)(self.1) }
    }
}

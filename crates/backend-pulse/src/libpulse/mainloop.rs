//! A main loop for libpulse that reuses its events.
//!
//! libpulse's own allocates an event and writes to a pipe for each read from the socket, which
//! would happen on the audio thread. Timers never fire here: libpulse uses them only for time-outs,
//! and every wait in this crate has a shorter one.

use std::{
    cell::{Cell, RefCell},
    ffi::{c_int, c_short, c_void},
    io, ptr,
    rc::Rc,
    time::Duration,
};

/// `pa_io_event_flags_t`, and the same in the terms of `poll`.
const IO_FLAGS: [(c_int, c_short); 4] = [
    (1, libc::POLLIN),
    (2, libc::POLLOUT),
    (4, libc::POLLHUP),
    (8, libc::POLLERR | libc::POLLNVAL),
];

type UserData = *mut c_void;
type IoCallback = unsafe extern "C" fn(*const Api, *const Event, c_int, c_int, UserData);
type Callback = unsafe extern "C" fn(*const Api, *const Event, UserData);

/// `pa_mainloop_api`. The references are pointers that libpulse got from us and hands back.
#[repr(C)]
pub struct Api {
    userdata: UserData,
    io_new: extern "C" fn(&Mainloop, c_int, c_int, IoCallback, UserData) -> *const Event,
    io: EventApi<c_int>,
    time_new: extern "C" fn(&Mainloop, *const c_void, *const c_void, UserData) -> *const Event,
    time: EventApi<*const c_void>,
    defer_new: extern "C" fn(&Mainloop, Callback, UserData) -> *const Event,
    defer: EventApi<c_int>,
    quit: extern "C" fn(&Mainloop, c_int),
}

#[repr(C)]
struct EventApi<T> {
    enable: extern "C" fn(&Event, T),
    free: extern "C" fn(&Event),
    set_destroy: extern "C" fn(&Event, Option<Callback>),
}

/// It begins with its [`Api`], so a pointer to one is a pointer to the other.
#[repr(C)]
pub struct Mainloop {
    api: Api,
    events: RefCell<Vec<Rc<Event>>>,
    /// One for each event. Those that are not for input or output are negative, and so ignored.
    descriptors: RefCell<Vec<libc::pollfd>>,
}

struct Event {
    kind: Cell<Kind>,
    /// The flags to wait for or, of a deferred event, whether it runs.
    enabled: Cell<c_int>,
    userdata: Cell<UserData>,
    on_destroy: Cell<Option<Callback>>,
}

#[derive(Clone, Copy)]
enum Kind {
    Io(c_int, IoCallback),
    Timer,
    Deferred(Callback),
    /// It becomes vacant between iterations.
    Freed,
    Vacant,
}

extern "C" fn io_new(
    mainloop: &Mainloop,
    fd: c_int,
    flags: c_int,
    callback: IoCallback,
    userdata: UserData,
) -> *const Event {
    mainloop.add(Kind::Io(fd, callback), flags, userdata)
}

extern "C" fn time_new(
    mainloop: &Mainloop,
    _time: *const c_void,
    _callback: *const c_void,
    userdata: UserData,
) -> *const Event {
    mainloop.add(Kind::Timer, 0, userdata)
}

extern "C" fn defer_new(
    mainloop: &Mainloop,
    callback: Callback,
    userdata: UserData,
) -> *const Event {
    mainloop.add(Kind::Deferred(callback), 1, userdata)
}

extern "C" fn enable(event: &Event, flags: c_int) {
    event.enabled.set(flags);
}

extern "C" fn time_restart(_: &Event, _time: *const c_void) {}

extern "C" fn free(event: &Event) {
    event.kind.set(Kind::Freed);
}

extern "C" fn set_destroy(event: &Event, callback: Option<Callback>) {
    event.on_destroy.set(callback);
}

extern "C" fn quit(_: &Mainloop, _status: c_int) {}

impl Mainloop {
    /// libpulse keeps its address, so it cannot be in a `Box`.
    pub fn new() -> Rc<Self> {
        let api = Api {
            userdata: ptr::null_mut(),
            io_new,
            io: EventApi { enable, free, set_destroy },
            time_new,
            time: EventApi { enable: time_restart, free, set_destroy },
            defer_new,
            defer: EventApi { enable, free, set_destroy },
            quit,
        };
        Rc::new(Self { api, events: RefCell::default(), descriptors: RefCell::default() })
    }

    pub fn api(&self) -> *const Api {
        ptr::from_ref(self).cast()
    }

    /// Runs the deferred events or, if there are none, waits for the others.
    pub fn iterate(&self, timeout: Duration) -> io::Result<()> {
        self.recycle();
        let mut has_deferred = false;
        for event in self.events() {
            if let (Kind::Deferred(callback), 1..) = (event.kind.get(), event.enabled.get()) {
                has_deferred = true;
                // SAFETY: libpulse gave this callback and its data for an event that is not freed.
                unsafe { callback(self.api(), &*event, event.userdata.get()) };
            }
        }
        if has_deferred { Ok(()) } else { self.poll(timeout) }
    }

    fn poll(&self, timeout: Duration) -> io::Result<()> {
        let mut descriptors = self.descriptors.borrow_mut();
        descriptors.clear();
        descriptors.extend(self.events().map(|event| {
            let fd = if let Kind::Io(fd, _) = event.kind.get() { fd } else { -1 };
            let wanted = IO_FLAGS.iter().filter(|it| event.enabled.get() & it.0 != 0);
            libc::pollfd { fd, events: wanted.map(|it| it.1).sum(), revents: 0 }
        }));
        let (count, millis) = (descriptors.len() as libc::nfds_t, timeout.as_millis() as c_int);
        // SAFETY: there are that many descriptors.
        if unsafe { libc::poll(descriptors.as_mut_ptr(), count, millis) } < 0 {
            let error = io::Error::last_os_error();
            return if error.kind() == io::ErrorKind::Interrupted { Ok(()) } else { Err(error) };
        }
        for (descriptor, event) in descriptors.iter().zip(self.events()) {
            let flags =
                IO_FLAGS.iter().filter(|it| descriptor.revents & it.1 != 0).map(|it| it.0).sum();
            if let (Kind::Io(fd, callback), 1..) = (event.kind.get(), flags) {
                // SAFETY: libpulse gave this callback and its data for an event that is not freed.
                unsafe { callback(self.api(), &*event, fd, flags, event.userdata.get()) };
            }
        }
        Ok(())
    }

    /// Borrows nothing between items, since a callback may add events.
    fn events(&self) -> impl Iterator<Item = Rc<Event>> {
        (0..).map_while(|index| self.events.borrow().get(index).cloned())
    }

    fn add(&self, kind: Kind, enabled: c_int, userdata: UserData) -> *const Event {
        let vacant = self.events().find(|event| matches!(event.kind.get(), Kind::Vacant));
        let event = vacant.unwrap_or_else(|| {
            let (enabled, userdata, on_destroy) = Default::default();
            let event = Rc::new(Event { kind: Kind::Vacant.into(), enabled, userdata, on_destroy });
            self.events.borrow_mut().push(event.clone());
            event
        });
        event.kind.set(kind);
        event.enabled.set(enabled);
        event.userdata.set(userdata);
        Rc::as_ptr(&event)
    }

    fn recycle(&self) {
        for event in self.events().filter(|event| matches!(event.kind.get(), Kind::Freed)) {
            if let Some(callback) = event.on_destroy.take() {
                // SAFETY: libpulse gave this callback, to be called once after the event is freed.
                unsafe { callback(self.api(), &*event, event.userdata.get()) };
            }
            event.kind.set(Kind::Vacant);
        }
    }
}

impl Drop for Mainloop {
    fn drop(&mut self) {
        self.events().for_each(|event| free(&event));
        self.recycle();
    }
}

//! Real-time scheduling on Linux, and surviving `RLIMIT_RTTIME`.
//!
//! RealtimeKit promotes only processes that have that limit: the longest that a real-time thread
//! may run without sleeping. The kernel sends `SIGXCPU` at the soft limit and `SIGKILL` at the hard
//! one. An overloaded mixer or a busy buffer callback must not end the program, so the signal's
//! handler returns the audio threads to normal priority.
#![allow(unsafe_code)]

use std::{
    ffi::c_int,
    mem, ptr,
    sync::{
        Arc, Weak,
        atomic::{AtomicI32, Ordering::SeqCst},
    },
};

use aloud_core::raw::spawn;
use libc::{RLIM_INFINITY, RLIMIT_CPU, RLIMIT_RTTIME, SIGXCPU, rlim_t, rlimit};

use super::rtkit::RealtimeKit;

pub type ThreadId = libc::pid_t;

/// The lowest: below the sound servers, which the thread feeds.
const PRIORITY: c_int = 1;
/// Under a shorter hard limit, in microseconds, the signal might not come a tick before the kill.
const SHORTEST_LIMIT: rlim_t = 40_000;

/// The threads that the signal demotes. Zero is a free slot.
static THREADS: [AtomicI32; 32] = [const { AtomicI32::new(0) }; 32];

/// A slot in [`THREADS`].
#[derive(Debug)]
pub struct Registration(&'static AtomicI32);

impl Drop for Registration {
    fn drop(&mut self) {
        // The thread may go on for a little, and the signal would no longer find it.
        set_policy(self.0.load(SeqCst), libc::SCHED_OTHER, 0);
        self.0.store(0, SeqCst);
    }
}

/// Makes sure that at least this thread can take the signal.
pub fn prepare_current_thread() -> ThreadId {
    // SAFETY: the set is valid when zeroed, and the calls keep no pointer.
    unsafe {
        let mut signals = mem::zeroed();
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, SIGXCPU);
        if limits().0.rlim_cur == RLIM_INFINITY {
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &signals, ptr::null_mut());
        }
        libc::syscall(libc::SYS_gettid) as ThreadId
    }
}

/// Asks the kernel, and then RealtimeKit. That can take long, so it gets a thread of its own.
pub fn promote(thread: ThreadId) -> Option<Arc<Registration>> {
    let slot = THREADS.iter().find(|it| it.compare_exchange(0, thread, SeqCst, SeqCst).is_ok())?;
    let registration = Arc::new(Registration(slot));
    if set_policy(thread, libc::SCHED_RR, PRIORITY) {
        return limit_run_time(RLIM_INFINITY).then_some(registration);
    }
    let wanted = Arc::downgrade(&registration);
    spawn("aloud-rtkit", move || _ = ask_realtime_kit(thread, &wanted)).ok()?;
    Some(registration)
}

fn ask_realtime_kit(thread: ThreadId, wanted: &Weak<Registration>) -> Option<()> {
    let service = RealtimeKit::connect()?;
    let limit = service.longest_run_micros()?.try_into().ok()?;
    let _registration = wanted.upgrade()?;
    limit_run_time(limit).then(|| service.make_real_time(thread as u64, PRIORITY as u32))
}

/// Lowers the hard limit to `most`, and tells whether a real-time thread is safe under it.
fn limit_run_time(most: rlim_t) -> bool {
    let (cpu_time, run_time) = limits();
    let hard = run_time.rlim_max.min(most);
    if hard == RLIM_INFINITY && run_time.rlim_cur == RLIM_INFINITY {
        return true;
    }
    // A limit on processor time sends the same signal, and that one must end the program.
    if hard < SHORTEST_LIMIT || cpu_time.rlim_cur != RLIM_INFINITY || !install_handler() {
        return false;
    }
    let limit = rlimit { rlim_cur: run_time.rlim_cur.min(hard / 2), rlim_max: hard };
    // SAFETY: the call only reads `limit`.
    unsafe { libc::setrlimit(RLIMIT_RTTIME, &limit) == 0 }
}

/// `RLIMIT_CPU` and `RLIMIT_RTTIME`.
fn limits() -> (rlimit, rlimit) {
    let limits = [RLIMIT_CPU, RLIMIT_RTTIME].map(|resource| {
        let mut limit = rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the call only writes `limit`.
        unsafe { libc::getrlimit(resource, &mut limit) };
        limit
    });
    limits.into()
}

/// Takes the signal, unless the program has a use for it.
fn install_handler() -> bool {
    let handler = demote_all as extern "C" fn(c_int) as libc::sighandler_t;
    // SAFETY: a zeroed `sigaction` is valid, and the handler is async-signal-safe.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(SIGXCPU, ptr::null(), &mut action);
        if action.sa_sigaction != libc::SIG_DFL {
            return action.sa_sigaction == handler;
        }
        (action.sa_sigaction, action.sa_flags) = (handler, libc::SA_RESTART | libc::SA_ONSTACK);
        libc::sigaction(SIGXCPU, &action, ptr::null_mut()) == 0
    }
}

extern "C" fn demote_all(_signal: c_int) {
    // SAFETY: this is the calling thread's own `errno`, which a handler must leave as it was.
    let (errno, saved) = unsafe { (libc::__errno_location(), *libc::__errno_location()) };
    for thread in THREADS.iter().map(|it| it.load(SeqCst)).filter(|&it| it != 0) {
        set_policy(thread, libc::SCHED_OTHER, 0);
    }
    // SAFETY: as above.
    unsafe { *errno = saved };
}

fn set_policy(thread: ThreadId, policy: c_int, priority: c_int) -> bool {
    // RealtimeKit sets this flag, and only a privileged process may clear it.
    let policy = policy | libc::SCHED_RESET_ON_FORK;
    // SAFETY: the kernel's `sched_param` is one `int`, which it only reads. Signal 0 only checks
    // that the thread is ours, which it is not in a forked child.
    unsafe {
        libc::syscall(libc::SYS_tgkill, libc::getpid(), thread, 0) == 0
            && libc::syscall(libc::SYS_sched_setscheduler, thread, policy, &raw const priority) == 0
    }
}

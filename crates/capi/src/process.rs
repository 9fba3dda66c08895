//! The library's life in a process: staying loaded, and what it does as the process ends.

use aloud::raw::{contain, finish_recordings, finish_recordings_alone};

/// Whether Windows has ended all other threads, perhaps while they held our locks. The destructors
/// of a game's DLLs run after that, so their calls must do nothing.
#[inline(always)]
pub(crate) fn is_ending() -> bool {
    cfg_select! {
        windows => windows::RtlDllShutdownInProgress() != 0,
        _ => false,
    }
}

/// Completes recordings after the program's own exit handlers, which may still play and close.
extern "C" fn at_exit() {
    let _ = contain("aloud", if is_ending() { finish_recordings_alone } else { finish_recordings });
}

// SAFETY: the section holds functions that the loader calls with no arguments, as this one is.
#[cfg(all(unix, not(target_vendor = "apple")))]
#[unsafe(link_section = ".fini_array")]
#[used]
static AT_EXIT: extern "C" fn() = at_exit;

/// These systems have neither that section nor the linker's `-z nodelete`.
// SAFETY: as above.
#[cfg(any(windows, target_vendor = "apple"))]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[used]
static AT_LOAD: extern "C" fn() = {
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> i32;
    }
    extern "C" fn at_load() {
        stay_loaded(at_load as _);
        atexit(at_exit);
    }
    at_load
};

/// Keeps the library that holds `address` from being unloaded, as its threads may still run.
#[cfg(windows)]
fn stay_loaded(address: *const ()) {
    const PIN_BY_ADDRESS: u32 = 0x1 | 0x4;
    // SAFETY: the address is only looked up, and the result has a place.
    unsafe { windows::GetModuleHandleExW(PIN_BY_ADDRESS, address.cast(), &mut 0) };
}

#[cfg(target_vendor = "apple")]
fn stay_loaded(address: *const ()) {
    let mut found = std::mem::MaybeUninit::uninit();
    // SAFETY: the address is only looked up. If it is found, the path of a loaded image is written.
    unsafe {
        if libc::dladdr(address.cast(), found.as_mut_ptr()) != 0 {
            let mode = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
            libc::dlopen(found.assume_init().dli_fname, mode);
        }
    }
}

#[cfg(windows)]
mod windows {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        pub fn GetModuleHandleExW(flags: u32, address: *const u16, module: *mut usize) -> i32;
    }

    #[link(name = "ntdll")]
    unsafe extern "system" {
        pub safe fn RtlDllShutdownInProgress() -> u8;
    }
}

//! Maps the library's code and tables ahead of time. Otherwise the first block that needs a page of
//! them waits for a page fault on the audio thread, and perhaps for the disk.

use std::{
    ffi::{c_int, c_void},
    slice,
    sync::Once,
};

/// Anything larger is a program that the library was linked into, with data of its own.
const LARGEST_SEGMENT: usize = 16 << 20;

pub(crate) fn preload() {
    static DONE: Once = Once::new();
    // SAFETY: the callback has the right type, and does not use the pointer.
    DONE.call_once(|| _ = unsafe { libc::dl_iterate_phdr(Some(visit), std::ptr::null_mut()) });
}

unsafe extern "C" fn visit(module: *mut libc::dl_phdr_info, _: usize, _: *mut c_void) -> c_int {
    // SAFETY: the loader passes a module's description, which points to that many headers.
    let (base, headers) = unsafe {
        let libc::dl_phdr_info { dlpi_addr, dlpi_phdr, dlpi_phnum, .. } = *module;
        (dlpi_addr as usize, slice::from_raw_parts(dlpi_phdr, dlpi_phnum.into()))
    };
    let read_only =
        headers.iter().filter(|it| it.p_type == libc::PT_LOAD && it.p_flags & libc::PF_W == 0);
    let segments = read_only.map(|it| {
        let start = base + it.p_vaddr as usize;
        start..start + it.p_memsz as usize
    });
    if !segments.clone().any(|it| it.contains(&(preload as *const ()).addr())) {
        return 0;
    }
    // SAFETY: this call has no preconditions.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    for segment in segments.filter(|it| it.len() <= LARGEST_SEGMENT) {
        let start = segment.start / page * page;
        // SAFETY: the advice changes no memory. A kernel that lacks it refuses, which does no harm.
        unsafe {
            libc::madvise(start as *mut c_void, segment.end - start, libc::MADV_POPULATE_READ)
        };
    }
    1
}

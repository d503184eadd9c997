//! Wipes what WebKit and GTK free in this process. Text passes through them on its way to and from the page, and unlike the
//! page's process, this one outlives a lock.
//!
//! A symbol of the program's own comes before glibc's, for every library that it loads.
#![allow(unsafe_code, reason = "it takes the place of three of the C library's functions")]

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, OnceLock};

const RTLD_NEXT: *mut c_void = -1_isize as _;

unsafe extern "C" {
    fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void;
    fn malloc(size: usize) -> *mut c_void;
    fn malloc_usable_size(block: *mut c_void) -> usize;
    fn explicit_bzero(block: *mut c_void, size: usize);
}

/// Has WebKit take its memory from the C library, and not from its own allocator. It asks as it is loaded, which is too
/// early to set a variable. And the page's process, which would inherit one, takes less memory without.
#[unsafe(no_mangle)]
unsafe extern "C" fn getenv(name: *const c_char) -> *const c_char {
    type GetEnv = unsafe extern "C" fn(*const c_char) -> *const c_char;
    // SAFETY: the next symbol of this name is glibc's, which has this signature.
    static USUAL: LazyLock<GetEnv> =
        LazyLock::new(|| unsafe { std::mem::transmute::<*mut c_void, GetEnv>(dlsym(RTLD_NEXT, c"getenv".as_ptr())) });
    // SAFETY: the caller passes a C string.
    unsafe { if CStr::from_ptr(name) == c"Malloc" { c"1".as_ptr() } else { USUAL(name) } }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free(block: *mut c_void) {
    type Free = unsafe extern "C" fn(*mut c_void);
    static USUAL: OnceLock<Free> = OnceLock::new();
    static IS_SOUGHT: AtomicBool = AtomicBool::new(false);
    // SAFETY: the caller passes a live block, or null, whose size is 0. The next `free` is that of the allocator in use,
    // which may be a preloaded one.
    unsafe {
        explicit_bzero(block, malloc_usable_size(block));
        // The search may itself free a block, which then stays.
        if USUAL.get().is_none() && !IS_SOUGHT.swap(true, Ordering::Relaxed) {
            _ = USUAL.set(std::mem::transmute::<*mut c_void, Free>(dlsym(RTLD_NEXT, c"free".as_ptr())));
        }
        USUAL.get().inspect(|usual| usual(block));
    }
}

/// The usual one would leave the old block as it is.
#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: as for `free`. No more is copied than either block holds.
    unsafe {
        let room = malloc_usable_size(block);
        if size <= room && size > room / 2 {
            return block;
        }
        if size == 0 && !block.is_null() {
            free(block);
            return std::ptr::null_mut();
        }
        let moved = malloc(size);
        if !moved.is_null() && !block.is_null() {
            moved.cast::<u8>().copy_from_nonoverlapping(block.cast(), size.min(room));
            free(block);
        }
        moved
    }
}

//! Wipes the places where a key stays after the value that held it has gone: stacks, registers and SQLite's heap.
//! Rust's heap is wiped by the programs' allocator.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::sync::OnceLock;

use libsqlite3_sys::{
    SQLITE_CONFIG_GETMALLOC, SQLITE_CONFIG_MALLOC, SQLITE_CONFIG_MEMSTATUS, SQLITE_CONFIG_PAGECACHE, SQLITE_OK,
    sqlite3_config, sqlite3_mem_methods,
};

/// Several times what any work with a key takes, in a build without optimisation too.
const STACK: usize = 256 << 10;

/// Several times what sealing one value takes.
const SEALING_STACK: usize = if cfg!(debug_assertions) { 64 << 10 } else { 16 << 10 };

fn wiping<const BYTES: usize, T>(work: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn below<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    let result = below(work);
    zeroize::zeroize_stack::<BYTES>();
    result
}

/// Does work with a key on a thread of its own, whose registers end with it and whose stack is wiped. A secret in the
/// result must be behind a pointer, or each move would copy it.
pub fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let work = || wiping::<STACK, T>(work);
    std::thread::scope(|scope| scope.spawn(work).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// The same for small work on a connection's thread, which ends at a lock.
pub(crate) fn wiped<T>(work: impl FnOnce() -> T) -> T {
    wiping::<SEALING_STACK, T>(work)
}

/// SQLite's own allocator.
struct Heap {
    allocate: unsafe extern "C" fn(c_int) -> *mut c_void,
    size: unsafe extern "C" fn(*mut c_void) -> c_int,
    free: unsafe extern "C" fn(*mut c_void),
}

static HEAP: OnceLock<Option<Heap>> = OnceLock::new();

/// Has SQLite wipe what it frees: decrypted pages, and a key that was bound to `ATTACH`. Call it before any other use
/// of SQLite. `PRAGMA cipher_memory_security` does the same, but with two system calls for each block.
#[allow(unsafe_code)]
pub(crate) fn wipe_sqlite_heap() {
    // SAFETY: every connection is opened after this has returned, so no thread is inside SQLite. The cache's
    // option takes a pointer that may be null and two `int`s, and that of statistics one `int`. The others take a
    // pointer to a table of methods, which the first fills and the second copies.
    HEAP.get_or_init(|| unsafe {
        // Each temporary table of a statement would begin with a block of 20 pages, all to be wiped, and use one or two.
        sqlite3_config(SQLITE_CONFIG_PAGECACHE, std::ptr::null_mut::<c_void>(), 0 as c_int, 0 as c_int);
        // Counting bytes would have all connections take turns at each allocation.
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0 as c_int);
        let mut usual = MaybeUninit::<sqlite3_mem_methods>::uninit();
        let usual =
            (sqlite3_config(SQLITE_CONFIG_GETMALLOC, usual.as_mut_ptr()) == SQLITE_OK).then(|| usual.assume_init())?;
        let heap = Heap { allocate: usual.xMalloc?, size: usual.xSize?, free: usual.xFree? };
        let wiping = sqlite3_mem_methods { xFree: Some(free), xRealloc: Some(reallocate), ..usual };
        (sqlite3_config(SQLITE_CONFIG_MALLOC, &raw const wiping) == SQLITE_OK).then_some(heap)
    });
}

#[allow(unsafe_code)]
unsafe extern "C" fn free(block: *mut c_void) {
    let Some(Some(heap)) = HEAP.get() else { return };
    // SAFETY: SQLite passes a live block of this heap, never null. The compiler cannot see that the last call frees it,
    // so the zeros are written.
    unsafe {
        block.cast::<u8>().write_bytes(0, (heap.size)(block) as usize);
        (heap.free)(block);
    }
}

#[allow(unsafe_code)]
unsafe extern "C" fn reallocate(block: *mut c_void, size: c_int) -> *mut c_void {
    let Some(Some(heap)) = HEAP.get() else { return std::ptr::null_mut() };
    // SAFETY: SQLite passes a live block of this heap and a size above 0. No more is copied than either block holds.
    unsafe {
        let moved = (heap.allocate)(size);
        if !moved.is_null() {
            moved.cast::<u8>().copy_from_nonoverlapping(block.cast(), size.min((heap.size)(block)) as usize);
            free(block);
        }
        moved
    }
}

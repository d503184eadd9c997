//! Makes a page of zeros count as damage.
//!
//! In a database that gives space back, SQLCipher takes such a page for one past the end of the file, and lets it
//! through unauthenticated. Failing disks and interrupted copies leave zeros, which would then end a long text.

use std::ffi::{c_char, c_int, c_void};
use std::sync::OnceLock;

use libsqlite3_sys::{SQLITE_OK, SQLITE_OPEN_MAIN_DB, sqlite3_file, sqlite3_io_methods, sqlite3_vfs};

use crate::connection::PAGE_BYTES;

type Open = unsafe extern "C" fn(*mut sqlite3_vfs, *const c_char, *mut sqlite3_file, c_int, *mut c_int) -> c_int;

/// How SQLite's own file system opens a file.
static OPEN: OnceLock<Option<Open>> = OnceLock::new();

/// The system's methods for a file with another `xRead`. SQLite holds a pointer to the first field.
#[repr(C)]
struct Methods {
    guarded: sqlite3_io_methods,
    usual: &'static sqlite3_io_methods,
}

/// One for each table of methods that the system has used.
static METHODS: std::sync::Mutex<Vec<&'static Methods>> = std::sync::Mutex::new(Vec::new());

/// Call it before the first connection is opened.
#[allow(unsafe_code)]
pub(crate) fn refuse() {
    // SAFETY: SQLite's default file system lasts as long as the program, and so does the copy that takes its place.
    OPEN.get_or_init(|| unsafe {
        let usual = *libsqlite3_sys::sqlite3_vfs_find(std::ptr::null()).as_ref()?;
        let guarded = sqlite3_vfs { zName: c"carrel".as_ptr(), xOpen: Some(open), ..usual };
        libsqlite3_sys::sqlite3_vfs_register(Box::leak(Box::new(guarded)), 1);
        usual.xOpen
    });
}

#[allow(unsafe_code)]
unsafe extern "C" fn open(
    system: *mut sqlite3_vfs,
    name: *const c_char,
    file: *mut sqlite3_file,
    flags: c_int,
    granted: *mut c_int,
) -> c_int {
    let Some(Some(usual_open)) = OPEN.get() else { return libsqlite3_sys::SQLITE_CANTOPEN };
    // SAFETY: the arguments are SQLite's own. An opened file points to a static table of methods.
    unsafe {
        let status = usual_open(system, name, file, flags, granted);
        if status == SQLITE_OK && flags & SQLITE_OPEN_MAIN_DB != 0 {
            let (usual, mut all) = (&*(*file).pMethods, METHODS.lock().unwrap_or_else(|held| held.into_inner()));
            let at = all.iter().position(|known| std::ptr::eq(known.usual, usual)).unwrap_or_else(|| {
                all.push(Box::leak(Box::new(Methods {
                    guarded: sqlite3_io_methods { xRead: Some(read), ..*usual },
                    usual,
                })));
                all.len() - 1
            });
            (*file).pMethods = std::ptr::from_ref(all[at]).cast();
        }
        status
    }
}

#[allow(unsafe_code)]
unsafe extern "C" fn read(file: *mut sqlite3_file, buffer: *mut c_void, length: c_int, offset: i64) -> c_int {
    // SAFETY: only `open` installs this function, in a `Methods`. A read that succeeds has filled `length` bytes.
    unsafe {
        let Some(usual_read) = (*(*file).pMethods.cast::<Methods>()).usual.xRead else {
            return libsqlite3_sys::SQLITE_IOERR;
        };
        let status = usual_read(file, buffer, length, offset);
        if status == SQLITE_OK && length as u64 == PAGE_BYTES {
            let page = std::slice::from_raw_parts_mut(buffer.cast::<u8>(), length as usize);
            if page.iter().all(|byte| *byte == 0) {
                page.fill(0xff);
            }
        }
        status
    }
}

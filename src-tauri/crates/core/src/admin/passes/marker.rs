//! A program's pass has an empty file beside its socket, whose time is the pass's end. It tells a process that holds no
//! key whether the pass only waits for an unlock, and whoever serves the pass holds its lock. A pass without one has ended.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::base::api::{PassId, Time};

const EXTENSION: &str = "pass";
/// A file that is being made has the present time for a moment.
const GRACE: Duration = Duration::from_secs(60);

/// Short, since a socket's whole path may have only about 100 bytes.
pub(super) fn socket(home: &Path, pass: PassId) -> PathBuf {
    home.join("passes").join(hex::encode(&pass.0.as_bytes()[..8]))
}

fn path(home: &Path, pass: PassId) -> PathBuf {
    socket(home, pass).with_extension(EXTENSION)
}

fn end(file: &Path) -> Option<SystemTime> {
    fs::metadata(file).and_then(|metadata| metadata.modified()).ok()
}

pub(super) fn create(home: &Path, pass: PassId, until: Time) -> io::Result<()> {
    carrel_access::create_private_folder(&home.join("passes"))?;
    #[cfg(unix)]
    fs::set_permissions(home.join("passes"), std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    File::create(path(home, pass))?.set_modified(jiff::Timestamp::from(until).try_into().map_err(io::Error::other)?)
}

/// Whether the pass has not been seen to end.
pub(super) fn stands(home: &Path, pass: PassId) -> bool {
    end(&path(home, pass)).is_some_and(|end| end > SystemTime::now())
}

/// The right to serve the pass, for as long as the file is open. `None` while another session has it.
pub(super) fn claim(home: &Path, pass: PassId) -> io::Result<Option<File>> {
    let file = File::options().read(true).write(true).open(path(home, pass))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// The database decides whether a pass works, so a file that stays costs only the wording of an error.
pub(super) fn remove(home: &Path, pass: PassId) {
    let _ = fs::remove_file(path(home, pass));
}

/// Removes what is left of passes that expired while nobody served them.
pub(super) fn sweep(home: &Path) {
    for file in fs::read_dir(home.join("passes")).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let is_marker = file.extension().is_some_and(|extension| extension == EXTENSION);
        if is_marker && end(&file).is_some_and(|end| end + GRACE < SystemTime::now()) {
            let _ = fs::remove_file(file.with_extension(""));
            let _ = fs::remove_file(file);
        }
    }
}

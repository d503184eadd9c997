//! Free space, and saying how much is missing where.

use std::io::{ErrorKind, Write};
use std::path::Path;

use sqlx::SqliteConnection;

use crate::connection::PAGE_BYTES;
use crate::{Database, Error, Result};

pub(crate) const MB: u64 = 1_000_000;
/// What SQLite needs for the first part of that index.
const INDEX_BYTES: usize = 32 << 10;

/// A file system that does not say is taken to have room: the work then finds out.
pub fn free_space(path: &Path) -> u64 {
    fs4::available_space(path).unwrap_or(u64::MAX)
}

/// Says that the disk of `directory` needs so many bytes free.
pub fn no_room(directory: &Path, bytes: u64) -> Error {
    let free_mb = fs4::available_space(directory).unwrap_or(0) / MB;
    // What failed needed more than there is, whatever was expected.
    Error::NoRoom { directory: directory.into(), needed_mb: bytes.div_ceil(MB).max(free_mb + 1), free_mb }
}

pub(crate) fn require(directory: &Path, bytes: u64) -> Result<()> {
    if free_space(directory) < bytes { Err(no_room(directory, bytes)) } else { Ok(()) }
}

/// Whether the file `-shm` is there, or can be made. A quota does not show in the free space, so this writes.
pub(crate) fn for_index_of_log(database: &Path) -> bool {
    let index = database.with_extension("db-shm");
    let trial = || tempfile::tempfile_in(database.parent().unwrap_or(database))?.write_all(&[0; INDEX_BYTES]);
    index.metadata().is_ok_and(|index| index.len() >= INDEX_BYTES as u64)
        || !trial().is_err_and(|error| matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded))
}

pub(crate) async fn bytes_in_use(connection: &mut SqliteConnection) -> Result<u64> {
    let sql = "SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count";
    Ok(sqlx::query_scalar::<_, u64>(sql).fetch_one(connection).await? * PAGE_BYTES)
}

impl Database {
    /// Fails unless so many bytes can be stored. They pass through the log, and so need their room twice.
    pub fn require_room(&self, bytes: u64) -> Result<()> {
        // Each page gives 2% to its authentication.
        require(&self.folder.0, 2 * (bytes + bytes / 40))
    }

    /// The size of a copy.
    pub async fn bytes_in_use(&self) -> Result<u64> {
        bytes_in_use(&mut *self.read().await?).await
    }
}

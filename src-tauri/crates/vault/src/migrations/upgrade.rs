//! Bringing a workspace or an unpacked backup to the current format, and finding the room for it.

use std::io::ErrorKind;
use std::path::Path;

use sqlx::{Connection, SqliteConnection};

use super::{Census, Steps, pending, run};
use crate::database_key::DatabaseKey;
use crate::{Database, Error, Result, connection, database};

const MB: u64 = 1_000_000;
/// As SQLCipher 4 has it.
const PAGE_BYTES: u64 = 4096;

impl Database {
    /// Migrates a copy, which takes over as the next generation of a rotation does. A process of an older version
    /// that has the workspace open finishes its transaction first, and finds a newer format at its next.
    pub(crate) async fn upgrade(&self) -> Result<()> {
        if pending(&mut *self.read().await?, self.steps).await?.is_empty() {
            return Ok(());
        }
        match self.replace_with_migrated_copy().await {
            // Damage that was there before trips the same checks as a bad step.
            Err(
                error @ (Error::DamagedDatabase
                | Error::MigrationMiscounts { .. }
                | Error::MigrationBreaks { .. }
                | Error::MigrationFailed { .. }),
            ) => self.check().await.and(Err(of_a_sound_original(error, self.steps))),
            other => other,
        }
    }

    async fn replace_with_migrated_copy(&self) -> Result<()> {
        let lock = self.folder.lock_exclusive().await?;
        let current = self.current(&lock).await?;
        let mut old = current.pool.acquire().await?;
        // Another process may have had the lock first.
        if pending(&mut old, self.steps).await?.is_empty() {
            return Ok(());
        }
        // The draft of one that was killed would count against the room.
        self.folder.sweep(current.number, &lock);
        let room = Room { copy: bytes_in_use(&mut old).await?, free: free_space(&self.folder.0) };
        if room.free < room.copy {
            return Err(room.refusal());
        }
        let census = Census::take(&mut old).await?;
        drop(old);

        let migrating = async {
            let mut draft = self.copy(lock).await?;
            run(&mut draft, self.steps, census).await?;
            draft.commit(None).await
        };
        migrating.await.map_err(|error| room.explain(error))
    }
}

/// Checks and migrates a backup's database where it was unpacked, since that is a copy already.
pub(crate) async fn upgrade_unpacked(path: &Path, key: &DatabaseKey, steps: Steps) -> Result<SqliteConnection> {
    let mut copy = connection::open(path, key).await?;
    database::check(&mut copy).await?;
    if pending(&mut copy, steps).await?.is_empty() {
        return Ok(copy);
    }
    let unpacked = path.metadata()?.len();
    let room = Room { copy: unpacked, free: free_space(path).saturating_add(unpacked) };
    let migrating = async {
        let census = Census::take(&mut copy).await?;
        run(&mut copy, steps, census).await?;
        copy.close().await?;
        let mut fresh = connection::open(path, key).await?;
        database::check(&mut fresh).await?;
        Ok(fresh)
    };
    migrating.await.map_err(|error| room.explain(of_a_sound_original(error, steps)))
}

/// Nobody must be told that a workspace is damaged, and delete it, when only its migrated copy is.
fn of_a_sound_original(error: Error, steps: Steps) -> Error {
    match error {
        Error::DamagedDatabase => {
            Error::MigrationFailed { format: steps.len() as u32, cause: "integrity_check".into() }
        }
        other => other,
    }
}

/// In bytes, before the copy is made.
struct Room {
    copy: u64,
    free: u64,
}

impl Room {
    /// Enough for a step that rebuilds every table. Most need less, so a migration is tried whenever the copy fits.
    fn enough(&self) -> u64 {
        2 * self.copy + MB
    }

    fn refusal(&self) -> Error {
        Error::NoRoomToMigrate { needed_mb: self.enough().div_ceil(MB), free_mb: self.free / MB }
    }

    fn explain(&self, error: Error) -> Error {
        let is_of_the_disk = match &error {
            Error::Io(error) => error.kind() == ErrorKind::StorageFull,
            other => matches!(other, Error::Unwritable(_)),
        };
        if is_of_the_disk && self.free < self.enough() { self.refusal() } else { error }
    }
}

async fn bytes_in_use(connection: &mut SqliteConnection) -> Result<u64> {
    let pages: u64 =
        sqlx::query_scalar("SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count")
            .fetch_one(connection)
            .await?;
    Ok(pages * PAGE_BYTES)
}

/// A file system that does not say is taken to have room: the copy then finds out.
fn free_space(path: &Path) -> u64 {
    fs4::available_space(path).unwrap_or(u64::MAX)
}

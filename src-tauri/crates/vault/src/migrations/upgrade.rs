//! Bringing a workspace or an unpacked backup to the current format, and finding the room for it.

use std::path::Path;

use sqlx::{Connection, Executor, SqliteConnection};

use super::{Census, Steps, pending, run};
use crate::database_key::DatabaseKey;
use crate::room::{MB, free_space};
use crate::{Boxed, Database, Error, Result, Work, connection, database};

impl Database {
    /// Migrates a copy, which takes over as the next generation of a rotation does. A process of an older version
    /// that has the workspace open finishes its transaction first, and finds a newer format at its next.
    pub(crate) async fn upgrade(&self) -> Result<()> {
        if pending(&mut *self.read().await?, self.steps).await?.is_empty() {
            return Ok(());
        }
        match self.replace_with_migrated_copy(false).await {
            // Damage that was there before trips the same checks as a bad step.
            Err(error) if is_of_the_data(&error) => match self.check().await {
                Err(Error::DamagedDatabase) => (self.replace_with_migrated_copy(true).await)
                    .map_err(|error| if is_of_the_data(&error) { Error::Unrepairable } else { error }),
                checked => checked.and(Err(of_a_sound_original(error, self.steps))),
            },
            other => other,
        }
    }

    fn replace_with_migrated_copy<'a>(&'a self, is_damaged: bool) -> Boxed<'a, Result<()>> {
        Box::pin(async move {
            // The older version knows no other lock.
            let (writer, lock) = self.folder.lock_all(Work::Copy).await?;
            let held = self.hold(writer, Some(lock)).await?;
            let mut old = held.old.pool.acquire().await?;
            // Another process may have had the lock first.
            if pending(&mut old, self.steps).await?.is_empty() {
                return Ok(());
            }
            let room = Room { copy: held.bytes, free: free_space(&self.folder.0) };
            if room.free < room.copy {
                return Err(room.refusal());
            }
            let census = if is_damaged { None } else { Some(Census::take(&mut old).await?) };
            drop(old);

            let migrating = async {
                let (mut draft, gaps) = held.copy(is_damaged).await?;
                let census = match census.filter(|_| gaps.is_none()) {
                    Some(census) => census,
                    None => Census::take(&mut draft).await?,
                };
                run(&mut draft, self.steps, census, gaps.is_some()).await?;
                if let Some(gaps) = gaps {
                    draft.has_lost = gaps.settle(&mut draft).await?;
                }
                draft.commit(None).await
            };
            migrating.await.map_err(|error| room.explain(error))
        })
    }
}

fn is_of_the_data(error: &Error) -> bool {
    use Error::*;

    matches!(
        error,
        DamagedDatabase | Database(_) | MigrationMiscounts { .. } | MigrationBreaks { .. } | MigrationFailed { .. }
    )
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
        if !sqlx::query_scalar::<_, bool>("PRAGMA auto_vacuum").fetch_one(&mut copy).await? {
            // Only a new file can be made to give space back.
            let new = path.with_file_name("draft.db");
            copy.execute("PRAGMA auto_vacuum = INCREMENTAL").await?;
            sqlx::query("VACUUM INTO ?").bind(connection::name(&new)?).execute(&mut copy).await?;
            copy.close().await?;
            std::fs::rename(new, path)?;
            copy = connection::open(path, key).await?;
        }
        run(&mut copy, steps, census, false).await?;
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
        let is_of_the_disk = error.is_full() || matches!(error, Error::Unwritable(_));
        if is_of_the_disk && self.free < self.enough() { self.refusal() } else { error }
    }
}

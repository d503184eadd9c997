//! Rotation of the database key, together with the change of members or keys that calls for it. A migration
//! is such a change too.
//!
//! The next generation is a copy under a new key. It takes the change, is verified through a fresh connection,
//! and comes into force when the key file is replaced. That rename is the only commit point, so a crash at any
//! step leaves either the old workspace or the new one, whole.

use std::fs;
use std::ops::{Deref, DerefMut};

use sqlx::{Connection, Executor, SqliteConnection};

use crate::database::{self, Generation};
use crate::database_key::DatabaseKey;
use crate::folder::{Lock, sync_folder};
use crate::key_file::KeyFile;
use crate::{Database, Error, KeyPair, Result, connection, migrations};

/// The next generation of a database, open for changes. No transaction of any process runs while it exists.
/// Dropping it changes nothing.
pub struct Draft<'a> {
    connection: SqliteConnection,
    key: DatabaseKey,
    cleanup: Cleanup<'a>,
}

/// Removes the draft's file unless it has become a generation, and then lets the lock go.
struct Cleanup<'a> {
    database: &'a Database,
    old: Generation,
    lock: Lock,
}

impl Drop for Cleanup<'_> {
    fn drop(&mut self) {
        self.database.folder.sweep(self.old.number, &self.lock);
    }
}

/// Names the steps in the process log, which shows how far a rotation came.
fn reached(step: &'static str) {
    tracing::debug!(step, "rotation");
}

/// `sqlcipher_export` gives every failure the same code, and only SQLite's words tell damage from a full disk.
fn of_an_export(error: sqlx::Error) -> Error {
    let code = match error.as_database_error().map(|error| error.message()) {
        Some("database disk image is malformed") => libsqlite3_sys::SQLITE_CORRUPT,
        Some("database or disk is full") => libsqlite3_sys::SQLITE_FULL,
        Some("disk I/O error") => libsqlite3_sys::SQLITE_IOERR,
        _ => return error.into(),
    };
    Error::from_code(Some(code), error)
}

/// The next generation while it is being filled.
pub(crate) struct Drafting<'a> {
    key: DatabaseKey,
    cleanup: Cleanup<'a>,
}

impl Database {
    /// Copies the database under a new key.
    pub async fn rotate(&self) -> Result<Draft<'_>> {
        self.copy(self.folder.lock_exclusive().await?).await
    }

    /// Like [`rotate`](Self::rotate), for a caller that has taken the exclusive lock to see whether it must.
    pub(crate) async fn copy(&self, exclusive: Lock) -> Result<Draft<'_>> {
        let drafting = self.begin_draft(exclusive).await?;
        let mut connection = drafting.connect().await?;
        if let Err(error) = connection.execute("SELECT sqlcipher_export('main', 'old')").await {
            // Dropped, it would close later, and until then hold the draft's room and the old generation's log.
            let _ = connection.close().await;
            return Err(of_an_export(error));
        }
        drafting.finish(connection).await
    }

    pub(crate) async fn begin_draft(&self, lock: Lock) -> Result<Drafting<'_>> {
        let old = self.current(&lock).await?;
        self.folder.sweep(old.number, &lock);
        let cleanup = Cleanup { database: self, old, lock };
        reached("locked");

        let key = DatabaseKey::generate()?;
        let mut connection = connection::create(&self.folder.draft(), &key).await?;
        migrations::set_version(&mut connection, 0).await?;
        connection.close().await?;
        Ok(Drafting { key, cleanup })
    }
}

impl<'a> Drafting<'a> {
    /// A connection to the draft, on which the generation in force is `old`.
    pub(crate) async fn connect(&self) -> Result<SqliteConnection> {
        let Cleanup { database: Database { folder, .. }, old, .. } = &self.cleanup;
        let mut connection = connection::open(&folder.draft(), &self.key).await?;
        // Tables are copied one by one, so their references hold only at the end.
        connection.execute("PRAGMA foreign_keys = OFF").await?;
        let source = folder.database(old.number);
        let attach = sqlx::query("ATTACH ? AS old KEY ?").bind(connection::name(&source)?).bind(old.key.literal());
        attach.persistent(false).execute(&mut connection).await?;
        Ok(connection)
    }

    pub(crate) async fn finish(self, mut connection: SqliteConnection) -> Result<Draft<'a>> {
        let version: u32 = sqlx::query_scalar("PRAGMA old.user_version").fetch_one(&mut connection).await?;
        connection.execute("DETACH old").await?;
        migrations::set_version(&mut connection, version as usize).await?;
        migrations::pending(&mut connection, self.cleanup.database.steps).await?;
        // An export writes triggers straight into the schema, where only a new connection sees them.
        connection.close().await?;
        let connection = connection::open(&self.cleanup.database.folder.draft(), &self.key).await?;
        reached("copied");
        Ok(Draft { connection, key: self.key, cleanup: self.cleanup })
    }
}

impl Draft<'_> {
    /// Puts the new generation in force, for the members that it now lists. If the change retired the key pair
    /// that opened the database, `successor` takes its place.
    pub async fn commit(mut self, successor: Option<KeyPair>) -> Result<()> {
        let Cleanup { database, old, lock } = &self.cleanup;
        let folder = &database.folder;
        self.connection.execute("PRAGMA journal_mode = WAL").await?;
        self.connection.close().await?;
        reached("changed");

        let mut fresh = connection::open(&folder.draft(), &self.key).await?;
        database::check(&mut fresh).await?;
        let KeyFile { id, label, .. } = KeyFile::read(folder)?;
        let next = KeyFile::describe(&mut fresh, &self.key, (id, label, old.number + 1)).await?;
        fresh.close().await?;
        reached("verified");

        // Nothing below awaits until the key file and this process agree again, so cancelling cannot part them.
        let mut state = database.state.lock().await;
        let unlocked = state.as_mut().ok_or(Error::Closed)?;
        fs::rename(folder.draft(), folder.database(next.generation))?;
        sync_folder(&folder.0);
        reached("placed");
        // No sweep removes a generation that is later than the key file's.
        next.write(folder).inspect_err(|_| _ = fs::remove_file(folder.database(next.generation)))?;
        if let Some(key_pair) = successor {
            unlocked.key_pair = key_pair;
        }
        unlocked.generation = None;
        reached("committed");

        old.pool.close().await;
        folder.sweep(next.generation, lock);
        reached("swept");
        Ok(())
    }
}

impl Deref for Draft<'_> {
    type Target = SqliteConnection;

    fn deref(&self) -> &SqliteConnection {
        &self.connection
    }
}

impl DerefMut for Draft<'_> {
    fn deref_mut(&mut self) -> &mut SqliteConnection {
        &mut self.connection
    }
}

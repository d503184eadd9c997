//! Copying a generation to a file with another key, for a rotation or a backup.

use std::path::Path;

use sqlx::{Connection, Executor, SqliteConnection};

use crate::connection::vouch_for_old;
use crate::database::Generation;
use crate::database_key::DatabaseKey;
use crate::folder::Folder;
use crate::{Error, Result, connection, migrations};

/// Makes the empty file.
pub(crate) async fn create(path: &Path, key: &DatabaseKey) -> Result<()> {
    let mut connection = connection::create(path, key).await?;
    migrations::set_version(&mut connection, 0).await?;
    Ok(connection.close().await?)
}

/// A connection to it, on which the generation is `old`.
pub(crate) async fn connect(
    path: &Path,
    key: &DatabaseKey,
    folder: &Folder,
    old: &Generation,
) -> Result<SqliteConnection> {
    let mut connection = connection::open(path, key).await?;
    // Tables are copied one by one, so their references hold only at the end. Whoever keeps the copy waits for the disk.
    connection.execute("PRAGMA foreign_keys = OFF; PRAGMA synchronous = OFF").await?;
    let source = folder.database(old.number);
    let attach = sqlx::query("ATTACH ? AS old KEY ?").bind(connection::name(&source)?).bind(old.key.literal());
    attach.persistent(false).execute(&mut connection).await?;
    Ok(connection)
}

/// Copies all of it, as it is at one moment.
pub(crate) async fn fill(connection: &mut SqliteConnection) -> Result<()> {
    let exported = connection.execute("BEGIN; SELECT sqlcipher_export('main', 'old'); COMMIT").await;
    vouch_for_old(connection, Ok(())).await.and(exported.map(drop).map_err(of_an_export))
}

/// Gives the copy the format of the generation, and lets go of that.
pub(crate) async fn detach(connection: &mut SqliteConnection) -> Result<()> {
    let version: u32 = sqlx::query_scalar("PRAGMA old.user_version").fetch_one(&mut *connection).await?;
    connection.execute("DETACH old").await?;
    migrations::set_version(connection, version as usize).await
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

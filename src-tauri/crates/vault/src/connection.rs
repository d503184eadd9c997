//! Keyed connections to a SQLCipher database.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sqlx::sqlite::{LockedSqliteHandle, SqliteConnectOptions, SqlitePoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, SqliteConnection, SqlitePool};

use crate::database_key::DatabaseKey;
use crate::{Error, Result, exit, wiping};

/// How long a writer waits for another, which may be storing a large file.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

fn options(path: &Path) -> SqliteConnectOptions {
    wiping::wipe_sqlite_heap();
    SqliteConnectOptions::new().filename(path).busy_timeout(PATIENCE).disable_statement_logging()
}

/// One connection, to a file that has shown that it opens under `key`.
pub(crate) async fn open(path: &Path, key: &DatabaseKey) -> Result<SqliteConnection> {
    // SQLite would take an empty file for a new database.
    if !path.try_exists()? || path.metadata()?.len() == 0 {
        return Err(Error::DamagedDatabase);
    }
    connect(options(path), key).await
}

/// One connection to a new, empty file.
pub(crate) async fn create(path: &Path, key: &DatabaseKey) -> Result<SqliteConnection> {
    create_file(path)?;
    connect(options(path), key).await
}

/// A new file that only this OS user can read.
pub(crate) fn create_file(path: &Path) -> std::io::Result<std::fs::File> {
    let mut file = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
    file.write(true).create_new(true).open(path)
}

/// A path as a statement takes it.
pub(crate) fn name(path: &Path) -> std::io::Result<&str> {
    path.to_str().ok_or(std::io::ErrorKind::InvalidFilename.into())
}

async fn connect(options: SqliteConnectOptions, key: &DatabaseKey) -> Result<SqliteConnection> {
    let mut connection = options.connect().await?;
    match try_key(&mut connection, key).await {
        Ok(()) => Ok(connection),
        Err(error) => {
            // Closing removes the empty log that opening made, so a refusal leaves the folder as it was.
            let _ = connection.close().await;
            Err(error)
        }
    }
}

async fn try_key(connection: &mut SqliteConnection, key: &DatabaseKey) -> Result<()> {
    prepare(connection, key).await?;
    // Plain SQLite ignores pragmas that it does not know, and would give no row.
    let active: Option<String> = sqlx::query_scalar("PRAGMA cipher_status").fetch_optional(&mut *connection).await?;
    if active.as_deref() != Some("1") {
        return Err(Error::CipherInactive);
    }
    connection.execute("SELECT count(*) FROM sqlite_schema").await?;
    Ok(())
}

/// Connections to a file that [`open`] has accepted.
pub(crate) fn pool(path: &Path, key: Arc<DatabaseKey>) -> SqlitePool {
    SqlitePoolOptions::new()
        .max_connections(8)
        .acquire_timeout(PATIENCE)
        .test_before_acquire(false)
        .after_connect(move |connection, _| {
            let key = key.clone();
            Box::pin(async move { prepare(connection, &key).await })
        })
        .connect_lazy_with(options(path))
}

/// Keys a connection through the C API: sqlx would keep a `key` pragma in strings that nothing wipes.
#[allow(unsafe_code)]
async fn prepare(connection: &mut SqliteConnection, key: &DatabaseKey) -> sqlx::Result<()> {
    connection.execute("PRAGMA cipher_log_level = NONE").await?;
    let status = {
        let mut handle = connection.lock_handle().await?;
        exit::wait_for(&mut handle)?;
        keep_plans(&mut handle);
        let key = key.literal();
        // SAFETY: the handle is open and locked for this call, and SQLCipher copies the `key.len()` bytes.
        unsafe { libsqlite3_sys::sqlite3_key(handle.as_raw_handle().as_ptr(), key.as_ptr().cast(), key.len() as i32) }
    };
    if status != libsqlite3_sys::SQLITE_OK {
        return Err(sqlx::Error::Protocol(format!("SQLCipher refused the key with code {status}")));
    }
    // Temporary tables would be written to disk unencrypted.
    connection.execute("PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON").await?;
    Ok(())
}

/// SQLite otherwise compiles many statements again whenever their values are bound, in the hope of a better plan.
/// With all the rules of access in each, that takes far longer than running them.
#[allow(unsafe_code)]
fn keep_plans(connection: &mut LockedSqliteHandle<'_>) {
    let (handle, option) = (connection.as_raw_handle().as_ptr(), libsqlite3_sys::SQLITE_DBCONFIG_ENABLE_QPSG);
    // SAFETY: the handle is open and locked, and this option takes an `int` and a pointer that may be null.
    unsafe { libsqlite3_sys::sqlite3_db_config(handle, option, 1, std::ptr::null_mut::<std::ffi::c_int>()) };
}

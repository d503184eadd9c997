//! Keyed connections to a SQLCipher database.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use sqlx::sqlite::{LockedSqliteHandle, SqliteConnectOptions, SqlitePoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, SqliteConnection, SqlitePool};

use crate::database_key::DatabaseKey;
use crate::sealing::{self, TextKey};
use crate::{Error, Result, blank_pages, exit, room, wiping};

/// How long a writer waits for another, which may be storing a large file.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);
/// As SQLCipher 4 has it.
pub(crate) const PAGE_BYTES: u64 = 4096;

fn options(path: &Path) -> SqliteConnectOptions {
    wiping::wipe_sqlite_heap();
    blank_pages::refuse();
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
    let mut connection = connect(options(path), key).await?;
    // Only a file without tables takes this. It lets an erasure give space back without copying the database.
    connection.execute("PRAGMA auto_vacuum = INCREMENTAL").await?;
    Ok(connection)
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
    match try_key(&mut connection, options.get_filename(), key).await {
        Ok(()) => Ok(connection),
        Err(error) => {
            // Closing removes the empty log that opening made, so a refusal leaves the folder as it was.
            let _ = connection.close().await;
            Err(error)
        }
    }
}

async fn try_key(connection: &mut SqliteConnection, path: &Path, key: &DatabaseKey) -> Result<()> {
    prepare(connection, path, key).await?;
    // Plain SQLite ignores pragmas that it does not know, and would give no row.
    let active: Option<String> = sqlx::query_scalar("PRAGMA cipher_status").fetch_optional(&mut *connection).await?;
    active.ok_or(Error::CipherInactive)?;
    let read = connection.execute("SELECT count(*) FROM sqlite_schema").await;
    vouch(connection, read).await.map(drop)
}

/// The outcome of a statement, unless its connection has met a page that fails authentication. SQLCipher reads such a
/// page, and every page after it, as zeros. That need not be an error: it may be the end of a long value.
pub async fn vouch<T>(connection: &mut SqliteConnection, outcome: sqlx::Result<T>) -> Result<T> {
    vouch_for("PRAGMA cipher_status", connection, outcome).await
}

/// The same where the database in force is attached as `old`.
pub(crate) async fn vouch_for_old<T>(connection: &mut SqliteConnection, outcome: sqlx::Result<T>) -> Result<T> {
    vouch_for("PRAGMA old.cipher_status", connection, outcome).await
}

async fn vouch_for<T>(status: &'static str, connection: &mut SqliteConnection, outcome: sqlx::Result<T>) -> Result<T> {
    let status: String = sqlx::query_scalar(status).persistent(false).fetch_one(connection).await?;
    if status == "1" { Ok(outcome?) } else { Err(Error::DamagedDatabase) }
}

/// One that has met damage reads nothing more, and one that has the file to itself keeps everyone else out.
async fn is_reusable(connection: &mut SqliteConnection) -> sqlx::Result<bool> {
    let mode: String = sqlx::query_scalar("PRAGMA main.locking_mode").fetch_one(&mut *connection).await?;
    Ok(mode == "normal" && vouch(connection, Ok(())).await.is_ok())
}

/// Connections to a file that [`open`] has accepted.
pub(crate) fn pool(path: &Path, key: Arc<DatabaseKey>, text_key: Option<Arc<TextKey>>, most: u32) -> SqlitePool {
    let file = path.to_owned();
    SqlitePoolOptions::new()
        .max_connections(most)
        .acquire_timeout(PATIENCE)
        .test_before_acquire(false)
        .after_connect(move |connection, _| {
            let (file, key, text_key) = (file.clone(), key.clone(), text_key.clone());
            Box::pin(async move {
                prepare(connection, &file, &key).await?;
                sealing::provide(connection, text_key.as_ref(), text_key.as_ref()).await
            })
        })
        .after_release(|connection, _| Box::pin(is_reusable(connection)))
        .connect_lazy_with(options(path))
}

/// Keys a connection through the C API: sqlx would keep a `key` pragma in strings that nothing wipes.
#[allow(unsafe_code)]
async fn prepare(connection: &mut SqliteConnection, path: &Path, key: &DatabaseKey) -> sqlx::Result<()> {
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
    if !room::for_index_of_log(path) {
        take_file(connection).await?;
    }
    // The log would keep the size of the largest file ever added.
    connection.execute("PRAGMA journal_size_limit = 8000000").await.map(drop)
}

/// Connections share the index of the log in a file. On a disk without room for that, each has the database to itself
/// for one transaction, and keeps the index in memory.
async fn take_file(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    // Two that began together would each wait for the other.
    static ONE_AT_A_TIME: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let _turn = ONE_AT_A_TIME.lock().await;
    connection.execute("PRAGMA main.locking_mode = EXCLUSIVE; SELECT count(*) FROM sqlite_schema").await.map(drop)
}

/// SQLite otherwise compiles many statements again whenever their values are bound, in the hope of a better plan.
/// With all the rules of access in each, that takes far longer than running them.
#[allow(unsafe_code)]
fn keep_plans(connection: &mut LockedSqliteHandle<'_>) {
    let (handle, option) = (connection.as_raw_handle().as_ptr(), libsqlite3_sys::SQLITE_DBCONFIG_ENABLE_QPSG);
    // SAFETY: the handle is open and locked, and this option takes an `int` and a pointer that may be null.
    unsafe { libsqlite3_sys::sqlite3_db_config(handle, option, 1, std::ptr::null_mut::<std::ffi::c_int>()) };
}

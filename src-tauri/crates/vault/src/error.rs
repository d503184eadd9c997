//! What can go wrong with a workspace's files, with an error for each step of opening them.

/// A failure of the vault. No message holds a secret or stored text.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No such workspace.
    #[error("There is no such workspace on this computer.")]
    NoWorkspace,
    /// Another workspace has the name.
    #[error("Another workspace has this name. Choose a different one.")]
    NameInUse,
    /// The passphrase opens no slot, or the member has none.
    #[error("That passphrase does not open this workspace. Check it, and the member's name if you gave one.")]
    WrongPassphrase,
    /// The text is no age identity.
    #[error("That is not a recovery key, or it has a typing error. A recovery key begins with AGE-SECRET-KEY-1.")]
    MalformedRecoveryKey,
    /// The recovery key is another workspace's, or a retired one.
    #[error("That recovery key does not open this workspace. It belongs to another one, or has been replaced.")]
    WrongRecoveryKey,
    /// The database key is no longer encrypted to this key pair.
    #[error("Your access to this workspace is suspended or has ended. Ask one of its administrators.")]
    KeyRetired,
    /// The database has been closed.
    #[error("The workspace is locked.")]
    Closed,
    /// The key file fails its checksum, or is missing.
    #[error("This workspace's key file is damaged or missing. Restore it from a backup.")]
    DamagedKeyFile,
    /// The database fails authentication or an integrity check, or is missing.
    #[error("This workspace's database is damaged or missing. Restore it from a backup.")]
    DamagedDatabase,
    /// A backup is cut short, fails a checksum or authentication, or is none.
    #[error("This file is not a whole backup of a Carrel workspace. It may be damaged or cut short. Try another.")]
    DamagedBackup,
    /// Another process or session is making one.
    #[error("A backup of this workspace is being made. Wait for it to finish.")]
    BackupUnderWay,
    /// A backup's file could not be written, or did not read back the same.
    #[error("The backup could not be written: {0}")]
    Backup(std::io::Error),
    /// SQLite could not write.
    #[error("The workspace could not be written: {0}. Nothing that was saved before is lost.")]
    Unwritable(&'static str),
    /// The key file or the schema has a version that this build does not know.
    #[error("This workspace was saved by a newer version of Carrel. Update Carrel to open it.")]
    NewerFormat,
    /// The disk has no room for the copy that a migration works on.
    #[error(
        "Upgrading this workspace needs {needed_mb} MB of free space, and its disk has {free_mb} MB. Nothing was changed. Make room and try again."
    )]
    NoRoomToMigrate {
        /// Millions of bytes, rounded up.
        needed_mb: u64,
        /// Millions of bytes, rounded down.
        free_mb: u64,
    },
    /// A step of a migration left a table with another number of rows than it declared.
    #[error(
        "The upgrade to format {format} would leave {found} rows in `{table}` instead of {expected}. Nothing was changed. Use the version of Carrel that you had, and report this."
    )]
    MigrationMiscounts {
        /// The format that the step leads to.
        format: u32,
        /// The table's name.
        table: String,
        /// Its rows before the step, or as the step declared them.
        expected: u64,
        /// Its rows after the step.
        found: u64,
    },
    /// A step of a migration lost or broke something that it did not declare.
    #[error(
        "The upgrade to format {format} would damage `{part}`. Nothing was changed. Use the version of Carrel that you had, and report this."
    )]
    MigrationBreaks {
        /// The format that the step leads to.
        format: u32,
        /// The name of a table, column, index, trigger or view.
        part: String,
    },
    /// A step of a migration ended with an error that is not the disk's.
    #[error(
        "The upgrade to format {format} failed: {cause}. Nothing was changed. Use the version of Carrel that you had, and report this."
    )]
    MigrationFailed {
        /// The format that the step leads to.
        format: u32,
        /// SQLite's words.
        cause: String,
    },
    /// SQLite was linked without SQLCipher.
    #[error("This build of Carrel cannot encrypt, so it will not open a workspace. Install an official build.")]
    CipherInactive,
    /// The file system failed.
    #[error("The workspace's files could not be read or written: {0}")]
    Io(#[from] std::io::Error),
    /// The database failed for a reason other than damage.
    #[error("The workspace's database failed: {0}")]
    Database(sqlx::Error),
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        let code = error.as_database_error().and_then(|error| error.code()?.parse::<i32>().ok());
        Self::from_code(code, error)
    }
}

impl Error {
    pub(crate) fn from_code(code: Option<i32>, error: sqlx::Error) -> Self {
        // The key has been authenticated before it reaches SQLCipher, so "not a database" is damage too.
        match (code.map(|code| code & 0xff), error) {
            (Some(libsqlite3_sys::SQLITE_CORRUPT | libsqlite3_sys::SQLITE_NOTADB), _) => Self::DamagedDatabase,
            (Some(libsqlite3_sys::SQLITE_FULL), _) => Self::Unwritable("the disk is full"),
            (Some(libsqlite3_sys::SQLITE_IOERR), _) => Self::Unwritable("the disk is full, unplugged or failing"),
            (Some(libsqlite3_sys::SQLITE_READONLY), _) => Self::Unwritable("its folder is read-only"),
            (Some(libsqlite3_sys::SQLITE_CANTOPEN), _) => {
                Self::Unwritable("its folder is read-only, or the disk is full")
            }
            (_, sqlx::Error::PoolClosed) => Self::Closed,
            (_, error) => Self::Database(error),
        }
    }
}

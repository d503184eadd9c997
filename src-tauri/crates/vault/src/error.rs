//! What can go wrong with a workspace's files, with an error for each step of opening them.

use std::path::PathBuf;

use carrel_words::{Words, words};

use crate::Work;

/// A failure of the vault. No message holds a secret or stored text.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.words())]
pub enum Error {
    /// No such workspace.
    NoWorkspace,
    /// Another workspace has the name.
    NameInUse,
    /// The passphrase opens no slot, or the member has none.
    WrongPassphrase,
    /// The text is no age identity.
    MalformedRecoveryKey,
    /// The recovery key is another workspace's, or a retired one.
    WrongRecoveryKey,
    /// The database key is no longer encrypted to this key pair.
    KeyRetired,
    /// The database has been closed.
    Closed,
    /// The key file fails its checksum, or is missing.
    DamagedKeyFile,
    /// A page fails authentication, or the database an integrity check.
    DamagedDatabase,
    /// A backup is cut short, fails a checksum or authentication, or is none.
    DamagedBackup,
    /// Another process or session is making one.
    BackupUnderWay,
    /// A backup's file could not be written, or did not read back the same.
    Backup(std::io::Error),
    /// A backup that is given for a repair is of another workspace.
    ForeignBackup,
    /// The passphrase is not one that an administrator had when a backup was made.
    WrongBackupPassphrase,
    /// Another member has tried to restore a backup.
    BackupOfAdministrators,
    /// It was made before the member's passphrase last changed.
    OtherBackupKey,
    /// Another writer has not finished in two minutes.
    Busy(Work),
    /// The workspace's disk has filled during some work.
    Full,
    /// A disk lacks room.
    NoRoom {
        /// A place on it.
        directory: PathBuf,
        /// Millions of bytes, rounded up.
        needed_mb: u64,
        /// Millions of bytes, rounded down.
        free_mb: u64,
    },
    /// Pages that a repair cannot do without are damaged, or the database is missing.
    Unrepairable,
    /// SQLite could not write.
    Unwritable(Words),
    /// The key file or the schema has a version that this build does not know.
    NewerFormat,
    /// The disk has no room for the copy that a migration works on.
    NoRoomToMigrate {
        /// Millions of bytes, rounded up.
        needed_mb: u64,
        /// Millions of bytes, rounded down.
        free_mb: u64,
    },
    /// A step of a migration left a table with another number of rows than it declared.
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
    MigrationBreaks {
        /// The format that the step leads to.
        format: u32,
        /// The name of a table, column, index, trigger or view.
        part: String,
    },
    /// A step of a migration ended with an error that is not the disk's.
    MigrationFailed {
        /// The format that the step leads to.
        format: u32,
        /// SQLite's words.
        cause: String,
    },
    /// SQLite was linked without SQLCipher.
    CipherInactive,
    /// The file system failed.
    Io(#[from] std::io::Error),
    /// The database failed for a reason other than damage.
    Database(sqlx::Error),
}

impl Error {
    /// The key and parameters of this error.
    pub fn words(&self) -> Words {
        match self {
            Self::NoWorkspace => words!(vault.no_workspace),
            Self::NameInUse => words!(vault.name_in_use),
            Self::WrongPassphrase => words!(vault.wrong_passphrase),
            Self::MalformedRecoveryKey => words!(vault.malformed_recovery_key),
            Self::WrongRecoveryKey => words!(vault.wrong_recovery_key),
            Self::KeyRetired => words!(vault.key_retired),
            Self::Closed => words!(vault.closed),
            Self::DamagedKeyFile => words!(vault.damaged_key_file),
            Self::DamagedDatabase => words!(vault.damaged_page),
            Self::DamagedBackup => words!(vault.damaged_backup),
            Self::BackupUnderWay => words!(vault.backup_under_way),
            Self::Backup(cause) => words!(vault.backup, cause),
            Self::ForeignBackup => words!(vault.foreign_backup),
            Self::WrongBackupPassphrase => words!(vault.wrong_backup_passphrase),
            Self::BackupOfAdministrators => words!(vault.backup_of_administrators),
            Self::OtherBackupKey => words!(vault.other_backup_key),
            Self::Busy(work) => words!(vault.busy, work = work.words()),
            Self::Full => words!(vault.unwritable, cause = words!(cause.disk_full)),
            Self::NoRoom { directory, needed_mb, free_mb } => {
                words!(vault.no_room, directory = directory.as_path(), needed = needed_mb, free = free_mb)
            }
            Self::Unrepairable => words!(vault.damaged_database),
            Self::Unwritable(cause) => words!(vault.unwritable, cause),
            Self::NewerFormat => words!(vault.newer_format),
            Self::NoRoomToMigrate { needed_mb, free_mb } => {
                words!(vault.no_room_to_migrate, needed = needed_mb, free = free_mb)
            }
            Self::MigrationMiscounts { format, table, expected, found } => {
                words!(vault.migration_miscounts, format, table, expected, found)
            }
            Self::MigrationBreaks { format, part } => words!(vault.migration_breaks, format, part),
            Self::MigrationFailed { format, cause } => words!(vault.migration_failed, format, cause),
            Self::CipherInactive => words!(vault.cipher_inactive),
            Self::Io(cause) => words!(vault.io, cause),
            Self::Database(cause) => words!(vault.database, cause = cause.to_string()),
        }
    }
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        let code = error.as_database_error().and_then(|error| error.code()?.parse::<i32>().ok());
        Self::from_code(code, error)
    }
}

impl Error {
    /// Whether the workspace's disk has filled.
    pub fn is_full(&self) -> bool {
        use std::io::ErrorKind::{QuotaExceeded, StorageFull};

        matches!(self, Self::Full)
            || matches!(self, Self::Io(error) if matches!(error.kind(), StorageFull | QuotaExceeded))
    }

    pub(crate) fn from_code(code: Option<i32>, error: sqlx::Error) -> Self {
        if code == Some(libsqlite3_sys::SQLITE_IOERR_SHMSIZE) {
            return Self::Full;
        }
        // The key has been authenticated before it reaches SQLCipher, so "not a database" is damage too.
        match (code.map(|code| code & 0xff), error) {
            (Some(libsqlite3_sys::SQLITE_CORRUPT | libsqlite3_sys::SQLITE_NOTADB), _) => Self::DamagedDatabase,
            (Some(libsqlite3_sys::SQLITE_FULL), _) => Self::Full,
            (Some(libsqlite3_sys::SQLITE_BUSY), _) => Self::Busy(Work::Change),
            (Some(libsqlite3_sys::SQLITE_IOERR), _) => Self::Unwritable(words!(cause.disk_failing)),
            (Some(libsqlite3_sys::SQLITE_READONLY), _) => Self::Unwritable(words!(cause.read_only)),
            (Some(libsqlite3_sys::SQLITE_CANTOPEN), _) => Self::Unwritable(words!(cause.read_only_or_full)),
            (_, sqlx::Error::PoolClosed) => Self::Closed,
            (_, error) => Self::Database(error),
        }
    }
}

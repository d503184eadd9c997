//! The files in a workspace's folder, and the lock that processes share on them.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::{Error, Result, blocking};

#[derive(Clone)]
pub(crate) struct Folder(pub PathBuf);

/// Proof that the folder's lock is held, shared or alone. Dropping it, or dying, lets the lock go.
pub(crate) struct Lock {
    _file: File,
}

impl Folder {
    pub(crate) fn key_file(&self) -> PathBuf {
        self.0.join("keys.json")
    }

    pub(crate) fn database(&self, generation: u64) -> PathBuf {
        self.0.join(format!("data-{generation}.db"))
    }

    /// Where the next generation is built.
    pub(crate) fn draft(&self) -> PathBuf {
        self.0.join("draft.db")
    }

    /// Where a backup's copy of the database is made.
    pub(crate) fn snapshot(&self) -> PathBuf {
        self.0.join("snapshot.db")
    }

    /// An empty file beside the folder, which says that its removal has begun.
    pub(crate) fn death_mark(&self) -> PathBuf {
        self.0.with_extension("deleted")
    }

    pub(crate) fn is_gone(&self) -> bool {
        !self.0.is_dir() || self.death_mark().exists()
    }

    fn open(&self, name: &str) -> Result<File> {
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(self.0.join(name));
        opened.map_err(|error| if self.is_gone() { Error::Closed } else { error.into() })
    }

    /// A lock of its own for some work, unless another process or task is at it.
    pub(crate) fn try_claim(&self, work: &str) -> Result<Option<Lock>> {
        let file = self.open(work)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// The lock, and a turnstile before it. File locks give a waiting writer no priority, so busy sessions could
    /// otherwise hold off for ever the rotation that shuts them out.
    fn lock_files(&self) -> Result<(File, File)> {
        Ok((self.open("turnstile")?, self.open("lock")?))
    }

    /// For a transaction. A task that holds one must not wait for a second.
    pub(crate) async fn lock_shared(&self) -> Result<Lock> {
        let (turnstile, file) = self.lock_files()?;
        match turnstile.try_lock_shared().and_then(|()| file.try_lock_shared()) {
            Ok(()) => Ok(Lock { _file: file }),
            Err(TryLockError::WouldBlock) => self.wait(File::lock_shared).await,
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// For whatever replaces a file.
    pub(crate) async fn lock_exclusive(&self) -> Result<Lock> {
        self.wait(File::lock).await
    }

    async fn wait(&self, take: fn(&File) -> io::Result<()>) -> Result<Lock> {
        let (turnstile, file) = self.lock_files()?;
        blocking(move || Ok(take(&turnstile).and_then(|()| take(&file)).map(|()| Lock { _file: file })?)).await
    }

    /// Removes the generations before `current`, and a draft that a crash left. Windows refuses while another
    /// process has such a file open; the next sweep then takes it.
    pub(crate) fn sweep(&self, current: u64, _held: &Lock) {
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let generation = name.strip_prefix("data-").and_then(|rest| rest.split_once(".db")?.0.parse::<u64>().ok());
            let stale = name.starts_with("draft.db") || generation.is_some_and(|generation| generation < current);
            if stale && let Err(error) = fs::remove_file(entry.path()) {
                tracing::debug!(kind = ?error.kind(), "an old generation is still in use");
            }
        }
    }
}

/// Makes a folder, and those above it, closed to other OS users. On Windows it inherits the access list of the
/// user's profile, which does the same.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Makes a rename durable. The rename has happened by then, so a file system that cannot do this, as on
/// Windows, is no failure.
pub(crate) fn sync_folder(path: &Path) {
    let _ = File::open(path).and_then(|folder| folder.sync_all());
}

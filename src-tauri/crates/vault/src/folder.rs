//! The files in a workspace's folder, and the lock that processes share on them.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::writer::Writer;
use crate::{Error, Result, blocking};

#[derive(Clone)]
pub(crate) struct Folder(pub PathBuf);

/// Proof that the folder's lock is held, shared or alone. Dropping it, or dying, lets the lock go.
pub(crate) struct Lock {
    _file: File,
}

impl Lock {
    pub(crate) fn of(locked: File) -> Self {
        Self { _file: locked }
    }
}

impl Folder {
    pub(crate) fn names(&self) -> impl Iterator<Item = String> + use<> {
        fs::read_dir(&self.0).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok())
    }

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

    pub(crate) fn open(&self, name: &str) -> Result<File> {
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

    /// For a transaction. A task that holds one must not wait for a second, unless it is the writer.
    pub(crate) async fn lock_shared(&self) -> Result<Lock> {
        let (turnstile, file) = self.lock_files()?;
        match turnstile.try_lock_shared().and_then(|()| file.try_lock_shared()) {
            Ok(()) => Ok(Lock { _file: file }),
            Err(TryLockError::WouldBlock) => self.wait(File::lock_shared).await,
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// For whatever replaces a file. In a workspace's folder, only the writer takes it.
    pub(crate) async fn lock_exclusive(&self) -> Result<Lock> {
        self.wait(File::lock).await
    }

    async fn wait(&self, take: fn(&File) -> io::Result<()>) -> Result<Lock> {
        let (turnstile, file) = self.lock_files()?;
        blocking(move || Ok(take(&turnstile).and_then(|()| take(&file)).map(|()| Lock { _file: file })?)).await
    }

    /// Removes the generations before `current`. False if one of them stays: Windows refuses while another session has
    /// it open, and that session sweeps when it lets go.
    pub(crate) fn sweep(&self, current: u64, _held: &Lock) -> bool {
        let mut is_clean = true;
        for name in self.names() {
            let generation = name.strip_prefix("data-").and_then(|rest| rest.split_once(".db")?.0.parse::<u64>().ok());
            if generation.is_some_and(|generation| generation < current)
                && let Err(error) = fs::remove_file(self.0.join(name))
                && error.kind() != io::ErrorKind::NotFound
            {
                tracing::debug!(kind = ?error.kind(), "an old generation is still in use");
                is_clean = false;
            }
        }
        is_clean
    }

    /// Removes a draft that was given up. False if it stays.
    pub(crate) fn sweep_draft(&self, _held: &Writer) -> bool {
        for name in self.names().filter(|name| name.starts_with("draft.db")) {
            let _ = once_closed(|| fs::remove_file(self.0.join(&name)));
        }
        !self.draft().exists()
    }
}

/// Removes what a dropped connection had open. That closes on a thread of its own, and Windows refuses until it has.
pub(crate) fn once_closed(remove: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    for _ in 0..200 {
        match remove() {
            Err(error) if cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
                std::thread::sleep(Duration::from_millis(10));
            }
            removed => return removed,
        }
    }
    remove()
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

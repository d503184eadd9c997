//! Deleting a workspace. A mark beside its folder is the commit point, and whoever sees one finishes the job.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};

use sqlx::Sqlite;
use sqlx::pool::PoolConnection;
use uuid::Uuid;

use crate::folder::{Folder, Lock, sync_folder};
use crate::writer::Writer;
use crate::{Database, Result, Vault, Work};

/// An open workspace that is about to be deleted. No transaction of any process runs while this exists.
pub struct Deletion<'a> {
    vault: &'a Vault,
    database: &'a Database,
    lock: (Writer, Lock),
}

impl Vault {
    /// Deletes a workspace that cannot be opened.
    pub async fn delete(&self, id: Uuid) -> Result<()> {
        let folder = self.folder(id)?;
        let lock = folder.lock_all(Work::Erasure).await?;
        condemn(&folder)?;
        self.finish_deletion(&folder, lock).await
    }

    /// Waits for the transactions under way.
    pub async fn begin_deletion<'a>(&'a self, database: &'a Database) -> Result<Deletion<'a>> {
        Ok(Deletion { vault: self, database, lock: database.folder.lock_all(Work::Erasure).await? })
    }

    async fn finish_deletion(&self, folder: &Folder, lock: (Writer, Lock)) -> Result<()> {
        drop(lock);
        remove(folder);
        self.root.sweep_stages(&self.root.lock_exclusive().await?);
        Ok(())
    }
}

impl Deletion<'_> {
    /// A connection for a last look. It must be dropped before the commit.
    pub async fn connect(&self) -> Result<PoolConnection<Sqlite>> {
        Ok(self.database.current(&self.lock.1).await?.pool.acquire().await?)
    }

    /// Destroys the keys, closes the database and removes the folder.
    pub async fn commit(self) -> Result<()> {
        condemn(&self.database.folder)?;
        self.database.close().await;
        self.vault.finish_deletion(&self.database.folder, self.lock).await
    }
}

/// From here on the workspace is not listed, and without its key file nothing opens its database.
fn condemn(folder: &Folder) -> io::Result<()> {
    File::create(folder.death_mark())?.sync_all()?;
    folder.0.parent().into_iter().for_each(sync_folder);
    destroy_keys(folder)
}

fn destroy_keys(folder: &Folder) -> io::Result<()> {
    let mut file = match File::options().write(true).open(folder.key_file()) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        file => file?,
    };
    io::copy(&mut io::repeat(0).take(file.metadata()?.len()), &mut file)?;
    file.sync_all()?;
    drop(file);
    fs::remove_file(folder.key_file())
}

/// Windows refuses while another process has a file open. The mark then stays, for the next listing.
pub(crate) fn remove(folder: &Folder) {
    if destroy_keys(folder).and_then(|()| fs::remove_dir_all(&folder.0)).is_ok() || !folder.0.exists() {
        let _ = fs::remove_file(folder.death_mark());
    }
}

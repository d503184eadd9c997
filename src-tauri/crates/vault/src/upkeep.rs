//! What stays on disk of deleted data, and of work that was killed: free pages, the log, and copies.

use std::path::PathBuf;

use sqlx::{Connection, Executor};

use crate::backup::Snapshot;
use crate::folder::Folder;
use crate::{Database, Result, Vault, Work, vouch};

impl Folder {
    /// Removes the copies of the database that killed processes left, and gives those that stay.
    pub(crate) fn sweep_copies(&self) -> Vec<PathBuf> {
        Snapshot::sweep(self);
        self.sweep_presences();
        if self.draft().exists()
            && let Ok(Some(writer)) = self.try_writer(Work::Entry)
        {
            self.sweep_draft(&writer);
        }
        [self.snapshot()].into_iter().filter(|copy| copy.exists()).collect()
    }
}

impl Vault {
    /// Removes what killed restores, backups and rotations left among the workspaces. It waits for nobody.
    pub fn sweep(&self) {
        self.root.sweep_stages_if_free();
        for id in self.root.names().filter_map(|name| name.parse().ok()) {
            self.place(id).sweep_copies();
        }
    }
}

impl Database {
    /// Sweeps, and gives the copies that may be of this workspace and stay: in use, or not to be removed.
    pub fn unswept_copies(&self) -> Vec<PathBuf> {
        let stages = self.folder.0.parent().map(|root| Folder(root.into()).sweep_stages_if_free());
        [self.folder.sweep_copies(), stages.unwrap_or_default()].concat()
    }

    /// Moves the log into the database as far as readers allow, so that the next write can use its room again.
    pub async fn checkpoint(&self) -> Result<()> {
        let lock = self.folder.lock_shared().await?;
        self.current(&lock).await?.pool.execute("PRAGMA wal_checkpoint(PASSIVE)").await?;
        Ok(())
    }

    /// Gives the free pages back to the system, some at a time, so that it needs little room and other writers get their turn.
    pub async fn give_space_back(&self) -> Result<()> {
        let sql = "SELECT freelist_count > 0 AND auto_vacuum > 0 FROM pragma_freelist_count, pragma_auto_vacuum";
        while sqlx::query_scalar(sql).fetch_one(&mut *self.read().await?).await? {
            let mut transaction = self.write_for(Work::Erasure).await?;
            let moved = transaction.execute("PRAGMA incremental_vacuum(512)").await;
            vouch(&mut transaction, moved).await?;
            transaction.commit().await?;
            self.checkpoint().await?;
        }
        Ok(())
    }

    /// Empties the write-ahead log and removes older generations, where deleted text stays until then. False if a
    /// reader was in the way.
    pub async fn truncate_log(&self) -> Result<bool> {
        let writer = self.folder.writer(Work::Erasure, &self.writers).await?;
        let (lock, mut connection) = self.connect_alone().await?;
        Snapshot::sweep(&self.folder);
        let is_only_generation =
            self.folder.sweep(self.current(&lock).await?.number, &lock) & self.folder.sweep_draft(&writer);
        connection.execute("PRAGMA busy_timeout = 2000").await?;
        let busy: bool = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(&mut connection).await?;
        connection.close().await?;
        Ok(!busy && is_only_generation)
    }

    /// Claims some long work for this process until the claim is dropped. `None` if another has it.
    pub fn claim(&self, work: &'static str) -> Result<Option<impl Send + use<>>> {
        self.folder.try_claim(work)
    }
}

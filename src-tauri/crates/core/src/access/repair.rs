//! Backing up, restoring and mending the database as a whole. None of it returns content.

use std::fs::File;
use std::path::Path;

use carrel_vault::{Backup, Error, KeyPair, Label, NewFile, Vault};

use super::Gate;
use super::gate::ended;
use crate::api::{BackupKey, WorkspaceId};
use crate::erasure::copies;
use crate::error::{Fault, Result};

/// The tables that are made from others.
const DERIVED: [&str; 5] = ["lineage", "part_terms", "part_vectors", "spare_vectors", "message_terms"];

/// What a check of the database came to.
pub(crate) enum Health {
    Sound,
    /// Indexes, or tables that can be made again, were damaged. The former are rebuilt, and the latter empty.
    Mended,
    /// These tables cannot be read; with none, the tables disagree. Nothing was changed.
    Damaged(Vec<String>),
}

impl Gate {
    /// For administrators.
    pub(crate) async fn back_up(&self, target: &NewFile) -> Result<()> {
        self.read().await?.require_admin()?;
        self.database.back_up(target).await.map_err(ended)
    }

    /// Makes a workspace of a backup, under the label that `relabel` makes of its own.
    pub(crate) async fn restore(
        vault: &Vault,
        path: &Path,
        key: &BackupKey,
        relabel: impl FnOnce(Label) -> Label,
    ) -> Result<WorkspaceId> {
        let backup = Backup::open(File::open(path).map_err(Fault::Read)?)?;
        let key_pair = match key {
            BackupKey::Passphrase { member, passphrase } => backup.open_slot(member.as_deref(), &passphrase.0).await?,
            BackupKey::RecoveryKey { recovery_key } => KeyPair::from_recovery_key(&recovery_key.0)?,
        };
        let (mut workspace, label) = match (backup.unpack(vault, &key_pair).await, key) {
            (Err(Error::KeyRetired), BackupKey::RecoveryKey { .. }) => Err(Error::WrongRecoveryKey),
            (unpacked, _) => unpacked,
        }?;
        // The schedule would mix its backups with those of the workspace that this came from. What was on its
        // way out may be what it is restored for, and gets its full time again. The backup that it knows as
        // unfinished is this file.
        let sql = "UPDATE workspace SET backup_directory = NULL, backup_failure = NULL;
                   UPDATE copies SET scheduled = 0;
                   DELETE FROM passes;
                   UPDATE conversations SET warned_at = 0, trashed_at = iif(trashed_at, unixepoch() * 1000, NULL)
                   WHERE warned_at OR trashed_at;
                   UPDATE documents SET warned_at = 0, trashed_at = iif(trashed_at, unixepoch() * 1000, NULL)
                   WHERE warned_at OR trashed_at;
                   UPDATE copies SET directory = ?, name = ?, time = (SELECT max(time) FROM audit)
                   WHERE id = (SELECT max(id) FROM copies WHERE item IS NULL AND time IS NULL)";
        let (directory, name) = copies::located(path);
        sqlx::query(sql).bind(directory).bind(name).execute(workspace.connection()).await?;
        let id = WorkspaceId::random();
        workspace.finish(id.0, relabel(label), key_pair).await?.close().await;
        Ok(id)
    }

    /// Reads every page. If that fails, it copies what can be read to a new generation, and keeps that if nothing
    /// is lost by it.
    pub(crate) async fn check(&self) -> Result<Health> {
        match self.database.check().await {
            Err(Error::DamagedDatabase) => {}
            checked => return checked.map(|()| Health::Sound).map_err(ended),
        }
        let mending = async {
            let (mut draft, mut lost) = self.database.salvage().await?;
            lost.retain(|table| !DERIVED.contains(&table.as_str()));
            if !lost.is_empty() {
                return Ok(Health::Damaged(lost));
            }
            // A search of history takes an empty blob for a damaged one, and makes it again.
            let sql = "INSERT OR IGNORE INTO message_terms SELECT m.number, x''
                       FROM messages m JOIN conversations c ON c.id = m.conversation_id WHERE c.session IS NULL AND m.text <> '';
                       WITH RECURSIVE above (folder, ancestor, distance) AS (
                           SELECT id, id, 0 FROM folders
                           UNION ALL SELECT folder, parent_id, distance + 1 FROM above JOIN folders ON id = ancestor WHERE parent_id IS NOT NULL
                       ) INSERT OR IGNORE INTO lineage SELECT * FROM above";
            sqlx::query(sql).execute(&mut *draft).await?;
            draft.commit(None).await.map(|()| Health::Mended)
        };
        match mending.await {
            Err(Error::DamagedDatabase) => Ok(Health::Damaged(Vec::new())),
            health => health.map_err(ended),
        }
    }
}

//! Backing up, restoring and mending the database as a whole. None of it returns content.

use std::fs::File;

use carrel_vault::{Backup, KeyPair, Label, NewFile};
use secrecy::SecretString;

use crate::gate::ended;
use crate::{Gate, Location, Result, Statement, VaultError, WorkspaceId, Workspaces};

/// The tables that are made from others.
const DERIVED: [&str; 5] = ["lineage", "part_terms", "part_vectors", "spare_vectors", "message_terms"];

/// What a restored workspace does not take over. The schedule would mix its backups with those of the workspace that
/// it came from. What was on its way out may be what it is restored for, and gets its full time again.
const ON_RESTORING: [Statement<0>; 6] = [
    unscoped!("UPDATE watches SET restored = 1"),
    unscoped!("UPDATE workspace SET backup_directory = NULL, backup_failure = NULL"),
    unscoped!("UPDATE copies SET scheduled = 0"),
    unscoped!("DELETE FROM passes"),
    unscoped!(
        "UPDATE conversations SET warned_at = 0, trashed_at = iif(trashed_at, unixepoch() * 1000, NULL)
         WHERE warned_at OR trashed_at"
    ),
    unscoped!(
        "UPDATE documents SET warned_at = 0, trashed_at = iif(trashed_at, unixepoch() * 1000, NULL)
         WHERE warned_at OR trashed_at"
    ),
];

const ON_MENDING: [Statement<0>; 2] = [
    // A search of history takes an empty blob for a damaged one, and makes it again.
    unscoped!(
        "INSERT OR IGNORE INTO message_terms SELECT m.number, x''
         FROM messages m JOIN conversations c ON c.id = m.conversation_id WHERE c.session IS NULL AND m.text <> ''"
    ),
    unscoped!(
        "WITH RECURSIVE above (folder, ancestor, distance) AS (
             SELECT id, id, 0 FROM folders
             UNION ALL SELECT folder, parent_id, distance + 1 FROM above JOIN folders ON id = ancestor WHERE parent_id IS NOT NULL
         ) INSERT OR IGNORE INTO lineage SELECT * FROM above"
    ),
];

/// What a check of the database came to.
pub enum Health {
    /// Nothing was damaged.
    Sound,
    /// Indexes, or tables that can be made again, were damaged. The former are rebuilt, and the latter empty.
    Mended,
    /// These tables cannot be read; with none, the tables disagree. Nothing was changed.
    Damaged(Vec<String>),
}

/// What opens a backup.
#[allow(missing_docs, reason = "the names say it all")]
pub enum BackupSecret<'a> {
    Passphrase { member: Option<&'a str>, passphrase: &'a SecretString },
    RecoveryKey(&'a SecretString),
}

impl Workspaces {
    /// Makes a workspace of the backup at `location`, under the label that `relabel` makes of its own.
    pub async fn restore(
        &self,
        file: File,
        location: Location,
        secret: BackupSecret<'_>,
        relabel: impl FnOnce(Label) -> Label,
    ) -> Result<WorkspaceId> {
        let backup = Backup::open(file)?;
        let key_pair = match secret {
            BackupSecret::Passphrase { member, passphrase } => backup.open_slot(member, passphrase).await?,
            BackupSecret::RecoveryKey(key) => KeyPair::from_recovery_key(key)?,
        };
        let (mut workspace, label) = match (backup.unpack(&self.vault, &key_pair).await, secret) {
            (Err(VaultError::KeyRetired), BackupSecret::RecoveryKey(_)) => Err(VaultError::WrongRecoveryKey),
            (unpacked, _) => unpacked,
        }?;
        for sql in ON_RESTORING {
            sql.on(workspace.connection()).run().await?;
        }
        // The backup that it knows as unfinished is this file.
        let sql = unscoped!(
            "UPDATE copies SET directory = ?, name = ?, time = (SELECT max(time) FROM audit)
             WHERE id = (SELECT max(id) FROM copies WHERE item IS NULL AND time IS NULL)"
        );
        sql.on(workspace.connection()).bind(location.directory).bind(location.name).run().await?;
        let id = WorkspaceId::random();
        workspace.finish(id.0, relabel(label), key_pair).await?.close().await;
        Ok(id)
    }
}

impl Gate {
    /// For administrators.
    pub async fn back_up(&self, target: &NewFile) -> Result<()> {
        self.read().await?.require_admin()?;
        self.database.back_up(target).await.map_err(ended)
    }

    /// Reads every page. If that fails, it copies what can be read to a new generation, and keeps that if nothing
    /// is lost by it.
    pub async fn check(&self) -> Result<Health> {
        match self.database.check().await {
            Err(VaultError::DamagedDatabase) => {}
            checked => return checked.map(|()| Health::Sound).map_err(ended),
        }
        match self.mend().await {
            Err(crate::Error::Vault(VaultError::DamagedDatabase)) => Ok(Health::Damaged(Vec::new())),
            health => health,
        }
    }

    async fn mend(&self) -> Result<Health> {
        let (mut draft, mut lost) = self.database.salvage().await.map_err(ended)?;
        lost.retain(|table| !DERIVED.contains(&table.as_str()));
        if !lost.is_empty() {
            return Ok(Health::Damaged(lost));
        }
        for sql in ON_MENDING {
            sql.on(&mut draft).run().await?;
        }
        draft.commit(None).await.map(|()| Health::Mended).map_err(ended)
    }
}

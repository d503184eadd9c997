//! Backing up, restoring and mending the database as a whole. None of it returns content.

use std::fs::File;

use carrel_vault::{Backup, KeyPair, Label, NewFile, NewWorkspace, Report, Vault};
use secrecy::SecretString;

use crate::gate::ended;
use crate::scope::Link;
use crate::{Gate, Location, Result, Scope, Statement, VaultError, WorkspaceId, Workspaces};

/// What a restored workspace does not take over. The schedule would mix its backups with those of the workspace that
/// it came from. What was on its way out may be what it is restored for, and gets its full time again.
const ON_RESTORING: [Statement<0>; 8] = [
    unscoped!("UPDATE workspace SET clock_seen = NULL, leapt_from = NULL"),
    unscoped!("DELETE FROM _damaged_files"),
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

/// What a check of the database came to.
pub enum Health<'a> {
    /// Nothing was damaged.
    Sound,
    /// A copy of all that could be read has taken over.
    Mended,
    /// Nothing was changed. The scope is of the database as a repair would leave it, with its `losses`.
    Damaged(Box<Scope<'a>>),
}

/// When a damaged database gives way to a copy of all that can be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mend {
    /// Only if the copy lacks nothing.
    WithoutLoss,
    /// If it does, the damaged file is kept too.
    AtAnyCost,
}

/// What opens a backup.
#[allow(missing_docs, reason = "the names say it all")]
pub enum BackupSecret<'a> {
    Passphrase { member: Option<&'a str>, passphrase: &'a SecretString },
    RecoveryKey(&'a SecretString),
    KeyPair(KeyPair),
}

async fn unpack(vault: &Vault, file: File, secret: BackupSecret<'_>) -> Result<(NewWorkspace, Label, KeyPair)> {
    let backup = Backup::open(file)?;
    let (key_pair, refusal) = match secret {
        BackupSecret::Passphrase { member, passphrase } => {
            (backup.open_slot(member, passphrase).await?, VaultError::KeyRetired)
        }
        BackupSecret::RecoveryKey(key) => (KeyPair::from_recovery_key(key)?, VaultError::WrongRecoveryKey),
        BackupSecret::KeyPair(key_pair) => (key_pair, VaultError::OtherBackupKey),
    };
    let unpacked = backup.unpack(vault, &key_pair).await;
    let (workspace, label) =
        unpacked.map_err(|error| if matches!(error, VaultError::KeyRetired) { refusal } else { error })?;
    Ok((workspace, label, key_pair))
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
        let (mut workspace, label, key_pair) = unpack(&self.vault, file, secret).await?;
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

    /// About the size of a backup.
    pub async fn bytes_in_use(&self) -> Result<u64> {
        self.database.bytes_in_use().await.map_err(ended)
    }

    async fn is_sound(&self) -> Result<bool> {
        match self.database.check().await {
            Err(VaultError::DamagedDatabase) => Ok(false),
            checked => checked.map(|()| true).map_err(ended),
        }
    }

    /// Reads every page. If that fails, it copies what can be read to a new generation, and keeps that as `when` says.
    pub async fn mend(&self, when: Mend, report: Report<'_>) -> Result<Health<'_>> {
        if self.is_sound().await? {
            return Ok(Health::Sound);
        }
        let draft = self.database.salvage(report).await.map_err(ended)?;
        if draft.has_lost() && when == Mend::WithoutLoss {
            return Ok(Health::Damaged(self.scope(Link::Rotation(Box::new(draft))).await?.into()));
        }
        draft.commit(None).await.map(|()| Health::Mended).map_err(ended)
    }

    /// Takes from a backup of this workspace what damage has cost it. Without a secret, the member's own key opens it.
    /// For administrators.
    pub async fn fill_from(
        &self,
        workspaces: &Workspaces,
        file: File,
        secret: Option<BackupSecret<'_>>,
        report: Report<'_>,
    ) -> Result<()> {
        self.read().await?.require_admin()?;
        let own = BackupSecret::KeyPair(self.database.key_pair().await?);
        let (backup, ..) = unpack(&workspaces.vault, file, secret.unwrap_or(own)).await?;
        let mut draft = self.database.rotate(report).await.map_err(ended)?;
        draft.fill_from(backup).await?;
        let scope = self.scope(Link::Rotation(Box::new(draft))).await?;
        scope.require_admin()?;
        scope.commit().await
    }
}

impl Scope<'_> {
    /// Removes the damaged databases that repairs have kept, and their keys. For administrators.
    pub async fn let_damaged_files_go(&mut self) -> Result<()> {
        self.require_admin()?;
        self.require_no_hold().await?;
        self.gate.damaged_files().iter().try_for_each(std::fs::remove_file).map_err(VaultError::Io)?;
        self.query(unscoped!("DELETE FROM _damaged_files")).run().await.map(drop)
    }
}

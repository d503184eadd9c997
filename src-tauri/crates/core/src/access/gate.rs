//! The only holder of an unlocked database. It knows whose session this is, and checks that at each use.

use std::sync::Arc;

use carrel_vault::{Database, KeyPair, Vault};

use uuid::Uuid;

use super::scope::Link;
use super::temporary::Unsaved;
use super::{Credentials, Scope};
use crate::api::{MemberId, PassId, Time, WorkspaceId};
use crate::error::{Fault, Result};
use crate::session::locked;

/// A member's way into a workspace's database.
pub struct Gate {
    /// Shared with the gates of its passes.
    pub(super) database: Arc<Database>,
    pub(super) member: MemberId,
    pub(super) pass: Option<PassId>,
    epoch: i64,
    /// Names the session in the leases of its jobs, and in its temporary chats.
    pub(super) session: Uuid,
    pub(super) unsaved: Unsaved,
}

impl Gate {
    pub(crate) async fn open(vault: &Vault, workspace: WorkspaceId, key_pair: KeyPair) -> Result<Self> {
        Self::identify(vault.unlock_with(workspace.0, key_pair).await?).await
    }

    /// Who holds a key pair is read from the database: the key file could say anything.
    pub(super) async fn identify(database: Database) -> Result<Self> {
        let public_key = database.public_key().await?;
        let found = sqlx::query_as("SELECT id, epoch FROM members WHERE public_key = ? AND NOT suspended")
            .bind(public_key)
            .fetch_optional(&mut *database.read().await?)
            .await?;
        let (member, epoch) = found.ok_or(carrel_vault::Error::KeyRetired)?;
        Ok(Self {
            database: database.into(),
            member,
            pass: None,
            epoch,
            session: Uuid::new_v4(),
            unsaved: Unsaved::default(),
        })
    }

    /// A gate that reaches what a pass of this member's does, for as long as both last.
    pub(crate) fn under(&self, pass: PassId) -> Self {
        let (database, session) = (self.database.clone(), Uuid::new_v4());
        Self {
            database,
            member: self.member,
            pass: Some(pass),
            epoch: self.epoch,
            session,
            unsaved: Unsaved::default(),
        }
    }

    pub(crate) fn pass(&self) -> Option<PassId> {
        self.pass
    }

    /// Gives the holder of the recovery key, and nobody else, new credentials.
    pub(crate) async fn recover(vault: &Vault, workspace: WorkspaceId, key: KeyPair, new: Credentials) -> Result<Self> {
        let recipient = key.public_key();
        let database = match vault.unlock_with(workspace.0, key).await {
            Err(carrel_vault::Error::KeyRetired) => Err(carrel_vault::Error::WrongRecoveryKey),
            opened => opened,
        }?;
        let mut draft = database.rotate().await?;
        let changed = sqlx::query(
            "UPDATE members SET public_key = ?, sealed_key = ?, must_change_passphrase = 0
             WHERE id = (SELECT recovery_member FROM workspace WHERE recovery_recipient = ?)",
        )
        .bind(new.public_key)
        .bind(new.sealed_key)
        .bind(recipient)
        .execute(&mut *draft)
        .await?;
        if changed.rows_affected() == 0 {
            return Err(carrel_vault::Error::WrongRecoveryKey.into());
        }
        draft.commit(Some(new.key_pair)).await?;
        Self::identify(database).await
    }

    /// A scope for reading.
    pub async fn read(&self) -> Result<Scope<'_>> {
        self.scope(Link::Transaction(self.database.read().await.map_err(ended)?)).await
    }

    pub(crate) async fn write(&self) -> Result<Scope<'_>> {
        self.scope(Link::Transaction(self.database.write().await.map_err(ended)?)).await
    }

    /// A scope whose commit also rotates the database key, and rewrites the key file from the `members` table.
    /// Every change to who can unlock goes through one.
    pub(crate) async fn rotate(&self) -> Result<Scope<'_>> {
        self.scope(Link::Rotation(Box::new(self.database.rotate().await.map_err(ended)?))).await
    }

    /// The epoch ends a session whose member was suspended and let back in between two of its calls.
    async fn scope<'a>(&'a self, mut link: Link<'a>) -> Result<Scope<'a>> {
        let now = Time::now();
        let sql = "SELECT is_admin AND ?3 IS NULL, rights_revision FROM members m, workspace
                   WHERE m.id = ?1 AND epoch = ?2 AND NOT suspended
                       AND (?3 IS NULL OR EXISTS (SELECT 1 FROM passes WHERE id = ?3 AND until > ?4))";
        let live = sqlx::query_as(sql).bind(self.member).bind(self.epoch).bind(self.pass).bind(now);
        let found = live.fetch_optional(link.connection()).await?;
        let (is_admin, rights) = found.ok_or(Fault::Locked)?;
        Ok(Scope { gate: self, link, member: self.member, is_admin, rights, now, conversation: None, temporary: None })
    }

    pub(crate) async fn close(&self) {
        locked(&self.unsaved).clear();
        if self.pass.is_none() {
            self.database.close().await;
        }
    }
}

/// A key that a rotation has retired ends the session, whichever process rotated.
pub(super) fn ended(error: carrel_vault::Error) -> Fault {
    match error {
        carrel_vault::Error::KeyRetired => Fault::Locked,
        other => other.into(),
    }
}

//! The only holder of an unlocked database. It knows whose session this is, and checks that at each use.

use std::sync::{Arc, Mutex, PoisonError};

use carrel_vault::{Database, KeyPair, Presence, Report, Work};
use uuid::Uuid;

use crate::scope::Link;
use crate::temporary::Unsaved;
use crate::{Error, MemberId, PassId, Result, Scope, Time, VaultError, WorkspaceId, Workspaces};

/// A member's way into a workspace's database.
pub struct Gate {
    /// Shared with the gates of its passes.
    pub(crate) database: Arc<Database>,
    pub(crate) member: MemberId,
    pub(crate) pass: Option<PassId>,
    epoch: i64,
    /// Names the session in the leases of its jobs, and in its temporary chats.
    pub(crate) session: Uuid,
    pub(crate) unsaved: Unsaved,
    /// From when it first holds something that must not outlive it.
    pub(crate) presence: Mutex<Option<Presence>>,
}

impl Workspaces {
    /// Opens a workspace for the member who holds `key_pair`.
    pub async fn open(&self, workspace: WorkspaceId, key_pair: KeyPair) -> Result<Gate> {
        Gate::identify(self.vault.unlock_with(workspace.0, key_pair).await?).await
    }
}

impl Gate {
    fn new(database: Arc<Database>, member: MemberId, epoch: i64, pass: Option<PassId>) -> Self {
        Self {
            database,
            member,
            pass,
            epoch,
            session: Uuid::new_v4(),
            unsaved: Unsaved::default(),
            presence: Mutex::default(),
        }
    }

    /// Who holds a key pair is read from the database: the key file could say anything.
    pub(crate) async fn identify(database: Database) -> Result<Self> {
        let public_key = database.public_key().await?;
        let sql = unscoped!(
            "SELECT m.id, epoch, recovery_recipient IS NOT NULL AND recovery_text_key IS NULL FROM members m CROSS JOIN workspace w
             WHERE public_key = ? AND NOT suspended AND w.id AND EXISTS (SELECT 1 FROM members WHERE id = m.id)"
        );
        let find = async || sql.on(&mut *database.read().await?).bind(&public_key).optional().await;
        let found = match find().await {
            // There is no session yet in which anyone could ask for a repair.
            Err(error) if error.is_damage() => {
                Box::pin(database.salvage(&|_, _| ()).await?.commit(None)).await?;
                find().await?
            }
            found => found?,
        };
        let (member, epoch, is_unrecoverable) = found.ok_or(VaultError::KeyRetired)?;
        if is_unrecoverable {
            database.entrust_text_key().await?;
        }
        Ok(Self::new(database.into(), member, epoch, None))
    }

    /// A gate that reaches what a pass of this member's does, for as long as both last.
    pub fn under(&self, pass: PassId) -> Self {
        Self::new(self.database.clone(), self.member, self.epoch, Some(pass))
    }

    /// The pass that it is under.
    pub fn pass(&self) -> Option<PassId> {
        self.pass
    }

    /// A scope for reading.
    pub async fn read(&self) -> Result<Scope<'_>> {
        Ok(Scope {
            can_write: false,
            ..self.scope(Link::Transaction(self.database.read().await.map_err(ended)?)).await?
        })
    }

    /// A scope that may write, once other writers are done.
    pub async fn write(&self) -> Result<Scope<'_>> {
        self.write_for(Work::Change).await
    }

    /// The same, for work that others may have to wait for.
    pub async fn write_for(&self, work: Work) -> Result<Scope<'_>> {
        self.scope(Link::Transaction(self.database.write_for(work).await.map_err(ended)?)).await
    }

    /// A scope for a short write that a loss of power may undo, unless other work is under way.
    pub async fn write_if_free(&self) -> Result<Option<Scope<'_>>> {
        let Some(transaction) = self.database.write_if_free().await.map_err(ended)? else { return Ok(None) };
        self.scope(Link::Transaction(transaction)).await.map(Some)
    }

    /// What a writer would have to wait for.
    pub fn work_under_way(&self) -> Option<Work> {
        self.database.work_under_way()
    }

    /// A scope whose commit also rotates the database key, and rewrites the key file from the `members` table.
    /// Every change to who can unlock goes through one.
    pub async fn rotate(&self, report: Report<'_>) -> Result<Scope<'_>> {
        self.scope(Link::Rotation(Box::new(self.database.rotate(report).await.map_err(ended)?))).await
    }

    /// The epoch ends a session whose member was suspended and let back in between two of its calls.
    pub(crate) async fn scope<'a>(&'a self, mut link: Link<'a>) -> Result<Scope<'a>> {
        let now = Time::now();
        let sql = unscoped!(
            "SELECT is_admin AND ?3 IS NULL, rights_revision FROM members m, workspace
             WHERE m.id = ?1 AND epoch = ?2 AND NOT suspended
                 AND (?3 IS NULL OR EXISTS (SELECT 1 FROM passes WHERE id = ?3 AND until > ?4))"
        );
        let live = sql.on(link.connection()).bind(self.member).bind(self.epoch).bind(self.pass).bind(now);
        let (is_admin, rights) = live.optional().await?.ok_or(Error::Locked)?;
        Ok(Scope {
            gate: self,
            link,
            member: self.member,
            is_admin,
            rights,
            now,
            conversation: None,
            temporary: None,
            can_write: true,
            verdicts: None,
            sketch_key: None,
            committed: None,
        })
    }

    /// Drops the texts of its temporary chats and, unless it is a pass's, the keys.
    pub async fn close(&self) {
        self.unsaved.texts().clear();
        self.presence.lock().unwrap_or_else(PoisonError::into_inner).take();
        if self.pass.is_none() {
            self.database.close().await;
        }
    }
}

/// A key that a rotation has retired ends the session, whichever process rotated.
pub(crate) fn ended(error: VaultError) -> Error {
    match error {
        VaultError::KeyRetired => Error::Locked,
        other => other.into(),
    }
}

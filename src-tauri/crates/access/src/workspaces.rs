//! An OS user's workspaces, as far as they can be known and changed without opening a database.

use std::path::PathBuf;

use carrel_vault::{KeyPair, Label, Linked, Listing, Vault};
use secrecy::SecretString;

use crate::{MemberId, Result, WorkspaceId};

/// The folder of workspaces. Whatever opens one of them gives a [`Gate`](crate::Gate), and never the database.
#[derive(Clone)]
pub struct Workspaces {
    pub(crate) vault: Vault,
}

impl Workspaces {
    /// Those under `root`, which is made when the first one is.
    pub fn new(root: PathBuf) -> Self {
        Self { vault: Vault::new(root) }
    }

    /// Where they are.
    pub fn root(&self) -> &std::path::Path {
        self.vault.root()
    }

    /// Removes the copies that killed restores, backups and rotations have left among them.
    pub fn sweep(&self) {
        self.vault.sweep();
    }

    /// Every workspace, those that cannot be opened too.
    pub fn list(&self) -> Result<Vec<Listing>> {
        Ok(self.vault.list()?)
    }

    /// One workspace.
    pub fn describe(&self, id: WorkspaceId) -> Listing {
        self.vault.describe(id.0)
    }

    /// Sets what [`Listing::remembered`] says.
    pub fn set_remembered(&self, id: WorkspaceId, remembered: Option<bool>) -> Result<()> {
        Ok(self.vault.set_remembered(id.0, remembered)?)
    }

    /// Changes a workspace's name and colour.
    pub async fn relabel(&self, id: WorkspaceId, label: Label) -> Result<()> {
        Ok(self.vault.relabel(id.0, label).await?)
    }

    /// The key pair that a passphrase opens, as `member` or as the longest-standing one.
    pub async fn open_slot(&self, id: WorkspaceId, member: Option<&str>, passphrase: &SecretString) -> Result<KeyPair> {
        Ok(self.vault.open_slot(id.0, member, passphrase).await?)
    }

    /// The others that open with this one.
    pub fn linked_with(&self, own: &Linked) -> Vec<Linked> {
        self.vault.linked_with(own)
    }

    /// Has each of these open the others, and no more.
    pub fn link(&self, all: &[Linked]) -> Result<()> {
        Ok(self.vault.link(all)?)
    }

    /// Has this member's key open no other workspace.
    pub fn unlink(&self, workspace: WorkspaceId, member: MemberId) -> Result<()> {
        Ok(self.vault.unlink(workspace.0, member.0)?)
    }

    /// Counts an unlock that has failed.
    pub fn note_failed_unlock(&self, id: WorkspaceId) -> Result<()> {
        Ok(self.vault.note_failed_unlock(id.0)?)
    }

    /// How many have failed since this was last asked, and when the last did.
    pub fn take_failed_unlocks(&self, id: WorkspaceId) -> Option<(u64, std::time::SystemTime)> {
        self.vault.take_failed_unlocks(id.0)
    }

    /// Deletes a workspace that cannot be opened.
    pub async fn discard(&self, id: WorkspaceId) -> Result<()> {
        Ok(self.vault.delete(id.0).await?)
    }
}

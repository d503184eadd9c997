//! The workspaces that open together with a session's.

use carrel_access::{Gate, Linked};

use crate::base::api::{MemberId, WorkspaceId};
use crate::base::error::Result;
use crate::session::{Host, Session};

#[derive(Clone)]
pub(super) struct Circle {
    pub own: Linked,
    pub others: Vec<Linked>,
}

impl Circle {
    pub(super) async fn of(host: &Host, session: &Session) -> Result<Self> {
        Self::behind(host, session.workspace, &session.gate).await
    }

    pub(super) async fn behind(host: &Host, workspace: WorkspaceId, gate: &Gate) -> Result<Self> {
        let own = Linked { workspace: workspace.0, member: gate.member().0, key_pair: gate.key_pair().await? };
        Ok(Self { others: host.workspaces.linked_with(&own), own })
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Linked> {
        self.others.iter().chain([&self.own])
    }

    pub(super) fn workspaces(&self) -> Vec<WorkspaceId> {
        self.all().map(|linked| WorkspaceId(linked.workspace)).collect()
    }

    /// Whether a session is this person's in one of the others.
    pub(super) fn takes_in(&self, session: &Session) -> bool {
        self.others
            .iter()
            .any(|other| (other.workspace, other.member) == (session.workspace.0, session.gate.member().0))
    }

    pub(super) fn save(&self, host: &Host) -> Result<()> {
        Ok(host.workspaces.link(&Vec::from_iter(self.all().cloned()))?)
    }

    /// Takes one of them out, which may be the session's own.
    pub(super) fn part_with(&self, host: &Host, workspace: WorkspaceId) -> Result<()> {
        let (leaving, staying): (Vec<_>, Vec<_>) = self.all().cloned().partition(|one| one.workspace == workspace.0);
        if !staying.is_empty() {
            host.workspaces.link(&staying)?;
        }
        Ok(leaving.iter().try_for_each(|one| host.workspaces.unlink(workspace, MemberId(one.member)))?)
    }
}

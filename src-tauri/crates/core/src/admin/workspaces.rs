//! Creating, unlocking, recovering and looking after a workspace.

use std::sync::Arc;

use carrel_access::{Founding, KeyPair, Label, name_key, sql};
use carrel_words::words;
use tokio_util::sync::CancellationToken;

use super::listing::{own, shown};
use super::passphrases::{self, credentials};
use super::visit::Visit;
use super::{failed_unlocks, opening};
use crate::admin::keychain;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::{Sink, names};
use crate::session::{Call, Host, Session};

const COLOURS: [Colour; 8] = [
    Colour::Teal,
    Colour::Violet,
    Colour::Amber,
    Colour::Blue,
    Colour::Pink,
    Colour::Green,
    Colour::Red,
    Colour::Slate,
];

fn label(name: &str, colour: Colour) -> Result<Label> {
    let colour = serde_json::from_value(serde_json::to_value(colour)?)?;
    Ok(Label { name: names::name(words!(noun.workspace_name), name)?, colour })
}

pub(crate) async fn list(host: &Arc<Host>, _: ListWorkspaces, _: Sink) -> Result<Vec<Workspace>> {
    let mut workspaces: Vec<Workspace> = host.workspaces.list()?.into_iter().map(shown).collect();
    if let Some(visited) = Visit::current(host).map(|visit| visit.workspace) {
        workspaces.retain(|workspace| workspace.id == visited);
    }
    workspaces.sort_by_cached_key(|workspace| (workspace.problem.is_some(), name_key(&workspace.name), workspace.id));
    Ok(workspaces)
}

/// Unlike an unlock, this outlives a lock of the screen meanwhile: there is nothing to read yet, and the recovery key
/// would never be seen.
pub(crate) async fn create(host: &Arc<Host>, request: CreateWorkspace, sink: Sink) -> Result<Created> {
    let others = list(host, ListWorkspaces {}, sink.clone()).await?;
    let least_used =
        COLOURS.into_iter().min_by_key(|colour| others.iter().filter(|other| other.colour == *colour).count());
    let label = label(&request.name, request.colour.or(least_used).unwrap_or_default())?;
    let member = names::name(words!(noun.member_name), request.member.as_deref().unwrap_or("owner"))?;
    let credentials = credentials(host, &request.passphrase, &[&request.name, &member]).await?;
    let (id, recovery_key) = (WorkspaceId::random(), KeyPair::generate());
    let founding = Founding { id, label, member, credentials, recovery_recipient: recovery_key.public_key() };
    let gate = host.workspaces.found(founding).await?;
    if host.config.is_window {
        let mut scope = gate.write().await?;
        scope.query(sql!("UPDATE members SET recovery_unsaved = 1")).run().await?;
        scope.commit().await?;
    }
    let handle =
        opening::admit(host, Session::new(id, gate, CancellationToken::new()), "create_workspace", sink).await?;
    Ok(Created { id, handle, recovery_key: Secret(recovery_key.private_key()) })
}

pub(crate) async fn unlock(host: &Arc<Host>, request: Unlock, sink: Sink) -> Result<Handle> {
    opening::unless_locked(host, open(host, request, sink)).await
}

async fn open(host: &Arc<Host>, request: Unlock, sink: Sink) -> Result<Handle> {
    let key_pair = passphrases::open_slot(host, &request).await?;
    let gate = host.workspaces.open(request.workspace, key_pair.clone()).await?;
    keychain::renew(host, request.workspace, &key_pair).await;
    opening::start(host, request.workspace, gate, "unlock", sink).await
}

pub(crate) async fn recover(host: &Arc<Host>, request: Recover, sink: Sink) -> Result<Handle> {
    opening::unless_locked(host, reset_and_open(host, request, sink)).await
}

async fn reset_and_open(host: &Arc<Host>, request: Recover, sink: Sink) -> Result<Handle> {
    let key = KeyPair::from_recovery_key(&request.recovery_key.0)?;
    let credentials = credentials(host, &request.new_passphrase, request.member.as_deref().as_slice()).await?;
    let key_pair = credentials.key_pair.clone();
    let recovered = host.workspaces.recover(request.workspace, request.member.as_deref(), key, credentials).await;
    let gate = failed_unlocks::count(host, request.workspace, recovered.map_err(Fault::from))?;
    // The forgotten passphrase must not go on opening the others.
    host.workspaces.unlink(request.workspace, gate.member())?;
    keychain::renew(host, request.workspace, &key_pair).await;
    opening::start(host, request.workspace, gate, "recover", sink).await
}

pub(crate) async fn describe(call: &Call, _: DescribeSession) -> Result<SessionInfo> {
    let sql = sql!(
        "SELECT m.id, iif(pass IS NULL, m.name, ''), me.is_admin, recovery_recipient IS NOT NULL AND pass IS NULL,
                   m.must_change_passphrase AND pass IS NULL, recovery_unsaved AND pass IS NULL
               FROM me JOIN members m USING (id)"
    );
    let (member, name, is_admin, holds_recovery_key, must_change_passphrase, recovery_key_unsaved) =
        call.read().await?.query(sql).one().await?;
    Ok(SessionInfo {
        workspace: own(call),
        member,
        name,
        is_admin,
        holds_recovery_key,
        recovery_key_unsaved,
        must_change_passphrase,
    })
}

pub(crate) async fn attention(call: &Call, _: DescribeAttention) -> Result<Attention> {
    call.leave_unaudited();
    let mut scope = call.read().await?;
    let has_losses = scope.query(sql!("SELECT 1 FROM losses WHERE NOT is_told LIMIT 1")).exists().await?;
    let doubts_date = scope.doubts_date().await?;
    let sql = sql!(
        "SELECT has_open_text, must_change_passphrase, recovery_recipient IS NOT NULL FROM members WHERE id = (SELECT id FROM me)"
    );
    let (has_open_text, must_change_passphrase, holds_recovery_key) = scope.query(sql).one().await?;
    drop(scope);
    let failed_unlocks = failed_unlocks::before(call).await;
    Ok(Attention { has_losses, doubts_date, failed_unlocks, has_open_text, must_change_passphrase, holds_recovery_key })
}

pub(crate) async fn update(call: &Call, request: UpdateWorkspace) -> Result<()> {
    call.read().await?.require_admin()?;
    let before = own(call);
    let label = label(request.name.as_deref().unwrap_or(&before.name), request.colour.unwrap_or(before.colour))?;
    call.host().workspaces.relabel(before.id, label).await?;
    call.announce(Event::Changed { workspace: before.id });
    Ok(())
}

//! "Remember on this computer": the private key of a workspace's one member, in the system's keychain.
//!
//! A mark in the workspace's folder says whether the entry may be used. So "Lock all" holds even if the keychain
//! cannot be reached at that moment.

use carrel_system::keychain;
use carrel_vault::KeyPair;

use crate::access::Gate;
use crate::api::*;
use crate::call::Call;
use crate::error::{Fault, Result};
use crate::session::Session;
use crate::{App, Sink, people, workspaces};

fn state(app: &App, workspace: WorkspaceId) -> Remembered {
    workspaces::shown(app.vault().describe(workspace.0)).remembered
}

async fn store(app: &App, workspace: WorkspaceId, key_pair: &KeyPair) -> Result<()> {
    keychain::store(&workspace.to_string(), &key_pair.private_key()).await?;
    Ok(app.vault().set_remembered(workspace.0, Some(true))?)
}

pub(crate) async fn remember(call: &Call, request: RememberKey) -> Result<()> {
    if workspaces::own(call).shared {
        return Err(Fault::Invalid(
            "A workspace with several members cannot be remembered: each needs their passphrase.",
        ));
    }
    store(&call.app, call.session.workspace, &people::confirm(call, &request.passphrase).await?).await?;
    call.app.announce(Event::Changed { workspace: call.session.workspace });
    Ok(())
}

pub(crate) async fn forget(call: &Call, _: ForgetKey) -> Result<()> {
    call.read().await?;
    let workspace = call.session.workspace;
    if call.app.vault().describe(workspace.0).remembered.is_none() {
        return Ok(());
    }
    let removed = keychain::remove(&workspace.to_string()).await;
    call.app.vault().set_remembered(workspace.0, None)?;
    call.app.announce(Event::Changed { workspace });
    let stays = "it may still hold your key, which Carrel no longer uses. Change your passphrase to retire that key.";
    Ok(removed.map_err(|_| keychain::Error::Failed(stays.into()))?)
}

/// Puts the key that a passphrase has just opened, or that has taken its place, where the user wants it. Without a
/// keychain all else works, so a failure is only logged.
pub(crate) async fn renew(app: &App, workspace: WorkspaceId, key_pair: &KeyPair) {
    if state(app, workspace) != Remembered::No && store(app, workspace, key_pair).await.is_err() {
        tracing::warn!("the keychain did not take the key, so the passphrase will be needed again");
    }
}

/// Forgets a workspace, if it was remembered.
pub(crate) async fn clear(app: &App, workspace: WorkspaceId) -> Result<()> {
    if app.vault().describe(workspace.0).remembered.is_some() {
        remove_entries(vec![workspace]).await;
        app.vault().set_remembered(workspace.0, None)?;
    }
    Ok(())
}

/// Has every remembered workspace need its passphrase once, and gives them.
pub(crate) fn pause_all(app: &App) -> Result<Vec<WorkspaceId>> {
    let remembered = app.vault().list()?.into_iter().filter(|listing| listing.remembered == Some(true));
    let pause = |id| app.vault().set_remembered(id, Some(false)).map(|()| WorkspaceId(id));
    // One that fails must not spare the rest.
    let paused: Vec<_> = remembered.map(|listing| pause(listing.id)).collect();
    Ok(paused.into_iter().collect::<Result<_, _>>()?)
}

pub(crate) async fn remove_entries(workspaces: Vec<WorkspaceId>) {
    for workspace in workspaces {
        if keychain::remove(&workspace.to_string()).await.is_err() {
            tracing::warn!("the keychain could not be reached, so an entry that Carrel no longer uses stays in it");
        }
    }
}

pub(crate) async fn unlock(app: &App, request: UnlockRemembered, _: Sink) -> Result<Handle> {
    app.unless_locked(open(app, request.workspace)).await
}

async fn open(app: &App, workspace: WorkspaceId) -> Result<Handle> {
    if state(app, workspace) != Remembered::Yes {
        return Err(Fault::NeedsPassphrase);
    }
    let entry = keychain::fetch(&workspace.to_string()).await.ok().flatten();
    // The keychain may have asked for its password, and "Lock all" have come meanwhile.
    let entry = entry.filter(|_| state(app, workspace) == Remembered::Yes);
    let key_pair = entry.and_then(|text| KeyPair::from_recovery_key(&text).ok()).ok_or(Fault::NeedsPassphrase)?;
    let gate = match Gate::open(&app.vault(), workspace, key_pair).await {
        Err(Fault::Vault(carrel_vault::Error::KeyRetired)) => Err(Fault::NeedsPassphrase),
        gate => gate,
    }?;
    Session::start(app, workspace, gate, "unlock_remembered").await
}

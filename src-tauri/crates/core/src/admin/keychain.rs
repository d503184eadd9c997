//! "Remember on this computer": the private key of a workspace's one member, in the system's keychain.
//!
//! A mark in the workspace's folder says whether the entry may be used. So "Lock all" holds even if the keychain
//! cannot be reached at that moment.

use std::sync::Arc;

use carrel_access::{Error, KeyPair};
use carrel_system::keychain;
use carrel_words::words;

use crate::admin::circle::Circle;
use crate::admin::{listing, opening, passphrases, pausing};
use crate::base::Sink;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::{Call, Host};

fn state(host: &Arc<Host>, workspace: WorkspaceId) -> Remembered {
    listing::shown(host.workspaces.describe(workspace)).remembered
}

async fn store(host: &Arc<Host>, workspace: WorkspaceId, key_pair: &KeyPair) -> Result<()> {
    keychain::store(&workspace.to_string(), &key_pair.private_key()).await?;
    Ok(host.workspaces.set_remembered(workspace, Some(true))?)
}

pub(crate) async fn remember(call: &Call, request: RememberKey) -> Result<()> {
    if listing::own(call).shared {
        return Err(Fault::Invalid(words!(keychain.shared_workspace)));
    }
    if has_company(call.host(), &Circle::of(call.host(), &call.session).await?) {
        return Err(Fault::Invalid(words!(linking.no_keychain)));
    }
    store(call.host(), call.session.workspace, &passphrases::confirm(call, &request.passphrase).await?).await?;
    call.announce(Event::Changed { workspace: call.session.workspace });
    Ok(())
}

pub(crate) async fn forget(call: &Call, _: ForgetKey) -> Result<()> {
    call.read().await?;
    let workspace = call.session.workspace;
    if call.host().workspaces.describe(workspace).remembered.is_none() {
        return Ok(());
    }
    let removed = keychain::remove(&workspace.to_string()).await;
    call.host().workspaces.set_remembered(workspace, None)?;
    call.announce(Event::Changed { workspace });
    removed.map_err(|_| Fault::KeyStays)
}

/// Puts the key that a passphrase has just opened, or that has taken its place, where the user wants it. Without a
/// keychain all else works, so a failure is only logged.
pub(crate) async fn renew(host: &Arc<Host>, workspace: WorkspaceId, key_pair: &KeyPair) {
    if state(host, workspace) != Remembered::No && store(host, workspace, key_pair).await.is_err() {
        tracing::warn!("the keychain did not take the key, so the passphrase will be needed again");
    }
}

/// Forgets a workspace, if it was remembered.
pub(crate) async fn clear(host: &Arc<Host>, workspace: WorkspaceId) -> Result<()> {
    if host.workspaces.describe(workspace).remembered.is_some() {
        pausing::remove_entries(vec![workspace]).await;
        host.workspaces.set_remembered(workspace, None)?;
    }
    Ok(())
}

fn has_company(host: &Host, circle: &Circle) -> bool {
    circle.workspaces().into_iter().any(|id| listing::shown(host.workspaces.describe(id)).shared)
}

/// Other members use this computer's account too, and a key in its keychain would open all that is linked with it.
pub(super) async fn clear_if_shared(host: &Arc<Host>, circle: &Circle) -> Result<()> {
    if has_company(host, circle) {
        for workspace in circle.workspaces() {
            clear(host, workspace).await?;
        }
    }
    Ok(())
}

pub(crate) async fn unlock(host: &Arc<Host>, request: UnlockRemembered, sink: Sink) -> Result<Handle> {
    opening::unless_locked(host, open(host, request.workspace, sink)).await
}

async fn open(host: &Arc<Host>, workspace: WorkspaceId, sink: Sink) -> Result<Handle> {
    if state(host, workspace) != Remembered::Yes {
        return Err(Fault::NeedsPassphrase);
    }
    let entry = keychain::fetch(&workspace.to_string()).await.ok().flatten();
    // The keychain may have asked for its password, and "Lock all" have come meanwhile.
    let entry = entry.filter(|_| state(host, workspace) == Remembered::Yes);
    let key_pair = entry.and_then(|text| KeyPair::from_recovery_key(&text).ok()).ok_or(Fault::NeedsPassphrase)?;
    let gate = match host.workspaces.open(workspace, key_pair).await {
        Err(Error::Vault(carrel_access::VaultError::KeyRetired)) => return Err(Fault::NeedsPassphrase),
        gate => gate?,
    };
    opening::start(host, workspace, gate, "unlock_remembered", sink).await
}

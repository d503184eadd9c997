//! Starting a session, however its workspace was opened.

use std::sync::Arc;

use carrel_access::{Error, Gate};
use tokio_util::sync::CancellationToken;

use super::visit::Visit;
use super::{passes, pausing};
use crate::base::Sink;
use crate::base::api::{Handle, WorkspaceId};
use crate::base::error::Result;
use crate::session::{Call, Host, Session, jobs};

/// `operation` names in the audit log how the gate was opened.
pub(super) async fn start(
    host: &Arc<Host>,
    workspace: WorkspaceId,
    gate: Gate,
    operation: &'static str,
) -> Result<Handle> {
    let session = Session::new(workspace, gate, CancellationToken::new());
    if host.config.is_window {
        lock_others(host, &session).await?;
    }
    admit(host, session, operation).await
}

/// The window serves one person at a time. Across workspaces, a person is whoever has the same name, or is the first member
/// of each. Anyone else finds the rest locked, and the keychain opens none of it.
async fn lock_others(host: &Arc<Host>, session: &Arc<Session>) -> Result<()> {
    let (name, is_first) = session.gate.read().await?.who().await?;
    let (others, mut is_same) = (host.all_sessions(), true);
    for other in &others {
        let theirs = async { other.gate.read().await?.who().await }.await;
        is_same &= theirs.is_ok_and(|(theirs, are_first)| theirs == name || (is_first && are_first));
    }
    if !is_first && (others.is_empty() || !is_same) {
        pausing::remove_entries(pausing::pause_all(host)?).await;
    }
    if !is_same {
        // The lock reloads the page, which must then find the new session.
        others.iter().for_each(|other| host.end(other));
        host.admit(session.clone());
        host.close(others).await;
    }
    Ok(())
}

/// Starts a session for whoever is at the window already.
pub(super) async fn admit(host: &Arc<Host>, session: Arc<Session>, operation: &'static str) -> Result<Handle> {
    host.admit(session.clone());
    let call = Call::new(host, session.clone(), operation, Sink::default());
    call.perform(async {
        // A purge that a crash interrupted finishes here. Its failure must not lock anyone out.
        jobs::resume_purges(&call).await;
        if session.gate.sweep_strays().await.is_err() {
            tracing::warn!("what killed work has left could not be swept, which is tried again at an erasure");
        }
        if session.gate.catch_up().await.is_err() {
            tracing::warn!("the origins of documents could not be made, which is tried again before a file is added");
        }
        if passes::resume(&call).await.is_err() {
            tracing::warn!("a pass could not be served again, which is tried at the next unlock");
        }
        Ok(())
    })
    .await?;
    (host.animate)(host.clone(), session.clone());
    Ok(session.handle)
}

/// An unlock takes time, and must not outlive a lock of the screen or a guest's arrival meanwhile.
pub(super) async fn unless_locked(host: &Host, unlocking: impl Future<Output = Result<Handle>>) -> Result<Handle> {
    let state = || (host.locks(), Visit::current(host).is_some());
    let (before, handle) = (state(), unlocking.await?);
    if state() == before {
        return Ok(handle);
    }
    host.close(host.session(Some(handle)).into_iter().collect()).await;
    Err(Error::Locked.into())
}

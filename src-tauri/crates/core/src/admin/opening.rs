//! Starting a session, however its workspace was opened.

use std::sync::Arc;

use carrel_access::{Error, Gate, Linked};
use futures_util::future::join_all;
use tokio_util::sync::CancellationToken;

use super::circle::Circle;
use super::visit::Visit;
use super::{failed_unlocks, passes, pausing};
use crate::base::Sink;
use crate::base::api::{Handle, WorkspaceId};
use crate::base::error::Result;
use crate::session::{Call, Host, Session, jobs};

const LINKED: &str = "unlock_linked";

/// `operation` names in the audit log how the gate was opened.
pub(super) async fn start(
    host: &Arc<Host>,
    workspace: WorkspaceId,
    gate: Gate,
    operation: &'static str,
    sink: Sink,
) -> Result<Handle> {
    let session = Session::new(workspace, gate, CancellationToken::new());
    if host.config.is_window {
        lock_others(host, &session).await?;
    }
    admit(host, session, operation, sink).await
}

/// The window serves one person at a time. Across workspaces, a person is whoever has the same name, is the first member
/// of each, or has linked them. Anyone else finds the rest locked, and the keychain opens none of it.
async fn lock_others(host: &Arc<Host>, session: &Arc<Session>) -> Result<()> {
    let (name, is_first) = session.gate.read().await?.who().await?;
    let (others, mut is_same) = (host.all_sessions(), true);
    let circle = Circle::of(host, session).await?;
    for other in others.iter().filter(|other| !circle.takes_in(other)) {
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
pub(super) async fn admit(
    host: &Arc<Host>,
    session: Arc<Session>,
    operation: &'static str,
    sink: Sink,
) -> Result<Handle> {
    host.admit(session.clone());
    let call = Call::new(host, session.clone(), operation, sink);
    call.perform(async {
        // A purge that a crash interrupted finishes here. Its failure must not lock anyone out.
        jobs::resume_purges(&call).await;
        if session.gate.sweep_strays().await.is_err() {
            tracing::warn!("what killed work has left could not be swept, which is tried again at an erasure");
        }
        if session.gate.catch_up().await.is_err() {
            tracing::warn!("the origins of documents could not be made, which is tried again before a file is added");
        }
        if Box::pin(session.gate.seal_open_text(&call.copying())).await.is_err() {
            tracing::warn!(
                "the member's earlier text could not all be sealed, which is tried again at the next unlock"
            );
        }
        // A linked workspace may be locked again unseen, so its count waits until it is shown.
        if operation != LINKED {
            failed_unlocks::before(&call).await;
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

/// Gives the window a session in each workspace that is linked with this one, unless it is to have one open at a time.
/// One that does not open stays locked, and says why when it is tried by itself.
pub(super) async fn open_linked(host: &Arc<Host>, session: &Session) -> Vec<Handle> {
    if !host.config.is_window || host.preferences().await.lock_on_switch {
        return Vec::new();
    }
    let Ok(circle) = Circle::of(host, session).await else { return Vec::new() };
    let open = host.all_sessions();
    let is_open = |other: &Linked| open.iter().any(|one| one.workspace.0 == other.workspace && !one.is_hidden());
    let opening =
        circle.others.into_iter().filter(|other| !is_open(other)).map(|Linked { workspace, key_pair, .. }| {
            let (host, workspace) = (host.clone(), WorkspaceId(workspace));
            tokio::spawn(async move {
                let gate = host.workspaces.open(workspace, key_pair).await?;
                admit(&host, Session::new(workspace, gate, CancellationToken::new()), LINKED, Sink::default()).await
            })
        });
    let opened = join_all(Vec::from_iter(opening)).await;
    opened.into_iter().filter_map(|opened| opened.ok()?.ok()).collect()
}

/// An unlock takes time, and must not outlive a lock of the screen or a guest's arrival meanwhile.
pub(super) async fn unless_locked(host: &Arc<Host>, unlocking: impl Future<Output = Result<Handle>>) -> Result<Handle> {
    let state = || (host.locks(), Visit::current(host).is_some());
    let (before, handle) = (state(), unlocking.await?);
    let linked = match host.session(Some(handle)) {
        Ok(session) if state() == before => Box::pin(open_linked(host, &session)).await,
        _ => Vec::new(),
    };
    if state() == before {
        return Ok(handle);
    }
    host.close(linked.into_iter().chain([handle]).flat_map(|handle| host.session(Some(handle))).collect()).await;
    Err(Error::Locked.into())
}

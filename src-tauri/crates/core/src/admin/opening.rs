//! Starting a session, however its workspace was opened.

use std::sync::Arc;

use carrel_access::{Error, Gate};
use tokio_util::sync::CancellationToken;

use super::visit::Visit;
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
    host.admit(session.clone());
    let call = Call::new(host, session.clone(), operation, Sink::default());
    call.perform(async {
        // A purge that a crash interrupted finishes here. Its failure must not lock anyone out.
        jobs::purge_quietly(&call).await;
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

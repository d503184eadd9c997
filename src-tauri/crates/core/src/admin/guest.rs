//! Guest mode: the window under a pass.

use std::sync::Arc;

use carrel_access::sql;
use carrel_words::words;

use crate::admin::visit::Visit;
use crate::admin::{listing, passes, pausing, workspaces};
use crate::base::Sink;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::session::{Call, Host};

pub(crate) async fn enter(call: &Call, request: EnterGuestMode) -> Result<()> {
    let (host, EnterGuestMode { targets, until }) = (call.host(), request);
    let (member,) =
        call.read().await?.query(sql!("SELECT name FROM members WHERE id = (SELECT id FROM me)")).one().await?;
    let session = passes::start_for_guest(call, targets, until).await?;
    let paused = pausing::pause_all(host).inspect_err(|_| session.ended.cancel())?;

    Visit::set(
        host,
        Some(Visit { workspace: call.session.workspace, member, until, session: Arc::downgrade(&session) }),
    );
    let mut others = host.all_sessions();
    others.retain(|other| other.handle != call.session.handle);
    host.admit(session);
    host.hide(call.session.clone());
    host.close(others).await;
    pausing::remove_entries(paused).await;
    Ok(())
}

pub(crate) async fn describe(host: &Arc<Host>, _: DescribeGuestMode, _: Sink) -> Result<Option<GuestMode>> {
    Ok(Visit::current(host).map(|Visit { workspace, until, session, .. }| GuestMode {
        workspace: listing::shown(host.workspaces.describe(workspace)),
        until,
        ended: session.upgrade().is_none_or(|session| session.ended.is_cancelled() || session.is_hidden()),
    }))
}

pub(crate) async fn leave(host: &Arc<Host>, request: LeaveGuestMode, sink: Sink) -> Result<Handle> {
    let Visit { workspace, member, session, .. } =
        Visit::current(host).ok_or(Fault::Invalid(words!(access.not_a_guest)))?;
    let handle =
        workspaces::unlock(host, Unlock { workspace, member: Some(member), passphrase: request.passphrase }, sink)
            .await?;
    Visit::set(host, None);
    host.close(session.upgrade().into_iter().collect()).await;
    Ok(handle)
}

//! Guest mode: the window under a pass.

use std::sync::{Arc, Weak};

use crate::api::*;
use crate::call::Call;
use crate::error::{Fault, Result};
use crate::locking::keychain;
use crate::session::Session;
use crate::{App, Sink, workspaces};

/// What a guest's session may call. `access` narrows each of them to the pass as well.
const UNDER_A_PASS: &[&str] = &[
    "describe_session",
    "describe_model",
    "list_documents",
    "list_folders",
    "read_document",
    "search",
    "describe_records",
    "query_records",
    "ask",
    "retry_answer",
    "follow_answer",
    "stop_answer",
    "create_conversation",
    "show_conversation",
    "switch_branch",
    "delete_conversation",
    "open_citation",
    "draw_citation",
    "explain_answer",
    "read_summary",
    "save_draft",
    "read_draft",
    "lock",
];

/// What can be called without a session while the window is a guest's.
const IN_GUEST_MODE: &[&str] =
    &["list_workspaces", "get_preferences", "note_activity", "lock_all", "describe_guest_mode", "leave_guest_mode"];

/// It lasts until its host gives their passphrase, however its session ends.
#[derive(Clone)]
pub(crate) struct Visit {
    pub workspace: WorkspaceId,
    host: String,
    until: Time,
    session: Weak<Session>,
}

pub(crate) fn allow(session: &Session, operation: &str) -> Result<()> {
    if session.gate.pass().is_none() || UNDER_A_PASS.contains(&operation) { Ok(()) } else { Err(Fault::Guest) }
}

pub(crate) fn allow_without_session(app: &App, operation: &str) -> Result<()> {
    if !app.has_guest() || IN_GUEST_MODE.contains(&operation) { Ok(()) } else { Err(Fault::Guest) }
}

pub(crate) async fn enter(call: &Call, request: EnterGuestMode) -> Result<()> {
    let (app, EnterGuestMode { targets, until }) = (&call.app, request);
    let (host,) = call.read().await?.query("SELECT name FROM members WHERE id = (SELECT id FROM me)").one().await?;
    let pass = IssuePass { name: "Guest".into(), targets, action: Action::Read, until };
    let session = super::start(call, PassId::random(), pass, None).await?;
    let paused = keychain::pause_all(app).inspect_err(|_| session.ended.cancel())?;

    app.set_visit(Some(Visit { workspace: call.session.workspace, host, until, session: Arc::downgrade(&session) }));
    let mut others = app.all_sessions();
    others.retain(|other| other.handle != call.session.handle);
    app.admit(session);
    app.hide(call.session.clone());
    app.close(others).await;
    keychain::remove_entries(paused).await;
    Ok(())
}

pub(crate) async fn describe(app: &App, _: DescribeGuestMode, _: Sink) -> Result<Option<GuestMode>> {
    Ok(app.visit().map(|Visit { workspace, until, session, .. }| GuestMode {
        workspace: workspaces::shown(app.vault().describe(workspace.0)),
        until,
        ended: session.upgrade().is_none_or(|session| session.ended.is_cancelled() || session.is_hidden()),
    }))
}

pub(crate) async fn leave(app: &App, request: LeaveGuestMode, sink: Sink) -> Result<Handle> {
    let Visit { workspace, host, session, .. } = app.visit().ok_or(Fault::Invalid("The window is not a guest's."))?;
    let handle =
        workspaces::unlock(app, Unlock { workspace, member: Some(host), passphrase: request.passphrase }, sink).await?;
    app.set_visit(None);
    app.close(session.upgrade().into_iter().collect()).await;
    Ok(handle)
}

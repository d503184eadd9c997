//! Telling whoever unlocks next, and the audit log, of the unlocks that have failed.

use std::time::Instant;

use carrel_access::VaultError;

use crate::base::api::{Code, FailedUnlocks, WorkspaceId};
use crate::base::error::Result;
use crate::session::{Call, Holds, Host, Kept};

/// Those before this session, once they have been asked for.
#[derive(Default)]
struct Before(Option<Option<FailedUnlocks>>);

impl Kept for Before {
    const HOLDS: Holds = Holds::Content;
}

/// Counts an attempt if its passphrase or recovery key was wrong.
pub(super) fn count<T>(host: &Host, workspace: WorkspaceId, attempt: Result<T>) -> Result<T> {
    let is_wrong = attempt.as_ref().is_err_and(|fault| fault.code() == Code::WrongPassphrase);
    if is_wrong && host.workspaces.note_failed_unlock(workspace).is_err() {
        tracing::warn!("a failed unlock could not be counted");
    }
    attempt
}

/// The first call of a session takes them, so that no later one is told.
pub(super) async fn before(call: &Call) -> Option<FailedUnlocks> {
    let mut before = call.session.hold::<Before>().await;
    if before.0.is_none() {
        before.0 = Some(take(call).await);
    }
    before.0.flatten()
}

async fn take(call: &Call) -> Option<FailedUnlocks> {
    let (count, last) = call.host().workspaces.take_failed_unlocks(call.session.workspace)?;
    let (count, last) =
        (count.try_into().unwrap_or(u32::MAX), jiff::Timestamp::try_from(last).unwrap_or_default().into());
    let step = call.step("report_failed_unlocks");
    step.note(|details| details.failed_unlocks = Some(count));
    step.audit(&Result::<()>::Err(VaultError::WrongPassphrase.into()), Instant::now()).await;
    Some(FailedUnlocks { count, last })
}

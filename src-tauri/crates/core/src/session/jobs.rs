//! Background work. A job is a row that names its actor and purpose, written with the change that needs it.
//!
//! A job runs in a session of its actor, under a lease, and is authorised again for each file, batch or prompt.
//! Only a `purge` job runs in any session, and it always finishes.

use std::time::Instant;

use carrel_access::{Scope, sql};
use jiff::SignedDuration;

use super::call::Call;
use crate::base::api::{DocumentId, Time};
use crate::base::error::{Fault, Result, outcome};

/// How long a killed process holds up its jobs. Work that outlasts it may be done twice, but is stored once.
const LEASE: SignedDuration = SignedDuration::from_secs(20);

/// Gives a job to this session, or keeps it there. The session's end gives it up.
pub(crate) async fn lease(scope: &mut Scope<'_>, job: i64) -> Result<()> {
    let sql = sql!(
        "UPDATE jobs SET leased_by = (SELECT session FROM me), leased_until = ?, attempts = attempts + 1 WHERE id = ?"
    );
    scope.query(sql).bind(Time::now().plus(LEASE)).bind(job).run().await?;
    Ok(())
}

/// Commits a change that has dropped text, unless there is a hold, and clears what that leaves on disk. If it has
/// deleted a document, its rows go too.
pub(crate) async fn commit_and_purge(call: &Call, mut scope: Scope<'_>, document: Option<DocumentId>) -> Result<()> {
    scope.require_no_hold().await?;
    let sql = sql!("INSERT INTO jobs (purpose, actor_id, document_id, created_at) SELECT 'purge', id, ?, now FROM me");
    scope.query(sql).bind(document).run().await?;
    scope.commit().await?;
    purge_quietly(call).await;
    Ok(())
}

/// Says whether all purges have finished.
pub(crate) async fn purge(call: &Call) -> Result<bool> {
    if call.session.gate.oldest_purge().await?.is_none() {
        return Ok(true);
    }
    let (step, started) = (call.step("purge_job"), Instant::now());
    let result = call.session.gate.purge().await.map_err(Fault::from).map(|purged| {
        step.note(|details| details.sources = purged.documents);
        purged.has_finished
    });
    step.audit(&result, started).await;
    result
}

/// The same without failing. A purge that fails stays a job, so the deletion that asked for it has succeeded.
pub(crate) async fn purge_quietly(call: &Call) -> bool {
    let result = purge(call).await;
    if result.is_err() {
        tracing::warn!(outcome = outcome(&result), "a purge has not finished, and will be tried again");
    }
    result.unwrap_or(false)
}

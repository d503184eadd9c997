//! Background work. A job is a row that names its actor and purpose, written with the change that needs it.
//!
//! A job runs in a session of its actor, under a lease, and is authorised again for each file, batch or prompt.
//! Only a `purge` job runs in any session, and it always finishes.

pub(crate) mod derive;
mod embed;

use std::time::Instant;

pub(crate) use embed::request_vectors;
use jiff::SignedDuration;

use crate::access::Scope;
use crate::api::{DocumentId, FinishJobs, RunUpkeep, Time};
use crate::backups::schedule;
use crate::call::Call;
use crate::erasure::retention;
use crate::error::{Result, outcome};
use crate::imports;

/// How long a killed process holds up its jobs. Work that outlasts it may be done twice, but is stored once.
const LEASE: SignedDuration = SignedDuration::from_secs(20);

/// Gives a job to this session, or keeps it there. The session's end gives it up.
pub(crate) async fn lease(scope: &mut Scope<'_>, job: i64) -> Result<()> {
    let sql =
        "UPDATE jobs SET leased_by = (SELECT session FROM me), leased_until = ?, attempts = attempts + 1 WHERE id = ?";
    scope.query(sql).bind(Time::now().plus(LEASE)).bind(job).run().await.map(drop)
}

/// Commits a change that has dropped text, unless there is a hold, and clears what that leaves on disk. If it has
/// deleted a document, its rows go too.
pub(crate) async fn commit_and_purge(call: &Call, mut scope: Scope<'_>, document: Option<DocumentId>) -> Result<()> {
    scope.require_no_hold().await?;
    let sql = "INSERT INTO jobs (purpose, actor_id, document_id, created_at) SELECT 'purge', id, ?, now FROM me";
    scope.query(sql).bind(document).run().await?;
    scope.commit().await?;
    purge_quietly(call).await;
    Ok(())
}

/// Says whether all purges have finished.
async fn purge(call: &Call) -> Result<bool> {
    if call.session.gate.oldest_purge().await?.is_none() {
        return Ok(true);
    }
    let (step, started) = (call.step("purge_job"), Instant::now());
    let result = call.session.gate.purge().await.map(|(documents, has_finished)| {
        step.note(|details| details.sources = documents);
        has_finished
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

pub(crate) async fn run_upkeep(call: &Call, _: RunUpkeep) -> Result<()> {
    // Mostly nothing is due, and what is has an entry of its own.
    call.leave_unaudited();
    call.read().await?;
    retention::apply(call).await?;
    schedule::run_if_due(call).await
}

pub(crate) async fn finish(call: &Call, _: FinishJobs) -> Result<()> {
    run(call).await
}

/// Runs until no job is left that this session can do. Files are read first, since that makes them searchable.
pub(crate) async fn run(call: &Call) -> Result<()> {
    purge(call).await?;
    derive::run(call, None).await?;
    imports::run_all(call).await?;
    embed::run(call).await
}

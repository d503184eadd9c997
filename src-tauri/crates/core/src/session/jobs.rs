//! Background work. A job is a row that names its actor and purpose, written with the change that needs it.
//!
//! A job runs in a session of its actor, under a lease, and is authorised again for each file, batch or prompt.
//! Only a `purge` job runs in any session, and it always finishes.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use carrel_access::{Scope, sql};

use super::call::Call;
use super::kept::{Holds, Kept};
use crate::base::api::DocumentId;
use crate::base::error::{Fault, Result, outcome};

/// How long a session that lives, and does not get on, holds up a job. Work that outlasts it may be done twice, but is
/// stored once.
const LEASE: Duration = Duration::from_secs(20);

/// When this session first saw each lease, by its job and attempt. The wall clock has no say.
#[derive(Default)]
struct Leases(HashMap<(i64, u32), Instant>);

impl Kept for Leases {
    const HOLDS: Holds = Holds::Nothing;
}

/// Frees the jobs whose session has gone, or has not got on with them.
pub(crate) async fn free_leases(call: &Call) -> Result<()> {
    let mut seen = call.session.hold::<Leases>().await;
    let before = std::mem::take(&mut seen.0);
    let is_stuck = |job, attempts| {
        let since = before.get(&(job, attempts)).copied().unwrap_or_else(Instant::now);
        seen.0.entry((job, attempts)).or_insert(since).elapsed() > LEASE
    };
    Ok(call.session.gate.free_leases(is_stuck).await?)
}

/// Commits a change that has dropped text, unless there is a hold, and clears what that leaves on disk. If it has
/// deleted a document, its rows go too.
pub(crate) async fn commit_and_purge(call: &Call, mut scope: Scope<'_>, document: Option<DocumentId>) -> Result<()> {
    scope.require_no_hold().await?;
    let sql = sql!("INSERT INTO jobs (purpose, actor_id, document_id, created_at) SELECT 'purge', id, ?, now FROM me");
    scope.query(sql).bind(document).run().await?;
    scope.commit().await?;
    purge_quietly(call, document.as_slice()).await;
    Ok(())
}

/// Finishes the purges that a crash or a reader has held up, unless that would mean waiting for someone.
pub(crate) async fn resume_purges(call: &Call) {
    if !call.session.gate.is_purging() && call.session.gate.work_under_way().is_none() {
        purge_quietly(call, &[]).await;
    }
}

/// Says whether the purges have finished, those of the `own` documents among them.
pub(crate) async fn purge(call: &Call, own: &[DocumentId]) -> Result<bool> {
    if call.session.gate.oldest_purge().await?.is_none() {
        return Ok(true);
    }
    let (step, started) = (call.step("purge_job"), Instant::now());
    let result =
        call.saying_why(call.session.gate.purge(own, &call.copying())).await.map_err(Fault::from).map(|purged| {
            step.note(|details| details.sources = purged.documents);
            purged.has_finished
        });
    step.audit(&result, started).await;
    result
}

/// The same without failing. A purge that fails stays a job, so the deletion that asked for it has succeeded.
pub(crate) async fn purge_quietly(call: &Call, own: &[DocumentId]) -> bool {
    let result = purge(call, own).await;
    if result.is_err() {
        tracing::warn!(outcome = outcome(&result), "a purge has not finished, and will be tried again");
    }
    result.unwrap_or(false)
}

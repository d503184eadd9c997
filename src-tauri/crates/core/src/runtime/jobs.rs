//! The job runner: it knows every kind of job, and the order in which they go.

use crate::admin::backups::schedule;
use crate::admin::erasure::retention;
use crate::base::api::{FinishJobs, RunUpkeep, RunUpkeepIfFree};
use crate::base::error::Result;
use crate::chat::derive;
use crate::library::imports;
use crate::library::search::embed;
use crate::session::{Call, jobs};

pub(super) async fn run_upkeep(call: &Call, _: RunUpkeep) -> Result<()> {
    // Mostly nothing is due, and what is has an entry of its own.
    call.leave_unaudited();
    call.read().await?;
    retention::apply(call).await?;
    schedule::run_if_due(call).await
}

pub(super) async fn run_upkeep_if_free(call: &Call, _: RunUpkeepIfFree) -> Result<()> {
    call.leave_unaudited();
    if call.session.gate.work_under_way().is_some() { Ok(()) } else { run_upkeep(call, RunUpkeep {}).await }
}

pub(super) async fn finish(call: &Call, _: FinishJobs) -> Result<()> {
    run(call).await
}

/// Runs until no job is left that this session can do.
pub(super) async fn run(call: &Call) -> Result<()> {
    if !call.session.gate.is_purging() {
        jobs::purge(call, &[]).await?;
    }
    before_vectors(call).await?;
    embed::run(call, || before_vectors(call)).await
}

/// What questions have caused goes first, and then files that are not searchable at all yet.
async fn before_vectors(call: &Call) -> Result<()> {
    derive::run(call, None).await?;
    imports::run_all(call).await
}

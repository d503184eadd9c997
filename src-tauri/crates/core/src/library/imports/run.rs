//! Running import jobs, a few files at a time. Rights are checked again for each file.

use std::time::{Duration, Instant};

use carrel_access::{Work, sql};

use super::batch;
use super::file::Waiting;
use crate::base::api::{FinishImport, ImportId, Progress, Wait};
use crate::base::error::Result;
use crate::session::{Call, Holds, Kept, jobs};

const WAIT: Duration = Duration::from_millis(250);

/// Held while a file is read: a lease keeps out only other sessions.
#[derive(Default)]
struct Reading;

impl Kept for Reading {
    const HOLDS: Holds = Holds::Nothing;
}

enum Turn {
    /// With how many of its files are done by that.
    Read(ImportId, usize),
    /// Another session holds the lease.
    Taken,
    Idle,
}

pub(crate) async fn finish(call: &Call, request: FinishImport) -> Result<()> {
    let mut scope = call.read().await?;
    super::require(call, &mut scope, request.import).await?;
    let sql =
        sql!("SELECT count(*) FILTER (WHERE status <> 'waiting'), count(*) FROM import_files WHERE import_id = ?");
    let (mut done, total): (u32, u32) = scope.query(sql).bind(request.import).one().await?;
    drop(scope);
    loop {
        call.report(Progress::Import { done: done.min(total), total });
        match turn(call, Some(request.import)).await? {
            Turn::Read(_, files) => done += files as u32,
            Turn::Taken => {
                call.report(Progress::Waiting { wait: Wait::Import });
                tokio::time::sleep(WAIT).await;
            }
            Turn::Idle => return Ok(()),
        }
    }
}

/// Reads the waiting files of the member's imports, but for those that are paused or that another session runs.
pub(crate) async fn run_all(call: &Call) -> Result<()> {
    let sql = sql!(
        "SELECT 1 FROM jobs j JOIN imports i ON i.id = j.import_id WHERE purpose = 'import' AND NOT i.paused LIMIT 1"
    );
    if !call.read().await?.query(sql).exists().await? {
        return Ok(());
    }
    let (step, started) = (call.step("import_job"), Instant::now());
    let mut worked_on = std::collections::BTreeSet::new();
    let result = async {
        while let Turn::Read(import, _) = turn(&step, None).await? {
            worked_on.insert(import);
        }
        Ok(())
    };
    let result = result.await;
    if result.is_err() || !worked_on.is_empty() {
        worked_on.into_iter().for_each(|import| step.note_subject(import));
        step.audit(&result, started).await;
    }
    result
}

/// Reads the next files. The newest import goes first, so that one dropped file does not wait behind a folder.
async fn turn(call: &Call, only: Option<ImportId>) -> Result<Turn> {
    // Questions go first.
    call.session.urgency.until_busy(false).await;
    let _alone = call.session.hold::<Reading>().await;
    call.session.gate.catch_up().await?;
    jobs::free_leases(call).await?;
    let mut scope = call.write_for(Work::Import).await?;
    let sql = sql!(
        "SELECT j.id, j.import_id, coalesce(j.leased_by = me.session, 1) AS is_free
               FROM jobs j JOIN imports i ON i.id = j.import_id, me
               WHERE j.purpose = 'import' AND NOT i.paused AND coalesce(i.id = ?, 1)
               ORDER BY is_free DESC, j.id DESC LIMIT 1"
    );
    let (job, import) = match scope.query(sql).bind(only).optional::<(i64, ImportId, bool)>().await? {
        Some((job, import, true)) => (job, import),
        Some(_) => return Ok(Turn::Taken),
        None => return Ok(Turn::Idle),
    };
    let sql = sql!("SELECT f.import_id, f.number, f.bytes, f.full_path, f.folders, f.depth, f.revises, f.password, f.encoding, i.folder_id, i.watch_id, i.owner_column, i.key_column
               FROM import_files f JOIN imports i ON i.id = f.import_id
               WHERE f.import_id = ? AND f.status = 'waiting' ORDER BY f.number LIMIT ?");
    let waiting: Vec<Waiting> = scope.query(sql).bind(import).bind(batch::MOST_FILES).all().await?;
    if waiting.is_empty() {
        scope.query(sql!("DELETE FROM jobs WHERE id = ?")).bind(job).run().await?;
        scope.commit().await?;
        return Ok(Turn::Read(import, 0));
    }
    scope.lease(job).await?;
    scope.commit().await?;
    Ok(Turn::Read(import, batch::import(call, &waiting).await?))
}

//! The job that gives passages their vectors.

use std::path::Path;
use std::time::{Duration, Instant};

use carrel_access::{Action, Error, Scope, sql};
use carrel_index::PartKey;
use carrel_words::words;

use super::{stored, with_context};
use crate::base::api::{DocumentId, ImportId, Progress};
use crate::base::error::Result;
use crate::base::milliseconds;
use crate::model;
use crate::session::{Call, Holds, Kept, jobs};

/// Passages embedded and stored at once. A question waits for at most one batch.
const BATCH: u32 = 32;
const WAIT: Duration = Duration::from_millis(250);

/// Held while vectors are made: a lease keeps out only other sessions.
#[derive(Default)]
struct Embedding;

impl Kept for Embedding {
    const HOLDS: Holds = Holds::Nothing;
}

pub(crate) async fn request_vectors(scope: &mut Scope<'_>, part: PartKey, import: Option<ImportId>) -> Result<()> {
    let sql = sql!(
        "INSERT INTO jobs (purpose, import_id, actor_id, document_id, part_id, created_at)
               SELECT 'embed', ?, me.id, p.document_id, p.id, me.now FROM parts p, me
               WHERE p.id = ? AND p.embedded < p.passage_count
               ON CONFLICT DO NOTHING"
    );
    scope.query(sql).bind(import).bind(part).run().await?;
    let sql =
        sql!("UPDATE imports SET passages = passages + (SELECT passage_count FROM parts WHERE id = ?) WHERE id = ?");
    scope.query(sql).bind(part).bind(import).run().await?;
    Ok(())
}

/// Runs until all that the member may read has vectors or is paused. It does nothing without the embedder.
/// Before each batch, it waits for any question and runs `first`.
pub(crate) async fn run<F: Future<Output = Result<()>>>(call: &Call, first: impl Fn() -> F) -> Result<()> {
    let Some(embedder) = call.config().store().embedder() else { return Ok(()) };
    let _alone = call.session.hold::<Embedding>().await;
    jobs::free_leases(call).await?;
    let has_job = next_job(&mut call.read().await?, 0).await?.is_some();
    let (mut done, mut total) = (0, remaining(call).await?);
    if total == 0 && !has_job {
        return Ok(());
    }
    let (step, started) = (call.step("embed_job"), Instant::now());
    let result = async {
        loop {
            call.report(Progress::Indexing { done, total: total.max(done) });
            call.session.urgency.until_busy(false).await;
            first().await?;
            let batch = lease(&step).await?;
            if !batch.is_empty() {
                done += embed(&step, &embedder, batch).await?;
                continue;
            }
            match remaining(call).await? {
                0 => return Ok(()),
                left => total = done + left,
            }
            jobs::free_leases(call).await?;
            if !take_over(call).await? {
                tokio::time::sleep(WAIT).await;
            }
        }
    };
    let result = result.await;
    step.audit(&result, started).await;
    result
}

async fn remaining(call: &Call) -> Result<u32> {
    let sql = sql!("SELECT coalesce(sum(passage_count - embedded), 0) FROM unembedded");
    Ok(call.read().await?.query(sql).one::<(u32,)>().await?.0)
}

/// Makes this member the actor for readable parts that nobody is working on, such as those of a member who has
/// locked. False if there are none.
async fn take_over(call: &Call) -> Result<bool> {
    let sql = sql!(
        "INSERT INTO jobs (purpose, actor_id, document_id, part_id, created_at)
               SELECT 'embed', me.id, p.document_id, p.id, me.now FROM unembedded p, me WHERE true
               ON CONFLICT (part_id) DO UPDATE SET actor_id = excluded.actor_id WHERE leased_by IS NULL"
    );
    let mut scope = call.write().await?;
    let taken = scope.query(sql).run().await?;
    scope.commit().await?;
    Ok(taken > 0)
}

async fn next_job(scope: &mut Scope<'_>, after: i64) -> Result<Option<(i64, PartKey, DocumentId)>> {
    let sql = sql!(
        "SELECT j.id, j.part_id, j.document_id FROM jobs j, me
               WHERE j.purpose = 'embed' AND j.actor_id = me.id AND j.id > ? AND j.leased_by IS NULL AND NOT j.is_paused
               ORDER BY j.id LIMIT 1"
    );
    Ok(scope.query(sql).bind(after).optional().await?)
}

#[derive(sqlx::FromRow)]
struct Unembedded {
    ordinal: u32,
    context: String,
    text: String,
    /// Its vector from an earlier revision.
    spare: Option<Vec<u8>>,
}

/// The next passages of one part. There is at least one.
struct Stretch {
    job: i64,
    part: PartKey,
    passages: Vec<Unembedded>,
}

/// Leases the member's next jobs and reads their passages. A job on a part that they may no longer read ends here,
/// as a denial.
async fn lease(call: &Call) -> Result<Vec<Stretch>> {
    let mut scope = call.write().await?;
    let (mut batch, mut size, mut denied, mut last) = (Vec::new(), 0, Vec::new(), 0);
    while size < BATCH
        && let Some((job, part, document)) = next_job(&mut scope, last).await?
    {
        last = job;
        let sql = sql!("SELECT p.ordinal, p.context, p.text,
                       (SELECT packed FROM spare_vectors WHERE document_id = p.document_id AND digest = p.digest) AS spare
                   FROM passages p
                   WHERE p.part_id = ? AND p.ordinal >= (SELECT embedded FROM parts WHERE id = ? AND is_current AND NOT is_damaged)
                   ORDER BY p.ordinal LIMIT ?");
        let passages: Vec<Unembedded> = scope.query(sql).bind(part).bind(part).bind(BATCH).all().await?;
        let Some(first) = passages.first() else {
            scope.query(sql!("DELETE FROM jobs WHERE id = ?")).bind(job).run().await?;
            // A readable part with fewer passages than it counts would be taken over again for ever.
            let sql = sql!(
                "UPDATE parts SET passage_count = embedded, stamp = (SELECT content + 1 FROM moment)
                       WHERE id IN (SELECT id FROM unembedded WHERE id = ?)"
            );
            if scope.query(sql).bind(part).run().await? == 0 {
                denied.push(document);
            }
            continue;
        };
        scope.lease(job).await?;
        call.note(|details| details.sources.extend((first.ordinal == 0).then_some(document)));
        size += passages.len() as u32;
        batch.push(Stretch { job, part, passages });
    }
    scope.commit().await?;
    if !denied.is_empty() {
        let denial = call.step("embed_job");
        denial.note(|details| details.sources = denied);
        let forbidden = Error::Forbidden { action: Action::Read, what: words!(noun.document) };
        denial.audit::<()>(&Err(forbidden.into()), Instant::now()).await;
    }
    Ok(batch)
}

/// Embeds and stores each stretch in turn, and gives up the leases, after a failure too.
async fn embed(call: &Call, embedder: &Path, batch: Vec<Stretch>) -> Result<u32> {
    let mut result = Ok(0);
    for stretch in &batch {
        let packed = match &result {
            Ok(_) => Some(vectors(call, embedder, stretch).await),
            Err(_) => None,
        };
        let mut scope = call.write().await?;
        scope.query(sql!("UPDATE jobs SET leased_by = NULL WHERE id = ?")).bind(stretch.job).run().await?;
        match packed {
            Some(Ok((packed, passage_ms))) => {
                store(&mut scope, stretch, &packed, passage_ms).await?;
                result = result.map(|done| done + stretch.passages.len() as u32);
            }
            Some(Err(fault)) => {
                // To the back of the queue, so that one part which always fails holds up no other.
                let sql = sql!(
                    "REPLACE INTO jobs (purpose, actor_id, document_id, part_id, import_id, attempts, created_at)
                           SELECT purpose, actor_id, document_id, part_id, import_id, attempts, created_at
                           FROM jobs WHERE id = ?"
                );
                scope.query(sql).bind(stretch.job).run().await?;
                result = Err(fault);
            }
            None => {}
        }
        scope.commit().await?;
    }
    result
}

/// The stretch's packed vectors, and the time that each new one took.
///
/// Texts that are embedded together move each other's vectors a little. A part never shares a call with another,
/// or a hidden document could move a score.
async fn vectors(call: &Call, embedder: &Path, stretch: &Stretch) -> Result<(Vec<u8>, Option<f64>)> {
    let new = stretch.passages.iter().filter(|passage| passage.spare.is_none());
    let texts: Vec<String> = new.map(|passage| with_context(&passage.context, &passage.text)).collect();
    let started = Instant::now();
    let made = if texts.is_empty() { Vec::new() } else { model::worker(call).await?.embed(embedder, &texts).await? };
    tracing::debug!(part = stretch.part, embedded = texts.len(), reused = stretch.passages.len() - texts.len());
    let mut made = made.iter().map(|vector| carrel_index::pack_vector(vector));
    let packed = stretch.passages.iter().filter_map(|passage| passage.spare.clone().or_else(|| made.next())).flatten();
    Ok((packed.collect(), (!texts.is_empty()).then(|| milliseconds(started) / texts.len() as f64)))
}

/// Stores the vectors if the part is still readable and unchanged, and ends its job with the last of them.
async fn store(scope: &mut Scope<'_>, stretch: &Stretch, packed: &[u8], passage_ms: Option<f64>) -> Result<()> {
    let first = stretch.passages[0].ordinal;
    let count = stretch.passages.len() as u32;
    let sql = sql!(
        "SELECT document_id, embedded + ? = passage_count FROM parts WHERE id = ? AND is_current AND embedded = ?"
    );
    let unchanged = scope.query(sql).bind(count).bind(stretch.part).bind(first).optional().await?;
    let Some((document, is_complete)): Option<(DocumentId, bool)> = unchanged else { return Ok(()) };
    let sql = sql!("UPDATE parts SET embedded = embedded + ?, stamp = (SELECT content + 1 FROM moment) WHERE id = ?");
    scope.query(sql).bind(count).bind(stretch.part).run().await?;
    stored::put_vectors(scope, stretch.part, first, packed).await?;
    if is_complete {
        scope.query(sql!("DELETE FROM jobs WHERE id = ?")).bind(stretch.job).run().await?;
        scope.query(sql!("DELETE FROM spare_vectors WHERE document_id = ?")).bind(document).run().await?;
    }
    let sql = sql!(
        "UPDATE workspace SET passage_milliseconds = 0.9 * passage_milliseconds + 0.1 * coalesce(?, passage_milliseconds)"
    );
    scope.query(sql).bind(passage_ms).run().await?;
    Ok(())
}

//! The job that fills a review's cells. It is authorised again for each, and gives way to a question at once.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use carrel_access::{Scope, sql};
use carrel_words::Words;

use super::{Stored, parts, value};
use crate::answer::single::{self, Finding};
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::library::documents::reading;
use crate::library::search::papers::Paper;
use crate::library::search::{self, embed};
use crate::model::{self, Model};
use crate::session::{Call, Holds, Kept, jobs};

/// After so long, other jobs get their turn.
const SLICE: Duration = Duration::from_secs(10);
/// A slice looks at so many rows.
const ROWS: u32 = 50;
const WAIT: Duration = Duration::from_millis(250);

/// Held during a slice: a lease keeps out only other sessions.
#[derive(Default)]
struct Filling;

impl Kept for Filling {
    const HOLDS: Holds = Holds::Nothing;
}

#[derive(Default)]
struct News {
    /// In seconds for a cell, of late.
    pace: Option<f64>,
    failures: HashMap<DeskId, Words>,
}

impl Kept for News {
    const HOLDS: Holds = Holds::Content;
}

pub(super) async fn news(call: &Call, review: DeskId) -> (Option<f64>, Option<Words>) {
    let news = call.session.hold::<News>().await;
    (news.pace, news.failures.get(&review).cloned())
}

pub(super) async fn is_running(scope: &mut Scope<'_>) -> Result<bool> {
    Ok(scope
        .query(sql!("SELECT 1 FROM entered CROSS JOIN jobs ON conversation_id = entered.id AND purpose = 'review'"))
        .exists()
        .await?)
}

async fn end(mut scope: Scope<'_>) -> Result<()> {
    scope
        .query(sql!("DELETE FROM jobs WHERE purpose = 'review' AND conversation_id IN (SELECT id FROM entered)"))
        .run()
        .await?;
    Ok(scope.commit().await?)
}

pub(crate) async fn control(call: &Call, ControlReview { review, running }: ControlReview) -> Result<()> {
    call.session.hold::<News>().await.failures.remove(&review);
    let mut scope = call.write_in(DeskKind::Review.at(review)).await?;
    if !running {
        return end(scope).await;
    }
    if !is_running(&mut scope).await? {
        let sql = sql!(
            "INSERT INTO jobs (purpose, conversation_id, actor_id, created_at) SELECT 'review', entered.id, me.id, now FROM entered, me"
        );
        scope.query(sql).run().await?;
    }
    scope.commit().await?;
    call.session.jobs_due.notify_one();
    Ok(())
}

pub(crate) async fn to_the_end(call: &Call, RunReview { review }: RunReview) -> Result<()> {
    control(call, ControlReview { review, running: true }).await?;
    embed::run(call, async || Ok(())).await?;
    while is_running(&mut call.read_in(review).await?).await? {
        if !slice(call, Some(review)).await? {
            tokio::time::sleep(WAIT).await;
        }
    }
    Ok(())
}

/// Works for a while on the member's run that was started last. False if there is none that is free. A failure ends that run.
pub(crate) async fn slice(call: &Call, only: Option<DeskId>) -> Result<bool> {
    let _alone = call.session.hold::<Filling>().await;
    jobs::free_leases(call).await?;
    let sql = sql!(
        "SELECT j.id, d.id FROM me, jobs j CROSS JOIN desk d ON d.id = j.conversation_id
         WHERE j.purpose = 'review' AND coalesce(j.leased_by = me.session, 1) AND coalesce(d.id = ?, 1) ORDER BY j.id DESC LIMIT 1"
    );
    let Some((job, review)) = call.read().await?.query(sql).bind(only).optional().await? else { return Ok(false) };
    let (step, started) = (call.step("review_job"), Instant::now());
    let result = Run { call: &step, job, review }.slice(started).await;
    // A cell has the stages of a question, and a slice has many cells.
    step.note(|details| details.stages.clear());
    step.audit(&result, started).await;
    match result {
        Err(fault) if fault.code() == Code::NotFound => {}
        Err(fault) if fault.code() != Code::Locked => {
            call.session.hold::<News>().await.failures.insert(review, fault.words());
            end(call.within(call.session.gate.write().await?, review).await?).await?;
            return Err(fault);
        }
        result => result?,
    }
    Ok(true)
}

struct Run<'a> {
    call: &'a Call,
    job: i64,
    review: DeskId,
}

impl Run<'_> {
    /// `None` once it has been paused, or another session has taken it over.
    async fn lease(&self) -> Result<Option<Scope<'_>>> {
        let mut scope = self.call.write_in(self.review).await?;
        let sql = sql!("SELECT 1 FROM me, jobs j WHERE j.id = ? AND coalesce(j.leased_by = me.session, 1)");
        if !scope.query(sql).bind(self.job).exists().await? {
            return Ok(None);
        }
        scope.lease(self.job).await?;
        Ok(Some(scope))
    }

    async fn slice(&self, started: Instant) -> Result<()> {
        let Self { call, review, .. } = *self;
        let Some(mut scope) = self.lease().await? else { return Ok(()) };
        let sql = sql!(
            ", width AS MATERIALIZED (SELECT count(*) AS cells FROM review_columns),
             counted AS MATERIALIZED (
                 SELECT id, name, folder, (SELECT cells FROM width) - (
                     SELECT count(*) FROM cells WHERE document_id = d.id AND (decision IS NOT NULL OR state <> 'changed')
                 ) AS open FROM covered d
             )
             SELECT id, (SELECT sum(open) FROM counted), (SELECT count(*) FROM counted) * (SELECT cells FROM width)
             FROM counted WHERE open ORDER BY folder COLLATE NOCASE, name COLLATE NOCASE LIMIT ?"
        );
        let rows: Vec<(DocumentId, u32, u32)> = scope.query(sql).bind(ROWS).all().await?;
        let Some(&(_, mut open, total)) = rows.first() else { return end(scope).await };
        scope.commit().await?;
        let model = match model::in_use(call).await {
            Err(Fault::NotInstalled(_)) => None,
            model => model?,
        };
        for (document, ..) in rows {
            call.note_source(document);
            let sql = sql!(
                "SELECT id, label, question FROM review_columns c WHERE NOT EXISTS (
                     SELECT 1 FROM cells WHERE column_id = c.id AND document_id = ? AND (decision IS NOT NULL OR state <> 'changed')
                 ) ORDER BY position"
            );
            let columns: Vec<ReviewColumn> = call.read_in(review).await?.query(sql).bind(document).all().await?;
            for column in columns {
                call.report(Progress::Reviewing { done: total - open, total });
                open = open.saturating_sub(1);
                if !self.cell(document, &column, model.as_ref()).await? || started.elapsed() > SLICE {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// False if the run is to stop.
    async fn cell(&self, document: DocumentId, column: &ReviewColumn, model: Option<&Model>) -> Result<bool> {
        let urgency = &self.call.session.urgency;
        let (filled, started) = loop {
            urgency.until_busy(false).await;
            let started = Instant::now();
            tokio::select! {
                filled = self.fill(document, &column.question, model) => break (filled?, started),
                () = urgency.until_busy(true) => {}
            }
        };
        let Some(mut scope) = self.lease().await? else { return Ok(false) };
        let sql = sql!("SELECT 1 FROM review_columns WHERE id = ? AND question = ?");
        if let Some((paper, cell)) = filled
            && self.paper(&mut scope, document).await?.is_some_and(|(now, _)| now.parts == paper.parts)
            && scope.query(sql).bind(column.id).bind(&column.question).exists().await?
        {
            cell.write(&mut scope, document, column.id).await?;
        }
        scope.commit().await?;
        let (mut news, seconds) = (self.call.session.hold::<News>().await, started.elapsed().as_secs_f64());
        news.pace = Some(news.pace.map_or(seconds, |pace| 0.9 * pace + 0.1 * seconds));
        Ok(true)
    }

    /// With whether all of it was read. `None` if its row has gone.
    async fn paper(&self, scope: &mut Scope<'_>, document: DocumentId) -> Result<Option<(Arc<Paper>, bool)>> {
        let parts = match parts(scope, document).await {
            Err(fault) if fault.code() == Code::NotFound => return Ok(None),
            parts => parts?,
        };
        let described = reading::described(scope, &[reading::current(document)]).await?.pop();
        Ok(described.map(|one| (Arc::new(Paper::new(document, one.name, parts, 0)), !one.incomplete)))
    }

    async fn fill(
        &self,
        document: DocumentId,
        question: &str,
        model: Option<&Model>,
    ) -> Result<Option<(Arc<Paper>, Stored)>> {
        let Self { call, review, .. } = *self;
        let Some((paper, is_complete)) = self.paper(&mut call.read_in(review).await?, document).await? else {
            return Ok(None);
        };
        let Finding { state, quotes, others } = match paper.parts.is_empty() {
            true => Finding { state: CellState::Unsure, quotes: Vec::new(), others: Vec::new() },
            false => single::find(call, &paper, question, is_complete).await?,
        };
        let mut value = String::new();
        if let (CellState::Found, Some(model), Some(quote)) = (state, model, quotes.first()) {
            // Ranking has taken time, and the right to the quote may have ended.
            if search::read_passages(&mut call.read().await?, &[quote.key]).await?.is_empty() {
                return Ok(None);
            }
            value = value::of(model, question, quote).await?;
        }
        Ok(Some((paper, Stored { state, decision: None, value, quotes, others })))
    }
}

//! The jobs in which a model writes: titles, summaries and proposed memories. Each reads its conversation anew, as
//! its actor, on every attempt, and gives way to a question at once.

use std::time::Instant;

use carrel_access::{Scope, sql};

use crate::base::api::{Code, ConversationId, Event, FinishTurn, MessageId};
use crate::base::error::{Fault, Result};
use crate::chat::context::{Budget, summary};
use crate::chat::conversations::{messages, title};
use crate::chat::jobs::{self, Purpose};
use crate::chat::memory;
use crate::model;
use crate::session::jobs::free_leases;
use crate::session::{Call, Holds, Kept};

/// After this many, a job is dropped. A title stays as it is, and a question makes the summary that it needs.
const ATTEMPTS: u32 = 3;
/// Summaries are rebuilt unasked in this many of the newest conversations that have any. The others' wait for a question.
const REBUILT: u32 = 3;

/// Held while a model does a job: a lease keeps out only other sessions.
#[derive(Default)]
struct Deriving;

impl Kept for Deriving {
    const HOLDS: Holds = Holds::Nothing;
}

#[derive(sqlx::FromRow)]
struct Job {
    id: i64,
    purpose: Purpose,
    conversation_id: ConversationId,
    message_id: Option<MessageId>,
    attempts: u32,
}

/// After a change of rights, asks for the summaries that it may have spoiled.
pub(crate) async fn request_rebuilds(call: &Call) -> Result<()> {
    let sql =
        sql!("SELECT id FROM conversations WHERE is_summarised AND NOT archived ORDER BY updated_at DESC LIMIT ?");
    let conversations: Vec<(ConversationId,)> = call.read().await?.query(sql).bind(REBUILT).all().await?;
    for (conversation,) in conversations {
        let mut scope = call.write_in(conversation).await?;
        if !scope.query(sql!("SELECT is_usable FROM summaries ORDER BY id DESC LIMIT 1")).one::<(bool,)>().await?.0 {
            jobs::request(&mut scope, Purpose::Summary, None).await?;
        }
        scope.commit().await?;
    }
    Ok(())
}

pub(crate) async fn finish(call: &Call, request: FinishTurn) -> Result<()> {
    call.read_in(request.conversation).await?;
    run(call, Some(request.conversation)).await
}

/// Runs the member's jobs that nobody holds. One that fails keeps its lease, and so waits before its next attempt.
pub(crate) async fn run(call: &Call, only: Option<ConversationId>) -> Result<()> {
    let _alone = call.session.hold::<Deriving>().await;
    free_leases(call).await?;
    while next(&mut call.read().await?, only).await?.is_some() {
        call.session.urgency.until_busy(false).await;
        let mut scope = call.session.gate.write().await?;
        let Some(job) = next(&mut scope, only).await? else { break };
        scope.lease(job.id).await?;
        scope.commit().await?;

        let name = match job.purpose {
            Purpose::Title => "title_job",
            Purpose::Summary => "summary_job",
            Purpose::Proposal => "proposal_job",
        };
        let (step, started) = (call.step(name), Instant::now());
        let result = tokio::select! {
            result = attempt(&step, &job) => Some(result),
            () = call.session.urgency.until_busy(true) => None,
        };
        step.audit(result.as_ref().unwrap_or(&Err(Fault::Cancelled)), started).await;
        let sql = match result {
            None => sql!("UPDATE jobs SET leased_by = NULL, attempts = attempts - 1 WHERE id = ?"),
            Some(Err(fault)) if fault.code() == Code::Locked => return Err(fault),
            Some(Err(_)) if job.attempts + 1 < ATTEMPTS => continue,
            Some(_) => sql!("DELETE FROM jobs WHERE id = ?"),
        };
        let mut scope = call.session.gate.write().await?;
        scope.query(sql).bind(job.id).run().await?;
        scope.commit().await?;
        if step.has_written() {
            call.announce(Event::Answered { workspace: call.session.workspace });
        }
    }
    Ok(())
}

/// Summaries take longest, and come last.
async fn next(scope: &mut Scope<'_>, only: Option<ConversationId>) -> Result<Option<Job>> {
    let sql = sql!(
        "SELECT j.* FROM me, jobs j CROSS JOIN conversations c ON c.id = j.conversation_id
               WHERE j.purpose IN ('title', 'summary', 'proposal') AND j.leased_by IS NULL AND coalesce(c.id = ?, 1)
               ORDER BY j.purpose = 'summary', j.id DESC LIMIT 1"
    );
    Ok(scope.query(sql).bind(only).optional().await?)
}

async fn attempt(call: &Call, job: &Job) -> Result<()> {
    let (conversation, model) = (job.conversation_id, model::in_use(call).await?);
    let mut scope = call.read_in(conversation).await?;
    let (head,) = scope.query(sql!("SELECT head FROM entered")).one().await?;
    let question = match job.message_id {
        Some(id) => Some(messages::one(&mut scope, id).await?),
        None => None,
    };
    drop(scope);
    match (job.purpose, model, question) {
        (Purpose::Title, Some(model), Some(question)) => {
            title::improve(call, &model, conversation, &question.text).await
        }
        (Purpose::Summary, Some(model), _) => {
            summary::fitted(call, &Budget::of(model).await?, conversation, head).await.map(drop)
        }
        (Purpose::Proposal, model, Some(question)) => {
            memory::proposal::propose(call, model.as_ref(), conversation, question.id, &question.text).await
        }
        _ => Ok(()),
    }
}

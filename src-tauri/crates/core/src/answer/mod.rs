//! The one path that every question takes: authorise, retrieve, fit, generate, attribute, authorise again, store.

mod attribute;
mod follow_up;
pub(crate) mod generate;
mod record;
mod relevance;
mod rounds;
mod sentences;
mod whole;
mod writing;

use std::time::Duration;

pub(crate) use attribute::facts_stand_in;
pub(crate) use record::Question;
pub(crate) use relevance::{Evidence, bears};
pub(crate) use sentences::{sentences, without_markers};
pub(crate) use writing::{STILL_WRITING, Writing};

use self::attribute::Attributed;
use self::generate::Written;
use self::writing::Turn;
use crate::access::{PassageKey, Revisions, SourceSet};
use crate::api::*;
use crate::call::Call;
use crate::context::manifest::Text;
use crate::context::prompt::{self, Prompt};
use crate::context::{Budget, Carried, summary};
use crate::conversations::messages;
use crate::error::{Fault, Result};
use crate::search::{self, Passage, Reach};
use crate::{memory, models, names};

const LONGEST_QUESTION: usize = 200_000;
/// How often a prompt is made again because a source changed while it was being made.
const ATTEMPTS: usize = 3;

pub(crate) async fn ask(call: &Call, request: Ask) -> Result<Answer> {
    let text = request.question.trim();
    if text.is_empty() {
        return Err(Fault::Invalid("The question is blank. Type something to ask."));
    }
    names::at_most("question", text, LONGEST_QUESTION)?;
    let conversation = request.conversation.unwrap_or_else(ConversationId::random);
    let turn = call.session.writing.begin(call, conversation)?;
    let question = call.stage("authorise", record::question(call, conversation, &request)).await?;
    call.report(Progress::Asked { conversation });
    answer(call, &turn, &question).await
}

pub(crate) async fn retry(call: &Call, request: RetryAnswer) -> Result<Answer> {
    let turn = call.session.writing.begin(call, request.conversation)?;
    let question = call.stage("authorise", record::asked_before(call, &request)).await?;
    answer(call, &turn, &question).await
}

/// A prompt whose provenance is recorded.
struct Prepared {
    prompt: Prompt,
    sources: SourceSet,
    evidence: Evidence,
    reach: Reach,
    /// As they were before any of it was read. `None` for a prompt that is not to be carried on.
    revisions: Option<Revisions>,
}

async fn answer(call: &Call, turn: &Turn<'_>, question: &Question) -> Result<Answer> {
    let (budget, mut prepared) = turn.unless_stopped(prepare_for_model(call, question)).await?;
    call.diagnose("context_tokens", prepared.prompt.manifest.context_tokens as f64);
    call.diagnose("prompt_tokens", prepared.prompt.manifest.prompt_tokens as f64);
    let mut written = match &budget {
        Some(budget) => call.stage("generate", rounds::answer(call, turn, budget, question, &mut prepared)).await?,
        None => Written::by_no_model(),
    };

    let Prepared { prompt, sources, mut evidence, reach, revisions } = prepared;
    if question.read_all.is_some() {
        evidence = whole::evidence(call, question, &reach, &mut written.text).await?;
    }
    let attributed = match budget {
        Some(_) => call.stage("attribute", attribute::run(call, &reach, &written.text, question, &evidence)).await?,
        None => Attributed::listing(&evidence),
    };
    search::note_sources(call, &evidence.passages);

    let storing = record::answer(call, question, (budget.as_ref(), &prompt, sources), &evidence, attributed, &written);
    let id = call.stage("store", storing).await?;
    if let Some((budget, revisions)) = budget.zip(revisions) {
        Carried { revisions, prompt, sources, passages: evidence.passages, answer: id, reply: written.text }
            .keep(call, &budget);
    }
    let message = messages::one(&mut call.read_in(question.conversation).await?, id).await?;
    let grounded = message.grounding == Some(Grounding::Grounded);
    Ok(Answer { conversation_id: question.conversation, grounded, message })
}

async fn prepare_for_model(call: &Call, question: &Question) -> Result<(Option<Budget>, Prepared)> {
    for _ in 0..ATTEMPTS {
        let revisions = call.read().await?.revisions().await?;
        let budget = match models::in_use(call).await? {
            Some(model) => Some(Budget::of(model).await?),
            None => None,
        };
        let prepared = match question.read_all {
            Some(document) => Ok(whole::prepare(call, budget.as_ref(), question, document).await?),
            None => prepare(call, budget.as_ref(), question, revisions).await,
        };
        if !matches!(prepared, Err(Fault::Withdrawn)) {
            return Ok((budget, prepared?));
        }
    }
    Err(Fault::Withdrawn)
}

async fn prepare(call: &Call, budget: Option<&Budget>, question: &Question, revisions: Revisions) -> Result<Prepared> {
    // A question that cannot fit is refused before anything is searched or summarised for it.
    let opened = match budget {
        Some(budget) => Some((budget, prompt::open(budget, question).await?)),
        None => None,
    };
    let reach = Reach::of(call, question.conversation).await?;
    let mut evidence = Evidence::gather(call, &reach, question, budget.is_some_and(|budget| budget.terse)).await?;

    let fitting = async {
        let Some((budget, opened)) = opened else {
            let mut listing = Prompt::default();
            evidence.passages.iter().for_each(|passage| listing.list(Text::Passage(passage.key()), 0, true));
            return Ok(listing);
        };
        if let Some(prompt) = Carried::extend(call, budget, &revisions, question, &mut evidence).await? {
            return Ok(prompt);
        }
        let history = summary::fitted(call, budget, question.conversation, question.parent).await?;
        let memories = memory::for_prompt(&mut call.read_in(question.conversation).await?, &question.text).await?;
        prompt::fit(budget, opened, question, (&memories, &history), &mut evidence).await
    };
    let prompt = call.stage("fit", fitting).await?;

    let passages: Vec<PassageKey> = evidence.passages.iter().map(Passage::key).collect();
    let recording = async {
        let mut scope = call.write_in(question.conversation).await?;
        let sources = scope.record_sources(&passages, &prompt.inherited).await?;
        scope.commit().await.map(|()| sources)
    };
    let sources = call.stage("provenance", recording).await?;
    // Already here, so that the entry of an answer that fails names what the model was sent.
    search::note_sources(call, &evidence.passages);
    Ok(Prepared { prompt, sources, evidence, reach, revisions: Some(revisions) })
}

pub(crate) async fn follow(call: &Call, request: FollowAnswer) -> Result<()> {
    call.read_in(request.conversation).await?;
    let Some(mut drafts) = call.session.writing.follow(request.conversation) else { return Ok(()) };
    loop {
        let draft = drafts.borrow_and_update().clone();
        if let Some((sources, progress)) = draft {
            call.read_in(request.conversation).await?.require_readable(sources).await?;
            call.report(progress);
        }
        if drafts.changed().await.is_err() {
            return Ok(());
        }
    }
}

pub(crate) async fn stop(call: &Call, request: StopAnswer) -> Result<()> {
    call.read_in(request.conversation).await?;
    call.session.writing.stop(request.conversation);
    // What the caller reads next should hold the stopped answer.
    if let Some(mut drafts) = call.session.writing.follow(request.conversation) {
        let ended = async { while drafts.changed().await.is_ok() {} };
        let _ = tokio::time::timeout(Duration::from_secs(5), ended).await;
    }
    Ok(())
}

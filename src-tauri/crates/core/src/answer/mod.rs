//! The one path that every question takes: authorise, understand, find evidence, fit, generate, check, authorise again,
//! store. Each step takes values and gives values.

mod attribute;
mod carried;
pub(crate) mod changes;
mod evidence;
mod follow_up;
mod gather;
mod generate;
mod glossary;
mod look_up;
mod naming;
mod prepared;
mod quoting;
mod ranking;
mod record;
mod rounds;
pub(crate) mod single;
pub(crate) mod tools;
mod totals;
pub(crate) mod understand;
mod whole;
mod words;

use std::ops::Range;

use carrel_access::{Error, Revisions};
use carrel_words::words;

use self::attribute::Attributed;
use self::carried::Carried;
use self::evidence::Evidence;
use self::generate::Written;
use self::prepared::{Fitted, Prepared};
use self::rounds::Generated;
use crate::base::api::*;
use crate::base::error::{Fault, Result};
use crate::base::names;
use crate::base::sentences::without_markers;
use crate::chat::context::prompt::{self, Material, Opened, Prompt};
use crate::chat::context::{Budget, summary};
use crate::chat::conversations::{Question, messages};
use crate::chat::memory;
use crate::chat::writing::Turn;
use crate::library::search::{self, Passage, Reach};
use crate::model;
use crate::session::Call;

const LONGEST_QUESTION: usize = 200_000;
/// How often a prompt is made again because a source changed while it was being made.
const ATTEMPTS: usize = 3;
/// How often it is made again, each time shorter, because a server found it too long.
const REFITS: usize = 5;

pub(crate) async fn ask(call: &Call, request: Ask) -> Result<Answer> {
    let text = request.question.trim();
    if text.is_empty() {
        return Err(Fault::Invalid(words!(chat.blank)));
    }
    names::at_most(words!(noun.question), text, LONGEST_QUESTION)?;
    let conversation = request.conversation.unwrap_or_else(ConversationId::random);
    let turn = Turn::begin(call, conversation).await?;
    let question = call.stage("authorise", record::question(call, conversation, &request)).await?;
    call.report(Progress::Asked { conversation });
    answer(call, &turn, &question).await
}

pub(crate) async fn retry(call: &Call, request: RetryAnswer) -> Result<Answer> {
    let turn = Turn::begin(call, request.conversation).await?;
    let question = call.stage("authorise", record::asked_before(call, &request)).await?;
    answer(call, &turn, &question).await
}

async fn answer(call: &Call, turn: &Turn<'_>, question: &Question) -> Result<Answer> {
    let question =
        &Question { read_all: turn.unless_stopped(understand::whole(call, question)).await?, ..question.clone() };
    let mut refits = 0;
    let (budget, Generated { written, prepared, before_tools }) = loop {
        match Box::pin(write(call, turn, question)).await {
            Err(Fault::Model(error)) if error.exceeds_context() && refits < REFITS => refits += 1,
            outcome => break outcome?,
        }
    };

    let (written, prepared) = if question.read_all.is_some() {
        // The model saw no numbers, so its markers go.
        let text = without_markers(&written.text);
        let evidence = Box::pin(whole::evidence(call, question, &prepared.reach, &text)).await?;
        (Written { text, ..written }, Prepared { evidence, ..prepared })
    } else {
        (written, prepared)
    };
    let attributed = match budget {
        Some(_) => call.stage("attribute", attribute::run(call, question, &prepared, &written.text)).await?,
        None => Attributed::listing(&prepared.evidence),
    };
    search::note_sources(call, prepared.evidence.passages());

    let id =
        call.stage("store", record::answer(call, question, budget.as_ref(), &prepared, attributed, &written)).await?;
    if let Some(budget) = &budget {
        let prepared = match before_tools {
            Some(Fitted { prompt, evidence }) => Prepared { prompt, evidence, ..prepared },
            None => prepared,
        };
        Carried::keep(call, budget, prepared, id, written.text).await;
    }
    let message = messages::one(&mut call.read_in(question.conversation).await?, id).await?;
    let grounded = message.grounding == Some(Grounding::Grounded);
    Ok(Answer { conversation_id: question.conversation, grounded, message })
}

/// Fits a prompt, and has the model answer it if it is one for a model.
async fn write(call: &Call, turn: &Turn<'_>, question: &Question) -> Result<(Option<Budget>, Generated)> {
    // The larger steps are boxed: an unoptimised build copies a future to the stack at each level above it.
    let (budget, prepared) = turn.unless_stopped(Box::pin(prepare_for_model(call, question))).await?;
    let budget = budget.filter(|budget| prepared.evidence.is_for_a_model(budget.terse));
    if budget.is_some() {
        show_evidence(call, turn, question, &prepared).await?;
    }
    call.diagnose("context_tokens", prepared.prompt.manifest.context_tokens as f64);
    call.diagnose("prompt_tokens", prepared.prompt.manifest.prompt_tokens as f64);
    let generated = match &budget {
        Some(budget) => {
            call.stage("generate", Box::pin(rounds::answer(call, turn, budget, question, prepared))).await?
        }
        None => {
            let ending = if prepared.evidence.totals().is_some() { Ending::Complete } else { Ending::Passages };
            Generated { written: Written::by_no_model(ending), prepared, before_tools: None }
        }
    };
    Ok((budget, generated))
}

/// The quotes are on the screen before the model starts.
async fn show_evidence(call: &Call, turn: &Turn<'_>, question: &Question, prepared: &Prepared) -> Result<()> {
    let Prepared { evidence, sources, .. } = prepared;
    if matches!(evidence.unless_backed(), Grounding::Unrelated | Grounding::General) || evidence.passages().is_empty() {
        return Ok(());
    }
    let citation = |(number, (at, quote)): (u32, (usize, Range<usize>))| {
        let Passage { document, name, page, place, text, .. } = evidence.passages()[at].clone();
        let quote = text[quote].into();
        Citation {
            number,
            document_id: document,
            name,
            page,
            place,
            quote,
            standing: Standing::Current,
            imported: false,
        }
    };
    call.read_in(question.conversation).await?.require_usable(*sources).await?;
    let (citations, found) = ((1..).zip(evidence.shown()).map(citation).collect(), evidence.bearing().contains(&true));
    turn.show(*sources, Progress::Evidence { citations, found });
    Ok(())
}

async fn prepare_for_model(call: &Call, question: &Question) -> Result<(Option<Budget>, Prepared)> {
    for _ in 0..ATTEMPTS {
        let revisions = call.read().await?.revisions().await?;
        let budget = match model::in_use(call).await? {
            Some(model) => Some(Budget::of(model).await?),
            None => None,
        };
        let prepared = match question.read_all {
            Some(document) => Ok(whole::prepare(call, budget.as_ref(), question, document).await?),
            None => prepare(call, budget.as_ref(), question, revisions).await,
        };
        if !matches!(prepared, Err(Fault::Access(Error::Withdrawn))) {
            return Ok((budget, prepared?));
        }
    }
    Err(Error::Withdrawn.into())
}

async fn prepare(call: &Call, budget: Option<&Budget>, question: &Question, revisions: Revisions) -> Result<Prepared> {
    // A question that cannot fit is refused before anything is searched or summarised for it.
    let opened = match budget {
        Some(budget) => Some(prompt::open(budget, question).await?),
        None => None,
    };
    let reach = Reach::of(call, question.conversation).await?;
    let evidence = Box::pin(gather::evidence(call, &reach, question, budget)).await?;
    let opened = opened.filter(|opened| evidence.is_for_a_model(opened.budget.terse));
    let Fitted { prompt, evidence } = call.stage("fit", fit(call, opened, question, &revisions, evidence)).await?;

    let recording = async {
        let mut scope = call.write_in(question.conversation).await?;
        let sources = scope.record_sources(&evidence.keys(), &prompt.inherited).await?;
        scope.commit().await?;
        Ok(sources)
    };
    let sources = call.stage("provenance", recording).await?;
    // Already here, so that the entry of an answer that fails names what the model was sent.
    search::note_sources(call, evidence.passages());
    Ok(Prepared { prompt, evidence, sources, reach, revisions: Some(revisions) })
}

async fn fit(
    call: &Call,
    opened: Option<Opened<'_>>,
    question: &Question,
    revisions: &Revisions,
    evidence: Evidence,
) -> Result<Fitted> {
    let Some(opened) = opened else { return Ok(Fitted { prompt: Prompt::listing(evidence.passages()), evidence }) };
    if let Some(fitted) = Carried::extend(call, opened.budget, revisions, question, &evidence).await? {
        return Ok(fitted);
    }
    let history = summary::fitted(call, opened.budget, question.conversation, question.parent).await?;
    let memories = memory::for_prompt(&mut call.read_in(question.conversation).await?, &question.text).await?;
    let passages = evidence.as_sent(opened.budget.terse);
    let material = Material { memories: &memories, history: &history, passages: &passages };
    let prompt = prompt::fit(opened, question, material).await?;
    let sent = prompt.passages_sent();
    let left_out = prompt.left_out || evidence.bearing()[sent..].contains(&true);
    Ok(Fitted { prompt: Prompt { left_out, ..prompt }, evidence: evidence.first(sent) })
}

//! What a turn writes: the question, and then the answer.

use crate::chat::conversations::storing::{NewMessage, NewQuote};
use carrel_access::PassageKey;
use carrel_access::sql;
use carrel_words::words;

use super::attribute::Attributed;
use super::generate::Written;
use super::prepared::Prepared;
use crate::base::api::{Action, Ask, ConversationId, MessageId, RetryAnswer};
use crate::base::error::{Fault, Result};
use crate::chat::context::Budget;
use crate::chat::conversations::messages::Spans;
use crate::chat::conversations::{self, Question, drafts, history, messages, title};
use crate::chat::jobs::{self, Purpose};
use crate::chat::memory;
use crate::library::documents::reading::{self, Quote};
use crate::session::Call;

/// Stores the question, before any model runs.
pub(super) async fn question(call: &Call, conversation: ConversationId, request: &Ask) -> Result<Question> {
    let text = request.question.trim();
    let mut scope = call.write().await?;
    if request.conversation.is_none() {
        drafts::clear(&mut scope).await?;
        conversations::insert(&mut scope, conversation, false).await?;
    }
    let mut scope = call.within(scope, conversation).await?;
    if let Some(document) = request.read_all {
        scope.require_document(document, Action::Read).await?;
    }
    let mut spans = request.documents.clone().map(|chosen| Spans { chosen: Some(chosen), ..Spans::default() });
    if let Some(excerpt) = &request.selection {
        let bytes = |quote: Quote| (quote.key, quote.start as usize..quote.start as usize + quote.text.len());
        let selected = reading::quotes(call, &mut scope, excerpt).await?.into_iter().map(bytes).collect();
        spans = Some(Spans { chosen: Some(vec![excerpt.document]), selected, ..Spans::default() });
    }
    let (parent,) = match request.replaces {
        Some(edited) => {
            let sql = sql!("SELECT parent_id FROM messages WHERE id = ? AND role = 'user'");
            scope.query(sql).bind(edited).optional().await?.ok_or(Fault::missing(words!(noun.question)))?
        }
        None => {
            drafts::clear(&mut scope).await?;
            scope.query(sql!("SELECT head FROM entered")).one().await?
        }
    };
    let (id, read_all) = (MessageId::random(), request.read_all);
    let spans = spans.as_ref().map(serde_json::to_string).transpose()?;
    let number = NewMessage { parent, read_all, spans, text, ..NewMessage::default() }.store(&mut scope, id).await?;
    messages::advance(&mut scope, id).await?;
    if !scope.is_temporary() {
        history::store_terms(&mut scope, number, text).await?;
        title::begin(&mut scope, id, text).await?;
        if memory::proposal::statement(text).is_some() {
            jobs::request(&mut scope, Purpose::Proposal, Some(id)).await?;
        }
    }
    scope.commit().await?;
    Ok(Question { conversation, id, parent, text: text.into(), read_all, is_answered: false })
}

/// The question that is to be answered again.
pub(super) async fn asked_before(call: &Call, request: &RetryAnswer) -> Result<Question> {
    let sql = sql!(
        "SELECT entered.id AS conversation, q.id, q.parent_id AS parent, q.text, q.read_all,
                   EXISTS (SELECT 1 FROM messages WHERE parent_id = q.id AND role = 'assistant') AS is_answered
               FROM entered CROSS JOIN messages named ON named.id = coalesce(?, head)
               CROSS JOIN messages q ON q.id = iif(named.role = 'user', named.id, named.parent_id)"
    );
    let mut scope = call.read_in(request.conversation).await?;
    let mut question: Question =
        scope.query(sql).bind(request.message).optional().await?.ok_or(Fault::missing(words!(noun.question)))?;
    scope.recall(&mut question.text);
    Ok(question)
}

/// Authorises the answer again and stores it, in one transaction.
pub(super) async fn answer(
    call: &Call,
    question: &Question,
    budget: Option<&Budget>,
    &Prepared { ref prompt, ref evidence, sources, .. }: &Prepared,
    answer: Attributed,
    written: &Written,
) -> Result<MessageId> {
    let mut scope = call.write_in(question.conversation).await?;
    scope.require_readable(sources).await?;
    prompt.manifest.store(&mut scope, sources).await?;
    let tools = if written.used.is_empty() { String::new() } else { serde_json::to_string(&written.used)? };
    let message = NewMessage {
        parent: Some(question.id),
        sources: Some(sources),
        grounding: answer.grounding.into(),
        ending: written.ending.into(),
        left_out: prompt.left_out,
        spans: Some(serde_json::to_string(&answer.spans)?),
        text: &answer.text,
        reasoning: &written.reasoning,
        tools: &tools,
        ..NewMessage::default()
    };
    let id = MessageId::random();
    let number = message.store(&mut scope, id).await?;
    if !scope.is_temporary() {
        history::store_terms(&mut scope, number, &answer.text).await?;
    }
    for (number, quote) in (1_u32..).zip(answer.quotes) {
        let passage = &evidence.passages()[quote.passage];
        let key = PassageKey { part: passage.hit.part, ordinal: passage.hit.passage };
        let (start, text) = (quote.range.start as i64, &passage.text[quote.range]);
        NewQuote { passage: key, page: passage.page, start, text }.store(&mut scope, id, number).await?;
    }
    // The member may have asked on without this answer. That question then follows it, and the head stays.
    let sql = sql!(
        "UPDATE messages SET parent_id = ? WHERE id IN (SELECT id FROM messages WHERE parent_id = ? AND role = 'user')"
    );
    if scope.query(sql).bind(id).bind(question.id).run().await? == 0 {
        messages::advance(&mut scope, id).await?;
    }
    if budget.is_some_and(|budget| prompt.may_need_summary(budget, &answer.text)) {
        jobs::request(&mut scope, Purpose::Summary, None).await?;
    }
    scope.commit().await?;
    Ok(id)
}

//! A stored conversation as the exchange crate has it, and back.

use std::collections::{BTreeSet, HashMap};

use crate::chat::conversations::storing::NewMessage;
use carrel_access::{Scope, sql};
use carrel_exchange as portable;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::api::*;
use crate::base::error::Result;
use crate::base::names;
use crate::chat::conversations::messages::{self, Node, Spans};
use crate::chat::conversations::{history, title};

const LONGEST_TITLE: usize = 255;

/// The entered conversation, as the member may read it now.
pub(super) struct Outgoing {
    pub id: ConversationId,
    pub contents: portable::Conversation,
    /// The documents here that it quotes.
    pub quoted: BTreeSet<DocumentId>,
}

fn word(variant: impl Serialize) -> Option<String> {
    serde_json::json!(variant).as_str().map(Into::into)
}

fn variant<T: DeserializeOwned>(word: Option<String>) -> Option<T> {
    serde_json::from_value(word?.into()).ok()
}

pub(super) async fn read(scope: &mut Scope<'_>) -> Result<Outgoing> {
    let (id, title, created_at, updated_at, head): (ConversationId, _, Time, Time, Option<MessageId>) =
        scope.query(sql!("SELECT id, title, created_at, updated_at, head FROM entered")).one().await?;
    let nodes = parents_first(messages::tree(scope).await?);
    let places: HashMap<MessageId, usize> = nodes.iter().map(|node| node.message.id).zip(0..).collect();
    let place = |id: Option<MessageId>| places.get(&id?).copied();
    let cited = nodes.iter().flat_map(|node| &node.message.citations).filter(|citation| !citation.imported);
    let quoted = cited.map(|citation| citation.document_id).collect();
    let contents = portable::Conversation {
        id: id.to_string(),
        title,
        created_at: Some(created_at.into()),
        updated_at: Some(updated_at.into()),
        head: place(head),
        messages: nodes.into_iter().map(|node| outgoing(place(node.parent), node.message)).collect(),
    };
    Ok(Outgoing { id, contents, quoted })
}

/// An answer can be stored after the question that follows it. That one then waits for it.
fn parents_first(nodes: Vec<Node>) -> Vec<Node> {
    let (mut placed, mut waiting) = (BTreeSet::new(), HashMap::<MessageId, Vec<Node>>::new());
    let (mut ordered, mut due) = (Vec::new(), Vec::from_iter(nodes.into_iter().rev()));
    while let Some(node) = due.pop() {
        if let Some(parent) = node.parent.filter(|parent| !placed.contains(parent)) {
            waiting.entry(parent).or_default().push(node);
            continue;
        }
        placed.insert(node.message.id);
        due.extend(waiting.remove(&node.message.id).into_iter().flatten().rev());
        ordered.push(node);
    }
    ordered
}

fn outgoing(parent: Option<usize>, message: Message) -> portable::Message {
    let spans = |spans: &[Span]| spans.iter().map(|&Span { start, end }| portable::Span { start, end }).collect();
    let citation = |Citation { number, document_id, name, page, quote, .. }| portable::Citation {
        number,
        document_id: Some(document_id.to_string()),
        name,
        page,
        quote,
    };
    portable::Message {
        parent,
        role: if message.role == Role::User { portable::Role::User } else { portable::Role::Assistant },
        created_at: Some(message.created_at.into()),
        is_markdown: message.role == Role::Assistant && message.ending != Some(Ending::Passages),
        markers: spans(&message.markers),
        unverified: spans(&message.unverified),
        grounding: word(message.grounding),
        ending: word(message.ending),
        standing: word(message.standing).filter(|_| matches!(message.standing, Standing::Changed | Standing::Removed)),
        corrections: Vec::from_iter(
            message
                .corrections
                .iter()
                .map(|one| (portable::Span { start: one.span.start, end: one.span.end }, one.citation)),
        ),
        left_out: message.left_out,
        withheld: message.standing >= Standing::Withheld,
        notices: message.notices().collect(),
        citations: message.citations.into_iter().map(citation).collect(),
        text: message.text,
        reasoning: message.reasoning,
    }
}

/// Its own title, or else the start of its first message.
pub(super) fn title_of(conversation: &portable::Conversation) -> String {
    match names::one_line(&conversation.title) {
        own if own.is_empty() => title::shortened(conversation.messages.first().map_or("", |first| &first.text)),
        own => own.chars().take(LONGEST_TITLE).collect(),
    }
}

/// Makes it a new conversation of the member's, and enters it. Its answers have no sources here.
pub(super) async fn store(
    scope: &mut Scope<'_>,
    conversation: portable::Conversation,
    origin: Option<&[u8]>,
) -> Result<ConversationId> {
    let times = || conversation.messages.iter().filter_map(|message| message.created_at);
    let created_at =
        conversation.created_at.or(times().min()).or(conversation.updated_at).map_or(Time::now(), Time::from);
    let updated_at = conversation.updated_at.or(times().max()).map_or(created_at, Time::from);
    let (id, ids) =
        (ConversationId::random(), Vec::from_iter(conversation.messages.iter().map(|_| MessageId::random())));
    let head = conversation.head.and_then(|head| ids.get(head)).or(ids.last());
    let sql = sql!(
        "INSERT INTO conversations (id, title, origin, head, created_at, updated_at, kept_at, member_id)
               SELECT ?, sealed(?, 'conversations.title', ?), ?, ?, ?, ?, now, id FROM me"
    );
    let values = scope.query(sql).bind(id).bind(title_of(&conversation)).bind(id).bind(origin).bind(head);
    values.bind(created_at).bind(updated_at).run().await?;
    scope.enter(id).await?;
    for (message, id) in conversation.messages.into_iter().zip(&ids) {
        let parent = message.parent.and_then(|parent| ids.get(parent)).copied();
        store_message(scope, (*id, parent), created_at, message).await?;
    }
    Ok(id)
}

/// The id here of each message of a later export of the entered conversation, if it has one.
pub(super) async fn matched(scope: &mut Scope<'_>, later: &portable::Conversation) -> Result<Vec<Option<MessageId>>> {
    let mut children = HashMap::<Option<MessageId>, Vec<Message>>::new();
    for node in messages::tree(scope).await? {
        children.entry(node.parent).or_default().push(node.message);
    }
    let mut ids: Vec<Option<MessageId>> = Vec::new();
    for message in &later.messages {
        let is_same = |here: &Message| {
            let is_blank = message.withheld || here.standing >= Standing::Withheld;
            (here.role == Role::User) == (message.role == portable::Role::User)
                && (is_blank || here.text == message.text)
        };
        let parent = message.parent.map_or(Some(None), |parent| ids[parent].map(Some));
        let siblings = parent.and_then(|parent| children.get_mut(&parent));
        ids.push(siblings.and_then(|siblings| Some(siblings.remove(siblings.iter().position(is_same)?).id)));
    }
    Ok(ids)
}

/// Adds the messages that the entered conversation lacks. It moves on to them, unless the member has carried it on here.
pub(super) async fn grow(
    scope: &mut Scope<'_>,
    later: portable::Conversation,
    known: &[Option<MessageId>],
) -> Result<()> {
    let ids = Vec::from_iter(known.iter().map(|id| id.unwrap_or_else(MessageId::random)));
    let updated_at = later.updated_at.map_or(Time::now(), Time::from);
    let is_as_imported = known.contains(&messages::head(scope).await?);
    let head = later.head.and_then(|head| ids.get(head)).filter(|_| is_as_imported);
    for (at, message) in later.messages.into_iter().enumerate().filter(|(at, _)| known[*at].is_none()) {
        store_message(scope, (ids[at], message.parent.map(|parent| ids[parent])), updated_at, message).await?;
    }
    let sql = sql!(
        "UPDATE conversations SET head = coalesce(?, head), updated_at = max(updated_at, ?), kept_at = (SELECT now FROM me)
         WHERE id IN (SELECT id FROM entered)"
    );
    scope.query(sql).bind(head).bind(updated_at).run().await?;
    Ok(())
}

async fn store_message(
    scope: &mut Scope<'_>,
    (id, parent): (MessageId, Option<MessageId>),
    unless_dated: Time,
    message: portable::Message,
) -> Result<()> {
    let role = if message.role == portable::Role::User { Role::User } else { Role::Assistant };
    let is_answer = role == Role::Assistant;
    let text = if message.withheld { "This answer was left out of the export.".into() } else { message.text };
    let spans =
        |spans: Vec<portable::Span>| spans.into_iter().map(|span| Span { start: span.start, end: span.end }).collect();
    let citation = |portable::Citation { number, document_id, name, page, quote }| Citation {
        number,
        document_id: document_id.and_then(|id| id.parse().ok()).unwrap_or_else(DocumentId::random),
        name: names::one_line(&name),
        page,
        place: None,
        quote,
        standing: Standing::Removed,
        imported: true,
    };
    let imported = message.citations.into_iter().map(citation).collect();
    let correction = |(span, citation): (portable::Span, _)| Correction {
        span: Span { start: span.start, end: span.end },
        citation,
    };
    let corrections = message.corrections.into_iter().map(correction).collect();
    let (markers, unverified) = (spans(message.markers), spans(message.unverified));
    let spans = Spans { markers, unverified, imported, corrections, ..Spans::default() };
    let grounding = is_answer.then(|| variant(message.grounding).unwrap_or(Grounding::General));
    let ending = is_answer.then(|| variant(message.ending).unwrap_or(Ending::Complete));
    let standing = variant(message.standing).unwrap_or(Standing::Current).min(Standing::Removed);
    let sources = if is_answer { Some(scope.record_no_sources(standing).await?) } else { None };

    let stored = NewMessage {
        parent,
        sources,
        grounding,
        ending,
        left_out: message.left_out,
        created_at: Some(message.created_at.map_or(unless_dated, Time::from)),
        spans: is_answer.then_some(serde_json::to_string(&spans)?),
        text: &text,
        reasoning: &message.reasoning,
        ..NewMessage::default()
    };
    let number = stored.store(scope, id).await?;
    history::store_terms(scope, number, &text).await
}
